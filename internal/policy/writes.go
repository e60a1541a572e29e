package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// searchTime bounds the searches of folders for protected files in one call, once
// they have seen smallSearch names: a busy machine must not change a verdict on a small tree.
const (
	searchTime  = 60 * time.Millisecond
	smallSearch = 2000
)

// maxFindings bounds the files that are named under one rule.
const maxFindings = 100

// worktree is what a matcher has learnt of the work tree.
type worktree struct {
	deadline time.Time
	searched int
	index    git.Index
	ignores  Ignores
}

// RootOf returns the work tree whose rules speak for path: the innermost that holds it, or else the project.
func RootOf(b *book.Book, path string) string {
	root := b.Project
	for _, other := range b.Worktrees {
		if files.Inside(other, path) && (len(other) > len(root) || !files.Inside(root, path)) {
			root = other
		}
	}
	return root
}

// Fence lays r over one of the book's work trees.
func Fence(b *book.Book, r rule.Rule, root string) *rule.Fence {
	return r.Fence(rule.Ground{Root: root, User: b.Home.User(), Fold: b.Fold, Real: func(path string) string {
		// The root has no links in it, so most paths are settled by a look at a name or two.
		for dir := path; dir != root; dir = filepath.Dir(dir) {
			if info, err := os.Lstat(dir); !files.Inside(root, dir) || err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return shell.File(path, shell.Options{Dir: root}).Real
			}
		}
		return ""
	}})
}

func (m *matcher) writes(r rule.Rule) {
	fences := map[string]*rule.Fence{}
	had := len(m.Findings)
	for i := range m.Effects.Writes {
		w := &m.Effects.Writes[i]
		if !m.counts(r, w) || len(m.Findings)-had >= maxFindings {
			continue
		}
		root := RootOf(m.Book, w.Real)
		if fences[root] == nil {
			fences[root] = Fence(m.Book, r, root)
		}
		if w.Possible && !allProtected(fences[root], w.Real) { // it runs, and the after-check sees what it really changed
			m.Unsure = true
		} else if path, ok := m.reached(r, fences[root], w); ok {
			m.found(m.writing(r, w, path), w.Command, instead(r))
		}
	}
}

// allProtected reports whether any file in a folder is protected, whatever its name. A formatter that is aimed there is stopped.
func allProtected(f *rule.Fence, dir string) bool {
	return f.Protects(filepath.Join(dir, "any file")) && !f.Spares(dir)
}

// counts reports whether a write is of the sort that the rule is about, wherever it lands.
func (m *matcher) counts(r rule.Rule, w *shell.Write) bool {
	spec := r.Kind.Spec()
	switch {
	case w.Temporary:
		return false
	case w.Delete && slices.Contains(m.Book.Worktrees, w.Real): // removing a whole work tree takes nothing from the project
		return false
	case spec.Deletes:
		return w.Delete
	case spec.Existing && m.Past:
		return false
	case spec.ByHand && (w.FromGit || w.Kind == shell.Create || w.Kind == shell.Attributes):
		return false
	}
	return !ByHandOnly(r) || !m.byTools(w)
}

// instead tells the agent the nearest thing that the rule allows.
func instead(r rule.Rule) string {
	spec := r.Kind.Spec()
	switch {
	case spec.Outside:
		return "You may write in " + strings.Join(r.Patterns, " and ") + ", and outside the project."
	case len(r.Except) > 0:
		return strings.TrimSpace("The rule leaves " + strings.Join(r.Except, " and ") + " open. " + spec.Instead)
	}
	return spec.Instead
}

// writing is the finding that w breaks r by changing the file at path.
func (m *matcher) writing(r rule.Rule, w *shell.Write, path string) finding.Finding {
	act := finding.Write
	if w.Delete {
		act = finding.Delete
	}
	// The subject is what the call names, since a folder holds more than the one file that was found in it.
	f := finding.Of(r, act, w.Real, string(act)+" "+shell.Show(m.Book.Show(path))+through(m.commandAt(w.Command)))
	f.Write, f.Path = w, path
	return f
}

// reached returns a protected path that the write changes.
func (m *matcher) reached(r rule.Rule, f *rule.Fence, w *shell.Write) (string, bool) {
	paths := []string{w.Real, w.Path}
	if w.Path == w.Real || r.Kind.Spec().Outside { // a link into an allowed folder changes only what is there
		paths = paths[:1]
	}
	for _, path := range paths {
		if names(r, f, w, path) && !m.spared(r, path, w) {
			return path, true
		}
	}
	if !w.Tree || m.Past || !shell.Known(w.Real) {
		return "", false
	}
	hit := func(file string) bool { return w.Covers(file) && !m.spared(r, file, w) }
	if info := files.Stat(w.Real); w.Some && !info.Dir {
		return w.Real, info.Stamp != 0 && f.Protects(w.Real) && hit(w.Real)
	}
	return m.search(w.Real, f, hit)
}

// names reports whether the path that a write spells out is itself protected.
func names(r rule.Rule, f *rule.Fence, w *shell.Write, path string) bool {
	known, _, partly := strings.Cut(path, shell.Unknown)
	switch {
	case w.Some && (!partly || !f.Protects(known)):
		return false
	case partly && f.Spares(filepath.Dir(known+"x")): // it may be one of the exceptions, which is not ours to guess
		return false
	case w.Kind == shell.Create && f.Spares(path):
		return false
	case w.From != "" && !w.Tree && !r.Kind.Spec().Outside: // what is copied in is no cache, whatever its name
		return f.Names(path)
	}
	return f.Protects(strings.ReplaceAll(path, shell.Unknown, "…"))
}

// search finds a protected file under dir that hit accepts.
func (m *matcher) search(dir string, f *rule.Fence, hit func(file string) bool) (found string, ok bool) {
	if m.deadline.IsZero() {
		m.deadline = time.Now().Add(searchTime)
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // it returns only what this function does
		switch m.searched++; {
		case m.searched > smallSearch && time.Now().After(m.deadline):
			m.Unsure = true
			return fs.SkipAll
		case err != nil || d.IsDir() && !f.Enters(path):
			return fs.SkipDir
		case !d.IsDir() && f.Protects(path) && hit(path):
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found, found != ""
}

// spared reports whether a path that a rule's patterns cover is nonetheless not what the rule is about.
func (m *matcher) spared(r rule.Rule, path string, w *shell.Write) bool {
	root, spec := RootOf(m.Book, path), r.Kind.Spec()
	switch {
	case spec.Existing:
		info, err := os.Lstat(path)
		return err != nil || info.IsDir() || m.Created != nil && m.Created(path)
	case ByHandOnly(r) && w.Delete && m.ignored(root, path): // clearing generated output is no edit
		return true
	}
	// Build output and installed dependencies are not the project's files.
	return spec.Outside && (m.ignored(root, filepath.Dir(path)) || (w.Tree || w.Kind == shell.Create) && m.ignored(root, path))
}

func (m *matcher) ignored(root, dir string) bool { return !m.Past && m.ignores.Folder(root, dir) }

// Ignores answers for what git ignores, reading each work tree's rules once.
type Ignores map[string]*git.Ignore

// Folder reports whether git ignores dir, in the work tree at root.
func (g *Ignores) Folder(root, dir string) bool {
	if *g == nil {
		*g = Ignores{}
	}
	ignore, known := (*g)[root]
	if !known {
		if repo, ok := git.Find(root); ok {
			ignore = repo.Ignore()
		}
		(*g)[root] = ignore
	}
	name, inside := strings.CutPrefix(dir, root+string(filepath.Separator))
	return ignore != nil && inside && ignore.Match(filepath.ToSlash(name)+"/")
}
