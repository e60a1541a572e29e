package roll

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// The defaults of an invitation.
const (
	DefaultCapacity = 3
	DefaultLapse    = 7 * 24 * time.Hour
)

// Invite is what an invitation says. Only Email is required.
type Invite struct {
	Email, Name string
	Account     string
	Prefix      string
	Admin       bool
	By, Purpose string
	Capacity    int64 // in computers
	Lapse       time.Duration
}

const selectInvitations = `SELECT invitations.id, email, name, account, prefix, invited_by, purpose, capacity, used, lapses, withdrawn
	FROM invitations JOIN people ON people.id = person `

func scanInvitation(row store.Row) (i courtapi.Invitation, err error) {
	err = row.Scan(&i.ID, &i.Email, &i.Name, &i.Account, &i.Prefix, &i.By, &i.Purpose, &i.Capacity, &i.Used, store.Time(&i.Lapses), store.Time(&i.Withdrawn))
	return i, err
}

// Invite issues an invitation, and puts its person on the roll. Its token is shown this once.
func (r *Roll) Invite(ctx context.Context, in Invite) (courtapi.Invitation, error) {
	if in.Capacity < 0 || in.Lapse < 0 {
		return courtapi.Invitation{}, courtapi.Invalid("an invitation is for at least one computer, and lapses in the future")
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Invitation, error) {
		p, err := r.admit(ctx, tx, Person{Account: in.Account, Email: in.Email, Name: in.Name, Prefix: in.Prefix, Admin: in.Admin})
		if err != nil {
			return courtapi.Invitation{}, err
		}
		token, hash := newToken()
		if _, err := tx.Exec(ctx, `INSERT INTO invitations VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8, 0)`,
			hash[:10], hash, p.ID, cmp.Or(plain.Line(in.By, 300), Registrar), plain.Line(in.Purpose, 500), cmp.Or(in.Capacity, DefaultCapacity),
			r.stamp(), r.now().Add(cmp.Or(in.Lapse, DefaultLapse)).UnixMilli()); err != nil {
			return courtapi.Invitation{}, err
		}
		issued, err := r.standing(ctx, tx, token)
		issued.Token = token
		return issued, err
	})
}

// Invitations lists an account's invitations, newest first.
func (r *Roll) Invitations(ctx context.Context, account string) ([]courtapi.Invitation, error) {
	return store.All(ctx, r.db, scanInvitation, selectInvitations+`WHERE $1 IN ('*', account) ORDER BY issued DESC`, account)
}

// Particulars returns the invitation that a token stands for, unless it can no longer be used.
func (r *Roll) Particulars(ctx context.Context, token string) (courtapi.Invitation, error) {
	return r.standing(ctx, r.db, token)
}

// State says whether an invitation is open, withdrawn, lapsed or full.
func (r *Roll) State(i courtapi.Invitation) string {
	switch {
	case !i.Withdrawn.IsZero():
		return "withdrawn"
	case i.Used >= i.Capacity:
		return "full"
	case !r.now().Before(i.Lapses):
		return "lapsed"
	}
	return "open"
}

func (r *Roll) standing(ctx context.Context, from store.Reader, token string) (courtapi.Invitation, error) {
	i, err := store.One(ctx, from, scanInvitation, selectInvitations+`WHERE token_hash = $1`, tokenHash(token))
	if errors.Is(err, store.ErrNoRows) {
		return i, courtapi.Forbidden("this Court issued no such invitation: check the token")
	} else if state := r.State(i); err == nil && state != "open" {
		return courtapi.Invitation{}, courtapi.Forbidden("the invitation is %s: ask for a new one", state)
	}
	return i, err
}

func (r *Roll) spendInvitation(ctx context.Context, tx store.Tx, token string) (id string, person int64, err error) {
	i, err := r.standing(ctx, tx, token)
	if err != nil {
		return "", 0, err
	}
	person, err = store.Count(ctx, tx, `UPDATE invitations SET used = used + 1 WHERE id = $1 RETURNING person`, i.ID)
	return i.ID, person, err
}

// Withdraw ends an invitation, given its id, or all those to an address. Machines that joined on it stay.
func (r *Roll) Withdraw(ctx context.Context, account, idOrEmail string) error {
	email, _ := address(idOrEmail) // an id is no address
	return r.db.Write(ctx, func(tx store.Tx) error {
		n, err := tx.Exec(ctx, `UPDATE invitations SET withdrawn = $4 WHERE withdrawn = 0 AND person IN
			(SELECT people.id FROM people WHERE $1 IN ('*', account) AND (invitations.id = $2 OR email = $3))`, account, idOrEmail, email, r.stamp())
		if err == nil && n == 0 {
			return courtapi.NotFound("there is no invitation %.80q to withdraw", idOrEmail)
		}
		return err
	})
}
