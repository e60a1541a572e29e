// Package standing is one of the hook's checks.
package standing

import (
	"bailiff/internal/core/mandate"
	"bailiff/internal/guard/session"
)

// Check is asked about every event.
func Check(*session.Step) error { return nil }

// Particulars adds this check's part to a mandate, or to the terms when they are given again.
func Particulars(*session.Step, *mandate.Particulars) error { return nil }
