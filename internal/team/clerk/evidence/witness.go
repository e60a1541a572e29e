package evidence

import (
	"errors"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// clerkRecords puts a question to the Clerk, if there is one. Whether there is
// comes from a folder that the operator's account cannot change.
func clerkRecords(h home.Home, r witness.Request) ([]witness.Record, error) {
	clerk, err := witness.Find(h)
	if clerk == nil {
		return nil, err
	}
	reply, err := clerk.Ask(r, time.Now().Add(witness.Patience))
	return reply.Records, err
}

// askClerk returns the Clerk's record of a session; nil if there is no Clerk.
func askClerk(h home.Home, id home.SessionID) (*witness.Record, error) {
	records, err := clerkRecords(h, witness.Request{Record: id.String()})
	if len(records) == 0 {
		return nil, err
	}
	return &records[0], nil
}

// Witnessed returns when the Clerk last sealed each session whose ref or id starts with prefix.
func Witnessed(h home.Home, prefix string) (map[home.SessionID]time.Time, error) {
	records, err := clerkRecords(h, witness.Request{Records: &prefix})
	sealed := map[home.SessionID]time.Time{}
	for _, r := range records {
		if id, ok := home.ParseRef(r.Session); ok && r.Sealed.Size > 0 {
			sealed[id] = r.Kept
		}
	}
	return sealed, err
}

func checkWitness(s *session.Session, seen *witness.Record) error {
	if start, _ := s.Start(); seen != nil && seen.Mandate != (record.Hash{}) && seen.Mandate != start.Mandate {
		return errors.New("the mandate is not the one that the Clerk signed")
	}
	return nil
}

func describe(r *witness.Record) string {
	at := func(a *witness.Attestation) string { return a.Time.Local().Format(time.DateTime) }
	switch {
	case r.Attestation != nil && r.Refusal != nil:
		return "It refused the session at " + at(r.Refusal) + " (" + r.Refusal.String() + "), and witnessed it at " + at(r.Attestation)
	case r.Attestation != nil:
		return "At " + at(r.Attestation) + " it saw " + r.Attestation.String()
	case r.Refusal != nil:
		return "It refused to witness the session: " + r.Refusal.String()
	}
	return "It did not witness the session"
}
