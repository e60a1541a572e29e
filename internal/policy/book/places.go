package book

import (
	"path/filepath"
	"slices"

	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// Rules belong to the place that a call touches. This file finds the places other than the session's own project.

const (
	maxTouched = 50 // folders of one call
	maxPlaces  = 8  // other projects in one call
)

// Touched is the folders of a call.
type Touched struct {
	Worked []string // it runs a command or writes a file there, so all their rules count
	Read   []string
}

// TouchedBy returns the folders that a call touches, given the one that it starts in.
func TouchedBy(dir string, effects *shell.Effects) (t Touched) {
	add := func(dirs *[]string, path string, isFolder bool) {
		if !isFolder {
			path = filepath.Dir(path)
		}
		if filepath.IsAbs(path) && shell.Known(path) && len(*dirs) < maxTouched && !slices.Contains(t.Worked, path) && !slices.Contains(*dirs, path) {
			*dirs = append(*dirs, path)
		}
	}
	add(&t.Worked, dir, true)
	for _, c := range effects.Commands {
		if c.Remote == "" {
			add(&t.Worked, c.Dir, true)
		}
	}
	for _, w := range effects.Writes {
		add(&t.Worked, w.Real, w.Tree)
	}
	for _, r := range effects.Reads {
		add(&t.Read, r.Real, r.Tree)
	}
	return t
}

// Elsewhere returns a site for each other project that the folders are in:
// another repository, even one inside this project, or a folder with an instruction file.
func (b *Book) Elsewhere(t Touched) (sites []Site) {
	for _, dir := range slices.Concat(t.Worked, t.Read) {
		root := b.otherProject(dir)
		if root != "" && len(sites) < maxPlaces && !slices.ContainsFunc(sites, func(s Site) bool { return s.Project == root }) {
			sites = append(sites, Site{Home: b.Home, Project: root, Profiles: b.Profiles})
		}
	}
	return sites
}

// otherProject returns the top of the project that dir is in, or "" if that is this one or none.
func (b *Book) otherProject(dir string) string {
	top := "" // the outermost folder with an instruction file, in case there is no repository
	for ; dir != filepath.Dir(dir) && dir != b.Home.User(); dir = filepath.Dir(dir) {
		switch {
		case dir == b.Project || slices.Contains(b.Worktrees, dir):
			return ""
		case isRepository(dir) && !installed(filepath.ToSlash(dir)):
			return dir
		case !files.Inside(b.Project, dir) && hasInstructions(dir) && !installed(filepath.ToSlash(dir)):
			top = dir
		}
	}
	return top
}

func isRepository(dir string) bool {
	return files.Stat(dir+string(filepath.Separator)+".git").Stamp != 0
}

func hasInstructions(dir string) bool {
	return slices.ContainsFunc(instructionNames, func(name string) bool { return files.Stat(dir+string(filepath.Separator)+name).Stamp != 0 })
}

// Visiting leaves out the rules that do not hold for a session that only visits the book's project.
// A rule for all projects that says where to write is about the one that the session works on.
func (b *Book) Visiting() *Book {
	_, inGit := git.Find(b.Project)
	b.Rules = slices.DeleteFunc(b.Rules, func(r rule.Rule) bool {
		own := r.Origin != rule.FromCompany && files.Inside(b.Project, r.File) || len(r.Repos) > 0
		return !own && (r.Kind.Spec().Outside || !inGit)
	})
	return b
}

// Gather loads the rules for a call that starts at a site, with no cache: its own, and those of the other projects that it touches.
func Gather(site Site, t Touched) (own *Book, elsewhere []*Book) {
	for _, dir := range t.Worked {
		site.Visit(dir)
	}
	own = Load(site, nil)
	for _, other := range own.Elsewhere(t) {
		other.Survey()
		for _, dir := range t.Worked {
			other.Visit(dir)
		}
		elsewhere = append(elsewhere, Load(other, nil).Visiting())
	}
	return own, elsewhere
}
