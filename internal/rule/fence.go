package rule

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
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
	// ownFiles says that it does not reach into installed dependencies.
	ownFiles bool
}

// wildcards are the characters that end the fixed part of a glob.
const wildcards = "*?[{"

// Fence lays a rule of a kind that has Paths over the ground.
func (r Rule) Fence(g Ground) *Fence {
	f := &Fence{fold: g.Fold, text: strings.Join(r.Patterns, "/")}
	outside := r.Kind.Spec().Outside
	if outside {
		base := path.Join(filepath.ToSlash(g.Root), r.Base)
		f.within, f.top = f.spell(base), filepath.FromSlash(base)
	}
	// Prose gives a name alone only for a file that it found at the top.
	f.named = f.lay(r, g, r.Patterns, !outside && r.Origin != FromProse)
	f.except = f.lay(r, g, r.Except, outside)
	if len(r.Patterns) == 0 {
		f.named = f.lay(r, g, []string{"**"}, false)
	}
	return f
}

// lay makes patterns absolute. If they forbid, a name alone matches at any depth, as in .gitignore.
func (f *Fence) lay(r Rule, g Ground, patterns []string, forbid bool) (globs []glob) {
	root := filepath.ToSlash(g.Root)
	base := path.Join(root, r.Base)
	for _, p := range patterns {
		from := []string{base}
		switch {
		case p == "~" || strings.HasPrefix(p, "~/"):
			from, p = []string{filepath.ToSlash(g.User)}, p[1:]
		case p[0] == '/' && strings.ContainsAny(strings.SplitN(p, "/", 3)[1], wildcards):
		case p[0] == '/': // from the top of the disk, or of the project as in .gitignore
			from = append(from, "/")
		case filepath.IsAbs(p):
			from = []string{""}
		case r.Base != "" && strings.HasPrefix(p, r.Base+"/"):
			from = append(from, root)
		case forbid && anyDepth(p):
			globs = append(globs, f.readings(g, base, p)...) // this one follows a link at the top
			for _, deep := range f.readings(g, base, "**/"+p) {
				deep.ownFiles = true
				globs = append(globs, deep)
			}
			continue
		default:
			for _, above := range r.Above {
				from = append(from, path.Join(root, above))
			}
		}
		for _, dir := range from {
			globs = append(globs, f.readings(g, dir, p)...)
		}
	}
	return globs
}

// splitGlob cuts a pattern before the first name that has a wildcard.
func splitGlob(pattern, wild string) (dir, rest string) {
	at := strings.IndexAny(pattern, wild)
	if at < 0 {
		return pattern, ""
	}
	cut := strings.LastIndexByte(pattern[:at], '/') + 1
	return pattern[:cut], pattern[cut:]
}

// readings returns each reading of pattern: brackets may be a class or, as in app/[id], part of a name.
func (f *Fence) readings(g Ground, from, pattern string) (globs []glob) {
	for _, wild := range []string{wildcards, "*?{"} {
		dir, rest := splitGlob(pattern, wild)
		if wild != wildcards {
			rest = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(rest)
		}
		dir = path.Join(from, dir)
		one := glob{dir: f.spell(dir), rest: f.spell(rest), folder: !strings.ContainsAny(path.Base(pattern), "*?"), onDisk: dir}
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

// spell gives one spelling to the names that a disk takes to be the same. A Mac may store é as e and an accent.
func (f *Fence) spell(p string) string {
	p = norm.NFC.String(strings.TrimSuffix(filepath.ToSlash(p), "/"))
	if f.fold {
		return strings.ToLower(p)
	}
	return p
}

// match returns the part of p below the glob's fixed folder, if the glob covers p.
func (g glob) match(p string) (string, bool) {
	rest, ok := files.Below(g.dir, p)
	switch {
	case !ok || g.rest == "" || g.rest == "**":
		return rest, ok
	case rest == "" || g.ownFiles && slices.ContainsFunc(strings.Split(path.Dir(rest), "/"), isBulk):
		return "", false
	}
	return rest, doublestar.MatchUnvalidated(g.rest, rest) || g.folder && doublestar.MatchUnvalidated(g.rest+"/**", rest)
}

// reaches reports whether the glob can cover anything in the folder dir.
func (g glob) reaches(dir string) bool {
	rest, ok := files.Below(g.dir, dir)
	if !ok {
		_, above := files.Below(dir, g.dir)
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
	rest, inside := files.Below(f.within, p)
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
	whole := func(g glob) bool { _, ok := files.Below(g.dir, dir); return ok && (g.rest == "" || g.rest == "**") }
	if f.within != "" {
		rest, inside := files.Below(f.within, dir)
		_, above := files.Below(dir, f.within)
		return above || inside && !f.holds(rest, skipped) && (!slices.ContainsFunc(f.named, whole) || anyReaches(f.except, dir))
	}
	return !slices.ContainsFunc(f.except, whole) && slices.ContainsFunc(f.named, func(g glob) bool {
		rest, below := files.Below(g.dir, dir)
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
