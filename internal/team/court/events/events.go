// Package events is the Court's log of who changed what: people, machines,
// rules, matters and keys. An event is written in the transaction that makes
// the change, so the server and the Registrar's commands share one log.
package events

import (
	"cmp"
	"context"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/store"
)

// Schema is the log's table.
var Schema = store.Schema{Name: "events", Steps: []string{`
CREATE TABLE events (
	id BIGINT PRIMARY KEY, at BIGINT NOT NULL, account TEXT NOT NULL, kind TEXT NOT NULL,
	actor TEXT NOT NULL, subject TEXT NOT NULL, detail TEXT NOT NULL);
CREATE INDEX events_by_kind ON events (account, kind, id);
CREATE INDEX events_by_time ON events (at);
`}}

// Kind says what happened. Exporters show these names, so they never change.
type Kind string

// The kinds of event.
const (
	Invited          Kind = "person.invited"
	Uninvited        Kind = "person.invitation_withdrawn"
	SignedIn         Kind = "person.signed_in"
	Promoted         Kind = "person.promoted"
	Demoted          Kind = "person.demoted"
	Removed          Kind = "person.removed"
	MachineApproved  Kind = "machine.approved"
	MachineJoined    Kind = "machine.joined"
	MachineLeft      Kind = "machine.left"
	MachineRevoked   Kind = "machine.revoked"
	MachineUnguarded Kind = "machine.unguarded"
	MachineGuarded   Kind = "machine.guarded"
	AgentRevoked     Kind = "agent.revoked"
	PoolOpened       Kind = "pool.token_issued"
	PoolClosed       Kind = "pool.removed"
	RulesChanged     Kind = "rules.changed"
	ChainConflict    Kind = "chain.conflict"
	ChainReplaced    Kind = "chain.replaced"
	MatterOpened     Kind = "matter.opened"
	MatterJudged     Kind = "matter.judged"
	MatterDismissed  Kind = "matter.dismissed"
	KeyRotated       Kind = "key.rotated"
	KeyRetired       Kind = "key.retired"
)

// Registrar is how the person who runs the Court is named in its records.
const Registrar = "the Registrar"

// Event is one change.
type Event struct {
	ID      int64     `json:"id"`
	Time    time.Time `json:"time"`
	Account string    `json:"account,omitempty"` // empty for what concerns the whole Court
	Kind    Kind      `json:"kind"`
	By      string    `json:"by"`
	Subject string    `json:"subject"`
	Detail  string    `json:"detail,omitempty"`
}

type actorKey struct{}

// By returns a context whose changes are put down to actor. Without one, they are the Registrar's.
func By(ctx context.Context, actor string) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// Add logs an event. tx must come from DB.Write, whose turns keep the ids in order.
func Add(ctx context.Context, tx store.Tx, e Event) error {
	actor, _ := ctx.Value(actorKey{}).(string)
	id, err := store.Count(ctx, tx, `SELECT coalesce(max(id), 0) + 1 FROM events`)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		id, e.Time.UnixMilli(), e.Account, string(e.Kind), cmp.Or(e.By, actor, Registrar), e.Subject, plain.Line(e.Detail, 500))
	return err
}

const selectEvents = `SELECT id, at, account, kind, actor, subject, detail FROM events `

func scan(row store.Row) (e Event, err error) {
	err = row.Scan(&e.ID, store.Time(&e.Time), &e.Account, &e.Kind, &e.By, &e.Subject, &e.Detail)
	return e, err
}

// After returns the events that follow the one with the given id, oldest first.
func After(ctx context.Context, from store.Reader, id, limit int64) ([]Event, error) {
	return store.All(ctx, from, scan, selectEvents+`WHERE id > $1 ORDER BY id LIMIT $2`, id, limit)
}

// Latest returns an account's last events, newest first. The account "*" is every one.
func Latest(ctx context.Context, from store.Reader, account string, limit int64) ([]Event, error) {
	return store.All(ctx, from, scan, selectEvents+`WHERE $1 IN ('*', account) ORDER BY id DESC LIMIT $2`, account, limit)
}

// Since returns an account's last events of one kind that are no older than a time, newest first.
func Since(ctx context.Context, from store.Reader, account string, kind Kind, since time.Time, limit int64) ([]Event, error) {
	return store.All(ctx, from, scan, selectEvents+`WHERE account = $1 AND kind = $2 AND at >= $3 ORDER BY id DESC LIMIT $4`,
		account, string(kind), since.UnixMilli(), limit)
}

// Forget deletes the events before a time. The last one stays, so that no id is used twice.
func Forget(ctx context.Context, db store.DB, before time.Time) error {
	return db.Note(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM events WHERE at < $1 AND id < (SELECT max(id) FROM events)`, before.UnixMilli())
		return err
	})
}
