package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// interpreter runs python, node and their kin. What their code does is read
// from its calls with known arguments, and it is always opaque besides.
func (a *analyzer) interpreter(name string, args []string) result {
	l := languageOf(name)
	style := flagStyle{inOrder: true}
	var inline string
	switch l {
	case &python:
		// Whatever follows -c or -m is not the interpreter's.
		for i, arg := range args {
			if module, ok := strings.CutPrefix(arg, "-m"); ok {
				if module == "" {
					module, i = at(args, i+1), i+1
				}
				return a.wrap(append([]string{module}, from(args, i+1)...))
			} else if arg == "-c" || !strings.HasPrefix(arg, "-") && !listed("-W -X", at(args, i-1)) {
				break
			}
		}
		style.values, inline = "-c -W -X", "-c"
	case &javaScript:
		style.values, inline = "-e --eval -p --print -pe -r --require --import --loader --input-type --env-file", "-e --eval -p --print -pe"
	case &php:
		style.values, inline = "-r -d -c", "-r"
	default:
		style.values, style.attached, inline = "-e -E -I -r", "-i -M -m -F -C -x", "-e -E"
	}
	o := style.parse(args)
	if len(args) == 1 && o.has("-V -v --version --help") || l != &python && o.has("-c --check") && l != &php || l == &php && o.has("-l") {
		return result{}
	}
	a.opaque(name)
	if o.has("--run") {
		return a.packageManager("npm", append([]string{"run"}, o.operands...))
	}
	rest := o.operands
	switch script := o.operand(0); {
	case o.has(inline):
		a.code(l, strings.Join(o.all(inline), "\n"), "", rest)
	case o.has("--test"):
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
	if style.attached != "" && o.has("-i") {
		for _, file := range rest {
			a.inPlace(file, o.value("-i"), replace)
		}
	}
	return result{}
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
