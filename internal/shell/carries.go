package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// Reaches reports whether the act carries, stashes or destroys an uncommitted
// change to file, an absolute path. It does not look at what is staged already.
func (g GitAct) Reaches(file string, tracked bool) bool {
	specs := g.Untracked
	if tracked {
		specs = g.Tracked
	}
	return specsMatch(specs, file) && !specsMatch(g.omitted, file)
}

// Files returns the absolute paths of the uncommitted changes that the act
// would carry, stash or destroy, those that the line itself makes included.
// It starts git, so it is for checks that have a reason to ask.
func (g GitAct) Files() ([]string, error) {
	repo, ok := git.Find(g.Dir)
	if g.Dir == "" || !ok {
		return nil, nil
	}
	changes, err := repo.Status()
	if err != nil {
		return nil, err
	}
	var found []string
	for _, c := range changes {
		file := filepath.Join(repo.Root, c.Path)
		if g.Reaches(file, !c.Untracked) || g.Staged && c.Staged && !specsMatch(g.omitted, file) {
			found = append(found, file)
		}
	}
	index, _ := repo.Index() // without one, nothing is tracked
	ignore := repo.Ignore()
	for _, w := range g.written {
		name, inside := repo.Rel(w.Path)
		if !inside || w.Some || w.Kind == Create || !Known(name) {
			continue
		}
		tracked := index.Has(name)
		if g.Reaches(w.Path, tracked) && (tracked || !w.Delete && !ignore.Match(name)) {
			found = append(found, w.Path)
		}
	}
	found = append(found, g.forced...)
	slices.Sort(found)
	return slices.Compact(found), nil
}

// specsMatch reports whether file is picked by one of git's path patterns, made absolute.
func specsMatch(specs []string, file string) bool {
	return slices.ContainsFunc(specs, func(spec string) bool {
		if files.Inside(spec, file) {
			return true
		}
		return strings.ContainsAny(spec, "*?[") && lex.Match(filepath.ToSlash(spec), filepath.ToSlash(file))
	})
}
