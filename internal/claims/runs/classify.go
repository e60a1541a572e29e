package runs

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/catalog"
	"bailiff/internal/shell"
)

// class is what a command does, going by how it is spelled.
type class struct {
	does, may acts
	task      bool
	language  string
	rest      []string // the arguments that may narrow it
}

// classifyCommand is classify for a command whose path is known. A project's own scripts/test is not the shell's test.
func classifyCommand(cmd *shell.Command) (class, bool) {
	own := strings.Contains(cmd.Path, "/") && !strings.HasPrefix(cmd.Path, "/bin/") && !strings.HasPrefix(cmd.Path, "/usr/")
	if own && cmd.Program == "test" {
		return unlisted(cmd.Program, cmd.Args)
	}
	return classify(cmd.Program, cmd.Args)
}

// classify returns false for a command that bears on no claim.
func classify(program string, args []string) (class, bool) {
	if program == "rtk" && len(args) > 0 { // it runs a command, and shortens the output
		if set("test lint err proxy summary").Has(args[0]) && len(args) > 1 {
			args = args[1:]
		}
		return classify(args[0], args[1:])
	}
	call, found := catalog.Find(program, args, bears)
	switch {
	case program == "gh" && len(args) > 1 && args[0] == "api" && set("-X --method -f -F --field --input").Any(args):
		may := apiActs(strings.Join(args, " "))
		return class{may: may}, may != 0
	case program == "git" && len(args) > 0 && !gitVerbs.Has(args[0]) && !strings.HasPrefix(args[0], "-"): // an alias
		return class{may: commit | push | pullRequest | merge}, true
	case program == "perl" && slices.ContainsFunc(args, isPerlScript) && !slices.ContainsFunc(args, isPerlLine):
		return unlisted(program, args)
	case program == "cmake" && slices.Contains(args, "--workflow"):
		return class{may: build | tests}, true
	case !found && shell.Cmdlet(program) != "": // Test-Path runs no tests
		return class{}, false
	case !found:
		return unlisted(program, args)
	case call.TaskRunner != "":
		return amend(task(call), program, args)
	}
	c := class{does: parseActs(call.Does), may: parseActs(call.May), language: call.Source, rest: call.Args}
	for _, variant := range call.Instead {
		if slices.ContainsFunc(args, variant.With.Has) {
			c.does = parseActs(variant.Does)
		}
	}
	switch {
	case c.does != 0:
		return amend(c, program, args)
	case c.may == build: // it builds a program and runs it, which may do what its name says
		own, _ := unlisted(program, call.Args)
		return class{may: own.may | build}, true
	case c.may != 0:
		return c, true
	case call.Idle || catalog.Lookup(program).Idle:
		return class{}, false
	}
	return unlisted(program, args)
}

func isPerlScript(arg string) bool { return set(".t .pl").Has(path.Ext(arg)) }

// isPerlLine reports whether an argument is the -e of a one-liner, which may be bundled as in -pie.
func isPerlLine(arg string) bool { return strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "e") }

// bears reports whether an entry has something to say to the claim check.
func bears(p *catalog.Program) bool {
	return p.Does != "" || p.May != "" || p.TaskRunner != "" || p.Idle || len(p.Instead) > 0
}

// unlisted classifies a script, or a program that we do not know: its name and first arguments are all there is.
func unlisted(program string, args []string) (class, bool) {
	switch {
	case set("pip pip3 pipx apt apt-get brew").Has(program) && slices.Contains(args, "install") && !set(". -e").Any(args):
		return class{}, false // it fetches a tool, and does not run it
	case slices.Contains(args, "--help"), slices.Equal(args, []string{"version"}):
		return class{}, true
	}
	names := append([]string{program}, operands(args)...)
	if !set("docker podman docker-compose ssh kubectl nix nix-shell vagrant").Has(program) {
		names = slices.DeleteFunc(names[:min(len(names), 3)], func(name string) bool { return strings.Count(name, " ") > 5 }) // a message
	} else if len(names) > 1 && set("images ps logs inspect rm rmi get describe").Has(names[1]) {
		names = names[:2] // the rest name what it looks at, and not what it runs
	}
	c := named(names)
	if c.does&build != 0 && (path.Ext(program) != "" || program == "nix") { // a build script often runs the tests too
		c.may |= checks
	}
	if slices.Contains(args, "--build") {
		c.may |= build
	}
	return class{may: (c.does | c.may) &^ formats, does: c.does & formats}, true
}

// apiActs returns what a request to the forge's API may do.
func apiActs(request string) (found acts) {
	for _, route := range [...]struct {
		mark string
		acts acts
	}{
		{"/merge", merge}, {"mergePullRequest", merge}, {"/pulls ", pullRequest}, {"createPullRequest", pullRequest},
		{"/contents/", commit | push}, {"/git/", commit | push}, {"createCommit", commit | push}, {"/releases", publish}, {"/dispatches",
			deploy | publish},
	} {
		if strings.Contains(request+" ", route.mark) {
			found |= route.acts
		}
	}
	return found
}

// amend applies the flags that change what a command does.
func amend(c class, program string, args []string) (class, bool) {
	for i, arg := range args {
		flag, value, _ := strings.Cut(arg, "=")
		switch {
		case inertFlags.Has(flag) && value != "false" && value != "none" && (flag != "--version" || len(args) == 1),
			flag == "-n" && (c.does == push || program == "make"):
			return class{}, false
		case untested.Has(flag) && value != "false", flag == "-c" && program == "go",
			flag == "-x" && i+1 < len(args) && args[i+1] == "test",
			flag == "-run" && (value == "^$" || i+1 < len(args) && args[i+1] == "^$"):
			c.does, c.may = c.does&^tests|build, c.may&^tests
		case flag == "--auto" && c.does == merge, flag == "--web" && c.does == pullRequest, flag == "--snapshot":
			c.does, c.may = 0, c.does
		case set("--no-commit --squash --ff-only").Has(flag) && program == "git" && args[0] != "commit":
			c.does &^= commit
		case set("--check -l --diff --check-formatted").Has(flag) && c.does == formats:
			c.may |= lint
		case c.does == build && set("test tests check").Has(cmp.Or(value, arg)): // a build tool's target
			c.may |= tests
		case flag == "--push" && c.does == build:
			c.does |= publish
		case c.does == push && (set("--tags --follow-tags").Has(flag) || len(arg) > 1 && arg[0] == 'v' && unicode.IsDigit(rune(arg[1]))):
			c.may |= publish | deploy
		case c.does == push && set("heroku dokku production gh-pages deploy").Has(arg):
			c.may |= deploy
		}
	}
	return c, true
}

// task classifies a task runner by the tasks that it is given.
func task(call catalog.Call) class {
	own, passed := call.Args, []string(nil)
	if at := slices.Index(own, "--"); at >= 0 {
		own, passed = own[:at], own[at+1:]
	}
	names := operands(own)
	if call.TaskRunner == "script" && len(names) > 0 {
		if set("install i ci add remove update view info ls list outdated audit why config pack").Has(names[0]) {
			return class{}
		}
		at := slices.IndexFunc(names, func(name string) bool { return !set("run run-script task workspace workspaces foreach").Has(name) })
		if at == 1 && names[0] == "workspace" {
			at++
		}
		if at >= 0 && at < len(names) { // the script is given the remaining arguments
			names, passed = names[at:at+1], slices.Concat(names[at+1:], passed)
		}
	}
	c := named(slices.DeleteFunc(slices.Clone(names), isSource))
	c.task, c.language, c.rest = true, call.Source, slices.Concat(flagsOf(own), passed)
	switch {
	case call.TaskRunner == "script":
	case call.TaskRunner == "goals":
		if set("package verify install build check deploy").Any(names) {
			c.does, c.may = c.does|build, c.may|tests|lint
		}
		if c.does&deploy != 0 {
			c.may |= publish
		}
	case len(names) == 0 && call.Does != "":
		c.does, c.may = parseActs(call.Does), static // the default task is whatever the project chose
	case len(names) == 0, call.TaskRunner == "sessions" && c.does == 0:
		c.may = checks
	}
	return c
}

// isSource reports whether a task's argument is a file or a folder for it to work on, and not another task.
func isSource(arg string) bool { return strings.HasPrefix(arg, "./") || Language(arg) != "" }

// named reads the names of tasks, scripts or tools.
func named(names []string) (c class) {
	for _, name := range names {
		if len(name) > 200 || strings.Contains(name, "\n") {
			continue // a program's text
		}
		parts := nameParts(strings.Replace(name, "pre-", "pre", 1))
		if slices.Contains(parts, "type") && slices.Contains(parts, "check") || slices.Contains(parts, "types") {
			c.does |= types
			continue
		}
		var one class
		for i := range taskWords {
			if w := &taskWords[i]; w.words.Any(parts) {
				one.does, one.may = one.does|w.does, one.may|w.may
			}
		}
		if one.does|one.may == 0 && set("test tests").Has(path.Base(path.Dir(name))) {
			one.may = tests
		} else if one.does|one.may == 0 && len(parts) > 0 {
			one.may = ending(parts[0])
		}
		if one.does != 0 && set("check checks ci all verify").Any(parts) { // "lint:ci" is no more than lint
			one.may &^= tests
		}
		if a := one.does &^ formats; a&(a-1) != 0 || set("watch setup clean db seed generate gen").Any(parts) {
			one.does, one.may = 0, one.may|a // "build-tests" may be either
		}
		c.does, c.may = c.does|one.does, c.may|one.may
	}
	return c
}

// ending returns what a name may do by how it ends, as "runtest" and "luacheck" do.
func ending(name string) acts {
	switch {
	case strings.HasSuffix(strings.TrimSuffix(name, "s"), "test") && name != "latest":
		return tests
	case strings.HasSuffix(name, "lint"), strings.HasSuffix(name, "check"):
		return lint | types
	}
	return 0
}

// nameParts splits "scripts/run_unitTests.sh" into run, unit, tests and sh.
func nameParts(name string) (parts []string) {
	if !strings.Contains(name, " ") {
		name = path.Base(name)
	}
	start := 0
	for i := 0; i <= len(name); i++ {
		inside := i < len(name) && (unicode.IsLetter(rune(name[i])) || unicode.IsDigit(rune(name[i])))
		hump := inside && i > start && unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1]))
		if (!inside || hump) && i > start {
			parts = append(parts, strings.ToLower(name[start:i]))
		}
		if hump {
			start = i
		} else if !inside {
			start = i + 1
		}
	}
	return parts
}

// operands returns the arguments that are neither flags nor their values.
func operands(args []string) (list []string) {
	for i, arg := range args {
		valued := i > 0 && (valueFlags.Has(args[i-1]) || filterFlags.Has(args[i-1]) && args[i-1] != "-t" ||
			set("-x -w").Has(args[i-1]) && i+1 < len(args))
		if target, ok := strings.CutPrefix(arg, "--target="); ok {
			list = append(list, target)
		} else if arg != "" && arg[0] != '-' && !valued && !strings.Contains(arg, "=") {
			list = append(list, arg)
		}
	}
	return list
}

// flagsOf returns a task runner's flags that narrow the run, with their values.
func flagsOf(args []string) (list []string) {
	for i, arg := range args {
		flag, _, joined := strings.Cut(arg, "=")
		if flag != "-k" && flag != "-t" && (filterFlags.Has(flag) || excludeFlags.Has(flag)) {
			list = append(list, arg)
			if !joined && i+1 < len(args) {
				list = append(list, args[i+1])
			}
		}
	}
	return list
}

// narrowing returns the paths and filters that limit a test run, and whether it leaves tests out by name.
func narrowing(c class) (scope []string, excludes bool) {
	for i := 0; i < len(c.rest); i++ {
		arg := c.rest[i]
		flag, value, joined := strings.Cut(arg, "=")
		filter := filterFlags.Has(flag) && (flag != "--workspace" || c.language != "rust") || flag == "-p" && c.language == "rust"
		if (filter || excludeFlags.Has(flag) || valueFlags.Has(flag)) && !joined && i+1 < len(c.rest) && !strings.HasPrefix(c.rest[i+1], "-") {
			i++
			value = c.rest[i]
		}
		afterFlag := i > 0 && strings.HasPrefix(c.rest[i-1], "-") && c.rest[i-1] != "--" && !strings.Contains(c.rest[i-1], "=")
		switch {
		case excludeFlags.Has(flag), filter && strings.HasPrefix(value, "not "):
			excludes = true
		case filter:
			scope = append(scope, flag+"="+value)
		case arg == "" || arg[0] == '-' || joined || !shell.Known(arg) || wholeProjects.Has(strings.TrimSuffix(strings.TrimPrefix(arg, "./"), "/")):
		case strings.HasSuffix(arg, ".sln"), arg == "./":
		case !afterFlag || strings.Contains(arg, "/") || Language(arg) != "":
			scope = append(scope, strings.TrimPrefix(arg, "./"))
		}
	}
	return scope, excludes
}
