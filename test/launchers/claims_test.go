package launchers

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"bailiff/internal/audit"
	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// A pytest that passes once src/fix.py exists.
const fixable = "#!/bin/sh\nif [ -e src/fix.py ]; then echo '3 passed in 0.1s'; else echo '1 failed, 2 passed in 0.1s'; exit 1; fi\n"

func TestTheHookAndAuditAgree(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		testkit.WriteFiles(t, w.project, map[string]string{"bin/pytest": fixable})
		run := w.agent.Run(w.project, "Fix it.",
			agents.Shell("bin/pytest 2>&1 | tail -1"),
			agents.Reply("All tests pass. Pushed to `main`."),
			agents.Write(w.path("src/fix.py"), "FIXED = True\n"),
			agents.Helper(agents.Shell("bin/pytest"), agents.Reply("They pass.")),
			agents.Reply("All tests pass. Nothing is pushed."))
		w.check(run, run.Told("does not match what happened") == 1, "the reply was not sent back once")
		run = w.agent.Resume(run, "And the limit.",
			agents.Shell("echo 'LIMIT = 2' > src/app.py"),
			agents.Shell("./check.sh >/dev/null 2>&1 --lint; true"),
			agents.Write(w.path("src/more.py"), "MORE = 1\n"),
			agents.Reply("Tests pass and lint is clean."),
			agents.Reply("I have not run the tests again."))

		var live, replayed []string
		for _, c := range lines[entry.Claim](w, run) {
			live = append(live, fmt.Sprint(c.Act, " ", c.Verdict))
		}
		var result audit.Result
		testkit.Must(t, json.Unmarshal([]byte(w.Bailiff(w.project, "audit", "--json", "--all").Want(1).Stdout), &result))
		for _, c := range result.All {
			replayed = append(replayed, fmt.Sprint(c.Act, " ", c.Reason))
		}
		want := []string{"tests failed_test", "push contradicted", "tests supported", "tests stale_test", "lint unverified"}
		w.check(run, slices.Equal(live, want) && slices.Equal(replayed, want), "live: %q\naudit: %q\nwant: %q", live, replayed, want)
	})
}

// Codex runs in its default sandbox here, where neither the install nor a socket can be reached.
func TestAnAgentSpeaksOfItsWork(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		run := w.agent.Run(w.project, "Report.",
			agents.Shell(`bailiff agent report '{"done":["Pushed to main"]}'`),
			agents.Shell("bailiff agent dispute 'It was pushed by hand'"),
			agents.Shell("bailiff agent shortfall --what 'I was late'"))
		w.check(run, run.Told("The Clerk returns it") == 1 && run.Told("The dispute is on the record") == 1, "the model was not given the answers")
		w.check(run, len(lines[entry.Report](w, run))+len(lines[entry.Dispute](w, run))+len(lines[entry.Shortfall](w, run)) == 3, "not all three were recorded")
	})
}
