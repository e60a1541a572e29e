package tree

import (
	"fmt"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// How a file changed.
const (
	Created  = "created"
	Modified = "modified"
	Deleted  = "deleted"
)

// Change is a path that differs between two states.
type Change struct {
	Name          string // from the top of the tree, with slashes
	Path          string // absolute
	Before, After File   // either may not exist
}

// How returns Created, Modified or Deleted.
func (c Change) How() string {
	switch {
	case !c.Before.Exists():
		return Created
	case !c.After.Exists():
		return Deleted
	}
	return Modified
}

// OfFile returns the change as it concerns a file or a link, to which a folder in its place is nothing. It reports false if it concerns none.
func (c Change) OfFile() (Change, bool) {
	if c.Before.IsDir() {
		c.Before = File{Path: c.Path}
	}
	if c.After.IsDir() {
		c.After = File{Path: c.Path}
	}
	return c, c.Before.Exists() || c.After.Exists()
}

// Diff returns the files and links that differ between two states, as git would see it: ignored files, folders,
// converted line ends and most permissions do not count. Paths are those of the later state's tree.
func (s *Store) Diff(before, after State) ([]Change, error) {
	d := differ{Store: s, asGit: true}
	before.Top.Path = after.Top.Path
	err := d.compare("", before.Top, after.Top)
	if len(d.changes) > 0 && (before.Top.Mode.Perm() == 0) != (after.Top.Mode.Perm() == 0) {
		d.dropSparse(after.Top.Path)
	}
	return d.changes, err
}

// Compare returns every difference between two sightings of one path, each folder before what is in it.
// Of a folder that either left out, it can only say whether it is there.
func (s *Store) Compare(before, after File) ([]Change, error) {
	d := differ{Store: s}
	err := d.compare("", before, after)
	return d.changes, err
}

type differ struct {
	*Store
	asGit   bool
	changes []Change
}

func (d *differ) compare(name string, before, after File) error {
	if d.asGit {
		before, after = seenByGit(before), seenByGit(after)
	}
	if change, differs := d.change(name, before, after); differs {
		d.changes = append(d.changes, change)
	}
	if before.IsDir() && after.IsDir() {
		unknown := before.Unsaved != 0 || after.Unsaved != 0
		if unknown || before.Content == after.Content || d.asGit && before.Object == after.Object {
			return nil
		}
	}
	was, err := d.list(before.Entry)
	if err != nil {
		return fmt.Errorf("the earlier list of %s: %w", before.Path, err)
	}
	is, err := d.list(after.Entry)
	if err != nil {
		return fmt.Errorf("the later list of %s: %w", after.Path, err)
	}
	for len(was)+len(is) > 0 && err == nil {
		var a, b Entry
		a, b, was, is = nextPair(was, is)
		if a != b {
			err = d.compare(slashJoin(name, a.Name), before.child(a), after.child(b))
		}
	}
	return err
}

// nextPair takes the entries with the first name from two sorted lists. A list without that name gives one that does not exist.
func nextPair(was, is []Entry) (a, b Entry, restWas, restIs []Entry) {
	switch {
	case len(is) == 0 || len(was) > 0 && was[0].Name < is[0].Name:
		return was[0], Entry{Name: was[0].Name}, was[1:], is
	case len(was) == 0 || is[0].Name < was[0].Name:
		return Entry{Name: is[0].Name}, is[0], was, is[1:]
	}
	return was[0], is[0], was[1:], is[1:]
}

func seenByGit(f File) File {
	if f.counts() {
		return f
	}
	return File{Path: f.Path}
}

func (d *differ) change(name string, before, after File) (Change, bool) {
	change := Change{name, after.Path, before, after}
	if !d.asGit {
		leftOut := before.IsDir() && after.IsDir() && (before.Unsaved != 0 || after.Unsaved != 0)
		return change, !leftOut && !before.Same(after.Entry)
	}
	change, ok := change.OfFile()
	a, b := change.Before, change.After
	return change, ok && (a.gitMode != b.gitMode || a.Object != b.Object && !a.SameContent(b.Entry))
}

// dropSparse leaves out the files that are in a commit, and only missing from the disk because the checkout is sparse.
func (d *differ) dropSparse(root string) {
	repo, ok := git.Find(root)
	if !ok || !files.Stat(join(repo.Dir, "info/sparse-checkout")).Exists() {
		return
	}
	index, _ := repo.Index() // without one, nothing is known to be left out
	isAbsent := func(name string) bool {
		for ; name != ""; name = name[:strings.LastIndexByte(strings.TrimSuffix(name, "/"), '/')+1] {
			if e, found := index.Find(name); found {
				return e.Absent()
			}
		}
		return false
	}
	kept := d.changes[:0]
	for _, c := range d.changes {
		if name, _ := repo.Rel(c.Path); c.How() == Modified || !isAbsent(name) {
			kept = append(kept, c)
		}
	}
	d.changes = kept
}
