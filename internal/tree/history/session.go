package history

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
)

// LatestTurn returns the calls since the user's latest prompt.
func (j *Journal) LatestTurn() []*Call {
	calls := j.Calls()
	first := len(calls)
	for first > 0 && calls[first-1].Turn == j.turn {
		first--
	}
	return calls[first:]
}

// Began returns the state of the tree at root before the session's first call. Only this journal's Store knows it.
func (j *Journal) Began(root string) (tree.State, error) { return j.stateBefore(j.Calls(), root) }

// stateBefore takes the first look at root that any of the calls took, and puts back what the calls before it changed.
func (j *Journal) stateBefore(calls []*Call, root string) (state tree.State, err error) {
	var named []tree.File
	for _, c := range calls {
		if i := slices.IndexFunc(c.Before[:c.Looks], func(f tree.File) bool { return f.Path == root }); i >= 0 {
			state = tree.StateOf(c.Before[i])
			break
		}
		named = append(named, c.Before[c.Looks+c.Watches:]...)
	}
	if state.ID == "" {
		if state, err = j.Store.Look(root); err != nil {
			return state, err
		}
	}
	named = slices.DeleteFunc(named, func(f tree.File) bool { return !files.Inside(root, f.Path) || f.Path == root })
	repo, inGit := git.Find(root)
	ignore := repo.Ignore()
	for i, f := range named {
		if later, _ := j.Store.Find(state.Top, f.Path); later.Exists() {
			named[i].Ignored = later.Ignored
		} else if name, _ := repo.Rel(f.Path); inGit && !f.IsDir() {
			named[i].Ignored = ignore.Match(name)
		}
	}
	slices.Reverse(named) // the earliest counts
	return j.Store.With(state, named)
}

// Created reports whether one of the session's own calls made the file at an absolute path, where there was none.
// One that git brought in, by a switch, a pull or a new worktree, is not the session's own.
func (j *Journal) Created(path string) bool {
	for _, c := range j.Calls() {
		before, after, seen := c.At(j.Store, path)
		if seen && (before.Exists() || after.Exists()) {
			return !before.Exists() && (slices.Contains(c.Named, path) || !j.cameFromGit(c, path))
		}
	}
	return false
}

func (j *Journal) cameFromGit(c *Call, path string) bool {
	alone := &Timeline{Store: j.Store, Calls: []*Call{c}}
	changes, _ := alone.Changes(c, Among(alone.Calls)) // if its lists are gone, the call is taken to have made the file
	return slices.ContainsFunc(changes, func(o Owned) bool { return o.Path == path && o.Whose == Gits })
}

// Changes returns the files and links that the session's calls changed, or those since the latest prompt. See [Timeline.Net].
func (j *Journal) Changes(turnOnly bool) ([]tree.Change, error) {
	if turnOnly {
		return Net(j.Store, j.LatestTurn())
	}
	return Net(j.Store, j.Calls())
}

// Net is [Timeline.Net] for calls that are taken to have run alone.
func Net(s *tree.Store, calls []*Call) ([]tree.Change, error) {
	return (&Timeline{Store: s, Calls: calls}).Net(calls)
}

// SortByPath puts each folder before what is in it.
func SortByPath(changes []tree.Change) {
	slices.SortFunc(changes, func(a, b tree.Change) int { return strings.Compare(a.Path, b.Path) })
}

// NameIn returns a path from the top of a project, with slashes, or all of it if it lies elsewhere.
func NameIn(project, path string) string {
	name, inside := files.Below(project, path)
	switch {
	case !inside:
		return path
	case name == "":
		return "."
	}
	return filepath.ToSlash(name)
}
