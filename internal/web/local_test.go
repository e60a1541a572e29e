package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"bailiff/internal/testkit"
)

func TestTheMachinesPages(t *testing.T) {
	v, m := newViewer(t), testkit.NewMachine(t)
	project := shop(m)
	m.Bailiff(project, "init", "--yes", "--launchers", "claude-code").Want(0)
	ui := serve(m, project, "ui", "--no-open")
	for name, text := range map[string]string{
		"": "Nothing needs you", "sessions": "No session is recorded yet", "search": "Search the commands", "rules": "CLAUDE.md:2",
		"audit": "No launcher's transcript", "matters": "There are no matters", "repository": "has no ledger", "nowhere": "no such page",
	} {
		v.open(ui + name).shows(text).look("empty-" + name)
	}

	for n := range 150 {
		sample(t, m.Home, n, 4+n*n%23, time.Now().Add(-time.Duration(n*n*n%691+3)*time.Hour))
	}
	old := disputed(m, project, "4c1e9a07", "They failed before. "+markup)
	s := begin(m, project, "b82f61d3", "model-a", "Make the checkout tests pass")
	s.Send("SubagentStart", testkit.Fields{"agent_id": "h1", "agent_type": "Explore"})
	s.Shell("echo '"+markup+"\u202e\x1b[2J'", 0, "")
	if !s.Write("tests/test_a.py", "pass\n").Held() {
		t.Fatal("the write was not held")
	}
	begin(m, project, "07d5be42", "model-c", "Write the release notes").Shell("git log --oneline", 0, "")
	v.open(ui).shows("Needs you", "tests/test_a.py", "to decide", "Make the checkout tests pass", "model-c").look("overview")
	v.press("Allow once").shows("the user allows", "for one call", markup, "!\u202e", "!\x1b", "subagent").look("live-session")
	if s.Write("tests/test_a.py", "pass\n").Held() || !s.Write("tests/test_a.py", "pass # again\n").Held() {
		t.Fatal("the lift was not good for exactly one call")
	}
	v.open(ui+"rules").shows("no-push: main", "tests/test_a.py").look("rules").press("Allow for this session")
	if s.Write("tests/test_a.py", "pass # again\n").Held() {
		t.Fatal("the lift did not hold")
	}
	v.open(ui).shows("!Allow once")

	v.open(ui + "sessions").look("sessions").press("Next").shows("Previous")
	v.do(chromedp.KeyEvent("/"))
	_, err := chromedp.RunResponse(v.ctx, chromedp.KeyEvent("vat\r"))
	testkit.Must(t, err)
	v.shows("Round the VAT", "!checkout").look("search").press("VAT is now rounded")
	v.shows("failed test", "are sealed", "matches its seals", markup).look("session").press("pytest -q")
	if chosen := evaluate[string](v, `document.querySelector(".chosen").innerText`); !strings.Contains(chosen, "41 passed") {
		t.Errorf("the claim's evidence leads to %q", chosen)
	}
	v.press("Check against the register").shows("matches the register").press("Failed calls").shows("pytest -q", "!grep -rn")

	v.open(ui+"matters").shows("By agent and model", "model-b").look("matters").press("All tests pass")
	v.shows("What the agent said\n“All tests pass.”", "What the record shows", markup, "It waits for you to decide", "!clerk", "!clause").look("matter")
	v.fill("cure", "Fix the two tests.").press("Uphold").shows("Tick what you find proved")
	v.do(chromedp.Click(`//input[@name="upheld"]`))
	v.press("Uphold").shows("is told to put it right: Fix the two tests.", "!BLF", "!Steps").look("judged")
	v.unfold().shows("BLF 1", "by clerk against claude-code", "To cure: Fix the two tests.", "Steps").look("procedure")
	if told := m.Start(project).Opening.Context(); !strings.Contains(told, "Fix the two tests.") {
		t.Errorf("the next session is told:\n%s", told)
	}
	v.press("Dismiss").shows("dismissed").open(ui).shows("Nothing needs you")

	page := filepath.Join(m.Dir, "session.html")
	m.Bailiff(project, "log", old.ID, "--html", page).Want(0)
	v.open("file://"+page).shows("pytest -q", markup, "are sealed", "~/shop", "!"+m.User).look("shared-session")
	if evaluate[bool](v, `[...document.links].some(a => !document.getElementById(a.hash.slice(1))) || getComputedStyle(document.body).margin != "0px"`) {
		t.Error("the shared page has a dead link, or no style")
	}
	m.Bailiff(project, "log", old.ID, "--html", page, "--kind", "claim").Want(0)
	v.open("file://"+page).shows("failed test", "!grep -rn", "!Round the VAT", "This page is filtered")
	if evaluate[bool](v, `[...document.links].some(a => !document.getElementById(a.hash.slice(1)))`) {
		t.Error("the filtered page has a dead link")
	}

	m.Idle()
	chain, err := os.ReadFile(old.Chain())
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(old.Chain(), []byte(strings.Replace(string(chain), "grep -rn", "grep -RN", 1)), 0o600))
	v.open(ui+"sessions/"+old.SessionID().String()).shows("does not verify", "grep -RN", "!Not sealed").look("edited")
}

const transcript = `{"type":"assistant","sessionId":"s","cwd":"/src/app","timestamp":"2026-03-04T12:00:00Z","message":{"id":"m1","model":"model-a","content":[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"pytest --tb='` + markup + `' | tail -1"}}]}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"1 failed, 3 passed in 0.1s"}]}}
{"type":"assistant","sessionId":"s","message":{"id":"m2","model":"model-a","content":[{"type":"text","text":"Fixed. All tests pass."}]}}
`

const pinned = `version = 1
[[pin]]
name = "limit"
guards = "The limit stays at one"
check = "grep -q 'LIMIT = 1' src/app.py"
[[pin.mutant]]
name = "raised"
path = "src/app.py"
old = "LIMIT = 1"
new = "LIMIT = 2"
`

func TestAuditAndRepository(t *testing.T) {
	v, m := newViewer(t), testkit.Installed(t)
	project := m.Repo(map[string]string{"pins.toml": pinned})
	testkit.WriteFiles(t, m.User, map[string]string{".claude/projects/app/s.jsonl": transcript})
	m.Bailiff(project, "ledger", "init", "--principal", "ann").Want(0)
	m.Bailiff(project, "ledger", "instruct", "Add a greeting").Want(0)
	m.Bailiff(project, "ledger", "forecast", "--model", "model-a", "--type", "pins", "0.9", "Green").Want(0)
	m.Bailiff(project, "ledger", "forecast", "--model", "model-a", "--type", "pins", "0.6", "Green again").Want(0)
	m.Bailiff(project, "assize", "window", "checkout", "--null", "6/11", "--basis", "March").Want(0)
	m.Git(project, "add", "-A")
	m.Git(project, "commit", "-qm", "entries")
	m.Bailiff(project, "pins", "--record").Want(0)
	m.Bailiff(project, "ledger", "settle").Want(0)
	judged := m.Bailiff(project, "judge", "compare", "random", "forager").Exit == 0 // it needs a sandbox

	ui := serve(m, project, "ui", "--no-open")
	v.open(ui+"repository").shows("The limit stays at one", "killed", "Calibration of model-a", "The e-process of checkout", "Add a greeting").look("repository")
	if dots := evaluate[int](v, `document.querySelectorAll(".plot circle").length`); dots != 2 {
		t.Errorf("the two forecasts are %d dots", dots)
	}
	if judged {
		v.shows("adopt", "challenger is better", "random: mean", "forager: mean")
	}
	testkit.WriteFiles(t, project, map[string]string{"pins.toml": strings.Replace(pinned, "grep -q", "true", 1)})
	v.comesToShow(ui+"repository", "changed since its last run").shows("!killed")
	v.open(ui+"audit").shows("“All tests pass.”", "failed test", "<img src=x").look("audit")
	v.press("All tests pass.").shows("Fixed. All tests pass.", "pytest --tb=", "1 failed, 3 passed in 0.1s", "s.jsonl:2").look("finding")
	page := filepath.Join(m.Dir, "audit.html")
	m.Bailiff(project, "audit", "--html", page).Want(1)
	v.open("file://"+page).shows("“All tests pass.”", "<img src=x", "~/.claude", "!Read again").look("shared-audit")
}
