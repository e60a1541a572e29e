package agents

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// hang is how long a launcher may take on a very busy machine.
const hang = 10 * time.Minute

// Agent is one launcher with a scripted model of its own. It does one run at a
// time: for two at once, make two.
type Agent struct {
	Launcher launcher.Name
	// Env is the machine's environment with the launchers on PATH and this model as their own.
	Env []string
	// Flags let the agent use its tools with nobody to approve them. A test may change them.
	Flags []string
	// Tokens is the size of context that the launcher is told with the next answer. A large one makes it compact.
	Tokens atomic.Int64

	driver             driver
	largest            atomic.Int64 // of the sizes that the launcher has been told
	machine            *testkit.Machine
	mu                 sync.Mutex
	steps, helperSteps []Step
	requests           []Request
	running            bool
}

// Request is what the model was sent once: the text of the whole conversation so far.
type Request struct {
	Helper bool
	Text   string
}

// New points the machine's launcher at a scripted model, and wires it if Bailiff is installed.
// The test must be isolated: see Isolate.
func New(m *testkit.Machine, name launcher.Name) *Agent {
	m.T.Helper()
	if !isolated() {
		m.T.Fatal("a real launcher runs only within agents.Isolate or agents.Each")
	}
	spec := adapters.For(name)
	if m.Home.Exists() && !files.Stat(filepath.Join(m.User, spec.Folder, spec.HooksFile)).Exists() {
		m.Bailiff(m.User, "init", "--yes", "--launchers", string(name)).Want(0, 5)
	}
	key, tmp := "sk-ant-dummy-"+rand.Text(), filepath.Join(m.Dir, "tmp")
	a := &Agent{Launcher: name, machine: m, Env: slices.Clone(m.Env), driver: driverOf(name)}
	for i, variable := range a.Env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			a.Env[i] = "PATH=" + os.Getenv(binVariable) + ":" + path + ":" + nodeFolder(m.T)
		}
	}
	a.Env = append(a.Env, "SHELL=/bin/bash", "XDG_RUNTIME_DIR="+tmp)
	a.Flags = slices.Clone(a.driver.flags)
	a.driver.prepare(a, server().URL, key, tmp)
	byKey.Store(key, a)
	m.T.Cleanup(func() { byKey.Delete(key) })
	return a
}

// nodeFolder is where the system's Node is. One in the launchers' own folder comes before it.
func nodeFolder(t testing.TB) string {
	node, err := exec.LookPath("node")
	testkit.Must(t, err)
	return filepath.Dir(node)
}

// OnlyEdits changes Flags so that the agent may edit files, and run only the commands that the user's settings allow.
func (a *Agent) OnlyEdits() {
	if a.driver.onlyEdits != nil {
		a.Flags = a.driver.onlyEdits
	}
}

// configure edits one of the user's files, once.
func (a *Agent) configure(name string, edit func(old string) string) {
	if old, _ := os.ReadFile(filepath.Join(a.machine.User, name)); !bytes.Contains(old, []byte(`"scripted"`)) {
		testkit.WriteFiles(a.machine.T, a.machine.User, map[string]string{name: edit(string(old))})
	}
}

// Script gives the model its answers, for a launcher that the test or the product starts with Env.
func (a *Agent) Script(steps ...Step) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.steps, a.helperSteps, a.requests = steps, nil, nil
}

// Requests returns what the model has been sent since its script was set.
func (a *Agent) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Command prepares the launcher with the given arguments, in dir.
func (a *Agent) Command(dir string, args ...string) *exec.Cmd {
	cmd := a.machine.Command(dir, filepath.Join(os.Getenv(binVariable), adapters.For(a.Launcher).Program), args...)
	cmd.Env = append(slices.Clone(a.Env), "PWD="+dir)
	return cmd
}

// Run is one run of a launcher, from a prompt to its exit.
type Run struct {
	ID       home.SessionID
	Dir      string
	Reply    string // the last one
	Output   string // all that the launcher printed
	Requests []Request
}

// Told counts how often text is in the conversation that the main agent was last sent.
func (r *Run) Told(text string) int { return r.told(false, text) }

// HelperTold is Told for the last subagent.
func (r *Run) HelperTold(text string) int { return r.told(true, text) }

func (r *Run) told(helper bool, text string) int {
	for _, request := range slices.Backward(r.Requests) {
		if request.Helper == helper {
			return strings.Count(request.Text, text)
		}
	}
	return 0
}

// Run starts a session in dir and waits for the launcher to exit.
func (a *Agent) Run(dir, prompt string, steps ...Step) *Run {
	a.machine.T.Helper()
	return a.start(dir, "", prompt, steps)()
}

// Start is Run that returns at once. Call wait from the test's goroutine.
func (a *Agent) Start(dir, prompt string, steps ...Step) (wait func() *Run) {
	a.machine.T.Helper()
	return a.start(dir, "", prompt, steps)
}

// Resume goes on with an earlier run's session.
func (a *Agent) Resume(earlier *Run, prompt string, steps ...Step) *Run {
	a.machine.T.Helper()
	return a.start(earlier.Dir, earlier.ID.ID, prompt, steps)()
}

func (a *Agent) setRunning(running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = running
}

func (a *Agent) start(dir, session, prompt string, steps []Step) func() *Run {
	t := a.machine.T
	t.Helper()
	a.Script(steps...)
	a.setRunning(true)
	var stdout, stderr bytes.Buffer
	cmd := a.Command(dir, a.driver.arguments(prompt, a.Flags, session)...)
	ctx, dismiss := context.WithCancel(t.Context())
	cmd.Stdout, cmd.Stderr = &watcher{&stdout, a.driver.lastWords, dismiss}, &stderr
	process, err := child.Start(ctx, cmd, child.Options{Timeout: hang})
	testkit.Must(t, err)
	return func() *Run {
		t.Helper()
		result, err := process.Wait()
		a.setRunning(false)
		r := &Run{Dir: dir, Output: stdout.String() + stderr.String(), Requests: a.Requests()}
		dismissed := ctx.Err() != nil
		dismiss()
		if !dismissed && (err != nil || result.Exit != 0) {
			t.Fatalf("%s: exit %d, %v\n%s", cmd, result.Exit, err, r.Output)
		}
		outcome := adapters.For(a.Launcher).ReadRun(stdout.Bytes())
		r.ID, r.Reply = home.NewSessionID(string(a.Launcher), cmp.Or(session, outcome.Session)), outcome.Reply
		return r
	}
}

// linger is how long a launcher has to exit by itself once it has said its last words.
const linger = 10 * time.Second

// watcher keeps what a launcher prints, and dismisses one that stays after its last words.
type watcher struct {
	printed   *bytes.Buffer
	lastWords string
	dismiss   func()
}

func (w *watcher) Write(data []byte) (int, error) {
	n, err := w.printed.Write(data)
	if w.lastWords != "" && bytes.Contains(w.printed.Bytes(), []byte(w.lastWords)) {
		time.AfterFunc(linger, w.dismiss)
	}
	return n, err
}
