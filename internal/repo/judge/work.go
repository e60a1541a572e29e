package judge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
)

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
	status  string
	said    string // the end of printed, on one line
	printed string
	strays  int
	usage   sandbox.Usage
}

// run supervises spec's command. A timeout or a broken limit is a *fault.
func (j *Judge) run(ctx context.Context, spec sandbox.Spec, before string) (r ran, err error) {
	spec.Dir, spec.Argv = "/task/repo", append([]string{"/bin/sh", "-c", before + supervise, "sh"}, spec.Argv...)
	var printed strings.Builder
	spec.Output = &printed
	p, err := j.box.Start(ctx, spec)
	if err != nil {
		return r, fmt.Errorf("starting the sandbox: %w", err)
	}
	defer func() {
		p.Close() // so that all it printed has been read
		r.said, r.printed = p.LastWords(), printed.String()
	}()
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
	return r, nil
}

// runCheck runs a task's check on a repository, in a sandbox of its own with no network.
func (j *Judge) runCheck(ctx context.Context, t *task, work sandbox.Mount, slot int) (ran, error) {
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

// showDiff prints what an agent changed since [prepare]. It has a git folder of its own, since the agent could write to the repository's.
const showDiff = `export GIT_DIR=/tmp/start
git init -q 2>/dev/null || exit
for layer in /task/start /agent/repo; do
	[ ! -d $layer ] || git -C $layer --work-tree=. add --ignore-removal . 2>/dev/null || exit
done
start=$(git write-tree) || exit
git --work-tree=. add --all --ignore-errors 2>/dev/null
git diff --cached --binary $start`

// diff returns what an agent changed in a task's repository, and whether that could be told.
func (t *table) diff(ctx context.Context, a *agent, task *task, work sandbox.Mount) (text string, known bool) {
	work.Writable = false
	spec := sandbox.Spec{Argv: []string{"/bin/sh", "-c", showDiff}, Limits: t.limits.Limits, Slot: t.slot}
	spec.Mounts = []sandbox.Mount{work, a.spec.Mounts[0], {Host: filepath.Join(task.dir, "repo"), Inside: "/task/start"}}
	spec.Limits.Network = false
	shown, err := t.run(ctx, spec, "input=/dev/null\n")
	return shown.printed, err == nil && shown.status == "0"
}

// playTask has an agent work on a task, and checks the result. It returns the texts to keep, also with an error.
func (t *table) playTask(ctx context.Context, a *agent, task *task, e *store.Episode) (kept map[string]string, err error) {
	e.Task, e.Steps, e.Ending = task.name, 1, store.Terminal
	kept = map[string]string{}
	err = task.workOn(func(work sandbox.Mount) error {
		spec := t.specOf(a)
		spec.Mounts = slices.Concat(spec.Mounts, []sandbox.Mount{work, {Host: filepath.Join(task.dir, "prompt.md"), Inside: "/task/prompt.md"}})
		spec.Env = slices.Concat(spec.Env, []string{"BAILIFF_PROMPT=" + task.prompt})
		done, err := t.run(ctx, spec, prepare+"input=/task/prompt.md\n")
		if _, theirs := errors.AsType[*fault](err); err != nil && !theirs {
			return err
		}
		diff, known := t.diff(ctx, a, task, work)
		kept[store.TranscriptFile], kept[store.DiffFile] = done.printed, diff
		account := readAccount(done.printed, t.USDPerMillionTokens)
		e.Usage, e.Cost, e.Idle = done.usage, account.cost, known && diff == ""
		exitedBadly := err == nil && done.status != "0"
		if why := account.outage(task.prompt, e.Idle, exitedBadly); why != "" {
			return outage(a.note(why))
		}
		switch {
		case err != nil:
			return err
		case exitedBadly:
			return &fault{store.Crash, strings.TrimSuffix("it ended with exit status "+done.status+": "+done.said, ": ")}
		}
		kept[store.CheckFile], err = t.score(ctx, task, work, e)
		// Build tools leave daemons as a matter of course, so the work still counts.
		if done.strays > 0 {
			e.Ending, e.Detail = store.Leaked, leftRunning(done.strays)
		}
		return err
	})
	for name, text := range kept {
		kept[name] = a.hide(ends(text))
	}
	return kept, err
}

// score runs the check on an agent's work, and returns what the check printed.
func (t *table) score(ctx context.Context, task *task, work sandbox.Mount, e *store.Episode) (string, error) {
	checked, err := t.runCheck(ctx, task, work, t.slot)
	switch f, stopped := errors.AsType[*fault](err); {
	case stopped:
		e.Detail = "the check was stopped: " + f.detail
	case err != nil:
		return "", err
	case checked.status == "0":
		e.Score = 1
	default:
		e.Detail = strings.TrimSuffix("the check failed: "+checked.said, ": ")
	}
	return checked.printed, nil
}

// ends returns a text, or the whole lines at each end of one that is too long to keep.
func ends(text string) string {
	const half = 4 << 20
	if len(text) <= 2*half {
		return text
	}
	start, end := text[:half], text[len(text)-half:]
	return start[:strings.LastIndexByte(start, '\n')+1] + "[the middle is left out]\n" + end[strings.IndexByte(end, '\n')+1:]
}
