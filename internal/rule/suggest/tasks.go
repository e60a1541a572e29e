package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/catalog"
	"bailiff/internal/rule/command"
	"bailiff/internal/shell"
)

// This file knows the project's tasks, and what they run.

// A task is a target of make or just, or a script in package.json.
type task struct{ runner, name string }

func (t task) command() string {
	if installers.Has(t.runner) {
		return t.runner + " run " + t.name
	}
	return t.runner + " " + t.name
}

// lockfiles say which package manager a JavaScript project uses.
var lockfiles = [][2]string{{"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"package.json", "npm"}}

var target = pattern(`(?m)^([a-z][\w-]*)(?: [^:=\n]*)?:(?:[^=]|$)`)

func (f *folder) tasks() []task {
	if f.listed != nil {
		return f.listed
	}
	f.listed = []task{}
	for _, file := range [][2]string{{"Makefile", "make"}, {"justfile", "just"}, {"Justfile", "just"}} {
		for _, found := range target().FindAllStringSubmatch(f.text(file[0]), -1) {
			f.listed = append(f.listed, task{file[1], found[1]})
		}
	}
	for _, manager := range f.firstWith(lockfiles) {
		for name := range gjson.Get(f.text("package.json"), "scripts").Map() {
			f.listed = append(f.listed, task{manager, name})
		}
	}
	return f.listed
}

// firstTask returns the command of the first of some tasks that the project has, or none. It is spelled as the file spells it.
func (d *document) firstTask(names ...string) []string {
	for _, name := range names {
		at := slices.IndexFunc(d.project.tasks(), func(t task) bool { return t.name == name })
		if at < 0 {
			continue
		}
		found := d.project.tasks()[at]
		for _, shown := range d.commandsShown() {
			runner, rest, _ := strings.Cut(shown.line, " ")
			if strings.TrimPrefix(rest, "run ") == name && installers.Has(runner) && installers.Has(found.runner) {
				return []string{shown.line}
			}
		}
		return []string{found.command()}
	}
	return nil
}

// withTasks puts its command in the place of each piece of code that is only the name of a task.
func (d *document) withTasks(pieces []string) (commands []string) {
	for _, piece := range pieces {
		task := d.firstTask(piece)
		if task == nil || catalog.Knows(piece) && !keywords.Has(piece) {
			task = []string{piece}
		}
		commands = append(commands, task...)
	}
	return commands
}

// taskFiles are where projects keep their tasks.
var taskFiles = []string{"package.json", "Makefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml", "mise.toml", ".mise.toml", "tox.ini"}

// tasksMention reports whether a task of the project may run a command.
func (f *folder) tasksMention(line string) bool {
	mention := regexp.MustCompile(`(?m)(?:^|[\s"'@])` + regexp.QuoteMeta(line) + `(?:$|[\s"'])`)
	return slices.ContainsFunc(taskFiles, func(name string) bool {
		if name == "package.json" {
			return mention.MatchString(gjson.Get(f.text(name), "scripts").Raw)
		}
		return mention.MatchString(f.text(name))
	})
}

// A use is what some recommended commands make of one that is forbidden.
type use struct {
	same     bool     // a rule against the one would stop another as it is typed
	inTask   bool     // a task or a script runs it
	wrappers []string // such as "uv run"
}

func (f *folder) useOf(forbidden string, recommended []string) (u use) {
	for _, line := range recommended {
		line = strings.TrimSuffix(strings.TrimSpace(blanks().ReplaceAllString(line, "")), " ...")
		wrapper := environments().FindString(line)
		if wrapper != "" && !strings.HasPrefix(forbidden, strings.Fields(wrapper)[0]) {
			if !installers.Has(forbidden) {
				u.wrappers = append(u.wrappers, wrapper)
			}
			continue
		}
		effects := shell.Analyze(line, shell.Options{Dir: f.dir})
		for _, i := range command.Find(forbidden, effects, command.Place{Root: f.dir}) {
			found := effects.Commands[i]
			u.inTask = u.inTask || found.Via != ""
			u.same = u.same || found.Via == ""
		}
	}
	return u
}

// environments run any command with the project's own packages.
var environments = pattern(`^(?:uv$|(?:uv|poetry|pipenv|pdm|hatch|pixi|conda|rye) run|(?:bundle|mise|devbox) exec|nix develop)`)
