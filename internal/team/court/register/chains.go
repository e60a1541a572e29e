package register

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// LeafConflict is the kind of a leaf whose hash is that of a checkpoint which does not follow from the one before.
const LeafConflict = "conflict"

// offer is a checkpoint that a machine wants lodged.
type offer struct {
	courtapi.SealRequest
	by      Lodger
	machine int64
	ref     string
	chain   record.Checkpoint
}

// Seal lodges a chain's checkpoint, if it extends the last one that the machine
// lodged for that chain, as in C2SP tlog-witness. A chain belongs to its machine
// and not to one key, so signing a rewritten chain as another agent does not help.
// One that says why it replaces the last is taken, and both are kept as a conflict.
//
// The caller has checked that req.Key is the agent's.
func (r *Register) Seal(ctx context.Context, by Lodger, machine int64, req courtapi.SealRequest) (receipt record.Receipt, err error) {
	chain, err := record.OpenCheckpoint(req.Checkpoint, req.Key)
	if err != nil {
		return receipt, courtapi.Invalid("the checkpoint: %v", err)
	}
	ref, ok := strings.CutPrefix(chain.Origin, record.OriginPrefix)
	if !ok || ref == "" || chain.Size == 0 {
		return receipt, courtapi.Invalid("a chain's checkpoint starts with %s and its ref, and covers at least one line", record.OriginPrefix)
	} else if !slices.Contains([]string{"", courtapi.BecauseRestored, courtapi.BecausePruned}, req.Replaces) {
		return receipt, courtapi.Invalid("%.40q is no reason to replace a checkpoint", req.Replaces)
	}
	o := offer{req, by, machine, ref, chain}
	var refusal error
	err = r.db.Write(ctx, func(tx store.Tx) error {
		signed, held, err := heldCheckpoint(ctx, tx, machine, ref)
		if err != nil {
			return err
		}
		refusal = o.follows(held)
		if courtapi.Is(refusal, courtapi.CodeSize) && o.Replaces == "" {
			return refusal
		}
		if refusal != nil {
			if err := r.keepConflict(ctx, tx, o, signed); err != nil || o.Replaces == "" {
				return err
			}
			refusal = nil
		}
		receipt, err = r.keepSeal(ctx, tx, o)
		return err
	})
	return receipt, cmp.Or(err, refusal)
}

// follows returns the refusal of an offer that is not proved to extend the checkpoint held.
func (o offer) follows(held record.Checkpoint) error {
	switch {
	case o.chain == held:
	case o.chain.Size != held.Size && (o.Old != held.Size || o.chain.Size < held.Size):
		mismatch := courtapi.Refuse(http.StatusConflict, courtapi.CodeSize,
			"the Court holds %d lines of %s: prove the checkpoint from there", held.Size, o.ref)
		mismatch.Size = held.Size
		return mismatch
	case o.chain.Size == held.Size || o.chain.Extends(held, o.Proof) != nil:
		return courtapi.Refuse(http.StatusUnprocessableEntity, courtapi.CodeConflict,
			"the first %d lines of %s are not the ones sealed before; the Court has recorded this", held.Size, o.ref)
	}
	return nil
}

func (r *Register) lodgeOffer(ctx context.Context, tx store.Tx, o offer, kind, suffix string) (record.Receipt, error) {
	receipts, err := r.LodgeIn(ctx, tx, o.by, courtapi.Lodgement{Kind: kind, Ref: o.ref + suffix, SHA256: record.Sum([]byte(o.Checkpoint))})
	if err != nil {
		return record.Receipt{}, err
	}
	return receipts[0], nil
}

func (r *Register) keepSeal(ctx context.Context, tx store.Tx, o offer) (record.Receipt, error) {
	receipt, err := r.lodgeOffer(ctx, tx, o, record.LeafCheckpoint, ":chain")
	if err != nil {
		return receipt, err
	}
	_, session, _ := strings.Cut(o.ref, ":")
	_, err = tx.Exec(ctx, `INSERT INTO chains VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (machine, ref) DO UPDATE SET checkpoint = $4, signer = $5, prev = $6, position = $7 WHERE chains.checkpoint <> $4`,
		o.machine, o.ref, session, o.Checkpoint, o.Key, o.Prev.String(), receipt.Index)
	return receipt, err
}

// keepConflict records an offer beside the signed checkpoint that it does not follow from.
func (r *Register) keepConflict(ctx context.Context, tx store.Tx, o offer, held string) error {
	event := events.Event{Time: r.now(), Account: o.by.Account, Kind: events.ChainConflict, By: o.by.Handle, Subject: o.ref, Detail: o.Replaces}
	suffix := ":chain"
	if o.Replaces != "" {
		// The leaf names what it replaces, so that doing this twice is recorded twice.
		event.Kind, suffix = events.ChainReplaced, fmt.Sprintf(":replaces:%.16s", record.Sum([]byte(held)))
	}
	receipt, err := r.lodgeOffer(ctx, tx, o, LeafConflict, suffix)
	if err != nil {
		return err
	}
	added, err := tx.Exec(ctx, `INSERT INTO chain_conflicts VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		receipt.Index, o.machine, o.ref, held, o.Checkpoint, r.now().UnixMilli(), o.Replaces)
	if err != nil || added == 0 {
		return err
	}
	return events.Add(ctx, tx, event)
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

// SealedSince returns the refs of a machine's chains that were sealed at or after a time. It proves nothing, and so is quick.
func (r *Register) SealedSince(ctx context.Context, machine int64, since time.Time) ([]string, error) {
	return store.All(ctx, r.db, func(row store.Row) (ref string, err error) { err = row.Scan(&ref); return ref, err },
		`SELECT chains.ref FROM chains JOIN leaves ON leaves.position = chains.position WHERE machine = $1 AND leaves.at >= $2`,
		machine, since.UnixMilli())
}

// Conflicts returns a machine's conflicts, or with a zero machine every machine's, oldest first.
func Conflicts(ctx context.Context, from store.Reader, machine int64) ([]courtapi.Conflict, error) {
	return store.All(ctx, from, func(row store.Row) (c courtapi.Conflict, err error) {
		err = row.Scan(&c.Index, &c.Machine, &c.Ref, &c.Held, &c.Offered, store.Time(&c.Time), &c.Replaced)
		return c, err
	}, `SELECT position, machine, ref, held, offered, at, replaced FROM chain_conflicts WHERE CAST($1 AS BIGINT) IN (0, machine) ORDER BY position`,
		machine)
}

// Unexplained returns the conflicts that were refused, and whose chains have not been replaced since.
func Unexplained(conflicts []courtapi.Conflict) (open []courtapi.Conflict) {
	type chain struct {
		machine int64
		ref     string
	}
	replaced := map[chain]bool{}
	for _, c := range slices.Backward(conflicts) {
		if c.Replaced != "" {
			replaced[chain{c.Machine, c.Ref}] = true
		} else if !replaced[chain{c.Machine, c.Ref}] {
			open = append(open, c)
		}
	}
	slices.Reverse(open)
	return open
}
