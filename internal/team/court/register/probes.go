package register

import (
	"context"
	"encoding/binary"
	"slices"

	"bailiff/internal/team/court/store"
	"bailiff/record"
)

// Leaves are found by hash through two tables. Hashes are random, so in one
// large index every new leaf would rewrite a page of its own. New ones go into
// a table that stays small, and move to the large one together, in order.
const probeTables = `
CREATE TABLE probes (probe BIGINT NOT NULL, position BIGINT NOT NULL, PRIMARY KEY (probe, position)) WITHOUT ROWID;
CREATE TABLE new_probes (probe BIGINT NOT NULL, position BIGINT NOT NULL, PRIMARY KEY (probe, position)) WITHOUT ROWID;
INSERT INTO probes SELECT probe, position FROM leaves ORDER BY probe;
DROP INDEX leaves_by_probe;
`

// moveEvery is the most leaves that new_probes holds.
const moveEvery = 1 << 15

// probe is the indexed part of a hash. A short key keeps the index small enough to stay in memory.
func probe(h record.Hash) int64 { return int64(binary.BigEndian.Uint64(h[:])) >> 16 }

// index makes the leaves from first up to size findable.
func index(ctx context.Context, tx store.Tx, first, size int64) error {
	_, err := tx.Exec(ctx, `INSERT INTO new_probes SELECT probe, position FROM leaves WHERE position >= $1`, first)
	if err != nil || first/moveEvery == size/moveEvery {
		return err
	}
	if _, err := tx.Exec(ctx, `INSERT INTO probes SELECT probe, position FROM new_probes ORDER BY probe, position`); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM new_probes`)
	return err
}

// probed returns the positions of the leaves that have one of the probes.
func probed(ctx context.Context, from store.Reader, probes ...int64) ([]int64, error) {
	slices.Sort(probes) // the database sorts them too, which is then nearly free
	return store.All(ctx, from, store.Value[int64],
		`SELECT position FROM probes WHERE probe IN LIST($1) UNION ALL SELECT position FROM new_probes WHERE probe IN LIST($1)`, probes)
}
