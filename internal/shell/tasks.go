package shell

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/task"
	"bailiff/internal/sys/words"
)

// taskHost shows package task the folder that a task is run in.
type taskHost struct{ *analyzer }

func (h taskHost) Spend(units int) bool              { return h.spend(units) }
func (h taskHost) Script(name string) (string, bool) { return h.script(name) }
func (h taskHost) Glob(pattern string) []string      { return h.glob(pattern, false) }

func (h taskHost) Modified(name string) (time.Time, bool) {
	if info := h.stat(name).info; info != nil {
		return info.ModTime(), true
	}
	return time.Time{}, false
}

func (h taskHost) Variable(name string) (string, bool) {
	return h.value(name), listed("HOME PWD", name) || h.lookup(name) != nil
}

// taskFile returns the file that a runner's flag names, or else the first of its usual files that exists.
func (a *analyzer) taskFile(c invocation, flags words.Set) string {
	if named := c.Value(flags); named != "" {
		return named
	}
	usual := slices.Collect(c.TaskFiles.All())
	exists := slices.IndexFunc(usual, func(name string) bool { return a.stat(name).kind != missing })
	return lex.At(usual, max(exists, 0))
}

// recipes runs make, just and task.
func (a *analyzer) recipes(c invocation) result {
	if c.Has(c.Unless) {
		return result{}
	}
	var plan task.Plan
	switch host := (taskHost{a}); c.Name {
	case "make":
		plan = task.Make(host, a.taskFile(c, "-f --file --makefile"), c.Operands, c.Has("-B --always-make"))
	case "just":
		plan = task.Just(host, a.taskFile(c, "-f --justfile"), c.Operands)
	default:
		goals, extra := c.Operands, []string(nil)
		if c.Dashes >= 0 {
			goals, extra = goals[:c.Dashes], goals[c.Dashes:]
		}
		plan = task.Taskfile(host, a.taskFile(c, "-t --taskfile"), goals, extra)
	}
	name := strings.Join(append([]string{c.Name}, plan.Goals...), " ")
	a.opaque(name) // each has rules and functions of its own
	return a.runLines(name, plan.Lines)
}

// runLines runs each line in a shell of its own, stopping at a failure unless the line starts with "-".
func (a *analyzer) runLines(name string, lines []string) result {
	before := a.sh.passed
	for _, line := range lines {
		if !a.spend(commandCost) {
			break
		}
		code := strings.TrimLeft(line, "@-+ \t")
		r := a.inTask(name, code)
		if marks := line[:len(line)-len(code)]; !strings.Contains(marks, "-") {
			a.sh.passed = cmp.Or(r.ok, a.sh.passed)
		}
	}
	r := result{ok: a.sh.passed}
	a.sh.passed = before
	return r
}

// tomlTask runs a task that a runner keeps in a TOML file, or else does what the runner's entry says.
func (a *analyzer) tomlTask(c invocation) result {
	o := leading(c.Args, "")
	if len(o.Operands) == 0 || o.Has("-n -d --dry-run -h --help") {
		return a.byEntry(c)
	}
	runner, _, _ := strings.Cut(c.Name, " ")
	text := a.content(a.taskFile(c, ""))
	a.work += len(text) >> 6
	lines := task.TOML(runner, text, c.TaskTable, o.Operands)
	if len(lines) == 0 {
		return a.byEntry(c)
	}
	name := runner + " " + o.Operand(0)
	a.opaque(name)
	return a.inTask(name, "("+strings.Join(lines, "\n) && (")+"\n)")
}
