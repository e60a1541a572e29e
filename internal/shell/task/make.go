package task

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/shell/lex"
)

// Make reads as much of a Makefile as can be known without running make. always is its flag -B.
func Make(host Host, file string, operands []string, always bool) Plan {
	m := newBook(host)
	m.vars["MAKE"], m.vars["RM"], m.vars["CC"] = "make", "rm -f", "cc"
	m.vars["CURDIR"], _ = host.Variable("PWD")
	plan := Plan{Goals: m.goals(operands)}
	m.read(file)
	goals := plan.Goals
	if len(goals) == 0 {
		goals = []string{cmp.Or(strings.TrimSpace(m.vars[".DEFAULT_GOAL"]), m.first)}
	}
	done := map[string]bool{}
	for _, goal := range goals {
		plan.Lines, _ = m.plan(plan.Lines, goal, done, always)
	}
	return plan
}

// outcome is what is known of a condition.
type outcome int8

const (
	fails     outcome = -1
	undecided outcome = 0
	holds     outcome = 1
)

// makeParser is a Makefile as far as it has been read.
type makeParser struct {
	*book
	open       []*recipe // the rules that a line with a tab belongs to
	conditions []outcome
	defining   string // the variable whose lines are being read
}

func (m *book) read(file string) {
	text, ok := m.Script(file)
	if !ok || m.depth >= maxDepth || !m.Spend(len(text)>>5) {
		return
	}
	m.depth++
	parser := makeParser{book: m}
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		parser.line(line)
	}
	m.depth--
}

func (p *makeParser) line(line string) {
	trimmed, _, _ := strings.Cut(strings.TrimSpace(line), "#")
	word, rest, _ := strings.Cut(trimmed, " ")
	skipped, last := slices.Contains(p.conditions, fails), len(p.conditions)-1
	switch {
	case p.defining != "" && word == "endef":
		p.defining = ""
	case p.defining != "":
		p.vars[p.defining] += line + "\n"
	case strings.HasPrefix(line, "\t") && p.open != nil:
		for _, r := range p.open {
			if !skipped && p.Spend(1) {
				r.lines = append(r.lines, line[1:])
			}
		}
	case listed("ifeq ifdef", word) && last < maxDepth:
		p.conditions = append(p.conditions, p.condition(word, rest))
	case listed("ifneq ifndef", word) && last < maxDepth:
		p.conditions = append(p.conditions, -p.condition(word, rest))
	case word == "else" && last >= 0:
		p.conditions[last] = -p.conditions[last]
	case word == "endif" && last >= 0:
		p.conditions = p.conditions[:last]
	case skipped || trimmed == "":
	case word == "define":
		p.defining = strings.Trim(rest, " =:")
	case listed("include -include sinclude", word):
		for name := range strings.FieldsSeq(p.expand(rest)) {
			p.read(name)
		}
	default:
		p.open = p.statement(strings.TrimPrefix(strings.TrimPrefix(trimmed, "export "), "override "))
	}
}

// condition decides whether a variable is defined, or two values are equal.
func (m *book) condition(word, rest string) outcome {
	rest = strings.TrimSpace(rest)
	met := m.vars[rest] != ""
	if !strings.HasSuffix(word, "def") {
		pair := m.expand(rest)
		left, right, ok := strings.Cut(pair, ",")
		if !ok || !lex.Known(pair) {
			return undecided
		}
		met = strings.TrimSpace(strings.TrimPrefix(left, "(")) == strings.TrimSpace(strings.TrimSuffix(right, ")"))
	}
	if met {
		return holds
	}
	return fails
}

// assign sets a variable, given all that stands before and after the "=".
func (m *book) assign(left, value string) {
	name := strings.TrimRight(left, ":?+! \t")
	operator := strings.TrimSpace(left[len(name):])
	_, set := m.vars[name]
	inherited, known := m.Variable(name)
	switch {
	case m.given[name] || operator == "?" && set:
	case operator == "?" && known && inherited != "":
		m.vars[name] = inherited
	case operator == "+" && len(m.vars[name]) < lex.MaxPath:
		m.vars[name] += " " + value
	case operator == "!":
		m.vars[name] = lex.Unknown
	case strings.HasSuffix(operator, ":"):
		m.vars[name] = strings.ReplaceAll(m.expand(value), "$", "$$")
	default:
		m.vars[name] = value
	}
}

// statement reads an assignment or a rule, and returns the recipes that the following lines belong to.
func (m *book) statement(line string) (open []*recipe) {
	colon := strings.IndexByte(line, ':')
	if name, value, ok := strings.Cut(line, "="); ok && (colon < 0 || colon >= len(strings.TrimRight(name, ":"))) {
		m.assign(name, strings.TrimSpace(value))
		return nil
	}
	targets, rest, ok := strings.Cut(m.expand(line), ":")
	needs, command, inline := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
	if !ok || strings.Contains(needs, "=") {
		return nil
	}
	for target := range strings.FieldsSeq(targets) {
		if !m.Spend(1 + len(needs)>>5) {
			break
		}
		r := cmp.Or(m.recipes[target], &recipe{})
		r.needs = append(r.needs, strings.Fields(strings.ReplaceAll(needs, "|", " "))...)
		if inline {
			r.lines = append(r.lines, strings.ReplaceAll(command, "$", "$$"))
		}
		m.recipes[target], open = r, append(open, r)
		if m.first == "" && !strings.ContainsAny(target[:1], ".%") {
			m.first = target
		}
	}
	return open
}

// expand replaces make's variables. Its functions are unknown, but for the few that recipes are built with.
func (m *book) expand(s string) string {
	if m.depth >= 2*maxDepth {
		return lex.Unknown
	}
	m.depth++
	defer func() { m.depth-- }()
	var b strings.Builder
	for {
		before, after, ok := strings.Cut(s, "$")
		b.WriteString(before)
		if !ok || after == "" {
			return b.String()
		}
		if !m.Spend(1+len(before)>>8) || b.Len() > lex.MaxSource {
			return b.String() + lex.Unknown
		}
		name, end := after[:1], 1
		if name == "(" || name == "{" {
			end = closing(after)
			name = after[1:max(end-1, 1)]
		}
		s = after[end:]
		// An unset variable that is a word of its own, such as $(ARGS), is empty.
		alone := strings.HasSuffix(before, " ") && (s == "" || s[0] == ' ') || b.Len() == 0 && !strings.HasPrefix(s, "/")
		if value, set := m.reference(name); set {
			b.WriteString(value)
		} else if !alone && !strings.HasSuffix(before, "(") {
			b.WriteString(lex.Unknown)
		}
	}
}

// reference returns what "$(name)" stands for, or false for a variable that nothing sets.
func (m *book) reference(name string) (string, bool) {
	function, argument, _ := strings.Cut(name, " ")
	value, set := m.vars[name]
	switch {
	case name == "$":
		return "$", true
	case set:
		return m.expand(value), true
	case function == "wildcard":
		var found []string
		for pattern := range strings.FieldsSeq(m.expand(argument)) {
			found = append(found, m.Glob(pattern)...)
		}
		return strings.Join(found, " "), true
	case function == "call":
		parts := strings.Split(m.expand(argument), ",")
		for i := 1; i < min(len(parts), 10); i++ {
			m.vars[strconv.Itoa(i)] = parts[i]
		}
		return m.expand(m.vars[strings.TrimSpace(parts[0])]), true
	case argument != "" || strings.ContainsAny(name, ":$"):
		return lex.Unknown, true
	}
	return m.Variable(name)
}

// closing returns the offset after the bracket that closes the one that s starts with.
func closing(s string) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// plan appends the lines that making target runs, and reports whether it is remade.
func (m *book) plan(lines []string, target string, done map[string]bool, always bool) ([]string, bool) {
	r := m.recipes[target]
	if remade, seen := done[target]; seen || r == nil || !m.Spend(commandCost) {
		return lines, remade
	}
	done[target] = false
	var made time.Time
	exists := false
	if phony := m.recipes[".PHONY"]; phony == nil || !slices.Contains(phony.needs, target) {
		made, exists = m.Modified(target)
	}
	stale := always || !exists
	for _, need := range r.needs {
		var remade bool
		lines, remade = m.plan(lines, need, done, always)
		if !stale {
			changed, found := m.Modified(need)
			stale = remade || !found || changed.After(made)
		}
	}
	done[target] = stale
	if !stale {
		return lines, false
	}
	m.vars["@"], m.vars["<"], m.vars["^"] = target, lex.At(r.needs, 0), strings.Join(r.needs, " ")
	var steps []string
	for _, line := range r.lines {
		steps = append(steps, lex.Items(m.expand(line), "\n")...)
	}
	if m.recipes[".ONESHELL"] != nil {
		steps = []string{strings.ReplaceAll(strings.Join(steps, "\n"), "\n@", "\n")}
	}
	return append(lines, steps...), true
}
