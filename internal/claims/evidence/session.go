package evidence

import "bailiff/internal/session"

// Of returns the ledger of a recorded session.
func Of(s *session.Session) (*Ledger, error) { return session.Fold[Ledger](s, "claims-5") }
