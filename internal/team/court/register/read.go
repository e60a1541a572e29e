package register

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

const (
	leafColumns = "leaves.position, version, agent, kind, leaves.ref, sha256, leaves.at"
	maxFound    = 100
	tileHeight  = 8
)

// scanLeaf reads leafColumns, and then any further columns, into a receipt with no proof.
func scanLeaf(row store.Row, more ...any) (r record.Receipt, err error) {
	var sum []byte
	err = row.Scan(append([]any{&r.Index, &r.Leaf.Version, &r.Leaf.Agent, &r.Leaf.Kind, &r.Leaf.Ref, &sum, store.Time(&r.Leaf.Time)}, more...)...)
	copy(r.Leaf.SHA256[:], sum)
	return r, err
}

func scanOnlyLeaf(row store.Row) (record.Receipt, error) { return scanLeaf(row) }

// Checkpoint returns the log's size and its signed checkpoint.
func (r *Register) Checkpoint(ctx context.Context) (int64, string, error) {
	tree, checkpoint, err := r.head(ctx, r.db)
	if err != nil {
		return 0, "", err
	}
	return tree.Size(), checkpoint, nil
}

// Find returns receipts for the first hundred leaves that carry a document's hash.
func (r *Register) Find(ctx context.Context, document record.Hash) ([]record.Receipt, error) {
	positions, err := probed(ctx, r.db, probe(document))
	if err != nil {
		return nil, err
	}
	found, err := store.All(ctx, r.db, scanOnlyLeaf,
		`SELECT `+leafColumns+` FROM leaves WHERE position IN LIST($1) AND sha256 = $2 ORDER BY position LIMIT $3`, positions, document[:], maxFound)
	if err != nil {
		return nil, err
	}
	return found, r.prove(ctx, found)
}

// prove completes receipts under the present checkpoint, which covers every leaf read before it.
func (r *Register) prove(ctx context.Context, receipts []record.Receipt) error {
	tree, checkpoint, err := r.head(ctx, r.db)
	if err != nil {
		return err
	}
	p, err := newProver(tree.Size(), tree)
	if err != nil {
		return err
	}
	p.hashes = newHashes(ctx, r.db)
	for i := 0; err == nil && i < len(receipts); i++ {
		receipts[i].Checkpoint = checkpoint
		receipts[i].Proof, err = p.prove(receipts[i].Index)
	}
	return err
}

// Consistency proves that the first size leaves begin with the first old ones.
// The log must have reached size. There is nothing to prove unless 0 < old < size.
func (r *Register) Consistency(ctx context.Context, old, size int64) (tlog.TreeProof, error) {
	if old <= 0 || old >= size {
		return nil, nil
	}
	return tlog.ProveTree(size, old, newHashes(ctx, r.db))
}

// Tile returns a C2SP tlog-tiles resource, given its path after /tile/: a tile
// of hashes such as 0/x001/234.p/5, or a bundle of leaves such as entries/000.
func (r *Register) Tile(ctx context.Context, path string) ([]byte, error) {
	missing := courtapi.NotFound("there is no such tile")
	if strings.HasPrefix(path, "data/") {
		return nil, missing
	}
	// The checksum database's paths differ only in naming the height, and in their word for entries.
	tile, err := tlog.ParseTilePath(fmt.Sprintf("tile/%d/%s", tileHeight, strings.Replace(path, "entries/", "data/", 1)))
	if err != nil || tile.L > 63/tileHeight || tile.N < 0 || tile.N > 1<<50 {
		return nil, missing
	}
	size, _, err := r.Checkpoint(ctx)
	if err != nil {
		return nil, err
	}
	first := tile.N << tileHeight
	if first+int64(tile.W) > size>>(tileHeight*max(tile.L, 0)) {
		return nil, missing
	}
	if tile.L >= 0 {
		return tlog.ReadTileData(tile, newHashes(ctx, r.db))
	}
	var bundle []byte
	err = eachLeaf(ctx, r.db, first, int64(tile.W), func(leaf, _ []byte) error {
		bundle = append(binary.BigEndian.AppendUint16(bundle, uint16(len(leaf))), leaf...)
		return nil
	})
	return bundle, err
}

// eachLeaf visits a range of leaves in order, with the hashes stored beside each.
func eachLeaf(ctx context.Context, from store.Reader, first, count int64, visit func(leaf, hashes []byte) error) error {
	return from.Each(ctx, func(row store.Row) error {
		var hashes []byte
		found, err := scanLeaf(row, &hashes)
		if err != nil {
			return err
		}
		return visit(found.Leaf.Bytes(), hashes)
	}, `SELECT `+leafColumns+`, hashes FROM leaves WHERE position >= $1 AND position < $2 ORDER BY position`, first, first+count)
}

// Audit hashes every leaf again, and checks the stored hashes and the signed
// checkpoint against the result. It returns the log's size, and needs no private key.
func Audit(ctx context.Context, db store.Reader, courtKey string) (int64, error) {
	const page = 1 << 14
	head, signed, err := readHead(ctx, db)
	if err != nil {
		return 0, err
	}
	size := head.Size()
	if signed == "" {
		return 0, eachLeaf(ctx, db, 0, 1, func(_, _ []byte) error { return errors.New("the register has entries, and no checkpoint") })
	}
	tree := &record.Tree{}
	for first := int64(0); first < size; first += page {
		edge, err := tree.Edge()
		if err != nil {
			return 0, err
		}
		if tree, err = record.Resume(tree.Size(), edge); err != nil {
			return 0, err
		}
		if err := eachLeaf(ctx, db, first, min(page, size-first), func(leaf, stored []byte) error {
			hashes, err := grow(tree, leaf)
			if err == nil && !bytes.Equal(hashes, stored) {
				err = fmt.Errorf("entry %d of the register was changed or removed", tree.Size()-1)
			}
			return err
		}); err != nil {
			return 0, err
		}
	}
	checkpoint, err := record.OpenCheckpoint(signed, courtKey)
	if err != nil {
		return 0, fmt.Errorf("the register's checkpoint: %w", err)
	}
	next, _ := head.Root(size) // what the next entry would be built on
	if root, err := tree.Root(tree.Size()); err != nil || root != checkpoint.Root || next != root {
		return 0, fmt.Errorf("the register's %d entries are not the %d that its checkpoint signs for", tree.Size(), checkpoint.Size)
	}
	return size, nil
}
