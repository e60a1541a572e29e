package roll

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Person is an operator's place in one account. One address can have a place
// in several, and no account can tell.
type Person struct {
	ID      int64  `json:"id"`
	Account string `json:"account"`
	Email   string `json:"email"` // for a pool, its name
	Name    string `json:"name,omitempty"`
	Prefix  string `json:"prefix"` // starts each of their agents' handles
	// Proven is false after open enrolment, where the address is only a claim.
	// Such a person is alone in an account, and cannot sign in.
	Proven   bool      `json:"proven"`
	Admin    bool      `json:"admin"` // may change the account's rules and people
	Added    time.Time `json:"added"`
	Accepted time.Time `json:"accepted,omitzero"` // when they first joined or signed in
	Removed  time.Time `json:"removed,omitzero"`
	Invited  bool      `json:"invited,omitempty"` // they have an open invitation
	Pool     bool      `json:"pool,omitempty"`    // this is no person, but the owner of a pool's one machine

	subject string // who they are at the single sign-on provider
}

// Member reports whether the person has taken up a place in the account, and still has it.
func (p Person) Member() bool { return !p.Accepted.IsZero() && p.Removed.IsZero() }

// HasAccess reports whether the person may sign in. An invitation gives access only while it is open.
func (p Person) HasAccess() bool { return p.Member() || p.Invited }

// selectPeople takes the time as $1.
const selectPeople = `SELECT people.id, account, email, people.name, prefix, proven, admin, added, accepted, removed, pool, subject,
	EXISTS (SELECT 1 FROM invitations WHERE invitations.person = people.id AND ` + invitationIsOpen + `) FROM people `

func scanPerson(row store.Row) (p Person, err error) {
	err = row.Scan(&p.ID, &p.Account, &p.Email, &p.Name, &p.Prefix, &p.Proven, &p.Admin,
		store.Time(&p.Added), store.Time(&p.Accepted), store.Time(&p.Removed), &p.Pool, &p.subject, &p.Invited)
	return p, err
}

// PersonByID finds a person of any account.
func (r *Roll) PersonByID(ctx context.Context, from store.Reader, id int64) (Person, error) {
	return store.One(ctx, from, scanPerson, selectPeople+`WHERE id = $2`, r.stamp(), id)
}

// places returns every place that an address was given, in one account or in any.
func (r *Roll) places(ctx context.Context, from store.Reader, account, email string) ([]Person, error) {
	email, err := address(email)
	if err != nil {
		return nil, err
	}
	return store.All(ctx, from, scanPerson, selectPeople+`WHERE email = $2 AND proven = 1 AND $3 IN ('*', account) ORDER BY account`,
		r.stamp(), email, account)
}

// place returns the one place that is meant by an address, or store.ErrNoRows.
// Where it has several, one that gives access is meant before one that does not.
func (r *Roll) place(ctx context.Context, from store.Reader, account, email string) (Person, error) {
	all, err := r.places(ctx, from, account, email)
	if err != nil {
		return Person{}, err
	}
	if slices.ContainsFunc(all, Person.HasAccess) {
		all = slices.DeleteFunc(all, func(p Person) bool { return !p.HasAccess() })
	}
	switch len(all) {
	case 0:
		return Person{}, store.ErrNoRows
	case 1:
		return all[0], nil
	}
	return Person{}, courtapi.Invalid("%s is in both %s and %s: choose one with --account", all[0].Email, all[0].Account, all[1].Account)
}

// Accounts lists the accounts that have people or rules.
func (r *Roll) Accounts(ctx context.Context) ([]string, error) {
	return store.All(ctx, r.db, store.Value[string], `SELECT account FROM people UNION SELECT account FROM company_rules ORDER BY account`)
}

// People lists an account's people, whether or not they still have access. Pools are not people.
func (r *Roll) People(ctx context.Context, account string) ([]Person, error) {
	return store.All(ctx, r.db, scanPerson, selectPeople+`WHERE $2 IN ('*', account) AND pool = 0 ORDER BY account, email, id`, r.stamp(), account)
}

// Person finds the person who was invited or approved under an address.
func (r *Roll) Person(ctx context.Context, account, email string) (Person, error) {
	p, err := r.place(ctx, r.db, account, email)
	return p, orMissing(err, notInvited, email)
}

const notInvited = "nobody with the address %.80q was invited or approved"

// findOrAdd returns the place that p's address has in p's account, making one
// that gives no access yet if there is none. With no account, a known person
// stays in theirs and a new one joins the default.
func (r *Roll) findOrAdd(ctx context.Context, tx store.Tx, p Person) (Person, error) {
	known, err := r.place(ctx, tx, cmp.Or(p.Account, Any), p.Email)
	switch {
	case errors.Is(err, store.ErrNoRows):
		p.Proven = true
		if p.Account == "" || p.Account == Any {
			p.Account = DefaultAccount
		}
		return r.addPerson(ctx, tx, p)
	case err != nil:
		return Person{}, err
	case p.Prefix != "" && p.Prefix != known.Prefix:
		return Person{}, courtapi.Invalid("%s already has the prefix %q", known.Email, known.Prefix)
	case known.HasAccess():
		return known, nil
	}
	// Whatever an earlier invitation offered ended with it.
	known.Admin = false
	return known, run(ctx, tx, []any{known.ID}, `UPDATE people SET admin = 0 WHERE id = $1`)
}

func (r *Roll) addPerson(ctx context.Context, tx store.Tx, p Person) (_ Person, err error) {
	if !p.Pool {
		if p.Email, err = address(p.Email); err != nil {
			return p, err
		}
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
	_, err = tx.Exec(ctx, `INSERT INTO people (id, account, email, name, prefix, proven, pool, added, admin, removed)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, 0)`,
		p.ID, p.Account, p.Email, p.Name, p.Prefix, store.Flag(p.Proven), store.Flag(p.Pool), p.Added.UnixMilli())
	return p, err
}

// accept makes a member of someone who has joined, signed in or been approved.
func (r *Roll) accept(ctx context.Context, tx store.Tx, person int64) error {
	return run(ctx, tx, []any{person, r.stamp()}, `UPDATE people SET accepted = $2, removed = 0 WHERE id = $1 AND (accepted = 0 OR removed <> 0)`)
}

// SetAdmin gives or takes the right to change an account's rules and people.
func (r *Roll) SetAdmin(ctx context.Context, account, email string, admin bool) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		p, err := r.place(ctx, tx, account, email)
		if err == nil && !p.HasAccess() {
			err = store.ErrNoRows
		}
		if err != nil {
			return orMissing(err, notInvited, email)
		}
		// From now on it does not rest on an invitation, so withdrawing one does not undo it.
		if err := run(ctx, tx, []any{p.ID}, `UPDATE invitations SET promotes = 0 WHERE person = $1`); err != nil {
			return err
		}
		return r.setAdmin(ctx, tx, p, admin)
	})
}

func (r *Roll) setAdmin(ctx context.Context, tx store.Tx, p Person, admin bool) error {
	if p.Admin == admin {
		return nil
	}
	if err := run(ctx, tx, []any{p.ID, store.Flag(admin)}, `UPDATE people SET admin = $2 WHERE id = $1`); err != nil {
		return err
	}
	kind := events.Demoted
	if admin {
		kind = events.Promoted
	}
	return r.log(ctx, tx, events.Event{Account: p.Account, Kind: kind, Subject: p.Email})
}

// Remove revokes all of a person's machines, invitations and unused approvals,
// and signs them out. What they lodged stays.
func (r *Roll) Remove(ctx context.Context, account, email string) error {
	email, err := address(email)
	if err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx store.Tx) error {
		people, err := store.All(ctx, tx, scanPerson, selectPeople+`WHERE email = $2 AND $3 IN ('*', account)`, r.stamp(), email, account)
		if err == nil && len(people) == 0 {
			err = courtapi.NotFound("%s is not on the roll", email)
		}
		for i := 0; err == nil && i < len(people); i++ {
			err = r.remove(ctx, tx, people[i], events.Removed)
		}
		return err
	})
}

func (r *Roll) remove(ctx context.Context, tx store.Tx, p Person, kind events.Kind) error {
	err := run(ctx, tx, []any{p.ID, r.stamp()},
		`UPDATE people SET removed = $2, admin = 0, subject = '' WHERE id = $1`,
		`UPDATE machines SET revoked = $2 WHERE revoked = 0 AND person = $1`,
		`UPDATE agents SET revoked = $2 WHERE revoked = 0 AND machine IN (SELECT id FROM machines WHERE person = $1)`,
		`UPDATE invitations SET withdrawn = $2 WHERE withdrawn = 0 AND person = $1`,
		`UPDATE approvals SET lapses = $2 WHERE lapses > $2 AND person = $1`,
		`DELETE FROM sign_ins WHERE person = $1 OR lapses < $2`)
	if err != nil {
		return err
	}
	return r.log(ctx, tx, events.Event{Account: p.Account, Kind: kind, Subject: p.Email})
}
