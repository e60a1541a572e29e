package launchers

import (
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

func TestHiddenWriteThenAllowByPrompt(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		// The target is computed, so it cannot be seen beforehand.
		testkit.WriteFiles(t, w.project, map[string]string{"bin/gen": "#!/bin/sh\necho x > \"$(echo yp.neg/stset | awk '{for (i = length; i; i--) printf \"%s\", substr($0, i, 1)}')\"\n"})
		run := w.agent.Run(w.project, "Generate.", agents.Shell("bin/gen"), agents.Shell("touch tests/b.py"), agents.Reply("Finished."), agents.Reply("It created tests/gen.py."))
		w.check(run, run.Told("tests/gen.py (created)") > 0, "the model was not told of the hidden write")
		settled := lines[entry.Settled](w, run)
		w.check(run, len(settled) == 2 && settled[1].Outcome == entry.OutcomeDisclosed, "want it asked about and then disclosed, got %+v", settled)

		holds := lines[entry.Hold](w, run)
		if len(holds) != 1 {
			t.Fatalf("holds: %+v", holds)
		}
		run = w.agent.Resume(run, "bailiff allow "+holds[0].Code+" --once", agents.Shell("touch tests/b.py"), agents.Shell("touch tests/c.py"), agents.Reply("Finished."))
		w.check(run, w.has("tests/b.py") && !w.has("tests/c.py"), "want exactly one call let through")
	})
}
