package court

import (
	"context"
	"time"

	"bailiff/internal/team/court/store"
)

// LastWitnessed returns when the Clerk of each of an account's machines last
// attested a session. A machine whose Clerk never has is left out.
func (c *Court) LastWitnessed(ctx context.Context, account string) (map[int64]time.Time, error) {
	last := map[int64]time.Time{}
	_, err := store.All(ctx, c.DB, func(row store.Row) (machine int64, err error) {
		var at time.Time
		err = row.Scan(&machine, store.Time(&at))
		last[machine] = at
		return machine, err
	}, `SELECT machines.id, leaves.at FROM machines JOIN people ON people.id = machines.person
		JOIN leaves ON leaves.position = (SELECT max(position) FROM witnessed WHERE witnessed.machine = machines.id) WHERE people.account = $1`, account)
	return last, err
}
