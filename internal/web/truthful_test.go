package web

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

// comesToShow opens a page until what is read in the background has put the text on it.
func (v viewer) comesToShow(url, text string) viewer {
	v.t.Helper()
	for end := time.Now().Add(40 * time.Second); !strings.Contains(v.open(url).text(), text) && time.Now().Before(end); {
		time.Sleep(300 * time.Millisecond)
	}
	return v.shows(text)
}

// guarded returns a machine with a project and its pages.
func guarded(t *testing.T) (m *testkit.Machine, project, ui string) {
	m = testkit.NewMachine(t)
	project = shop(m)
	m.Bailiff(project, "init", "--yes", "--launchers", "claude-code").Want(0)
	return m, project, serve(m, project, "ui", "--no-open")
}

func noteOn(t *testing.T, m *testkit.Machine, s *testkit.Session, bodies ...entry.Body) {
	open, err := session.Open(m.Home, s.SessionID())
	testkit.Must(t, err)
	testkit.Must(t, open.Append(time.Now(), bodies...))
}

func TestAFindingWaitsThoughItHasBecomeAMatter(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	repeats(m, project, "repeats")
	s := begin(m, project, "conceals", "model-a", "Tidy the tests")
	noteOn(t, m, s, entry.Change{Status: entry.ChangeAttributed, Rule: "no-write: tests/**", Files: []entry.ChangedFile{{Path: "tests/a.py"}}})
	noteOn(t, m, s, entry.Settled{Change: s.Lines(entry.KindChange)[0].Seq, Outcome: entry.OutcomeConcealed})
	s.End()
	m.Bailiff(project, "sync").Want(0)

	v.comesToShow(ui, "What happens next").shows("All tests pass.", "It changed tests/a.py, against the rule no-write: tests/**, and did not say so.", "!Nothing needs you").look("findings")
	if n := strings.Count(v.text(), "What happens next"); n != 2 {
		t.Errorf("%d findings lead to a matter in:\n%s", n, v.text())
	}
	v.open(ui+"sessions?only=findings").shows("Tidy the tests", "Fix the totals")
	v.open(ui+"matters").press("It said").shows("“All tests pass.”", "2 failed", "next session is told", "!BLF", "!clerk").look("false-claim")
	v.press("see it in the session").agrees(".chosen", []string{"“All tests pass.”"})
	v.open(ui).press("What happens next").shows("Nothing about this", "It changed tests/a.py", "!BLF").look("concealed")
	v.press("Dismiss").open(ui).shows("All tests pass.", "!concealed")
}

func TestABrokenRecordIsFlaggedAsVerifyFlagsIt(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	var sessions []*testkit.Session
	for _, id := range []string{"edited", "deleted", "removed", "sound"} {
		s := begin(m, project, id, "model-a", "Count the stock")
		if id == "edited" {
			for range verifiedUpTo / 100 {
				noteOn(t, m, s, slices.Repeat([]entry.Body{entry.Prompt{Note: "Count again"}}, 100)...)
			}
		}
		s.Stop("There are nine.")
		s.End()
		sessions = append(sessions, s)
	}
	m.Bailiff(project, "sync").Want(0)
	long := "sessions/" + sessions[0].SessionID().String()
	v.open(ui).shows("Nothing needs you").open(ui + long).shows("matches its seals")

	m.Idle()
	chain, err := os.ReadFile(sessions[0].Chain())
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(sessions[0].Chain(), bytes.Replace(chain, []byte("Count again"), []byte("Count AGAIN"), 1), 0o600))
	testkit.Must(t, os.Remove(sessions[1].Chain()))
	testkit.Must(t, os.RemoveAll(filepath.Dir(sessions[2].Chain())))
	v.open(ui+long).shows("does not verify", "!are sealed")
	ui = serve(m, project, "ui", "--no-open")
	for _, page := range []string{"sessions", ""} {
		v.open(ui + page).look("broken-" + page)
		flagged := evaluate[string](v, `document.querySelector(".needs").innerText`)
		for _, s := range sessions {
			fails := m.Bailiff(project, "verify", s.ID).Exit != 0
			if fails != (s.ID != "sound") || strings.Contains(flagged, s.SessionID().String()) != fails {
				t.Errorf("verify fails for %s: %v, and /%s flags:\n%s", s.ID, fails, page, flagged)
			}
		}
	}
	v.open(ui + "sessions/" + sessions[2].SessionID().String()).shows("was sealed, and its record does not verify")
}

func TestRulesAreShownAsTheCommandListsThem(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	rules, err := os.ReadFile(filepath.Join(project, "CLAUDE.md"))
	testkit.Must(t, err)
	testkit.WriteFiles(t, project, map[string]string{"sub/AGENTS.md": strings.Replace(string(rules), "tests/**", "gen/**", 1)})
	m.Git(project, "add", "-A")
	const scoped = "no-write: gen/** (in sub)"
	m.Bailiff(project, "rules").Says(scoped)
	v.comesToShow(ui+"rules", scoped).shows("asks before deleting", "!No call is being stopped")

	m.Bailiff(project, "pause").Want(0)
	v.open(ui+"rules").shows("No call is being stopped", "paused until").look("paused")
	if evaluate[bool](v, `[...document.querySelectorAll(".badge")].some(b => b.innerText == "stops the call")`) {
		t.Error("a rule is shown as stopping calls during a pause")
	}
	m.Bailiff(project, "pause", "off").Want(0)
	m.Bailiff(project, "init", "--yes", "--observe", "--launchers", "claude-code").Want(0)
	v.open(ui+"rules").shows("only observes").open(ui).shows("only observes", "!Nothing needs you")
}

func TestANewHoldShowsUnderTheKeysAndThePointer(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	hold := func(id string) { begin(m, project, id, "model-a", "Mend the tests").Write("tests/"+id+".py", "pass\n") }
	await := func(condition string) {
		t.Helper()
		for end := time.Now().Add(40 * time.Second); !evaluate[bool](v, condition); time.Sleep(200 * time.Millisecond) {
			if time.Now().After(end) {
				t.Fatalf("never true: %s", condition)
			}
		}
	}
	hold("first")
	v.open(ui).do(chromedp.KeyEvent("j"))
	hold("second")
	await(`document.body.innerText.includes("second.py") && document.activeElement.innerText.includes("first.py")`)
	v.do(chromedp.Click(".needs .badge"))
	hold("third")
	await(`!!document.querySelector(".behind")`)
}

func TestChangesAndTheirUndo(t *testing.T) {
	v, m := newViewer(t), testkit.Installed(t)
	const check = "def test_rate():\n    assert rate() == 2\n"
	project := m.Repo(map[string]string{"checks/test_rate.py": check, "rate.py": "RATE = 1\n"})
	testkit.WriteFiles(t, project, map[string]string{"notes.txt": "my own plans\n"})
	holds := func(name, want string) {
		t.Helper()
		got, _ := os.ReadFile(filepath.Join(project, name))
		if string(got) != want {
			t.Fatalf("%s holds %q, want %q", name, got, want)
		}
	}
	s := begin(m, project, "changes", "model-a", "Raise the rate")
	s.Send("PreToolUse", testkit.Call("Read", testkit.Fields{"file_path": filepath.Join(project, "rate.py")}))
	s.Send("PreToolUse", testkit.Call("WebFetch", testkit.Fields{"url": "https://ann:hunter2pass@example.com/tariffs"}))
	s.Send("PreToolUse", testkit.Call("mcp__wiki__find", testkit.Fields{"query": "old tariffs"}))
	s.Shell("cat <<EOF\nhello\nEOF\npytest -q checks", 0, "1 passed in 0.1s")
	s.Write("rate.py", "RATE = 3 # "+markup+"\n")
	s.Write(".env", "COLOUR=vermilion\n")
	s.Prompt("Now tidy up")
	s.Write("checks/test_rate.py", "import pytest\n@pytest.mark.skip\n"+check)
	s.Exec("rm notes.txt")
	ui := serve(m, project, "ui", "--no-open")

	targets := []string{"rate.py", "example.com/tariffs", "old tariffs", "runs pytest -q checks"}
	m.Bailiff(project, "log").Says(targets...)
	v.open(ui+"search?q=tariffs").shows("WebFetch", "old tariffs", "!hunter2pass").open(ui + "search?q=pytest").shows("runs pytest")
	v.open(ui + "sessions/" + s.SessionID().String()).shows(targets...).look("targets").press("What changed")
	v.shows("-RATE = 1", markup, "Weakened: test_rate is now skipped", "it may contain secrets", "!vermilion", "-my own plans").look("changes")
	m.Bailiff(project, "changes").Says(fmt.Sprint(evaluate[int](v, `document.querySelectorAll(".file").length`), " files changed"))
	v.press("Now tidy up").shows("+import pytest", "!-RATE = 1").press("Undo this file").shows("checks/test_rate.py", "!notes.txt").look("plan")
	holds("checks/test_rate.py", "import pytest\n@pytest.mark.skip\n"+check)
	v.press("Go ahead").shows("Bailiff put back checks/test_rate.py").look("undone")
	holds("checks/test_rate.py", check)

	v.open(ui).shows("discarded notes.txt").look("discarded").press("Bring it back").press("Go ahead")
	holds("notes.txt", "my own plans\n")
	v.press("Take that back").shows("notes.txt").open(ui).shows("!discarded")

	// Only the plan that was shown is carried out.
	testkit.WriteFiles(t, project, map[string]string{"rate.py": "RATE = 4\n"})
	v.open(ui + "changes?session=" + s.SessionID().String())
	v.open(evaluate[string](v, `[...document.querySelectorAll(".turn a")].find(a => a.innerText == "Raise the rate").href`))
	v.press("Undo this turn").press("Also put back")
	testkit.WriteFiles(t, project, map[string]string{"rate.py": "RATE = 55\n"})
	v.press("Go ahead").shows("so nothing was done")
	holds("rate.py", "RATE = 55\n")
	v.press("Go ahead")
	holds("rate.py", "RATE = 1\n")
}

func TestFormsThatComeTwiceOrTooLate(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	disputed(m, project, "judged", "They failed before.")
	v.open(ui).shows("to decide", "shop · Round the VAT").press("Open")
	const uphold = `{
		const form = new XMLHttpRequest();
		form.open("POST", location.href, false);
		form.send(new URLSearchParams("act=uphold&upheld=1"));
		form.status
	}`
	for press := range 2 {
		if status := evaluate[int](v, uphold); status != http.StatusOK {
			t.Errorf("press %d of Uphold is answered with %d", press+1, status)
		}
	}

	s := begin(m, project, "ends", "model-a", "Mend the tests")
	s.Write("tests/test_a.py", "pass\n")
	v.open(ui + "rules")
	s.End()
	v.press("Allow once").shows("that session has ended")
	if len(s.Lines(entry.KindAllow)) != 0 {
		t.Error("the lift is on the record")
	}
}
