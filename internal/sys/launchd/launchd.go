// Package launchd loads a job into macOS's service manager.
package launchd

import (
	"context"
	"time"
)

// Run runs a command, and fails if it does.
type Run func(ctx context.Context, argv ...string) error

// patience outlasts the 20 seconds that launchd gives a job to end before it kills it.
const patience = 30 * time.Second

// Reload loads the job that the file defines, in place of any that has its name.
// bootout returns before the old job is gone, and until it is, bootstrap fails with an input/output error.
func Reload(ctx context.Context, run Run, domain, name, file string) error {
	job := domain + "/" + name
	isThere := func() bool { return run(ctx, "launchctl", "print", job) == nil }
	wasThere := run(ctx, "launchctl", "bootout", job) == nil || isThere()
	for deadline := time.Now().Add(patience); ; {
		err := run(ctx, "launchctl", "bootstrap", domain, file)
		if err == nil || !wasThere || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(500 * time.Millisecond):
		}
	}
}
