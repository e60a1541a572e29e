package roll

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/events"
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

// invitationIsOpen is a condition that takes the time as $1.
const invitationIsOpen = `withdrawn = 0 AND used < capacity AND invitations.lapses > $1`

const selectInvitations = `SELECT invitations.id, email, name, account, prefix, invited_by, purpose, capacity, used, lapses, withdrawn
	FROM invitations JOIN people ON people.id = person `

func scanInvitation(row store.Row) (i courtapi.Invitation, err error) {
	err = row.Scan(&i.ID, &i.Email, &i.Name, &i.Account, &i.Prefix, &i.By, &i.Purpose, &i.Capacity, &i.Used,
		store.Time(&i.Lapses), store.Time(&i.Withdrawn))
	return i, err
}

// Invite issues an invitation. Its token is shown this once. Until the person
// joins or signs in, they have access only for as long as it stays open.
func (r *Roll) Invite(ctx context.Context, in Invite) (courtapi.Invitation, error) {
	if in.Capacity < 0 || in.Lapse < 0 {
		return courtapi.Invitation{}, courtapi.Invalid("an invitation is for at least one computer, and lapses in the future")
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Invitation, error) {
		p, err := r.findOrAdd(ctx, tx, Person{Account: in.Account, Email: in.Email, Name: in.Name, Prefix: in.Prefix})
		if err != nil {
			return courtapi.Invitation{}, err
		}
		// An administrator whose standing rests on another invitation rests on this one too.
		resting, err := store.Count(ctx, tx, `SELECT count(*) FROM invitations WHERE person = $2 AND promotes = 1 AND used = 0 AND `+invitationIsOpen,
			r.stamp(), p.ID)
		if err != nil {
			return courtapi.Invitation{}, err
		}
		token, hash := newToken()
		by, lapses := cmp.Or(plain.Line(in.By, 300), Registrar), r.now().Add(cmp.Or(in.Lapse, DefaultLapse))
		_, err = tx.Exec(ctx, `INSERT INTO invitations VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8, 0, $9, $10)`,
			hash[:10], hash, p.ID, by, plain.Line(in.Purpose, 500), cmp.Or(in.Capacity, DefaultCapacity), r.stamp(), lapses.UnixMilli(),
			store.Flag(!p.Member()), store.Flag(in.Admin && (!p.Admin || resting > 0)))
		if err == nil {
			err = r.log(ctx, tx, events.Event{Account: p.Account, Kind: events.Invited, By: by, Subject: p.Email})
		}
		if err == nil && in.Admin {
			err = r.setAdmin(ctx, tx, p, true)
		}
		if err != nil {
			return courtapi.Invitation{}, err
		}
		issued, err := r.openInvitation(ctx, tx, token)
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
	if isPoolToken(token) {
		pool, err := r.openPool(ctx, r.db, token)
		return courtapi.Invitation{ID: pool.Name, Email: pool.Name, Account: pool.Account, Lapses: pool.Lapses}, err
	}
	return r.openInvitation(ctx, r.db, token)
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

func (r *Roll) openInvitation(ctx context.Context, from store.Reader, token string) (courtapi.Invitation, error) {
	i, err := store.One(ctx, from, scanInvitation, selectInvitations+`WHERE token_hash = $1`, tokenHash(token))
	if errors.Is(err, store.ErrNoRows) {
		return i, courtapi.Forbidden("this Court issued no such invitation: check the token")
	} else if state := r.State(i); err == nil && state != "open" {
		return courtapi.Invitation{}, courtapi.Forbidden("the invitation is %s: ask for a new one", state)
	}
	return i, err
}

func (r *Roll) spendInvitation(ctx context.Context, tx store.Tx, token string) (id string, person int64, err error) {
	i, err := r.openInvitation(ctx, tx, token)
	if err != nil {
		return "", 0, err
	}
	person, err = store.Count(ctx, tx, `UPDATE invitations SET used = used + 1 WHERE id = $1 RETURNING person`, i.ID)
	return i.ID, person, err
}

// grant is what one invitation gave its person.
type grant struct {
	id               string
	person           int64
	admits, promotes bool // they were not a member, or not an administrator, before it
	takenBack        bool // withdrawing it takes that back: it is open, and no machine joined on it
}

// Withdraw ends an invitation, given its id, or all those to an address. It
// takes back what they gave, unless a machine joined on them.
func (r *Roll) Withdraw(ctx context.Context, account, idOrEmail string) error {
	email, _ := address(idOrEmail) // an id is no address
	return r.db.Write(ctx, func(tx store.Tx) error {
		grants, err := store.All(ctx, tx, func(row store.Row) (g grant, err error) {
			err = row.Scan(&g.id, &g.person, &g.admits, &g.promotes, &g.takenBack)
			return g, err
		}, `SELECT invitations.id, person, admits, promotes, used = 0 AND `+invitationIsOpen+` FROM invitations JOIN people ON people.id = person
			WHERE withdrawn = 0 AND $2 IN ('*', account) AND (invitations.id = $3 OR email = $4)`, r.stamp(), account, idOrEmail, email)
		if err == nil && len(grants) == 0 {
			err = courtapi.NotFound("there is no invitation %.80q to withdraw", idOrEmail)
		}
		for i := 0; err == nil && i < len(grants); i++ {
			err = r.withdraw(ctx, tx, grants[i])
		}
		return err
	})
}

func (r *Roll) withdraw(ctx context.Context, tx store.Tx, g grant) error {
	if err := run(ctx, tx, []any{g.id, r.stamp()}, `UPDATE invitations SET withdrawn = $2 WHERE id = $1`); err != nil {
		return err
	}
	p, err := r.PersonByID(ctx, tx, g.person)
	if err != nil {
		return err
	}
	if err := r.log(ctx, tx, events.Event{Account: p.Account, Kind: events.Uninvited, Subject: p.Email}); err != nil || !g.takenBack {
		return err
	}
	if g.admits {
		// Signing in made them a member, but only on the strength of this invitation.
		err := run(ctx, tx, []any{p.ID},
			`UPDATE people SET accepted = 0 WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM machines WHERE person = $1 AND revoked = 0)`)
		if err != nil {
			return err
		}
		if p, err = r.PersonByID(ctx, tx, p.ID); err != nil {
			return err
		}
	}
	if !p.HasAccess() {
		err := run(ctx, tx, []any{p.ID, r.stamp()},
			`UPDATE approvals SET lapses = $2 WHERE lapses > $2 AND person = $1`, `DELETE FROM sign_ins WHERE person = $1 OR lapses < $2`)
		return errors.Join(err, r.setAdmin(ctx, tx, p, false))
	}
	others, err := store.Count(ctx, tx, `SELECT count(*) FROM invitations WHERE person = $2 AND promotes = 1 AND (used > 0 OR `+invitationIsOpen+`)`,
		r.stamp(), p.ID)
	if err != nil || !g.promotes || others > 0 {
		return err
	}
	return r.setAdmin(ctx, tx, p, false)
}
