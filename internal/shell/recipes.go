package shell

import (
	"cmp"
	"slices"
	"strings"
)

// just runs the recipes of a justfile.
func (a *analyzer) just(c invocation) result {
	o := c.options
	if o.Has("-n --dry-run -l --list --summary -s --show --dump --evaluate -h --help -V --version") {
		return result{}
	}
	m := a.newMakefile()
	goals := m.goals(o.Operands)
	text, _ := a.script(cmp.Or(o.Value("-f --justfile"), a.firstFile("justfile Justfile .justfile")))
	open := &recipe{}
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		name, value, assigns := strings.Cut(line, ":=")
		header, needs, isRule := strings.Cut(line, ":")
		switch words := strings.Fields(strings.TrimPrefix(header, "@")); {
		case line == "" || line[0] == '#' || line[0] == '[':
		case line[0] == ' ' || line[0] == '\t':
			open.lines = append(open.lines, strings.TrimSpace(line))
		case assigns && at(words, 0) == "alias":
			m.recipes[at(words, 1)] = &recipe{needs: strings.Fields(value)}
		case assigns:
			m.define(strings.TrimSpace(strings.TrimPrefix(name, "export ")), value)
		case isRule && len(words) > 0:
			needs, _, _ = strings.Cut(needs, "#")
			open = &recipe{params: words[1:], needs: items(needs, " &()")}
			m.recipes[words[0]], m.first = open, cmp.Or(m.first, words[0])
		}
	}
	return a.in("", func() result { return m.runRecipes("just", goals) })
}

// define sets a variable of just or task, unless the command line has.
func (m *makefile) define(name, value string) {
	value = strings.TrimSpace(value)
	if m.given[name] {
		return
	}
	m.vars[name] = strings.Trim(value, `'"`)
	if value == "" || strings.ContainsAny(m.vars[name], "`(\"'") {
		m.vars[name] = Unknown
	}
}

// taskfile runs the tasks of a Taskfile, read by its indentation.
func (a *analyzer) taskfile(c invocation) result {
	o := c.options
	if o.Has("-n --dry -l --list -a --list-all --summary --status -h --help --version") {
		return result{}
	}
	return a.in("", func() result {
		m := a.newMakefile()
		m.first = "default"
		if o.Dashes >= 0 {
			m.vars["CLI_ARGS"], o.Operands = quote(o.Operands[o.Dashes:]), o.Operands[:o.Dashes]
		}
		goals := m.goals(o.Operands)
		text, _ := a.script(cmp.Or(o.Value("-t --taskfile"), a.firstFile("Taskfile.yml Taskfile.yaml taskfile.yml")))
		m.readTasks(text)
		return m.runRecipes("task", goals)
	})
}

func (m *makefile) readTasks(text string) {
	var section, field string
	open, taskIndent, blockIndent := &recipe{}, 0, 0
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		item, isItem := strings.CutPrefix(trimmed, "- ")
		key, value, _ := strings.Cut(item+" ", ": ")
		value = strings.TrimSpace(value)
		if blockIndent > 0 && (indent > blockIndent || trimmed == "") {
			if last := &open.lines[len(open.lines)-1]; len(*last) < maxPath {
				*last += trimmed + "\n"
			}
			continue
		}
		switch blockIndent = 0; {
		case trimmed == "" || trimmed[0] == '#':
		case indent == 0:
			section = key
		case section == "vars":
			m.define(key, value)
		case section != "tasks":
		case taskIndent == 0 || indent == taskIndent:
			open, taskIndent, field = &recipe{}, indent, "cmds"
			m.recipes[strings.Trim(key, `'"`)] = open
		case key == "task" || isItem && field == "deps":
			open.needs = append(open.needs, cmp.Or(value, item))
		case key == "cmd" || isItem && field == "cmds":
			if key == "cmd" {
				item = value
			}
			if item == "|" || item == "|-" {
				item, blockIndent = "", indent
			} else if len(item) > 1 && strings.ContainsAny(item[:1], `'"`) && item[0] == item[len(item)-1] {
				item = item[1 : len(item)-1]
			}
			open.lines = append(open.lines, item)
		case key == "dir":
			open.dir = value
		case !isItem:
			field = key
			if key == "deps" {
				open.needs = items(value, "[], ")
			}
		}
	}
}

// runRecipes runs goals, each followed by the arguments that its recipe takes.
func (m *makefile) runRecipes(program string, goals []string) result {
	via := strings.TrimSpace(program + " " + at(goals, 0))
	m.opaque(via)
	if len(goals) == 0 {
		goals = []string{m.first}
	}
	var lines []string
	done := map[string]bool{}
	var plan func(name string, args []string) []string
	plan = func(name string, args []string) []string {
		r := m.recipes[name]
		if r == nil || done[name] || len(done) > maxNesting {
			return args
		}
		done[name] = true
		for _, need := range r.needs {
			plan(need, nil)
		}
		for _, param := range r.params {
			param, usual, _ := strings.Cut(param, "=")
			taken := min(len(args), 1)
			if strings.ContainsAny(param, "*+") {
				taken = len(args)
			}
			m.vars[strings.TrimLeft(param, "*+$")], args = cmp.Or(strings.Join(args[:taken], " "), strings.Trim(usual, `'"`)), args[taken:]
		}
		steps := slices.Clone(r.lines)
		if first := at(steps, 0); strings.HasPrefix(first, "#!") {
			steps = []string{strings.Join(steps, "\n")}
			if !strings.Contains(first, "sh") {
				steps = nil
			}
		}
		for _, step := range steps {
			if r.dir != "" {
				step = "cd " + r.dir + "\n" + step
			}
			lines = append(lines, m.interpolate(step))
		}
		return args
	}
	for len(goals) > 0 {
		goals = plan(goals[0], goals[1:])
	}
	return m.runLines(via, lines)
}

// interpolate replaces {{name}} and {{.NAME}}.
func (m *makefile) interpolate(s string) string {
	var b strings.Builder
	for b.Len() < maxSource && m.spend(1) {
		before, after, ok := strings.Cut(s, "{{")
		b.WriteString(before)
		if !ok {
			break
		}
		var name string
		name, s, _ = strings.Cut(after, "}}")
		if value, set := m.vars[strings.Trim(name, " .")]; set || strings.Contains(name, "CLI_ARGS") {
			b.WriteString(value)
		} else {
			b.WriteString(Unknown)
		}
	}
	return b.String()
}
