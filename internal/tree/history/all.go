package history

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
)

// Journals returns the journals that were written to since a time, the latest first.
func Journals(s *tree.Store, since time.Time) ([]*Journal, error) {
	listing, err := os.ReadDir(s.Path(Dir, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []*Journal
	for _, d := range listing {
		id, ok := home.ParseRef(strings.Replace(d.Name(), ".", ":", 1))
		j := Open(s, id)
		j.Written = files.Stat(j.path()).Modified()
		if ok && !j.Written.Before(since) {
			all = append(all, j)
		}
	}
	slices.SortFunc(all, func(a, b *Journal) int { return b.Written.Compare(a.Written) })
	return all, err
}

// Since returns the calls of every session that ended or began since a time, oldest first.
func Since(s *tree.Store, since time.Time) ([]*Call, error) {
	journals, err := Journals(s, since.Add(-2*time.Second)) // a disk may count whole seconds
	var all []*Call
	for _, j := range journals {
		for _, c := range j.Calls() {
			if !c.Began.Before(since) || !c.Ended.Before(since) {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Call) int { return a.Began.Compare(b.Began) })
	return all, err
}

// Kept returns every call that is recent enough to be undone, oldest first.
func Kept(s *tree.Store) ([]*Call, error) { return Since(s, time.Now().Add(-s.Limits.Keep)) }

// NeedsGit returns how many commits an undo could bring back that no branch, tag or stash
// of the repository at root leads to. Pruning git's objects would lose them. It starts git if any call dropped a commit.
func NeedsGit(s *tree.Store, root string) int {
	here, ok := git.Find(root)
	calls, _ := Kept(s) // a journal that cannot be read gives no undo
	var dropped strings.Builder
	for _, c := range calls {
		for _, r := range c.Repos {
			changes := r.RefChanges()
			if len(changes) == 0 {
				continue
			}
			if there, _ := git.Find(r.Root); there.Common != here.Common {
				continue
			}
			for _, change := range changes {
				dropped.WriteString(change.Object + "\n")
			}
		}
	}
	if !ok || dropped.Len() == 0 {
		return 0
	}
	out, _ := tree.Git(here.Root, dropped.String(), "rev-list", "--count", "--ignore-missing", "--stdin", "--not", "--all")
	count, _ := strconv.Atoi(strings.TrimSpace(out))
	return count
}
