// Package update adopts the release that a joined machine's Court publishes,
// if the release key signed it. It changes the programs and nothing else: no
// launcher's settings, so Codex's trust in the hooks stands, and no session's mandate.
package update

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
)

const every = time.Hour

// The outcomes of a check.
const (
	Current   = "current"
	Available = "available"
	Adopted   = "adopted"
	Older     = "older" // the Court offers a release below the installed one
	None      = "none"  // it offers nothing for this platform
)

// Result is what came of a check.
type Result struct {
	Outcome   string `json:"outcome"`
	Installed string `json:"installed"`
	Offered   string `json:"offered,omitempty"`
}

// RefusedError reports a release that must not be adopted. Any other error is
// trouble with the network or the disk, and changes nothing.
type RefusedError struct{ Err error }

func (e *RefusedError) Error() string { return e.Err.Error() }
func (e *RefusedError) Unwrap() error { return e.Err }

func refused(format string, args ...any) error { return &RefusedError{fmt.Errorf(format, args...)} }

// The reasons why there is nothing to check.
var (
	ErrNotJoined = errors.New("updates come from a team's Court, and this machine has not joined one")
	ErrNoKey     = errors.New("this machine trusts no release key")
)

// Options say how to update.
type Options struct {
	CheckOnly bool
	// Reached, if set, is told of each step once it is done.
	Reached func(step string)
}

// Background is the hourly check. Its failures are not the drain's: the state
// keeps a refusal, and after other trouble the next drain tries again.
func Background(ctx context.Context, l *link.Link, _ []home.SessionID) error {
	if l.Joined() == nil {
		return nil
	}
	s, err := ReadState(l.Home)
	config, _ := l.Home.Config() // the hook reports a bad setting
	if err != nil || s.Key == "" || config.Clerk.ManualUpdates || l.Now().Sub(s.Checked).Abs() < every {
		return err
	}
	_, err = Run(ctx, l, Options{})
	if refusal, ok := errors.AsType[*RefusedError](err); ok && note(refusal) != s.NotCurrent {
		return l.Home.Alert("update", "Bailiff did not adopt your team's update, and goes on as it was: "+note(refusal)+".")
	}
	return nil
}

func note(refusal *RefusedError) string { return secret.Note(refusal.Error(), 400) }

// Run checks for a release and adopts it. Unless it only checks, the caller holds the home's lock.
func Run(ctx context.Context, l *link.Link, o Options) (Result, error) {
	s, err := ReadState(l.Home)
	switch {
	case err != nil:
		return Result{}, err
	case l.Joined() == nil:
		return Result{}, ErrNotJoined
	case s.Key == "":
		return Result{}, ErrNoKey
	}
	result, err := run(ctx, l, s, o)
	refusal, isRefusal := errors.AsType[*RefusedError](err)
	if o.CheckOnly || err != nil && !isRefusal {
		return result, err
	}
	s.Checked, s.Adopted, s.NotCurrent = l.Now().UTC(), result.Installed, ""
	if isRefusal {
		s.NotCurrent = note(refusal)
	}
	return result, errors.Join(err, s.save(l.Home))
}

func run(ctx context.Context, l *link.Link, s State, o Options) (Result, error) {
	result := Result{Outcome: None, Installed: s.Installed(l.Home)}
	client, err := l.Client(ctx, nil)
	if err != nil {
		return result, err
	}
	var signed []byte
	if err := client.Do(ctx, http.MethodGet, release.ManifestPath, nil, &signed); courtapi.Is(err, courtapi.CodeNotFound) {
		return result, nil
	} else if err != nil {
		return result, err
	}
	m, err := release.Open(signed, s.Key)
	if err != nil {
		return result, &RefusedError{err}
	}
	wanted := m.For(release.Platform)
	result.Offered = m.Version
	switch {
	case len(wanted) == 0:
		return result, nil
	case release.Compare(m.Version, result.Installed) < 0:
		result.Outcome = Older
		return result, nil
	case installed(l.Home, wanted):
		result.Outcome, result.Installed = Current, m.Version
		if !o.CheckOnly {
			tidy(l.Home)
		}
		return result, nil
	case l.Witness != nil && l.Witness.ReleaseKey != s.Key:
		return result, refused("the Clerk does not trust the release key, and would refuse the new programs: run `bailiff clerk install`")
	case o.CheckOnly:
		result.Outcome = Available
		return result, nil
	}
	if err := (&adoption{l.Home, client, o.Reached}).adopt(ctx, wanted, signed); err != nil {
		return result, err
	}
	if l.Witness != nil {
		_, _ = l.Witness.Look() // so that it follows now, and not while a session waits
	}
	result.Outcome, result.Installed = Adopted, m.Version
	return result, nil
}
