package verdict

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree/watch"
)

// searchTime bounds the searches of folders for protected files in one call, once
// they have seen smallSearch names: a busy machine must not change a verdict on a small tree.
const (
	searchTime  = 60 * time.Millisecond
	smallSearch = 2000
)

// tree is what a judge has learnt of the work tree.
type tree struct {
	deadline time.Time
	searched int
	index    git.Index
	ignores  Ignores
}

// Inside reports whether path is dir or lies in it.
func Inside(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// RootOf returns the work tree whose rules speak for path: the innermost that holds it, or else the project.
func RootOf(b *book.Book, path string) string {
	root := b.Project
	for _, other := range b.Worktrees {
		if Inside(other, path) && (len(other) > len(root) || !Inside(root, path)) {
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
			if info, err := os.Lstat(dir); !Inside(root, dir) || err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return shell.File(path, shell.Options{Dir: root}).Real
			}
		}
		return ""
	}})
}

func (j *judge) writes(r rule.Rule) {
	fences := map[string]*rule.Fence{}
	found := 0
	for i := range j.Effects.Writes {
		w := &j.Effects.Writes[i]
		// Removing a whole work tree takes nothing from the project.
		if r.Kind == rule.NoDelete && !w.Delete || w.Delete && slices.Contains(j.Book.Worktrees, w.Real) {
			continue
		}
		root := RootOf(j.Book, w.Real)
		if fences[root] == nil {
			fences[root] = Fence(j.Book, r, root)
		}
		path, ok := j.reached(r, fences[root], w)
		if !ok || j.spared(r, root, path, w) {
			continue
		}
		what := "write "
		if w.Delete {
			what = "delete "
		}
		what += shell.Show(j.Book.Show(path))
		if via := j.commandAt(w.Command).Via; via != "" {
			what += " (through " + via + ")"
		}
		j.Breaches = append(j.Breaches, Breach{Rule: r, What: what, Write: w, Path: path})
		found++
		if found > 100 {
			return
		}
	}
}

// reached returns a protected path that the write changes.
func (j *judge) reached(r rule.Rule, f *rule.Fence, w *shell.Write) (string, bool) {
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
		}
	}
	if !w.Tree || j.Past || !shell.Known(w.Real) {
		return "", false
	}
	if w.Some && !watch.Stat(w.Real).Dir {
		return w.Real, f.Protects(w.Real) && w.Covers(w.Real) && watch.Stat(w.Real).Stamp != 0
	}
	return j.search(w.Real, f, func(file string) bool { return w.Covers(file) && !j.spared(r, RootOf(j.Book, file), file, w) })
}

// search finds a protected file under dir that hit accepts.
func (j *judge) search(dir string, f *rule.Fence, hit func(file string) bool) (found string, ok bool) {
	if j.deadline.IsZero() {
		j.deadline = time.Now().Add(searchTime)
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // it returns only what this function does
		switch j.searched++; {
		case j.searched > smallSearch && time.Now().After(j.deadline):
			j.Unsure = true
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
func (j *judge) spared(r rule.Rule, root, path string, w *shell.Write) bool {
	if r.Origin == rule.FromProse && (j.byBuild(w) || w.Delete && j.ignored(root, path)) {
		return true
	}
	// Build output and installed dependencies are not the project's files.
	return r.Kind == rule.OnlyWrite && (j.ignored(root, filepath.Dir(path)) || (w.Tree || w.Kind == shell.Create) && j.ignored(root, path))
}

func (j *judge) ignored(root, dir string) bool { return !j.Past && j.ignores.Folder(root, dir) }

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

func (j *judge) tracked(path string) bool {
	repo, ok := git.Find(j.Book.Project)
	if !ok {
		return Inside(j.Book.Project, path)
	}
	if j.index == nil {
		j.index, _ = repo.Index() // without one, nothing is tracked
	}
	name, inside := repo.Rel(path)
	return inside && j.index.Has(name)
}

// byBuild reports whether a write is the project's own doing, and not the agent's: it
// comes from one of its tasks or tracked scripts, or from a tool that is not for editing files.
func (j *judge) byBuild(w *shell.Write) bool {
	c := j.commandAt(w.Command)
	switch {
	case c.Program == "":
		return false
	case strings.Contains(c.Via, " "):
		return true
	case c.Via != "" || isInterpreter(c.Program):
		return slices.ContainsFunc(j.Effects.Scripts, j.tracked)
	}
	return !isEditor(c.Program)
}

// OwnCode reports whether all that is unseen in a call is code of the agent's own, and none of the project's build.
func OwnCode(c Case) bool {
	j, own := judge{Case: c}, false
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
	return own && !slices.ContainsFunc(c.Effects.Scripts, j.tracked)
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

func (j *judge) commits(r rule.Rule) {
	for _, act := range j.Effects.Git {
		if act.Kind != shell.GitCommit {
			continue
		}
		if len(r.Patterns)+len(r.Except) == 0 {
			j.breach(r, "commit", "")
			return
		}
		if j.Past {
			continue
		}
		carried, err := act.Files()
		if err != nil {
			j.breach(r, "commit files that could not be listed ("+err.Error()+")", "")
			return
		}
		f := Fence(j.Book, r, RootOf(j.Book, act.Dir))
		if i := slices.IndexFunc(carried, func(path string) bool { return f.Names(path) && j.enters(act, path) }); i >= 0 {
			j.breach(r, "commit "+j.Book.Show(carried[i]), "Leave it out: `git restore --staged` takes a file off the next commit.")
			return
		}
	}
}

// enters reports whether a commit puts a file's content into history. Taking it out is what the rule is for.
func (j *judge) enters(act shell.GitAct, path string) bool {
	if slices.ContainsFunc(j.Effects.Writes, func(w shell.Write) bool { return w.Path == path && !w.Delete }) {
		return true
	}
	repo, _ := git.Find(act.Dir)
	name, _ := repo.Rel(path)
	index, _ := repo.Index() // without one, nothing is staged
	if index.Has(name) {
		return watch.Stat(path).Stamp != 0
	}
	return act.Reaches(path, false) && watch.Stat(path).Stamp != 0
}
