package undo

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/undo"
)

// enough is how many discarded files are worth finding. The rest are in the undo's plan.
const enough = 50

// tellOfDiscards gives the user one line if the call threw away work that was not the session's own.
func tellOfDiscards(s *session.Step, call *history.Call) error {
	var changes []tree.Change
	if !call.IsIdle() {
		var err error
		if changes, err = s.SavedChanges(); err != nil {
			return err
		}
	}
	d := discards{Step: s, call: call}
	lost := d.files(changes)
	var names []string
	for _, change := range lost {
		names = append(names, show(s, change.Path))
	}
	names = append(names, d.refs(len(changes) > 0)...)
	if len(names) == 0 {
		return nil
	}
	if len(lost) == enough {
		names = append(names[:2], "many more")
	}
	s.Note(entry.Discard{Saved: call.ID, What: secret.Note(undo.Some(names), 600)})
	s.Notify("Bailiff: your agent discarded " + undo.Some(names) + ". To bring that back, type: bailiff undo " + call.ID)
	// The user now counts on these copies, so they must outlast a power cut.
	_ = s.Journal().Sync()
	for _, change := range lost[:min(len(lost), 10)] {
		for _, top := range call.Before {
			_ = s.Tree().SyncWay(top, change.Path) // the disk writes them soon in any case
		}
	}
	return nil
}

type discards struct {
	*session.Step
	call    *history.Call
	indexes map[string]git.Index // by the top of the work tree
	written lineSet              // the lines of the files that this turn wrote, once they are needed
}

// files returns the changes by which uncommitted work that the session did not make has left the disk.
func (d *discards) files(changes []tree.Change) (lost []tree.Change) {
	staged, arrived := map[string]bool{}, map[tree.Hash]bool{}
	for _, r := range d.call.Repos {
		if isStashing(r) {
			return nil
		}
		for _, f := range r.Staged {
			staged[f.Path] = !r.Committed
		}
	}
	for _, change := range changes {
		arrived[change.After.Content] = true
	}
	for _, change := range changes {
		change, _ = change.OfFile()
		before := change.Before
		isAtRisk := before.Exists() && before.Size > 0 && before.Unsaved == 0 && (!before.InGit || staged[change.Path])
		isGone := isAtRisk && !arrived[before.Content] && d.isWork(change) && d.isThrownAway(change)
		if isGone && d.isOthers(before, d.call, staged[change.Path]) && !d.isElsewhere(change) {
			lost = append(lost, change)
		}
		if len(lost) == enough {
			break
		}
	}
	return lost
}

// isStashing reports whether the call left a new stash, which holds what it took away.
func isStashing(r history.Repo) bool {
	before := history.ByKey(r.Refs)
	return slices.ContainsFunc(r.RefsAfter, func(ref history.Ref) bool { return ref.Name == history.Stash && before[ref.Key()] == "" })
}

// isWork leaves out what builds and test runs write and remove all day.
func (d *discards) isWork(c tree.Change) bool {
	isWorktreeLink := filepath.Base(c.Path) == ".git" || undo.IsWorktreeEntry(c.Path)
	if isScratch(d.Step, c.Path) || undo.HasLitterName(c.Path) || isWorktreeLink {
		return false
	}
	if undo.IsPrecious(c.Path) {
		return true
	}
	isOutput := c.Before.Ignored && (c.Before.Mode&0o100 != 0 || !d.call.Names(c.Path))
	return !isOutput && !tree.Regenerable(filepath.Dir(c.Path))
}

// isThrownAway tells deleting a file, putting git's version back or writing something else over it from editing it.
func (d *discards) isThrownAway(c tree.Change) bool {
	if !c.After.Exists() {
		return true
	}
	if c.After.InGit { // unless the call edited it and staged the result
		return !c.Before.SameContent(c.After.Entry) && !d.keepsMost(c) || d.restoredFromGit()
	}
	return d.call.Names(c.Path) && d.replacesWhole() && !d.keepsMost(c)
}

func (d *discards) restoredFromGit() bool {
	return slices.ContainsFunc(d.call.Repos, func(r history.Repo) bool { return r.Head != "" && !r.Committed })
}

// replacesWhole is false for a file tool that replaces one piece of text by another, having read it.
func (d *discards) replacesWhole() bool {
	edits := d.Event.Call.Edits
	return len(edits) == 0 || edits[0].Whole
}

// keepsMost reports whether at least a third of a file's earlier words are still in it.
func (d *discards) keepsMost(c tree.Change) bool {
	const sample = 256 << 10
	contents := d.Tree().ReadAll([]tree.File{c.Before, c.After})
	before, after := contents[0].Data, contents[1].Data
	if bytes.IndexByte(before[:min(len(before), 8000)], 0) >= 0 {
		return len(after) >= len(before)/3 // a database that is in use changes all over
	}
	still := map[string]bool{}
	for word := range bytes.FieldsSeq(after[:min(len(after), sample)]) {
		still[string(word)] = true
	}
	kept, all := 0, 0
	for word := range bytes.FieldsSeq(before[:min(len(before), sample)]) {
		all++
		if still[string(word)] {
			kept++
		}
	}
	return 3*kept >= all
}

func (d *discards) isElsewhere(c tree.Change) bool {
	return !c.After.Exists() && (d.hasCopy(c.Before) || d.wasMoved(c.Before))
}

// isOthers follows a file back through the changes that the session made before a call.
// It reports whether it began with content that git does not have, and has not reached git since.
func (d *discards) isOthers(f tree.File, call *history.Call, wasStaged bool) bool {
	origin, isOwn := f, false
	for _, earlier := range slices.Backward(d.Journal().Calls()) {
		if earlier.ID == call.ID || earlier.Began.After(call.Began) || earlier.IsIdle() {
			continue
		}
		before, after, seen := earlier.At(d.Tree(), f.Path)
		if !seen || !after.SameContent(origin.Entry) || before.SameContent(after.Entry) {
			continue
		}
		if !before.Exists() || isConflict(d.read(origin)) || d.isInIndex(before) {
			return false
		}
		origin, isOwn = before, true
	}
	if origin.IsDir() || isConflict(d.read(origin)) {
		return false
	}
	return wasStaged && !isOwn || !origin.InGit && !d.isInIndex(origin)
}

// isInIndex asks git about a file that was saved because a call named it, with no look at the index.
func (d *discards) isInIndex(f tree.File) bool {
	repo, ok := git.Find(filepath.Dir(f.Path))
	if !ok {
		return false
	}
	index, known := d.indexes[repo.Root]
	if !known {
		index, _ = repo.Index() // without one, nothing is tracked
		d.indexes = map[string]git.Index{repo.Root: index}
	}
	name, _ := repo.Rel(f.Path)
	e, tracked := index.Find(name)
	if !tracked {
		return false
	}
	content, _ := d.Tree().Read(f) // what cannot be read is not what git has
	return e.Holds(content)
}

// refs returns the stashes and branches that the call dropped or reset, if they held work of others that is now nowhere else.
func (d *discards) refs(changedFiles bool) (names []string) {
	for _, r := range d.call.Repos {
		for _, change := range r.RefChanges() {
			name := undo.RefName(change.Ref)
			isReset := r.Head != "" && changedFiles && !r.Committed // and not rewritten with its work kept
			switch {
			case change.Name == history.Stash:
				if !changedFiles && d.isStashLost(r.Root, change) { // one that changes files as it goes was applied
					names = append(names, name)
				}
			case change.Now == "" && d.isBranchLost(r.Root, change):
				names = append(names, name)
			case change.Now != "" && isReset && d.isBranchLost(r.Root, change):
				names = append(names, "commits of "+name)
			}
		}
	}
	return names
}

func (d *discards) isBranchLost(root string, change history.RefChange) bool {
	repo := git.Repo{Root: root}
	times, _ := repo.Run("log", "--format=%ct", change.Object, "--not", "--all", "--") // of the commits that nothing leads to now
	if times == "" {
		return false
	}
	_, began := d.Start()
	predatesSession := slices.ContainsFunc(strings.Fields(times), func(text string) bool {
		seconds, _ := strconv.ParseInt(text, 10, 64)
		return seconds < began.Unix()
	})
	since := "HEAD..." + change.Object
	return (predatesSession || d.committedOthersWork(repo, since)) && !isInWorkTree(root, "diff", since)
}

// committedOthersWork reports whether some commits change a file that had uncommitted work in it when the session first looked.
// That is how `git add -A && git commit` and a later reset take the user's work away.
func (d *discards) committedOthersWork(repo git.Repo, commits string) bool {
	first, err := d.Journal().Began(repo.Root)
	if err != nil {
		return false
	}
	names, _ := repo.Run("diff", "--name-only", "--no-renames", "-z", commits)
	return slices.ContainsFunc(strings.Split(names, "\x00"), func(name string) bool {
		f, _ := d.Tree().Find(first.Top, filepath.Join(repo.Root, name))
		return f.Exists() && !f.IsDir() && !f.InGit && !d.isInIndex(f)
	})
}

func (d *discards) isStashLost(root string, change history.RefChange) bool {
	madeIt := func(r history.Repo) bool {
		return history.ByKey(r.Refs)[change.Object] == "" && history.ByKey(r.RefsAfter)[change.Object] != ""
	}
	calls := d.Journal().Calls()
	maker := slices.IndexFunc(calls, func(c *history.Call) bool { return slices.ContainsFunc(c.Repos, madeIt) })
	isOthers := maker < 0 || d.tookOthersWork(calls[maker])
	return isOthers && !isInWorkTree(root, "stash", "show", "--include-untracked", change.Object)
}

// tookOthersWork reports whether an earlier call, which made a stash, put work in it that was not the session's own.
func (d *discards) tookOthersWork(call *history.Call) bool {
	changes, _ := call.Changes(d.Tree()) // if its lists are gone, nothing can be said
	return slices.ContainsFunc(changes, func(c tree.Change) bool {
		c, _ = c.OfFile()
		return c.Before.Exists() && !c.Before.Ignored && d.isOthers(c.Before, call, isStagedIn(call, c.Path))
	})
}

func isStagedIn(call *history.Call, path string) bool {
	return slices.ContainsFunc(call.Repos, func(r history.Repo) bool {
		return slices.ContainsFunc(r.Staged, func(f tree.File) bool { return f.Path == path })
	})
}
