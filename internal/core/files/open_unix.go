//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// Open is os.OpenFile for private files, at a fraction of its cost: it does
// not start the runtime's poller, which a regular file has no use for. It
// never waits for the other end of a pipe.
func Open(path string, flag int) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0o600)
		switch err {
		case nil:
			_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), syscall.F_SETFL, uintptr(flag&os.O_APPEND))
			return os.NewFile(uintptr(fd), path), nil
		case syscall.EINTR:
		default:
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
