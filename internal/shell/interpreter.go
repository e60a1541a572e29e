package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lang"
	"bailiff/internal/shell/lex"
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
	l, script, rest := c.Language, c.Operand(0), c.Operands
	switch {
	case c.Has("--run"):
		return a.as("npm", append([]string{"run"}, rest...)...)
	case c.Has(c.Code):
		a.follow(lang.Program{Language: l, Text: inlineCode(c), Args: rest, Loads: preloaded(c)})
	case c.Has("--test"):
	case script == "" || script == "-":
		a.code(l, a.stdin(), "", lex.From(rest, 1))
	case lex.Base(script) == "setup.py" && slices.Contains(rest, "upload"):
		a.publish(Publish{Act: Package})
	case strings.Contains(script, "node_modules/.bin/") || strings.Contains(script, "vendor/bin/"):
		return a.wrap(rest)
	default:
		rest = rest[1:]
		if text, ok := a.script(script); ok {
			a.code(l, text, script, rest)
		}
		a.consoleOf(script, rest)
	}
	a.eachLine(c, rest)
	return result{}
}

// inlineCode returns the code that is given in flags. Node's -p prints its value.
func inlineCode(c invocation) string {
	code := strings.Join(c.All(c.Code), "\n")
	if c.Language == "javascript" && c.Has("-p --print -pe") && !strings.ContainsAny(code, ";\n") {
		return "console.log(" + code + ")"
	}
	return code
}

// preloaded returns the file of settings that the interpreter is told to load, or "".
func preloaded(c invocation) string {
	if slices.Contains(c.All("-r --require --import"), "dotenv/config") {
		return ".env"
	}
	return c.Value("--env-file")
}

// console runs a framework's prompt on the code in its flags or its input: "manage.py shell -c CODE".
func (a *analyzer) console(c invocation) {
	a.opaque(c.Name)
	code := c.Value(c.Code)
	if code == "" {
		code = a.stdin()
	}
	a.code(c.Language, code, "", nil)
}

// consoleOf runs console if a script and its arguments ask for one.
func (a *analyzer) consoleOf(script string, args []string) {
	if call, found := catalog.Find(lex.Base(script), args, func(p *catalog.Program) bool { return p.Grammar == "console" }); found {
		a.console(invocation{call, call.Options()})
	}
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
			return lex.From(c.Args, i+1)
		case isModule:
			return append([]string{module}, c.Args[i+1:]...)
		case arg == "-c" || !strings.HasPrefix(arg, "-") && !listed("-W -X", lex.At(c.Args, i-1)):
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

// code follows a program in another language. file is empty if the code is given inline.
func (a *analyzer) code(language, text, file string, args []string) {
	a.follow(lang.Program{Language: language, Text: text, File: file, Args: args})
}

func (a *analyzer) follow(p lang.Program) {
	if len(p.Text) > maxSource || a.work > budget {
		return
	}
	outer, dir := a.at, a.sh.dir
	a.at.via, a.at.conditional = cmp.Or(outer.via, p.File), true
	host := &codeHost{analyzer: a, text: p.Text}
	if p.File != "" {
		host.file = a.folder(p.File)
	}
	lang.Read(host, p)
	a.at, a.sh.dir = outer, dir
}

// codeHost carries out, on our picture of the disk, what a program in another language does.
type codeHost struct {
	*analyzer
	text, file string // of the program
	opened     map[string]contents
}

func (h *codeHost) Spend(units int) bool         { return h.spend(units) }
func (h *codeHost) Exhausted() bool              { return h.work >= 2*budget }
func (h *codeHost) Abs(path string) string       { return h.abs(h.tilde(path)) }
func (h *codeHost) Glob(pattern string) []string { return h.glob(pattern, true) }
func (h *codeHost) ChangeFolder(dir string)      { h.sh.dir = h.folder(dir) }
func (h *codeHost) Write(path string)            { h.modify(path) }

func (h *codeHost) PathIn(variable string) string {
	if path := h.value(variable); Known(path) && filepath.IsAbs(path) && h.contentsOf(h.lookup(variable), path) == nil {
		return path
	}
	return ""
}

func (h *codeHost) Utility(program string, args ...string) { h.as(program, args...) }

func (h *codeHost) Start(dir string, words []string) {
	h.in(dir, func() result {
		h.child(func() { h.wrap(words) })
		return result{}
	})
}

func (h *codeHost) StartShell(dir, line string) {
	h.in(dir, func() result {
		h.spawn(line)
		return result{}
	})
}

func (h *codeHost) Open(path string) {
	if h.opened == nil {
		h.opened = map[string]contents{}
	}
	if h.opened[path] == nil {
		h.opened[path] = h.reading(path)
	}
}

func (h *codeHost) Print(s lang.Source) {
	if h.opened[s.File] == nil && h.file != "" {
		return // a whole program may print its environment only in a branch that is never taken
	}
	if s.File == Environment {
		h.pass(h.inheritedWhere(func(name string) bool { return s.Setting == "" || name == s.Setting }))
		return
	}
	h.Open(s.File)
	if s.Setting == "" {
		h.pass(h.opened[s.File])
	} else {
		h.pass(h.opened[s.File].through(filter.Setting(s.Setting)))
	}
}

// Send leaves out a single setting, which is a credential in use and not a file given away.
func (h *codeHost) Send(s lang.Source) {
	if s.Setting == "" {
		h.send(h.opened[s.File])
	}
}

func (h *codeHost) Call(call lang.Call) {
	if len(h.e.Calls) < maxCalls {
		h.e.Calls = append(h.e.Calls, LibraryCall{Call: call, Code: h.text, File: h.file, Command: h.at.parent})
	}
}
