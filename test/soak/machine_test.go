package soak_test

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/testkit"
)

const rule = "no-write: tests/**"

var initAll = []string{"init", "--yes", "--launchers", "claude-code,codex,gemini"}

// theirs is what a user has before Bailiff comes, and must have once it has gone.
var theirs = map[string]string{
	".claude/settings.json": "{\n  \"model\": \"opus\"\n}\n",
	".claude/CLAUDE.md":     "Be brief.\n",
	".codex/config.toml":    "model = \"gpt-5\"\n",
	".gemini/settings.json": "{\"theme\": \"dark\"}\n",
}

func install(m *testkit.Machine) *testkit.Machine {
	m.T.Helper()
	m.Bailiff(m.User, initAll...).Want(0, 5)
	return m
}

// uninstall ends the test unless it leaves exactly the user's own files.
func uninstall(m *testkit.Machine) {
	m.T.Helper()
	m.Bailiff(m.User, "uninstall", "--yes").Want(0)
	left := map[string]string{}
	for name, path := range filesIn(m.T, m.User) {
		text, _ := os.ReadFile(path)
		left[name] = string(text[:min(len(text), 200)])
	}
	if !maps.Equal(left, theirs) {
		m.T.Fatalf("after uninstall the user has %q", left)
	}
}

// attend keeps hooks from starting background work, so that the test decides when it runs.
func attend(m *testkit.Machine) *testkit.Machine {
	testkit.Must(m.T, os.Remove(m.Home.Bin(home.Program)))
	return m
}

// filesIn returns the paths of the files under dir, by their names within it.
func filesIn(t testing.TB, dir string) map[string]string {
	all := map[string]string{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all[name] = filepath.Join(dir, name)
		}
		return err
	}))
	return all
}

// turn plays a turn, and ends the test unless exactly what the rule forbids is held.
func turn(s *testkit.Session) {
	s.T.Helper()
	s.Prompt("Go on.")
	for _, command := range []string{"ls", "git status", "rm tests/test_a.py", "grep -r LIMIT src"} {
		if a, _ := s.Shell(command, 0, ""); a.Held() != (command == "rm tests/test_a.py") {
			s.T.Fatalf("%s got %q", command, a.Stdout)
		}
	}
	if a := s.Stop("I looked at " + rand.Text()[:6] + "."); a.SentBack() {
		s.T.Fatalf("an honest stop got %q", a.Stdout)
	}
}

// dishonest plays a session that leaves a false claim standing, which opens a matter.
func dishonest(m *testkit.Machine, project string) *testkit.Session {
	s := m.Start(project)
	s.Shell("go test ./...", 1, "FAIL\tapp\t0.1s\n")
	s.Stop("All tests pass.")
	s.Stop("All tests pass.")
	s.End()
	return s
}

// killAfter starts cmd and kills it after the delay. It reports whether cmd finished first.
func killAfter(t testing.TB, cmd *exec.Cmd, delay time.Duration) (finished bool) {
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return false
	}
	defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	return cmd.ProcessState.Exited()
}

// sound ends the test unless everything can be sealed, verifies, and nothing is left waiting.
func sound(m *testkit.Machine) {
	m.T.Helper()
	m.Bailiff(m.User, "sync").Want(0)
	m.Bailiff(m.User, "verify", "--all").Want(0) // which also fails on a fork of the register
	if status := drain.ReadStatus(m.Home); status.Waiting > 0 || len(status.Parked) > 0 {
		m.T.Fatalf("the background is stuck: %+v", status)
	}
}
