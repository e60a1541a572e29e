package attest

import (
	"slices"
	"strings"

	"bailiff/internal/repo/branch"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// edit is what one call did to one of the branch's files.
type edit struct {
	session home.SessionID
	tree.Change
}

// authors returns the sessions whose work is in the branch, and the files with changes that none of them made.
// It goes by lines and not by commits, so that a rebase or a squash changes nothing.
func authors(store *tree.Store, b *branch.Branch) (ids []home.SessionID, outside []string, err error) {
	edits, err := editsOf(store, b)
	if err != nil {
		return nil, nil, err
	}
	var wanted []tree.File
	for _, c := range b.Changes {
		if len(edits[c.Name]) > 0 {
			wanted = append(wanted, c.Before, c.After)
		}
		for _, e := range edits[c.Name] {
			wanted = append(wanted, e.Before, e.After)
		}
	}
	contents := store.ReadAll(wanted)
	next := func() map[string]bool {
		pair := contents[:2]
		contents = contents[2:]
		return changedLines(pair[0], pair[1])
	}
	outside = []string{}
	for _, c := range b.Changes {
		if len(edits[c.Name]) == 0 {
			outside = append(outside, secret.Path(c.Name))
			continue
		}
		makers, whole := makersOf(c, edits[c.Name], next)
		ids = append(ids, makers...)
		if !whole {
			outside = append(outside, secret.Path(c.Name))
		}
	}
	slices.SortFunc(ids, func(a, b home.SessionID) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(ids), outside, nil
}

// commonLine is the length up to which a line, such as "}", may be anyone's.
const commonLine = len("+return nil")

// makersOf says who made one file's change, and whether they made all of it. next gives its changed lines, and then each edit's.
func makersOf(c tree.Change, edits []edit, next func() map[string]bool) (ids []home.SessionID, whole bool) {
	lines := next()
	made := map[string]bool{}
	for _, e := range edits {
		counts := e.After.Object == c.After.Object
		if counts && e.Before.Object == c.Before.Object {
			whole = true // also of a file that was too large to save
		}
		for line := range next() {
			made[line] = true
			counts = counts || lines[line] && len(line) > commonLine
		}
		if counts {
			ids = append(ids, e.session)
		}
	}
	for line := range lines {
		if !made[line] {
			return ids, whole
		}
	}
	return ids, len(ids) > 0 || len(lines) > 0
}

// changedLines returns "+" and each line that only the later contents have, and "-" and each that only the earlier have.
func changedLines(before, after tree.Contents) map[string]bool {
	changed := map[string]bool{}
	if before.Err != nil || after.Err != nil {
		return changed
	}
	growth := map[string]int{}
	for line := range strings.Lines(string(after.Data)) {
		growth[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(string(before.Data)) {
		growth[strings.TrimSpace(line)]--
	}
	for line, n := range growth {
		switch {
		case line == "":
		case n > 0:
			changed["+"+line] = true
		case n < 0:
			changed["-"+line] = true
		}
	}
	return changed
}

// editsOf returns, by file, what the calls that are still on record did to the branch's files in any work tree of its repository.
func editsOf(store *tree.Store, b *branch.Branch) (map[string][]edit, error) {
	timeline, err := history.Kept(store)
	if err != nil {
		return nil, err
	}
	edits := map[string][]edit{}
	for _, c := range b.Changes {
		edits[c.Name] = nil
	}
	ours := map[string]bool{}
	for _, call := range timeline.Calls {
		if _, known := ours[call.Project]; !known {
			repo, _ := git.Find(call.Project)
			ours[call.Project] = repo.Common == b.Repo.Common || !files.Stat(call.Project).Exists() // a work tree is often removed when its work is done
		}
		if call.IsUndo() || call.IsIdle() || !ours[call.Project] && !call.Concerns(b.Repo.Root) {
			continue
		}
		owned, _ := timeline.Changes(call, func(other *history.Call) bool { return other == call }) // what is no longer saved is nobody's
		for _, o := range owned {
			c, isFile := o.OfFile()
			name := nameInWorkTree(call, c.Path, b.Repo.Root)
			if _, wanted := edits[name]; wanted && isFile && o.Whose == history.Own {
				edits[name] = append(edits[name], edit{call.Session, c})
			}
		}
	}
	return edits, nil
}

// nameInWorkTree returns a path from the top of the innermost work tree that holds it.
func nameInWorkTree(call *history.Call, path, root string) string {
	roots := []string{root}
	for _, repo := range call.Repos {
		roots = append(roots, repo.Root)
	}
	name := history.NameIn(call.Project, path)
	for _, root := range roots {
		if files.Inside(root, path) {
			name = slices.MinFunc([]string{name, history.NameIn(root, path)}, func(a, b string) int { return len(a) - len(b) })
		}
	}
	return name
}
