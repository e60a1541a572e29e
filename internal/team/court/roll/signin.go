package roll

import (
	"context"
	"slices"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// How long a sign-in link, and the session that it opens, last.
const (
	LinkLapse    = 15 * time.Minute
	SessionLapse = 14 * 24 * time.Hour
	// A session from single sign-on is short, so that what changes at the provider holds here within the day.
	ProviderSessionLapse = 12 * time.Hour
)

const (
	linkToken    = "link"
	sessionToken = "session"
	maxLinks     = 5 // unused, for one person, so that a form cannot flood their mailbox
)

// Link is the token of a one-time link into one account.
type Link struct{ Account, Email, Token string }

// SignInLink returns the token of a one-time link for the person with an address.
func (r *Roll) SignInLink(ctx context.Context, account, email string) (token string, err error) {
	return write(ctx, r.db, func(tx store.Tx) (string, error) {
		p, err := r.place(ctx, tx, account, email)
		if err == nil && !p.HasAccess() {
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

// SignInLinks returns a link for each account that an address can sign in to now. There may be none.
func (r *Roll) SignInLinks(ctx context.Context, email string) (links []Link, err error) {
	places, err := r.places(ctx, r.db, Any, email)
	if err != nil {
		return nil, err
	}
	for _, p := range places {
		token, err := r.SignInLink(ctx, p.Account, p.Email)
		if err == nil {
			links = append(links, Link{p.Account, p.Email, token})
		} else if !courtapi.Refused(err) {
			return nil, err
		}
	}
	return links, nil
}

func (r *Roll) issue(ctx context.Context, tx store.Tx, kind string, person int64, lapse time.Duration) (string, error) {
	token, hash := newToken()
	return token, run(ctx, tx, []any{hash, kind, person, r.now().Add(lapse).UnixMilli()}, `INSERT INTO sign_ins VALUES ($1, $2, $3, $4)`)
}

// SignIn spends a link's token, and returns a session's.
func (r *Roll) SignIn(ctx context.Context, link string) (session string, err error) {
	return write(ctx, r.db, func(tx store.Tx) (string, error) {
		p, err := r.holderOf(ctx, tx, linkToken, link)
		if err != nil {
			return "", orMissing(err, "that sign-in link has been used or has lapsed: ask for another")
		}
		if err := run(ctx, tx, []any{tokenHash(link)}, `DELETE FROM sign_ins WHERE token_hash = $1`); err != nil {
			return "", err
		}
		return r.openSession(ctx, tx, p, SessionLapse, "by link")
	})
}

func (r *Roll) openSession(ctx context.Context, tx store.Tx, p Person, lapse time.Duration, how string) (string, error) {
	if err := r.accept(ctx, tx, p.ID); err != nil {
		return "", err
	}
	if err := r.log(ctx, tx, events.Event{Account: p.Account, Kind: events.SignedIn, By: p.Email, Subject: p.Email, Detail: how}); err != nil {
		return "", err
	}
	return r.issue(ctx, tx, sessionToken, p.ID, lapse)
}

// holderOf returns the person whose token it is, if they still have access, or else store.ErrNoRows.
func (r *Roll) holderOf(ctx context.Context, from store.Reader, kind, token string) (Person, error) {
	p, err := store.One(ctx, from, scanPerson,
		selectPeople+`JOIN sign_ins ON person = people.id WHERE sign_ins.lapses > $1 AND token_hash = $2 AND kind = $3`,
		r.stamp(), tokenHash(token), kind)
	if err == nil && !p.HasAccess() {
		return Person{}, store.ErrNoRows
	}
	return p, err
}

// Identity is who a single sign-on provider says that someone is.
type Identity struct {
	Subject     string // the provider's own name for them, which is never given to another
	Email, Name string
	// Account takes them in if they have no place yet. Without it, they must have been invited.
	Account string
	// Admin, if set, is whether the provider's groups make them an administrator.
	Admin *bool
}

// SignInAs returns the token of a session for someone whom the provider has just identified.
func (r *Roll) SignInAs(ctx context.Context, id Identity) (session string, err error) {
	ctx = events.By(ctx, "single sign-on")
	return write(ctx, r.db, func(tx store.Tx) (string, error) {
		p, err := r.placeFor(ctx, tx, id)
		if err != nil {
			return "", err
		} else if p.subject != "" && p.subject != id.Subject {
			return "", courtapi.Forbidden(
				"%s first signed in here as another user of the provider: an administrator can remove and invite it again", p.Email)
		}
		if err := run(ctx, tx, []any{p.ID, id.Subject}, `UPDATE people SET subject = $2 WHERE id = $1`); err != nil {
			return "", err
		}
		if id.Admin != nil {
			if err := r.setAdmin(ctx, tx, p, *id.Admin); err != nil {
				return "", err
			}
		}
		return r.openSession(ctx, tx, p, ProviderSessionLapse, "by single sign-on")
	})
}

// placeFor returns the place that an identity signs in to: the one that they
// have been a member of for longest, or else one that invites or takes them in.
func (r *Roll) placeFor(ctx context.Context, tx store.Tx, id Identity) (Person, error) {
	places, err := r.places(ctx, tx, Any, id.Email)
	if err != nil {
		return Person{}, err
	}
	slices.SortStableFunc(places, func(a, b Person) int { return a.Accepted.Compare(b.Accepted) })
	for _, suits := range []func(Person) bool{Person.Member, func(p Person) bool { return p.Invited && p.Account == id.Account }, Person.HasAccess} {
		if i := slices.IndexFunc(places, suits); i >= 0 {
			return places[i], nil
		}
	}
	wasRemoved := slices.ContainsFunc(places, func(p Person) bool { return !p.Removed.IsZero() })
	if id.Account == "" || wasRemoved {
		return Person{}, courtapi.Forbidden("%s is not on this Court's roll: ask an administrator for an invitation", id.Email)
	}
	return r.findOrAdd(ctx, tx, Person{Account: id.Account, Email: id.Email, Name: id.Name})
}

// SignedIn returns the person whose session a token is.
func (r *Roll) SignedIn(ctx context.Context, session string) (Person, error) {
	p, err := r.holderOf(ctx, r.db, sessionToken, session)
	return p, orMissing(err, "you are not signed in")
}

// SignOut ends a session.
func (r *Roll) SignOut(ctx context.Context, session string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		return run(ctx, tx, []any{tokenHash(session)}, `DELETE FROM sign_ins WHERE token_hash = $1`)
	})
}
