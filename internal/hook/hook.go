// Package hook answers one launcher event: it composes the checks, and records what happened.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"bailiff/internal/claims"
	"bailiff/internal/hook/standing"
	"bailiff/internal/hook/wall"
	"bailiff/internal/hook/witnessed"
	"bailiff/internal/launcher"
	"bailiff/internal/overlap"
	"bailiff/internal/overlap/apps"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

// checks are asked in this order, until one holds the call.
var checks = []struct {
	name string
	ask  func(*session.Step) error
	gate bool // if it fails, the call has not been judged
}{
	{"witness", witnessed.Check, false},
	{"mandate", checkAccepted, false},
	{"standing", standing.Check, false},
	{"wall", wall.Check, true},
	{"claims", claims.Check, false},
	{"apps", apps.Check, false},
	{"overlap", overlap.Check, false},
}

// Answer is the outcome of an event.
type Answer struct {
	launcher.Decision
	Wake bool // the background has something to do
}

// Handle decides an event and records it. It always answers: docs/architecture.md
// says what becomes of each kind of failure.
func Handle(h home.Home, e *launcher.Event, now time.Time) Answer {
	r := begin(h, e, now)
	if r.Session == nil {
		return Answer{}
	}
	own := r.prepare()
	for _, check := range checks {
		if r.Held() {
			break
		}
		if err := guarded(func() error { return check.ask(r.Step) }); err != nil {
			r.failed(fmt.Errorf("%s: %w", check.name, err), check.gate)
		}
	}
	r.record(own)
	r.carryRequests()
	r.deliver()
	return Answer{r.Decision, r.wake}
}

// run is a Step with what only the hook itself needs.
type run struct {
	*session.Step
	unsaved error // why the session is not on disk
	wake    bool
}

// begin opens the event's session, issuing its mandate if this is the first that is seen of it.
func begin(h home.Home, e *launcher.Event, now time.Time) *run {
	r := &run{Step: &session.Step{Event: e, Now: now}}
	id := home.NewSessionID(string(e.Launcher), e.Session)
	var configErr, err error
	r.Config, configErr = h.Config()
	r.Session, err = session.Open(h, id)
	switch {
	case errors.Is(err, session.ErrNone) && e.Kind == launcher.End:
		return r
	case errors.Is(err, session.ErrNone):
		r.issue(h, id)
	case err != nil:
		r.Session, r.unsaved = newSession(h, id, e), err
	case e.Kind == launcher.Start || r.Ended() && e.Kind != launcher.End:
		r.resume()
	}
	if configErr != nil {
		r.failed(configErr, false)
	}
	return r
}

// record appends the event's own line, if it has one, and the checks' notes.
func (r *run) record(own func() entry.Body) {
	lines := r.Notes
	if own != nil {
		lines = append([]entry.Body{own()}, lines...)
	}
	if err := cmp.Or(r.unsaved, r.append(lines...)); err != nil {
		r.lost(err)
	}
}

func (r *run) append(lines ...entry.Body) error {
	if len(lines) == 0 || r.unsaved != nil {
		return r.unsaved
	}
	lines, closeGap := r.NoteGap(lines)
	due := r.Due(r.Now, lines...)
	if err := r.Append(r.Now, lines...); err != nil {
		return err
	}
	closeGap()
	r.wake = r.wake || due
	return nil
}
