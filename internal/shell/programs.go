package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
)

// invocation is a program's entry in the catalogue, with its arguments sorted.
type invocation struct {
	catalog.Call
	options
}

// described reports whether an entry of the catalogue says what its program does.
func described(p *catalog.Program) bool { return p.Effects != catalog.Effects{} }

// program runs a program that the catalogue describes.
func (a *analyzer) program(call catalog.Call) result {
	if len(call.Args) == 1 && listed("--help --version", call.Args[0]) {
		return result{}
	}
	if call.Shortened != "" {
		call.Args = spelledOut(call.Args, call.Shortened)
	}
	c := invocation{call, call.Options()}
	return a.in(c.Value(c.Chdir), func() result {
		for _, file := range c.All(c.Uses) {
			a.reading(file)
		}
		for _, file := range c.All(c.Sends) {
			a.send(a.reading(file))
		}
		if c.Grammar != "" {
			return a.byGrammar(c)
		}
		return a.byEntry(c)
	})
}

// as does what another program of the catalogue would, on behalf of the running command.
func (a *analyzer) as(program string, args ...string) result {
	call, _ := catalog.Find(program, args, described)
	return a.program(call)
}

// byEntry runs a program whose entry says all that is known of it.
func (a *analyzer) byEntry(c invocation) result {
	if i := slices.IndexFunc(c.Args, c.RunsAfter.Has); i >= 0 {
		return a.where(c, func() result { return a.wrap(c.Args[i+1:]) })
	}
	if c.Has("--help -help --dry-run --dryrun") || c.Publishes != "" && c.Has("-h") {
		return result{}
	}
	mayHideFlag := c.When+c.Out != "" && !Known(strings.Join(c.Args, ""))
	if c.Opaque || c.Publishes != "" || c.RunsAfter != "" || mayHideFlag {
		a.opaque(a.current().Program)
	}
	if c.Has(c.Unless) {
		return result{}
	}
	acts := c.When == "" || c.Has(c.When)
	a.readOperands(c, acts)
	for _, file := range c.All(c.Out) {
		if file != "-" {
			a.modify(file)
		}
	}
	for _, dir := range c.All(c.Into) {
		a.modify(lex.Join(dir, Unknown))
	}
	if !acts {
		return result{}
	}
	a.writeOperands(c)
	if c.Publishes != "" && !forTrial(c) {
		a.publish(Publish{Act: Act(c.Publishes), Place: a.place(c)})
	}
	r := a.runOperands(c)
	r.check = r.check || c.Question
	return r
}

// readOperands follows the files that a program reads. acts says whether it also writes its operands.
func (a *analyzer) readOperands(c invocation, acts bool) {
	if c.Reads == "" {
		return
	}
	names := slices.Concat(c.Reads.Of(c.Operands), c.All(c.ReadFrom))
	var read contents
	if len(names) > 0 && c.Has(c.Recursive) {
		for _, name := range names {
			read = append(read, a.readingTree(name, nil)...)
		}
	} else {
		read = a.readingEach(names)
	}
	if c.Passes == "encoded" {
		read = read.through(filter.Encoding())
	}
	output := c.Value(c.Out)
	if acts {
		output = cmp.Or(output, lex.At(c.Writes.Of(c.Operands), 0))
	}
	switch {
	case c.Passes == "summary" || c.Has(c.SummaryWith):
		a.pass(read.reduced(Summary))
	case c.Passes == "network":
		a.send(slices.Concat(read, a.quotedIn(c.Operands...).whole()))
	case c.Passes == "" || slices.Contains(names, output): // used, or edited in place
	case output != "" && output != "-":
		a.copyInto(output, read)
	default:
		a.pass(read)
	}
}

func (a *analyzer) writeOperands(c invocation) {
	targets := c.Writes.Of(c.Operands)
	if c.OrHere || c.Writes == "here" {
		targets = orHere(targets)
	}
	w := Write{Kind: changeOf(c.Change), Tree: c.Has(c.Recursive) && c.Reads == ""}
	for _, name := range targets {
		switch {
		case name == "-":
		case c.Files != "":
			a.format(name, c.Files, exclusions(c.options))
		default:
			a.write(name, w, !c.Replaces && w.Kind != Remove)
		}
	}
	a.rewrite(c.Rewrites)
	for dir := range c.Adds.All() {
		if a.noDisk || a.isFolder(lex.Join(dir, "..")) {
			a.modify(lex.Join(dir, Unknown))
		}
	}
}

func changeOf(name string) WriteKind {
	switch name {
	case "remove":
		return Remove
	case "attributes":
		return Attributes
	case "create":
		return Create
	}
	return Modify
}

// rewrite records a write to each of the files that exists.
func (a *analyzer) rewrite(names catalog.Words) {
	for name := range names.All() {
		if a.stat(name).kind != missing {
			a.modify(name)
		}
	}
}

// runOperands runs the commands that a wrapper is given.
func (a *analyzer) runOperands(c invocation) result {
	if c.Runs == 0 && c.Code == "" && !c.RunsEach {
		return result{}
	}
	a.at.background = a.at.background || c.Detach
	o := c.options
	if c.Runs > 1 && !o.Has(c.Code) { // flags may follow, as in "flock FILE -c CODE"
		o = c.Style().Parse(lex.From(o.Operands, c.Runs-1))
	}
	r := a.where(c, func() result { return a.runGiven(c, o) })
	if c.Detach {
		return result{}
	}
	return r
}

// runGiven runs the command in a wrapper's flags, or else in its operands.
func (a *analyzer) runGiven(c invocation, o options) result {
	first := o.Operand(0)
	switch {
	case c.RunsEach:
		a.newShell("", "("+strings.Join(o.Operands, "\n)\n(")+"\n)")
		return result{}
	case o.Has(c.Code):
		return a.newShell("", o.Value(c.Code))
	case c.Runs == 0:
		return result{}
	case c.Name == "builtin" && first != "": // it runs in this shell, so that a cd lasts
		a.current().Wrapper = true
		return a.run(o.Operands, nil)
	case first == "" && c.Joins && a.at.in != nil:
		return a.shellOnInput(shellStart{}, nil)
	case first == "":
		return result{}
	case c.Joins, !listed("command exec", c.Name) && a.isCommandLine(first):
		return a.newShell("", strings.Join(o.Operands, " "))
	}
	return a.wrap(append([]string{withoutVersion(first)}, o.Operands[1:]...))
}

// isCommandLine reports a word that is a whole line for a shell, as in: watch 'make test'.
func (a *analyzer) isCommandLine(word string) bool {
	return strings.Contains(word, " ") && !strings.Contains(word, "=") && a.stat(word).kind == missing
}

// withoutVersion returns the program that a runner's "pkg@1.2" or "pkg==1.2" names.
func withoutVersion(word string) string {
	if end := strings.LastIndexByte(word, '@'); end > 0 && !strings.Contains(word[end:], "/") && !strings.Contains(word, "=") {
		word = word[:end]
	}
	word, _, _ = strings.Cut(word, "==")
	if scoped, ok := strings.CutPrefix(word, "@"); ok {
		return lex.Base(strings.TrimSuffix(scoped, "/cli")) // @biomejs/biome, @railway/cli
	}
	return word
}

// later runs at and batch, which give their input to a shell some time later.
func (a *analyzer) later(c invocation) {
	a.opaque(c.Name)
	if !c.Has("-l -r -d -c -f") {
		a.at.background = true
		a.shellOnInput(shellStart{}, nil)
	}
}
