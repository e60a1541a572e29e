// Package hook answers one launcher event: it composes the checks, and records what happened.
package hook

import (
	"cmp"
	"errors"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/hook/company"
	"bailiff/internal/hook/wall"
	"bailiff/internal/launcher"
	"bailiff/internal/policy"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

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
	r.commit(r.decide())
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

	findings []finding.Finding
	decision policy.Decision
	resolved int  // how many of the findings decision answers
	refused  bool // the call is refused, or the reply sent back
}

func newRun(s *session.Session, e *launcher.Event, now time.Time) *run {
	step := &session.Step{Session: s, Event: e, Now: now}
	step.Rules = func(kind rule.Kind) []rule.Rule { return wall.InForce(step, kind) }
	return &run{Step: step}
}

// begin opens the event's session, issuing its mandate if this is the first that is seen of it.
func begin(h home.Home, e *launcher.Event, now time.Time) *run {
	r := newRun(nil, e, now)
	id := home.NewSessionID(string(e.Launcher), e.Session)
	var configErr, err error
	r.Config, configErr = h.Config()
	r.Session, err = session.Open(h, id)
	switch {
	case errors.Is(err, session.ErrNone) && e.Kind == launcher.End:
		return r
	case errors.Is(err, session.ErrNone):
		company.AtStart(h)
		r.issue(h, id)
	case err != nil:
		r.Session, r.unsaved = newSession(h, id, e), err
	case e.Kind == launcher.Start || r.Ended() && e.Kind != launcher.End:
		company.AtStart(h)
		r.resume()
	case e.Kind != launcher.End:
		company.During(h, r.Last.Time, now)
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
