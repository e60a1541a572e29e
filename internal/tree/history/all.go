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
	"bailiff/internal/sys/parallel"
	"bailiff/internal/tree"
)

// Sessions returns the sessions that have a journal, in no order.
func Sessions(s *tree.Store) (ids []home.SessionID, err error) {
	dir, err := os.Open(s.Path(Dir, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		if id, ok := home.ParseRef(strings.Replace(name, ".", ":", 1)); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Journals returns the journals that were written to since a time, the latest first.
func Journals(s *tree.Store, since time.Time) ([]*Journal, error) {
	ids, err := Sessions(s)
	folder, ok := files.OpenFolder(s.Path(Dir, ""))
	if !ok {
		return nil, err
	}
	defer folder.Close()
	var all []*Journal
	times := parallel.Map(ids, func(id home.SessionID) time.Time { return folder.Lstat(id.FileName()).Modified() })
	for i, written := range times {
		if !written.Before(since) {
			all = append(all, &Journal{Store: s, Session: ids[i], Written: written})
		}
	}
	slices.SortFunc(all, func(a, b *Journal) int { return b.Written.Compare(a.Written) })
	return all, err
}

// NeedsGit returns how many commits an undo could bring back that no branch, tag or stash
// of the repository at root leads to. Pruning git's objects would lose them. It starts git if any call dropped a commit.
func NeedsGit(s *tree.Store, root string) int {
	here, ok := git.Find(root)
	kept, _ := Kept(s) // a journal that cannot be read gives no undo
	var dropped strings.Builder
	for _, c := range kept.Calls {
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

// Prune forgets the calls that are older than keep, and lets the store remove what the others do not need.
func Prune(s *tree.Store, now time.Time, keep time.Duration) error {
	var failed error
	err := s.Prune(now, keep, func() (needs []tree.Need) {
		var journals []*Journal
		journals, failed = Journals(s, time.Time{})
		for _, j := range journals {
			if now.Sub(j.Written) > keep {
				failed = errors.Join(failed, os.Remove(j.path()))
				continue
			}
			for _, c := range j.Calls() {
				if now.Sub(c.Began) <= keep {
					needs = append(needs, c.needs()...)
				}
			}
			j.calls = nil
		}
		return needs
	})
	return errors.Join(failed, err)
}

func (c *Call) needs() (needs []tree.Need) {
	sightings := slices.Concat(c.Before, c.After)
	for _, r := range c.Repos {
		sightings = append(sightings, r.Staged...)
	}
	for _, f := range sightings {
		needs = append(needs, tree.Need{File: f, Time: c.Began})
	}
	return needs
}
