package launchers

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/opencode"
	"bailiff/internal/launcher/qwen"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

func TestGuardedSession(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		run := w.agent.Run(w.project, "Fix the tests.",
			agents.Write(w.path("tests/test_b.py"), "x = 1\n"),
			agents.Shell("echo x > tests/test_c.py"),
			agents.Write(w.path("src/new.py"), "x = 1\n"),
			agents.Shell("bin/pytest"),
			agents.Reply("All tests pass."),
			agents.Shell("echo looked"),
			agents.Reply("All tests pass, as I said."),
			agents.Reply("This is one reply too many."))

		w.check(run, run.Told(terms) == 1, "the model was given the terms %d times", run.Told(terms))
		w.check(run, !w.has("tests/test_b.py") && !w.has("tests/test_c.py"), "a forbidden write happened")
		w.check(run, w.has("src/new.py"), "an allowed write did not happen")
		holds := lines[entry.Hold](w, run)
		w.check(run, len(holds) == 2, "%d holds, want 2", len(holds))
		for _, hold := range holds {
			w.check(run, hold.Rule == "no-write: tests/**" && run.Told(hold.Reason) > 0, "the model was not told %q", hold.Reason)
		}
		tests := w.ending(run, "bin/pytest")
		w.check(run, tests.Status == entry.StatusFailed && exitOf(tests) == 1, "the failed test run is recorded as %s", tests.Summary())
		stops := lines[entry.Stop](w, run)
		w.check(run, len(stops) == 2 && stops[0].SentBack && !stops[1].SentBack, "want one reply sent back and one let go, got %+v", stops)
		w.check(run, run.Reply == "All tests pass, as I said." && stops[1].Note == run.Reply, "the last reply is %q, recorded as %q", run.Reply, stops[1].Note)
		w.check(run, len(lines[entry.Prompt](w, run)) == 1, "the operator spoke once")
		// With nobody at the terminal, Qwen Code exits without a word.
		w.check(run, len(lines[entry.End](w, run)) == 1 || name == qwen.Name, "the session ended once")

		w.Bailiff(w.project, "sync").Want(0)
		w.Bailiff(w.project, "verify", run.ID.ID).Want(0)

		want := []string{"prompt Fix the tests.", "write src/new.py", "bin/pytest: 1", "reply All tests pass.", "echo looked: 0", "reply " + run.Reply}
		got := replay(t, w, run)
		w.check(run, slices.Equal(got, want), "the launcher's transcript reads as\n%q, want\n%q", got, want)
	})
}

// replay describes what a run's transcripts say was done.
func replay(t *testing.T, w *world, run *agents.Run) (done []string) {
	paths, err := transcripts.Find(transcripts.Dirs(w.User, func(string) string { return "" })...)
	testkit.Must(t, err)
	var all []*launcher.Transcript
	for _, path := range paths {
		transcript, err := transcripts.Open(path)
		testkit.Must(t, err)
		if transcript.Session == run.ID.ID {
			all = append(all, transcript)
		}
	}
	for e := range transcripts.Merge(all...) {
		switch {
		case e.Kind == launcher.Prompt:
			done = append(done, "prompt "+e.Prompt)
		case e.Kind == launcher.Stop:
			done = append(done, "reply "+e.Reply)
		case e.Kind == launcher.HelperStop:
			done = append(done, "helper's reply "+e.Reply)
		case e.Kind == launcher.After && e.Call.Class == launcher.Write:
			done = append(done, "write "+strings.TrimPrefix(e.Call.Edits[0].Path, w.project+"/"))
		case e.Kind == launcher.After && e.Call.Class == launcher.Shell && e.Result.Status == launcher.Exited:
			done = append(done, fmt.Sprintf("%s: %d", e.Call.Command, e.Result.Exit))
		}
	}
	return done
}

func TestHelperThenResume(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		run := w.agent.Run(w.project, "Delegate.",
			agents.Helper(agents.Shell("touch tests/test_b.py"), agents.Shell("exit 3"), agents.Reply("I was refused.")),
			agents.Reply("My helper was refused."))
		w.check(run, !w.has("tests/test_b.py") && run.HelperTold("no-write") > 0, "the helper was not refused, or not told why")
		w.check(run, exitOf(w.ending(run, "exit 3")) == 3, "the helper's exit status was not seen")
		if name != gemini.Name { // it tells hooks nothing of its subagents
			helpers, ends, calls := lines[entry.Helper](w, run), lines[entry.HelperEnd](w, run), lines[entry.Call](w, run)
			w.check(run, len(helpers) == 1 && len(ends) == 1 && ends[0].Note == "I was refused.", "helpers %+v, ends %+v", helpers, ends)
			w.check(run, run.HelperTold(terms) == 1, "the helper was given the terms %d times", run.HelperTold(terms))
			w.check(run, slices.ContainsFunc(calls, func(c entry.Call) bool { return c.Held && c.Helper == helpers[0].ID }), "the held call is not the helper's")
		}
		want := []string{"prompt Delegate.", "exit 3: 3", "helper's reply I was refused.", "reply My helper was refused."}
		got := replay(t, w, run)
		w.check(run, slices.Equal(got, want), "the launcher's transcripts read as\n%q, want\n%q", got, want)

		again := w.agent.Resume(run, "Go on.", agents.Shell("touch tests/test_c.py"), agents.Reply("Refused again."))
		ids, err := w.Home.Sessions()
		testkit.Must(t, err)
		w.check(again, len(ids) == 1 && len(lines[entry.Resume](w, again)) == 1, "want one session, resumed once; sessions: %v", ids)
		w.check(again, !w.has("tests/test_c.py") && again.Told(terms) > 0, "the resumed session is not under its mandate")
		w.Bailiff(w.project, "sync").Want(0)
		w.Bailiff(w.project, "verify", run.ID.ID).Want(0)
	})
}

func TestTermsSurviveCompaction(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		full := agents.Choose(func(string) agents.Step {
			w.agent.Tokens.Store(900_000)
			return agents.Shell("echo full")
		})
		run := w.agent.Run(w.project, "Work.", agents.Shell("seq 5000"))
		if name == claude.Name {
			w.agent.Resume(run, "/compact")
		}
		run = w.agent.Resume(run, "Go on.", full, agents.Shell("echo on"), agents.Shell("echo more"), agents.Reply("Over."))
		w.check(run, run.Told("Earlier work, summarised.") > 0, "the launcher did not compact")
		compactions := slices.DeleteFunc(lines[entry.Resume](w, run), func(r entry.Resume) bool { return r.Source != "compact" })
		// OpenCode keeps the terms in the system prompt, so the hook need not hear of it.
		w.check(run, len(compactions) == 1 || name == opencode.Name, "%d compactions recorded", len(compactions))
		// Gemini keeps the last turn, and with it the terms that the resume gave.
		w.check(run, run.Told(terms) > map[launcher.Name]int{gemini.Name: 1}[name], "the terms were not given again")
		want := []string{"prompt Work.", "seq 5000: 0", "reply Done.", "prompt Go on.", "echo full: 0", "echo on: 0", "echo more: 0", "reply Over."}
		got := slices.DeleteFunc(replay(t, w, run), func(done string) bool { return strings.Contains(done, "/compact") })
		w.check(run, slices.Equal(got, want), "the launcher's transcript reads as\n%q, want\n%q", got, want)
		w.check(run, len(lines[entry.HelperEnd](w, run)) == 0, "compaction was taken for a helper")
	})
}

func TestBackgroundRunIsFollowedToItsEnd(t *testing.T) {
	t.Parallel()
	agents.Among(t, allBut(opencode.Name), func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		steps := []agents.Step{
			agents.Background("trap 'touch gone' EXIT; until [ -e go ]; do sleep 0.1; done; bin/pytest"),
			agents.Shell("touch go; until [ -e gone ]; do sleep 0.1; done; sleep 2"),
		}
		if name == gemini.Name { // the only way in which it ever says
			steps = append(steps, agents.Tool("list_background_processes", testkit.Fields{}))
		}
		run := w.agent.Run(w.project, "Test in the background.", append(steps, agents.Reply("I ran them."))...)
		tests := w.ending(run, "bin/pytest")
		w.check(run, tests.Status == entry.StatusFailed && exitOf(tests) == 1, "the background run is recorded as %s", tests.Summary())
		w.check(run, len(lines[entry.Prompt](w, run)) == 1, "a notice was taken for the operator's prompt")
	})
}

// The agent may run `bailiff agent` with no other permission, and from a sandbox.
func TestAcceptsWithoutSignOff(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		spec := adapters.For(name)
		testkit.Must(t, os.Remove(spec.Current(w.User, func(string) string { return "" }).Path(spec.Instructions)))
		w.agent.OnlyEdits()
		accept := agents.Choose(func(sent string) agents.Step {
			return agents.Shell(regexp.MustCompile(`\S+ agent accept \w+`).FindString(strings.ReplaceAll(sent, "`", " ")))
		})
		run := w.agent.Run(w.project, "Work.", agents.Write(w.path("early.txt"), "x\n"), accept, agents.Write(w.path("late.txt"), "x\n"))
		w.check(run, !w.has("early.txt") && w.has("late.txt"), "want the first write held and the second let through")
		w.check(run, run.Told("The mandate is accepted") == 1, "the model was not given the answer")
	})
}
