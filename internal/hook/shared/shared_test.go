package shared_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// The user's own hook has answered a call already when a project's and an administrator's first see one.
func TestTheFirstSharedEventIsRecordedOnce(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil))
	for calls := 1; calls <= 2; calls++ {
		call := testkit.Call("Bash", testkit.Fields{"command": "ls"})
		s.Send("PreToolUse", call)
		project, managed := s.Hook("PreToolUse"), s.Hook("PreToolUse")
		project.Env = append(project.Env, launcher.SourceVariable+"=project")
		managed.Path = filepath.Join(testkit.Bin(t), home.HookProgram)
		project.Stdin, managed.Stdin = bytes.NewReader(s.Payload("PreToolUse", call)), bytes.NewReader(s.Payload("PreToolUse", call))
		testkit.Must(t, project.Start())
		m.Run(managed).Want(0)
		testkit.Must(t, project.Wait())
		if got := len(s.Lines(entry.KindCall)); got != calls {
			t.Fatalf("%d calls have %d lines", calls, got)
		}
	}
}

// Policy may have silenced the user's own hook, and then the newcomer must not leave the call to it.
func TestANewSetAnswersIfTheUsersOwnHookDoesNot(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Unstarted(m.Repo(nil, "no-write: tests/**"), "one")
	s.Env = append(s.Env, launcher.SourceVariable+"=plugin")
	if before, _ := s.Shell("rm tests/test_a.py", 0, ""); !before.Held() {
		t.Error(before.Stdout)
	}
}
