package drain

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// History is what restores, of this machine or of its Court, have done to its records. `bailiff verify` tells of each.
type History struct {
	home         home.Home
	origin       string // of the joined Court
	forked       bool   // its register has forked, and what it lost is not yet listed
	acknowledged evidence.Acknowledgements
	replaced     map[string]courtapi.Conflict // the last for each session, as the Court has it
	letGo        map[home.SessionID]record.Seal
}

// ReadHistory asks the joined Court, if there is one. With an error, it still has what the machine knows.
func ReadHistory(ctx context.Context, l *link.Link) (*History, error) {
	past := &History{home: l.Home, replaced: map[string]courtapi.Conflict{}, letGo: map[home.SessionID]record.Seal{}}
	var err error
	if past.acknowledged, err = evidence.Acknowledged(l.Home); err != nil || l.Joined() == nil {
		return past, err
	}
	conflicts, err := l.Conflicts(ctx)
	if err != nil {
		return past, err
	}
	for _, c := range conflicts {
		if c.Replaced != "" {
			past.replaced[c.Ref] = c
		}
	}
	// The register is checked here too, or a restore would show only after the next sync.
	client, err := l.Client(ctx, nil)
	if err == nil {
		_, err = client.Checkpoint(ctx)
	}
	forks, _ := link.UnmendedForks(l.Home) // `bailiff court forks` reports evidence that cannot be read
	past.origin = courtapi.Origin(l.Joined().Key)
	past.forked = slices.ContainsFunc(forks, func(f link.Fork) bool { return courtapi.Origin(f.CourtKey) == past.origin })
	return past, err
}

// Standing takes the seals that the operator has acknowledged out of those that Courts hold.
func (past *History) Standing(held map[home.SessionID][]record.Seal) map[home.SessionID][]record.Seal {
	for id, seals := range held {
		if i := slices.IndexFunc(seals, past.acknowledged.Has); i >= 0 {
			past.letGo[id] = seals[i]
		}
		held[id] = slices.DeleteFunc(seals, past.acknowledged.Has)
		if len(held[id]) == 0 {
			delete(held, id)
		}
	}
	return held
}

// Explain adds to a session's report. held is what Standing left of its seals.
func (past *History) Explain(r *evidence.Report, id home.SessionID, held []record.Seal) {
	size := func(signed string) string {
		c, _ := record.PeekCheckpoint(signed)
		return plain.Count(c.Size, "line")
	}
	if !r.OK {
		_, err := evidence.Chain(past.home, id, ownSeals(past.home, id)...)
		r.Diverged = past.origin != "" && err == nil && r.Line > 0
		return
	}
	var notes []string
	if c, ok := past.replaced[id.String()]; ok {
		why := "the operator acknowledged that this machine was restored"
		if c.Replaced == courtapi.BecausePruned {
			why = "the lines that would prove the next one had been pruned"
		}
		notes = append(notes, fmt.Sprintf("On %s the Court set aside its seal of %s, because %s.",
			c.Time.Local().Format(time.DateOnly), size(c.Held), why))
	}
	if seal, ok := past.letGo[id]; ok {
		notes = append(notes, fmt.Sprintf("On %s the operator acknowledged that the Court's seal of %s is of another version.",
			past.acknowledged[seal.Checkpoint].Local().Format(time.DateOnly), size(seal.Checkpoint)))
	}
	if kept, lost := evidence.Lost(past.home, id, past.origin, held); lost && (past.forked || resend(past.home).Has(id)) {
		r.Sealed = kept
		notes = append(notes, "The Court does not hold its latest seal, which `bailiff sync` lodges again.")
	}
	r.Note = strings.Join(notes, " ")
}
