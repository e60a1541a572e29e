package roll

import (
	"context"
	"errors"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Person is an operator.
type Person struct {
	ID      int64  `json:"id"`
	Account string `json:"account"`
	Email   string `json:"email"`
	Name    string `json:"name,omitempty"`
	Prefix  string `json:"prefix"` // starts each of their agents' handles
	// Proven is false after open enrolment, where the address is only a claim.
	// Such a person is alone in an account, and cannot sign in.
	Proven  bool      `json:"proven"`
	Admin   bool      `json:"admin"` // may change the account's rules and people
	Added   time.Time `json:"added"`
	Removed time.Time `json:"removed,omitzero"`
}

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
}

const selectPeople = `SELECT people.id, account, email, people.name, prefix, proven, admin, added, removed FROM people `

func scanPerson(row store.Row) (p Person, err error) {
	err = row.Scan(&p.ID, &p.Account, &p.Email, &p.Name, &p.Prefix, &p.Proven, &p.Admin, store.Time(&p.Added), store.Time(&p.Removed))
	return p, err
}

func personByID(ctx context.Context, from store.Reader, id int64) (Person, error) {
	return store.One(ctx, from, scanPerson, selectPeople+`WHERE id = $1`, id)
}

func provenPerson(ctx context.Context, from store.Reader, account, email string) (Person, error) {
	email, err := address(email)
	if err != nil {
		return Person{}, err
	}
	return store.One(ctx, from, scanPerson, selectPeople+`WHERE email = $1 AND proven = 1 AND $2 IN ('*', account)`, email, account)
}

// Accounts lists the accounts that have people or rules.
func (r *Roll) Accounts(ctx context.Context) ([]string, error) {
	return store.All(ctx, r.db, store.Value[string], `SELECT account FROM people UNION SELECT account FROM company_rules ORDER BY account`)
}

// People lists an account's people.
func (r *Roll) People(ctx context.Context, account string) ([]Person, error) {
	return store.All(ctx, r.db, scanPerson, selectPeople+`WHERE $1 IN ('*', account) ORDER BY account, email, id`, account)
}

// Person finds the person who was invited or approved under an address.
func (r *Roll) Person(ctx context.Context, account, email string) (Person, error) {
	p, err := provenPerson(ctx, r.db, account, email)
	return p, orMissing(err, "nobody with the address %.80q was invited or approved", email)
}

// admit finds the person with p's address, restoring them if they were removed, or adds p.
// With no account, a known person stays in theirs and a new one joins the default.
func (r *Roll) admit(ctx context.Context, tx store.Tx, p Person) (Person, error) {
	known, err := provenPerson(ctx, tx, Any, p.Email)
	switch {
	case errors.Is(err, store.ErrNoRows):
		p.Proven = true
		if p.Account == "" || p.Account == Any {
			p.Account = DefaultAccount
		}
		return r.addPerson(ctx, tx, p)
	case err != nil:
		return Person{}, err
	case p.Account != "" && p.Account != Any && p.Account != known.Account:
		return Person{}, courtapi.Forbidden("%s belongs to another account", known.Email)
	case p.Prefix != "" && p.Prefix != known.Prefix:
		return Person{}, courtapi.Invalid("%s already has the prefix %q", known.Email, known.Prefix)
	}
	known.Admin, known.Removed = known.Admin || p.Admin, time.Time{}
	_, err = tx.Exec(ctx, `UPDATE people SET admin = $2, removed = 0 WHERE id = $1`, known.ID, store.Flag(known.Admin))
	return known, err
}

func (r *Roll) addPerson(ctx context.Context, tx store.Tx, p Person) (_ Person, err error) {
	if p.Email, err = address(p.Email); err != nil {
		return p, err
	}
	if err := checkAccount(p.Account); err != nil {
		return p, err
	}
	if p.Prefix, err = freePrefix(ctx, tx, p.Prefix, p.Email, p.Account); err != nil {
		return p, err
	}
	if p.ID, err = nextID(ctx, tx, "people"); err != nil {
		return p, err
	}
	p.Name, p.Added = plain.Line(p.Name, 200), r.now()
	_, err = tx.Exec(ctx, `INSERT INTO people VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0)`,
		p.ID, p.Account, p.Email, p.Name, p.Prefix, store.Flag(p.Proven), store.Flag(p.Admin), p.Added.UnixMilli())
	return p, err
}

// SetAdmin gives or takes the right to change an account's rules and people.
func (r *Roll) SetAdmin(ctx context.Context, account, email string, admin bool) error {
	p, err := r.Person(ctx, account, email)
	if err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{p.ID, store.Flag(admin)}, `UPDATE people SET admin = $2 WHERE id = $1`)
	})
}

// Remove revokes all of a person's machines, invitations and unused approvals,
// and signs them out. What they lodged stays.
func (r *Roll) Remove(ctx context.Context, account, email string) error {
	email, err := address(email)
	if err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx store.Tx) error {
		ids, err := store.All(ctx, tx, store.Value[int64], `SELECT id FROM people WHERE email = $1 AND $2 IN ('*', account)`, email, account)
		if err != nil {
			return err
		} else if len(ids) == 0 {
			return courtapi.NotFound("%s is not on the roll", email)
		}
		return run(ctx, tx, []any{ids, r.stamp()},
			`UPDATE people SET removed = $2, admin = 0 WHERE id IN LIST($1)`,
			`UPDATE machines SET revoked = $2 WHERE revoked = 0 AND person IN LIST($1)`,
			`UPDATE agents SET revoked = $2 WHERE revoked = 0 AND machine IN (SELECT id FROM machines WHERE person IN LIST($1))`,
			`UPDATE invitations SET withdrawn = $2 WHERE withdrawn = 0 AND person IN LIST($1)`,
			`UPDATE approvals SET lapses = $2 WHERE lapses > $2 AND person IN LIST($1)`,
			`DELETE FROM sign_ins WHERE person IN LIST($1) OR lapses < $2`)
	})
}

// Machines lists an account's machines.
func (r *Roll) Machines(ctx context.Context, account string) ([]Machine, error) {
	return store.All(ctx, r.db, func(row store.Row) (m Machine, err error) {
		err = row.Scan(&m.ID, &m.Person, &m.Email, &m.Account, &m.Computer, &m.Invitation, &m.Approval,
			store.Time(&m.Joined), store.Time(&m.Seen), store.Time(&m.Revoked))
		return m, err
	}, `SELECT machines.id, person, email, account, computer, invitation, approval, joined, seen, revoked
		FROM machines JOIN people ON people.id = person WHERE $1 IN ('*', account) ORDER BY account, email, machines.id`, account)
}

// Saw notes that a machine was in touch.
func (r *Roll) Saw(ctx context.Context, machine int64) error {
	return r.db.Note(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{machine, r.stamp()}, `UPDATE machines SET seen = $2 WHERE id = $1`)
	})
}

// RevokeMachine revokes every agent of a machine, so that none is left to vouch for another.
func (r *Roll) RevokeMachine(ctx context.Context, account string, machine int64) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		if _, err := store.Count(ctx, tx, `SELECT person FROM machines JOIN people ON people.id = person WHERE machines.id = $1 AND $2 IN ('*', account)`,
			machine, account); err != nil {
			return orMissing(err, "there is no machine %d", machine)
		}
		return run(ctx, tx, []any{machine, r.stamp()},
			`UPDATE machines SET revoked = $2 WHERE revoked = 0 AND id = $1`, `UPDATE agents SET revoked = $2 WHERE revoked = 0 AND machine = $1`)
	})
}
