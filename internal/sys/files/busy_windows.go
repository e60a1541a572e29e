package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// Windows neither replaces nor deletes a file that is open. A running program can at least be moved.

// busyWait is long enough for another hook or a virus scanner to finish reading a file.
const busyWait = time.Second

func patiently(try func() error) error {
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := try()
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || time.Since(start) > busyWait {
			return err
		}
		time.Sleep(pause)
	}
}

// Rename is os.Rename, but waits a moment for a file that another process has open.
func Rename(from, to string) error { return patiently(func() error { return os.Rename(from, to) }) }

// WriteProgram is Write for a program, which may be running. If it is, it stays beside
// the new one under another name, until a later call finds that it has ended.
func WriteProgram(path string, data []byte) error {
	next, aside := path+".new", unused(path+".old")
	if err := Write(next, data, 0o755); err != nil {
		return err
	}
	if os.Rename(next, path) != nil {
		if err := Rename(path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return errors.Join(err, os.Remove(next))
		}
		if err := Rename(next, path); err != nil {
			return errors.Join(err, os.Rename(aside, path))
		}
	}
	beside, _ := os.ReadDir(filepath.Dir(path)) // what stays only takes up room
	for _, entry := range beside {
		if strings.HasPrefix(entry.Name(), filepath.Base(path)+".old") {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return nil
}

// unused returns a path that starts with stem, and that nothing else has.
func unused(stem string) string { return stem + "-" + strconv.FormatInt(time.Now().UnixNano(), 36) }

// removeStubborn removes one file at a time. A running program goes to the temporary folder, which Windows empties.
func removeStubborn(path string) (failed error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.IsDir() {
		entries, _ := os.ReadDir(path) // the removal reports what stays
		for _, entry := range entries {
			failed = errors.Join(failed, removeStubborn(filepath.Join(path, entry.Name())))
		}
	}
	if failed != nil || os.Remove(path) == nil {
		return failed
	}
	if strings.Contains(info.Name(), ".exe") && os.Rename(path, unused(filepath.Join(os.TempDir(), info.Name()+".old"))) == nil {
		return nil
	}
	return patiently(func() error { return os.Remove(path) })
}
