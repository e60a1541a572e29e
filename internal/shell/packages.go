package shell

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/sys/words"
)

// manifest is what package.json, composer.json and deno.json have in common.
type manifest struct {
	Name           string
	Scripts, Tasks map[string]any
	Workspaces     any
}

func (a *analyzer) manifest(file string) (m manifest) {
	text := a.content(file)
	if path := a.abs(file); !Known(text) && Known(path) && a.lstat(path).written && a.mayRead() {
		// The line has rewritten it, as `npm version` and `npm install` do, which leave its scripts alone.
		data, _ := a.FS.ReadFile(path, maxSource)
		text = string(data)
	}
	a.work += len(text) >> 6
	_ = json.Unmarshal([]byte(text), &m) // one that cannot be read has no scripts, which makes them opaque
	return m
}

func (m manifest) script(name string) string {
	value := m.Scripts[name]
	if value == nil {
		value = m.Tasks[name]
	}
	return strings.Join(stringsIn(value, "command"), " && ")
}

// stringsIn returns a JSON string, the strings of a list, or those under key in an object.
func stringsIn(value any, key string) (list []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		return stringsIn(value[key], key)
	case []any:
		for _, element := range value {
			list = append(list, stringsIn(element, key)...)
		}
	}
	return list
}

// packageCall is one run of npm, pnpm, yarn, bun, deno or composer.
type packageCall struct {
	*analyzer
	name string
	o    options
}

func (a *analyzer) packageManager(call invocation) result {
	name, args, values := call.Name, call.Args, call.Style().Values
	head := leading(args, values)
	if name == "bun" && head.Has("-e --eval -p --print") {
		return a.as("node", args...)
	}
	verb, rest := head.Operand(0), from(head.Operands, 1)
	c := packageCall{a, name, flags(args, values)}
	if name != "npm" && !listed("publish add remove install i update", verb) {
		// What follows a script's name is the script's.
		tail := options{Operands: rest}
		if listed("run run-script task exec dlx x", verb) {
			tail = leading(rest, values)
		}
		c.o, rest = options{Flags: append(head.Flags, tail.Flags...)}, tail.Operands
	} else if listed("exec x", verb) {
		tail := leading(rest, values)
		c.o, rest = options{Flags: append(head.Flags, tail.Flags...)}, tail.Operands
	} else {
		rest = from(c.o.Operands, 1)
	}
	if c.o.Has("--help -h --version") || c.o.Has("--dry-run") && !listed("run run-script", verb) {
		return result{}
	}
	selectors := c.o.All("--workspace --filter -F")
	if name == "npm" {
		selectors = append(selectors, c.o.All("-w")...)
	}
	switch {
	case name == "yarn" && verb == "workspace" && len(rest) > 1:
		return c.inEach(rest[:1], func() result { return a.as(name, rest[1:]...) })
	case name == "yarn" && verb == "workspaces" && len(rest) > 1:
		return c.inEach([]string{"*"}, func() result { return a.as(name, leading(rest[1:], "").Operands...) })
	case c.o.Has("-r --recursive --workspaces") || slices.Contains(args, "-ws"):
		selectors = []string{"*"}
	}
	return a.in(c.o.Value("--prefix -C --dir --cwd -d --working-dir"), func() result {
		if len(selectors) > 0 {
			return c.inEach(selectors, func() result { return c.verb(verb, rest) })
		}
		return c.verb(verb, rest)
	})
}

// inEach runs f in each workspace package that is selected, or in an unknown folder if none is found.
func (c packageCall) inEach(selectors []string, f func() result) (r result) {
	patterns := append(stringsIn(c.manifest("package.json").Workspaces, "packages"), "packages/*", "apps/*")
	for line := range strings.Lines(c.content("pnpm-workspace.yaml")) {
		if pattern, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			patterns = append(patterns, strings.Trim(pattern, `'"`))
		}
	}
	var files []string
	for _, pattern := range append(patterns, selectors...) {
		if pattern != "*" {
			files = append(files, c.glob(strings.TrimPrefix(pattern, "./")+"/package.json", false)...)
		}
	}
	slices.Sort(files)
	ran, before := false, c.sh.passed
	for _, file := range slices.Compact(files) {
		dir, name := filepath.Dir(file), c.manifest(file).Name
		if c.spend(1) && slices.ContainsFunc(selectors, func(s string) bool {
			s = strings.Trim(s, "./")
			return wildcard(s, name) || s == base(name) || wildcard(s, filepath.ToSlash(dir))
		}) {
			r, ran = c.in(dir, f), true
			c.sh.passed = cmp.Or(r.ok, c.sh.passed)
		}
	}
	r.ok, c.sh.passed = c.sh.passed, before
	if !ran {
		return c.in(Unknown, f)
	}
	return r
}

func (c packageCall) verb(verb string, rest []string) result {
	const locks = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb composer.lock"
	file := "package.json"
	if c.name == "composer" || c.name == "deno" {
		file = c.name + ".json"
	}
	switch verb {
	case "ls", "list", "view", "info", "show", "outdated", "why", "explain", "whoami", "root", "bin", "prefix", "search", "help", "ping":
		return result{}
	case "publish", "unpublish", "npm":
		if verb != "npm" || at(rest, 0) == "publish" && !slices.Contains(rest, "--dry-run") {
			c.publish(Publish{Act: Package, Place: c.manifest(file).Name})
			c.lifecycle(file, verb)
		}
	case "exec", "x", "dlx":
		if c.o.Has("-c --call") && c.name == "npm" {
			return c.newShell("", c.o.Value("-c --call"))
		}
		if len(rest) > 0 {
			return c.wrap(append([]string{withoutVersion(rest[0])}, rest[1:]...))
		}
	case "install", "i", "add", "remove", "rm", "uninstall", "un", "require":
		if len(rest) > 0 && !c.o.Has("-g --global --no-save") {
			c.rewrite(words.Set(file) + " " + locks)
		} else if len(rest) == 0 {
			c.lifecycle(file, "install")
		}
	case "update", "up", "upgrade", "dedupe":
		if !c.o.Has("-g --global") {
			c.rewrite(locks)
		}
	case "version", "pkg":
		if len(rest) > 0 && rest[0] != "get" {
			c.rewrite(words.Set(file))
			c.lifecycle(file, verb)
		}
	case "run", "run-script", "task":
		return c.task(file, at(rest, 0), from(rest, 1))
	case "", "ci", "audit", "pack", "init", "create", "config", "link", "cache", "login", "store":
	case "t", "tst":
		return c.task(file, "test", rest)
	case "eval":
		c.code(&javaScript, at(leading(rest, "").Operands, 0), "", nil)
	default:
		switch {
		case c.name == "deno":
		case c.name == "bun" && listed("test build", verb):
		case c.name != "npm" || listed("test start stop restart", verb):
			return c.task(file, verb, rest)
		}
	}
	c.opaque(c.name + " " + verb)
	return result{}
}

// lifecycle runs the scripts that a package attaches to one of its manager's own commands.
func (c packageCall) lifecycle(file, verb string) {
	if file != "package.json" || c.o.Has("--ignore-scripts") {
		return
	}
	m := c.manifest(file)
	for _, name := range [...]string{"pre" + verb, verb, "post" + verb} {
		if script := m.script(name); script != "" {
			c.inTask(c.name+" run "+name, script)
		}
	}
}

// task runs a script of the nearest manifest, with those that npm runs before and after it.
func (c packageCall) task(file, name string, args []string) result {
	dir := c.sh.dir
	for dir != "" && !c.noDisk && c.stat(join(dir, file)).kind == missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	m := c.manifest(join(cmp.Or(dir, Unknown), file))
	script := m.script(name)
	switch known := catalog.Knows(name); {
	case script != "":
	case listed("bun deno", c.name) && filepath.Ext(name) != "":
		return c.as("node", append([]string{name}, args...)...)
	case c.name != "npm" && name != "" && (known || m.Name != "" || m.Scripts != nil):
		return c.wrap(append([]string{name}, args...)) // a program from node_modules/.bin
	default:
		c.opaque(c.name + " run " + name)
		return result{}
	}
	steps := []string{"(" + script + " " + quote(args) + "\n)"}
	if before := m.script("pre" + name); before != "" && !c.o.Has("--ignore-scripts") {
		steps = slices.Insert(steps, 0, "("+before+"\n)")
	}
	if after := m.script("post" + name); after != "" && !c.o.Has("--ignore-scripts") {
		steps = append(steps, "("+after+"\n)")
	}
	code := strings.Join(steps, " && ")
	if c.name == "composer" {
		code = strings.ReplaceAll(strings.ReplaceAll(code, "@php ", "php "), "@", "composer run ")
	}
	return c.in(dir, func() result { return c.inTask(c.name+" run "+name, code) })
}

// runAll runs the package scripts that npm-run-all is given, by name or pattern.
func (a *analyzer) runAll(c invocation) result {
	var steps []string
	names := slices.Sorted(maps.Keys(a.manifest("package.json").Scripts))
	for _, pattern := range c.Operands {
		for _, name := range names {
			if a.spend(1) && wildcard(pattern, name) {
				steps = append(steps, "npm run "+quote([]string{name}))
			}
		}
	}
	if len(steps) == 0 {
		a.opaque("npm-run-all")
	}
	return a.newShell("", strings.Join(steps, " && "))
}
