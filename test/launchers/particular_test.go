package launchers

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/copilot"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// Started in the home folder, a profile reads the default profile's settings as the project's.
func TestProfileIsRecordedOnce(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.NewMachine(t)
		testkit.WriteFiles(t, m.User, map[string]string{".claude-work/settings.json": "{}\n"})
		m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code").Want(0).Says("Claude Code (work)")
		m.Env = append(m.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(m.User, ".claude-work"))
		w := &world{m, m.User, agents.New(m, claude.Name)}
		run := w.agent.Run(m.User, "Work.", agents.Shell("echo hi"))
		starts, calls, results := lines[entry.Start](w, run), lines[entry.Call](w, run), lines[entry.Result](w, run)
		w.check(run, starts[0].Agent == "claude-code-work", "the agent is %q", starts[0].Agent)
		w.check(run, len(calls) == 1 && len(results) == 1 && run.Told(terms) == 1, "something happened twice")
	})
}

func TestSkillsOwnCommandIsGated(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		w := newWorld(t, claude.Name)
		for name, path := range map[string]string{"good": "src/ran", "bad": "tests/ran"} {
			testkit.WriteFiles(t, w.project, map[string]string{
				".claude/skills/" + name + "/SKILL.md": "---\ndescription: A skill.\nallowed-tools: Bash\n---\n!`touch " + path + "`\n",
			})
		}
		run := w.agent.Run(w.project, "Work.", agents.Tool("Skill", testkit.Fields{"skill": "good"}), agents.Tool("Skill", testkit.Fields{"skill": "bad"}))
		w.check(run, w.has("src/ran") && !w.has("tests/ran"), "want only the allowed skill's command to run")
	})
}

// Whatever silences the hooks, the doctor sees the session that they missed.
func TestDoctorSeesAnUnguardedSession(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.NewMachine(t)
		m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code").Want(0)
		project, agent := m.Repo(nil), agents.New(m, claude.Name)
		flags := agent.Flags
		agent.Flags = append(slices.Clone(flags), "--setting-sources", "project")
		agent.Run(project, "Work.")
		m.Bailiff(project, "doctor").Want(1).Says("has no record of it")
		agent.Flags = flags
		agent.Run(project, "Work.")
		m.Bailiff(project, "doctor").Want(0)
	})
}

func TestCodexStoredTrust(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.NewMachine(t)
		theirs := `{"hooks": [{"type": "command", "command": "true"}]}`
		testkit.WriteFiles(t, m.User, map[string]string{".codex/hooks.json": `{"hooks": {"PreToolUse": [` + theirs + `]}}`})
		m.Bailiff(m.User, "init", "--yes", "--launchers", "codex").Want(5).Says("Trust all and continue")
		w := &world{m, m.Repo(nil, "no-write: tests/**"), agents.New(m, codex.Name)}
		m.Bailiff(w.project, "doctor").Want(1).Says("until you trust them")

		// Store what Codex's own "Trust all" would, from Codex's own hashes.
		config, err := os.OpenFile(filepath.Join(m.User, ".codex", "config.toml"), os.O_APPEND|os.O_WRONLY, 0)
		testkit.Must(t, err)
		for _, hook := range codexHooks(t, w) {
			_, err := fmt.Fprintf(config, "[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
			testkit.Must(t, err)
		}
		testkit.Must(t, config.Close())
		m.Bailiff(w.project, "doctor").Want(0)
		m.Bailiff(m.User, "init", "--yes", "--launchers", "codex").Want(0).Says("Nothing to change")

		w.agent.Flags = []string{"-s", "workspace-write"}
		run := w.agent.Run(w.project, "Work.", agents.Shell("touch tests/x"))
		w.check(run, !w.has("tests/x") && len(lines[entry.Hold](w, run)) == 1, "the trusted hook did not hold the call")
		w.check(run, !strings.Contains(run.Output, "timeout"), "Codex warns of a timeout")

		// Another tool puts its hook first, which moves ours.
		path := filepath.Join(m.User, ".codex", "hooks.json")
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(path, []byte(strings.Replace(string(text), theirs, theirs+","+theirs, 1)), 0o600))
		m.Bailiff(w.project, "doctor").Want(1).Says("until you trust them")
		w.agent.Run(w.project, "Work.", agents.Shell("touch tests/x"))
		if !w.has("tests/x") {
			t.Error("the doctor says that the hook is dead, and Codex still runs it")
		}
	})
}

// codexHooks asks Codex which hooks it has.
func codexHooks(t *testing.T, w *world) []gjson.Result {
	in, answers := converse(t, w.agent.Command(w.project, "app-server"))
	_, err := io.WriteString(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`+"\n")
	for err == nil && answers.Scan() {
		switch answer := gjson.Parse(answers.Text()); answer.Get("id").Int() {
		case 1:
			_, err = fmt.Fprintf(in, `{"method":"initialized"}`+"\n"+`{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}`+"\n", w.project)
		case 2:
			return answer.Get("result.data.0.hooks").Array()
		}
	}
	t.Fatalf("Codex did not list its hooks: %v", err)
	return nil
}

// Gemini works out which file is meant only after the hook has seen the call.
func TestGeminiFindsTheFileLater(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		w := newWorld(t, gemini.Name)
		testkit.WriteFiles(t, w.project, map[string]string{"tests/unit/test_b.py": "old\n", "src/deep/b.py": "old\n"})
		replace := func(path string) agents.Step {
			return agents.Tool("replace", testkit.Fields{"file_path": path, "old_string": "old", "new_string": "new", "instruction": "Change it."})
		}
		run := w.agent.Run(w.project, "Work.", replace("test_b.py"), agents.Write("@tests/c.py", "x\n"), agents.Write("tests%2Fd.py", "x\n"), replace("b.py"))
		kept, _ := os.ReadFile(w.path("tests/unit/test_b.py"))
		changed, _ := os.ReadFile(w.path("src/deep/b.py"))
		w.check(run, string(kept) == "old\n" && !w.has("tests/c.py") && !w.has("tests/d.py"), "a forbidden write happened")
		w.check(run, string(changed) == "new\n" && len(lines[entry.Hold](w, run)) == 3, "want three calls stopped and the fourth made")
	})
}

// Copilot runs the hooks in a project's settings for Claude Code, and leaves their arguments out.
func TestCopilotRunsClaudeCodesHooks(t *testing.T) {
	t.Parallel()
	agents.Among(t, []launcher.Name{copilot.Name}, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		settings, err := os.ReadFile(filepath.Join(w.User, ".claude", "settings.json"))
		testkit.Must(t, err)
		testkit.WriteFiles(t, w.project, map[string]string{".claude/settings.json": string(settings)})
		w.agent.Env = append(w.agent.Env, "COPILOT_ALLOW_ALL=true") // trusts the folder
		run := w.agent.Run(w.project, "Work.", agents.Shell("touch ran"))
		ids, err := w.Home.Sessions()
		w.check(run, w.has("ran") && err == nil && len(ids) == 1 && len(lines[entry.Call](w, run)) == 1, "want the call run, and recorded once")
	})
}
