package drain

import (
	"slices"
	"time"

	"bailiff/internal/hook/witnessed"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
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
		// Neither the hook nor the background reached it. `bailiff status` shows that in any case.
		_ = l.Home.Alert("clerk", "Bailiff's Clerk did not answer, so a session went unwitnessed. See `bailiff clerk status`.")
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

// settleClerksPart fits what a chain asks the Clerk to lodge to the daemon and the Court that the machine has now.
func settleClerksPart(l *link.Link, s *session.Session, lodgements map[string][]courtapi.Lodgement) {
	if l.Witness == nil {
		return
	}
	_, began := s.Start()
	seen, asked := witnessed.Last(s), lodgements[entry.Clerk]
	switch joined := l.Joined(); {
	case seen.State != entry.Witnessed || began.Before(l.Witness.Since):
		// The session is older than the daemon, which will not sign its mandate, so the agent lodges that as self-issued.
		if i := slices.IndexFunc(asked, func(l courtapi.Lodgement) bool { return l.Kind == entry.LeafOrder }); i >= 0 {
			asked[i].Kind = entry.LeafMandate
			lodgements[s.Agent] = slices.Insert(lodgements[s.Agent], 0, asked[i])
		}
		delete(lodgements, entry.Clerk)
	case joined != nil && began.Before(joined.Since) && len(asked) == 0:
		// Its attestation may have gone to the Court that the machine had before.
		for _, item := range seen.Lodge {
			lodgements[entry.Clerk] = append(lodgements[entry.Clerk], askedBy(s, item))
		}
	}
}
