// Package lend gives a copy of a work tree the packages that are installed in
// the original, which git ignores and so no copy has.
//
// A plain link to .venv or node_modules is not enough. Both point back at the
// original's own source (an editable install, a workspace), so a check would
// test the original and not the copy. And an installer run in the copy would
// change the original's packages. So each becomes a small folder of its own
// that borrows the packages, and points at the copy.
package lend

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/repo"
	"bailiff/internal/sys/files"
)

// Loan is all that one work tree lends to its copies.
type Loan struct {
	// Roots are the files and folders that are lent, from the top, with slashes.
	Roots []string
	// Files are what a copy needs in their place.
	Files []File

	from     string // the work tree's top
	python   bool   // it holds a Python project
	venv     string // the virtual environment at its top, if any
	external string // a virtual environment that a tool keeps elsewhere for it
}

// File is a link or a small text file in a copy.
type File struct {
	Path string
	Link string                  // its target, if it is a link
	Text func(top string) string // its content in the copy at top, if it is not
	Mode fs.FileMode
}

// Create makes the file in the copy at top. Its folder must exist, and the file must not.
func (f File) Create(top string) error {
	to := filepath.Join(top, f.Path)
	if f.Link != "" {
		return os.Symlink(f.Link, to)
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(f.Mode, 0o644))
	if err != nil {
		return err
	}
	_, err = out.WriteString(f.Text(top))
	return errors.Join(err, out.Close())
}

func fixed(text string) func(string) string { return func(string) string { return text } }

// usual are looked for even where nobody has told git to ignore them.
var usual = []string{"node_modules", ".venv", "venv"}

// From finds what a work tree can lend: its installed packages, and the paths that are named.
func From(ctx context.Context, r *repo.Repo, named []string) (*Loan, error) {
	ignored, err := r.List("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	l := &Loan{from: r.Root}
	for _, name := range named {
		l.add(path.Clean(filepath.ToSlash(name)))
	}
	for _, name := range slices.Concat(usual, ignored) {
		name = strings.TrimSuffix(name, "/")
		if l.installed(name) {
			l.add(name)
		}
	}
	projects, err := r.List("ls-files", "-z", "--", "*pyproject.toml", "*setup.py", "*setup.cfg", "Pipfile")
	l.python = l.python || len(projects) > 0
	if l.python && l.venv == "" {
		l.external = externalVenv(ctx, r.Root)
	}
	return l, err
}

// installed reports whether an installer made an ignored path. Python's leave
// compiled modules, a version file and metadata among the source.
func (l *Loan) installed(name string) bool {
	return path.Base(name) == "node_modules" || isVenv(l.source(name)) ||
		slices.Contains([]string{".py", ".so", ".pyd", ".egg-info"}, path.Ext(name))
}

func (l *Loan) source(name string) string { return filepath.Join(l.from, name) }

// Covers reports whether a path is lent, or lies within what is.
func (l *Loan) Covers(name string) bool {
	return slices.ContainsFunc(l.Roots, func(root string) bool { return files.Inside(root, name) })
}

func (l *Loan) add(name string) {
	_, err := os.Stat(l.source(name))
	if err != nil || l.Covers(name) {
		return
	}
	l.Roots = append(l.Roots, name)
	switch {
	case path.Base(name) == "node_modules":
		l.addModules(name)
	case isVenv(l.source(name)):
		l.addVenv(name)
	case path.Ext(name) == ".py", path.Ext(name) == ".egg-info":
		l.addGenerated(name)
	default:
		l.link(name)
	}
}

func (l *Loan) link(name string) { l.Files = append(l.Files, File{Path: name, Link: l.source(name)}) }

// Into lends to a checkout. It leaves out whatever the checkout has a file of its own for, and returns the roots that it made.
func (l *Loan) Into(top string) (made []string, err error) {
	for _, root := range l.Roots {
		if !vacant(top, root) {
			continue
		}
		made = append(made, root)
		for _, f := range l.Files {
			if files.Inside(root, f.Path) {
				err = errors.Join(err, os.MkdirAll(filepath.Join(top, path.Dir(f.Path)), 0o755), f.Create(top))
			}
		}
	}
	return made, err
}

// vacant reports whether a checkout has nothing at a path, and has the folder for it with no link on the way.
func vacant(top, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(filepath.Join(top, dir))
		if err != nil || !info.IsDir() {
			return false
		}
	}
	_, err := os.Lstat(filepath.Join(top, name))
	return errors.Is(err, fs.ErrNotExist)
}

// Env returns the environment for commands in the copy at top. It may keep a folder beside the copy.
func (l *Loan) Env(top string, base []string) ([]string, error) {
	env := environment(slices.Clone(base))
	if l.Covers("node_modules") {
		env.prepend("PATH", filepath.Join(top, "node_modules", ".bin"))
		env.set("npm_config_verify_deps_before_run", "false") // or pnpm would install all afresh for each run
		env.set("pnpm_config_verify_deps_before_run", "false")
	}
	if !l.python {
		return env, nil
	}
	err := l.pythonEnv(top, &env)
	return env, err
}

// environment is NAME=VALUE pairs, of which the last with a name counts.
type environment []string

func (e environment) get(name string) string {
	for _, variable := range slices.Backward(e) {
		key, value, _ := strings.Cut(variable, "=")
		if strings.EqualFold(key, name) { // Windows has "Path"
			return value
		}
	}
	return ""
}

func (e *environment) set(name, value string) { *e = append(*e, name+"="+value) }

func (e *environment) prepend(name, dir string) {
	if rest := e.get(name); rest != "" {
		dir += string(filepath.ListSeparator) + rest
	}
	e.set(name, dir)
}
