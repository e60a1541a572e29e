// Package home is Bailiff's own folder, ~/.bailiff: where things are in it,
// the operator's settings, and the outbox.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"bailiff/internal/sys/files"
)

// Folder is the home's name within the user's home folder.
const Folder = ".bailiff"

// The two programs.
const (
	Program     = "bailiff"
	HookProgram = "bailiff-hook"
)

// ErrMissing reports that there is no install.
var ErrMissing = errors.New("this user has no Bailiff install: run `bailiff init`")

// Home is the absolute path of a Bailiff folder.
type Home string

// Find returns the home that the running program is installed in, or else the
// user's. It may not exist. A project can set a hook's environment, so no
// variable of ours moves it.
func Find() (Home, error) {
	self, _ := os.Executable() // without it, the user's home is the best guess
	return Of(self)
}

// Of is Find, given the path of the running program.
func Of(self string) (Home, error) {
	if dir := filepath.Dir(filepath.Dir(self)); filepath.Base(dir) == Folder {
		return Home(asSpelled(dir)), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding your home folder: %w", err)
	}
	user, err = filepath.Abs(user)
	return Home(filepath.Join(user, Folder)), err
}

// asSpelled returns a home by way of $HOME, if that is a link to the folder that it is in.
// The hooks were registered under that spelling, and some systems give a program's path with its links resolved.
func asSpelled(dir string) string {
	user, err := os.UserHomeDir()
	if err != nil || user == filepath.Dir(dir) || !filepath.IsAbs(user) || files.Real(user) != filepath.Dir(dir) {
		return dir
	}
	return filepath.Join(user, Folder)
}

// Path joins names onto the home.
func (h Home) Path(names ...string) string {
	return filepath.Join(append([]string{string(h)}, names...)...)
}

// User is the user's own home folder.
func (h Home) User() string { return filepath.Dir(string(h)) }

// Bin is the path of an installed program.
func (h Home) Bin(program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return h.Path("bin", program)
}

// Exists reports whether there is an install.
func (h Home) Exists() bool {
	_, err := os.Stat(string(h))
	return err == nil
}

// Create makes the home itself. Only init does this, and a hook that is installed elsewhere.
func (h Home) Create() error { return os.MkdirAll(string(h), 0o700) }

// Mkdir makes the folder dir inside the home, with its parents. It never makes
// the home, so that late background work cannot bring back a removed install.
func (h Home) Mkdir(dir string) error {
	if !strings.HasPrefix(dir, string(h)+string(filepath.Separator)) {
		return ErrMissing
	}
	err := os.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrNotExist) {
		if err = h.Mkdir(filepath.Dir(dir)); err == nil {
			err = os.Mkdir(dir, 0o700)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// Into runs write, which creates the file at path inside the home, making the
// file's folder first if that turns out to be needed.
func (h Home) Into(path string, write func(path string) error) error {
	err := write(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = h.Mkdir(filepath.Dir(path)); err == nil {
			err = write(path)
		}
	}
	return err
}
