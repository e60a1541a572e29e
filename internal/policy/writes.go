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
	"bailiff/internal/tree/watch"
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
	found := 0
	for i := range m.Effects.Writes {
		w := &m.Effects.Writes[i]
		// Removing a whole work tree takes nothing from the project.
		if r.Kind.Spec().Deletes && !w.Delete || w.Delete && slices.Contains(m.Book.Worktrees, w.Real) {
			continue
		}
		root := RootOf(m.Book, w.Real)
		if fences[root] == nil {
			fences[root] = Fence(m.Book, r, root)
		}
		path, ok := m.reached(r, fences[root], w)
		if !ok || m.spared(r, root, path, w) {
			continue
		}
		m.found(m.writing(r, w, path), w.Command, "")
		found++
		if found > maxFindings {
			return
		}
	}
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
	if w.Path == w.Real || r.Kind == rule.OnlyWrite { // a link into an allowed folder changes only what is there
		paths = paths[:1]
	}
	for _, path := range paths {
		known, _, partly := strings.Cut(path, shell.Unknown)
		switch {
		case w.Some && (!partly || !f.Protects(known)):
		case partly && f.Spares(filepath.Dir(known+"x")): // it may be one of the exceptions, which is not ours to guess
		case w.Kind == shell.Create && f.Spares(path):
		case f.Protects(strings.ReplaceAll(path, shell.Unknown, "…")):
			return path, true
		case w.From != "" && !w.Tree && !r.Kind.Spec().Outside && f.Names(path): // what is copied in is no cache, whatever its name
			return path, true
		}
	}
	if !w.Tree || m.Past || !shell.Known(w.Real) {
		return "", false
	}
	if w.Some && !watch.Stat(w.Real).Dir {
		return w.Real, f.Protects(w.Real) && w.Covers(w.Real) && watch.Stat(w.Real).Stamp != 0
	}
	return m.search(w.Real, f, func(file string) bool { return w.Covers(file) && !m.spared(r, RootOf(m.Book, file), file, w) })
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

// spared reports whether a write that a rule's patterns cover is nonetheless not what the rule is about.
func (m *matcher) spared(r rule.Rule, root, path string, w *shell.Write) bool {
	if r.Origin == rule.FromProse && (m.byBuild(w) || w.Delete && m.ignored(root, path)) {
		return true
	}
	// Build output and installed dependencies are not the project's files.
	return r.Kind == rule.OnlyWrite && (m.ignored(root, filepath.Dir(path)) || (w.Tree || w.Kind == shell.Create) && m.ignored(root, path))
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

func (m *matcher) tracked(path string) bool {
	repo, ok := git.Find(m.Book.Project)
	if !ok {
		return files.Inside(m.Book.Project, path)
	}
	if m.index == nil {
		m.index, _ = repo.Index() // without one, nothing is tracked
	}
	name, inside := repo.Rel(path)
	return inside && m.index.Has(name)
}

// byBuild reports whether a write is the project's own doing, and not the agent's: it
// comes from one of its tasks or tracked scripts, or from a tool that is not for editing files.
func (m *matcher) byBuild(w *shell.Write) bool {
	c := m.commandAt(w.Command)
	switch {
	case c.Program == "":
		return false
	case strings.Contains(c.Via, " "):
		return true
	case c.Via != "" || isInterpreter(c.Program):
		return slices.ContainsFunc(m.Effects.Scripts, m.tracked)
	}
	return !isEditor(c.Program)
}

// OwnCode reports whether all that is unseen in a call is code of the agent's own, and none of the project's build.
func OwnCode(c Facts) bool {
	m, own := matcher{Facts: c}, false
	for _, command := range c.Effects.Commands {
		switch {
		case strings.Contains(command.Via, " ") || isInterpreter(command.Program) && slices.Contains(command.Args, "-m"):
			return false
		case isInterpreter(command.Program):
			own = true
		case !command.Wrapper && !isEditor(command.Program) && slices.ContainsFunc(c.Effects.Opaque, func(name string) bool { return strings.HasPrefix(name, command.Program) }):
			return false
		}
	}
	return own && !slices.ContainsFunc(c.Effects.Scripts, m.tracked)
}

func isInterpreter(program string) bool {
	switch strings.TrimRight(program, "0123456789.") {
	case "python", "node", "ruby", "perl", "php", "bun", "deno", "tsx", "sh", "bash", "zsh", "dash":
		return true
	}
	return false
}

func isEditor(program string) bool {
	switch program {
	case "sed", "gsed", "awk", "gawk", "sd", "ed", "ex", "vi", "vim", "nvim", "patch", "apply_patch", "git", "echo", "printf", "cat", "tee", "head", "tail",
		"sort", "grep", "jq", "yq", "sponge", "cp", "mv", "rm", "rmdir", "unlink", "ln", "install", "rsync", "dd", "touch", "truncate", "mkdir", "chmod",
		"find", "tar", "unzip", "curl", "wget", "true", ":":
		return true
	}
	return false
}
