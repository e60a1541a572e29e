//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// The hook opens a dozen files in its one millisecond, so these go straight to
// the system: the os package would start the runtime's poller for them.

// Open is os.OpenFile for private files. It never waits for the other end of a pipe.
func Open(path string, flag int) (*os.File, error) {
	fd, err := open(path, flag)
	if err != nil {
		return nil, err
	}
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flag&os.O_APPEND) // blocking again, or NewFile would poll it
	return os.NewFile(uintptr(fd), path), nil
}

func open(path string, flag int) (int, error) {
	for {
		fd, err := unix.Open(path, flag|unix.O_CLOEXEC|unix.O_NONBLOCK, 0o600)
		if err == nil {
			return fd, nil
		} else if !errors.Is(err, unix.EINTR) {
			return 0, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// tryLock returns a nil unlock if another process holds the lock.
func tryLock(path string) (unlock func(), err error) {
	fd, err := open(path, os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return sync.OnceFunc(func() {
			_ = unix.Flock(fd, unix.LOCK_UN) // a child that is being started may share the descriptor
			_ = unix.Close(fd)
		}), nil
	}
	_ = unix.Close(fd)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		err = nil
	}
	return nil, err
}
