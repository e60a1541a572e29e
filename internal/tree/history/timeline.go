package history

import (
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
)

// Timeline is the calls of every session over some time. A call's record only shows what changed while
// it ran, so telling whose a change is takes the calls that ran beside it.
type Timeline struct {
	Store *tree.Store
	Calls []*Call // oldest first

	since  time.Time       // calls that were over before it are left out
	unread []unreadJournal // the earliest first. See [Around]
	diffs  moveDiffs
}

func (t *Timeline) moves() moveDiffs {
	if t.diffs == nil {
		t.diffs = moveDiffs{}
	}
	return t.diffs
}

// diskTick allows for a disk that counts whole seconds.
const diskTick = 2 * time.Second

// Since returns the calls of every session that were under way or began since a time.
func Since(s *tree.Store, since time.Time) (*Timeline, error) {
	journals, err := Journals(s, since.Add(-diskTick))
	t := &Timeline{Store: s, since: since}
	t.take(journals...)
	return t, err
}

// take adds the calls of some journals.
func (t *Timeline) take(journals ...*Journal) {
	if len(journals) == 0 {
		return
	}
	for _, j := range journals {
		for _, c := range j.Calls() {
			if !c.Began.Before(t.since) || !c.Ended.Before(t.since) {
				t.Calls = append(t.Calls, c)
			}
		}
	}
	slices.SortStableFunc(t.Calls, func(a, b *Call) int { return a.Began.Compare(b.Began) })
}

// Kept returns every call that is recent enough to be undone.
func Kept(s *tree.Store) (*Timeline, error) { return Since(s, time.Now().Add(-s.Limits.Keep)) }

// Select returns the calls for which keep is true.
func (t *Timeline) Select(keep func(*Call) bool) (calls []*Call) {
	for _, c := range t.Calls {
		if keep(c) {
			calls = append(calls, c)
		}
	}
	return calls
}

// Undone returns the IDs of the calls that an undo has taken back, if that was not itself undone.
func (t *Timeline) Undone() map[string]bool {
	undone := map[string]bool{}
	for _, c := range slices.Backward(t.Calls) {
		if !undone[c.ID] {
			for _, id := range c.Undoes {
				undone[id] = true
			}
		}
	}
	return undone
}

// Whose says how sure it is that a change is a call's own.
type Whose uint8

// Whose a change is.
const (
	Own    Whose = iota // it came about while the call ran, and nothing else explains it
	Unsure              // the call's end was not seen, so the change may have come later
	Gits                // git brought it in from an existing commit
	Others              // another call that ran meanwhile made it, or it came before this one began to run
)

// Owned is a change, and whose it is.
type Owned struct {
	tree.Change
	Whose Whose
}

// Changes returns what changed while a call ran, folders included, sorted by path.
// Other calls can only own a change if they are not among those that are taken together with it.
func (t *Timeline) Changes(c *Call, together func(*Call) bool) ([]Owned, error) {
	if err := t.close(c); err != nil || c.IsIdle() {
		return nil, err
	}
	changes, err := c.Changes(t.Store)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	var brought Brought
	var worktrees []string
	var beside []*Call
	if !c.IsUndo() {
		brought, worktrees = t.moves().brought(c), newWorktrees(changes)
		t.reach(c.until)
		beside = t.Select(func(o *Call) bool {
			return !o.Ended.IsZero() && o.Ended.After(c.Began) && o.Began.Before(c.until) && o != c && !o.IsIdle() && !together(o)
		})
	}
	owned := make([]Owned, len(changes))
	for i, change := range changes {
		owned[i].Change = change
		switch {
		case brought.Explains(change) || c.checkedOut(worktrees, change):
			owned[i].Whose = Gits
		case c.cameBefore(change) || slices.ContainsFunc(beside, func(o *Call) bool { return t.owns(o, c, change.Path) }):
			owned[i].Whose = Others
		case c.Ended.IsZero():
			owned[i].Whose = Unsure
		}
	}
	return owned, nil
}

// owns reports whether other, which ran beside c, is the likelier maker of a change that both saw: it names the file, or was the shorter.
func (t *Timeline) owns(other, c *Call, path string) bool {
	before, after, seen := other.At(t.Store, path)
	if !seen || before.Same(after.Entry) {
		return false
	}
	if named := other.Names(path); named != c.Names(path) {
		return named
	}
	return other.Ended.Sub(other.Began) < c.until.Sub(c.Began)
}

// cameBefore reports whether a file was last written while the call still waited for permission.
func (c *Call) cameBefore(change tree.Change) bool {
	if c.Ran.IsZero() || !change.After.Exists() || change.After.IsDir() {
		return false
	}
	info := files.Lstat(change.Path)
	return info.Changed().After(c.Began) && info.Changed().Before(c.Ran) && !info.Fresh(c.Ran)
}

// close gives a call whose end was not seen the next sighting of each of its paths, or a fresh one.
func (t *Timeline) close(c *Call) (err error) {
	switch {
	case !c.until.IsZero():
		return nil
	case !c.Ended.IsZero():
		c.until = c.Ended
		return nil
	case len(c.After) > 0:
		c.until = time.Now()
		return nil
	}
	var now []tree.File
	for i, before := range c.Before {
		var after tree.File
		var at time.Time
		if isWatch := i >= c.Looks && i < c.Looks+c.Watches; !isWatch {
			after, at = t.nextSighting(c, before.Path, i < c.Looks)
		}
		if at.IsZero() {
			if now == nil {
				if now, err = c.Sighted(t.Store, t.Store.Look, nil); err != nil {
					return err
				}
			}
			after, at = now[i], time.Now()
		}
		c.After = append(c.After, after)
		if at.After(c.until) {
			c.until = at
		}
	}
	for i := range c.Repos {
		c.Repos[i].Finish()
	}
	return nil
}

// firstSighting returns the first look, or else the first naming, of a path by any of the calls, and its time.
func firstSighting(calls []*Call, path string, isLook bool) (tree.File, time.Time) {
	for _, o := range calls {
		sightings := o.Before[o.Looks+o.Watches:]
		if isLook {
			sightings = o.Before[:o.Looks]
		}
		if i := slices.IndexFunc(sightings, func(f tree.File) bool { return f.Path == path }); i >= 0 {
			return sightings[i], o.Began
		}
	}
	return tree.File{}, time.Time{}
}

// Among returns a function that reports whether a call is one of these.
func Among(calls []*Call) func(*Call) bool {
	ids := make(map[string]bool, len(calls))
	for _, c := range calls {
		ids[c.ID] = true
	}
	return func(c *Call) bool { return ids[c.ID] }
}

// Net returns the files and links that some calls changed, each from before its first change to after its last, sorted by
// path. What git brought in from existing commits, and what other calls did meanwhile, is left out. The calls are given oldest first.
func (t *Timeline) Net(calls []*Call) ([]tree.Change, error) {
	byPath, together := map[string]tree.Change{}, Among(calls)
	t.moves().learn(calls...)
	for _, c := range calls {
		owned, err := t.Changes(c, together)
		if err != nil {
			return nil, err
		}
		for _, o := range owned {
			change, isFile := o.OfFile()
			if !isFile || o.Whose > Unsure {
				continue
			}
			if earlier, ok := byPath[change.Path]; ok {
				change.Before = earlier.Before
			}
			byPath[change.Path] = change
		}
	}
	var net []tree.Change
	for _, change := range byPath {
		if !change.Before.Same(change.After.Entry) {
			net = append(net, change)
		}
	}
	SortByPath(net)
	return net, nil
}
