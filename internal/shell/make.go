package shell

import (
	"cmp"
	"slices"
	"strings"
)

// recipe is a target of make, just or task.
type recipe struct {
	needs, lines []string
	params       []string
	dir          string
}

// makefile is as much of a Makefile as can be known without running make.
type makefile struct {
	*analyzer
	vars    map[string]string
	given   map[string]bool // on the command line, which wins
	recipes map[string]*recipe
	first   string
	depth   int
}

func (a *analyzer) newMakefile() *makefile {
	return &makefile{analyzer: a, vars: map[string]string{}, given: map[string]bool{}, recipes: map[string]*recipe{}}
}

// firstFile returns the first of the space-separated files that exists, or else the first.
func (a *analyzer) firstFile(names string) string {
	list := strings.Fields(names)
	return list[max(slices.IndexFunc(list, func(name string) bool { return a.stat(name).kind != missing }), 0)]
}

// goals takes the assignments out of operands, and returns the rest.
func (m *makefile) goals(operands []string) (goals []string) {
	for _, word := range operands {
		if name, value, ok := strings.Cut(word, "="); ok {
			m.vars[name], m.given[name] = value, true
		} else if strings.Trim(word, "0123456789") != "" { // not the number after -j
			goals = append(goals, word)
		}
	}
	return goals
}

func (a *analyzer) make(c invocation) result {
	o := c.options
	if o.Has("-n --dry-run --just-print --recon -q --question -h --help -v --version") {
		return result{}
	}
	return a.in("", func() result {
		m := a.newMakefile()
		m.vars["MAKE"], m.vars["RM"], m.vars["CC"], m.vars["CURDIR"] = "make", "rm -f", "cc", a.value("PWD")
		goals := m.goals(o.Operands)
		m.read(cmp.Or(o.Value("-f --file --makefile"), a.firstFile("Makefile makefile GNUmakefile")))
		via := strings.TrimSpace("make " + strings.Join(goals, " "))
		if len(goals) == 0 {
			goals = []string{cmp.Or(strings.TrimSpace(m.vars[".DEFAULT_GOAL"]), m.first)}
		}
		a.opaque(via) // make has rules and functions of its own
		var lines []string
		done := map[string]bool{}
		for _, goal := range goals {
			lines, _ = m.plan(lines, goal, done, o.Has("-B --always-make"))
		}
		return m.runLines(via, lines)
	})
}

// runLines runs each line in a shell of its own, stopping at a failure unless the line starts with "-".
func (m *makefile) runLines(via string, lines []string) result {
	before := m.sh.passed
	for _, line := range lines {
		code := strings.TrimLeft(line, "@-+ \t")
		if !m.spend(commandCost) {
			break
		}
		if r := m.inTask(via, code); !strings.Contains(line[:len(line)-len(code)], "-") {
			m.sh.passed = cmp.Or(r.ok, m.sh.passed)
		}
	}
	r := result{ok: m.sh.passed}
	m.sh.passed = before
	return r
}

func (m *makefile) read(file string) {
	text, ok := m.script(file)
	m.depth++
	if !ok || m.depth > maxScripts || !m.spend(len(text)>>5) {
		return
	}
	defer func() { m.depth-- }()
	var open []*recipe
	var conditions []truth
	var defining string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		trimmed, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		word, rest, _ := strings.Cut(trimmed, " ")
		skipped := slices.Contains(conditions, no)
		switch {
		case defining != "" && word == "endef":
			defining = ""
		case defining != "":
			m.vars[defining] += line + "\n"
		case strings.HasPrefix(line, "\t") && open != nil:
			for _, r := range open {
				if !skipped && m.spend(1) {
					r.lines = append(r.lines, line[1:])
				}
			}
		case listed("ifeq ifneq ifdef ifndef", word) && len(conditions) < maxScripts:
			conditions = append(conditions, m.condition(word, rest))
		case word == "else" && len(conditions) > 0:
			conditions[len(conditions)-1] = -conditions[len(conditions)-1]
		case word == "endif" && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case skipped || trimmed == "":
		case word == "define":
			defining = strings.Trim(rest, " =:")
		case listed("include -include sinclude", word):
			for name := range strings.FieldsSeq(m.expand(rest)) {
				m.read(name)
			}
		default:
			open = m.statement(strings.TrimPrefix(strings.TrimPrefix(trimmed, "export "), "override "))
		}
	}
}

func (m *makefile) condition(word, rest string) truth {
	t := maybe
	if strings.HasSuffix(word, "def") {
		t = truthOf(m.vars[strings.TrimSpace(rest)] != "")
	} else if left, right, ok := strings.Cut(m.expand(strings.TrimSpace(rest)), ","); ok {
		t = binary(strings.TrimSpace(strings.TrimPrefix(left, "(")), "=", strings.TrimSpace(strings.TrimSuffix(right, ")")))
	}
	if strings.HasPrefix(word, "ifn") {
		return -t
	}
	return t
}

// statement reads an assignment or a rule, and returns the recipes that the following lines belong to.
func (m *makefile) statement(line string) (open []*recipe) {
	colon := strings.IndexByte(line, ':')
	if name, value, ok := strings.Cut(line, "="); ok && (colon < 0 || colon >= len(strings.TrimRight(name, ":"))) {
		operator := strings.TrimLeft(name[len(strings.TrimRight(name, ":?+!")):], ":")
		now, value := strings.HasSuffix(name, ":"), strings.TrimSpace(value)
		name = strings.TrimRight(name, ":?+! \t")
		switch _, set := m.vars[name]; {
		case m.given[name] || operator == "?" && set:
		case operator == "?" && m.variable(name) != "":
			m.vars[name] = m.variable(name)
		case operator == "+" && len(m.vars[name]) < maxPath:
			m.vars[name] += " " + value
		case operator == "!":
			m.vars[name] = Unknown
		case now:
			m.vars[name] = strings.ReplaceAll(m.expand(value), "$", "$$")
		default:
			m.vars[name] = value
		}
		return nil
	}
	targets, rest, ok := strings.Cut(m.expand(line), ":")
	needs, command, inline := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
	if !ok || strings.Contains(needs, "=") {
		return nil
	}
	for target := range strings.FieldsSeq(targets) {
		if !m.spend(1 + len(needs)>>5) {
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
func (m *makefile) expand(s string) string {
	m.depth++
	if m.depth > 2*maxScripts {
		s = Unknown
	}
	defer func() { m.depth-- }()
	var b strings.Builder
	for {
		before, after, ok := strings.Cut(s, "$")
		b.WriteString(before)
		if !ok || after == "" {
			return b.String()
		}
		if !m.spend(1+len(before)>>8) || b.Len() > maxSource {
			return b.String() + Unknown
		}
		name, end := after[:1], 1
		if name == "(" || name == "{" {
			end = closing(after)
			name = after[1:max(end-1, 1)]
		}
		s = after[end:]
		function, argument, _ := strings.Cut(name, " ")
		switch value, set := m.vars[name]; {
		case name == "$":
			b.WriteByte('$')
		case set:
			b.WriteString(m.expand(value))
		case function == "wildcard":
			for pattern := range strings.FieldsSeq(m.expand(argument)) {
				b.WriteString(strings.Join(m.glob(pattern, false), " ") + " ")
			}
		case function == "call":
			parts := strings.Split(m.expand(argument), ",")
			for i, part := range from(parts[:min(len(parts), 10)], 1) {
				m.vars[string(rune('1'+i))] = part
			}
			b.WriteString(m.expand(m.vars[strings.TrimSpace(parts[0])]))
		case argument != "" || strings.ContainsAny(name, ":$") || listed("HOME PWD", name) || m.lookup(name) != nil:
			b.WriteString(m.value(name))
		case strings.HasSuffix(before, " ") && (s == "" || s[0] == ' ') || b.Len() == 0 && !strings.HasPrefix(s, "/") || strings.HasSuffix(before, "("):
			// An unset variable that is a word of its own, such as $(ARGS), is empty.
		default:
			b.WriteString(Unknown)
		}
	}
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
func (m *makefile) plan(lines []string, target string, done map[string]bool, always bool) ([]string, bool) {
	r := m.recipes[target]
	if remade, seen := done[target]; seen || r == nil || !m.spend(commandCost) || !m.deeper() {
		return lines, remade
	}
	defer func() { m.nesting-- }()
	done[target] = false
	phony := m.recipes[".PHONY"] != nil && slices.Contains(m.recipes[".PHONY"].needs, target)
	var own node
	if !phony {
		own = m.stat(target)
	}
	stale := always || own.info == nil
	for _, need := range r.needs {
		var remade bool
		lines, remade = m.plan(lines, need, done, always)
		if !stale {
			n := m.stat(need)
			stale = remade || n.info == nil || n.info.ModTime().After(own.info.ModTime())
		}
	}
	done[target] = stale
	if !stale {
		return lines, false
	}
	m.vars["@"], m.vars["<"], m.vars["^"] = target, at(r.needs, 0), strings.Join(r.needs, " ")
	var steps []string
	for _, line := range r.lines {
		steps = append(steps, items(m.expand(line), "\n")...)
	}
	if m.recipes[".ONESHELL"] != nil {
		steps = []string{strings.ReplaceAll(strings.Join(steps, "\n"), "\n@", "\n")}
	}
	return append(lines, steps...), true
}
