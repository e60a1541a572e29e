package task

import (
	"cmp"
	"strings"

	"bailiff/internal/shell/lex"
)

// Just reads a justfile.
func Just(host Host, file string, operands []string) Plan {
	m := newBook(host)
	goals := m.goals(operands)
	text, _ := m.Script(file)
	open := &recipe{}
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		name, value, assigns := strings.Cut(line, ":=")
		header, needs, isRule := strings.Cut(line, ":")
		switch words := strings.Fields(strings.TrimPrefix(header, "@")); {
		case line == "" || line[0] == '#' || line[0] == '[':
		case line[0] == ' ' || line[0] == '\t':
			open.lines = append(open.lines, strings.TrimSpace(line))
		case assigns && lex.At(words, 0) == "alias":
			m.recipes[lex.At(words, 1)] = &recipe{needs: strings.Fields(value)}
		case assigns:
			m.define(strings.TrimSpace(strings.TrimPrefix(name, "export ")), value)
		case isRule && len(words) > 0:
			needs, _, _ = strings.Cut(needs, "#")
			open = &recipe{params: words[1:], needs: lex.Items(needs, " &()")}
			m.recipes[words[0]], m.first = open, cmp.Or(m.first, words[0])
		}
	}
	return m.planRecipes(goals)
}

// define sets a variable of just or task, unless the command line has.
func (m *book) define(name, value string) {
	value = strings.TrimSpace(value)
	if m.given[name] {
		return
	}
	m.vars[name] = strings.Trim(value, `'"`)
	if value == "" || strings.ContainsAny(m.vars[name], "`(\"'") {
		m.vars[name] = lex.Unknown
	}
}

// Taskfile reads the file of Task by its indentation. extra holds the arguments after "--".
func Taskfile(host Host, file string, operands, extra []string) Plan {
	p := taskfileParser{book: newBook(host), open: &recipe{}}
	p.first, p.vars["CLI_ARGS"] = "default", lex.Quote(extra)
	goals := p.goals(operands)
	text, _ := p.Script(file)
	for line := range strings.SplitSeq(text, "\n") {
		p.line(line)
	}
	return p.planRecipes(goals)
}

// taskfileParser is a Taskfile as far as it has been read.
type taskfileParser struct {
	*book
	section, field string
	open           *recipe
	taskIndent     int
	blockIndent    int // of the line that opens a command of several lines, or 0
}

func (p *taskfileParser) line(line string) {
	trimmed := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " "))
	if p.blockIndent > 0 && (indent > p.blockIndent || trimmed == "") {
		if last := &p.open.lines[len(p.open.lines)-1]; len(*last) < lex.MaxPath {
			*last += trimmed + "\n"
		}
		return
	}
	p.blockIndent = 0
	item, isItem := strings.CutPrefix(trimmed, "- ")
	key, value, _ := strings.Cut(item+" ", ": ")
	value = strings.TrimSpace(value)
	switch {
	case trimmed == "" || trimmed[0] == '#':
	case indent == 0:
		p.section = key
	case p.section == "vars":
		p.define(key, value)
	case p.section != "tasks":
	case p.taskIndent == 0 || indent == p.taskIndent:
		p.open, p.taskIndent, p.field = &recipe{}, indent, "cmds"
		p.recipes[strings.Trim(key, `'"`)] = p.open
	case key == "task" || isItem && p.field == "deps":
		p.open.needs = append(p.open.needs, cmp.Or(value, item))
	case key == "cmd":
		p.command(value, indent)
	case isItem && p.field == "cmds":
		p.command(item, indent)
	case key == "dir":
		p.open.dir = value
	case !isItem && key == "deps":
		p.field, p.open.needs = key, lex.Items(value, "[], ")
	case !isItem:
		p.field = key
	}
}

func (p *taskfileParser) command(text string, indent int) {
	switch last := len(text) - 1; {
	case text == "|" || text == "|-":
		text, p.blockIndent = "", indent
	case last > 0 && strings.ContainsAny(text[:1], `'"`) && text[0] == text[last]:
		text = text[1:last]
	}
	p.open.lines = append(p.open.lines, text)
}

// planRecipes plans goals, each followed by the arguments that its recipe takes.
func (m *book) planRecipes(goals []string) Plan {
	plan := Plan{Goals: goals[:min(len(goals), 1)]}
	if len(goals) == 0 {
		goals = []string{m.first}
	}
	done := map[string]bool{}
	for len(goals) > 0 {
		goals = m.planRecipe(&plan, done, goals[0], goals[1:])
	}
	return plan
}

// planRecipe adds a recipe's lines to the plan, and returns the arguments that it does not take.
func (m *book) planRecipe(plan *Plan, done map[string]bool, name string, args []string) []string {
	r := m.recipes[name]
	if r == nil || done[name] || len(done) > maxChain {
		return args
	}
	done[name] = true
	for _, need := range r.needs {
		m.planRecipe(plan, done, need, nil)
	}
	for _, param := range r.params {
		param, usual, _ := strings.Cut(param, "=")
		taken := min(len(args), 1)
		if strings.ContainsAny(param, "*+") {
			taken = len(args)
		}
		m.vars[strings.TrimLeft(param, "*+$")] = cmp.Or(strings.Join(args[:taken], " "), strings.Trim(usual, `'"`))
		args = args[taken:]
	}
	for _, step := range r.steps() {
		if r.dir != "" {
			step = "cd " + r.dir + "\n" + step
		}
		plan.Lines = append(plan.Lines, m.interpolate(step))
	}
	return args
}

// steps returns what each shell is given. A recipe that starts with "#!" is one script, perhaps not for a shell at all.
func (r *recipe) steps() []string {
	switch first := lex.At(r.lines, 0); {
	case !strings.HasPrefix(first, "#!"):
		return r.lines
	case strings.Contains(first, "sh"):
		return []string{strings.Join(r.lines, "\n")}
	}
	return nil
}

// interpolate replaces {{name}} and {{.NAME}}.
func (m *book) interpolate(s string) string {
	var b strings.Builder
	for b.Len() < lex.MaxSource && m.Spend(1) {
		before, after, ok := strings.Cut(s, "{{")
		b.WriteString(before)
		if !ok {
			break
		}
		var name string
		name, s, _ = strings.Cut(after, "}}")
		if value, set := m.vars[strings.Trim(name, " .")]; set {
			b.WriteString(value)
		} else {
			b.WriteString(lex.Unknown)
		}
	}
	return b.String()
}
