package undo

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// CallSummary is a call, and how much it changed.
type CallSummary struct {
	ID       string    `json:"id"`
	Session  string    `json:"session,omitempty"` // empty for an undo
	Time     time.Time `json:"time"`
	Title    string    `json:"title"`
	Deleted  int       `json:"deleted"`
	Modified int       `json:"modified"`
	Created  int       `json:"created"`
	Dropped  []string  `json:"dropped,omitempty"` // branches, tags and stashes
	Moved    []string  `json:"moved,omitempty"`   // branches
	Undone   bool      `json:"undone,omitempty"`
	Turn     int       `json:"-"` // how many of its session's prompts came before it
	// Names holds the first few files, those that were deleted first.
	Names []string `json:"names,omitempty"`
}

func summarize(c *history.Call, changes []history.Owned) CallSummary {
	s := CallSummary{ID: c.ID, Time: c.Began, Title: c.Title, Turn: c.Turn}
	if !c.IsUndo() {
		s.Session = c.Session.String()
	}
	deleted, modified, created := ownFiles(changes, tree.Deleted), ownFiles(changes, tree.Modified), ownFiles(changes, tree.Created)
	s.Deleted, s.Modified, s.Created = len(deleted), len(modified), len(created)
	s.Names = slices.Concat(deleted, modified, created)
	s.Names = s.Names[:min(len(s.Names), shownNames)]
	for _, r := range c.Repos {
		for _, change := range r.RefChanges() {
			if change.Now == "" {
				s.Dropped = append(s.Dropped, RefName(change.Ref))
			} else {
				s.Moved = append(s.Moved, RefName(change.Ref))
			}
		}
	}
	return s
}

const shownNames = 3

func ownFiles(changes []history.Owned, how string) (names []string) {
	for _, o := range changes {
		if change, isFile := o.OfFile(); isFile && o.Whose <= history.Unsure && change.How() == how && !IsLitter(change) {
			names = append(names, change.Name)
		}
	}
	return names
}

func (s CallSummary) isIdle() bool { return len(s.Names)+len(s.Dropped)+len(s.Moved) == 0 }

// Effect says in a few words what the call did.
func (s CallSummary) Effect() string {
	var parts []string
	for _, part := range []struct {
		count int
		how   string
	}{{s.Deleted, tree.Deleted}, {s.Modified, tree.Modified}, {s.Created, tree.Created}} {
		if part.count == 1 && len(s.Names) == 1 {
			parts = append(parts, part.how+" "+s.Names[0])
		} else if part.count > 0 {
			parts = append(parts, part.how+" "+plain.Count(part.count, "file"))
		}
	}
	if len(s.Dropped) > 0 {
		parts = append(parts, "dropped "+Some(s.Dropped))
	}
	if len(s.Moved) > 0 {
		parts = append(parts, "moved "+Some(s.Moved))
	}
	return strings.Join(parts, ", ")
}

// Some names the first few of some things, and counts the rest.
func Some(names []string) string {
	shown := make([]string, min(len(names), shownNames))
	for i := range shown {
		shown[i] = plain.Line(names[i], 120)
	}
	if more := len(names) - len(shown); more > 0 {
		return strings.Join(shown, ", ") + " and " + strconv.Itoa(more) + " more"
	}
	return strings.Join(shown, ", ")
}

// List returns the latest calls that the request could mean and that changed something, undos included. The latest comes first.
func List(s *tree.Store, r Request, limit int) ([]CallSummary, error) {
	t, err := history.Kept(s)
	if err != nil {
		return nil, err
	}
	return ListOn(t, r, limit)
}

// ListOn is List for a timeline that has been read.
func ListOn(t *history.Timeline, r Request, limit int) (_ []CallSummary, err error) {
	calls := t.Select(func(c *history.Call) bool { return c.Concerns(r.Project) || slices.ContainsFunc(r.Paths, c.Concerns) })
	if r.ID != "" {
		if calls, err = r.candidates(t); err != nil {
			return nil, err
		}
	}
	list, undone := []CallSummary{}, t.Undone()
	for _, c := range slices.Backward(calls) {
		changes, _ := t.Changes(c, func(*history.Call) bool { return false }) // a call whose lists are gone cannot be undone
		summary := summarize(c, slices.DeleteFunc(changes, func(o history.Owned) bool { return !r.wants(o.Path) }))
		summary.Undone = undone[c.ID]
		if !summary.isIdle() && (len(r.Paths) == 0 || len(summary.Names) > 0) {
			list = append(list, summary)
		}
		if len(list) == limit {
			break
		}
	}
	return list, nil
}

// Subject says which calls the plan takes back.
func (p *Plan) Subject() string {
	switch p.request.Span {
	case Turn:
		return "a turn of " + plain.Count(len(p.Calls), "call")
	case Session:
		return "a session of " + plain.Count(len(p.Calls), "call")
	default:
		return "`" + plain.Line(p.calls[0].Title, 100) + "`"
	}
}

// Session returns the session of the calls that the plan takes back, and false if it takes back an undo.
func (p *Plan) Session() (home.SessionID, bool) { return p.calls[0].Session, !p.calls[0].IsUndo() }

// Names returns the names of the files that the plan does something to, or of those that it does one thing to.
func (p *Plan) Names(actions ...string) (names []string) {
	for _, s := range p.Steps {
		if !s.IsFolder && (len(actions) == 0 || slices.Contains(actions, s.Action)) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Restored returns the IDs of the calls of which the plan is known to leave nothing lost.
func (p *Plan) Restored() (ids []string) {
	if !p.IsComplete() {
		return nil
	}
	names := p.Names()
	isLeftOut := func(name string) bool { return !slices.Contains(names, name) }
	for _, c := range p.Calls {
		namesAll := len(c.Names) == c.Deleted+c.Modified+c.Created && len(c.Dropped)+len(c.Moved) == 0
		if len(p.request.Paths) == 0 || namesAll && !slices.ContainsFunc(c.Names, isLeftOut) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Outcome says in one sentence, with no full stop, what an applied plan did.
func (p *Plan) Outcome() string {
	var refs, parts []string
	for _, r := range p.Refs {
		refs = append(refs, r.Name)
	}
	if back := append(p.Names(BringBack, Restore), refs...); len(back) > 0 {
		parts = append(parts, "put back "+Some(back))
	}
	if removed := p.Names(Remove); len(removed) > 0 {
		parts = append(parts, "removed "+Some(removed))
	}
	if len(p.Staged) > 0 {
		parts = append(parts, "staged "+Some(p.Staged)+" again")
	}
	if len(parts) == 0 && len(p.Steps) > 0 {
		return "changed only folders"
	} else if len(parts) == 0 {
		return "changed nothing"
	}
	return strings.Join(parts, ", and ")
}
