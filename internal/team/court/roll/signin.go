package roll

import (
	"context"
	"time"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// How long a sign-in link, and the session that it opens, last.
const (
	LinkLapse    = 15 * time.Minute
	SessionLapse = 14 * 24 * time.Hour
)

const (
	linkToken    = "link"
	sessionToken = "session"
	maxLinks     = 5 // unused, for one person, so that a form cannot flood their mailbox
)

// SignInLink returns the token of a one-time link for the person with an address.
func (r *Roll) SignInLink(ctx context.Context, email string) (token string, err error) {
	return write(ctx, r.db, func(tx store.Tx) (string, error) {
		p, err := provenPerson(ctx, tx, Any, email)
		if err == nil && !p.Removed.IsZero() {
			err = store.ErrNoRows
		}
		if err != nil {
			return "", orMissing(err, "%.80q is not on the roll", email)
		}
		unused, err := store.Count(ctx, tx, `SELECT count(*) FROM sign_ins WHERE person = $1 AND kind = $2 AND lapses > $3`, p.ID, linkToken, r.stamp())
		if err != nil {
			return "", err
		} else if unused >= maxLinks {
			return "", courtapi.Forbidden("%s has %d unused sign-in links: use one, or wait for them to lapse", p.Email, unused)
		}
		return r.issue(ctx, tx, linkToken, p.ID, LinkLapse)
	})
}

func (r *Roll) issue(ctx context.Context, tx store.Tx, kind string, person int64, lapse time.Duration) (string, error) {
	token, hash := newToken()
	return token, run(ctx, tx, []any{hash, kind, person, r.now().Add(lapse).UnixMilli()}, `INSERT INTO sign_ins VALUES ($1, $2, $3, $4)`)
}

// SignIn spends a link's token, and returns a session's.
func (r *Roll) SignIn(ctx context.Context, link string) (session string, err error) {
	return write(ctx, r.db, func(tx store.Tx) (string, error) {
		person, err := store.Count(ctx, tx, `DELETE FROM sign_ins WHERE token_hash = $1 AND kind = $2 AND lapses > $3 RETURNING person`,
			tokenHash(link), linkToken, r.stamp())
		if err != nil {
			return "", orMissing(err, "that sign-in link has been used or has lapsed")
		}
		return r.issue(ctx, tx, sessionToken, person, SessionLapse)
	})
}

// SignedIn returns the person whose session a token is.
func (r *Roll) SignedIn(ctx context.Context, session string) (Person, error) {
	p, err := store.One(ctx, r.db, scanPerson, selectPeople+`JOIN sign_ins ON person = people.id WHERE token_hash = $1 AND kind = $2 AND lapses > $3`,
		tokenHash(session), sessionToken, r.stamp())
	return p, orMissing(err, "you are not signed in")
}

// SignOut ends a session.
func (r *Roll) SignOut(ctx context.Context, session string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{tokenHash(session)}, `DELETE FROM sign_ins WHERE token_hash = $1`)
	})
}
