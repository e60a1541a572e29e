package roll

import (
	"context"
	"errors"
	"strings"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// A pool is one machine on the roll, owned by a row of people that is no person.
// Its members share its agents, and each holds keys of its own to them.
const poolTables = `
ALTER TABLE people ADD COLUMN pool BIGINT NOT NULL DEFAULT 0;
CREATE TABLE pools (machine BIGINT PRIMARY KEY, token_hash TEXT NOT NULL UNIQUE, lapses BIGINT NOT NULL);
CREATE INDEX agent_keys_by_agent ON agent_keys (agent, added);
`

const (
	// DefaultPoolLapse is how long a pool's token is good for.
	DefaultPoolLapse = 365 * 24 * time.Hour
	// MemberLapse is how long a machine stays in a pool after it joins.
	MemberLapse = 7 * 24 * time.Hour

	poolTokenPrefix = "bailiff-pool-" // which lets a secret scanner know one
)

// Pool is the name under which short-lived machines, such as CI runners, join.
type Pool struct {
	Name    string    `json:"name"`
	Account string    `json:"account"`
	Machine int64     `json:"machine"`
	Token   string    `json:"token,omitempty"` // only when it is issued; the Court keeps its hash
	Lapses  time.Time `json:"lapses"`          // the token's
	Seen    time.Time `json:"seen"`

	owner int64
}

const selectPools = `SELECT email, account, machine, lapses, seen, person
	FROM pools JOIN machines ON machines.id = machine JOIN people ON people.id = person WHERE revoked = 0 `

func scanPool(row store.Row) (p Pool, err error) {
	err = row.Scan(&p.Name, &p.Account, &p.Machine, store.Time(&p.Lapses), store.Time(&p.Seen), &p.owner)
	return p, err
}

func isPoolToken(token string) bool { return strings.HasPrefix(token, poolTokenPrefix) }

// Pools lists an account's pools.
func (r *Roll) Pools(ctx context.Context, account string) ([]Pool, error) {
	return store.All(ctx, r.db, scanPool, selectPools+`AND $1 IN ('*', account) ORDER BY account, email`, account)
}

func findPool(ctx context.Context, from store.Reader, account, name string) (Pool, error) {
	return store.One(ctx, from, scanPool, selectPools+`AND account = $1 AND email = $2`, account, name)
}

// IssuePoolToken starts a pool, or gives one a new token in place of its last.
// Machines that have already joined stay until they lapse.
func (r *Roll) IssuePoolToken(ctx context.Context, account, name string, lapse time.Duration) (Pool, error) {
	if err := checkName("a pool's name", name, maxPrefix-8); err != nil {
		return Pool{}, err
	}
	return write(ctx, r.db, func(tx store.Tx) (Pool, error) {
		pool, err := findPool(ctx, tx, account, name)
		if errors.Is(err, store.ErrNoRows) {
			pool, err = r.addPool(ctx, tx, account, name)
		}
		if err != nil {
			return pool, err
		}
		secret, _ := newToken()
		pool.Token, pool.Lapses = poolTokenPrefix+secret, r.now().Add(lapse).UTC()
		err = run(ctx, tx, []any{pool.Machine, tokenHash(pool.Token), pool.Lapses.UnixMilli()},
			`INSERT INTO pools VALUES ($1, $2, $3) ON CONFLICT (machine) DO UPDATE SET token_hash = $2, lapses = $3`)
		return pool, errors.Join(err, r.log(ctx, tx, events.Event{Account: account, Kind: events.PoolOpened, Subject: name}))
	})
}

func (r *Roll) addPool(ctx context.Context, tx store.Tx, account, name string) (Pool, error) {
	owner, err := r.addPerson(ctx, tx, Person{Account: account, Email: name, Pool: true})
	if err != nil {
		return Pool{}, err
	}
	machine, err := r.addMachine(ctx, tx, Machine{Person: owner.ID, Computer: name})
	return Pool{Name: name, Account: account, Machine: machine, Seen: r.now().UTC()}, err
}

// RemovePool refuses a pool's token, and the keys of all its members, from now on.
func (r *Roll) RemovePool(ctx context.Context, account, name string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		pool, err := findPool(ctx, tx, account, name)
		if err != nil {
			return orMissing(err, "%s has no pool %.80q", account, name)
		}
		return r.remove(ctx, tx, Person{ID: pool.owner, Account: account, Email: name}, events.PoolClosed)
	})
}

// openPool returns the pool that a token stands for, unless it can no longer be used.
func (r *Roll) openPool(ctx context.Context, from store.Reader, token string) (Pool, error) {
	pool, err := store.One(ctx, from, scanPool, selectPools+`AND token_hash = $1`, tokenHash(token))
	if errors.Is(err, store.ErrNoRows) {
		return Pool{}, courtapi.Forbidden("no pool at this Court has that token: it may have been replaced, or the pool removed")
	} else if err == nil && !r.now().Before(pool.Lapses) {
		return Pool{}, courtapi.Forbidden("the token of the pool %[1]s has lapsed: `bailiff court pool add %[1]s` issues another", pool.Name)
	}
	return pool, err
}

// enrolInPool gives a key to the pool's agent of a's name, adding that agent if it is the first.
func (r *Roll) enrolInPool(ctx context.Context, tx store.Tx, a courtapi.Agent, owner Person, m Machine, key, sponsorKey string) error {
	id, err := store.Count(ctx, tx, `SELECT id FROM agents WHERE machine = $1 AND name = $2 AND revoked = 0`, m.ID, a.Name)
	if errors.Is(err, store.ErrNoRows) {
		a, err = r.addNamedAgent(ctx, tx, a, owner, m)
		id = a.ID
	}
	if err != nil {
		return err
	}
	// A key that was vouched for lapses with its sponsor's, or a member could keep itself in for ever.
	added := r.stamp()
	if sponsorKey != "" {
		if added, err = store.Count(ctx, tx, `SELECT added FROM agent_keys WHERE id = $1`, sponsorKey); err != nil {
			return err
		}
	}
	return run(ctx, tx, []any{key, id, added}, `INSERT INTO agent_keys VALUES ($1, $2, $3, 0)`)
}

func (r *Roll) sweepPoolKeys(ctx context.Context) error {
	const lapsed = ` FROM agent_keys WHERE added < $1 AND agent IN (SELECT id FROM agents WHERE machine IN (SELECT machine FROM pools))`
	before := r.now().Add(-MemberLapse).UnixMilli()
	// A write to the roll makes every replica look its callers up again, so it is made only if needed.
	if n, err := store.Count(ctx, r.db, `SELECT count(*)`+lapsed, before); err != nil || n == 0 {
		return err
	}
	return r.db.Write(ctx, func(tx store.Tx) error { return run(ctx, tx, []any{before}, `DELETE`+lapsed) })
}
