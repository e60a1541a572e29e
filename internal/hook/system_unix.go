//go:build unix

package hook

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func forbidCoreDumps() { _ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) }

// readWithin is in.Read that gives up with errQuiet.
func readWithin(in *os.File, buf []byte, wait time.Duration) (int, error) {
	if ready, err := unix.Poll([]unix.PollFd{{Fd: int32(in.Fd()), Events: unix.POLLIN}}, int(wait.Milliseconds())); err != nil {
		return 0, nil //nolint:nilerr // a signal: the caller tries again
	} else if ready == 0 {
		return 0, errQuiet
	}
	return in.Read(buf)
}
