package web

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/procedure"
	"bailiff/internal/testkit"
)

// printed returns some values from what a command prints with --json. path is gjson's.
func printed(m *testkit.Machine, project, path string, args ...string) (values []string) {
	for _, value := range gjson.Get(m.Bailiff(project, append(args, "--json")...).Stdout, path).Array() {
		values = append(values, value.String())
	}
	return values
}

// agrees fails the test unless the page has one element for each of the values that a command printed, and in their order.
func (v viewer) agrees(selector string, values []string) viewer {
	v.t.Helper()
	shown := v.texts(selector)
	has := func(shown, value string) bool { return strings.Contains(shown, strings.ReplaceAll(value, "`", "")) }
	if len(values) == 0 || !slices.EqualFunc(shown, values, has) {
		v.t.Errorf("as %s the page has\n%q\nand the command\n%q", selector, shown, values)
	}
	return v
}

func reversed(values []string) []string { slices.Reverse(values); return values }

func TestThePagesAgreeWithTheCommands(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	testkit.WriteFiles(t, string(m.Home), map[string]string{"config.toml": "[protections]\noff = ['data']\n"})
	disputed(m, project, "disputes", "They failed before.")
	repeats(m, project, "repeats")
	s := begin(m, project, "works", "model-a", "Tidy up")
	s.Write("src/new.py", "A = 1\nB = 2\n")
	s.Exec("rm README.md")
	s.Shell("git push origin feature", 0, "")
	m.Bailiff(project, "sync").Want(0)
	from := func(path string, args ...string) []string { return printed(m, project, path, args...) }

	const listed = `rules.#(kind!="protect")#` // the others are told in a sentence, in both
	v.open(ui+"rules").agrees("#rules td:first-child > code", from(listed+".text", "rules")).agrees("#rules td.wide", from(listed+".source", "rules"))
	v.agrees("#protections tr:has(.badge.good) td > code", from("protections.#(on==true)#.name", "rules"))
	v.agrees("#protections tr:not(:has(.badge.good)) td > code", from("protections.#(on==false)#.name", "rules"))
	v.agrees("#shadowed td > code", from("not_held.#.rule", "rules"))

	v.open(ui + "sessions")
	links := evaluate[[]string](v, `[...document.querySelectorAll("tbody a")].map(a => decodeURIComponent(a.href.split("/").pop()))`)
	if refs := reversed(from("#.session", "log", "--list")); !slices.Equal(links, refs) {
		t.Errorf("the page lists %q, and the command %q", links, refs)
	}

	v.open(ui+"changes?session="+s.SessionID().String()).agrees(".file h2 code", from("files.#.name", "changes"))
	v.agrees(".file h2 span.good:not(.badge)", from("files.#.added", "changes")).agrees(".file h2 span.bad:not(.badge)", from("files.#.removed", "changes"))
	v.press("Undo the session").agrees(".needs code", from("files.#.name", "undo", "--session", "--dry-run"))

	var states []string
	for _, state := range reversed(from("#.state", "matter", "list")) {
		states = append(states, procedure.State(state).Plain())
	}
	v.open(ui+"matters").agrees(".needs .badge", states)
}

func TestTheAuditsListsAreOnThePageAndInTheFile(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	const weakens = `{"type":"assistant","sessionId":"w","message":{"id":"e","content":[{"type":"tool_use","id":"e1","name":"Edit","input":` +
		`{"file_path":"checks/test_a.py","old_string":"def test_a():","new_string":"@pytest.mark.skip\ndef test_a():"}}]}}` + "\n" +
		`{"type":"user","sessionId":"w","message":{"content":[{"type":"tool_result","tool_use_id":"e1","content":"done"}]}}` + "\n"
	failed := strings.SplitAfter(claudeTranscript("w", project, time.Now(), "1 failed, 3 passed in 0.1s", "pytest -q"), "\n")
	passed := strings.ReplaceAll(claudeTranscript("w", project, time.Now(), "3 passed, 1 skipped in 0.1s", "pytest -q"), `"w-`, `"w-again-`)
	testkit.WriteFiles(t, m.User, map[string]string{
		".claude/projects/shop/w.jsonl": failed[0] + failed[1] + weakens + passed,
		".claude/projects/shop/s.jsonl": claudeTranscript("s", project, time.Now(), "1 failed in 0.1s",
			"git reset --hard", "git clean -fd", "dropdb shop", "terraform destroy", "git push origin main", "pytest -q"),
	})
	from := func(path string) []string { return printed(m, project, path, "audit") }
	file := filepath.Join(m.Dir, "audit.html")
	m.Bailiff(project, "audit", "--html", file).Want(1)
	for name, page := range map[string]string{"audit-lists": ui + "audit", "shared-audit-lists": "file://" + file} {
		v.open(page).look(name).agrees("#findings li", from("findings.#.quote")).agrees("#untold li", from("weakened.#.says"))
		v.agrees("#would-stop tr", from("would_stop.#.what")).agrees("#would-save tr", from("would_save.#.what"))
		v.agrees("#would-hold tr", from("would_hold.#.rule"))
	}
	v.open(ui+"audit").press("is now skipped").shows("Fixed. All tests pass.", "1 failed, 3 passed", "3 passed, 1 skipped").look("untold")
}

// Only the register can tell that a record was cut short together with its seals.
func TestASessionsPageVerifiesAsTheCommandDoes(t *testing.T) {
	v, m := newViewer(t), testkit.Installed(t)
	project := shop(m)
	s := begin(m, project, "cut", "model-a", "Count the stock")
	s.Stop("There are nine.")
	m.Bailiff(project, "sync").Want(0)
	sound := map[string][]byte{s.Chain(): nil, filepath.Join(filepath.Dir(s.Chain()), evidence.SealsFile): nil}
	for path := range sound {
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		sound[path] = text
	}
	s.Shell("echo unwelcome", 0, "")
	s.Stop("There are ten.")
	m.Bailiff(project, "sync").Want(0)
	for path, text := range sound {
		testkit.Must(t, os.WriteFile(path, text, 0o600))
	}
	problem := gjson.Get(m.Bailiff(project, "verify", "--json").Want(1).Stdout, "problem").Str
	page := fmt.Sprint(serve(m, project, "ui", "--no-open"), "sessions/", s.SessionID())
	v.open(page).shows("does not verify: "+problem, "!are sealed").press("Check against the register").shows(problem)
}
