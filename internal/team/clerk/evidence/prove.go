package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/record"
)

// ErrUnsealed reports a line that no receipted checkpoint covers yet.
var ErrUnsealed = errors.New("it is not sealed yet")

// ErrSecret reports a line that cannot be proved, since a proof shows its line whole.
var ErrSecret = errors.New("it holds what looks like a credential, which a proof would show")

// Prove returns a bundle for the given lines under the session's latest seal.
// courtKeys are the keys of the registers that this machine has lodged with.
func Prove(s *session.Session, courtKeys []string, seqs ...int64) (record.Bundle, error) {
	seals, err := Seals(s.Home, s.ID)
	if err != nil {
		return record.Bundle{}, err
	}
	var seal record.Seal
	var c record.Checkpoint
	if len(seals) > 0 {
		seal = seals[len(seals)-1]
		if c, err = seal.Open(courtKeys...); err != nil {
			return record.Bundle{}, err
		}
	}
	v, err := Chain(s.Home, s.ID, record.Sealed{Checkpoint: c, Prev: seal.Prev})
	if err != nil {
		return record.Bundle{}, err
	}
	for _, seq := range seqs {
		switch {
		case seq < 1 || seq > v.Seq:
			return record.Bundle{}, fmt.Errorf("there is no line %d: the chain has lines 1 to %d", seq, v.Seq)
		case seq <= v.Pruned:
			return record.Bundle{}, fmt.Errorf("line %d was pruned", seq)
		case seq > c.Size || seal.Receipt == nil:
			return record.Bundle{}, fmt.Errorf("line %d: %w", seq, ErrUnsealed)
		}
	}

	seal.Prev = record.Hash{}
	bundle := record.Bundle{Version: record.Version, Seal: seal}
	for line, err := range s.Lines() {
		if err != nil {
			return record.Bundle{}, err
		}
		if !slices.Contains(seqs, line.Seq) {
			continue
		}
		if !bytes.Equal(entry.Masked(line).Body, line.Body) {
			return record.Bundle{}, fmt.Errorf("line %d: %w", line.Seq, ErrSecret)
		}
		path, err := v.Tree.ProveLine(c.Size, line.Seq)
		if err != nil {
			return record.Bundle{}, err
		}
		bundle.Lines = append(bundle.Lines, record.Proof{Line: string(line.AppendTo(nil)), Path: path})
	}
	for _, key := range courtKeys {
		if _, _, err = bundle.Verify(key); err == nil {
			bundle.CourtKey = key
			break
		}
	}
	return bundle, err
}
