package shell

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/task"
	"bailiff/internal/sys/words"
)

func (a *analyzer) manifest(file string) task.Manifest {
	text := a.content(file)
	if path := a.abs(file); !Known(text) && Known(path) && a.lstat(path).written && a.mayRead() {
		// The line has rewritten it, as `npm version` and `npm install` do, which leave its scripts alone.
		data, _ := a.FS.ReadFile(path, maxSource)
		text = string(data)
	}
	a.work += len(text) >> 6
	return task.ParseManifest(text)
}

// packageCall is one run of npm, pnpm, yarn, bun, deno or composer.
type packageCall struct {
	*analyzer
	name string
	file string    // its manifest
	lock words.Set // the lock files that it may keep
	o    options   // its own flags
	verb string
	rest []string // the operands after the verb, or a script's or a program's words
}

func (a *analyzer) newPackageCall(call invocation) packageCall {
	style := call.Style()
	head := leading(call.Args, style.Values)
	c := packageCall{
		analyzer: a, name: call.Name, file: call.Manifest, lock: call.Rewrites, o: head,
		verb: head.Operand(0), rest: lex.From(head.Operands, 1),
	}
	switch {
	case listed("exec x", c.verb), c.name != "npm" && listed("run run-script task dlx", c.verb):
		tail := leading(c.rest, style.Values)
		c.o.Flags, c.rest = append(c.o.Flags, tail.Flags...), tail.Operands
	case c.name == "npm" || listed("publish add remove install i update", c.verb): // flags may stand anywhere
		c.o, c.rest = call.options, lex.From(call.Operands, 1)
	}
	return c
}

func (a *analyzer) packageManager(call invocation) result {
	c := a.newPackageCall(call)
	switch {
	case c.name == "bun" && c.o.Has("-e --eval -p --print"):
		return a.as("node", call.Args...)
	case c.o.Has("--help -h --version") || c.o.Has("--dry-run") && !listed("run run-script", c.verb):
		return result{}
	case c.name == "yarn" && c.verb == "workspace" && len(c.rest) > 1:
		return a.inPackages(c.rest[:1], func() result { return a.as(c.name, c.rest[1:]...) })
	case c.name == "yarn" && c.verb == "workspaces" && len(c.rest) > 1:
		return a.inPackages([]string{"*"}, func() result { return a.as(c.name, leading(c.rest[1:], "").Operands...) })
	}
	selectors := c.o.All("--workspace --filter -F")
	switch {
	case c.o.Has("-r --recursive --workspaces") || slices.Contains(call.Args, "-ws"):
		selectors = []string{"*"}
	case c.name == "npm":
		selectors = append(selectors, c.o.All("-w")...)
	}
	return a.in(c.o.Value("--prefix -C --dir --cwd -d --working-dir"), func() result {
		if len(selectors) > 0 {
			return a.inPackages(selectors, c.act)
		}
		return c.act()
	})
}

// packages returns the folders of the workspace's packages that are selected by name or path.
func (a *analyzer) packages(selectors []string) []string {
	var files, dirs []string
	for _, pattern := range append(task.WorkspacePatterns(a.manifest("package.json"), a.content("pnpm-workspace.yaml")), selectors...) {
		if pattern != "*" {
			files = append(files, a.glob(strings.TrimPrefix(pattern, "./")+"/package.json", false)...)
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		dir, name := filepath.Dir(file), a.manifest(file).Name
		selects := func(selector string) bool {
			selector = strings.Trim(selector, "./")
			return lex.Match(selector, name) || selector == lex.Base(name) || lex.Match(selector, filepath.ToSlash(dir))
		}
		if a.spend(1) && slices.ContainsFunc(selectors, selects) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// inPackages runs f in each package that is selected, or in an unknown folder if none is found.
func (a *analyzer) inPackages(selectors []string, f func() result) result {
	dirs := a.packages(selectors)
	if len(dirs) == 0 {
		return a.in(Unknown, f)
	}
	var r result
	before := a.sh.passed
	for _, dir := range dirs {
		r = a.in(dir, f)
		a.sh.passed = cmp.Or(r.ok, a.sh.passed)
	}
	r.ok, a.sh.passed = a.sh.passed, before
	return r
}

// act carries out the verb.
func (c packageCall) act() result {
	switch c.verb {
	case "ls", "list", "view", "info", "show", "outdated", "why", "explain", "whoami", "root", "bin", "prefix", "search", "help", "ping":
		return result{}
	case "exec", "x", "dlx":
		return c.exec()
	case "run", "run-script", "task":
		return c.runScript(lex.At(c.rest, 0), lex.From(c.rest, 1))
	case "t", "tst":
		return c.runScript("test", c.rest)
	case "eval":
		c.code("javascript", lex.At(leading(c.rest, "").Operands, 0), "", nil)
	case "", "ci", "audit", "pack", "init", "create", "config", "link", "cache", "login", "store":
	default:
		if !c.manage() && c.namesScript() {
			return c.runScript(c.verb, c.rest)
		}
	}
	c.opaque(c.name + " " + c.verb)
	return result{}
}

// manage carries out the verbs that publish a package or change its manifest, and reports whether the verb is one.
func (c packageCall) manage() bool {
	local := !c.o.Has("-g --global")
	switch c.verb {
	case "publish", "unpublish", "npm":
		if c.verb != "npm" || lex.At(c.rest, 0) == "publish" && !slices.Contains(c.rest, "--dry-run") {
			c.publish(Publish{Act: Package, Place: c.manifest(c.file).Name})
			c.lifecycle(c.verb)
		}
	case "install", "i", "add", "remove", "rm", "uninstall", "un", "require":
		if len(c.rest) == 0 {
			c.lifecycle("install")
		} else if local && !c.o.Has("--no-save") {
			c.rewrite(words.Set(c.file).With(c.lock))
		}
	case "update", "up", "upgrade", "dedupe":
		if local {
			c.rewrite(c.lock)
		}
	case "version", "pkg":
		if len(c.rest) > 0 && c.rest[0] != "get" {
			c.rewrite(words.Set(c.file))
			c.lifecycle(c.verb)
		}
	default:
		return false
	}
	return true
}

// namesScript reports whether a verb that the manager does not have is taken for a script's name.
func (c packageCall) namesScript() bool {
	switch c.name {
	case "npm":
		return listed("test start stop restart", c.verb)
	case "bun":
		return !listed("test build", c.verb)
	case "deno":
		return filepath.Ext(c.verb) != ""
	}
	return true
}

func (c packageCall) exec() result {
	if c.name == "npm" && c.o.Has("-c --call") {
		return c.newShell("", c.o.Value("-c --call"))
	}
	if len(c.rest) == 0 {
		c.opaque(c.name + " " + c.verb)
		return result{}
	}
	return c.wrap(append([]string{withoutVersion(c.rest[0])}, c.rest[1:]...))
}

// lifecycle runs the scripts that a package attaches to one of its manager's own commands.
func (c packageCall) lifecycle(verb string) {
	if c.file != "package.json" || c.o.Has("--ignore-scripts") {
		return
	}
	m := c.manifest(c.file)
	for _, name := range [...]string{"pre" + verb, verb, "post" + verb} {
		if script := m.Script(name); script != "" {
			c.inTask(c.name+" run "+name, script)
		}
	}
}

// runScript runs a script of the nearest manifest, or else the file or the installed program of that name.
func (c packageCall) runScript(name string, args []string) result {
	dir := c.sh.dir
	for dir != "" && !c.noDisk && c.stat(lex.Join(dir, c.file)).kind == missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	m, words := c.manifest(lex.Join(cmp.Or(dir, Unknown), c.file)), append([]string{name}, args...)
	switch {
	case m.Script(name) != "":
		c.current().PackageScript = name
		code := m.Run(name, args, !c.o.Has("--ignore-scripts"))
		if c.name == "composer" {
			code = strings.NewReplacer("@php ", "php ", "@", "composer run ").Replace(code)
		}
		return c.in(dir, func() result { return c.inTask(c.name+" run "+name, code) })
	case listed("bun deno", c.name) && filepath.Ext(name) != "":
		return c.as("node", words...)
	case c.name != "npm" && name != "" && (m.Name != "" || m.Scripts != nil || isTool(name)):
		return c.wrap(words) // a program from node_modules/.bin
	}
	c.current().PackageScript = name
	c.opaque(c.name + " run " + name)
	return result{}
}

// isTool reports whether a name is more likely a program's than a script's, when the manifest cannot be seen.
func isTool(name string) bool {
	p := catalog.Lookup(name)
	return described(p) && p.Role != catalog.Editor && p.Writes != "nothing" && p.TaskFiles == ""
}

// runAll runs the package scripts that npm-run-all is given, by name or pattern.
func (a *analyzer) runAll(c invocation) result {
	var steps []string
	names := slices.Sorted(maps.Keys(a.manifest("package.json").Scripts))
	for _, pattern := range c.Operands {
		for _, name := range names {
			if a.spend(1) && lex.Match(pattern, name) {
				steps = append(steps, "npm run "+lex.Quote([]string{name}))
			}
		}
	}
	if len(steps) == 0 {
		a.opaque("npm-run-all")
	}
	return a.newShell("", strings.Join(steps, " && "))
}

// fanOut runs turbo, nx and lerna, which run a script in each package of a workspace that has it.
func (a *analyzer) fanOut(c invocation) result {
	a.opaque(a.current().Program) // they also run what a task depends on, and restore outputs from a cache
	scripts, selectors := fanOutTargets(c)
	if c.Has("--help -h --dry --dry-run --graph") || len(scripts) == 0 {
		return result{}
	}
	a.current().PackageScript = scripts[0]
	for _, dir := range a.packages(selectors) {
		m := a.manifest(lex.Join(dir, "package.json"))
		for _, name := range scripts {
			if m.Script(name) != "" && a.spend(commandCost) {
				a.in(dir, func() result {
					a.child(func() { a.inTask(c.Name+" "+name, m.Run(name, nil, true)) })
					return result{}
				})
			}
		}
	}
	return result{}
}

// fanOutTargets returns the scripts that are asked for, and the packages to run them in.
func fanOutTargets(c invocation) (scripts, selectors []string) {
	operands := c.Operands
	if c.Dashes >= 0 {
		operands = operands[:c.Dashes]
	}
	scripts = lex.Items(strings.Join(c.All("-t --target --targets"), ","), ", ")
	selectors = lex.Items(strings.Join(c.All("-F --filter --scope -p --projects"), ","), ", ")
	switch {
	case c.Name == "nx run":
		project, target, _ := strings.Cut(lex.At(operands, 0), ":")
		scripts, selectors = []string{target}, []string{project}
	case c.Name == "nx" && len(operands) == 2:
		scripts, selectors = operands[:1], operands[1:]
	default:
		scripts = append(scripts, operands...)
	}
	// A selector by changes, by dependents or by exclusion may pick any package.
	if len(selectors) == 0 || strings.ContainsAny(strings.Join(selectors, ""), "![^") {
		selectors = []string{"*"}
	}
	return scripts, selectors
}
