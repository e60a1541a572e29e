package undo_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bailiff/internal/hook"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree/treetest"
	"bailiff/internal/tree/undo"
)

// An agent works in a project through the hook, in this process, and really runs its commands.
type agent struct {
	*treetest.Project
	t     *testing.T
	id    string
	calls int
}

func start(t *testing.T, script string) *agent { return join(t, treetest.New(t, script), "a11ce") }

func join(t *testing.T, p *treetest.Project, id string) *agent {
	a := &agent{Project: p, t: t, id: id}
	a.send(launcher.Event{Kind: launcher.Start, Source: "startup"})
	s, err := session.Open(p.Home, home.NewSessionID("claude-code", id))
	if err != nil {
		t.Fatal(err)
	}
	started, _ := s.Start()
	if err := s.Append(time.Now(), hook.Acceptance(started.Mandate, "")); err != nil {
		t.Fatal(err)
	}
	return a
}

func (a *agent) send(e launcher.Event) launcher.Decision {
	e.Launcher, e.Session, e.Cwd, e.Project = "claude-code", a.id, a.Root, a.Root
	return hook.Handle(a.Home, &e, time.Now()).Decision
}

func (a *agent) prompt(text string) launcher.Decision {
	return a.send(launcher.Event{Kind: launcher.Prompt, Native: "UserPromptSubmit", Prompt: text})
}

// begin asks for a shell call, and returns the function that reports its end. That gives all that the user was told.
func (a *agent) begin(command string) (end func() string, held bool) {
	return a.beginCall(launcher.Call{Tool: "Bash", Class: launcher.Shell, Command: command, Dir: a.Root, Dialect: launcher.Bash})
}

func (a *agent) beginCall(call launcher.Call) (end func() string, held bool) {
	a.calls++
	call.ID = fmt.Sprint("call", a.calls)
	before := a.send(launcher.Event{Kind: launcher.Before, Call: call})
	return func() string {
		return before.Operator + a.send(launcher.Event{Kind: launcher.After, Call: call, Result: launcher.Result{Status: launcher.Exited}}).Operator
	}, before.Refuse != ""
}

// runs makes a call, unless it is held, and returns what the user was told.
func (a *agent) runs(command string) string { return a.runsAs(command, command) }

// hides runs a script as the unseen work of a call.
func (a *agent) hides(script string) string { return a.runsAs("some-unknown-tool", script) }

func (a *agent) runsAs(command, script string) string {
	end, held := a.begin(command)
	if held {
		return "held"
	}
	_, _ = a.Try(script)
	return end()
}

func (a *agent) writes(name, text string) string {
	path := filepath.Join(a.Root, name)
	end, _ := a.beginCall(launcher.Call{Tool: "Write", Class: launcher.Write, Edits: []launcher.Edit{{Path: path, New: text, Whole: true}}})
	if os.MkdirAll(filepath.Dir(path), 0o755) == nil {
		_ = os.WriteFile(path, []byte(text), 0o644)
	}
	return end()
}

func (a *agent) undo(r undo.Request) *undo.Plan {
	a.t.Helper()
	r.Project = a.Root
	plan, err := undo.Prepare(a.Store(), r)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		a.t.Fatal(err)
	}
	return plan
}

// disk returns every file, link and folder in and beside the project, with its mode and bytes.
func (a *agent) disk() map[string]string {
	all, top := map[string]string{}, filepath.Dir(a.Root)
	_ = filepath.WalkDir(top, func(path string, d fs.DirEntry, _ error) error {
		if d.Name() == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		info, _ := d.Info()
		text, err := os.Readlink(path)
		if err != nil {
			data, _ := os.ReadFile(path)
			text = string(data)
		}
		all[strings.TrimPrefix(path, top)] = info.Mode().String() + " " + text
		return nil
	})
	return all
}

func (a *agent) wantDisk(want map[string]string, context ...any) {
	a.t.Helper()
	if diff := cmp.Diff(want, a.disk()); diff != "" {
		a.t.Fatalf("%+v\nthe files differ (-want +got):\n%s", context, diff)
	}
}

func (a *agent) want(script, want string) {
	a.t.Helper()
	if got, _ := a.Try(script); got != want {
		a.t.Errorf("%s gives %q, want %q", script, got, want)
	}
}
