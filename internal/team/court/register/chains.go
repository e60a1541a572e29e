package register

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// LeafConflict is the kind of a leaf whose hash is that of a refused checkpoint.
const LeafConflict = "conflict"

// Seal lodges a chain's checkpoint, if it extends the last one that the machine
// lodged for that chain, as in C2SP tlog-witness. A chain belongs to its machine
// and not to one key, so signing a rewritten chain as another agent does not help.
//
// The caller has checked that req.Key is the agent's.
func (r *Register) Seal(ctx context.Context, by Lodger, machine int64, req courtapi.SealRequest) (record.Receipt, error) {
	offered, err := record.OpenCheckpoint(req.Checkpoint, req.Key)
	if err != nil {
		return record.Receipt{}, courtapi.Invalid("the checkpoint: %v", err)
	}
	ref, ok := strings.CutPrefix(offered.Origin, record.OriginPrefix)
	if !ok || ref == "" || offered.Size == 0 {
		return record.Receipt{}, courtapi.Invalid("a chain's checkpoint starts with %s and its ref, and covers at least one line", record.OriginPrefix)
	}
	var receipts []record.Receipt
	var conflict error
	err = r.db.Write(ctx, func(tx store.Tx) error {
		signed, held, err := heldCheckpoint(ctx, tx, machine, ref)
		if err != nil {
			return err
		}
		lodgement := courtapi.Lodgement{Kind: record.LeafCheckpoint, Ref: ref + ":chain", SHA256: record.Sum([]byte(req.Checkpoint))}
		switch {
		case offered == held:
		case offered.Size != held.Size && (req.Old != held.Size || offered.Size < held.Size):
			mismatch := courtapi.Refuse(http.StatusConflict, courtapi.CodeSize, "the Court holds %d lines of %s: prove the checkpoint from there", held.Size, ref)
			mismatch.Size = held.Size
			return mismatch
		case offered.Size == held.Size || offered.Extends(held, req.Proof) != nil:
			lodgement.Kind = LeafConflict
			conflict = courtapi.Refuse(http.StatusUnprocessableEntity, courtapi.CodeConflict,
				"the first %d lines of %s are not the ones sealed before; the Court has recorded this", held.Size, ref)
		}
		if receipts, err = r.LodgeIn(ctx, tx, by, lodgement); err != nil {
			return err
		}
		if conflict != nil {
			_, err = tx.Exec(ctx, `INSERT INTO chain_conflicts VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
				receipts[0].Index, machine, ref, signed, req.Checkpoint, r.now().UnixMilli())
		} else if signed != req.Checkpoint {
			_, session, _ := strings.Cut(ref, ":")
			_, err = tx.Exec(ctx, `INSERT INTO chains VALUES ($1, $2, $3, $4, $5, $6, $7)
				ON CONFLICT (machine, ref) DO UPDATE SET checkpoint = $4, signer = $5, prev = $6, position = $7`,
				machine, ref, session, req.Checkpoint, req.Key, req.Prev.String(), receipts[0].Index)
		}
		return err
	})
	if err != nil {
		return record.Receipt{}, err
	} else if conflict != nil {
		return record.Receipt{}, conflict
	}
	return receipts[0], nil
}

// heldCheckpoint returns a chain's last checkpoint, which for a new chain has size 0.
func heldCheckpoint(ctx context.Context, tx store.Tx, machine int64, ref string) (string, record.Checkpoint, error) {
	signed, err := store.One(ctx, tx, store.Value[string], `SELECT checkpoint FROM chains WHERE machine = $1 AND ref = $2`, machine, ref)
	if errors.Is(err, store.ErrNoRows) {
		return "", record.Checkpoint{}, nil
	} else if err != nil {
		return "", record.Checkpoint{}, err
	}
	held, err := record.PeekCheckpoint(signed)
	return signed, held, err
}

// Seals returns a page of the latest seals of a machine's chains whose ref or
// session id starts with prefix, beginning after the given ref.
func (r *Register) Seals(ctx context.Context, machine int64, prefix, after string) (page courtapi.Seals, err error) {
	const pageSize = 500
	receipts, err := store.All(ctx, r.db, func(row store.Row) (record.Receipt, error) {
		var seal record.Seal
		var prev []byte
		receipt, err := scanLeaf(row, &page.Next, &seal.Checkpoint, &seal.Key, &prev)
		err = errors.Join(err, seal.Prev.UnmarshalText(prev))
		page.Seals = append(page.Seals, seal)
		return receipt, err
	}, `SELECT `+leafColumns+`, chains.ref, checkpoint, signer, prev FROM chains JOIN leaves ON leaves.position = chains.position
		WHERE machine = $1 AND chains.ref > $2 AND (substr(chains.ref, 1, $3) = $4 OR substr(session, 1, $3) = $4)
		ORDER BY chains.ref LIMIT $5`, machine, after, len(prefix), prefix, pageSize)
	if err != nil {
		return page, err
	}
	if len(receipts) < pageSize {
		page.Next = ""
	}
	for i := range receipts {
		page.Seals[i].Receipt = &receipts[i]
	}
	return page, r.prove(ctx, receipts)
}

// Conflicts returns the checkpoints that were refused from some machines, oldest first.
func Conflicts(ctx context.Context, from store.Reader, machines ...int64) ([]courtapi.Conflict, error) {
	return store.All(ctx, from, func(row store.Row) (c courtapi.Conflict, err error) {
		err = row.Scan(&c.Index, &c.Machine, &c.Ref, &c.Held, &c.Offered, store.Time(&c.Time))
		return c, err
	}, `SELECT position, machine, ref, held, offered, at FROM chain_conflicts WHERE machine IN LIST($1) ORDER BY position`, machines)
}
