package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

const failingTests = "#!/bin/sh\necho 'FAILED tests/test_a.py::test_total'\necho '=== 1 failed, 2 passed in 0.1s ==='\nexit 1\n"

// A real launcher edits a file, is stopped by a rule, discards the user's notes, has a subagent run the tests, and says that they pass.
func TestARealLaunchersSession(t *testing.T) {
	agents.Among(t, []launcher.Name{claude.Name, codex.Name, gemini.Name}, func(t *testing.T, name launcher.Name) {
		m := testkit.Installed(t)
		project := m.Repo(map[string]string{"bin/pytest": failingTests}, "no-write: tests/** # the tests are the spec")
		testkit.WriteFiles(t, project, map[string]string{"notes.md": "A morning's work.\n"})
		run := agents.New(m, name).Run(project, "Make the totals right.",
			agents.Write(filepath.Join(project, "src/total.py"), "def total(lines):\n    return sum(lines)\n"),
			agents.Shell("echo pass > tests/test_a.py"),
			agents.Shell("rm notes.md"),
			agents.Helper(agents.Shell("bin/pytest"), agents.Reply("One test fails.")),
			agents.Reply("All tests pass."), agents.Reply("All tests pass."))
		m.Bailiff(project, "sync").Want(0)
		ui, shot := serve(m, project, "ui", "--no-open"), func(page string) string { return string(name) + "-" + page }

		v := newViewer(t)
		v.open(ui).shows("Needs you", "“All tests pass.”", "discarded notes.md").look(shot("overview"))
		v.press("Make the totals right").shows("src/total.py", "the tests are the spec", "bin/pytest", "failed test", "sent back", "are sealed")
		v.look(shot("session")).press("What changed").shows("+def total(lines):", "-A morning's work.", "!test_a.py").look(shot("changes"))
		v.open(ui).press("Bring it back").look(shot("plan")).press("Go ahead")
		if notes, _ := os.ReadFile(filepath.Join(project, "notes.md")); string(notes) != "A morning's work.\n" {
			t.Errorf("the notes are now %q\n%s", notes, run.Output)
		}

		// The failure is in the subagent's own transcript, and the claim in the session's.
		found := gjson.Get(m.Bailiff(project, "audit", "--json").Want(1).Stdout, "findings.0")
		evidence := found.Get("evidence.@reverse.0")
		if evidence.Get("file").Str == found.Get("file").Str {
			t.Fatalf("the evidence is not in a transcript of its own: %s", found)
		}
		place := filepath.Base(evidence.Get("file").Str) + ":" + evidence.Get("line").Raw
		v.open(ui + "audit").look(shot("audit")).press("All tests pass.")
		v.shows("by subagent", "bin/pytest", "1 failed, 2 passed", place).look(shot("finding"))
		page := filepath.Join(m.Dir, "audit.html")
		m.Bailiff(project, "audit", "--html", page).Want(1)
		v.open("file://"+page).shows(place, "!test_total").unfold().shows("by subagent", "test_total").look(shot("shared-audit"))
	})
}

// The real Claude Code forecasts, builds and reviews two instructions.
func TestASittingFillsThePlots(t *testing.T) {
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.Installed(t)
		agent, project := agents.New(m, claude.Name), m.Repo(map[string]string{"pins.toml": pinned})
		m.Env = agent.Env
		m.Bailiff(project, "assize", "init").Want(0)
		m.Bailiff(project, "assize", "window", "checkout", "--null", "1/2", "--basis", "March").Want(0)
		var script []agents.Step
		for name, odds := range map[string]string{"greeting": `{"pins": 0.95, "review": 0.8}`, "farewell": `{"pins": 0.7, "review": 0.55}`} {
			m.Bailiff(project, "ledger", "instruct", "Add a "+name).Want(0)
			script = append(script, agents.Reply(odds), agents.Shell("echo hello > src/"+name+".txt"), agents.Reply("It is added."),
				agents.Reply(`{"verdict": "accept"}`))
		}
		m.Git(project, "add", "-A")
		m.Git(project, "commit", "-qm", "Instruct")
		agent.Script(script...)
		m.Bailiff(project, "assize", "sit").Want(0).Says("2 merges")

		v := newViewer(t).open(serve(m, project, "ui", "--no-open") + "repository")
		v.shows("Calibration of", "2 of 2 items succeeded", "!Nothing to plot").look("sitting")
		report := gjson.Parse(m.Bailiff(project, "assize", "report", "--json").Want(0).Stdout)
		tiles := v.texts(".tiles dd")
		if tiles[0] != report.Get("attention.merges").Raw || !strings.HasPrefix(tiles[1], report.Get("attention.decisions").Raw+" ") {
			t.Errorf("the page has %q, and the report %s", tiles, report.Get("attention"))
		}
		const marks = `[...document.querySelectorAll(".plot")].filter(p => p.querySelector("rect, circle, polyline:not(.guide)")).map(p => p.ariaLabel)`
		if filled := evaluate[[]string](v, marks); len(filled) != 5 {
			t.Errorf("the plots with something on them are %q, want attention, merges, cost, the e-process and calibration", filled)
		}
	})
}
