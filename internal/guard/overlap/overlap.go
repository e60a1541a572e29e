// Package overlap is one of the hook's checks.
package overlap

import "bailiff/internal/guard/session"

// Check is asked about every event.
func Check(*session.Step) error { return nil }
