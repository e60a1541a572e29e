package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

// run adds a command, and works out what it does.
func (a *analyzer) run(words, env []string) result {
	if len(words) == 0 {
		return result{}
	}
	if words[0] == Unknown && lex.At(words, 1) == "-c" && a.namedBy(words[0], "SHELL") {
		words = append([]string{"sh"}, words[1:]...)
	}
	return a.enter(words, env, func() result { return a.dispatch(a.current().Program, words[0], words[1:]) })
}

// enter adds a command, and makes it the running one while does works out its effects.
func (a *analyzer) enter(words, env []string, does func() result) result {
	if len(a.e.Commands) >= maxCommands {
		a.limit("the line has too many commands to read")
		return result{}
	}
	if !a.deeper() {
		return result{}
	}
	a.work += commandCost + len(words)>>2
	outer, index, before := a.at, len(a.e.Commands), a.sh.passed
	if a.e.Commands == nil {
		a.e.Commands = make([]Command, 0, 4)
	}
	a.e.Commands = append(a.e.Commands, a.newCommand(words, env))
	a.at.parent, a.spoke = index, false
	r := does()
	if !a.spoke {
		a.emit(Unknown)
	}
	a.at, a.spoke = outer, true
	a.nesting--
	r.ok = &passed{index, cmp.Or(r.ok, before)}
	return r
}

// newCommand describes a command that is about to run in the current setting.
func (a *analyzer) newCommand(words, env []string) Command {
	f := &a.at
	c := Command{
		Program: programName(words[0]), Path: words[0], Args: words[1:], Env: env, Dir: a.knownDir(),
		Parent: f.parent, Via: f.via, Task: f.task, Conditional: f.conditional, inSink: f.inSink,
		Redirected: f.redirected, Background: f.background, after: a.sh.passed, names: a.sh.names, substituted: f.substituted,
	}
	if f.machine != nil {
		c.Remote = f.machine.name
	}
	if f.output != "" && Known(f.output) {
		c.Output = filepath.Clean(f.output)
	}
	if f.in == nil {
		return c
	}
	c.piped = f.in.from
	if f.in.text != Unknown {
		c.Stdin = f.in.text
	}
	for _, file := range f.in.contents[:min(len(f.in.contents), maxStdinFiles)] {
		if file.isWhole() && !file.Tree && file.Revision == "" {
			c.StdinFiles = append(c.StdinFiles, file.Path)
		}
	}
	return c
}

// knownDir returns the working folder, if it is known and is on this machine.
func (a *analyzer) knownDir() string {
	if Known(a.sh.dir) && a.isLocal(a.sh.dir) {
		return a.sh.dir
	}
	return ""
}

// programName returns the name that the catalogue and the rules know a program by.
// On a disk that ignores case "Git" runs git, and elsewhere it runs nothing.
func programName(path string) string {
	name := cmp.Or(lex.Base(path), path)
	lower := strings.ToLower(name)
	if extension := filepath.Ext(lower); listed(".exe .cmd .bat", extension) && extension != lower {
		return strings.TrimSuffix(lower, extension)
	}
	if lower != name && !catalog.Knows(name) && catalog.Knows(lower) {
		return lower
	}
	return name
}

func (a *analyzer) dispatch(name, path string, args []string) result {
	if !Known(name) {
		a.opaque("a program that is not known in advance")
		return result{}
	}
	call, isDescribed := catalog.Find(name, args, func(p *catalog.Program) bool {
		a.current().Role = p.Role // the longest name that fits comes last
		return described(p)
	})
	hasPath := strings.Contains(path, "/")
	installed := hasPath && a.installed(path)
	if hasPath && !installed {
		if r, ok := a.execute(path, args); ok {
			return r
		}
		a.opaque(path)
	} else if r, ok := a.builtin(name, args); ok {
		return r
	}
	switch {
	case slices.Contains(a.Wrappers, name):
		return a.operatorsWrapper(args)
	case isDescribed:
		return a.program(call)
	case installed:
		if r, ok := a.execute(path, args); ok {
			return r
		}
	}
	a.opaque(name)
	if strings.Contains(name, "-") {
		a.cmdletInBash(name, args)
	}
	return result{}
}

// operatorsWrapper runs a program that the operator has named as a wrapper.
func (a *analyzer) operatorsWrapper(args []string) result {
	rest := leading(args, "").Operands
	if len(rest) > 1 && listed("run exec proxy", rest[0]) {
		rest = leading(rest[1:], "").Operands
	}
	return a.wrap(rest)
}

// installed reports whether path is where a package manager puts programs, so
// that its name says what it is. A project's own "scripts/install" is not install(1).
func (a *analyzer) installed(path string) bool {
	dir := filepath.ToSlash(filepath.Dir(path))
	if listed("gradlew mvnw", programName(path)) {
		return true
	}
	if files.Inside(a.Dir, a.abs(path)) && !strings.Contains(dir, "env") && !strings.Contains(dir, "vendor") {
		return lex.Base(dir) == ".bin"
	}
	return listed("bin sbin .bin Scripts shims", lex.Base(dir))
}

// current returns the running command.
func (a *analyzer) current() *Command { return &a.e.Commands[a.at.parent] }

// wrap runs words, which may start with assignments, as the running command's child.
func (a *analyzer) wrap(words []string) result {
	if len(words) == 0 {
		return result{}
	}
	a.current().Wrapper = true
	return a.subshell(func() result {
		n := 0
		for ; n < len(words)-1; n++ {
			name, value, assigns := strings.Cut(words[n], "=")
			if !assigns || name == "" || strings.ContainsAny(name, "/ ") {
				break
			}
			a.set(name, value)
		}
		return a.run(words[n:], words[:n:n])
	})
}

// nested runs f, which reads code for the running command; via names its file or task.
func (a *analyzer) nested(via string, f func() result) result {
	if a.at.scripts >= maxScripts {
		a.limit("scripts run one another too deeply to follow")
		return result{}
	}
	if a.work > 2*budget {
		a.limit("the line runs more code than can be read")
		return result{}
	}
	outer := a.at
	a.current().Wrapper = true
	a.at.scripts++
	a.at.via = cmp.Or(outer.via, Show(via))
	r := f()
	a.at = outer
	return r
}

// newShell runs text in a shell of its own, with args as $0 and on.
func (a *analyzer) newShell(via, text string, args ...string) result {
	return a.shellWith(shellStart{}, via, text, args)
}

// shellStart is how a shell is started.
type shellStart struct {
	options
	language string // as the catalogue names it
}

func (a *analyzer) shellWith(o shellStart, via, text string, args []string) result {
	return a.nested(via, func() result {
		return a.subshell(func() result {
			a.sh = scope{
				dir: a.sh.dir, names: a.sh.names, passed: a.sh.passed, zero: lex.At(args, 0), args: lex.From(args, 1),
				errexit: o.Has("-e -o=errexit"), nounset: o.Has("-u -o=nounset"),
				pipefail: o.Has("-o=pipefail"), globstar: o.Has("-O=globstar"),
			}
			if o.language == "zsh" {
				a.sh.dialect = launcher.Zsh
			}
			a.at.tested, a.at.sourced = false, nil
			a.at.dryRun = a.at.dryRun || lex.AsksForDryRun(args) && lex.MentionsDryRun(text)
			r := a.source(text)
			r.truth = maybe // an "exit" on a path that could not be decided may have given another status
			return r
		})
	})
}

// inTask is newShell for the commands of one of the project's tasks.
func (a *analyzer) inTask(name, text string, args ...string) result {
	outer := a.at.task
	a.at.task = outer || a.at.via == ""
	r := a.newShell(name, text, args...)
	a.at.task = outer
	return r
}

// shell runs sh and its kin.
func (a *analyzer) shell(c invocation) result {
	start := shellStart{c.options, c.Language}
	interactiveStart := ""
	if c.Has("-i") {
		interactiveStart = a.variable("ENV")
	}
	if file := cmp.Or(c.Value("--rcfile --init-file"), a.variable("BASH_ENV"), interactiveStart); file != "" {
		a.subshell(func() result {
			a.set("BASH_ENV")
			return a.sourceFile([]string{file})
		})
	}
	switch script := c.Operand(0); {
	case c.Has("-n --version --help"):
	case c.Has("-c"):
		return a.shellWith(start, "", script, lex.From(c.Operands, 1))
	case len(c.Operands) == 0 || c.Has("-s") || script == "-":
		return a.shellOnInput(start, c.Operands)
	default:
		if text, ok := a.script(script); ok {
			return a.shellWith(start, script, text, c.Operands)
		}
	}
	return result{}
}

// shellOnInput runs the standard input in a shell of its own.
func (a *analyzer) shellOnInput(o shellStart, args []string) result {
	text := a.stdin()
	a.at.in = nil
	return a.shellWith(o, "", text, append([]string{"sh"}, args...))
}

// script reads a file of code, or notes that it cannot be seen into.
func (a *analyzer) script(name string) (string, bool) {
	text := a.read(name, maxSource)
	if name == "/dev/stdin" {
		text = a.stdin()
	}
	if text == Unknown {
		a.opaque(name)
		return "", false
	}
	if path := a.folder(name); !device(name) && !slices.Contains(a.e.Scripts, path) {
		a.e.Scripts = append(a.e.Scripts, path)
	}
	return text, true
}

// execute runs a file that is named as a program, if it is a script.
func (a *analyzer) execute(path string, args []string) (result, bool) {
	text, ok := a.script(path)
	if !ok {
		return result{}, false
	}
	line, _, _ := strings.Cut(text, "\n")
	words := []string{"sh"}
	if interpreter, named := strings.CutPrefix(line, "#!"); named {
		words = strings.Fields(interpreter)
	}
	for len(words) > 1 && (lex.Base(words[0]) == "env" || words[0][0] == '-') {
		words = words[1:]
	}
	language := catalog.Lookup(catalog.Usual(lex.Base(lex.At(words, 0)))).Language
	if listed("sh zsh", language) {
		return a.shellWith(shellStart{leading(words[1:], "-o"), language}, path, text, append([]string{path}, args...)), true
	}
	a.code(language, text, path, args)
	a.consoleOf(path, args)
	a.opaque(path)
	return result{}, true
}
