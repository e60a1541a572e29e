package shell

import (
	"cmp"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

// This file has the small programs that change files, and whose operands an entry of the catalogue cannot describe.

func (a *analyzer) mkdir(c invocation) {
	for _, dir := range c.Operands {
		if c.Has("-p --parents") {
			a.makeFolders(dir)
		} else {
			a.write(dir, Write{Kind: Create}, replace)
		}
	}
}

func (a *analyzer) touch(c invocation) {
	for _, file := range c.Operands {
		if a.stat(file).kind != missing {
			a.write(file, Write{Kind: Attributes}, !c.Has("-h"))
		} else if !c.Has("-c --no-create") || !a.settled() {
			a.write(file, Write{HasContent: true, Append: true}, follow)
		}
	}
}

func (a *analyzer) chmod(c invocation) {
	names := c.Operands
	if !c.Has("--reference -r -w -x -X -s -t") { // a mode such as "-x" looks like a flag
		names = lex.From(names, 1)
	}
	for _, name := range names {
		a.write(name, Write{Kind: Attributes, Tree: c.Has("-R --recursive")}, !c.Has("-h"))
	}
}

func (a *analyzer) trash(c invocation) {
	for _, pattern := range c.Operands {
		for _, file := range a.expandItself(pattern) {
			a.remove(file, true)
		}
	}
}

// expandItself returns the paths that a program which expands patterns itself makes of one.
func (a *analyzer) expandItself(pattern string) []string {
	if strings.ContainsAny(pattern, "*?") && Known(pattern) && !a.noDisk {
		return a.glob(pattern, true)
	}
	return []string{pattern}
}

func (a *analyzer) tee(c invocation) {
	text := a.stdin()
	for _, file := range c.Operands {
		if s := a.sinkNamed(file); s != nil {
			s.text.WriteString(text)
			s.pipe.held = a.incoming()
			continue
		}
		a.write(file, Write{Content: text, HasContent: Known(text), Append: c.Has("-a --append")}, follow)
		a.copyInto(file, a.incoming())
	}
	if c.Name == "tee" || len(c.Operands) == 0 {
		a.pass(a.incoming())
	}
	a.emit(text)
}

func (a *analyzer) dd(c invocation) {
	source, target := "-", ""
	for _, arg := range c.Args {
		switch key, file, _ := strings.Cut(arg, "="); {
		case key == "if":
			source = a.tilde(file)
		case key == "of":
			target = a.tilde(file)
		case strings.HasPrefix(arg, Unknown):
			a.opaque(c.Name)
		}
	}
	if target == "" {
		a.pass(a.reading(source))
		return
	}
	a.modify(target)
	a.copyInto(target, a.reading(source))
}

func (a *analyzer) split(c invocation) {
	parts := cmp.Or(c.Operand(1), "x") + Unknown
	a.modify(parts)
	a.copyInto(parts, a.reading(cmp.Or(c.Operand(0), "-")))
}

func (a *analyzer) mktemp(c invocation) {
	dir, template := c.Value("-p --tmpdir"), c.Operand(0)
	if dir == "" && (template == "" || c.Has("-t --tmpdir")) {
		dir = cmp.Or(a.variable("TMPDIR"), "/tmp")
	}
	stem, _, _ := strings.Cut(cmp.Or(template, "tmp."), "XXX")
	// The name is made up, but like the real one it is new and no rule names it.
	name := lex.Join(dir, stem+"XXXXXX"+strconv.Itoa(a.at.parent)+c.Value("--suffix"))
	if files.Inside(a.Dir, a.abs(name)) {
		a.opaque("mktemp")
	}
	switch {
	case c.Has("-u --dry-run"):
	case c.Has("-d --directory"):
		a.write(name, Write{Kind: Create}, follow)
	default:
		a.write(name, Write{HasContent: true}, follow)
	}
	a.emit(name + "\n")
}

// rename runs either program of that name: "rename s/a/b/ FILE…" and "rename a b FILE…".
func (a *analyzer) rename(c invocation) {
	if c.Has("-n --no-act --nono --dry-run") {
		return
	}
	a.opaque("rename")
	search, names := filter.Search{Patterns: []string{c.Operand(0)}, Syntax: filter.Fixed}, lex.From(c.Operands, 2)
	if parts := strings.Split(c.Operand(0), "/"); len(parts) > 3 {
		search, names = filter.Search{Syntax: filter.Extended}, lex.From(c.Operands, 1)
		if parts[0] == "s" {
			search.Patterns, search.FoldCase = parts[1:2], strings.Contains(parts[3], "i")
		}
	}
	expr := a.compile(search)
	for _, name := range names {
		if expr == nil || expr.MatchString(name) {
			a.remove(name, true)
		}
	}
}
