// Package wall is one of the hook's checks.
package wall

import (
	"bailiff/internal/core/mandate"
	"bailiff/internal/guard/session"
)

// Check is asked about every event.
func Check(s *session.Step) error {
	checkPrompt(s)
	return nil
}

// Particulars adds this check's part to a mandate, or to the terms when they are given again.
func Particulars(_ *session.Step, p *mandate.Particulars) error {
	p.SignOff = "not built yet"
	return nil
}

// Binds reports whether the operator has set any condition where this step happens.
func Binds(*session.Step) bool { return false }
