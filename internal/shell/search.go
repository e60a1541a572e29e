package shell

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

const compileCost = 20

// compile returns nil for a search that is not understood.
func (a *analyzer) compile(s filter.Search) *regexp.Regexp {
	if !a.spend(compileCost) {
		return nil
	}
	return s.Regexp()
}

// grepCall is one run of grep, or of one of its kin that search folders unasked, such as rg.
type grepCall struct {
	*analyzer
	invocation
	search filter.Search
	paths  []string
	choosy bool                   // it passes over what is hidden or ignored
	only   func(file string) bool // if it is set, no other files in a folder are opened
}

func (g grepCall) run() result {
	if !g.Has("--files") {
		g.pass(g.found(g.searched()))
	}
	g.names()
	return result{truth: g.answer(), check: true}
}

func (a *analyzer) newGrep(c invocation) grepCall {
	g := grepCall{analyzer: a, invocation: c, paths: c.Operands, choosy: !strings.HasSuffix(c.Name, "grep")}
	context := func(flags words.Set) int {
		n, _ := strconv.ParseUint(cmp.Or(c.Value(flags), c.Value("-C --context")), 10, 30)
		return int(n)
	}
	g.search = filter.Search{
		Patterns: c.All("-e --regexp"), Before: context("-B --before-context"), After: context("-A --after-context"),
		FoldCase: c.Has("-i --ignore-case -S --smart-case"), Invert: c.Has("-v --invert-match"), OnlyMatches: c.Has("-o --only-matching"),
		WholeWords: c.Has("-w --word-regexp"), WholeLine: c.Has("-x --line-regexp"),
	}
	switch {
	case c.Has("-f --file --files"):
		g.search.Patterns = nil
	case len(g.search.Patterns) == 0:
		g.search.Patterns, g.paths = []string{c.Operand(0)}, lex.From(g.paths, 1)
	}
	switch {
	case c.Name == "fgrep" || c.Has("-F --fixed-strings"):
		g.search.Syntax = filter.Fixed
	case c.Name == "egrep" || g.choosy || c.Has("-E -P --extended-regexp --perl-regexp"):
		g.search.Syntax = filter.Extended
	}
	if len(g.paths) == 0 && (g.recursive() && !g.choosy || g.choosy && (!a.at.piped || c.Has("--files"))) {
		g.paths = []string{"."}
	}
	return g
}

func (g grepCall) recursive() bool {
	return g.choosy || g.Has("-r -R --recursive --dereference-recursive -d=recurse")
}

// searched returns the contents that the search goes through.
func (g grepCall) searched() contents {
	if len(g.paths) == 0 || !g.recursive() {
		return g.readingEach(g.paths)
	}
	var all contents
	for _, path := range g.paths {
		all = append(all, g.readingTree(path, g.filesUnder(path))...)
	}
	return all
}

// found returns what the search prints of them.
func (g grepCall) found(searched contents) contents {
	if g.listsFiles() || g.Has("-c --count --count-matches -q --quiet --silent") {
		return searched.reduced(Summary)
	}
	return searched.through(g.search.Filter())
}

func (g grepCall) listsFiles() bool {
	return g.Has("-l --files-with-matches --files-without-match --files") || !g.choosy && g.Has("-L")
}

// filesUnder returns a test for the files that a search of a folder opens.
func (g grepCall) filesUnder(path string) func(file string) bool {
	include, exclude := g.All("--include"), g.All("--exclude --exclude-dir")
	for _, glob := range g.All("-g --glob --iglob") {
		glob = strings.ReplaceAll(glob, "**/", "")
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			exclude = append(exclude, strings.TrimSuffix(rest, "/**"))
		} else {
			include = append(include, strings.ReplaceAll(glob, "**", "*"))
		}
	}
	for _, kind := range g.All("-t --type") {
		include = append(include, "*."+kind[:min(len(kind), 1)]+"*") // the extension of a language nearly always starts as its name does
	}
	top := g.resolve(g.abs(path), follow)
	kept, ignored := g.notExcluded(path, exclude), g.ignored(top)
	unrestricted := len(g.All("-u --unrestricted"))
	namedOutright := g.Has("-g --glob --iglob") && len(include) > 0
	skipsIgnored := g.choosy && unrestricted < 1 && !g.Has("--no-ignore --no-ignore-vcs") && !namedOutright
	skipsHidden := g.choosy && unrestricted < 2 && !g.Has("--hidden -.") && !namedOutright
	return func(file string) bool {
		rel, _ := files.Below(top, file)
		rel = filepath.ToSlash(rel)
		switch {
		case len(include) > 0 && !anyPart(include, rel), kept != nil && !kept(file), g.only != nil && !g.only(file):
			return false
		case skipsHidden && strings.Contains("/"+rel, "/."):
			return false
		}
		return !skipsIgnored || !ignored(file) || ignored(lex.Join(top, "x"))
	}
}

// notExcluded returns a test for the files under a folder that none of the patterns leaves out, or nil if there are none.
func (a *analyzer) notExcluded(dir string, patterns []string) func(file string) bool {
	if len(patterns) == 0 {
		return nil
	}
	top := a.resolve(a.abs(dir), follow)
	return func(file string) bool {
		rel, _ := files.Below(top, file)
		return !anyPart(patterns, filepath.ToSlash(rel))
	}
}

// anyPart reports whether one of the patterns matches a relative path, or any run of its elements.
func anyPart(patterns []string, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		return lex.Match("*/"+pattern+"/*", "/"+rel+"/")
	})
}

// names works out the two uses whose output names files: -l, and a filter on a list.
func (g grepCall) names() {
	switch {
	case !g.heard():
	case g.listsFiles() && len(g.paths) > 0:
		var lines []string
		for _, path := range g.paths {
			lines = append(lines, g.filesWith(path)...)
		}
		g.emitLines(lines, g.Has("-Z -0 --null"))
	case len(g.paths) == 0 && !g.listsFiles() && !g.Has("-c -o -n -q -z"):
		g.filterList()
	}
}

// filterList prints the lines of the input that match.
func (g grepCall) filterList() {
	lines, expr := lex.Items(g.stdin(), "\n"), g.compile(g.search)
	if expr == nil || !g.spend(len(lines)) {
		g.emit(commonFolder(lines) + Unknown + "\n")
		return
	}
	match := func(line string) bool { return expr.MatchString(line) != g.search.Invert }
	for i, line := range lines {
		if pick := g.searches[line]; pick != nil {
			root, _, _ := strings.Cut(line, Unknown)
			_, top := g.locate(root, follow)
			lines[i] = g.deferSearch(root, func(rel string) bool { return match(root+rel) && pick(filepath.Join(top, rel)) })
		}
	}
	g.emitLines(slices.DeleteFunc(lines, func(line string) bool { return Known(line) && !match(line) }), false)
}

// filesWith returns the files at or under path that a search for content lists.
func (g grepCall) filesWith(path string) []string {
	search := g.search
	if g.Has("--files") {
		search.Patterns = []string{""}
	}
	expr := g.compile(search)
	isListed := func(text string) bool {
		return expr.MatchString(text) != (search.Invert || g.Has("--files-without-match") || !g.choosy && g.Has("-L"))
	}
	if !g.isFolder(path) && !g.noDisk {
		switch text := g.content(path); {
		case expr == nil || !Known(text):
			return []string{commonFolder([]string{path}) + Unknown}
		case isListed(text):
			return []string{path}
		}
		return nil
	}
	if expr == nil {
		return []string{lex.Join(path, Unknown)}
	}
	_, top := g.locate(path, follow)
	opens, disk := g.filesUnder(path), g.FS
	// Which files hold the text is asked only of those that a rule protects.
	return []string{g.deferSearch(path, func(rel string) bool {
		file := filepath.Join(top, rel)
		if !opens(file) {
			return false
		}
		data, err := disk.ReadFile(file, maxValue)
		return err == nil && isListed(string(data))
	})}
}

// answer says whether "grep -q" finds its pattern in the one file that it is given.
func (g grepCall) answer() truth {
	if len(g.paths) != 1 || !g.Has("-q --quiet --silent") || g.search.Invert || !g.settled() {
		return maybe
	}
	text, expr := g.content(g.paths[0]), g.compile(g.search)
	if expr == nil || !Known(text) {
		return maybe
	}
	return truthOf(expr.MatchString(text))
}

func (a *analyzer) fd(c invocation) {
	args := c.Args
	var command []string
	if i := slices.IndexFunc(args, words.Set("-x --exec -X --exec-batch").Has); i >= 0 {
		args, command = args[:i], slices.Clone(args[i+1:])
		if !slices.Contains(command, "{}") {
			command = append(command, "{}")
		}
	} else if !a.heard() {
		return
	}
	o := c.Style().Parse(args)
	var paths []string
	for _, root := range orHere(lex.From(o.Operands, 1)) {
		paths = append(paths, a.fdSearch(o, root))
	}
	if command == nil {
		a.emitLines(paths, o.Has("-0 --print0"))
		return
	}
	for _, path := range paths {
		a.runEach(substituted(command, "{}", path))
	}
}

// fdSearch returns a name that stands for what fd finds under root.
func (a *analyzer) fdSearch(o options, root string) string {
	match := named(o.Operand(0))
	if !o.Has("-g --glob") {
		search := filter.Search{Patterns: []string{o.Operand(0)}, Syntax: filter.Extended}
		if o.Has("-F") {
			search.Syntax = filter.Fixed
		}
		expr := a.compile(search)
		if expr == nil {
			return lex.Join(root, Unknown)
		}
		match = expr.MatchString
	}
	if o.Has("-d --max-depth") {
		return lex.Join(root, Unknown)
	}
	_, top := a.locate(root, follow)
	extensions := o.All("-e --extension")
	pick := a.ownFiles(root, func(file string) bool {
		return match(lex.Base(file)) && (len(extensions) == 0 || slices.Contains(extensions, strings.TrimPrefix(filepath.Ext(file), ".")))
	})
	return a.deferSearch(root, func(rel string) bool { return pick(filepath.Join(top, rel)) && !anyPart(o.All("-E --exclude"), rel) })
}
