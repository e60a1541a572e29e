package wall

import (
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// LiftedCodes returns the codes that the operator has lifted for the rest of a session, or for its next call.
func LiftedCodes(s *session.Session) map[string]bool {
	lifted := map[string]bool{}
	for _, allow := range session.Bodies[entry.Allow](s) {
		if _, seen := lifted[allow.Code]; !seen {
			lifted[allow.Code] = liftOf(s, allow.Code) != notLifted
		}
	}
	return lifted
}

// Liftable reports whether the hold is one that the operator may lift.
func Liftable(hold entry.Hold) bool { return hold.Code != "" && hold.Check != firmCheck }
