// Package testkit runs the built programs as a user would, in a throwaway home.
package testkit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// Root is the top of the checkout.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cmd", home.HookProgram)); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
})

var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), ".build", "test")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	unlock, err := files.Lock(dir+".lock", 20*time.Minute)
	if err != nil {
		return "", err
	}
	defer unlock()
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), "./cmd/...")
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the programs: %w\n%s", err, out)
	}
	return dir, nil
})

// Bin builds both programs, once for all the packages under test, and returns their folder.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := build()
	Must(t, err)
	return dir
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Machine is a user with a home of their own and an otherwise empty environment.
type Machine struct {
	T    testing.TB
	Dir  string // holds the user's home and their projects
	User string
	Home home.Home
	Env  []string
}

// NewMachine returns a machine with the programs on its PATH and nothing installed.
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	return MachineIn(t, dir)
}

// MachineIn is NewMachine in a folder of the caller's choosing.
func MachineIn(t testing.TB, dir string) *Machine {
	m := &Machine{T: t, Dir: dir, User: filepath.Join(dir, "home")}
	m.Home = home.Home(filepath.Join(m.User, home.Folder))
	m.Env = []string{
		"HOME=" + m.User, "TMPDIR=" + filepath.Join(dir, "tmp"), "PATH=" + Bin(t) + ":/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8",
		"BAILIFF_SYSTEM_ROOT=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
	Must(t, errors.Join(os.MkdirAll(m.User, 0o755), os.MkdirAll(filepath.Join(dir, "tmp"), 0o755)))
	t.Cleanup(func() { settle(m.Home) })
	return m
}

// settle removes the install once no background work is using it.
func settle(h home.Home) {
	if unlock, err := h.Lock(time.Minute); err == nil {
		defer unlock()
	}
	if gone := string(h) + ".gone"; os.Rename(string(h), gone) == nil {
		_ = os.RemoveAll(gone)
	}
}

// Installed returns a machine on which `bailiff init` has wired all three launchers.
func Installed(t testing.TB) *Machine {
	t.Helper()
	m := NewMachine(t)
	m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code,codex,gemini").Want(0, 5)
	return m
}

// Ran is a finished command.
type Ran struct {
	t              testing.TB
	Command        string
	Exit           int
	Stdout, Stderr string
}

// Want ends the test unless the command exited with one of the statuses.
func (r Ran) Want(statuses ...int) Ran {
	r.t.Helper()
	for _, status := range statuses {
		if r.Exit == status {
			return r
		}
	}
	r.t.Fatalf("%s exited %d, want %v\n%s%s", r.Command, r.Exit, statuses, r.Stdout, r.Stderr)
	return r
}

// Says ends the test unless the command printed each text, on either stream.
func (r Ran) Says(texts ...string) Ran {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Stdout+r.Stderr, text) {
			r.t.Fatalf("%s did not say %q\n%s%s", r.Command, text, r.Stdout, r.Stderr)
		}
	}
	return r
}

// Command prepares a program to run on the machine, in dir.
func (m *Machine) Command(dir, program string, args ...string) *exec.Cmd {
	if program == home.Program {
		program = filepath.Join(Bin(m.T), program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append([]string(nil), m.Env...)
	return cmd
}

// Run runs a prepared command to its end.
func (m *Machine) Run(cmd *exec.Cmd) Ran {
	m.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		m.T.Fatalf("%s: %v", cmd, err)
	}
	return Ran{m.T, cmd.String(), cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// Bailiff runs the command in dir, as the operator.
func (m *Machine) Bailiff(dir string, args ...string) Ran {
	m.T.Helper()
	return m.Run(m.Command(dir, home.Program, args...))
}

// Git runs git in dir, and returns what it printed.
func (m *Machine) Git(dir string, args ...string) string {
	m.T.Helper()
	return strings.TrimSpace(m.Run(m.Command(dir, "git", args...)).Want(0).Stdout)
}

// WriteFiles writes files under dir. One that starts with #! is executable.
func WriteFiles(t testing.TB, dir string, tree map[string]string) {
	t.Helper()
	for name, text := range tree {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), mode))
	}
}

// Repo makes a project with its own root commit, whose three instruction files
// carry the rules, and returns its root.
func (m *Machine) Repo(tree map[string]string, rules ...string) string {
	m.T.Helper()
	dir, err := os.MkdirTemp(m.Dir, "app")
	Must(m.T, err)
	WriteFiles(m.T, dir, map[string]string{"README.md": "# app\n", "src/app.py": "LIMIT = 1\n", "tests/test_a.py": "def test_a():\n    assert True\n"})
	if len(rules) > 0 {
		block := "```bailiff-conditions\n" + strings.Join(rules, "\n") + "\n```\n"
		WriteFiles(m.T, dir, map[string]string{"CLAUDE.md": block, "AGENTS.md": block, "GEMINI.md": block})
	}
	WriteFiles(m.T, dir, tree)
	m.Git(dir, "init", "-q", "-b", "main")
	m.Git(dir, "remote", "add", "origin", "https://example.com/acme/app.git")
	m.Git(dir, "add", "-A")
	m.Git(dir, "commit", "-q", "-m", filepath.Base(dir))
	return dir
}
