package files

import (
	"os"

	"github.com/gofrs/flock"
)

// Open is os.OpenFile for private files.
func Open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }

// tryLock returns a nil unlock if another process holds the lock.
func tryLock(path string) (unlock func(), err error) {
	lock := flock.New(path)
	if got, err := lock.TryLock(); !got {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
