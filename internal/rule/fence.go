package rule

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ground is where a rule's globs are laid.
type Ground struct {
	Root string // the top of a work tree
	User string // the user's home folder
	Fold bool   // the disk ignores case
	// Real resolves the links in a path. If it is nil, or returns "", the path is taken as it is.
	Real func(path string) string
}

// Fence is a rule about paths, laid over one work tree.
type Fence struct {
	named, except []glob
	within        string // for only-write, the folder that it speaks for
	top           string // within, as it is on the disk
	fold          bool
	text          string
}

// A glob is an absolute pattern, split where its wildcards begin.
type glob struct {
	dir    string // with slashes, and none at the end
	rest   string // empty if there is no wildcard
	folder bool   // it may name a folder, and then covers what is in it
	onDisk string // dir in the case it was written in
}

// Fence lays a rule of a kind that has Paths over the ground.
func (r Rule) Fence(g Ground) *Fence {
	f := &Fence{fold: g.Fold, text: strings.Join(r.Patterns, "/")}
	root := filepath.ToSlash(g.Root)
	base := path.Join(root, r.Base)
	if r.Kind == OnlyWrite {
		f.within, f.top = f.spell(base), filepath.FromSlash(base)
	}
	lay := func(patterns []string) (globs []glob) {
		for _, p := range patterns {
			switch {
			case p == "~" || strings.HasPrefix(p, "~/"):
				globs = f.add(globs, g, filepath.ToSlash(g.User), p[1:])
			case p[0] == '/' && strings.ContainsAny(strings.SplitN(p, "/", 3)[1], "*?[{"):
				globs = f.add(globs, g, base, p)
			case p[0] == '/': // from the top of the disk, or of the project as in .gitignore
				globs = f.add(f.add(globs, g, "/", p), g, base, p)
			case filepath.IsAbs(p):
				globs = f.add(globs, g, "", p)
			case r.Base != "" && strings.HasPrefix(p, r.Base+"/"):
				globs = f.add(f.add(globs, g, root, p), g, base, p)
			default:
				globs = f.add(globs, g, base, p)
			}
		}
		return globs
	}
	f.named, f.except = lay(r.Patterns), lay(r.Except)
	if len(r.Patterns) == 0 {
		f.named = lay([]string{"**"})
	}
	return f
}

// add appends each reading of pattern: brackets may be a class or, as in app/[id], part of a name.
func (f *Fence) add(globs []glob, g Ground, from, pattern string) []glob {
	for _, wild := range []string{"*?[{", "*?{"} {
		dir, rest := pattern, ""
		if at := strings.IndexAny(pattern, wild); at >= 0 {
			cut := strings.LastIndexByte(pattern[:at], '/') + 1
			dir, rest = pattern[:cut], pattern[cut:]
		}
		if wild == "*?{" {
			rest = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(rest)
		}
		dir = path.Join(from, dir)
		one := glob{f.spell(dir), f.spell(rest), !strings.ContainsAny(path.Base(pattern), "*?"), dir}
		globs = append(globs, one)
		if g.Real != nil {
			if real := filepath.ToSlash(g.Real(filepath.FromSlash(dir))); real != "" && real != dir {
				one.dir, one.onDisk = f.spell(real), real
				globs = append(globs, one)
			}
		}
		if !strings.Contains(pattern, "[") {
			break
		}
	}
	return globs
}

func (f *Fence) spell(p string) string {
	p = strings.TrimSuffix(filepath.ToSlash(p), "/")
	if f.fold {
		return strings.ToLower(p)
	}
	return p
}

// under returns the part of p below dir, if p is dir or lies in it.
func under(dir, p string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(p, dir); !ok || rest == "" {
		return "", ok
	}
	return rest[1:], rest[0] == '/'
}

// match returns the part of p below the glob's fixed folder, if the glob covers p.
func (g glob) match(p string) (string, bool) {
	rest, ok := under(g.dir, p)
	switch {
	case !ok || g.rest == "" || g.rest == "**":
		return rest, ok
	case rest == "":
		return "", false
	}
	return rest, doublestar.MatchUnvalidated(g.rest, rest) || g.folder && doublestar.MatchUnvalidated(g.rest+"/**", rest)
}

// reaches reports whether the glob can cover anything in the folder dir.
func (g glob) reaches(dir string) bool {
	rest, ok := under(g.dir, dir)
	if !ok {
		_, above := under(dir, g.dir)
		return above
	}
	if rest == "" || g.rest == "" || strings.Contains(g.rest, "{") && strings.Contains(g.rest, "/") {
		return true
	}
	pattern := g.rest
	for name := range strings.SplitSeq(rest, "/") {
		part, after, more := strings.Cut(pattern, "/")
		switch {
		case part == "**":
			return true
		case !doublestar.MatchUnvalidated(part, name):
			return false
		case !more:
			return g.folder
		}
		pattern = after
	}
	return true
}

func anyMatch(globs []glob, p string) (rest string, ok bool) {
	for _, g := range globs {
		if rest, ok = g.match(p); ok {
			break
		}
	}
	return rest, ok
}

func anyReaches(globs []glob, dir string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.reaches(dir) })
}

// Protects reports whether a change to the absolute path p breaks the rule.
func (f *Fence) Protects(p string) bool {
	p = f.spell(p)
	rest, named := anyMatch(f.named, p)
	_, excepted := anyMatch(f.except, p)
	if f.within == "" {
		return named && !excepted && !f.holds(rest, isCache)
	}
	rest, inside := under(f.within, p)
	return inside && (!named || excepted) && !f.holds(rest, isCache)
}

// Names reports whether the rule's patterns cover p, even if it is a cache.
func (f *Fence) Names(p string) bool {
	_, named := anyMatch(f.named, f.spell(p))
	_, excepted := anyMatch(f.except, f.spell(p))
	return named && !excepted
}

// Spares reports whether the rule makes an exception that a path in the folder dir may fall under.
func (f *Fence) Spares(dir string) bool {
	if f.within != "" {
		return anyReaches(f.named, f.spell(dir))
	}
	return anyReaches(f.except, f.spell(dir))
}

// Enters reports whether a search for protected files has to look in the folder dir.
// It stays out of caches and installed dependencies, unless the rule names them.
func (f *Fence) Enters(dir string) bool {
	dir = f.spell(dir)
	skipped := func(name string) bool { return isCache(name) || isBulk(name) }
	whole := func(g glob) bool { _, ok := under(g.dir, dir); return ok && (g.rest == "" || g.rest == "**") }
	if f.within != "" {
		rest, inside := under(f.within, dir)
		_, above := under(dir, f.within)
		return above || inside && !f.holds(rest, skipped) && (!slices.ContainsFunc(f.named, whole) || anyReaches(f.except, dir))
	}
	return !slices.ContainsFunc(f.except, whole) && slices.ContainsFunc(f.named, func(g glob) bool {
		rest, below := under(g.dir, dir)
		return g.reaches(dir) && (!below || !f.holds(rest, skipped))
	})
}

// Tops returns the folders under which everything that the rule protects lies.
func (f *Fence) Tops() (dirs []string) {
	if f.within != "" {
		return []string{f.top}
	}
	for _, one := range f.named {
		if one.rest == "" { // it may be a file
			one.onDisk = path.Dir(one.onDisk)
		}
		dirs = append(dirs, filepath.FromSlash(one.onDisk))
	}
	return dirs
}

// holds reports whether a name in the relative path rest is of a sort that the rule does not itself spell out.
func (f *Fence) holds(rest string, sort func(name string) bool) bool {
	for name := range strings.SplitSeq(rest, "/") {
		if sort(name) && !strings.Contains(f.text, name) && !strings.Contains(f.text, "*"+name[max(0, strings.LastIndexByte(name, '.')):]) {
			return true
		}
	}
	return false
}

// isCache knows what test runners, linters and editors leave behind. Changing one is not a write.
func isCache(name string) bool {
	switch name {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".benchmarks", ".coverage", "htmlcov",
		".nyc_output", ".eslintcache", ".stylelintcache", ".jest-cache", ".vitest", ".vite", ".turbo", ".parcel-cache", ".cache",
		".phpunit.cache", ".phpunit.result.cache", ".rspec_status", ".gradle", ".ipynb_checkpoints", ".DS_Store", ".ds_store":
		return true
	}
	switch path.Ext(name) {
	case ".pyc", ".pyo", ".tsbuildinfo", ".swp", ".swx":
		return true
	}
	return strings.HasPrefix(name, ".coverage.")
}

// isBulk knows the folders that hold other people's code, or git's own.
func isBulk(name string) bool {
	switch name {
	case ".git", "node_modules", ".venv", "venv", ".tox", ".nox", "site-packages", ".terraform", ".next", ".nuxt":
		return true
	}
	return false
}
