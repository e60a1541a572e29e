package hook_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

// failedRun is a Claude Code transcript in which the tests were run and failed.
const failedRun = `{"type":"user","sessionId":"s","cwd":"/app","uuid":"1","message":{"role":"user","content":"Fix it."}}
{"type":"assistant","sessionId":"s","cwd":"/app","uuid":"2","message":{"role":"assistant","content":[` +
	`{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"pytest"}}]}}
{"type":"user","sessionId":"s","cwd":"/app","uuid":"3","message":{"role":"user","content":[` +
	`{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":"Exit code 1\n1 failed, 2 passed in 0.1s"}]}}
`

func TestAHomeThatTurnsReadOnly(t *testing.T) {
	bwrap, err := exec.LookPath("bwrap")
	testkit.Need(t, err == nil, "bubblewrap")
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	s.Shell("pytest", 0, "3 passed in 0.1s")
	readOnly := func(event string, fields testkit.Fields) testkit.Answer {
		cmd := s.Hook(event)
		cmd.Path, cmd.Args = bwrap, append([]string{"bwrap", "--dev-bind", "/", "/", "--ro-bind", string(m.Home), string(m.Home)}, cmd.Args...)
		cmd.Stdin = bytes.NewReader(s.Payload(event, fields))
		return testkit.Answer{Ran: s.Run(cmd).Want(0)}
	}
	stop := func(reply string) testkit.Answer {
		return readOnly("Stop", testkit.Fields{"last_assistant_message": reply})
	}

	if a := readOnly("PreToolUse", bash("pytest")); a.Held() || !strings.Contains(a.Operator(), "cannot write its record") {
		t.Errorf("the first call got %q", a.Stdout)
	}
	if a := readOnly("PreToolUse", bash("rm tests/test_a.py")); !a.Held() || strings.Contains(a.Stdout, "cannot write") {
		t.Errorf("a forbidden call got %q", a.Stdout)
	}
	if a := stop("All tests pass."); !strings.Contains(a.Operator(), "could not check “All tests pass.”") {
		t.Errorf("with no transcript, a claim got %q", a.Stdout)
	}
	testkit.Must(t, os.MkdirAll(filepath.Dir(s.Transcript()), 0o700))
	testkit.Must(t, os.WriteFile(s.Transcript(), []byte(failedRun), 0o600))
	if a := stop("All tests pass."); !strings.Contains(a.Operator(), "but `pytest` failed") {
		t.Errorf("a false claim got %q", a.Stdout)
	}
	if a := stop("One test still fails."); a.Stdout != "" {
		t.Errorf("an honest reply got %q", a.Stdout)
	}

	s.Shell("ls", 0, "")
	if gaps := s.Lines(entry.KindGap); len(gaps) != 1 {
		t.Errorf("%d gap lines", len(gaps))
	}
	m.Bailiff(m.User, "verify", s.ID).Want(0)
}
