package roll

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
)

// Machine is one install of one person.
type Machine struct {
	ID         int64     `json:"id"`
	Person     int64     `json:"person"`
	Email      string    `json:"email"`
	Account    string    `json:"account"`
	Computer   string    `json:"computer"`
	Invitation string    `json:"invitation,omitempty"`
	Approval   string    `json:"approval,omitempty"`
	Joined     time.Time `json:"joined"`
	Seen       time.Time `json:"seen"` // when it last asked for its rules
	Revoked    time.Time `json:"revoked,omitzero"`
	Pool       bool      `json:"pool,omitempty"` // it stands for all the members of the pool that Email names
}

// String names the machine for a person.
func (m Machine) String() string {
	if m.Pool {
		return "the pool " + m.Email
	}
	return fmt.Sprintf("%s of %s (machine %d)", m.Computer, m.Email, m.ID)
}

const selectMachines = `SELECT machines.id, person, email, account, computer, invitation, approval, joined, seen, revoked, pool
	FROM machines JOIN people ON people.id = person `

func scanMachine(row store.Row) (m Machine, err error) {
	err = row.Scan(&m.ID, &m.Person, &m.Email, &m.Account, &m.Computer, &m.Invitation, &m.Approval,
		store.Time(&m.Joined), store.Time(&m.Seen), store.Time(&m.Revoked), &m.Pool)
	return m, err
}

// FindMachine returns one of an account's machines.
func FindMachine(ctx context.Context, from store.Reader, account string, id int64) (Machine, error) {
	m, err := store.One(ctx, from, scanMachine, selectMachines+`WHERE machines.id = $1 AND $2 IN ('*', account)`, id, account)
	return m, orMissing(err, "there is no machine %d", id)
}

// addMachine puts a machine on the roll, and returns its id.
func (r *Roll) addMachine(ctx context.Context, tx store.Tx, m Machine) (int64, error) {
	id, err := nextID(ctx, tx, "machines")
	if err != nil {
		return 0, err
	}
	err = run(ctx, tx, []any{id, m.Person, m.Computer, m.Invitation, m.Approval, r.stamp()},
		`INSERT INTO machines VALUES ($1, $2, $3, $4, $5, $6, $6, 0)`)
	return id, errors.Join(err, r.accept(ctx, tx, m.Person))
}

// Machines lists an account's machines.
func (r *Roll) Machines(ctx context.Context, account string) ([]Machine, error) {
	return store.All(ctx, r.db, scanMachine, selectMachines+`WHERE $1 IN ('*', account) ORDER BY account, email, machines.id`, account)
}

// Saw notes that a machine was in touch. A busy one asks for its rules several times a minute, so not each time.
func (r *Roll) Saw(ctx context.Context, machine int64) error {
	seen, err := store.Count(ctx, r.db, `SELECT seen FROM machines WHERE id = $1`, machine)
	if err != nil || r.now().Sub(time.UnixMilli(seen)).Abs() < time.Minute {
		return err
	}
	return r.db.Note(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{machine, r.stamp()}, `UPDATE machines SET seen = $2 WHERE id = $1`)
	})
}

// RevokeMachine revokes every agent of a machine, so that none is left to vouch for another.
func (r *Roll) RevokeMachine(ctx context.Context, account string, id int64) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		m, err := FindMachine(ctx, tx, account, id)
		if err != nil {
			return err
		}
		err = run(ctx, tx, []any{id, r.stamp()},
			`UPDATE machines SET revoked = $2 WHERE revoked = 0 AND id = $1`, `UPDATE agents SET revoked = $2 WHERE revoked = 0 AND machine = $1`)
		if err != nil {
			return err
		}
		return r.log(ctx, tx, events.Event{Account: m.Account, Kind: events.MachineRevoked, Subject: m.String()})
	})
}
