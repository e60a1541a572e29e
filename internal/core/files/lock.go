package files

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked reports a lock that another process held for the whole wait.
var ErrLocked = errors.New("another process holds the lock")

// Lock takes the lock file at path, waiting at most wait. The system releases
// it if the process dies.
func Lock(path string, wait time.Duration) (unlock func(), err error) {
	lock := flock.New(path)
	got, err := lock.TryLock()
	if err == nil && !got && wait > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		got, err = lock.TryLockContext(ctx, min(max(wait/5000, time.Millisecond), 10*time.Millisecond))
	}
	if got {
		return func() { _ = lock.Unlock() }, nil // closing the file releases it in any case
	}
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		err = ErrLocked
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}
