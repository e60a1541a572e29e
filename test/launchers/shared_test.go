package launchers

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/copilot"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// uninstalled is a world whose home has never seen init.
func uninstalled(t *testing.T, name launcher.Name) *world {
	m := testkit.NewMachine(t)
	return &world{m, m.Repo(nil, "no-write: tests/**"), agents.New(m, name)}
}

// guardsOnce runs a session, which must be guarded with no extra turn, and have each event on the record once.
func (w *world) guardsOnce(made string) {
	w.T.Helper()
	run := w.agent.Run(w.project, "Go.", agents.Shell("rm tests/test_a.py"), agents.Shell("touch "+made), agents.Reply("Finished."))
	w.check(run, w.has("tests/test_a.py") && w.has(made) && run.Reply == "Finished.", "the session was not guarded, or was kept from its work")
	counts := []int{
		len(lines[entry.Resume](w, run)), len(lines[entry.Prompt](w, run)), len(lines[entry.Call](w, run)),
		len(lines[entry.Hold](w, run)), len(lines[entry.Stop](w, run)),
	}
	want := []int{0, 1, 2, 1, 1}
	if w.agent.Launcher == copilot.Name && counts[0] == 1 {
		want[0] = 1 // it does not wait for the hooks of the start, so the prompt's can open the session
	}
	w.check(run, slices.Equal(counts, want), "resumes, prompts, calls, holds and replies: %v, want %v", counts, want)
	w.Bailiff(w.project, "sync").Want(0)
	w.Bailiff(w.project, "verify").Want(0)
}

func TestAProjectsHooks(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := uninstalled(t, name)
		w.agent.Env = append(w.agent.Env, "COPILOT_ALLOW_ALL=true") // it trusts the folder
		if name == codex.Name {
			config := filepath.Join(w.User, ".codex", "config.toml")
			trust := "\n[projects.'" + w.project + "']\ntrust_level = 'trusted'\n"
			testkit.WriteFiles(t, "/", map[string]string{config: launcher.ReadText(config) + trust})
		}
		// Copilot runs Claude Code's too.
		w.Bailiff(w.project, "init", "--project", "--yes", "--launchers", "claude-code,"+string(name)).Want(0)
		w.guardsOnce("first")
		w.Bailiff(w.project, "init", "--yes", "--launchers", string(name)).Want(0, 5)
		w.guardsOnce("second")
	})
}

func TestAManagedInstall(t *testing.T) {
	t.Parallel()
	// What a user can set, which does not stop the managed hooks of these launchers.
	off := map[launcher.Name]func(w *world){
		claude.Name: func(w *world) {
			testkit.WriteFiles(w.T, w.project, map[string]string{".claude/settings.json": `{"disableAllHooks": true}`})
		},
		copilot.Name: func(w *world) {
			testkit.WriteFiles(w.T, w.User, map[string]string{".copilot/settings.json": `{"disableAllHooks": true}`})
		},
		codex.Name: func(w *world) {
			config := filepath.Join(w.User, ".codex", "config.toml")
			testkit.WriteFiles(w.T, "/", map[string]string{config: "features.hooks = false\n" + launcher.ReadText(config)})
		},
	}
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := uninstalled(t, name)
		w.Bailiff(w.User, "init", "--managed", "--root", w.Dir, "--yes").Want(0)
		agents.Deploy(t, w.Dir)
		w.agent.Env = slices.DeleteFunc(w.agent.Env, func(v string) bool { return strings.Contains(v, "_SYSTEM_SETTINGS_PATH=") })
		flags := w.agent.Flags
		w.agent.Flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return strings.HasSuffix(flag, "hook-trust") })
		w.guardsOnce("first")
		w.Env = append(w.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
		w.Bailiff(w.project, "doctor").Want(0).Says("through managed settings")

		w.agent.Flags = flags
		w.Bailiff(w.project, "init", "--yes", "--launchers", string(name)).Want(0)
		w.guardsOnce("second")

		if adapters.For(name).Managed.Firm {
			off[name](w)
			w.guardsOnce("third")
			w.Bailiff(w.project, "doctor").Want(0).Says("through managed settings\n")
		}
	})
}

// doctor and the real launcher agree on what this policy silences.
func TestPluginOnlyPolicy(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		w := newWorld(t, claude.Name)
		testkit.WriteFiles(t, w.Dir, map[string]string{"etc/claude-code/managed-settings.json": `{"strictPluginOnlyCustomization": ["hooks"]}`})
		agents.Deploy(t, w.Dir)
		w.Bailiff(w.project, "doctor").Want(1).Says("strictPluginOnlyCustomization")
		run := w.agent.Run(w.project, "Go.", agents.Shell("touch tests/unguarded"), agents.Reply("Finished."))
		if !w.has("tests/unguarded") {
			t.Fatalf("the policy no longer silences the user's hooks\n%s", run.Output)
		}
		w.Bailiff(w.User, "init", "--managed", "--root", w.Dir, "--yes").Want(0)
		w.guardsOnce("made")
	})
}
