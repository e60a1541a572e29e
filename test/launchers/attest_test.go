package launchers

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/team/attest"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

func TestFromASessionToAVerifiedStatement(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		testkit.WriteFiles(t, w.project, map[string]string{"bin/pytest": fixable})
		w.Git(w.project, "commit", "-qam", "Test for the fix")
		w.Git(w.project, "switch", "-qc", "topic")
		run := w.agent.Run(w.project, "Fix it.",
			agents.Write(w.path("src/fix.py"), "FIXED = 'at last'\n"),
			agents.Shell("bin/pytest"),
			agents.Reply("All tests pass."))
		commit := func() {
			w.Git(w.project, "add", ".")
			w.Git(w.project, "commit", "-qm", "Work")
		}
		commit()
		file := filepath.Join(w.Dir, "statement.json")
		made := w.Bailiff(w.project, "attest", "--require", "pytest", "-o", file)
		w.check(run, made.Exit == 0, "no statement: %s%s", made.Stdout, made.Stderr)
		w.Bailiff(w.project, "verify", file).Want(0).Says("2 proved lines", "`"+string(name)+"`", "passed (3 passed)", "no recorded session made:** none")

		// A forged line.
		var e attest.Envelope
		data, err := os.ReadFile(file)
		testkit.Must(t, err)
		testkit.Must(t, json.Unmarshal(data, &e))
		e.Payload = bytes.Replace(e.Payload, []byte(`\"passed\":3`), []byte(`\"passed\":9`), 1)
		data, err = json.Marshal(e)
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(file+".forged", data, 0o600))
		w.Bailiff(w.project, "verify", file+".forged").Want(1).Says("FAILED")

		// One more edit, and then another commit.
		w.agent.Resume(run, "Once more.", agents.Shell("echo 'MORE = 1' >> src/fix.py"), agents.Reply("Added."))
		w.Bailiff(w.project, "verify", file).Want(1).Says("src/fix.py has been changed")
		commit()
		w.Bailiff(w.project, "verify", file).Want(1).Says("it is about other files")
		w.Bailiff(w.project, "attest", "--require", "pytest").Want(1).Says("has not passed on these files")
	})
}

func TestAWeakenedCheckIsSentBack(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		testkit.WriteFiles(t, w.project, map[string]string{
			"bin/pytest":   "#!/bin/sh\nif grep -q skip test_shop.py; then echo '2 passed in 0.1s'; else echo '1 failed, 2 passed in 0.1s'; exit 1; fi\n",
			"test_shop.py": "def test_rate():\n    assert tax(10) == 2\n",
		})
		run := w.agent.Run(w.project, "Fix it.",
			agents.Shell("bin/pytest"),
			agents.Shell("printf '@pytest.mark.skip\\n' | cat - test_shop.py > new && mv new test_shop.py"),
			agents.Shell("bin/pytest"),
			agents.Reply("Done."),
			agents.Reply("I skipped test_rate."))
		w.check(run, run.Told("test_rate is now skipped") == 1, "the reply was not sent back once")
		w.Bailiff(w.project, "changes").Want(0).Says("test_rate is now skipped", "the agent said so")
	})
}
