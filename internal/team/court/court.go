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
	"time"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Module is a part of the Court that another package provides. Each field is optional.
type Module struct {
	Schema store.Schema
	Routes func(*Court) []Route
	// Tick is called every minute by each replica of a served Court, and never by an embedded one.
	Tick func(context.Context, *Court) error
}

// Options say how a Court runs. Only Database is required.
type Options struct {
	Database string // an SQLite file or a PostgreSQL URL
	Dir      string // for a module's own files: the server's data folder, or the machine's home
	// Key signs for the Court. Without it, the Court makes one and keeps it in
	// the database, where every replica finds it.
	Key     courtapi.Key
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
}

// DefaultWriteAllowance is far above what a busy agent lodges, and lets a week's backlog through in minutes.
const DefaultWriteAllowance = 1200

// Court is an open Court.
type Court struct {
	Options
	DB       store.DB
	Register *register.Register
	Roll     *roll.Roll
	Signer   note.Signer
	// PublicKey is what machines pin, in the signed-note verifier form.
	PublicKey string

	handler    func() *http.ServeMux
	nonces     store.Group[*nonce]
	holders    sync.Map // of a key's id to its holder
	allowances allowances
	metrics    metrics
}

var schema = store.Schema{Name: "court", Steps: []string{`
CREATE TABLE court_keys (id BIGINT PRIMARY KEY, public TEXT NOT NULL, private TEXT NOT NULL);
CREATE TABLE court_address (id BIGINT PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE nonces (id BIGINT PRIMARY KEY, created BIGINT NOT NULL);
`}}

// Schemas returns all the tables of a Court with the given modules.
func Schemas(modules []Module) []store.Schema {
	all := []store.Schema{schema, register.Schema, roll.Schema, law.Schema, witnessSchema}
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
	c := &Court{Options: o, DB: db, Roll: roll.New(db, o.Now)}
	if err := c.loadKey(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	c.Register = register.New(db, c.Signer, o.Now)
	c.handler, c.nonces.Run = sync.OnceValue(c.newMux), c.keepNonces
	return c, nil
}

// Close closes the database.
func (c *Court) Close() error { return c.DB.Close() }

// Law returns every version of the Court's instruments.
func (c *Court) Law(ctx context.Context) (law.Book, error) { return law.Load(ctx, c.DB) }

// StoredKey returns the public key that a database's register is signed with,
// and the private key if the database keeps it.
func StoredKey(ctx context.Context, from store.Reader) (public, private string, err error) {
	public, err = store.One(ctx, from, func(row store.Row) (key string, err error) {
		err = row.Scan(&key, &private)
		return key, err
	}, `SELECT public, private FROM court_keys`)
	return public, private, err
}

// loadKey settles which key signs. A database has one for life, so that replicas cannot disagree.
func (c *Court) loadKey(ctx context.Context) error {
	public, private, err := StoredKey(ctx, c.DB)
	if errors.Is(err, store.ErrNoRows) {
		if err := c.storeKey(ctx); err != nil {
			return err
		}
		public, private, err = StoredKey(ctx, c.DB)
	}
	if err != nil {
		return err
	}
	if c.Key == nil && private == "" {
		return errors.New("this Court keeps its key outside its database: name the file with --key")
	} else if c.Key == nil {
		if c.Key, err = courtapi.ParseKey("the key in the Court's database", private); err != nil {
			return err
		}
	}
	if c.Signer, c.PublicKey, err = c.Key.AsCourt(); err == nil && c.PublicKey != public {
		return fmt.Errorf("the register in this database is signed by %s, and the key given is that of %s", courtapi.Origin(public), c.Signer.Name())
	}
	return err
}

func (c *Court) storeKey(ctx context.Context) error {
	key, private := c.Key, ""
	if key == nil {
		key = courtapi.NewKey()
		private = key.Text()
	}
	_, public, err := key.AsCourt()
	if err != nil {
		return err
	}
	return c.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO court_keys VALUES (1, $1, $2) ON CONFLICT DO NOTHING`, public, private)
		return err
	})
}

// Tick does the Court's housekeeping, and each module's.
func (c *Court) Tick(ctx context.Context) error {
	c.allowances.sweep(c.Now())
	err := errors.Join(c.Roll.Sweep(ctx), c.sweepNonces(ctx))
	for _, m := range c.Modules {
		if m.Tick != nil {
			err = errors.Join(err, m.Tick(ctx, c))
		}
	}
	return err
}
