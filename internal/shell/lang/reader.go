// Package lang reads programs in Python, JavaScript, Ruby, Perl, PHP, Lua and awk,
// far enough to find the files that they read and write and the commands that
// they start. It follows strings and lists of strings, and nothing else: what it
// cannot work out is left to the comparison of files after the call.
package lang

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Host is the world that a program acts on. Any path or word may hold lex.Unknown.
type Host interface {
	// Spend charges for work, and reports whether more of it is allowed. Past Exhausted, reading must stop.
	Spend(units int) bool
	Exhausted() bool

	Abs(path string) string // it expands a leading "~" too
	Glob(pattern string) []string
	ChangeFolder(dir string)
	PathIn(variable string) string // the absolute path that a variable of the environment holds, or ""

	Write(path string)
	Utility(program string, args ...string) // does to files what rm, cp or the like would
	Start(dir string, words []string)
	StartShell(dir, line string)

	// Open reads a file, whose contents Print and Send then pass on.
	Open(path string)
	Print(Source)
	Send(Source)

	Call(Call)
}

// Program is code to read.
type Program struct {
	Language string // as the catalogue names it
	Text     string
	File     string // empty for code that is given inline
	Args     []string
	Loads    string // a file of settings that the interpreter loads into its environment
}

// reader goes through a program from top to bottom, keeping the strings that its variables hold.
type reader struct {
	Host
	l         *language
	tokens    []token
	i         int
	vars      map[string]value
	uses      map[string]int
	renamed   map[string]string // by "import … as"
	functions map[string]int    // where the parameters of each start
	args      []string
	depth     int
	loaded    string // the file of settings that is in the environment
}

// Read tells the host what a program does. It leaves out a dry run, if the program knows of such a thing.
func Read(host Host, p Program) {
	l := languageOf(p.Language)
	if l == nil {
		return
	}
	r := reader{
		Host: host, l: l, tokens: tokenize(l, p.Text), args: p.Args, loaded: p.Loads,
		vars: map[string]value{}, uses: map[string]int{}, renamed: map[string]string{}, functions: map[string]int{},
	}
	r.Spend(len(r.tokens) >> 2)
	if lex.AsksForDryRun(p.Args) && slices.ContainsFunc(r.tokens, func(t token) bool { return lex.MentionsDryRun(t.text) }) {
		return
	}
	for i, t := range r.tokens {
		if t.kind == identifier {
			r.uses[t.text]++
		}
		if t.kind == literal && (t.text == "dotenv/config" || t.text == "dotenv/load") {
			r.loaded = usualSettings
		}
		if r.is(i, "as") && r.peek(i-1).kind == identifier {
			r.renamed[r.peek(i+1).text] = r.peek(i - 1).text
		}
	}
	r.predefine(p)
	for r.i < len(r.tokens) && !r.Exhausted() {
		r.statement()
	}
}

// predefine sets the variables that hold a program's arguments and its own path.
func (r *reader) predefine(p Program) {
	define := func(names string, v value) {
		for name := range strings.FieldsSeq(names) {
			r.vars[name] = v
		}
	}
	argv := append([]string{cmp.Or(p.File, "-c")}, p.Args...)
	define("sys.argv $argv process.argv", list(argv))
	define("ARGV $ARGV", list(p.Args))
	if p.File != "" {
		path := r.Abs(p.File)
		define("process.argv", list(append([]string{"node"}, argv...)))
		define("__file__ __filename __FILE__ import.meta.url import.meta.filename", one(path))
		define("__dirname __dir__ __DIR__ import.meta.dirname", one(parent(path)))
	}
}

func listed(list words.Set, word string) bool { return list.Has(word) }

func (r *reader) peek(ahead int) token {
	if i := r.i + ahead; i >= 0 && i < len(r.tokens) {
		return r.tokens[i]
	}
	return token{}
}

// is reports whether the token so far ahead is the name or mark text.
func (r *reader) is(ahead int, text string) bool {
	t := r.peek(ahead)
	return t.kind != literal && t.text == text
}

func (r *reader) accept(text string) bool {
	ok := r.is(0, text)
	if ok {
		r.i++
	}
	return ok
}

func (r *reader) statement() {
	t, start := r.peek(0), r.i
	switch {
	case t.kind != identifier:
		r.expression()
	case listed("def function sub", t.text) && r.peek(1).kind == identifier:
		r.definition()
	case t.text == "if" || t.text == "elif":
		r.i++
		if r.untaken() {
			r.skipBlock(t)
		}
	case t.text == "for" || t.text == "foreach":
		r.loop()
	default:
		r.expression()
	}
	r.i = max(r.i, start+1)
}

// definition reads the head of a function, and skips its body if nothing calls it.
func (r *reader) definition() {
	head, name, start := r.peek(0), r.peek(1).text, r.i
	r.i += 2
	r.functions[name] = r.i
	calledUnseen := strings.HasPrefix(name, "test") || strings.HasPrefix(name, "_") || r.decorated(start)
	if r.uses[name] == 1 && !calledUnseen {
		r.skipBlock(head)
	}
	for j := 1; r.is(0, "(") && j < 64 && !r.is(j, ")"); j++ {
		delete(r.vars, r.peek(j).text)
	}
}

// enter reads a function of the program again, now that a call gives its parameters strings.
func (r *reader) enter(c call) {
	start, defined := r.functions[c.name]
	if !defined || !c.bare || r.depth > 20 || !slices.ContainsFunc(c.args, func(v value) bool { return v.texts != nil }) {
		return
	}
	inner := *r
	inner.i, inner.depth, inner.vars = start, r.depth+5, maps.Clone(r.vars)
	for j, n := 1, 0; j < 64 && inner.is(0, "(") && !inner.is(j, ")"); j++ {
		if inner.is(j-1, "(") || inner.is(j-1, ",") {
			inner.vars[inner.peek(j).text], n = c.arg(n), n+1
		}
	}
	inner.skipBlock(inner.peek(-2))
	inner.tokens, inner.i = r.tokens[start:inner.i], 0
	inner.functions = map[string]int{}
	r.Spend(len(r.vars) >> 4)
	for inner.i < len(inner.tokens) && r.Spend(1) {
		inner.statement()
	}
}

// comprehension binds the variable of a "for" that comes later in the brackets just opened.
func (r *reader) comprehension() {
	for j, depth := 0, 0; r.l == &python && j < 40 && depth >= 0 && r.depth < 10; j++ {
		switch {
		case r.is(j, "(") || r.is(j, "["):
			depth++
		case r.is(j, ")") || r.is(j, "]"):
			depth--
		case depth == 0 && r.is(j, "for"):
			ahead := *r
			ahead.i += j
			ahead.loop()
			return
		}
	}
}

// decorated reports whether the function at start has a decorator, which may call it.
func (r *reader) decorated(start int) bool {
	for i := start - 2; i >= max(start-64, 0) && r.tokens[i].text != "\n"; i-- {
		if r.tokens[i].text == "@" {
			return true
		}
	}
	return false
}

// loop binds the variables of "for NAMES in LIST" to each of the list's items, or to the columns of its rows.
func (r *reader) loop() {
	r.i++
	r.accept("(")
	var names []string
	for ; r.inLoopNames(); r.i++ {
		if t := r.peek(0); t.kind == identifier && !listed("const let var my", t.text) {
			names = append(names, t.text)
			delete(r.vars, t.text)
		}
	}
	if len(names) == 0 || !r.accept("in") && !r.accept("of") {
		return
	}
	switch items := r.expression(); {
	case environments.Has(items.name): // it gives only the names
	case items.holds != nil && len(names) == 1:
		r.vars[names[0]] = value{holds: items.holds} // each line of a file
	case items.width == 1 || items.width == len(names):
		for i := range items.width {
			r.vars[names[i]] = items.column(i)
		}
	case items.list && len(names) == 1:
		r.vars[names[0]] = value{texts: items.texts}
	}
}

// inLoopNames reports whether the next token still belongs to the names of a loop.
func (r *reader) inLoopNames() bool {
	t := r.peek(0)
	if t.kind == identifier {
		return t.text != "in" && t.text != "of"
	}
	return t.kind == mark && (listed(", [ ]", t.text) || r.l == &python && listed("( )", t.text))
}

// untaken reports whether the condition that follows asks for a command-line
// argument that was not given, as in: if "--update" in sys.argv, or if args.fix.
func (r *reader) untaken() bool {
	var wanted []string
	asks := false
	for j := 0; j < 40 && r.i+j < len(r.tokens) && !r.is(j, ":") && !r.is(j, "{") && !r.is(j, "\n"); j++ {
		switch t := r.peek(j); {
		case t.kind == literal:
			wanted = append(wanted, t.text)
		case listed("not ! or | else", t.text):
			return false
		case listed("argv ARGV $argv args opts options", t.text):
			asks = true
			if r.is(j+1, ".") && !r.is(j+3, "(") && !r.is(j+3, "=") {
				wanted = append(wanted, "--"+strings.ReplaceAll(r.peek(j+2).text, "_", "-"))
			}
		}
	}
	return asks && len(wanted) > 0 && !slices.ContainsFunc(r.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return !lex.Known(arg) || slices.Contains(wanted, name) || len(arg) == 2 && arg[0] == '-' && strings.HasPrefix(wanted[0], "-"+arg)
	})
}

// skipBlock moves past the block that head opens.
func (r *reader) skipBlock(head token) {
	if r.l == &python || r.l == &ruby {
		for r.i < len(r.tokens) && (!r.is(0, "\n") || r.is(1, "\n") || r.peek(1).indent > head.indent) {
			r.i++
		}
		return
	}
	for depth := 0; r.i < len(r.tokens); r.i++ {
		if r.is(0, "{") || r.is(0, "(") {
			depth++
		} else if r.is(0, "}") || r.is(0, ")") {
			depth--
		}
		if depth <= 0 && (r.is(0, "}") || r.is(0, ";") || r.is(0, "\n")) {
			return
		}
	}
}
