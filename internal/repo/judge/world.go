package judge

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/repo/judge/survival"
	"bailiff/internal/sys/child"
)

// DefaultWorld is the built-in one.
const DefaultWorld = "survival"

//go:embed crafter_adapter.py
var crafterAdapter string

// worldTimeout bounds each answer of a world in another process.
const worldTimeout = 5 * time.Minute

// world is a set of tasks, a program that speaks the world protocol, or with neither the built-in one.
type world struct {
	manifest protocol.Manifest
	limits   store.Limits // unless the operator sets others
	tasks    []task
	argv     []string
}

// openWorld always returns a world with limits, so that the host can be checked against them.
func (j *Judge) openWorld(ctx context.Context, name, dir string) (w world, err error) {
	w.limits = store.Limits{Limits: sandbox.Limits{CPUs: 1, Memory: 1 << 30, Processes: 64}, Reply: 10 * time.Second, Episode: 10 * time.Minute}
	switch kind, detail, _ := strings.Cut(name, ":"); {
	case name == DefaultWorld:
		w.manifest = survival.Manifest()
		return w, nil
	case kind == "tasks" && detail != "":
		w.limits = store.Limits{Limits: sandbox.Limits{
			CPUs: min(runtime.NumCPU(), 4), Memory: 4 << 30, Processes: 1024, Reserve: true, Network: true,
		}, Episode: 30 * time.Minute}
		w.manifest, w.tasks, err = loadTasks(detail, dir)
		return w, err
	case kind == "crafter":
		// Python would import from the current folder, which an agent's author may have written.
		w.argv = []string{cmp.Or(detail, "python3"), "-c", "import sys; sys.path = [p for p in sys.path if p]; " + crafterAdapter}
	case kind == "exec" && detail != "":
		w.argv = []string{"/bin/sh", "-c", detail}
	default:
		return w, errors.New("choose survival, crafter, crafter:PYTHON, tasks:FOLDER or exec:COMMAND")
	}
	remote, err := startWorld(ctx, w.argv)
	if err != nil {
		return w, err
	}
	defer remote.close()
	if err := remote.call("manifest", struct{}{}, &w.manifest); err != nil {
		return w, err
	}
	return w, w.manifest.Complete()
}

// remoteWorld is a world in another process. It is the operator's own, and is not sandboxed.
type remoteWorld struct {
	conn   *protocol.Conn
	stderr *os.File
	close  func()
}

func startWorld(ctx context.Context, argv []string) (*remoteWorld, error) {
	stdin, to, err1 := os.Pipe()
	from, stdout, err2 := os.Pipe()
	stderr, err3 := os.CreateTemp("", "bailiff-world")
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	release := func() { _, _, _, _ = to.Close(), from.Close(), stderr.Close(), os.Remove(stderr.Name()) }
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	p, err := child.Start(ctx, cmd, child.Options{})
	_, _ = stdin.Close(), stdout.Close()
	if err != nil {
		release()
		return nil, err
	}
	return &remoteWorld{protocol.NewConn(to, from), stderr, func() {
		p.Kill()
		_, _ = p.Wait() // it was killed
		release()
	}}, nil
}

func (w *remoteWorld) call(method string, params, result any) error {
	data, err := json.Marshal(params)
	if err == nil {
		err = w.conn.Call(time.Now().Add(worldTimeout), method, data, result)
	}
	if err == nil {
		return nil
	}
	said := make([]byte, 600)
	if info, err := w.stderr.Stat(); err == nil {
		n, _ := w.stderr.ReadAt(said, max(info.Size()-int64(len(said)), 0))
		said = said[:n]
	}
	return fmt.Errorf("it did not answer %s: %.600s\n%s", method, err.Error(), said)
}

func (w *remoteWorld) Reset(seed uint64) (s protocol.State, err error) {
	err = w.call("reset", map[string]uint64{"seed": seed}, &s)
	return s, err
}

func (w *remoteWorld) Step(action string) (s protocol.State, err error) {
	err = w.call("step", map[string]string{"action": action}, &s)
	return s, err
}
