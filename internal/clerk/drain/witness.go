package drain

import (
	"slices"
	"time"

	"bailiff/internal/clerk/link"
	"bailiff/internal/core/entry"
	"bailiff/internal/core/witness"
	"bailiff/internal/drivers/courtapi"
	"bailiff/internal/guard/session"
	"bailiff/internal/guard/witnessed"
	"bailiff/record"
)

// witnessLate asks again about a session whose hook did not wait for the Clerk.
func witnessLate(l *link.Link, s *session.Session) error {
	if l.Witness == nil || witnessed.Last(s).State != entry.WitnessPending {
		return nil
	}
	line, err := witnessed.Again(l.Witness, s, witness.Patience)
	if refusal, ok := witness.Coded(err, witness.CodeRefused); ok {
		line.State, line.Saw = entry.WitnessRefused, refusal.Message
	} else if err != nil {
		return err
	}
	return s.Append(l.Now(), line)
}

// showClerk gives the Clerk its own copy of the chain's checkpoint.
func showClerk(l *link.Link, s *session.Session, u unsealed, prev record.Hash) error {
	if l.Witness == nil {
		return nil
	}
	root, err := u.Tree.Root(u.Seq)
	if err != nil {
		return err
	}
	sealed := record.Sealed{Checkpoint: record.Checkpoint{Origin: s.ID.Origin(), Size: u.Seq, Root: root}, Prev: prev}
	offer := func(tree *record.Tree, old int64) error {
		proof, err := tree.ProveGrowth(u.Seq, old)
		if err == nil {
			_, err = l.Witness.Ask(witness.Request{Keep: &witness.Offer{Sealed: sealed, Old: old, Proof: proof}}, time.Now().Add(witness.Patience))
		}
		return err
	}
	err = offer(u.Tree, u.old)
	if mismatch, ok := witness.Coded(err, witness.CodeSize); ok {
		var whole unsealed
		if whole, err = readAll(s); err == nil {
			err = offer(whole.Tree, mismatch.Size)
		}
	}
	if conflict, ok := witness.Coded(err, witness.CodeConflict); ok {
		return &record.BrokenError{Line: 1, Problem: conflict.Message}
	}
	return err
}

// selfIssued has the agent lodge a mandate that the daemon will not sign, because the session is older than the daemon.
func selfIssued(l *link.Link, s *session.Session, lodgements map[string][]courtapi.Lodgement) map[string][]courtapi.Lodgement {
	if l.Witness == nil {
		return lodgements
	}
	if _, began := s.Start(); witnessed.Last(s).State == entry.Witnessed && !began.Before(l.Witness.Since) {
		return lodgements
	}
	if i := slices.IndexFunc(lodgements[entry.Clerk], func(l courtapi.Lodgement) bool { return l.Kind == entry.LeafOrder }); i >= 0 {
		mandate := lodgements[entry.Clerk][i]
		mandate.Kind = entry.LeafMandate
		lodgements[s.Agent] = append([]courtapi.Lodgement{mandate}, lodgements[s.Agent]...)
	}
	delete(lodgements, entry.Clerk)
	return lodgements
}
