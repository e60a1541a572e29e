// Package claims is one of the hook's checks.
package claims

import "bailiff/internal/guard/session"

// Check is asked about every event.
func Check(*session.Step) error { return nil }

// Plan adds the claim check's facts to step.Call. Check does this on Before;
// the hook calls it for a call whose start it never saw.
func Plan(*session.Step) {}
