// Package register is the Court's transparency log: an RFC 6962 tree whose
// leaves say who lodged the hash of what, and when.
//
// A leaf's row also holds the tree hashes that adding it completed, so an
// append is one insert, and a proof is one query by key. The head, with its
// signed checkpoint, changes in the same transaction. Nothing is kept in
// memory, so any number of replicas can share the tables.
package register

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// Schema is the register's tables.
var Schema = store.Schema{Name: "register", Steps: []string{`
CREATE TABLE register_head (id BIGINT PRIMARY KEY, size BIGINT NOT NULL, edge BYTEA NOT NULL, checkpoint TEXT NOT NULL);
CREATE TABLE leaves (
	position BIGINT PRIMARY KEY, probe BIGINT NOT NULL, agent_id BIGINT NOT NULL, version BIGINT NOT NULL,
	agent TEXT NOT NULL, kind TEXT NOT NULL, ref TEXT NOT NULL, sha256 BYTEA NOT NULL, at BIGINT NOT NULL, hashes BYTEA NOT NULL);
CREATE INDEX leaves_by_probe ON leaves (probe);
CREATE TABLE chains (
	machine BIGINT NOT NULL, ref TEXT NOT NULL, session TEXT NOT NULL, checkpoint TEXT NOT NULL, signer TEXT NOT NULL,
	prev TEXT NOT NULL, position BIGINT NOT NULL, PRIMARY KEY (machine, ref));
CREATE TABLE chain_conflicts (
	position BIGINT PRIMARY KEY, machine BIGINT NOT NULL, ref TEXT NOT NULL, held TEXT NOT NULL, offered TEXT NOT NULL, at BIGINT NOT NULL);
`, probeTables, `
ALTER TABLE chain_conflicts ADD COLUMN replaced TEXT NOT NULL DEFAULT '';
`}}

// Register is the log.
type Register struct {
	db      store.DB
	signers Signers
	now     func() time.Time
	group   store.Group[*job]
}

// Signers returns the keys that sign checkpoints, as they stand in a transaction. All have one name.
type Signers func(context.Context, store.Reader) ([]note.Signer, error)

// New returns the log in db.
func New(db store.DB, signers Signers, now func() time.Time) *Register {
	r := &Register{db: db, signers: signers, now: now}
	r.group.Run = func(ctx context.Context, jobs []*job) error {
		return db.Write(ctx, func(tx store.Tx) error { return r.add(ctx, tx, jobs) })
	}
	return r
}

// Lodger is who lodges: an agent on the roll, or with a zero ID the Court itself.
type Lodger struct {
	ID      int64
	Handle  string
	Account string
}

// job is one caller's part of a transaction.
type job struct {
	by         Lodger
	lodgements []courtapi.Lodgement
	receipts   []record.Receipt
	prover     *prover // for the leaves that the transaction added
	first      int64   // the first of those
}

func newJob(by Lodger, lodgements []courtapi.Lodgement) (*job, error) {
	for _, l := range lodgements {
		if !record.ValidName(by.Handle) || !record.ValidName(l.Kind) || !record.ValidName(l.Ref) {
			return nil, courtapi.Invalid("a kind or ref is at most %d printable characters, with no space, quote or backslash: %.80q, %.80q",
				record.MaxName, l.Kind, l.Ref)
		}
	}
	return &job{by: by, lodgements: lodgements}, nil
}

// prove finishes the receipts. It runs outside the transaction, beside the next one.
func (j *job) prove() (_ []record.Receipt, err error) {
	for i, receipt := range j.receipts {
		if receipt.Index >= j.first {
			if j.receipts[i].Proof, err = j.prover.prove(receipt.Index); err != nil {
				return nil, err
			}
		}
	}
	return j.receipts, nil
}

// Lodge adds the lodgements and returns their receipts, once they are durable.
// Lodging the same thing again adds nothing, and proves the first leaf.
func (r *Register) Lodge(ctx context.Context, by Lodger, lodgements ...courtapi.Lodgement) ([]record.Receipt, error) {
	j, err := newJob(by, lodgements)
	if err != nil {
		return nil, err
	}
	if err := r.group.Do(ctx, j); err != nil {
		return nil, err
	}
	return j.prove()
}

// LodgeIn is Lodge inside the caller's transaction. The receipts must not
// leave the Court unless that commits.
func (r *Register) LodgeIn(ctx context.Context, tx store.Tx, by Lodger, lodgements ...courtapi.Lodgement) ([]record.Receipt, error) {
	j, err := newJob(by, lodgements)
	if err != nil {
		return nil, err
	}
	if err := r.add(ctx, tx, []*job{j}); err != nil {
		return nil, err
	}
	return j.prove()
}

// identity is what makes two lodgements the same.
type identity struct {
	agent int64
	courtapi.Lodgement
}

func (r *Register) add(ctx context.Context, tx store.Tx, jobs []*job) error {
	tree, checkpoint, err := r.head(ctx, tx)
	if err != nil {
		return err
	}
	known, err := lodged(ctx, tx, jobs)
	if err != nil {
		return err
	}
	first, now := tree.Size(), r.now().UTC().Truncate(time.Millisecond)
	var rows [][]any
	for _, j := range jobs {
		j.first, j.receipts = first, make([]record.Receipt, len(j.lodgements))
		for i, l := range j.lodgements {
			id := identity{j.by.ID, l}
			if known[id] != nil {
				j.receipts[i] = *known[id]
				continue
			}
			leaf := record.Leaf{Version: record.Version, Agent: j.by.Handle, Kind: l.Kind, Ref: l.Ref, SHA256: l.SHA256, Time: now}
			j.receipts[i], known[id] = record.Receipt{Leaf: leaf, Index: tree.Size()}, &j.receipts[i]
			hashes, err := grow(tree, leaf.Bytes())
			if err != nil {
				return err
			}
			rows = append(rows, []any{tree.Size() - 1, probe(l.SHA256), j.by.ID, int64(leaf.Version),
				leaf.Agent, l.Kind, l.Ref, l.SHA256[:], now.UnixMilli(), hashes})
		}
	}
	if len(rows) > 0 {
		if err := tx.Insert(ctx, "leaves (position, probe, agent_id, version, agent, kind, ref, sha256, at, hashes)", rows); err != nil {
			return err
		}
		if err := index(ctx, tx, first, tree.Size()); err != nil {
			return err
		}
		if checkpoint, err = r.saveHead(ctx, tx, tree); err != nil {
			return err
		}
	}
	return finish(ctx, tx, jobs, tree, checkpoint)
}

// finish puts the jobs' receipts under the checkpoint. It proves the leaves that
// were there before, from the database, and leaves the new ones to each job.
func finish(ctx context.Context, tx store.Tx, jobs []*job, tree *record.Tree, checkpoint string) error {
	added, err := newProver(tree.Size(), tree)
	if err != nil {
		return err
	}
	earlier := *added
	earlier.hashes = newHashes(ctx, tx)
	for _, j := range jobs {
		j.prover = added
		for i := range j.receipts {
			receipt := &j.receipts[i]
			receipt.Checkpoint = checkpoint
			if receipt.Index < j.first {
				if receipt.Proof, err = earlier.prove(receipt.Index); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// lodged finds those of the jobs' lodgements that are already in the log.
func lodged(ctx context.Context, tx store.Tx, jobs []*job) (map[identity]*record.Receipt, error) {
	var probes []int64
	for _, j := range jobs {
		for _, l := range j.lodgements {
			probes = append(probes, probe(l.SHA256))
		}
	}
	known := make(map[identity]*record.Receipt, len(probes))
	positions, err := probed(ctx, tx, probes...)
	if err != nil || len(positions) == 0 {
		return known, err
	}
	return known, tx.Each(ctx, func(row store.Row) error {
		var agent int64
		found, err := scanLeaf(row, &agent)
		known[identity{agent, courtapi.Lodgement{Kind: found.Leaf.Kind, Ref: found.Leaf.Ref, SHA256: found.Leaf.SHA256}}] = &found
		return err
	}, `SELECT `+leafColumns+`, agent_id FROM leaves WHERE position IN LIST($1)`, positions)
}

// grow adds a leaf to the tree, and returns the hashes that it completed, lowest level first.
func grow(tree *record.Tree, leaf []byte) ([]byte, error) {
	from := storedIndex(0, tree.Size())
	if err := tree.Add(leaf); err != nil {
		return nil, err
	}
	indexes := make([]int64, storedIndex(0, tree.Size())-from)
	for i := range indexes {
		indexes[i] = from + int64(i)
	}
	hashes, err := tree.ReadHashes(indexes)
	return pack(hashes), err
}

// head returns the tree as it stands, able to grow, and its signed checkpoint.
func (r *Register) head(ctx context.Context, from store.Reader) (*record.Tree, string, error) {
	tree, checkpoint, err := readHead(ctx, from)
	if err == nil && checkpoint == "" {
		checkpoint, err = r.sign(ctx, from, tree)
	}
	return tree, checkpoint, err
}

// readHead is head as it is stored, where an empty log has no checkpoint.
func readHead(ctx context.Context, from store.Reader) (*record.Tree, string, error) {
	var size int64
	var edge []byte
	var checkpoint string
	if err := from.Each(ctx, func(row store.Row) error { return row.Scan(&size, &edge, &checkpoint) },
		`SELECT size, edge, checkpoint FROM register_head`); err != nil {
		return nil, "", fmt.Errorf("reading the register's head: %w", err)
	}
	tree, err := record.Resume(size, unpack(edge))
	return tree, checkpoint, err
}

func (r *Register) sign(ctx context.Context, from store.Reader, tree *record.Tree) (string, error) {
	root, err := tree.Root(tree.Size())
	if err != nil {
		return "", err
	}
	signers, err := r.signers(ctx, from)
	if err != nil {
		return "", err
	}
	return record.Checkpoint{Origin: signers[0].Name(), Size: tree.Size(), Root: root}.Sign(signers...)
}

// SignAgain signs the head afresh, in the transaction that changes the keys.
func (r *Register) SignAgain(ctx context.Context, tx store.Tx) error {
	tree, checkpoint, err := readHead(ctx, tx)
	if err == nil && checkpoint != "" {
		_, err = r.saveHead(ctx, tx, tree)
	}
	return err
}

func (r *Register) saveHead(ctx context.Context, tx store.Tx, tree *record.Tree) (string, error) {
	checkpoint, err := r.sign(ctx, tx, tree)
	if err != nil {
		return "", err
	}
	edge, err := tree.Edge()
	if err != nil {
		return "", err
	}
	_, err = tx.Exec(ctx, `INSERT INTO register_head VALUES (1, $1, $2, $3) ON CONFLICT (id) DO UPDATE SET size = $1, edge = $2, checkpoint = $3`,
		tree.Size(), pack(edge), checkpoint)
	return checkpoint, err
}
