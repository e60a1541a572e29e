package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/secret"
)

const (
	watchEvery = 50 * time.Millisecond
	gib        = 1 << 30
)

// Process is a running sandbox.
type Process struct {
	Stdin, Stdout *os.File

	cmd     *exec.Cmd
	limits  Limits
	output  io.Writer
	inside  *inside
	done    chan struct{} // closed when the engine has exited
	cleanup []func()

	mu         sync.Mutex
	tail       []byte // of standard error
	written    int
	breach     string
	began, saw time.Time
	cpuBefore  float64
	usage      Usage
}

// sample is one look at a sandbox.
type sample struct {
	pids    []int // that are alive
	threads int
	cpu     float64 // seconds, ever
	memory  int64
}

// Start runs a program in a new sandbox, which ends with the context at the latest.
func (b Box) Start(ctx context.Context, spec Spec) (_ *Process, err error) {
	p := &Process{limits: spec.Limits, output: spec.Output, done: make(chan struct{}), began: time.Now(), saw: time.Now()}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if err := p.launch(ctx, b.Engine, spec); err != nil {
		return nil, err
	}
	go p.watch(ctx)
	return p, nil
}

// pipe returns a pipe that Close closes.
func (p *Process) pipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err == nil {
		p.cleanup = append(p.cleanup, func() { _, _ = r.Close(), w.Close() })
	}
	return r, w, err
}

// run starts the engine, and closes this side's copy of the files it inherits.
func (p *Process) run(cmd *exec.Cmd) error {
	stdin, toStdin, err := p.pipe()
	if err != nil {
		return err
	}
	fromStdout, stdout, err := p.pipe()
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, (*stderr)(p), 5*time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	for _, f := range append(cmd.ExtraFiles, stdin, stdout) {
		_ = f.Close()
	}
	p.Stdin, p.Stdout, p.cmd = toStdin, fromStdout, cmd
	go func() {
		_ = cmd.Wait() // Failure reads the status
		close(p.done)
	}()
	return nil
}

// stderr keeps the end of the program's standard error.
type stderr Process

func (s *stderr) Write(data []byte) (int, error) {
	const keep = 16 << 10
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written += len(data)
	if s.output != nil && s.written <= maxOutput {
		_, _ = s.output.Write(data) // the program is not to fail for a copy of its output
	}
	s.tail = append(s.tail, data...)
	if over := len(s.tail) - keep; over > 0 {
		s.tail = slices.Delete(s.tail, 0, over)
	}
	return len(data), nil
}

func (p *Process) watch(ctx context.Context) {
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	for {
		select {
		case <-p.done:
			return
		case <-ctx.Done():
			p.inside.kill()
			return
		case <-tick.C:
			p.Usage()
		}
	}
}

// Begin starts the measuring afresh. What was used since the last look, such
// as between two episodes, is carried into the new measure.
func (p *Process) Begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cpuBefore += p.usage.CPUSeconds
	p.began, p.usage, p.written, p.tail = p.saw, Usage{}, 0, p.tail[:0]
}

// Usage looks at the sandbox, and kills it if it is over a limit.
func (p *Process) Usage() Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, now := p.inside.sample(), time.Now()
	p.usage.CPUSeconds = max(p.usage.CPUSeconds, s.cpu-p.cpuBefore)
	p.usage.MemorySeconds += float64(s.memory) / gib * now.Sub(p.saw).Seconds()
	p.usage.PeakMemory, p.saw = max(p.usage.PeakMemory, s.memory), now
	switch {
	case p.breach != "":
	case s.memory > p.limits.Memory:
		p.breach = fmt.Sprintf("it used more than %d MiB of memory", p.limits.Memory>>20)
	case s.threads > p.limits.Processes:
		p.breach = fmt.Sprintf("it ran more than %d processes and threads", p.limits.Processes)
	case p.usage.CPUSeconds > 1+1.1*float64(p.limits.CPUs)*now.Sub(p.began).Seconds():
		p.breach = fmt.Sprintf("it used more than %d CPU", p.limits.CPUs)
	case p.written > maxOutput:
		p.breach = fmt.Sprintf("it printed more than %d MiB", maxOutput>>20)
	}
	if p.breach != "" {
		p.inside.kill()
	}
	return p.usage
}

// Breach says which limit the sandbox was killed for, if any.
func (p *Process) Breach() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.breach
}

// Pids returns the sandbox's live processes, by their numbers inside it.
func (p *Process) Pids() []int { return p.inside.sample().pids }

// Strays counts the processes, other than known ones, that outlast a grace period.
func (p *Process) Strays(known []int, grace time.Duration) int {
	for deadline := time.Now().Add(grace); ; time.Sleep(5 * time.Millisecond) {
		strays := slices.DeleteFunc(p.Pids(), func(pid int) bool { return slices.Contains(known, pid) })
		if len(strays) == 0 || time.Now().After(deadline) {
			return len(strays)
		}
	}
}

// LastWords returns the end of the program's standard error, on one line, with credentials masked.
func (p *Process) LastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := strings.Join(strings.Fields(secret.Mask(string(p.tail))), " ")
	return strings.ToValidUTF8(text[max(len(text)-300, 0):], "")
}

// Failure says why the program stopped answering.
func (p *Process) Failure() string {
	why := "it closed its standard input or output"
	select {
	case <-p.done:
		why = "it ended with " + p.cmd.ProcessState.String()
	case <-time.After(2 * time.Second):
	}
	if breach := p.Breach(); breach != "" {
		return breach
	}
	return strings.TrimSuffix(why+": "+p.LastWords(), ": ")
}

// Close kills everything in the sandbox, and waits until it is gone.
func (p *Process) Close() {
	if p.cmd != nil {
		if p.inside != nil {
			p.inside.kill()
		} else {
			_ = p.cmd.Process.Kill()
		}
		<-p.done
	}
	for _, undo := range p.cleanup {
		undo()
	}
	p.cleanup = nil
}
