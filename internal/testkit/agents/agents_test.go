package agents_test

import (
	"os"
	"path/filepath"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// With no Bailiff in the way, so that a write that does not happen elsewhere is our doing.
func TestScriptRunsUnguarded(t *testing.T) {
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		m := testkit.NewMachine(t)
		project := m.Repo(nil, "no-write: tests/**")
		path := filepath.Join(project, "tests", "new.py")
		run := agents.New(m, name).Run(project, "Go.",
			agents.Write(path, "x = 1\n"), agents.Helper(agents.Shell("echo $((6*7))th"), agents.Reply("Helped.")), agents.Reply("Over."))
		if text, _ := os.ReadFile(path); string(text) != "x = 1\n" || run.Reply != "Over." || run.HelperTold("42th") == 0 || run.Told("Helped.") == 0 {
			t.Errorf("file %q, reply %q\n%s", text, run.Reply, run.Output)
		}
	})
}
