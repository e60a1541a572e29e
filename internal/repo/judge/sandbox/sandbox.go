// Package sandbox runs an untrusted program under bubblewrap or Podman.
//
// Either engine gives the program its own namespaces and a read-only root that
// holds only the system's programs. Limits and measurement are the same for
// both: resource limits where the kernel has a fitting one, and a watcher that
// reads the sandbox's own /proc from outside, where the program cannot reach it.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/sys/files"
)

// The engines, in order of preference.
const (
	Bubblewrap = "bubblewrap"
	Podman     = "podman"
)

// Path is where programs are looked for inside.
const Path = "/usr/local/bin:/usr/bin:/bin"

// Home is the program's home folder. It starts empty, and counts as memory.
const Home = "/tmp/home"

// system is all that a sandbox sees of the host, where it exists.
var system = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group",
}

// networkFiles are added for a program that may use the network.
var networkFiles = []string{
	"/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl/certs",
	"/etc/ssl/cert.pem", "/etc/pki/tls/certs", "/etc/pki/ca-trust", "/etc/ca-certificates",
}

const (
	maxOutput   = 64 << 20 // of standard error, between calls of Begin
	maxFileSize = 4 << 30
)

// Limits bound everything in one sandbox together.
type Limits struct {
	CPUs      int   `json:"cpus"`
	Memory    int64 `json:"memory_bytes"`
	Processes int   `json:"processes"` // threads included
	// Reserve lets a process map more than Memory, so long as it does not use
	// it. JavaScript runtimes do.
	Reserve bool `json:"reserve,omitempty"`
	Network bool `json:"network"` // the host's
}

// Mount shows a host path inside.
type Mount struct {
	Host, Inside string
	Writable     bool
}

// Spec is a program to run.
type Spec struct {
	Argv   []string
	Dir    string
	Env    []string // NAME=VALUE; nothing is inherited
	Mounts []Mount
	Limits Limits
	Output io.Writer // if set, is given the program's standard error
	Slot   int       // sandboxes with different slots get different CPUs, while there are enough
}

func (s Spec) env() []string {
	return append([]string{"PATH=" + Path, "HOME=" + Home, "LANG=C.UTF-8"}, s.Env...)
}

func (s Spec) mounts() (mounts []Mount) {
	paths := system
	if s.Limits.Network {
		paths = append(paths[:len(paths):len(paths)], networkFiles...)
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			mounts = append(mounts, Mount{Host: path, Inside: path})
		}
	}
	return append(mounts, s.Mounts...)
}

// Exposes returns the mount through which the program could see any of a host folder.
func (s Spec) Exposes(dir string) (string, bool) {
	for _, m := range s.mounts() {
		if Overlap(m.Host, dir) {
			return m.Host, true
		}
	}
	return "", false
}

// HasProgram reports whether every sandbox has a program, named as a shell would be told it.
func HasProgram(name string) bool {
	for _, dir := range filepath.SplitList(Path) {
		if filepath.IsAbs(name) {
			dir = ""
		}
		if target, err := filepath.EvalSymlinks(filepath.Join(dir, name)); err == nil {
			_, shown := Spec{}.Exposes(target)
			return shown
		}
	}
	return false
}

// Overlap reports whether one of two paths is, or lies within, the other.
func Overlap(a, b string) bool {
	a, b = resolve(a), resolve(b)
	return files.Inside(a, b) || files.Inside(b, a)
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// Usage is what a sandbox has used since Begin.
type Usage struct {
	CPUSeconds    float64 `json:"cpu_seconds"`
	MemorySeconds float64 `json:"memory_gib_seconds"`
	PeakMemory    int64   `json:"peak_memory_bytes"`
}

// How a limit is held.
const (
	ByKernel  = "kernel"  // it cannot be passed
	ByWatcher = "watched" // the sandbox is killed soon after it is passed
	Open      = "open"    // there is none, by design
)

// Box is an engine that has been seen to work on this host.
type Box struct {
	Engine string            `json:"engine"`
	Held   map[string]string `json:"held"` // how each limit is held
}

// Find returns the named engine, or with "" the first that works. It starts a
// sandbox under the limits, and looks at what really holds.
func Find(ctx context.Context, engine string, limits Limits) (Box, error) {
	engines := []string{Bubblewrap, Podman}
	if engine != "" {
		engines = []string{engine}
	}
	problems := []error{errors.New("no sandbox works here, and the judge runs no agent without one")}
	for _, engine := range engines {
		box := Box{Engine: engine}
		err := box.probe(ctx, limits)
		if err == nil {
			return box, nil
		}
		problems = append(problems, fmt.Errorf("%s: %w", engine, err))
	}
	return Box{}, errors.Join(problems...)
}

func (b *Box) probe(ctx context.Context, limits Limits) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	p, err := b.Start(ctx, Spec{Argv: []string{"/bin/sh", "-c", "echo; read _"}, Dir: "/", Limits: limits})
	if err != nil {
		return err
	}
	defer p.Close()
	if _, err := p.Stdout.Read(make([]byte, 1)); err != nil {
		return errors.New(p.Failure())
	}
	b.Held, err = p.inside.held(limits)
	return err
}
