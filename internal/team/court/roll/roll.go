// Package roll is who the Court knows. An account has people, a person has
// machines, and a machine has agents, each with a handle and a key.
//
// Every function that takes an account acts only within it. The Registrar, who
// runs the Court, passes [Any].
package roll

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// Any stands for every account.
const Any = "*"

// DefaultAccount is the account of a Court that serves one team.
const DefaultAccount = "team"

// Registrar is how the person who runs the Court is named in its records.
const Registrar = events.Registrar

// Schema is the roll's tables.
var Schema = store.Schema{Name: "roll", Steps: []string{`
CREATE TABLE roll_edition (id BIGINT PRIMARY KEY, edition BIGINT NOT NULL);
CREATE TABLE people (
	id BIGINT PRIMARY KEY, account TEXT NOT NULL, email TEXT NOT NULL, name TEXT NOT NULL, prefix TEXT NOT NULL,
	proven BIGINT NOT NULL, admin BIGINT NOT NULL, added BIGINT NOT NULL, removed BIGINT NOT NULL);
CREATE INDEX people_by_email ON people (email);
CREATE TABLE machines (
	id BIGINT PRIMARY KEY, person BIGINT NOT NULL, computer TEXT NOT NULL, invitation TEXT NOT NULL, approval TEXT NOT NULL,
	joined BIGINT NOT NULL, seen BIGINT NOT NULL, revoked BIGINT NOT NULL);
CREATE TABLE agents (
	id BIGINT PRIMARY KEY, machine BIGINT NOT NULL, name TEXT NOT NULL, handle TEXT NOT NULL,
	sponsor BIGINT NOT NULL, vouched BIGINT NOT NULL, enrolled BIGINT NOT NULL, revoked BIGINT NOT NULL);
CREATE INDEX agents_by_machine ON agents (machine);
CREATE TABLE agent_keys (id TEXT PRIMARY KEY, agent BIGINT NOT NULL, added BIGINT NOT NULL, retired BIGINT NOT NULL);
CREATE TABLE handles (handle TEXT PRIMARY KEY, agent BIGINT NOT NULL, issued BIGINT NOT NULL);
CREATE TABLE reserved_names (name TEXT PRIMARY KEY, account TEXT NOT NULL);
CREATE TABLE invitations (
	id TEXT PRIMARY KEY, token_hash TEXT NOT NULL UNIQUE, person BIGINT NOT NULL, invited_by TEXT NOT NULL, purpose TEXT NOT NULL,
	capacity BIGINT NOT NULL, used BIGINT NOT NULL, issued BIGINT NOT NULL, lapses BIGINT NOT NULL, withdrawn BIGINT NOT NULL);
CREATE TABLE approvals (
	code TEXT PRIMARY KEY, key_id TEXT NOT NULL, computer TEXT NOT NULL, email TEXT NOT NULL, state TEXT NOT NULL,
	person BIGINT NOT NULL, decided_by TEXT NOT NULL, lines TEXT NOT NULL, lapses BIGINT NOT NULL);
CREATE TABLE company_rules (
	account TEXT NOT NULL, version BIGINT NOT NULL, lines TEXT NOT NULL, note TEXT NOT NULL, set_by TEXT NOT NULL, at BIGINT NOT NULL,
	PRIMARY KEY (account, version));
CREATE TABLE sign_ins (token_hash TEXT PRIMARY KEY, kind TEXT NOT NULL, person BIGINT NOT NULL, lapses BIGINT NOT NULL);
`, acceptanceStep, poolTables}}

// acceptanceStep tells a member from someone who was only invited. In a database
// from before it, everyone stays a member but those who have no machine and
// whose invitations were all withdrawn.
const acceptanceStep = `
ALTER TABLE people ADD COLUMN accepted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE invitations ADD COLUMN admits BIGINT NOT NULL DEFAULT 0;
ALTER TABLE invitations ADD COLUMN promotes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE approvals ADD COLUMN source TEXT NOT NULL DEFAULT '';
CREATE INDEX invitations_by_person ON invitations (person);
CREATE INDEX machines_by_person ON machines (person);
CREATE INDEX approvals_by_key ON approvals (key_id);
CREATE INDEX approvals_waiting ON approvals (state, source, lapses);
UPDATE people SET accepted = added
	WHERE id IN (SELECT person FROM machines UNION SELECT person FROM approvals UNION SELECT person FROM invitations WHERE withdrawn = 0);
UPDATE people SET admin = 0 WHERE accepted = 0;
UPDATE invitations SET admits = 1 WHERE person NOT IN (SELECT person FROM machines UNION SELECT person FROM approvals);
`

// Roll is the roll in one database.
type Roll struct {
	db  store.DB
	now func() time.Time
}

// New returns the roll in db.
func New(db store.DB, now func() time.Time) *Roll { return &Roll{editions{db}, now} }

// editions counts each write to the roll.
type editions struct{ store.DB }

func (e editions) Write(ctx context.Context, change func(store.Tx) error) error {
	return e.DB.Write(ctx, func(tx store.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return run(ctx, tx, nil, `INSERT INTO roll_edition VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET edition = roll_edition.edition + 1`)
	})
}

// Edition returns a number that changes whenever the roll does. What was read
// from the roll after that call holds for as long as it returns the same.
func Edition(ctx context.Context, from store.Reader) (int64, error) {
	return store.Count(ctx, from, `SELECT coalesce(max(edition), 0) FROM roll_edition`)
}

func (r *Roll) stamp() int64 { return r.now().UnixMilli() }

// log adds an event to the transaction that makes its change.
func (r *Roll) log(ctx context.Context, tx store.Tx, e events.Event) error {
	e.Time = r.now()
	return events.Add(ctx, tx, e)
}

// Sweep forgets the sign-ins, the unanswered approvals and the keys of pools' members that have lapsed.
func (r *Roll) Sweep(ctx context.Context) error {
	err := r.db.Note(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{r.stamp()},
			`DELETE FROM sign_ins WHERE lapses < $1`, `DELETE FROM approvals WHERE lapses < $1 AND state <> 'approved'`)
	})
	return errors.Join(err, r.sweepPoolKeys(ctx))
}

// run runs statements that take the same arguments.
func run(ctx context.Context, tx store.Tx, args []any, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// write is DB.Write for a change that has a result.
func write[T any](ctx context.Context, db store.DB, change func(store.Tx) (T, error)) (result T, err error) {
	err = db.Write(ctx, func(tx store.Tx) error {
		result, err = change(tx)
		return err
	})
	return result, err
}

func nextID(ctx context.Context, tx store.Tx, table string) (int64, error) {
	return store.Count(ctx, tx, `SELECT coalesce(max(id), 0) + 1 FROM `+table)
}

// orMissing gives a row that was not found its message.
func orMissing(err error, format string, args ...any) error {
	if errors.Is(err, store.ErrNoRows) {
		return courtapi.NotFound(format, args...)
	}
	return err
}

// newToken returns a secret, and the hash under which it is stored.
func newToken() (token, hash string) {
	token = strings.ToLower(rand.Text())
	return token, tokenHash(token)
}

func tokenHash(token string) string {
	return record.Sum([]byte(strings.ToLower(strings.TrimSpace(token)))).String()
}
