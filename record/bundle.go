package record

import (
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"
)

// Seal is a chain's signed checkpoint, with the receipt that dates it.
type Seal struct {
	Checkpoint string   `json:"checkpoint"`
	Key        string   `json:"key"` // the signer's, in the signed-note verifier form
	Receipt    *Receipt `json:"receipt,omitempty"`
	// Prev is the prev of the last line sealed. Nothing is proved by it: it
	// only helps to name the line that changed.
	Prev Hash `json:"prev,omitzero"`
}

// Open checks the seal's signature and, if it has one, its receipt.
func (s Seal) Open(courtKeys ...string) (Checkpoint, error) {
	c, err := OpenCheckpoint(s.Checkpoint, s.Key)
	if err != nil {
		return Checkpoint{}, fmt.Errorf("the chain's checkpoint: %w", err)
	}
	if s.Receipt == nil {
		return c, nil
	}
	if s.Receipt.Leaf.Kind != LeafCheckpoint || s.Receipt.Leaf.SHA256 != Sum([]byte(s.Checkpoint)) {
		return Checkpoint{}, errors.New("the receipt is not for this checkpoint")
	}
	_, err = s.Receipt.Verify(courtKeys...)
	return c, err
}

// Bundle proves some lines of a chain to someone who holds nothing but the
// register's key. It shows no other line.
type Bundle struct {
	Version  int     `json:"version"`
	Lines    []Proof `json:"lines"`
	Seal     Seal    `json:"seal"`
	CourtKey string  `json:"court_key"` // the key that the bundle names; trusting it is the reader's choice
}

// Proof is one line with its path to a checkpoint's root.
type Proof struct {
	Line string           `json:"line"`
	Path tlog.RecordProof `json:"path"`
}

// Verify checks that every line is under the seal, and that a register with
// one of courtKeys holds that seal. It returns the chain's checkpoint and the lines.
func (b Bundle) Verify(courtKeys ...string) (Checkpoint, []Line, error) {
	switch {
	case b.Version > Version:
		return Checkpoint{}, nil, &NewerError{"the bundle", b.Version}
	case b.Version < 1 || len(b.Lines) == 0 || b.Seal.Receipt == nil:
		return Checkpoint{}, nil, errors.New("a bundle needs a version, at least one line and a receipt")
	}
	c, err := b.Seal.Open(courtKeys...)
	if err != nil {
		return Checkpoint{}, nil, err
	}
	lines := make([]Line, len(b.Lines))
	for i, p := range b.Lines {
		if lines[i], err = Parse([]byte(p.Line)); err != nil {
			return Checkpoint{}, nil, fmt.Errorf("entry %d of the bundle: %w", i+1, err)
		}
		if err := c.Includes(lines[i].Seq-1, []byte(p.Line), p.Path); err != nil {
			return Checkpoint{}, nil, fmt.Errorf("line %d: %w", lines[i].Seq, err)
		}
	}
	return c, lines, nil
}
