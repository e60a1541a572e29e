package register

import (
	"math/bits"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// prover makes many inclusion proofs for one size of the tree, each the same as
// tlog.ProveRecord's at a fraction of the cost. Every hash in a proof is that of
// a complete subtree, which is stored, except for at most one on the tree's
// ragged right edge. Those are the same for all leaves, so it works them out once.
type prover struct {
	size   int64
	hashes tlog.HashReader
	// ragged[level] covers the leaves after the last complete subtree of that level.
	ragged []tlog.Hash
}

func newProver(size int64, hashes tlog.HashReader) (*prover, error) {
	var indexes []int64
	for rest := size; rest != 0; rest &= rest - 1 {
		level := bits.TrailingZeros64(uint64(rest))
		indexes = append(indexes, tlog.StoredHashIndex(level, size>>level-1))
	}
	edge, err := hashes.ReadHashes(indexes)
	if err != nil {
		return nil, err
	}
	p := &prover{size, hashes, make([]tlog.Hash, bits.Len64(uint64(size))+1)}
	for level := range len(p.ragged) - 1 {
		switch {
		case size>>level&1 == 0:
			p.ragged[level+1] = p.ragged[level]
		case level == bits.TrailingZeros64(uint64(size)):
			p.ragged[level+1], edge = edge[0], edge[1:]
		default:
			p.ragged[level+1], edge = tlog.NodeHash(edge[0], p.ragged[level]), edge[1:]
		}
	}
	return p, nil
}

// prove returns the path from a leaf to the root: its sibling at each level that has one.
func (p *prover) prove(leaf int64) (tlog.RecordProof, error) {
	levels := bits.Len64(uint64(p.size - 1))
	indexes, raggedAt, raggedLevel := make([]int64, 0, levels), -1, 0
	for level := range levels {
		if sibling := leaf>>level ^ 1; (sibling+1)<<level <= p.size {
			indexes = append(indexes, storedIndex(level, sibling))
		} else if sibling<<level < p.size {
			raggedAt, raggedLevel = len(indexes), level
		}
	}
	path, err := p.hashes.ReadHashes(indexes)
	if err == nil && raggedAt >= 0 {
		path = slices.Insert(path, raggedAt, p.ragged[raggedLevel])
	}
	return path, err
}

// storedIndex is tlog.StoredHashIndex without its loops.
func storedIndex(level int, n int64) int64 {
	last := (n+1)<<level - 1
	return 2*last - int64(bits.OnesCount64(uint64(last))) + int64(level)
}
