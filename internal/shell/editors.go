package shell

import (
	"slices"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lang"
	"bailiff/internal/shell/lex"
)

func (a *analyzer) sed(c invocation) {
	args := c.Args
	// BSD's -i takes the suffix as a word of its own.
	if i := slices.Index(args, "-i"); i >= 0 && i+2 < len(args) && (args[i+1] == "" || listed(".bak .orig .tmp", args[i+1])) {
		args = slices.Concat(args[:i], []string{"-i" + args[i+1]}, args[i+2:])
	}
	o := c.Style().Parse(args)
	scripts, files := o.All("-e --expression"), o.Operands
	for _, file := range o.All("-f --file") {
		scripts = append(scripts, a.content(file))
	}
	if len(scripts) == 0 {
		scripts, files = []string{o.Operand(0)}, lex.From(files, 1)
	}
	commands := filter.ParseSed(strings.Join(scripts, "\n"))
	a.sedCommands(commands)
	if o.Has("-i -I --in-place") {
		a.emit("")
		for _, file := range files {
			a.inPlace(file, o.Value("-i -I --in-place"), o.Has("--follow-symlinks"))
		}
		return
	}
	syntax := filter.Basic
	if o.Has("-E -r --regexp-extended") {
		syntax = filter.Extended
	}
	f, understood := filter.Sed(commands, syntax, o.Has("-n --quiet --silent"))
	a.pass(a.readingEach(files).through(f))
	if understood && a.heard() && len(files) == 0 && len(a.stdin()) < maxSource && a.spend(compileCost+len(a.stdin())>>4) {
		a.emitEdited(a.stdin(), f)
	}
}

// emitEdited prints what a filter makes of a text. If that is the same text, the filter may not have been understood.
func (a *analyzer) emitEdited(text string, f filter.Filter) {
	if output := f.Apply(text); output != text && (Known(text) || !Known(output)) {
		a.emit(output)
	}
}

// sedCommands finds the commands that write a file or run a program.
func (a *analyzer) sedCommands(commands []filter.SedCommand) {
	for i, command := range commands {
		switch {
		case command.Name == 'w' || command.Name == 'W':
			a.modify(strings.TrimSpace(command.Text))
		case command.Name == 'e', command.Name == Unknown[0] && i == 0:
			a.opaque("sed")
		}
	}
}

// inPlace records an edit that replaces a file, and perhaps keeps a copy.
func (a *analyzer) inPlace(file, suffix string, followLink bool) {
	kind := a.stat(file).kind
	if kind == folder || a.settled() && kind == missing && strings.Contains(file, "*") {
		return
	}
	a.unsettled = a.unsettled || kind == missing
	if suffix != "" && a.searches[file] == nil {
		a.write(file+suffix, Write{}, replace)
	}
	a.write(file, Write{}, followLink)
}

// lineEditor runs ed, ex and vim, which write their files unless their commands are known not to.
func (a *analyzer) lineEditor(c invocation) {
	a.opaque(c.Name)
	script := c.All("-c --cmd")
	var files []string
	for _, operand := range c.Operands {
		if command, ok := strings.CutPrefix(operand, "+"); ok {
			script = append(script, command)
		} else {
			files = append(files, operand)
		}
	}
	if a.at.in != nil || len(script) == 0 {
		script = append(script, a.stdin())
	}
	saves := a.editorCommands(strings.Join(script, "\n")) || c.Has("-S")
	for _, file := range files {
		if saves && !c.Has("-R -M") {
			a.modify(file)
		} else {
			a.pass(a.reading(file))
		}
	}
}

// editorCommands records the files that a line editor's commands name, and reports whether they save the open file.
func (a *analyzer) editorCommands(text string) (saves bool) {
	for _, command := range lex.Items(text, "\n|") {
		verb, file, _ := strings.Cut(strings.TrimLeft(command, " :%,$0123456789"), " ")
		switch {
		case !listed("w W wq x wa wqa xa up update write sav saveas ZZ", strings.TrimSuffix(verb, "!")):
		case strings.TrimSpace(file) == "":
			saves = true
		default:
			a.modify(strings.TrimSpace(file))
		}
	}
	return saves || !Known(text)
}

// sd edits the files in which its pattern is found.
func (a *analyzer) sd(c invocation) {
	files := lex.From(c.Operands, 2)
	if len(files) == 0 || c.Has("-p --preview") {
		a.pass(a.readingEach(files))
		return
	}
	search := filter.Search{Patterns: c.Operands[:1], Syntax: filter.Extended, FoldCase: strings.Contains(c.Value("-f --flags"), "i")}
	if c.Has("-F -s --fixed-strings --string-mode") {
		search.Syntax = filter.Fixed
	}
	expr := a.compile(search)
	for _, file := range files {
		if text := a.content(file); expr == nil || !Known(text) || expr.MatchString(text) {
			a.modify(file)
		}
	}
}

func (a *analyzer) awk(c invocation) {
	code, operands := c.Operand(0), lex.From(c.Operands, 1)
	if c.Has("-f") {
		code, operands = a.content(c.Value("-f")), c.Operands
	}
	files := slices.DeleteFunc(slices.Clone(operands), func(operand string) bool { return strings.Contains(operand, "=") })
	if !Known(code) {
		a.opaque("awk")
	}
	actions := lang.ReadAwk(code, c.All("-v"))
	if actions.Opaque {
		a.opaque("awk")
	}
	for _, file := range actions.Writes {
		a.modify(file)
	}
	for _, line := range actions.Starts {
		a.spawn(line)
	}
	if c.Has("-i=inplace --include=inplace") {
		for _, file := range files {
			a.inPlace(file, "", replace)
		}
		return
	}
	for _, file := range actions.Reads {
		if lines := a.reading(file); strings.Contains(code, "print") {
			a.pass(lines)
		}
	}
	read := a.readingEach(files)
	if len(read) == 0 {
		return
	}
	f, summary := filter.Awk(code, c.Value("-F"))
	if summary {
		read = read.reduced(Summary)
	}
	a.pass(read.through(f))
}

// database runs sqlite3, which changes its file only if a statement does.
func (a *analyzer) database(c invocation) {
	scripts := slices.Concat(c.All("-cmd -c"), lex.From(c.Operands, 1))
	if len(scripts) == 0 {
		scripts = []string{a.stdin()}
	}
	changes := a.at.in != nil && a.at.in.text == Unknown
	for _, script := range scripts {
		changes = a.statements(script) || changes
	}
	switch file := c.Operand(0); {
	case file == ":memory:":
	case changes && !c.Has("-readonly --readonly"):
		a.modify(file)
	default:
		a.pass(a.reading(file))
	}
}

// statements records the files that a database's script names, and reports whether it changes the database.
func (a *analyzer) statements(script string) (changes bool) {
	if !Known(script) || len(script) > maxValue {
		a.opaque("a database's statements")
		return false
	}
	for _, statement := range lex.Items(script, ";\n") {
		first, rest, _ := strings.Cut(strings.TrimSpace(statement), " ")
		switch verb := strings.ToLower(first); {
		case listed(".output .once .backup .save .clone", verb):
			a.modify(strings.Trim(rest, ` '"`))
		case listed("insert update delete create drop alter replace vacuum reindex analyze .import .restore .read", verb):
			changes = true
		case listed("attach copy with pragma .shell .system", verb):
			a.opaque("a database's statements")
		}
	}
	return changes
}
