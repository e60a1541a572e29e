package register

import (
	"context"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/team/court/store"
)

// hashes reads the tree's stored hashes, fetching each leaf's row at most once.
// The hash of a subtree is in the row of its last leaf, at its level.
type hashes struct {
	ctx  context.Context
	from store.Reader
	rows map[int64][]byte
}

func newHashes(ctx context.Context, from store.Reader) *hashes {
	return &hashes{ctx, from, map[int64][]byte{}}
}

// ReadHashes implements tlog.HashReader.
func (h *hashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	levels, leaves := make([]int, len(indexes)), make([]int64, len(indexes))
	var missing []int64
	for i, index := range indexes {
		level, n := tlog.SplitStoredHashIndex(index)
		levels[i], leaves[i] = level, (n+1)<<level-1
		if h.rows[leaves[i]] == nil {
			missing = append(missing, leaves[i])
		}
	}
	if len(missing) > 0 {
		if err := h.from.Each(h.ctx, func(row store.Row) error {
			var position int64
			var packed []byte
			err := row.Scan(&position, &packed)
			h.rows[position] = packed
			return err
		}, `SELECT position, hashes FROM leaves WHERE position IN LIST($1)`, missing); err != nil {
			return nil, err
		}
	}
	found := make([]tlog.Hash, len(indexes))
	for i, leaf := range leaves {
		if len(h.rows[leaf]) < (levels[i]+1)*tlog.HashSize {
			return nil, fmt.Errorf("the register is damaged: entry %d is missing or cut short", leaf)
		}
		found[i] = tlog.Hash(h.rows[leaf][levels[i]*tlog.HashSize:])
	}
	return found, nil
}

func pack(hashes []tlog.Hash) []byte {
	packed := make([]byte, 0, len(hashes)*tlog.HashSize)
	for i := range hashes {
		packed = append(packed, hashes[i][:]...)
	}
	return packed
}

func unpack(packed []byte) (hashes []tlog.Hash) {
	for ; len(packed) >= tlog.HashSize; packed = packed[tlog.HashSize:] {
		hashes = append(hashes, tlog.Hash(packed))
	}
	return hashes
}
