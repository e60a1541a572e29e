package shell

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlTask runs a task that a runner keeps in a TOML file. It reports false if args name none.
func (a *analyzer) tomlTask(c invocation) result {
	program, _, _ := strings.Cut(c.Name, " ")
	if r, ok := a.namedTask(program, c.Args); ok {
		return r
	}
	return a.byEntry(c)
}

func (a *analyzer) namedTask(program string, args []string) (result, bool) {
	files, table := "pyproject.toml", "tool.poe.tasks"
	switch program {
	case "mise":
		files, table = "mise.toml .mise.toml", "tasks"
	case "pixi":
		files, table = "pixi.toml", "tasks"
	case "pipenv":
		files, table = "Pipfile", "scripts"
	case "pdm":
		table = "tool.pdm.scripts"
	}
	o := leading(args, "")
	if listed("run r", o.Operand(0)) && len(o.Flags) == 0 {
		o = leading(o.Operands[1:], "")
	}
	if len(o.Operands) == 0 || o.Has("-n -d --dry-run -h --help") {
		return result{}, false
	}
	text := a.content(a.firstFile(files))
	a.work += len(text) >> 6
	name := o.Operands[0]
	needs, lines := tomlRecipe(text, table, name)
	if len(needs)+len(lines) == 0 {
		return result{}, false
	}
	if len(lines) > 0 {
		lines[len(lines)-1] = strings.TrimSpace(lines[len(lines)-1]) + " " + quote(o.Operands[1:])
	}
	for i, need := range needs {
		needs[i] = program + " run " + need
	}
	a.opaque(program + " " + name)
	return a.inTask(program+" "+name, "("+strings.Join(slices.Concat(needs, lines), "\n) && (")+"\n)"), true
}

// tomlRecipe finds a task that is a key of the table, or a table of its own under it.
func tomlRecipe(text, table, name string) (needs, lines []string) {
	var tasks map[string]any
	_ = toml.Unmarshal([]byte(text), &tasks) // one that cannot be read has no tasks, which makes them opaque
	for key := range strings.SplitSeq(table, ".") {
		tasks, _ = tasks[key].(map[string]any)
	}
	fields, isTable := tasks[name].(map[string]any)
	if !isTable {
		return nil, stringsIn(tasks[name], "cmd")
	}
	for key := range strings.FieldsSeq("depends depends-on deps sequence composite") {
		needs = append(needs, stringsIn(fields[key], "task")...)
	}
	for key := range strings.FieldsSeq("run cmd shell") {
		lines = append(lines, stringsIn(fields[key], "cmd")...)
	}
	return needs, lines
}
