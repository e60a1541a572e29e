//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

type group struct {
	id int
	// tracer is the reading end of a pipe whose other end every descendant
	// inherits. It hangs up when the last of them has gone.
	tracer *os.File
}

func (g *group) start(cmd *exec.Cmd, escapers bool) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid // a new session is a new group too
	dieWithParent(cmd.SysProcAttr)
	if escapers {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		defer w.Close()
		g.tracer, cmd.ExtraFiles = r, append(cmd.ExtraFiles, w)
	}
	if err := cmd.Start(); err != nil {
		g.close()
		return err
	}
	g.id = cmd.Process.Pid
	return nil
}

func (g *group) alive() bool {
	return g.traced() || syscall.Kill(-g.id, 0) == nil && hasLiving(g.id)
}

// traced reports whether any process still holds the tracer's other end.
func (g *group) traced() (held bool) {
	if g.tracer == nil {
		return false
	}
	raw, err := g.tracer.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) { // it fails only once the tracer is closed
		poll := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, _ = unix.Poll(poll, 0) // if interrupted, the next look decides
		held = poll[0].Revents&unix.POLLHUP == 0
	})
	return held
}

func (g *group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL) // it fails if they have all gone
	if g.traced() {
		for _, pid := range writers(g.tracer) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func (g *group) close() {
	if g.tracer != nil {
		_ = g.tracer.Close()
	}
}
