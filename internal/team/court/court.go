// Package court is the Court as a service: the register, the roll and the law
// behind one table of routes. The same handler serves a team over HTTP, and one
// machine in-process.
package court

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
)

// Module is a part of the Court that another package provides. Each field is optional.
type Module struct {
	Schema store.Schema
	Routes func(*Court) []Route
	// Tick is called every minute by each replica of a served Court, and never by an embedded one.
	Tick func(context.Context, *Court) error
	// Metrics returns what the module adds to /metrics. With named, they may name accounts, models and rules.
	Metrics func(ctx context.Context, c *Court, named bool) ([]Metric, error)
}

// Options say how a Court runs. Only Database is required.
type Options struct {
	Database string // an SQLite file or a PostgreSQL URL
	Dir      string // for a module's own files: the server's data folder, or the machine's home
	// KeyFile holds the keys that sign for the Court, and is made if missing. Without
	// it, the Court keeps them in the database, where every replica finds them.
	KeyFile string
	Modules []Module
	Now     func() time.Time
	Log     *slog.Logger

	// Embedded is for a Court that one machine calls in-process. It enrols any
	// key, and needs no guard against replay or excess.
	Embedded       bool
	OpenEnrolment  bool
	PublicEntries  bool   // serve the register's leaves to anyone, beside its hashes
	RequireWitness bool   // refuse what a session lodges until its Clerk has attested it
	WriteAllowance int    // for each agent, a minute, on each replica
	URL            string // where people reach it, for links
	Mail           Mailer
	MetricsToken   string // whoever sends it is shown metrics that name accounts, models and rules
	Retention      Retention
}

// Retention says how long things are kept. Zero is for ever. The register is never pruned.
type Retention struct {
	Counts   time.Duration // the fleet's daily counts, and the Court's events
	Matters  time.Duration // matters that are over, with the lines that they cite
	Machines time.Duration // on the machines: the lines and replies of sessions that have ended
}

// DefaultWriteAllowance is far above what a busy agent lodges, and lets a week's backlog through in minutes.
const DefaultWriteAllowance = 1200

// Court is an open Court.
type Court struct {
	Options
	DB       store.DB
	Register *register.Register
	Roll     *roll.Roll
	// Origin is the name in each of the Court's keys, and the tag of every request signed for it.
	Origin string

	keyring     atomic.Pointer[Keyring]
	handler     func() *http.ServeMux
	nonces      store.Group[*nonce]
	holders     sync.Map // of a key's id to its holder
	allowances  allowances
	strangerLog *rate.Limiter // of the lines logged about callers that are not on the roll
	metrics     metrics
	public      publicMetrics
}

var schema = store.Schema{Name: "court", Steps: []string{`
CREATE TABLE court_keys (id BIGINT PRIMARY KEY, public TEXT NOT NULL, private TEXT NOT NULL);
CREATE TABLE court_address (id BIGINT PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE nonces (id BIGINT PRIMARY KEY, created BIGINT NOT NULL);
`, `
ALTER TABLE court_keys ADD COLUMN succession TEXT NOT NULL DEFAULT '';
ALTER TABLE court_keys ADD COLUMN retired BIGINT NOT NULL DEFAULT 0;
`}}

// Schemas returns all the tables of a Court with the given modules.
func Schemas(modules []Module) []store.Schema {
	all := []store.Schema{schema, register.Schema, roll.Schema, law.Schema, witnessSchema, events.Schema}
	for _, m := range modules {
		all = append(all, m.Schema)
	}
	return all
}

// Open opens the Court in a database, making or upgrading its tables if need be.
func Open(ctx context.Context, o Options) (*Court, error) {
	if o.Now == nil {
		o.Now = time.Now
	}
	o.Log, o.WriteAllowance = cmp.Or(o.Log, slog.New(slog.DiscardHandler)), cmp.Or(o.WriteAllowance, DefaultWriteAllowance)
	db, err := store.Open(ctx, o.Database, Schemas(o.Modules)...)
	if err != nil {
		return nil, fmt.Errorf("the Court's database: %w", err)
	}
	c := &Court{Options: o, DB: db, Roll: roll.New(db, o.Now), strangerLog: rate.NewLimiter(rate.Every(6*time.Second), 20)}
	if err := c.openKeys(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	c.Register = register.New(db, c.signers, o.Now)
	c.handler, c.nonces.Run = sync.OnceValue(c.newMux), c.keepNonces
	return c, nil
}

// Close closes the database.
func (c *Court) Close() error { return c.DB.Close() }

// Law returns every version of the Court's instruments.
func (c *Court) Law(ctx context.Context) (law.Book, error) { return law.Load(ctx, c.DB) }

// Tick does the Court's housekeeping, and each module's.
func (c *Court) Tick(ctx context.Context) error {
	c.allowances.sweep(c.Now())
	c.holders.Clear() // or the keys of a pool's members would pile up
	err := errors.Join(c.Roll.Sweep(ctx), c.sweepNonces(ctx))
	if c.Retention.Counts > 0 {
		err = errors.Join(err, events.Forget(ctx, c.DB, c.Now().Add(-c.Retention.Counts)))
	}
	for _, m := range c.Modules {
		if m.Tick != nil {
			err = errors.Join(err, m.Tick(ctx, c))
		}
	}
	return err
}
