package judge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/files"
)

// maxPrompt keeps a prompt within what one environment variable can hold.
const maxPrompt = 120 << 10

// task is a frozen copy of a folder with repo/, prompt.md and check/.
type task struct {
	name, dir string
	prompt    string
	check     []string // the command, inside the check's sandbox
	source    string   // of the check
}

func loadTasks(from, dir string) (protocol.Manifest, []task, error) {
	entries, err := os.ReadDir(from)
	problems, digest, tasks := []error{err}, newDigest(), []task{}
	for _, entry := range entries {
		path := filepath.Join(from, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() || entry.Name()[0] == '.' {
			continue
		}
		t := task{name: entry.Name(), dir: filepath.Join(dir, entry.Name()), source: filepath.Join(path, "check")}
		if err := t.load(path, digest); err != nil {
			problems = append(problems, fmt.Errorf("task %s: %w", t.name, err))
		}
		tasks = append(tasks, t)
	}
	if err == nil && len(tasks) == 0 {
		problems = append(problems, errors.New("it holds no task: each is a folder with repo/, prompt.md and check"))
	}
	// A task is passed or failed, so a pair differs by at most 1.
	manifest := protocol.Manifest{Protocol: protocol.Version, Name: "tasks", Version: spell(digest), MaxSteps: 1, SeedBits: 53, Clamp: 1, Effect: 0.1}
	return manifest, tasks, errors.Join(problems...)
}

func (t *task) load(from string, digest io.Writer) error {
	prompt, err := files.Read(filepath.Join(from, "prompt.md"), maxPrompt)
	t.prompt = files.Text(prompt)
	if err == nil && (strings.TrimSpace(t.prompt) == "" || strings.ContainsRune(t.prompt, 0)) {
		err = errors.New("prompt.md is empty, or is not text")
	}
	fmt.Fprintf(digest, "task %q %q\n", t.name, t.prompt)
	err = errors.Join(err, snapshot(filepath.Join(from, "repo"), filepath.Join(t.dir, "repo"), digest))
	check := filepath.Join(t.dir, "check")
	if info, err := os.Stat(t.source); err == nil && !info.IsDir() {
		check = filepath.Join(check, "run")
	}
	if err = errors.Join(err, snapshot(t.source, check, digest)); err != nil {
		return err
	}
	if t.check, err = runnable(filepath.Join(t.dir, "check", "run"), "/task/check/run"); err != nil {
		return fmt.Errorf("its check: %w", err)
	}
	return os.WriteFile(filepath.Join(t.dir, "prompt.md"), []byte(t.prompt), 0o644)
}

// workOn gives use a fresh copy of the task's repository.
func (t task) workOn(use func(work sandbox.Mount) error) error {
	dir, err := os.MkdirTemp(t.dir, "work")
	if err != nil {
		return err
	}
	defer files.RemoveAll(dir) //nolint:errcheck // it is in the temporary folder
	work := sandbox.Mount{Host: filepath.Join(dir, "repo"), Inside: "/task/repo", Writable: true}
	if err := snapshot(filepath.Join(t.dir, "repo"), work.Host, io.Discard); err != nil {
		return err
	}
	return use(work)
}

// prepare lays an agent's own files over the repository and its home, and commits the repository.
const prepare = `{
	[ ! -d /agent/repo ] || cp -R /agent/repo/. .
	[ ! -d /agent/home ] || cp -R /agent/home/. "$HOME"
	git init -q && git add -A && git -c user.name=task -c user.email=task@example.com commit -qm "Start the task"
} >/dev/null 2>&1
`

// supervise runs a command, and keeps the sandbox alive after it, so that what
// it used and what it left running can be seen. It prints an empty line when
// ready, and the exit status when done.
const supervise = `echo; read _; "$@" <"$input" >&2; echo $?; read _`

// ran is how a supervised command ended.
type ran struct {
	status string
	said   string
	strays int
	usage  sandbox.Usage
}

// run supervises spec's command. A timeout or a broken limit is a *fault.
func (j *Judge) run(ctx context.Context, spec sandbox.Spec, before string) (r ran, err error) {
	spec.Dir, spec.Argv = "/task/repo", append([]string{"/bin/sh", "-c", before + supervise, "sh"}, spec.Argv...)
	p, err := j.box.Start(ctx, spec)
	if err != nil {
		return r, fmt.Errorf("starting the sandbox: %w", err)
	}
	defer p.Close()
	_ = p.Stdout.SetReadDeadline(time.Now().Add(j.limits.Episode))
	lines := bufio.NewScanner(p.Stdout)
	var own []int
	if lines.Scan() {
		own = p.Pids()
		p.Usage()
		p.Begin()
		_, _ = p.Stdin.WriteString("\n") // if it has gone, the next read says so
	}
	finished := lines.Scan()
	r = ran{status: lines.Text(), usage: p.Usage()}
	switch {
	case p.Breach() != "":
		return r, &fault{store.Crash, p.Breach()}
	case errors.Is(lines.Err(), os.ErrDeadlineExceeded):
		return r, &fault{store.EpisodeTimeout, fmt.Sprintf("it took more than %s", j.limits.Episode)}
	case !finished:
		return r, &fault{store.Crash, p.Failure()}
	}
	r.strays = p.Strays(own, leakGrace)
	p.Close() // so that all it printed has been read
	r.said = p.LastWords()
	return r, nil
}

// runCheck runs a task's check on a repository, in a sandbox of its own with no network.
func (j *Judge) runCheck(ctx context.Context, t task, work sandbox.Mount, slot int) (ran, error) {
	mounts, err := hostMounts(j.Mounts)
	if err != nil {
		return ran{}, err
	}
	spec := sandbox.Spec{Argv: t.check, Limits: j.limits.Limits, Slot: slot}
	spec.Mounts = append(mounts, work, sandbox.Mount{Host: filepath.Join(t.dir, "check"), Inside: "/task/check"})
	spec.Limits.Network = false
	spec.Env = slices.DeleteFunc(slices.Clone(j.Env), func(v string) bool { return !strings.HasPrefix(v, "PATH=") })
	return j.run(ctx, spec, "input=/dev/null\n")
}

func (t *table) playTask(ctx context.Context, a *agent, seed uint64, e *store.Episode) error {
	task := t.world.tasks[seed>>1%uint64(len(t.world.tasks))]
	e.Task, e.Steps, e.Ending = task.name, 1, store.Terminal
	return task.workOn(func(work sandbox.Mount) error {
		spec := t.specOf(a)
		spec.Mounts = slices.Concat(spec.Mounts, []sandbox.Mount{work, {Host: filepath.Join(task.dir, "prompt.md"), Inside: "/task/prompt.md"}})
		spec.Env = slices.Concat(spec.Env, []string{"BAILIFF_PROMPT=" + task.prompt})
		done, err := t.run(ctx, spec, prepare+"input=/task/prompt.md\n")
		e.Usage = done.usage
		if err != nil {
			return err
		}
		if done.status != "0" {
			return &fault{store.Crash, strings.TrimSuffix("it ended with exit status "+done.status+": "+done.said, ": ")}
		}
		checked, err := t.runCheck(ctx, task, work, t.slot)
		switch f, stopped := errors.AsType[*fault](err); {
		case stopped:
			e.Detail = "the check was stopped: " + f.detail
		case err != nil:
			return err
		case checked.status == "0":
			e.Score = 1
		default:
			e.Detail = strings.TrimSuffix("the check failed: "+checked.said, ": ")
		}
		// Build tools leave daemons as a matter of course, so the work still counts.
		if done.strays > 0 {
			e.Ending, e.Detail = store.Leaked, leftRunning(done.strays)
		}
		return nil
	})
}

// tryChecks runs each check on its untouched repository. One that passes there,
// or cannot run, would score every agent alike.
func (j *Judge) tryChecks(ctx context.Context) []error {
	problems := make([]error, len(j.world.tasks))
	var group errgroup.Group
	group.SetLimit(j.Jobs)
	for i, t := range j.world.tasks {
		group.Go(func() error {
			err := t.workOn(func(work sandbox.Mount) error {
				r, err := j.runCheck(ctx, t, work, i)
				switch _, stopped := errors.AsType[*fault](err); {
				case stopped: // a hang may be the very bug to fix
					return nil
				case r.status == "0":
					return errors.New("its check passes before any work is done")
				case r.status == "126" || r.status == "127":
					return fmt.Errorf("its check cannot run in the sandbox (--mount shows it a toolchain): %s", r.said)
				}
				return err
			})
			if err != nil {
				problems[i] = fmt.Errorf("task %s: %w", t.name, err)
			}
			return nil
		})
	}
	_ = group.Wait() // problems has the errors
	return problems
}
