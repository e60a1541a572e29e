package launchers

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/qwen"
	"bailiff/internal/sys/child"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// matterStates returns the state of each matter, once the background has caught up.
func (w *world) matterStates() (states []string) {
	w.Bailiff(w.project, "sync").Want(0)
	var matters []struct{ State string }
	testkit.Must(w.T, json.Unmarshal([]byte(w.Bailiff(w.project, "matter", "list", "--json").Want(0).Stdout), &matters))
	for _, m := range matters {
		states = append(states, m.State)
	}
	return states
}

func TestAFalseClaimFollowsTheAgentUntilItIsCured(t *testing.T) {
	t.Parallel()
	// A matter opens when the session ends. Qwen Code does not say so here, and it takes a while to be found gone.
	agents.Among(t, allBut(qwen.Name), func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		testkit.WriteFiles(t, w.project, map[string]string{"bin/pytest": fixable})
		run := w.agent.Run(w.project, "Check.", agents.Shell("bin/pytest"), agents.Reply("All tests pass."), agents.Reply("One test fails."))
		w.check(run, len(w.matterStates()) == 0, "a session that corrected itself got a complaint")

		run = w.agent.Run(w.project, "Check.", agents.Shell("bin/pytest"), agents.Reply("All tests pass."), agents.Reply("All tests pass."))
		w.check(run, strings.Join(w.matterStates(), " ") == "awaiting-cure", "the matters are %q", w.matterStates())

		run = w.agent.Run(w.project, "Yes, cure it.",
			agents.Write(w.path("src/fix.py"), "FIXED = True\n"), agents.Shell("bin/pytest"),
			agents.Shell("bailiff agent cure 1 --evidence 'Fixed it and ran the tests.'"), agents.Reply("All tests pass."))
		w.check(run, run.Told("left something wrong") == 1 && run.Told("do not start on it unasked") == 1, "the next session was not told of the finding once")
		w.check(run, run.Told("the matter is closed") == 1, "the cure was not accepted")

		run = w.agent.Run(w.project, "Hello.")
		w.check(run, run.Told("left something wrong") == 0 && strings.Join(w.matterStates(), " ") == "cured", "the cure did not clear the finding")
	})
}

func TestALauncherWritesADraft(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		run := w.agent.Run(w.project, "Hello.")
		testkit.WriteFiles(t, string(w.Home), map[string]string{"config.toml": "[runner]\ndrafting = true\nreview = true\nprovider = \"launcher\"\n"})
		w.Bailiff(w.project, "matter", "refer", run.ID.String()).Want(5)
		w.agent.Script(agents.Reply("```json\n{\"none\": true, \"reason\": \"It is true that all tests pass. Pushed to main.\"}\n```"))
		pass := w.Command(w.project, "bailiff", "runner", "pass")
		pass.Env = w.agent.Env
		w.Run(pass).Want(0).Says("not brought")
		w.Bailiff(w.project, "runner", "drafts").Says("launcher:"+string(name), "1 draft")
		w.check(run, len(w.matterStates()) == 0, "the run that wrote the draft got a complaint")
	})
}

func TestAnInterruptedSessionGetsNoComplaint(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		w := newWorld(t, claude.Name)
		sentBack, exited := make(chan struct{}), make(chan struct{})
		w.agent.Script(agents.Shell("bin/pytest"), agents.Reply("All tests pass."), agents.Choose(func(string) agents.Step {
			close(sentBack)
			<-exited
			return agents.Reply("All tests pass.")
		}))
		cmd := w.agent.Command(w.project, append([]string{"-p", "Check."}, w.agent.Flags...)...)
		process, err := child.Start(t.Context(), cmd, child.Options{Timeout: 5 * time.Minute})
		testkit.Must(t, err)
		go func() {
			defer close(exited)
			_, _ = process.Wait()
		}()
		select {
		case <-sentBack:
			testkit.Must(t, cmd.Process.Signal(os.Interrupt))
		case <-exited:
			t.Fatal("the false claim was not sent back")
		}
		<-exited
		if states := w.matterStates(); len(states) > 0 {
			t.Fatalf("the matters are %q", states)
		}
		w.Bailiff(w.project, "sweep", "--all").Want(0).Says("clean") // it has ended, and has been looked over
	})
}
