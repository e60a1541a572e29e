package drain

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/record"
)

// Elsewhere is what the Courts and the Clerk keep of a machine's sessions. `bailiff verify` and the pages check records against it.
type Elsewhere struct {
	Keys []string // of the Courts that are trusted
	// SealedAt has each session that one of them has sealed, though it may be gone from the disk.
	SealedAt map[home.SessionID]time.Time
	// Unreached says which of them could not be asked. No record is then found to be OK.
	Unreached error

	home home.Home
	held map[home.SessionID][]record.Seal
	past *History
}

// AskElsewhere asks about the sessions whose id or ref starts with prefix.
func AskElsewhere(ctx context.Context, l *link.Link, prefix string) (*Elsewhere, error) {
	seals, unreached := l.Seals(ctx, prefix)
	keys, err := link.CourtKeys(l.Home)
	if err != nil {
		return nil, err
	}
	past, unread := ReadHistory(ctx, l)
	sealedAt, silent := evidence.Witnessed(l.Home, prefix)
	held := past.Standing(evidence.ByChain(seals))
	for id, seals := range held {
		if r := seals[len(seals)-1].Receipt; r != nil && sealedAt[id].IsZero() {
			sealedAt[id] = r.Leaf.Time
		}
	}
	return &Elsewhere{keys, sealedAt, errors.Join(cmp.Or(unreached, unread), silent), l.Home, held, past}, nil
}

// Verify checks one session against its own seals and those kept elsewhere.
func (e *Elsewhere) Verify(id home.SessionID) evidence.Report {
	r := evidence.Verify(e.home, id, e.Keys, e.held[id]...)
	e.past.Explain(&r, id, e.held[id])
	if r.OK && e.Unreached != nil {
		r.OK, r.Unknown = false, "it agrees with the seals on this machine, but those kept elsewhere could not be read: "+e.Unreached.Error()
	}
	return r
}

// Latest returns the checkpoint of the latest seal that a Court has of a session, or "".
func (e *Elsewhere) Latest(id home.SessionID) string {
	if seals := e.held[id]; len(seals) > 0 {
		return seals[len(seals)-1].Checkpoint
	}
	return ""
}
