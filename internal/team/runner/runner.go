// Package runner takes both sides' steps in this machine's matters. What is due
// is derived from the chains, the Court's answers and the clock, so every step
// can be repeated after a crash.
//
// [Background] takes the steps that are free. [Runner.Pass] also takes those that need a model.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/runner/draft"
)

// Runner acts for this machine's agents and its Clerk.
type Runner struct {
	link   *link.Link
	home   home.Home
	config home.Config
	desk   draft.Desk

	paid, dry bool
	events    []Event
	swept     []byte // the sizes of the chains that this pass looks at
}

// Event is one thing that a pass did, could not do or, in a dry run, would do.
type Event struct {
	About   string `json:"about"` // a matter or a session
	Step    string `json:"step"`
	Paid    bool   `json:"paid,omitempty"`
	Note    string `json:"note,omitempty"`
	Waiting bool   `json:"waiting,omitempty"` // on a cap or a limit, which Note names
	Failed  bool   `json:"failed,omitempty"`
}

// New returns a runner. With an error in the settings, it still has the ones that could be read.
func New(l *link.Link) (*Runner, error) {
	config, err := l.Home.Config()
	now := func() time.Time { return l.Now() }
	return &Runner{link: l, home: l.Home, config: config, desk: draft.Desk{Home: l.Home, Config: config.Runner, Now: now}}, err
}

func (r *Runner) now() time.Time { return r.link.Now() }

// Desk is where the runner has drafts written.
func (r *Runner) Desk() draft.Desk { return r.desk }

func (r *Runner) note(e Event, err error) {
	if err != nil {
		e.Waiting = errors.Is(err, draft.ErrWait)
		e.Note, e.Failed = secret.Note(err.Error(), 1000), !e.Waiting
	}
	r.events = append(r.events, e)
}

// passing reports a failure that is no fault of the step, and so is not a strike against it.
func passing(err error) bool {
	_, court := errors.AsType[*courtapi.Error](err)
	return court && (!courtapi.Refused(err) || courtapi.Is(err, matters.CodeStale)) || errors.Is(err, draft.ErrWait) || errors.Is(err, context.Canceled)
}

// Background takes every free step that is due. changed are the sessions that
// have just been sealed. With nothing to do, it opens no database.
func Background(ctx context.Context, l *link.Link, changed []home.SessionID) error {
	r, _ := New(l) // the hook tells the operator of a bad setting
	if r.config.Runner.Manual {
		return nil
	}
	return r.run(ctx, changed, false)
}

// ErrBusy reports that another pass is under way.
var ErrBusy = errors.New("another pass is under way")

// Pass reads every inbox, looks over every session that has changed, and takes
// every step that is due, of which at most one in each matter is paid for. A dry
// run changes nothing, and reads no inbox, since reading is service.
func (r *Runner) Pass(ctx context.Context, dry bool) ([]Event, error) {
	r.paid, r.dry, r.events = true, dry, []Event{}
	if !dry {
		unlock, err := files.Lock(r.home.Path("runner.lock"), 0)
		if errors.Is(err, files.ErrLocked) {
			return nil, ErrBusy
		} else if err != nil {
			return nil, err
		}
		defer unlock()
	}
	changed, err := r.changedSessions()
	if err == nil {
		err = r.run(ctx, changed, true)
	}
	return r.events, err
}

func (r *Runner) run(ctx context.Context, changed []home.SessionID, everyInbox bool) (failed error) {
	defer func() { failed = errors.Join(failed, r.publish()) }()
	listed, err := standing.Unexamined(r.home).All()
	if err != nil {
		return err
	}
	listed = append(listed, changed...)
	slices.SortFunc(listed, func(a, b home.SessionID) int {
		return cmp.Or(cmp.Compare(a.Launcher, b.Launcher), cmp.Compare(a.ID, b.ID))
	})
	for _, id := range slices.Compact(listed) {
		if err := r.examine(ctx, id); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", id, err))
		}
	}
	if !r.dry {
		failed = errors.Join(failed, r.saveSwept(), r.readInboxes(ctx, everyInbox))
	}
	if r.paid {
		failed = errors.Join(failed, r.readOne(ctx))
	}
	cases, err := r.store().active()
	for _, c := range cases {
		if stepErr := r.advance(ctx, c); stepErr != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", c.ID, stepErr))
		}
	}
	return errors.Join(failed, err)
}
