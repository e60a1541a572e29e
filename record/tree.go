package record

import (
	"fmt"
	"math/bits"

	"golang.org/x/mod/sumdb/tlog"
)

// Tree is the RFC 6962 Merkle tree over a chain's lines. The zero Tree is empty.
type Tree struct {
	size   int64
	edge   map[int64]tlog.Hash // all that is known of the lines before a Resume
	first  int64               // the storage index of hashes[0]
	hashes []tlog.Hash
}

// Resume returns a tree of the given size from the hashes that Edge gave for
// it. It can grow and prove itself consistent with that size, without the
// earlier lines.
func Resume(size int64, edge []tlog.Hash) (*Tree, error) {
	indexes := edgeIndexes(size)
	if size < 0 || len(indexes) != len(edge) {
		return nil, fmt.Errorf("a tree of %d lines does not have %d edge hashes", size, len(edge))
	}
	t := &Tree{size: size, first: tlog.StoredHashCount(size), edge: map[int64]tlog.Hash{}}
	for i, index := range indexes {
		t.edge[index] = edge[i]
	}
	return t, nil
}

// edgeIndexes locates the roots of the perfect subtrees that cover size lines, largest first.
func edgeIndexes(size int64) (indexes []int64) {
	for done := int64(0); done < size; {
		level := bits.Len64(uint64(size-done)) - 1
		indexes = append(indexes, tlog.StoredHashIndex(level, done>>level))
		done += 1 << level
	}
	return indexes
}

// Add appends one line, given without its newline.
func (t *Tree) Add(raw []byte) error {
	hashes, err := tlog.StoredHashes(t.size, raw, t)
	if err == nil {
		t.hashes = append(t.hashes, hashes...)
		t.size++
	}
	return err
}

// Size is the number of lines in the tree.
func (t *Tree) Size() int64 { return t.size }

// Edge returns what Resume needs.
func (t *Tree) Edge() ([]tlog.Hash, error) { return t.ReadHashes(edgeIndexes(t.size)) }

// Root returns the root over the first size lines.
func (t *Tree) Root(size int64) (tlog.Hash, error) { return tlog.TreeHash(size, t) }

// ProveLine proves that line seq is among the first size lines.
func (t *Tree) ProveLine(size, seq int64) (tlog.RecordProof, error) {
	return tlog.ProveRecord(size, seq-1, t)
}

// ProveGrowth proves that the first size lines begin with the first old ones.
func (t *Tree) ProveGrowth(size, old int64) (tlog.TreeProof, error) {
	if old == 0 {
		return nil, nil
	}
	return tlog.ProveTree(size, old, t)
}

// ReadHashes implements tlog.HashReader.
func (t *Tree) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		if at := index - t.first; at >= 0 && at < int64(len(t.hashes)) {
			hashes[i] = t.hashes[at]
		} else if hash, ok := t.edge[index]; ok {
			hashes[i] = hash
		} else {
			return nil, fmt.Errorf("the tree of %d lines does not hold hash %d", t.size, index)
		}
	}
	return hashes, nil
}
