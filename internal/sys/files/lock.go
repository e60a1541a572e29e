package files

import (
	"errors"
	"fmt"
	"time"
)

// ErrLocked reports a lock that another process held for the whole wait.
var ErrLocked = errors.New("another process holds the lock")

// Lock takes the lock file at path, waiting at most wait. The system releases
// it if the process dies.
func Lock(path string, wait time.Duration) (unlock func(), err error) {
	start := time.Now()
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		unlock, err = tryLock(path)
		if unlock != nil {
			return unlock, nil
		}
		if err == nil && time.Since(start) >= wait {
			err = ErrLocked
		}
		if err != nil {
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
		time.Sleep(pause)
	}
}
