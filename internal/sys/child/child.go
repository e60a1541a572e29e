// Package child runs a program in a process group of its own, so that a
// timeout ends everything it started and what it leaves behind is noticed.
package child

import (
	"context"
	"errors"
	"os/exec"
	"sync/atomic"
	"time"
)

// grace is how long a process may take to follow its parent before it counts
// as leaked. It is waited for only when something is left.
const grace = 2 * time.Second

// Options are the limits of one run.
type Options struct {
	Timeout time.Duration // zero for none
	// Escapers also follows processes that leave the group, as a daemon does,
	// by a descriptor that they inherit. One that closes it is not seen.
	Escapers bool
}

// Result is how a program ended.
type Result struct {
	Exit     int  // -1 if a signal ended it
	TimedOut bool // it was ended at its timeout
	Leaked   bool // it ended by itself, and a process that it started lived on
	Elapsed  time.Duration
}

// Process is a running program and its group.
type Process struct {
	cmd     *exec.Cmd
	group   group
	started time.Time
	ctx     context.Context
	release func()
	killed  atomic.Bool
	expired atomic.Bool
}

// Run is Start and then Wait.
func Run(ctx context.Context, cmd *exec.Cmd, o Options) (Result, error) {
	p, err := Start(ctx, cmd, o)
	if err != nil {
		return Result{Exit: -1}, err
	}
	return p.Wait()
}

// Start starts cmd, which must come from exec.Command. The group is ended at
// the timeout, or when ctx is done. The caller must call Wait.
func Start(ctx context.Context, cmd *exec.Cmd, o Options) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	cmd.WaitDelay = grace
	p := &Process{cmd: cmd, ctx: ctx, started: time.Now()}
	if err := p.group.start(cmd, o.Escapers); err != nil {
		return nil, err
	}
	unwatch := context.AfterFunc(ctx, p.Kill)
	p.release = func() { unwatch() }
	if o.Timeout > 0 {
		timer := time.AfterFunc(o.Timeout, func() { p.expired.Store(true); p.Kill() })
		p.release = func() { unwatch(); timer.Stop() }
	}
	return p, nil
}

// Kill ends the program and its group at once.
func (p *Process) Kill() {
	p.killed.Store(true)
	p.group.kill()
}

// Wait waits for the program, and ends whatever it left running. An exit
// status or a timeout is a Result; the error is for a cancelled context or a
// stream that could not be copied.
func (p *Process) Wait() (Result, error) {
	err := p.cmd.Wait()
	p.release()
	r := Result{Exit: p.cmd.ProcessState.ExitCode(), Elapsed: time.Since(p.started)}
	r.TimedOut = p.expired.Load() && !p.cmd.ProcessState.Success()
	held := errors.Is(err, exec.ErrWaitDelay) // something kept its output open
	r.Leaked = !p.killed.Load() && (held || p.lingers())
	if r.Leaked || p.killed.Load() {
		p.group.kill()
	}
	p.group.close()
	if _, exited := errors.AsType[*exec.ExitError](err); exited || held {
		err = nil
	}
	return r, errors.Join(err, p.ctx.Err())
}

func (p *Process) lingers() bool {
	for deadline := time.Now().Add(grace); p.group.alive(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return true
		}
	}
	return false
}
