package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

// exclusions returns the paths that a formatter is told to leave alone, as patterns or plain regular expressions.
func exclusions(o options) (parts []string) {
	given := o.All("--exclude --extend-exclude --force-exclude --skip --ignore-pattern")
	for _, operand := range o.Operands {
		if pattern, ok := strings.CutPrefix(operand, "!"); ok {
			given = append(given, pattern)
		}
	}
	for _, part := range lex.Items(strings.Join(given, ","), ",|") {
		parts = append(parts, strings.Trim(strings.TrimPrefix(part, "./"), "^$()/*"))
	}
	return parts
}

// format records a formatter's write to a file, a folder, or a pattern that it
// expands itself. Most files in a folder need no change, and the formatter's
// own settings may leave them out, so such a write is only possible.
func (a *analyzer) format(name string, types words.Set, excluded []string) {
	name = strings.TrimSuffix(name, "...") // Go's ./...
	dir := a.resolve(a.abs("."), follow)
	kept := func(file string) bool {
		rest, _ := files.Below(dir, file)
		return !slices.ContainsFunc(excluded, func(part string) bool { return lex.Match("*/"+part+"*", "/"+filepath.ToSlash(rest)) })
	}
	pick := func(file string) bool { return named(string(types))(file) && kept(file) }
	switch n := a.stat(name); {
	case strings.HasPrefix(name, "!"):
	case n.kind == missing && Known(name) && strings.ContainsAny(name, "*{"):
		top, pattern := doublestar.SplitPattern(filepath.ToSlash(name))
		_, real := a.locate(top, follow)
		a.some(top, Write{Possible: true}, a.ownFiles(top, func(file string) bool {
			rest, _ := files.Below(real, file)
			return len(pattern) < 200 && kept(file) && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(rest))
		}))
	case n.kind == folder || a.noDisk && filepath.Ext(strings.TrimRight(name, ".")) == "":
		a.some(name, Write{Possible: true}, a.ownFiles(name, pick))
	case n.kind != missing || !a.settled() || pick(name):
		a.modify(name)
	}
}

// ownFiles narrows pick as formatters do, to what is neither hidden, installed nor ignored by git.
func (a *analyzer) ownFiles(top string, pick func(string) bool) func(string) bool {
	_, real := a.locate(top, follow)
	ignored := a.ignored(real)
	return func(file string) bool {
		rest, _ := files.Below(real, file)
		folders, _ := path.Split("/" + filepath.ToSlash(rest))
		return pick(file) && !strings.Contains(folders, "/.") && !strings.Contains(folders, "/node_modules/") &&
			(!ignored(file) || ignored(lex.Join(real, "x")))
	}
}
