package drain

import (
	"context"
	"fmt"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// seal has the Court in use take the checkpoint of a chain's lines. prev is the last line's.
func seal(ctx context.Context, l *link.Link, s *session.Session, u unsealed, prev record.Hash) error {
	agent, err := l.As(ctx, s.Agent)
	if err != nil {
		return err
	}
	root, err := u.Tree.Root(u.Seq)
	if err != nil {
		return err
	}
	o := offer{agent: agent, size: u.Seq, request: courtapi.SealRequest{Key: agent.NoteKey, Prev: prev}}
	if o.request.Checkpoint, err = (record.Checkpoint{Origin: s.ID.Origin(), Size: u.Seq, Root: root}).Sign(agent.Notes); err != nil {
		return err
	}
	replaces, err := holdsAcknowledged(ctx, l, s.ID)
	if err != nil {
		return err
	}
	var sealed record.Seal
	if replaces {
		sealed, err = o.replacing(ctx, courtapi.BecauseRestored)
	} else {
		sealed, err = o.from(ctx, u.Tree, u.old)
	}
	if mismatch, ok := courtapi.Coded(err, courtapi.CodeSize); ok {
		sealed, err = o.fromCourtsSize(ctx, s, mismatch.Size)
	}
	if refusal, ok := courtapi.Coded(err, courtapi.CodeConflict); ok {
		refusal.Message += ". " + AcknowledgeHint
	}
	if err != nil {
		return err
	}
	return files.AppendJSON(s.Path(evidence.SealsFile), sealed)
}

// offer is a signed checkpoint, and the ways of putting it to a Court.
type offer struct {
	agent   *link.Agent
	size    int64
	request courtapi.SealRequest
}

// from proves the checkpoint from the size that the Court is thought to hold.
func (o offer) from(ctx context.Context, tree *record.Tree, old int64) (sealed record.Seal, err error) {
	o.request.Old = old
	if o.request.Proof, err = tree.ProveGrowth(o.size, old); err != nil {
		return sealed, err
	}
	return o.agent.Seal(ctx, o.request)
}

func (o offer) replacing(ctx context.Context, because string) (record.Seal, error) {
	o.request.Replaces = because
	return o.agent.Seal(ctx, o.request)
}

// fromCourtsSize is for a Court that has said what it holds.
func (o offer) fromCourtsSize(ctx context.Context, s *session.Session, held int64) (record.Seal, error) {
	if held > o.size {
		problem := fmt.Sprintf("the chain has %d lines, and %d were sealed. %s", o.size, held, AcknowledgeHint)
		return record.Seal{}, &record.BrokenError{Line: o.size + 1, Problem: problem}
	}
	whole, err := readAll(s)
	if err != nil {
		return record.Seal{}, err
	}
	if held == 0 || held >= whole.Pruned {
		return o.from(ctx, whole.Tree, held)
	}
	// The lines in between were sealed by another Court, and then pruned.
	sealed, err := o.replacing(ctx, courtapi.BecausePruned)
	if courtapi.Is(err, courtapi.CodeSize) {
		return sealed, courtapi.Invalid("the Court is too old to take a session that was pruned after it last saw it")
	}
	return sealed, err
}
