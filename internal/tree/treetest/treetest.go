// Package treetest makes throwaway projects for the tests of the tree and of undo.
package treetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
)

// Project is a folder to work in, with a home of its own.
type Project struct {
	Root   string
	Home   home.Home
	Config home.UndoConfig
	t      testing.TB
}

// New makes an empty project and runs a shell script in it.
func New(t testing.TB, script string) *Project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{Root: filepath.Join(dir, "work", "app"), Home: home.Home(filepath.Join(dir, "home", home.Folder)), t: t}
	if os.MkdirAll(p.Root, 0o755) != nil || p.Home.Create() != nil {
		t.Fatal("cannot make the project")
	}
	p.Run(script)
	return p
}

// Store opens the store afresh, as each hook does.
func (p *Project) Store() *tree.Store { return tree.Open(p.Home, p.Config) }

// Try runs a shell script in the project, and returns what it printed.
func (p *Project) Try(script string) (string, error) {
	cmd := exec.Command("bash", "-c", script)
	cmd.Dir = p.Root
	cmd.Env = []string{
		"HOME=" + p.Home.User(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Run is Try for a script that must succeed.
func (p *Project) Run(script string) string {
	p.t.Helper()
	out, err := p.Try(script)
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}
