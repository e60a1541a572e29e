package witness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/plain"
)

// Inspected lists the files that the Clerk reads: the programs, and the settings of the profiles.
func (c *Config) Inspected(profiles ...launcher.Profile) (paths []string) {
	for _, program := range Programs() {
		paths = append(paths, c.Home.Bin(program))
	}
	for _, p := range profiles {
		if spec := adapters.For(p.Launcher); spec != nil {
			for _, name := range spec.Settings {
				paths = append(paths, p.Path(name))
			}
		}
	}
	return paths
}

// Right is leave to read one file or folder, or only to pass through a folder.
type Right struct {
	Path string
	Read bool
}

// Rights lists what it takes to read the paths, outermost first, following links.
func Rights(paths ...string) (rights []Right) {
	add := func(path string, read bool) {
		if real, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(rights, Right{real, true}) &&
			!slices.Contains(rights, Right{real, read}) {
			rights = append(rights, Right{real, read})
		}
	}
	var through func(path string)
	through = func(path string) {
		if dir := filepath.Dir(path); dir != path {
			through(dir)
			add(dir, false)
		}
	}
	for _, path := range paths {
		through(path)
		if real, err := filepath.EvalSymlinks(path); err == nil {
			through(real)
		}
		add(path, true)
	}
	return rights
}

// Give returns the command that gives an account the right, on the system that goos names.
func (r Right) Give(goos, account string) []string {
	pick := func(read, pass string) string {
		if r.Read {
			return read
		}
		return pass
	}
	switch goos {
	case "windows":
		return []string{"icacls", r.Path, "/grant", account + pick(":(R)", ":(X)")}
	case "darwin":
		return []string{"chmod", "+a", "user:" + account + " allow " + pick("read,execute", "search"), r.Path}
	}
	// The right shows in the mode as the group's, and a program that saves the file anew under that mode makes it so.
	return []string{"setfacl", "-m", "u:" + account + pick(":rX,g::-", ":x"), r.Path}
}

// Take returns the commands that undo Give. Only the first has to succeed, and on macOS not even that.
func (r Right) Take(goos, account string) [][]string {
	switch give := r.Give(goos, account); goos {
	case "windows":
		return [][]string{{"icacls", r.Path, "/remove:g", account}}
	case "darwin":
		return [][]string{{"chmod", "-a", give[2], r.Path}}
	}
	// The mask goes too, unless another entry needs it.
	return [][]string{{"setfacl", "-x", "u:" + account, r.Path}, {"setfacl", "-x", "m::", r.Path}}
}

// open reports whether every account has the right already.
func (r Right) open() bool {
	info, err := os.Stat(r.Path)
	switch {
	case err != nil:
		return true
	case runtime.GOOS == "windows": // where anyone may pass through a folder
		return !r.Read
	case !r.Read:
		return info.Mode()&0o011 == 0o011 // on macOS the Clerk can be in the folder's group
	case info.IsDir():
		return info.Mode()&0o055 == 0o055
	}
	return info.Mode()&0o044 == 0o044
}

// Grant lets the Clerk read the paths. Their owner calls it: an administrator
// following the operator's links could be led anywhere.
func (c *Config) Grant(deadline time.Time, paths ...string) (failed error) {
	for _, r := range Rights(paths...) {
		if !r.open() {
			failed = errors.Join(failed, run(deadline, r.Give(runtime.GOOS, c.Account)))
		}
	}
	return failed
}

// Revoke undoes Grant, on what the caller owns.
func (c *Config) Revoke(deadline time.Time, paths ...string) (failed error) {
	for _, r := range slices.Backward(Rights(paths...)) {
		if !owned(r.Path) {
			continue
		}
		for i, argv := range r.Take(runtime.GOOS, c.Account) {
			if err := run(deadline, argv); i == 0 && runtime.GOOS != "darwin" && !r.open() && !errors.Is(err, exec.ErrNotFound) {
				failed = errors.Join(failed, err)
			}
		}
	}
	return failed
}

// run starts one of the system's own programs. A project can set a hook's PATH, so that is not used.
func run(deadline time.Time, argv []string) error {
	for _, dir := range toolDirs() {
		program, err := exec.LookPath(filepath.Join(dir, argv[0]))
		if err != nil {
			continue
		}
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, argv[1:]...)
		cmd.Env = []string{}
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("`%s`: %w: %s", strings.Join(argv, " "), err, plain.Line(string(out), 300))
		}
		return nil
	}
	return fmt.Errorf("%s, which on Linux is in the package acl: %w", argv[0], exec.ErrNotFound)
}
