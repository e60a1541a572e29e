// Package apps is one of the hook's checks.
package apps

import "bailiff/internal/guard/session"

// Check is asked about every event.
func Check(*session.Step) error { return nil }
