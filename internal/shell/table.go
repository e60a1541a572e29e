package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// program is one row of the table in programs*.go. Lists are separated by
// spaces. The zero value is a program that only reads.
//
// A row's key is a program, or a program and up to three subcommands. The
// table is a switch because the hook cannot afford to build a map.
type program struct {
	values string // the flags that take a value, besides those in out, into, chdir and code
	words  bool   // "-abc" is one flag, not three
	sub    bool   // it has subcommands with rows of their own

	when   string // it acts only with one of these flags
	unless string // and not with one of these, nor with --help or --dry-run

	writes   operands
	kind     WriteKind
	tree     string // the flags that make it reach into folders
	files    string // in a folder, it rewrites the files with these names
	here     bool   // without operands, it works on the current folder
	replaces bool   // it replaces a link, instead of writing through it
	out      string // the flags that name a file to write
	into     string // the flags that name a folder to write in
	also     string // the files in the current folder that it rewrites
	opaque   bool   // it may write elsewhere too

	act Act

	runs     int    // it runs the command that starts at this operand, counting from 1
	code     string // the flags whose value is run by a shell
	chdir    string // the flags that name the folder to work in
	detach   bool
	runsEach bool   // each operand is run by a shell
	runsRest string // it runs all that follows one of these words
}

// operands picks the operands that a program writes.
type operands uint8

const (
	every operands = iota + 1
	first
	second
	last
	afterFirst
	afterSecond
	none // it works on the current folder, whatever its operands
)

func (w operands) of(list []string) []string {
	switch {
	case w == every:
		return list
	case w == first && len(list) > 0:
		return list[:1]
	case w == second && len(list) > 1:
		return list[1:2]
	case w == last && len(list) > 1:
		return list[len(list)-1:]
	case w == afterFirst:
		return from(list, 1)
	case w == afterSecond:
		return from(list, 2)
	}
	return nil
}

func row(key string) (program, bool) {
	for _, table := range [...]func(string) (program, bool){fileProgram, wrapperProgram, codeProgram, publishProgram} {
		if p, ok := table(key); ok {
			return p, true
		}
	}
	return program{}, false
}

func (p program) style() flagStyle {
	return flagStyle{values: p.values + " " + p.out + " " + p.into + " " + p.chdir + " " + p.code, words: p.words, inOrder: p.runs > 0}
}

// findRow returns the row with the longest key that fits, and the arguments without the subcommands.
func findRow(name string, args []string) (p program, rest []string, ok bool) {
	if p, ok = row(name); ok && !p.sub {
		return p, args, true
	}
	style, top := p.style(), p
	style.inOrder, rest = true, args
	var before []string
	for range 4 {
		operands := style.parse(args).operands
		if len(operands) == 0 {
			break
		}
		before, args = append(before, args[:len(args)-len(operands)]...), operands[1:]
		if strings.HasPrefix(operands[0], "+") { // cargo +nightly
			continue
		}
		name += " " + operands[0]
		if sub, found := row(name); found {
			p, rest, ok = sub, slices.Concat(before, args), true
			p.values, p.chdir = p.values+" "+top.values, p.chdir+" "+top.chdir
		}
	}
	return p, rest, ok
}

func (a *analyzer) fromTable(name string, args []string) (result, bool) {
	p, args, ok := findRow(name, args)
	if !ok || p == (program{}) {
		return result{check: listed("which type cmp diff pgrep", name)}, ok
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return listed(p.runsRest, arg) }); i >= 0 {
		return a.wrap(args[i+1:]), true
	}
	style := p.style()
	o := style.parse(args)
	if o.has("--help -help --dry-run --dryrun") || p.act != "" && o.has("-h") || len(args) == 1 && o.has("--version") {
		return result{}, true
	}
	return a.in(o.value(p.chdir), func() result {
		if p.opaque || p.act != "" || !Known(strings.Join(args, "")) && p.when+p.out != "" || p.runsRest != "" {
			a.opaque(name)
		}
		if o.has(p.unless) {
			return result{}
		}
		for _, file := range o.all(p.out) {
			if file != "-" {
				a.modify(file)
			}
		}
		for _, dir := range o.all(p.into) {
			a.modify(join(dir, Unknown))
		}
		if p.when != "" && !o.has(p.when) {
			return result{}
		}
		a.writeOperands(p, o)
		a.rewrite(p.also)
		if p.act != "" {
			a.publish(Publish{Act: p.act, Place: a.place(name, p.act, o)})
		}
		return a.runOperands(p, o, style)
	}), true
}

func (a *analyzer) runOperands(p program, o options, style flagStyle) result {
	if p.detach {
		a.at.background = true
	}
	var r result
	if p.runsEach {
		a.newShell("", "("+strings.Join(o.operands, "\n)\n(")+"\n)")
	}
	if p.runs > 1 && !o.has(p.code) && len(o.operands) >= p.runs { // flags may follow, as in "flock FILE -c CODE"
		o, p.runs = style.parse(o.operands[p.runs-1:]), 1
	}
	if o.has(p.code) {
		r = a.newShell("", o.value(p.code))
	} else if p.runs == 1 && len(o.operands) > 0 {
		if words := slices.Clone(o.operands); strings.Contains(words[0], " ") && !strings.Contains(words[0], "=") && a.stat(words[0]).kind == missing {
			r = a.newShell("", strings.Join(words, " ")) // watch 'make test'
		} else {
			words[0] = withoutVersion(words[0])
			r = a.wrap(words)
		}
	}
	if p.detach {
		return result{}
	}
	return r
}

// withoutVersion returns the program that a runner's "pkg@1.2" or "pkg==1.2" names.
func withoutVersion(word string) string {
	if end := strings.LastIndexByte(word, '@'); end > 0 && !strings.ContainsAny(word[end:], "/=") && !strings.Contains(word, "=") {
		word = word[:end]
	}
	word, _, _ = strings.Cut(word, "==")
	if name := strings.TrimSuffix(word, "/cli"); strings.HasPrefix(word, "@") {
		return base(name[1:]) // @biomejs/biome, @railway/cli
	}
	if listed("netlify-cli firebase-tools eas-cli", word) {
		word, _, _ = strings.Cut(word, "-")
	}
	return word
}

func (a *analyzer) writeOperands(p program, o options) {
	targets := p.writes.of(o.operands)
	if p.here || p.writes == none {
		targets = orHere(targets)
	}
	for _, name := range targets {
		w := Write{Kind: p.kind, Tree: o.has(p.tree)}
		switch {
		case name == "-":
		case p.files != "":
			a.format(name, p.files, exclusions(o))
		default:
			a.write(name, w, !p.replaces && p.kind != Remove)
		}
	}
}

// exclusions returns the paths that a formatter is told to leave alone, as patterns or plain regular expressions.
func exclusions(o options) (parts []string) {
	given := o.all("--exclude --extend-exclude --force-exclude --skip --ignore-pattern")
	for _, operand := range o.operands {
		if pattern, ok := strings.CutPrefix(operand, "!"); ok {
			given = append(given, pattern)
		}
	}
	for _, part := range items(strings.Join(given, ","), ",|") {
		parts = append(parts, strings.Trim(strings.TrimPrefix(part, "./"), "^$()/*"))
	}
	return parts
}

// format records a formatter's write to a file, a folder, or a pattern that it expands itself.
func (a *analyzer) format(name, files string, excluded []string) {
	name = strings.TrimSuffix(name, "...") // Go's ./...
	dir := a.resolve(a.abs("."), follow)
	kept := func(file string) bool {
		rest, _ := within(dir, file)
		return !slices.ContainsFunc(excluded, func(part string) bool { return wildcard("*/"+part+"*", filepath.ToSlash(rest)) })
	}
	pick := func(file string) bool { return named(files)(file) && kept(file) }
	switch n := a.stat(name); {
	case strings.HasPrefix(name, "!"):
	case n.kind == missing && Known(name) && strings.ContainsAny(name, "*{"):
		top, pattern := doublestar.SplitPattern(filepath.ToSlash(name))
		_, real := a.locate(top, follow)
		a.some(top, Write{}, a.ownFiles(top, func(file string) bool {
			rest, _ := within(real, file)
			return len(pattern) < 200 && kept(file) && doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(filepath.ToSlash(rest), "/"))
		}))
	case n.kind == folder || a.noDisk && filepath.Ext(strings.TrimRight(name, ".")) == "":
		a.some(name, Write{}, a.ownFiles(name, pick))
	case n.kind != missing || !a.settled() || pick(name):
		a.modify(name)
	}
}

// ownFiles narrows pick as formatters do, to what is neither hidden, installed nor ignored by git.
func (a *analyzer) ownFiles(top string, pick func(string) bool) func(string) bool {
	_, real := a.locate(top, follow)
	ignored := a.ignored(real)
	return func(file string) bool {
		rest, _ := within(real, file)
		rest = filepath.ToSlash(rest)
		return pick(file) && !strings.Contains(rest[:strings.LastIndexByte(rest, '/')+1], "/.") &&
			!strings.Contains(rest, "/node_modules/") && (!ignored(file) || ignored(join(real, "x")))
	}
}

// rewrite records a write to each of the space-separated files that exists.
func (a *analyzer) rewrite(names string) {
	for name := range strings.FieldsSeq(names) {
		if a.stat(name).kind != missing {
			a.modify(name)
		}
	}
}

func (a *analyzer) publish(p Publish) {
	p.Command = a.at.parent
	if !Known(p.Place) {
		p.Place = ""
	}
	a.e.Publishes = append(a.e.Publishes, p)
}

// place names where a program from the table publishes.
func (a *analyzer) place(name string, act Act, o options) string {
	switch {
	case act == Deploy:
		return strings.TrimSuffix(name, "ctl")
	case act != Package:
		return a.forgePlace("")
	case listed("lerna changeset changesets vsce ovsx np jsr", name):
		return a.manifest("package.json").Name
	case name == "cargo":
		return cmp.Or(o.value("-p --package"), a.tomlName("Cargo.toml"))
	case listed("twine uv poetry pdm hatch flit rye maturin", name):
		return a.tomlName("pyproject.toml")
	}
	return ""
}

// tomlName returns the first name in a package's manifest.
func (a *analyzer) tomlName(file string) string {
	for line := range strings.Lines(a.content(file)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "name" {
			return strings.Trim(value, " \t\n\"'")
		}
	}
	return ""
}
