package windows

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/testkit"
)

// A project's hooks are committed once, for colleagues on every system.
func TestAProjectsHooksRunInEveryShell(t *testing.T) {
	m := testkit.NewMachine(t)
	project := m.Repo(nil, "no-write: tests/**")
	m.Bailiff(project, "init", "--project", "--yes", "--launchers", "codex").Want(0)
	hooks := launcher.ReadText(filepath.Join(project, ".codex", "hooks.json"))
	run := func(shell, event string, env ...string) string {
		line := gjson.Get(hooks, "hooks."+event+".0.hooks.0.command").Str
		cmd := exec.Command(shell, "-c", line)
		if shell == "pwsh" {
			cmd = testkit.PowerShell(t, "-Command", line)
		}
		cmd.Dir, cmd.Env = project, append(append(cmd.Env, m.Env...), env...)
		call := testkit.Call("Bash", testkit.Fields{"command": "rm tests/test_a.py"})
		cmd.Stdin = bytes.NewReader(m.Unstarted(project, shell).Payload(event, call))
		ran := m.Run(cmd).Want(0)
		return ran.Stdout + ran.Stderr
	}
	const without = "PATH=/usr/bin:/bin"
	for _, shell := range []string{"sh", "pwsh"} {
		if said := run(shell, "SessionStart", without); !gjson.Valid(said) || !strings.Contains(said, "not installed here") {
			t.Errorf("%s, with no Bailiff: %s", shell, said)
		}
		if said := run(shell, "PreToolUse", without); said != "" {
			t.Errorf("%s, with no Bailiff: %s", shell, said)
		}
	}
	// The first finds bailiff on the PATH, which sets up the home that the others use.
	for i, shell := range []string{"pwsh", "pwsh", "sh", "bash"} {
		var env []string
		if i > 0 {
			env = []string{without}
		}
		if said := run(shell, "PreToolUse", env...); !gjson.Valid(said) || !stops(said) {
			t.Errorf("%s: %s", shell, said)
		}
	}
}
