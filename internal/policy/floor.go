package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/finding"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/words"
	"bailiff/internal/tree"
)

// What else the floor protects, beside what a guard's facts are about.
const (
	aboutHome     = "~/" + home.Folder
	aboutCommands = "the operator's commands"
)

// Protection is the floor's rule over one thing that keeps Bailiff working.
func Protection(about string) rule.Rule {
	return rule.Rule{Kind: rule.Protect, Patterns: []string{about}, Origin: rule.FromFloor}
}

// Protections lists the floor's enforced rules.
func Protections() (rules []rule.Rule) {
	for _, about := range []string{aboutHome, book.AboutHooks, book.AboutConditions, book.AboutPermissions, aboutCommands} {
		rules = append(rules, Protection(about))
	}
	return rules
}

// ownFiles finds a call that would change Bailiff's own files or the settings that run it, or read what is private to it.
func (m *matcher) ownFiles() {
	if len(m.Effects.Writes)+len(m.Effects.Reads)+len(m.Effects.Commands) == 0 {
		return
	}
	private := m.privateFolders()
	m.readsPrivate(private)
	own := append(private, ownFolder{path: string(m.Book.Home)}, ownFolder{path: m.Book.RealHome})
	for i := range m.Effects.Writes {
		w := &m.Effects.Writes[i]
		if slices.ContainsFunc(own, func(folder ownFolder) bool { return m.changes(w, folder.path) }) {
			would := "change Bailiff's own files (" + shell.Show(m.Book.Show(w.Path)) + ")"
			if w.Delete && w.Tree && !w.Some && files.Inside(w.Path, m.Book.Home.User()) {
				would = "delete the whole home folder, and with it Bailiff's own files"
			}
			m.found(finding.Of(Protection(aboutHome), finding.Write, w.Real, would), w.Command, "")
			return
		}
		if !m.Past && m.guards(w) {
			return
		}
	}
}

// An ownFolder is one of Bailiff's.
type ownFolder struct{ path, holds string }

// privateFolders returns the folders that an agent may not read, as they are spelled and as they really are.
// The judge, the ledger and a Court work without an install, and so keep their secrets outside it.
func (m *matcher) privateFolders() []ownFolder {
	const keys = "Bailiff's private keys"
	h := m.Book.Home
	folders := []ownFolder{
		{h.Path("keys"), keys},
		{h.Path(tree.Folder), "the copies of your files that Bailiff keeps for undo"},
		{string(h) + "-judge", keys},
		{string(h) + "-court", keys},
		{filepath.Join(h.User(), ".config", home.Program, "ledger-keys"), keys},
	}
	if m.Book.RealHome != string(h) {
		for _, folder := range folders {
			folders = append(folders, ownFolder{files.Real(folder.path), folder.holds})
		}
	}
	return folders
}

// changes reports whether a write changes what is in a folder, or takes the folder away.
func (m *matcher) changes(w *shell.Write, folder string) bool {
	return m.inside(folder, w.Real) || m.inside(folder, w.Path) || m.displaces(w, folder) && files.Stat(folder).Dir
}

// displaces reports whether a write takes away or replaces something on the way to path: a folder above it, or a link that leads there.
func (m *matcher) displaces(w *shell.Write, path string) bool {
	if w.Some || w.Kind == shell.Create {
		return false
	}
	if w.Tree && w.Covers(path) {
		return true
	}
	// Only a folder or a link can be on the way to anything.
	if m.Past || w.Kind == shell.Attributes || !w.Tree && files.Lstat(w.Real).Mode&fs.ModeSymlink == 0 {
		return false
	}
	for step := path; step != filepath.Dir(step); step = filepath.Dir(step) {
		if step == path && !w.Tree {
			continue
		}
		asLink := filepath.Join(m.real(filepath.Dir(step)), filepath.Base(step))
		if m.inside(w.Real, asLink) || m.inside(w.Real, m.real(step)) {
			return true
		}
	}
	return false
}

// real resolves a path's links once for each call, which may delete thousands of folders.
func (m *matcher) real(path string) string {
	if m.resolved == nil {
		m.resolved = map[string]string{}
	}
	if _, done := m.resolved[path]; !done {
		m.resolved[path] = files.Real(path)
	}
	return m.resolved[path]
}

func (m *matcher) inside(dir, path string) bool {
	return dir != "" && (files.Inside(dir, path) || m.Book.Fold && files.Inside(strings.ToLower(dir), strings.ToLower(path)))
}

// readsPrivate keeps an agent from the keys that sign for others, the seeds that it will be judged on, and saved copies of secrets.
func (m *matcher) readsPrivate(folders []ownFolder) {
	for _, folder := range folders {
		reads := func(r shell.Read) bool { return m.readsIn(r, folder.path) }
		names := func(c shell.Command) bool { return m.namesIn(c, folder.path) }
		if slices.ContainsFunc(m.Effects.Reads, reads) || slices.ContainsFunc(m.Effects.Commands, names) {
			would := "read " + folder.holds + " in " + m.Book.Show(folder.path)
			m.found(finding.Of(Protection(aboutHome), finding.Read, folder.path, would), -1, "")
			return
		}
	}
}

// readsIn reports whether a read takes in a file of a folder, by naming it or by going through a folder above it.
func (m *matcher) readsIn(r shell.Read, folder string) bool {
	if m.inside(folder, r.Real) || m.inside(folder, r.Path) {
		return true
	}
	if m.Past || !r.Tree || r.Extent != shell.Contents || !m.inside(r.Real, folder) {
		return false
	}
	// A search from far above, such as of the whole home, counts only if it would show something.
	fromAfar := r.To == shell.Shown && !m.inside(m.Book.RealHome, r.Real)
	entries, _ := os.ReadDir(folder) // most of these folders do not exist
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		path := filepath.Join(folder, entry.Name())
		if !r.Covers(path) || !fromAfar {
			return r.Covers(path)
		}
		text, _ := files.Read(path, 1<<20)
		return r.Passes(string(text)) != ""
	})
}

// namesIn reports whether a program that may read anything is run in a folder, or is given a path in it.
func (m *matcher) namesIn(c shell.Command, folder string) bool {
	const readsNothing words.Set = "echo printf ls du cd Get-ChildItem Set-Location Test-Path Write-Host Write-Output " + home.Program
	if readsNothing.Has(c.Program) {
		return false
	}
	return m.inside(folder, c.Dir) || slices.ContainsFunc(c.Args, func(arg string) bool {
		text, name, inHome := arg, filepath.Base(folder), strings.TrimPrefix(m.Book.Show(folder), "~/")
		if m.Book.Fold {
			text, name, inHome = strings.ToLower(text), strings.ToLower(name), strings.ToLower(inHome)
		}
		if !strings.Contains(text, name) {
			return false
		}
		// Code may part a path's names with one backslash or two.
		if c.Role == catalog.Interpreter && strings.Contains(strings.NewReplacer(`\\`, "/", `\`, "/").Replace(text), inHome) {
			return true
		}
		arg = filepath.Clean(shell.FromGitBash(arg))
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(c.Dir, arg)
		}
		return m.inside(folder, arg) || !m.Past && m.inside(folder, files.Real(arg))
	})
}
