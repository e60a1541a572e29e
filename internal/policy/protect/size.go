package protect

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
)

const (
	// maxWalk is how long the files that a search would delete are looked for.
	maxWalk = 500 * time.Millisecond
	// maxFound is how many of those undo takes on.
	maxFound = 10_000
)

// tooBig finds the deletions that undo could not save, alone or together.
func (c *checker) tooBig(writes []shell.Write) {
	// Whoever switched undo off does not want a question at every deletion.
	if len(writes) == 0 || len(c.losses) > 0 || !c.Store.Limits.Enabled {
		return
	}
	var total int64
	var count int
	defer c.Store.Together()()
	if len(writes) > maxFound {
		writes = withoutRegenerable(writes)
	}
	for at, w := range writes {
		weight := c.weigh(w)
		total += weight.Bytes
		count += weight.Files
		why := weight.Why
		if !weight.TooBig && total > c.Store.Limits.Named {
			why = tree.TooLarge
		} else if !weight.TooBig && at > 0 && count > maxFound {
			why = tree.TooMany
		}
		if why != tree.TooLarge && why != tree.TooMany && why != tree.NoRoom {
			continue
		}
		what := c.show(w.Real)
		if w.Some {
			what = "files in " + what
		} else if !weight.TooBig {
			what += " and " + plain.Count(at, "other path")
		}
		c.loseFile(w, "destroy "+what+", which cannot be saved first ("+why.String()+")")
		return
	}
}

// withoutRegenerable leaves out the writes in folders that a build makes again.
func withoutRegenerable(writes []shell.Write) []shell.Write {
	var dir string
	var is bool
	return slices.DeleteFunc(slices.Clone(writes), func(w shell.Write) bool {
		if filepath.Dir(w.Real) != dir {
			dir = filepath.Dir(w.Real)
			is = tree.Regenerable(dir)
		}
		return is
	})
}

// nowhereToSave finds the deletions and discards of what git does not have, while the store takes nothing at all.
func (c *checker) nowhereToSave(writes []shell.Write) {
	const why = ", and Bailiff cannot save that first: its own folder cannot be written, or the disk is nearly full"
	deletes := func(w shell.Write) bool { return w.Delete && !w.Some }
	atStake := slices.ContainsFunc(writes, deletes) || slices.ContainsFunc(c.Effects.Git, discards)
	if !atStake || c.Past || len(c.losses) > 0 || !c.Store.Limits.Enabled || c.Store.CanSave() {
		return
	}
	for _, w := range writes {
		if deletes(w) && (c.Made == nil || !c.Made(w.Real)) && c.holdsUncommitted(w.Real) {
			c.loseFile(w, "delete "+c.show(w.Real)+why)
		}
	}
	for _, act := range c.Effects.Git {
		if !discards(act) || c.isScratch(act.Dir) {
			continue
		}
		if paths, _ := act.Files(); len(paths) > 0 { // if git cannot list them, it cannot discard them
			c.loseBy(act.Command, Files, "discard uncommitted work in "+plain.Count(len(paths), "file")+why)
		}
	}
}

func discards(act shell.GitAct) bool {
	return act.Kind == shell.GitReset || act.Kind == shell.GitClean || act.Kind == shell.GitCheckout
}

// holdsUncommitted reports whether there is anything at path that neither git nor a build could give back.
func (c *checker) holdsUncommitted(path string) bool {
	if !files.Lstat(path).Exists() || tree.Regenerable(path) {
		return false
	}
	repo, found := git.Find(filepath.Dir(path))
	if !found {
		return true
	}
	changes, err := repo.Run("--literal-pathspecs", "status", "--porcelain", "--ignored", "--", path)
	return err != nil || changes != ""
}

// weigh returns what undo would have to save for a write. What the session made itself, it can make again.
func (c *checker) weigh(w shell.Write) tree.Weight {
	info := files.Lstat(w.Real)
	if !info.Dir && info.Size <= c.Store.Limits.File {
		return tree.Weight{Files: 1, Bytes: info.Size}
	}
	if info.Dir && !w.Tree {
		return tree.Weight{}
	}
	weight := c.Store.Weigh(w.Real)
	if weight.TooBig && c.Made != nil && c.Made(w.Real) {
		return tree.Weight{}
	}
	if !w.Some {
		return weight
	}
	if !weight.TooBig {
		return tree.Weight{}
	}
	found, _ := search(w)
	found.TooBig, found.Why = found.Files > maxFound, 0
	if found.TooBig {
		found.Why = tree.TooMany
	}
	return found
}

// search weighs the files that a filter picks, as in `find -delete` or `git clean`, and counts those that it was shown.
func search(w shell.Write) (found tree.Weight, seen int) {
	deadline := time.Now().Add(maxWalk)
	_ = filepath.WalkDir(w.Real, func(path string, entry fs.DirEntry, err error) error { // what cannot be listed cannot be deleted
		switch {
		case err != nil:
			return fs.SkipDir
		case found.Files > maxFound, entry.IsDir() && time.Now().After(deadline): // a folder that is listed is looked through
			return fs.SkipAll
		case entry.IsDir() && (entry.Name() == ".git" || rebuiltNames.Any(wordsOf(entry.Name())) && tree.Regenerable(path)):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		seen++
		if w.Covers(path) {
			found.Files++
			found.Bytes += files.Lstat(path).Size
		}
		return nil
	})
	return found, seen
}

// finalSearch judges a deletion that a filter narrows: it may still take the project's history, or most of a vital folder.
func (c *checker) finalSearch(w shell.Write) (would string, final bool) {
	if c.Past || c.commandAt(w.Command).Program == "git" {
		return "", false
	}
	if head := filepath.Join(c.Project, ".git", "HEAD"); (w.Covers(head) || w.Covers(filepath.Dir(head))) && files.Lstat(head).Exists() {
		return "delete the git history of " + c.show(c.Project), true
	}
	what, is := vital(w.Real, c.Home)
	if !is || w.Real == c.Project && w.Real != c.Home {
		return "", false
	}
	found, seen := search(w)
	return "delete " + strconv.Itoa(found.Files) + " or more files, which is most of " + what, found.Files > 0 && 2*found.Files >= seen
}
