package drain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// This file is for a restore from backup: of the Court, which then lacks what
// the machine has, or of the machine, which then lacks what the Court has.

// AcknowledgeHint follows a report that a Court holds lines which the machine does not.
const AcknowledgeHint = "If this machine was restored from a backup, or is a copy of another, see `bailiff court acknowledge --help`"

// resend lists the sessions to lodge and seal from their first line, whatever receipts they hold.
func resend(h home.Home) home.List { return h.List("resend") }

func sendAgain(h home.Home, id home.SessionID) error {
	return errors.Join(resend(h).Add(id), sending(h).Add(id))
}

// listLost lists for sending the sessions whose seals the Court in use has lost, if its register has forked since the last look.
func listLost(ctx context.Context, l *link.Link) (lost int, err error) {
	forks, _ := link.UnmendedForks(l.Home) // `bailiff court forks` reports evidence that cannot be read
	if len(forks) == 0 {
		return 0, nil
	}
	client, err := l.Client(ctx, nil)
	if err != nil {
		return 0, err
	}
	origin := courtapi.Origin(client.CourtKey)
	forks = slices.DeleteFunc(forks, func(f link.Fork) bool { return courtapi.Origin(f.CourtKey) != origin })
	if len(forks) == 0 {
		return 0, nil
	}
	seals, err := l.SealsInUse(ctx, "")
	if err != nil {
		return 0, err
	}
	held := evidence.ByChain(seals)
	ids, err := l.Home.Sessions()
	for _, id := range ids {
		if _, gone := evidence.Lost(l.Home, id, origin, held[id]); gone {
			err = errors.Join(err, sendAgain(l.Home, id))
			lost++
		}
	}
	for i := 0; err == nil && i < len(forks); i++ {
		err = forks[i].Mended()
	}
	return lost, err
}

// Divergence is a session of which the Court in use holds lines that this machine does not have.
type Divergence struct {
	Session string `json:"session"`
	Here    int64  `json:"lines_here"` // zero if the machine does not have the session
	AtCourt int64  `json:"lines_sealed"`

	id   home.SessionID
	seal record.Seal
}

// Divergences finds those that are not yet acknowledged. A chain that does not
// agree with the seals beside it is none: a restore puts back both.
func Divergences(ctx context.Context, l *link.Link) ([]Divergence, error) {
	seals, err := l.SealsInUse(ctx, "")
	if err != nil {
		return nil, err
	}
	acknowledged, err := evidence.Acknowledged(l.Home)
	if err != nil {
		return nil, err
	}
	found := []Divergence{}
	for id, held := range evidence.ByChain(seals) {
		theirs, _ := record.PeekCheckpoint(held[0].Checkpoint)
		_, err := evidence.Chain(l.Home, id, append(ownSeals(l.Home, id), record.Sealed{Checkpoint: theirs})...)
		if err == nil || acknowledged.Has(held[0]) {
			continue
		}
		if own, err := evidence.Chain(l.Home, id, ownSeals(l.Home, id)...); err == nil {
			found = append(found, Divergence{id.String(), own.Seq, theirs.Size, id, held[0]})
		}
	}
	slices.SortFunc(found, func(a, b Divergence) int { return cmp.Compare(a.Session, b.Session) })
	return found, nil
}

// Acknowledge has the machine go on from the lines that it has. The next drain tells the Court, which keeps both versions.
func (d Divergence) Acknowledge(h home.Home, now time.Time) error {
	if err := evidence.Acknowledge(h, d.seal, now); err != nil || d.Here == 0 {
		return err
	}
	return sendAgain(h, d.id)
}

// holdsAcknowledged reports whether the Court still holds a seal of the session that the operator has let go.
func holdsAcknowledged(ctx context.Context, l *link.Link, id home.SessionID) (bool, error) {
	if !resend(l.Home).Has(id) {
		return false, nil
	}
	acknowledged, err := evidence.Acknowledged(l.Home)
	if err != nil || len(acknowledged) == 0 {
		return false, err
	}
	seals, err := l.SealsInUse(ctx, id.String())
	return slices.ContainsFunc(evidence.ByChain(seals)[id], acknowledged.Has), err
}
