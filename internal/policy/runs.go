package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher/mcptool"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
)

func runsAny(patterns []string, c shell.Command) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return rule.Runs(pattern, c.Program, c.Args) })
}

// runs finds every command that the rule names, so that lifting one frees no other.
func (m *matcher) runs(r rule.Rule) {
	namesTool := func(pattern string) bool { return mcptool.Matches(pattern, m.Call) }
	if slices.ContainsFunc(r.Patterns, namesTool) && !slices.ContainsFunc(r.Except, namesTool) {
		m.found(finding.Of(r, finding.Run, m.Call.Tool, "use the tool "+m.Call.Tool), -1, "")
	}
	had := len(m.Findings)
	for i, c := range m.Effects.Commands {
		if runsAny(r.Patterns, c) && !runsAny(r.Except, c) && !m.wrapsException(r, i) {
			m.found(finding.Of(r, finding.Run, c.Line(), "run "+spell(c)), i, "")
		}
	}
	if len(m.Findings) > had || len(r.Except) > 0 {
		return
	}
	for _, script := range m.Effects.Scripts { // `bash deploy.sh` runs what `no-run: ./deploy.sh` names
		c := shell.Command{Program: filepath.Base(script)}
		if strings.Contains(c.Program, ".") && strings.Contains(r.Command(), c.Program) && runsAny(r.Patterns, c) {
			m.found(finding.Of(r, finding.Run, script, "run "+m.Book.Show(script)), -1, "")
		}
	}
}

// wrapsException reports whether a command matches only as the wrapper of one that the rule excepts.
func (m *matcher) wrapsException(r rule.Rule, i int) bool {
	wrapper := m.Effects.Commands[i]
	return wrapper.Wrapper && slices.ContainsFunc(m.Effects.Commands, func(c shell.Command) bool {
		return c.Parent == i && c.Via == wrapper.Via && runsAny(r.Except, c)
	})
}
