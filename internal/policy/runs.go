package policy

import (
	"slices"

	"bailiff/internal/finding"
	"bailiff/internal/launcher/mcptool"
	"bailiff/internal/rule"
	"bailiff/internal/rule/command"
	"bailiff/internal/shell"
)

// runsAny reports whether one of the patterns names a simple command.
func runsAny(patterns []string, c shell.Command) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return command.Matches(pattern, c) })
}

// named returns the indexes of the call's commands that one of the patterns names, in order.
func (m *matcher) named(patterns []string) []int {
	var found []int
	for _, pattern := range patterns {
		found = append(found, command.Find(pattern, m.Effects, command.Place{Root: m.Book.Project, Home: m.Book.Home.User()})...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// runs finds every command that the rule names, so that lifting one frees no other.
func (m *matcher) runs(r rule.Rule) {
	namesTool := func(pattern string) bool { return mcptool.Matches(pattern, m.Call) }
	if slices.ContainsFunc(r.Patterns, namesTool) && !slices.ContainsFunc(r.Except, namesTool) {
		m.found(finding.Of(r, finding.Run, m.Call.Tool, "use the tool "+m.Call.Tool), -1, "")
	}
	excepted := m.named(r.Except)
	for _, i := range m.named(r.Patterns) {
		c := m.Effects.Commands[i]
		indirect := r.Kind.Spec().ByHand && (m.fromProject(c) || m.startedByOneOf(excepted, c))
		if !indirect && !slices.Contains(excepted, i) && !m.wrapsOneOf(excepted, i) {
			m.found(finding.Of(r, finding.Run, c.Line(), "run "+spell(c)), i, "")
		}
	}
}

// wrapsOneOf reports whether a command matches only as the wrapper of one that the rule excepts.
func (m *matcher) wrapsOneOf(excepted []int, i int) bool {
	wrapper := m.Effects.Commands[i]
	return wrapper.Wrapper && slices.ContainsFunc(excepted, func(j int) bool {
		return m.Effects.Commands[j].Parent == i && m.Effects.Commands[j].Via == wrapper.Via
	})
}

// startedByOneOf reports whether a command runs under one that the rule excepts, as python does under "uv run".
func (m *matcher) startedByOneOf(excepted []int, c shell.Command) bool {
	for ; c.Parent >= 0; c = m.Effects.Commands[c.Parent] {
		if slices.Contains(excepted, c.Parent) {
			return true
		}
	}
	return false
}
