// Package undo takes back what calls did to files, branches and stashes. The commands, the hook and the pages all use it.
//
// [Prepare] makes a plan, which changes nothing. [Plan.Apply] carries it out: it first saves whatever it is
// about to replace, and records itself as a call, so that it can be undone in turn.
package undo

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// Span is how much an undo takes back.
type Span uint8

// The spans.
const (
	OneCall Span = iota
	Turn         // every call between two of the user's prompts
	Session
)

// Request is what to undo.
type Request struct {
	// ID is a call's, or the start of a session's. Without one the latest call that removed or overwrote something is meant.
	ID      string
	Span    Span
	Project string         // where to look for the latest call
	Within  home.SessionID // if set, only this session's calls can be meant
	Paths   []string       // absolute; if there are any, only these files and folders are put back
	// Force overwrites what was changed afterwards, which is saved first.
	Force bool
	// Exactly also removes the files that one call created, and leaves git's branches and index alone.
	Exactly bool
}

// ErrNothing reports that no call can be meant.
var ErrNothing = errors.New("there is nothing to undo")

// recently is how far back the first search for a call goes. Most undos come within minutes, and need not read two weeks of journals.
const recently = 3 * time.Hour

// Prepare returns the plan for a request.
func Prepare(s *tree.Store, r Request) (*Plan, error) {
	if r.Span == OneCall && r.Within == (home.SessionID{}) {
		t, err := recent(s)
		if err != nil {
			return nil, err
		}
		if plan, err := r.choose(t); !errors.Is(err, ErrNothing) {
			return plan, err
		}
	}
	r, t, err := r.narrowed(s)
	if err != nil {
		return nil, err
	}
	return r.choose(t)
}

func recent(s *tree.Store) (*history.Timeline, error) {
	return history.Since(s, time.Now().Add(-min(recently, s.Limits.Keep)))
}

// narrowed returns the request with its timeline. If its session can be told cheaply, it is kept to that, and few journals are read.
func (r Request) narrowed(s *tree.Store) (_ Request, t *history.Timeline, err error) {
	switch {
	case r.Within != home.SessionID{}:
	case len(r.ID) > history.LongestID:
		r.Within = r.namedSession(s)
	case r.ID == "" && r.Span != OneCall:
		r.Within = r.recentSession(s)
	}
	if r.Within == (home.SessionID{}) {
		t, err = history.Kept(s)
	} else {
		t, err = history.Around(s, r.Within)
	}
	return r, t, err
}

// namedSession returns the session that the request's ID is the start of, if there is just one.
func (r Request) namedSession(s *tree.Store) home.SessionID {
	ids, _ := history.Sessions(s) // reading all the journals then fails, and says why
	ids = slices.DeleteFunc(ids, func(id home.SessionID) bool { return !r.names(id) })
	if len(ids) != 1 {
		return home.SessionID{}
	}
	return ids[0]
}

func (r Request) names(id home.SessionID) bool {
	return id.Launcher != history.UndoLauncher && (strings.HasPrefix(id.ID, r.ID) || strings.HasPrefix(id.String(), r.ID))
}

// recentSession returns the session that a request with no ID means, if that changed something recently.
func (r Request) recentSession(s *tree.Store) home.SessionID {
	t, _ := recent(s) // reading all the journals then fails, and says why
	calls, err := r.candidates(t)
	if err == nil {
		calls, err = r.spanned(t, calls)
	}
	if err != nil {
		return home.SessionID{}
	}
	return calls[0].Session
}

func (r Request) choose(t *history.Timeline) (*Plan, error) {
	calls, err := r.candidates(t)
	if err != nil {
		return nil, err
	}
	if r.Span != OneCall {
		calls, err = r.spanned(t, calls)
		if err != nil {
			return nil, err
		}
		return newPlan(t, calls, r)
	}
	undone := t.Undone()
	for _, c := range slices.Backward(calls) {
		if c.ID == r.ID {
			return newPlan(t, []*history.Call{c}, r)
		} else if undone[c.ID] {
			continue
		}
		plan, err := newPlan(t, []*history.Call{c}, r)
		if err != nil || plan.matters() {
			return plan, err
		}
	}
	return nil, fmt.Errorf("%w: no call here has removed or overwritten anything in the last %s", ErrNothing, days(t.Store))
}

func days(s *tree.Store) string { return plain.Count(int(s.Limits.Keep/(24*time.Hour)), "day") }

// candidates returns the calls that the request can mean, oldest first.
func (r Request) candidates(t *history.Timeline) ([]*history.Call, error) {
	allowed := func(c *history.Call) bool { return r.Within == home.SessionID{} || c.Session == r.Within }
	if r.ID == "" {
		return t.Select(func(c *history.Call) bool {
			return allowed(c) && !c.IsUndo() && (c.Concerns(r.Project) || slices.ContainsFunc(r.Paths, c.Concerns))
		}), nil
	}
	calls := t.Select(func(c *history.Call) bool { return allowed(c) && c.ID == r.ID })
	if len(calls) == 0 && len(r.ID) >= 4 {
		calls = t.Select(func(c *history.Call) bool { return allowed(c) && r.names(c.Session) })
	}
	if len(calls) == 0 {
		return nil, fmt.Errorf("%w: no call or session of the last %s has the id %q", ErrNothing, days(t.Store), plain.Line(r.ID, 60))
	}
	if slices.ContainsFunc(calls, func(c *history.Call) bool { return c.Session != calls[0].Session }) {
		return nil, fmt.Errorf("more than one session has an id that starts with %q: give more of it", plain.Line(r.ID, 60))
	}
	return calls, nil
}

// Changed is the calls that a request spans, oldest first, and the files that they changed.
type Changed struct {
	Timeline *history.Timeline // that they are on
	Calls    []*history.Call
	Files    []tree.Change
}

// Changes returns what the calls of a request changed. The ID of a call means that call alone, unless the span is its turn.
func Changes(s *tree.Store, r Request) (Changed, error) {
	r, t, err := r.narrowed(s)
	if err != nil {
		return Changed{}, err
	}
	calls, err := r.candidates(t)
	if err == nil && (r.Span == Turn || len(calls) != 1 || calls[0].ID != r.ID) {
		calls, err = r.spanned(t, calls)
	}
	if err != nil {
		return Changed{}, err
	}
	standing := calls
	if len(calls) > 1 || calls[0].ID != r.ID { // what was undone shows only if it is asked for by its id
		undone := t.Undone()
		standing = slices.DeleteFunc(slices.Clone(calls), func(c *history.Call) bool { return undone[c.ID] })
	}
	changes, err := t.Net(standing)
	return Changed{t, calls, slices.DeleteFunc(changes, func(c tree.Change) bool { return !r.wants(c.Path) || IsLitter(c) })}, err
}

// spanned returns the turn or the session of the latest candidate that changed something.
func (r Request) spanned(t *history.Timeline, candidates []*history.Call) ([]*history.Call, error) {
	for _, c := range slices.Backward(candidates) {
		changes, err := t.Changes(c, func(o *history.Call) bool { return o.Session == c.Session })
		if err != nil {
			return nil, err
		}
		counts := func(o history.Owned) bool { return o.Whose != history.Others && r.wants(o.Path) && !IsLitter(o.Change) }
		if c.ID == r.ID || slices.ContainsFunc(changes, counts) || len(r.Paths) == 0 && touchesRefs(c) {
			return t.Select(func(o *history.Call) bool {
				return o.Session == c.Session && (r.Span == Session || r.Span == Turn && o.Turn == c.Turn || o == c)
			}), nil
		}
	}
	return nil, fmt.Errorf("%w: no call here has changed a file in the last %s", ErrNothing, days(t.Store))
}

func touchesRefs(c *history.Call) bool {
	return slices.ContainsFunc(c.Repos, func(r history.Repo) bool { return len(r.RefChanges()) > 0 })
}

// wants reports whether the request is about a path.
func (r Request) wants(path string) bool {
	return len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, func(wanted string) bool { return files.Inside(wanted, path) })
}
