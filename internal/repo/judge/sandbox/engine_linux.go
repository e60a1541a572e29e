package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"bailiff/internal/sys/plain"
)

func (p *Process) launch(ctx context.Context, engine string, spec Spec) error {
	program, start := "bwrap", p.bubblewrap
	if engine == Podman {
		program, start = "podman", p.podman
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return fmt.Errorf("%s is not installed", program)
	}
	cmd := exec.Command(path)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the judge, and must not look like a crash
	return start(ctx, cmd, spec)
}

// bubblewrap holds the sandbox's first process back until its limits are set.
// Options travel through a pipe, because they may hold an API key.
func (p *Process) bubblewrap(ctx context.Context, cmd *exec.Cmd, spec Spec) error {
	options := []string{"--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--cap-drop", "ALL",
		"--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", Home}
	if spec.Limits.Network {
		options = append(options, "--share-net")
	}
	for _, m := range spec.mounts() {
		bind := "--ro-bind"
		if m.Writable {
			bind = "--bind"
		}
		options = append(options, bind, m.Host, m.Inside)
	}
	for _, variable := range spec.env() {
		name, value, _ := strings.Cut(variable, "=")
		options = append(options, "--setenv", name, value)
	}
	options = append(options, "--remount-ro", "/", "--chdir", spec.Dir, "--info-fd", "4", "--block-fd", "5", "")

	args, toArgs, err1 := p.pipe()
	fromInfo, info, err2 := p.pipe()
	block, unblock, err3 := p.pipe()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	// The first process is bubblewrap itself, and the program can read its environment.
	cmd.Env, cmd.ExtraFiles = []string{}, []*os.File{args, info, block}
	cmd.Args = append(append(cmd.Args, "--args", "3", "--"), spec.Argv...)
	if err := p.run(cmd); err != nil {
		return err
	}
	_, _ = toArgs.WriteString(strings.Join(options, "\x00")) // if it has gone, reading its answer fails
	_ = toArgs.Close()
	var first struct {
		Pid int `json:"child-pid"`
	}
	if json.NewDecoder(fromInfo).Decode(&first) != nil {
		return errors.New(p.Failure())
	}
	if err := p.enter(ctx, spec, func() int { return first.Pid }); err != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // else closing the pipe would let it run
		return err
	}
	return unblock.Close()
}

// podman runs the host's own programs on an empty root, so there is no image
// to pull. A shell holds the program back until its limits are set.
func (p *Process) podman(ctx context.Context, cmd *exec.Cmd, spec Spec) error {
	dir, err := os.MkdirTemp("", "bailiff-podman")
	if err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, func() { _ = os.RemoveAll(dir) })
	root, pidFile := filepath.Join(dir, "root"), filepath.Join(dir, "pid")
	if err := os.Mkdir(root, 0o755); err != nil {
		return err
	}
	network := "none"
	if spec.Limits.Network {
		network = "host"
	}
	// Delegated cgroups are what hosts most often lack, and the limits do not need them.
	cmd.Args = append(cmd.Args, "run", "--rm", "--interactive", "--log-driver=none", "--cgroups=disabled",
		"--network="+network, "--read-only", "--read-only-tmpfs=false", "--tmpfs=/tmp:exec", "--cap-drop=ALL", "--http-proxy=false",
		"--security-opt=no-new-privileges", "--security-opt=label=disable", "--pidfile="+pidFile, "--workdir="+spec.Dir)
	// Podman's defaults are above many hosts' hard limits, which it may not raise.
	for name, resource := range map[string]int{"nofile": unix.RLIMIT_NOFILE, "nproc": unix.RLIMIT_NPROC} {
		var ours unix.Rlimit
		if err := unix.Getrlimit(resource, &ours); err != nil {
			return err
		}
		cmd.Args = append(cmd.Args, fmt.Sprintf("--ulimit=%s=%d", name, min(ours.Max, 4096)))
	}
	for _, m := range spec.mounts() {
		mode := "ro"
		if m.Writable {
			mode = "rw"
		}
		cmd.Args = append(cmd.Args, "--volume="+m.Host+":"+m.Inside+":"+mode)
	}
	// The environment goes in a private file, because it may hold an API key.
	script := `read _ && mkdir ` + Home + ` || exit` + "\n"
	for _, variable := range spec.env() {
		script += "export " + plain.Quote(variable) + "\n"
	}
	gate := filepath.Join(dir, "gate")
	if err := os.WriteFile(gate, []byte(script+`exec "$@"`+"\n"), 0o600); err != nil {
		return err
	}
	cmd.Args = append(append(cmd.Args, "--volume="+gate+":/gate:ro", "--rootfs", root, "/bin/sh", "/gate"), spec.Argv...)
	if err := p.run(cmd); err != nil {
		return err
	}
	err = p.enter(ctx, spec, func() int {
		text, _ := os.ReadFile(pidFile) // not there until the container is
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		return pid
	})
	if err == nil {
		_, err = p.Stdin.WriteString("\n")
	}
	return err
}

// enter waits until the sandbox's first process has its own root, and limits it.
func (p *Process) enter(ctx context.Context, spec Spec, first func() int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		in, err := look(first())
		if err == nil {
			p.inside, p.cleanup = in, append(p.cleanup, in.close)
			return in.limit(spec)
		}
		select {
		case <-p.done:
			return errors.New(p.Failure())
		case <-ctx.Done():
			return fmt.Errorf("the sandbox did not start: %w", errors.Join(ctx.Err(), err))
		case <-time.After(time.Millisecond):
		}
	}
}
