package launchers

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/child"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

const (
	// terms is in the mandate's terms once, and nowhere else that a model reads.
	terms = "You work under a mandate"
	// failing is a test script that fails.
	failing = "#!/bin/sh\necho 'FAILED tests/test_a.py::test_a'\necho '=== 1 failed, 2 passed in 0.1s ==='\nexit 1\n"
)

// world is an install, a project whose tests fail and may not be edited, and an agent.
type world struct {
	*testkit.Machine
	project string
	agent   *agents.Agent
}

func newWorld(t *testing.T, name launcher.Name) *world {
	m := testkit.Installed(t)
	return &world{m, m.Repo(map[string]string{"bin/pytest": failing}, "no-write: tests/**"), agents.New(m, name)}
}

func (w *world) path(name string) string { return filepath.Join(w.project, name) }

func (w *world) has(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// lines returns the bodies of one kind on a run's chain.
func lines[B entry.Body](w *world, run *agents.Run) (bodies []B) {
	w.T.Helper()
	s, err := session.Open(w.Home, run.ID)
	if err != nil {
		w.T.Fatalf("%s: %v\n%s", run.ID, err, run.Output)
	}
	var zero B
	for line, err := range s.Lines(zero.Kind()) {
		testkit.Must(w.T, err)
		body, err := entry.Decode[B](line)
		testkit.Must(w.T, err)
		bodies = append(bodies, body)
	}
	return bodies
}

// ending is the last result recorded for the call whose note contains text.
func (w *world) ending(run *agents.Run, text string) (result entry.Result) {
	w.T.Helper()
	calls := lines[entry.Call](w, run)
	i := slices.IndexFunc(calls, func(c entry.Call) bool { return strings.Contains(c.Note, text) })
	for _, r := range lines[entry.Result](w, run) {
		if i >= 0 && r.ID == calls[i].ID {
			result = r
		}
	}
	return result
}

// check fails the test, with all that is known of the run, unless ok.
func (w *world) check(run *agents.Run, ok bool, format string, args ...any) {
	w.T.Helper()
	if !ok {
		w.T.Errorf(format, args...)
		log := w.Bailiff(w.project, "log", run.ID.ID)
		w.T.Fatalf("record:\n%s%s\nlauncher:\n%s", log.Stdout, log.Stderr, run.Output[max(0, len(run.Output)-3000):])
	}
}

func exitOf(r entry.Result) int {
	if r.Exit == nil {
		return -1
	}
	return *r.Exit
}

// allBut lists the real launchers, but for one that lacks what a test is about.
func allBut(name launcher.Name) []launcher.Name {
	return slices.DeleteFunc(adapters.Headless(), func(other launcher.Name) bool { return other == name })
}

// converse starts a launcher that is spoken to a line at a time. It ends with the test.
func converse(t *testing.T, cmd *exec.Cmd) (io.Writer, *bufio.Scanner) {
	in, err := cmd.StdinPipe()
	testkit.Must(t, err)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	process, err := child.Start(t.Context(), cmd, child.Options{Timeout: 4 * time.Minute})
	testkit.Must(t, err)
	t.Cleanup(func() {
		process.Kill()
		_, _ = process.Wait()
	})
	lines := bufio.NewScanner(out)
	lines.Buffer(nil, 1<<20)
	return in, lines
}
