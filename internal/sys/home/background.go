package home

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/proc"
)

// Lock takes the lock that background work, prune, update and uninstall share.
func (h Home) Lock(wait time.Duration) (unlock func(), err error) {
	return files.Lock(h.Path("work.lock"), wait)
}

// Wake starts `bailiff sync` in the background, unless the lock's holder will
// look at the outbox anyway.
func (h Home) Wake() error {
	unlock, err := h.Lock(0)
	if errors.Is(err, files.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	unlock()
	return proc.Detach([]string{h.Bin(Program), "sync", "--background"}, string(h), h.Environ())
}

// Environ is the environment for our own programs when a hook starts them. It
// leaves out the hook's, which a project can set.
func (h Home) Environ() []string {
	env := []string{"HOME=" + h.User(), "USERPROFILE=" + h.User(), "PATH=/usr/local/bin:/usr/bin:/bin"}
	if runtime.GOOS == "windows" {
		local := filepath.Join(h.User(), "AppData", "Local")
		env = []string{env[0], env[1], "TMP=" + local + `\Temp`, `PATH=C:\Windows\System32;C:\Program Files\Git\cmd;` + local + `\Programs\Git\cmd`}
	}
	// Windows needs the first. The second keeps a test's background work away from the machine's own launcher settings.
	for _, name := range []string{"SystemRoot", "BAILIFF_SYSTEM_ROOT"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// AgentCommand is how an agent starts a request to Bailiff, as typed in a shell.
func (h Home) AgentCommand() string { return plain.ProgramWord(h.Bin(Program)) + " agent" }
