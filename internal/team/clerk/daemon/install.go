package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/service"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// Run is the whole of `bailiff clerk serve`.
func Run(ctx context.Context, c *witness.Clerk, log *slog.Logger, ready func()) error {
	return host(ctx, c, func(ctx context.Context) error {
		d, err := Open(c, log)
		if err != nil {
			return err
		}
		return d.Serve(ctx, ready)
	})
}

func serveArguments(c *witness.Clerk, program string) []string {
	return []string{program, "clerk", "serve", "--place", string(c.Place)}
}

func serviceOf(p witness.Place) service.Service {
	return service.Service{
		Name: p.Name(), Account: service.AccountFor(runtime.GOOS, p.Name()),
		Argv:     serveArguments(&witness.Clerk{Place: p}, p.Bin(home.Program)),
		Writable: []string{p.Path(stateDir), p.Path(runDir), p.Path(adoptedDir)},
	}
}

// furnish lays out a Clerk's place, and completes its Config with the programs
// and the key. A key that is there already is kept. own hands a path to the Clerk's account.
func furnish(c *witness.Clerk, own func(path string, private bool) error) error {
	for _, dir := range []string{filepath.Dir(string(c.Place)), string(c.Place), c.Path("bin"), c.Path(runDir), c.Path(adoptedDir)} {
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755)); err != nil { // whatever the umask
			return err
		}
	}
	if err := os.MkdirAll(c.Path(stateDir), 0o700); err != nil {
		return err
	}
	if err := errors.Join(own(c.Path(stateDir), true), own(c.Path(runDir), false), own(c.Path(adoptedDir), false)); err != nil {
		return err
	}
	key, err := courtapi.LoadKey(keyPath(c.Place))
	if err == nil {
		err = own(keyPath(c.Place), true)
	}
	if err != nil {
		return err
	}
	c.Version, c.Key = witness.ConfigVersion, courtapi.KeyID(key.Public())
	for _, program := range witness.Programs() {
		data, err := files.Read(c.Home.Bin(program), release.MaxFile)
		if err != nil {
			return err
		} else if record.Sum(data) != c.Programs[program] {
			return fmt.Errorf("%s is not of the release that you are running: "+
				"run `bailiff init` first or, if a team's update put it there, run this with %s",
				c.Home.Bin(program), c.Home.Bin(home.Program))
		}
		if err := files.Write(c.Bin(program), data, 0o755); err != nil {
			return err
		}
	}
	// What the administrator installs now stands above anything adopted before.
	adopted, _ := filepath.Glob(c.Path(adoptedDir, "*"))
	for _, dir := range adopted {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(c.Config, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(c.ConfigPath(), append(data, '\n'), 0o644)
}

// ownPrograms hashes the running program and the hook beside it. An install
// with no hook of its own has a script in its place, which is taken as it is.
func ownPrograms(h home.Home) (map[string]record.Hash, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil, err
	}
	program, _, err := release.HashFile(self)
	hook, _, hookErr := release.HashFile(filepath.Join(filepath.Dir(self), filepath.Base(h.Bin(home.HookProgram))))
	if errors.Is(hookErr, fs.ErrNotExist) {
		hook, _, hookErr = release.HashFile(h.Bin(home.HookProgram))
	}
	return map[string]record.Hash{home.Program: program, home.HookProgram: hook}, errors.Join(err, hookErr)
}

// Install makes or mends the Clerk of config.Home. Every step can be repeated,
// so an install that was cut short is finished by running it again.
func Install(ctx context.Context, config witness.Config, manager service.Manager) (c *witness.Clerk, err error) {
	c = &witness.Clerk{Place: witness.PlaceOf(config.Home), Config: config}
	s := serviceOf(c.Place)
	c.Account = s.Account
	if c.Programs, err = ownPrograms(c.Home); err != nil {
		return nil, err
	}
	if err := manager.Prepare(ctx, s); err != nil {
		return nil, err
	}
	if err := furnish(c, func(path string, private bool) error { return give(ctx, c.Account, path, private) }); err != nil {
		return nil, err
	}
	if err := asOperator(ctx, c, "grant"); err != nil {
		return nil, err
	}
	return c, manager.Start(ctx, s)
}

// Uninstall removes a Clerk's service, access rights, account and key. Its
// folder goes last, so that a second try finds what is left.
func Uninstall(ctx context.Context, p witness.Place, manager service.Manager) error {
	s := serviceOf(p)
	if err := manager.Stop(ctx, s); err != nil {
		return err
	}
	if unlock, err := files.Lock(p.Path(stateDir, "lock"), 5*time.Second); errors.Is(err, files.ErrLocked) {
		return errors.New("the Clerk is still running: stop `bailiff clerk serve`, and run this again")
	} else if err == nil {
		unlock()
	}
	if c, err := p.Open(); err == nil && manager.HasAccount(s) {
		if err := asOperator(ctx, c, "revoke"); err != nil {
			return err
		}
	}
	if err := manager.Remove(ctx, s); err != nil {
		return err
	}
	if err := os.RemoveAll(string(p)); err != nil {
		return err
	}
	_ = os.Remove(filepath.Dir(string(p))) // it fails, rightly, if another user has a Clerk
	return nil
}

// asOperator has the operator's own account change the access lists of its files.
func asOperator(ctx context.Context, c *witness.Clerk, change string) error {
	cmd := exec.CommandContext(ctx, c.Bin(home.Program), "clerk", "access", change, "--place", string(c.Place))
	cmd.Dir, cmd.Env = string(c.Place), c.Home.Environ()
	if err := runAs(cmd, c); err != nil {
		return err
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("the Clerk's read access: %w: %s", err, strings.TrimPrefix(string(bytes.TrimSpace(out)), "error: "))
	}
	return nil
}

// Await returns the status of a Clerk that has just been started.
func Await(ctx context.Context, c *witness.Clerk) (*witness.Status, error) {
	for deadline := time.Now().Add(15 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if status, err := c.Look(); err == nil || time.Now().After(deadline) || ctx.Err() != nil {
			return status, err
		}
	}
}
