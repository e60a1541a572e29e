package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/shell/filter"
)

// interpreter runs python, node and their kin. What their code does is read
// from its calls with known arguments, and it is always opaque besides.
func (a *analyzer) interpreter(c invocation) result {
	if module := pythonModule(c); module != nil {
		return a.wrap(module)
	}
	if len(c.Args) == 1 && c.Has("-V -v") || c.Has(c.Unless) {
		return result{}
	}
	a.opaque(c.Name)
	l, script, rest := languageOf(c.Name), c.Operand(0), c.Operands
	switch {
	case c.Has("--run"):
		return a.as("npm", append([]string{"run"}, rest...)...)
	case c.Has(c.Code):
		a.code(l, strings.Join(c.All(c.Code), "\n"), "", rest)
	case c.Has("--test"):
	case script == "" || script == "-":
		a.code(l, a.stdin(), "", from(rest, 1))
	case base(script) == "setup.py" && slices.Contains(rest, "upload"):
		a.publish(Publish{Act: Package})
	case strings.Contains(script, "node_modules/.bin/") || strings.Contains(script, "vendor/bin/"):
		return a.wrap(rest)
	default:
		rest = rest[1:]
		if text, ok := a.script(script); ok {
			a.code(l, text, script, rest)
		}
	}
	a.eachLine(c, rest)
	return result{}
}

// pythonModule returns the words after python's -m, which are not the interpreter's.
func pythonModule(c invocation) []string {
	if c.Language != "python" {
		return nil
	}
	for i, arg := range c.Args {
		module, isModule := strings.CutPrefix(arg, "-m")
		switch {
		case isModule && module == "":
			return from(c.Args, i+1)
		case isModule:
			return append([]string{module}, c.Args[i+1:]...)
		case arg == "-c" || !strings.HasPrefix(arg, "-") && !listed("-W -X", at(c.Args, i-1)):
			return nil
		}
	}
	return nil
}

// eachLine follows the flags with which Perl and Ruby work on files as sed does.
func (a *analyzer) eachLine(c invocation, files []string) {
	switch {
	case !c.Attached.Has("-i"):
	case c.Has("-i"):
		for _, file := range files {
			a.inPlace(file, c.Value("-i"), replace)
		}
	case c.Has("-p -n"):
		code := c.Value(c.Code)
		f, _ := filter.Sed(filter.ParseSed(code), filter.Extended, c.Has("-n"))
		if pattern, ok := strings.CutPrefix(code, "print if "); ok {
			f, _ = filter.Awk(pattern, "")
		}
		a.pass(a.readingEach(files).through(f))
	}
}

// spawn runs a command line that other code starts.
func (a *analyzer) spawn(line string) {
	a.child(func() { a.newShell("", line) })
}

// child runs a command of other code, whose status and output are that code's business.
func (a *analyzer) child(f func()) {
	at := a.at
	a.at.in, a.at.out, a.at.conditional = nil, nil, true
	f()
	a.at = at
	a.current().Wrapper = false
}

// reader goes through a program in another language from top to bottom,
// keeping the strings that its variables hold.
type reader struct {
	*analyzer
	l         *language
	tokens    []token
	i         int
	vars      map[string]value
	uses      map[string]int
	renamed   map[string]string // by "import … as"
	functions map[string]int    // where the parameters of each start
	args      []string
	depth     int
}

// code finds the files that a program writes and the commands that it starts.
func (a *analyzer) code(l *language, text, file string, args []string) {
	if len(text) > maxSource || a.work > budget {
		return
	}
	r := reader{analyzer: a, l: l, tokens: tokenize(l, text), vars: map[string]value{}, uses: map[string]int{}, renamed: map[string]string{}, functions: map[string]int{}, args: args}
	a.work += len(r.tokens) >> 2
	for i, t := range r.tokens {
		if t.kind == identifier {
			r.uses[t.text]++
		}
		if r.is(i, "as") && r.peek(i-1).kind == identifier {
			r.renamed[r.peek(i+1).text] = r.peek(i - 1).text
		}
	}
	argv := append([]string{cmp.Or(file, "-c")}, args...)
	r.vars["sys.argv"], r.vars["$argv"], r.vars["ARGV"], r.vars["$ARGV"] = list(argv), list(argv), list(args), list(args)
	r.vars["process.argv"] = list(argv)
	if file != "" {
		path := a.abs(file)
		r.vars["process.argv"] = list(append([]string{"node"}, argv...))
		for name := range strings.FieldsSeq("__file__ __filename __FILE__ import.meta.url import.meta.filename") {
			r.vars[name] = one(path)
		}
		for name := range strings.FieldsSeq("__dirname __dir__ __DIR__ import.meta.dirname") {
			r.vars[name] = one(parent(path))
		}
	}
	at, dir := a.at, a.sh.dir
	a.at.via, a.at.conditional = cmp.Or(at.via, file), true
	for r.i < len(r.tokens) && a.work < 2*budget {
		r.statement()
	}
	a.at, a.sh.dir = at, dir
}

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
		r.i += 2
		r.functions[r.peek(-1).text] = r.i
		if r.uses[r.peek(-1).text] == 1 && !strings.HasPrefix(r.peek(-1).text, "test") && !strings.HasPrefix(r.peek(-1).text, "_") && !r.decorated(start) {
			r.skipBlock(t) // it is never called
		}
		for j := 1; r.is(0, "(") && j < 64 && !r.is(j, ")"); j++ {
			delete(r.vars, r.peek(j).text)
		}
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
	for r.spend(len(r.vars) >> 4); inner.i < len(inner.tokens) && r.spend(1); {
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
	for ; r.peek(0).kind == identifier && !r.is(0, "in") && !r.is(0, "of") || r.is(0, ",") || r.is(0, "[") || r.is(0, "]") ||
		r.l == &python && (r.is(0, "(") || r.is(0, ")")); r.i++ {
		if t := r.peek(0); t.kind == identifier && !listed("const let var my", t.text) {
			names = append(names, t.text)
			delete(r.vars, t.text)
		}
	}
	if len(names) == 0 || !r.accept("in") && !r.accept("of") {
		return
	}
	switch items := r.expression(); {
	case items.width == 1 || items.width == len(names):
		for i := range items.width {
			r.vars[names[i]] = items.column(i)
		}
	case items.list && len(names) == 1:
		r.vars[names[0]] = value{texts: items.texts}
	}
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
		return !Known(arg) || slices.Contains(wanted, name) || len(arg) == 2 && arg[0] == '-' && strings.HasPrefix(wanted[0], "-"+arg)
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

func (a *analyzer) awkProgram(code string, o options) {
	tokens := tokenize(&awkLanguage, code)
	printing, depth := false, 0
	for i, t := range tokens {
		next := token{}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case t.kind == literal:
		case t.text == "print" || t.text == "printf":
			printing, depth = true, 0
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		case t.text == ";" || t.text == "}" || t.text == "\n":
			printing = false
		case t.text == "system" && i+2 < len(tokens):
			a.opaque("awk")
			if tokens[i+2].kind == literal {
				a.spawn(awkText(tokens[i+2:], o))
			}
		case t.text == "|":
			a.opaque("awk")
		case printing && depth == 0 && t.text == ">" && next.text != ">":
			a.modify(awkText(tokens[i+1:], o))
		}
	}
}

// awkText returns the value of the strings and variables that tokens start with.
func awkText(tokens []token, o options) string {
	text := ""
	for _, t := range tokens[:min(len(tokens), 16)] {
		value := Unknown
		switch {
		case t.kind == literal:
			value = t.text
		case t.text == "(":
			continue
		case t.kind == mark && strings.Contains(");}\n", t.text):
			return text
		}
		for _, setting := range o.All("-v") {
			if given, ok := strings.CutPrefix(setting, t.text+"="); ok && t.kind == identifier {
				value = given
			}
		}
		text += value
	}
	return text
}
