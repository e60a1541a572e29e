package home

import (
	"os"
	"path/filepath"

	"bailiff/internal/sys/files"
)

// These files concern hooks that `bailiff init` did not register: an administrator's, a plugin's or a project's.
const (
	// FirstUseFile marks a home that such a hook has set up, until init takes it over. It holds the release of the home's programs.
	FirstUseFile = "first-use"
	// EventsFile lists the latest events, so that only one hook answers each. It is there once such a hook has run.
	EventsFile = "shared-events"
)

// FirstUseCommand is the command of `bailiff` by which a hook has the programs copied into the home.
const FirstUseCommand = "first-use"

// FirstUse describes the FirstUseFile.
func (h Home) FirstUse() files.Info { return files.Stat(h.Path(FirstUseFile)) }

// CreateAtFirstUse makes the home with both of those files. Hooks that run side by side never see it without them.
func (h Home) CreateAtFirstUse() error {
	if h.Exists() {
		return touchShared(string(h))
	}
	if err := os.MkdirAll(h.User(), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(h.User(), files.TempPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := touchShared(dir); err != nil {
		return err
	}
	if err := os.Rename(dir, string(h)); err != nil && !h.Exists() {
		return err
	}
	return nil
}

func touchShared(dir string) error {
	if err := files.Touch(filepath.Join(dir, EventsFile)); err != nil {
		return err
	}
	return files.Touch(filepath.Join(dir, FirstUseFile))
}
