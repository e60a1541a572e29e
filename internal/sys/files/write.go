// Package files holds the few ways in which Bailiff reads, writes and locks a file.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// TempPrefix starts the name of a file that is being written. One outlasts the write only if its writer was killed.
const TempPrefix = ".bailiff-new-"

// Write replaces the file at path in one step, and returns once the new
// content would survive a power cut.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := replace(path, data, mode, true); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Replace is Write for a private file that can be rebuilt: it does not wait for the disk.
func Replace(path string, data []byte) error { return replace(path, data, 0o600, false) }

func replace(path string, data []byte, mode fs.FileMode, durable bool) error {
	f, err := os.CreateTemp(filepath.Dir(path), TempPrefix+"*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && mode != 0o600 {
		err = f.Chmod(mode)
	}
	if err == nil && durable {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return err
}

// SyncDir makes the names in a folder durable. Windows has no such step.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Touch creates an empty private file, if there is none.
func Touch(path string) error {
	f, err := Open(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	return f.Close()
}

// RemoveAll is os.RemoveAll, even of folders that a tool made read-only, and on Windows of programs that are running.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	return removeStubborn(path)
}

// Sync waits until what has been written to the file at path would survive a power cut.
func Sync(path string) error {
	f, err := Open(path, os.O_RDWR)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
