// Package history keeps, for each session, what the files were before and after each of its calls.
// Undo, `bailiff changes` and the pages all read it.
package history

import (
	"errors"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
)

// Call is a tool call that could change files, or an undo.
type Call struct {
	ID      string // short, for people to type
	Key     string // the id of its lines on the chain
	Session home.SessionID
	Project string
	Turn    int    // how many prompts came before it in the journal
	Title   string // its command, or its tool and file, with secrets masked

	Began time.Time
	Ran   time.Time // when it began to run, which a permission prompt can put long after Began. Zero if unknown
	Ended time.Time // zero if its end was not seen. After is then empty, or from a later look
	// Before and After hold the same paths: first Looks work trees, then Watches folders that rules name, then what the call names.
	Before, After  []tree.File
	Looks, Watches int

	Named   []string // the paths that the call is known to write
	Outward []string // what it did that no file holds, such as "a push"
	Repos   []Repo
	Undoes  []string // for an undo, the IDs of the calls that it took back in full

	until time.Time // when After was sighted, once a Timeline has settled that
}

// UndoLauncher stands in for the launcher in the Session of an undo.
const UndoLauncher = "undo"

// IsUndo reports whether the call is an undo.
func (c *Call) IsUndo() bool { return c.Session.Launcher == UndoLauncher }

// Names reports whether the call is known to write path, or a folder that holds it.
func (c *Call) Names(path string) bool {
	return slices.ContainsFunc(c.Named, func(named string) bool { return files.Inside(named, path) })
}

// Concerns reports whether the call belongs to the project at dir, or looked at a file in it.
func (c *Call) Concerns(dir string) bool {
	return c.Project == dir || slices.ContainsFunc(c.Before, func(f tree.File) bool {
		return files.Inside(dir, f.Path) || f.Path == c.Project && files.Inside(f.Path, dir)
	})
}

// IsIdle reports whether the call is known to have left every file as it was. It reads nothing.
func (c *Call) IsIdle() bool { return slices.Equal(c.Before, c.After) }

// Changes returns every difference that came about while the call ran, folders included, sorted by path.
func (c *Call) Changes(s *tree.Store) ([]tree.Change, error) {
	var all []tree.Change
	told := map[string]bool{}
	// The later sightings are of what the call names, which are fuller than a look's.
	for i := min(len(c.Before), len(c.After)) - 1; i >= 0; i-- {
		changes, err := s.Compare(c.Before[i], c.After[i])
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			if !told[change.Path] {
				told[change.Path] = true
				all = append(all, c.named(change))
			}
		}
	}
	SortByPath(all)
	return all, nil
}

// named gives a change its name from the top of the project. One outside it keeps its whole path.
func (c *Call) named(change tree.Change) tree.Change {
	change.Name = NameIn(c.Project, change.Path)
	return change
}

// At returns the file at path as it was before and after the call, and false if the call did not look there.
func (c *Call) At(s *tree.Store, path string) (before, after tree.File, seen bool) {
	for i := len(c.Before) - 1; i >= 0; i-- {
		before, seen = s.Find(c.Before[i], path)
		if isWatch := i >= c.Looks && i < c.Looks+c.Watches; !seen || isWatch && !before.Exists() {
			continue // a watch passes over most files
		}
		if i >= len(c.After) {
			return before, before, true
		}
		after, seen = s.Find(c.After[i], path)
		if seen {
			return before, after, true
		}
	}
	return before, after, false
}

// Sighted returns what the paths that the call saw beforehand hold now, having saved them.
// Without a scope, the watched folders are taken to be as they were.
func (c *Call) Sighted(s *tree.Store, look func(root string) (tree.State, error), scope tree.Scope) ([]tree.File, error) {
	after := make([]tree.File, len(c.Before))
	for i, before := range c.Before {
		if i == c.Looks+c.Watches {
			defer s.Together()()
		}
		var state tree.State
		var err error
		isFolder := i < c.Looks+c.Watches && files.Stat(before.Path).Dir
		switch {
		case isFolder && i < c.Looks:
			state, err = look(before.Path)
		case isFolder && scope != nil:
			state, err = s.Watch(before.Path, scope)
		case isFolder:
			state.Top = before
		default:
			state.Top, _, err = s.Save(before.Path)
		}
		if errors.Is(err, tree.ErrTooWide) {
			state.Top = before
			state.Top.Unsaved = tree.TooMany
		} else if err != nil {
			return nil, err
		}
		after[i] = state.Top
	}
	return after, nil
}
