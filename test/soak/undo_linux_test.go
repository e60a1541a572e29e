package soak_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/testkit"
)

// drafts writes uncommitted files with some text, and returns them.
func drafts(m *testkit.Machine, project, text string) map[string]string {
	all := map[string]string{}
	for i := range 150 {
		all[fmt.Sprintf("drafts/%d/%d.md", i%10, i)] = strings.Repeat(fmt.Sprintln(text, i), 600)
	}
	testkit.WriteFiles(m.T, project, all)
	return all
}

// holding counts the files that have their text.
func holding(project string, want map[string]string) (count int) {
	for name, text := range want {
		if data, _ := os.ReadFile(filepath.Join(project, name)); string(data) == text {
			count++
		}
	}
	return count
}

// killWhen starts a program and kills it once something has happened, or lets it end if that never does.
func killWhen(t *testing.T, cmd *exec.Cmd, happened func() bool) {
	testkit.Must(t, cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for !happened() && len(done) == 0 {
		time.Sleep(50 * time.Microsecond)
	}
	_ = cmd.Process.Kill()
	<-done
}

func TestAKillDuringASaveOrAnUndoLosesNothing(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil))
	m.Bailiff(m.User, "sync").Want(0)
	m.Idle()
	objects := func() int {
		all, _ := os.ReadDir(m.Home.Path("saved", "objects"))
		return len(all)
	}
	for _, after := range []int{1, 40, 120} {
		mine := drafts(m, s.Project, fmt.Sprint("mine", after))
		call, had := testkit.Call("Bash", testkit.Fields{"command": "some-unknown-tool"}), objects()
		hook := s.Hook("PreToolUse")
		hook.Stdin = bytes.NewReader(s.Payload("PreToolUse", call))
		killWhen(t, hook, func() bool { return objects() >= had+after })

		s.Send("PreToolUse", call)
		theirs := drafts(m, s.Project, fmt.Sprint("the agent's", after))
		s.Finish(call, 0, "")
		first := map[string]string{"drafts/0/0.md": mine["drafts/0/0.md"]}
		killWhen(t, m.Command(s.Project, "bailiff", "undo", "--yes"), func() bool { return holding(s.Project, first) == 1 })
		if whole := holding(s.Project, mine) + holding(s.Project, theirs); whole != len(mine) {
			t.Fatalf("after the kill only %d files are whole", whole)
		}
		if holding(s.Project, mine) < len(mine) {
			m.Bailiff(s.Project, "undo", "--yes").Want(0)
		}
		if back := holding(s.Project, mine); back != len(mine) || strings.Contains(m.Git(s.Project, "status", "--short", "-uall"), "bailiff") {
			t.Fatalf("%d files are back, or a temporary one is left", back)
		}
	}
}

func TestAFullDiskLosesNothingToASaveOrAnUndo(t *testing.T) {
	onSmallDisk(t, func(m *testkit.Machine) {
		s := install(m).Start(m.Repo(nil))
		m.Bailiff(m.User, "sync").Want(0)
		mine := drafts(m, s.Project, "mine")

		// The user hears that saving has stopped, and what cannot be saved is not deleted in plain sight.
		free := fill(m, 100)
		if before, _ := s.Shell("some-unknown-tool", 0, ""); !strings.Contains(before.Operator(), "no room") {
			t.Errorf("the user was told %q", before.Operator())
		}
		if before, _ := s.Shell("rm -r drafts", 0, ""); !strings.Contains(before.Stdout, "permissionDecision") {
			t.Errorf("the deletion was let through: %s", before.Stdout)
		}
		free()

		call := testkit.Call("Bash", testkit.Fields{"command": "some-unknown-tool"})
		s.Send("PreToolUse", call)
		theirs := drafts(m, s.Project, "the agent's")
		testkit.Must(t, os.RemoveAll(filepath.Join(s.Project, "drafts", "3")))
		s.Finish(call, 0, "")
		present := holding(s.Project, theirs)
		for _, pages := range []int{0, 3, 12} {
			free = fill(m, pages)
			m.Bailiff(s.Project, "undo", "--yes").Want(1)
			if whole := holding(s.Project, mine) + holding(s.Project, theirs); whole < present {
				t.Fatalf("with %d pages free, only %d of %d files are whole", pages, whole, present)
			}
			free()
		}
		m.Bailiff(s.Project, "undo", "--yes").Want(0)
		if back := holding(s.Project, mine); back != len(mine) {
			t.Errorf("%d of %d files are back", back, len(mine))
		}
	})
}
