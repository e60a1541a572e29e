package launchers

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// slowTests is a test run that, the first time, goes on until it is released.
const slowTests = "#!/bin/sh\nif mkdir .run 2>/dev/null; then\n  for i in $(seq 6000); do [ -e .run/release ] && break; sleep 0.1; done\nfi\necho '1 passed in 0.1s'\n"

// Each launcher meets the next one's work: in its work tree, then from another, and last when it has gone.
func TestTwoLaunchersSideBySide(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		m := testkit.Installed(t)
		w := &world{m, m.Repo(map[string]string{"bin/pytest": slowTests, ".gitignore": ".run\n.env.local\n"}), agents.New(m, name)}
		other := w.project + "-tree"
		m.Git(w.project, "checkout", "-qb", "feat/x")
		m.Git(w.project, "worktree", "add", "-qb", "feat/y", other)
		all := adapters.Headless()
		first := agents.New(m, all[(slices.Index(all, name)+1)%len(all)])

		// Codex hands a long command back to its model, which then waits here.
		released := make(chan struct{})
		wait := first.Start(w.project, "Raise the limit to two.",
			agents.Write(w.path("src/limit.py"), "LIMIT = 2\n"), agents.Shell("echo 2 > src/app.py; echo A=1 > .env.local"), agents.Shell("bin/pytest"),
			agents.Choose(func(string) agents.Step {
				select {
				case <-released:
				case <-t.Context().Done():
				}
				return agents.Reply("Finished.")
			}))
		for deadline := time.Now().Add(4 * time.Minute); !w.has(".run"); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the first launcher never started its job")
			}
		}
		// Some launchers name the model only in their transcript, which they write a moment later.
		var live gjson.Result
		for deadline := time.Now().Add(30 * time.Second); live.Get("0.model").Str == "" && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			live = gjson.Get(m.Bailiff(w.project, "status", "--json").Want(0).Stdout, "live")
		}
		if s := live.Get("0"); len(live.Array()) != 1 || s.Get("launcher").Str != string(first.Launcher) || s.Get("model").Str == "" || s.Get("project").Str != w.project ||
			s.Get("branch").Str != "feat/x" || s.Get("task").Str != "Raise the limit to two." || s.Get("jobs.0.command").Str != "pytest" {
			t.Fatalf("live sessions: %s", live.Raw)
		}
		gets := func(run *agents.Run, holds int, topics ...string) {
			t.Helper()
			var got []string
			for _, notice := range lines[entry.Notice](w, run) {
				got = append(got, notice.Topic)
				w.check(run, run.Told(notice.Text) == 1, "the model was told %d times: %s", run.Told(notice.Text), notice.Text)
			}
			stopped := slices.DeleteFunc(lines[entry.Hold](w, run), func(h entry.Hold) bool { return !h.Stops() })
			w.check(run, slices.Equal(got, topics) && len(stopped) == holds, "notices %q, want %q with %d holds", got, topics, holds)
		}
		twice := func(commands ...string) (steps []agents.Step) {
			for _, command := range commands {
				steps = append(steps, agents.Shell(command), agents.Shell(command))
			}
			return steps
		}

		same := w.agent.Run(w.project, "Tidy up.", twice("bin/pytest", "echo x > new.md", "echo A=2 > .env.local", "git stash push src/app.py; git stash pop", "echo 3 >> src/limit.py")...)
		gets(same, 3, entry.TopicJob, entry.TopicTasks, entry.TopicBranch, entry.TopicShared, entry.TopicCarried, entry.TopicUncommitted)
		text, _ := os.ReadFile(w.path("src/limit.py"))
		w.check(same, string(text) == "LIMIT = 2\n3\n" && same.Told("Raise the limit to two.") == 1, "want the write made once and the other's task told, got %q", text)

		apart := w.agent.Run(other, "Lower the limit.", append(twice("echo 0 > src/app.py", "git push nowhere HEAD:feat/x"), agents.Write(filepath.Join(other, "src/limit.py"), "LIMIT = 0\n"))...)
		gets(apart, 0, entry.TopicFile, entry.TopicTasks, entry.TopicPublish)

		testkit.WriteFiles(t, w.project, map[string]string{".run/release": ""})
		close(released)
		gets(wait(), 0)
		gets(w.agent.Run(w.project, "Go on.", agents.Shell("echo 4 > src/limit.py; echo A=3 > .env.local; bin/pytest; git stash")), 0)
	})
}
