package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// run adds a command, and works out what it does.
func (a *analyzer) run(words, env []string) result {
	if len(words) == 0 {
		return result{}
	}
	if len(a.e.Commands) >= maxCommands {
		a.limit("the line has too many commands to read")
		return result{}
	}
	if !a.deeper() {
		return result{}
	}
	a.work += commandCost + len(words)>>2
	outer, index, before := a.at, len(a.e.Commands), a.sh.passed
	c := Command{
		Program: programName(words[0]), Path: words[0], Args: words[1:], Env: env,
		Parent: outer.parent, Via: outer.via, Conditional: outer.conditional,
		Redirected: outer.redirected, Background: outer.background, after: before,
	}
	if Known(a.sh.dir) {
		c.Dir = a.sh.dir
	}
	if outer.output != "" && Known(outer.output) {
		c.Output = filepath.Clean(outer.output)
	}
	if outer.in != nil && outer.in.text != Unknown {
		c.Stdin = outer.in.text
	}
	if a.e.Commands == nil {
		a.e.Commands = make([]Command, 0, 4)
	}
	a.e.Commands = append(a.e.Commands, c)
	a.at.parent, a.spoke = index, false
	r := a.dispatch(c.Program, c.Path, c.Args)
	if !a.spoke {
		a.emit(Unknown)
	}
	a.at, a.spoke = outer, true
	a.nesting--
	r.ok = &passed{index, cmp.Or(r.ok, before)}
	return r
}

// programName returns the name that the table and the rules know a program by.
func programName(path string) string {
	name := base(path)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && listed(".exe .cmd", strings.ToLower(name[dot:])) {
		return strings.ToLower(name[:dot])
	}
	return cmp.Or(name, path)
}

// family returns the name under which a program's versions and ports share a row.
func family(name string) string {
	if stem := strings.TrimRight(name, "0123456789.-"); stem != name && listed("python pypy pip perl ruby php node clang-format clang-tidy gcc g++ clang", stem) {
		return stem
	}
	if len(name) > 2 && name[0] == 'g' && listed("sed awk tar find xargs cp mv rm ln install timeout make touch chmod sort patch", name[1:]) {
		return name[1:]
	}
	return name
}

func (a *analyzer) dispatch(name, path string, args []string) result {
	if !Known(name) {
		a.opaque("a program that is not known in advance")
		return result{}
	}
	if strings.Contains(path, "/") && !a.installed(path) {
		if r, ok := a.execute(path, args); ok {
			return r
		}
		a.opaque(path)
	} else if r, ok := a.builtin(name, args); ok {
		return r
	}
	if slices.Contains(a.Wrappers, name) {
		rest := leading(args, "").operands
		if len(rest) > 1 && listed("run exec proxy", rest[0]) {
			rest = leading(rest[1:], "").operands
		}
		return a.wrap(rest)
	}
	name = family(name)
	if r, ok := a.special(name, args); ok {
		return r
	}
	if r, ok := a.fromTable(name, args); ok {
		return r
	}
	if strings.Contains(path, "/") && a.installed(path) {
		if r, ok := a.execute(path, args); ok {
			return r
		}
	}
	a.opaque(name)
	if strings.Contains(name, "-") { // a cmdlet, in text that happens to parse
		if words := a.unixWords(append([]string{name}, args...)); words[0] != name {
			return a.wrap(words)
		}
	}
	return result{}
}

// installed reports whether path is where a package manager puts programs, so
// that its name says what it is. A project's own "scripts/install" is not install(1).
func (a *analyzer) installed(path string) bool {
	dir := filepath.ToSlash(filepath.Dir(path))
	if listed("gradlew mvnw", base(path)) {
		return true
	}
	if _, own := within(a.Dir, a.abs(path)); own && !strings.Contains(dir, "env") && !strings.Contains(dir, "vendor") {
		return base(dir) == ".bin"
	}
	return listed("bin sbin .bin Scripts shims", base(dir))
}

// special runs the programs whose arguments are a language of their own.
func (a *analyzer) special(name string, args []string) (r result, ok bool) {
	switch name {
	case "git":
		r = a.git(args)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		r = a.shell(args)
	case "powershell", "pwsh", "cmd":
		a.windowsShell(name, args)
	case "python", "pypy", "py", "node", "nodejs", "tsx", "ts-node", "zx", "ruby", "perl", "php", "Rscript", "lua":
		r = a.interpreter(name, args)
	case "npm", "pnpm", "yarn", "bun", "deno", "composer":
		r = a.packageManager(name, args)
	case "npm-run-all", "run-s", "run-p":
		r = a.runAll(args)
	case "make":
		r = a.make(args)
	case "task":
		r = a.taskfile(args)
	case "just":
		r = a.just(args)
	case "mise", "poe", "pdm", "pipenv", "pixi":
		return a.tomlTask(name, args)
	case "xargs", "parallel":
		r = a.xargs(name, args)
	case "find":
		r = a.find(args)
	case "fd", "fdfind":
		a.fd(args)
	case "grep", "egrep", "fgrep", "rg", "ag":
		a.grep(name, args)
		r.check = true
	case "cp", "mv", "install", "ln", "link", "rsync", "scp", "ditto":
		a.copy(name, args)
	case "sed":
		a.sed(args)
	case "vi", "vim", "nvim", "ex", "ed":
		a.lineEditor(name, args)
	case "awk", "mawk", "nawk":
		a.awk(args)
	case "tar", "bsdtar":
		a.tar(args)
	case "patch":
		a.patchProgram(args)
	case "apply_patch", "applypatch":
		a.patch(cmp.Or(at(args, 0), a.stdin()), -1)
	case "sqlite3", "duckdb":
		a.database(args)
	case "curl", "wget":
		a.download(name, args)
	case "gh", "glab":
		a.forge(name, args)
	case "docker", "podman", "nerdctl", "buildah", "docker-compose":
		r = a.container(name, args)
	default:
		return r, a.utility(name, args)
	}
	return r, true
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
		for ; n < len(words)-1 && strings.IndexByte(words[n], '=') > 0 && !strings.ContainsAny(words[n][:strings.IndexByte(words[n], '=')], "/ "); n++ {
			name, value, _ := strings.Cut(words[n], "=")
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
	return a.shellWith(options{}, via, text, args)
}

func (a *analyzer) shellWith(o options, via, text string, args []string) result {
	return a.nested(via, func() result {
		return a.subshell(func() result {
			a.sh = scope{
				dir: a.sh.dir, names: a.sh.names, passed: a.sh.passed, zero: at(args, 0), args: from(args, 1),
				errexit: o.has("-e -o=errexit"), pipefail: o.has("-o=pipefail"), globstar: o.has("-O=globstar"),
			}
			a.at.tested = false
			r := a.source(text)
			r.truth = maybe // an "exit" on a path that could not be decided may have given another status
			return r
		})
	})
}

// shell runs sh and its kin.
func (a *analyzer) shell(args []string) result {
	o := leading(args, "-o -O --rcfile --init-file")
	switch {
	case o.has("-n --version --help"):
	case o.has("-c"):
		return a.shellWith(o, "", o.operand(0), from(o.operands, 1))
	case len(o.operands) == 0 || o.has("-s") || o.operands[0] == "-":
		text := a.stdin()
		a.at.in = nil
		return a.shellWith(o, "", text, append([]string{"sh"}, o.operands...))
	default:
		if text, ok := a.script(o.operands[0]); ok {
			return a.shellWith(o, o.operands[0], text, o.operands)
		}
	}
	return result{}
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
	if line, ok = strings.CutPrefix(line, "#!"); ok {
		words = strings.Fields(line)
	}
	for len(words) > 1 && (base(words[0]) == "env" || words[0][0] == '-') {
		words = words[1:]
	}
	name := family(base(at(words, 0)))
	if listed("sh bash zsh dash ksh ash", name) {
		return a.shellWith(leading(words[1:], "-o"), path, text, append([]string{path}, args...)), true
	}
	if language := languageOf(name); language != nil {
		a.code(language, text, path, args)
	}
	a.opaque(path)
	return result{}, true
}
