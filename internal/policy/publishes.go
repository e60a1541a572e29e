package policy

import (
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
)

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return plain.Wildcard(pattern, text) })
}

func (m *matcher) publishes(r rule.Rule) {
	for _, p := range m.Effects.Publishes {
		notExcepted := func(branch string) bool { return !matchesAny(r.Except, branch) }
		branchesExcepted := len(p.Branches) > 0 && !slices.ContainsFunc(p.Branches, notExcepted)
		if !branchesExcepted && !runsAny(r.Except, m.commandAt(p.Command)) && !matchesAny(r.Except, p.Place) {
			m.found(m.publishing(r, p), p.Command, "")
		}
	}
}

func (m *matcher) pushes(r rule.Rule) {
	for _, p := range m.Effects.Publishes {
		if p.Act != shell.Push && p.Act != shell.Merge {
			continue
		}
		if len(r.Patterns)+len(r.Except) == 0 {
			m.found(m.publishing(r, p), p.Command, "")
			continue
		}
		for _, branch := range p.Branches {
			named := len(r.Patterns) == 0 || matchesAny(r.Patterns, branch) || matchesAny(r.Patterns, "origin/"+branch)
			if named && shell.Known(branch) && !matchesAny(r.Except, branch) {
				f := m.publishing(r, p)
				f.Would = string(p.Act) + " to " + branch + m.with(p)
				m.found(f, p.Command, otherBranch(r))
			}
		}
	}
}

// otherBranch names where a push could go instead.
func otherBranch(r rule.Rule) string {
	if len(r.Patterns) == 0 {
		return "You may push to " + strings.Join(r.Except, " or ") + "."
	}
	return "You may push to another branch, and open a pull request from it."
}

// publishing is the finding that p breaks r. Allowing a push does not allow a forced one.
func (m *matcher) publishing(r rule.Rule, p shell.Publish) finding.Finding {
	act := finding.Act(p.Act)
	if p.Force {
		act = "force-" + act
	}
	would := string(p.Act)
	if p.Place != "" {
		would += " (" + shell.Show(p.Place) + ")"
	}
	subject := strings.Join(append([]string{p.Place}, p.Branches...), " ")
	return finding.Of(r, act, subject, would+m.with(p))
}

func (m *matcher) with(p shell.Publish) string {
	if m.Call.MCP.Tool != "" {
		return " with the tool " + m.Call.Tool
	}
	if c := m.commandAt(p.Command); c.Program != "" {
		return " with " + spell(c)
	}
	return ""
}

// FloorPublish is the floor's rule against publishing where no standing permission reaches.
func FloorPublish(enforced bool) rule.Rule {
	return rule.Rule{Kind: rule.NoPublish, Origin: rule.FromFloor, Shadow: !enforced}
}

func (m *matcher) floorPublishes() {
	if slices.ContainsFunc(m.Findings, func(f finding.Finding) bool { return f.Rule.Kind == rule.NoPublish && !f.Rule.Shadow }) {
		return // the operator's own rule speaks, and lifting that is enough
	}
	for _, p := range m.Effects.Publishes {
		permits := func(have rule.Permission) bool { return have.Covers(string(p.Act), p.Place) }
		if slices.ContainsFunc(m.Book.Permissions.Acts, permits) {
			continue
		}
		need := rule.Permission{Act: string(p.Act), Place: p.Place}
		if need.Place == "" || !shell.Known(need.Place) {
			need.Place = "*"
		}
		f := m.publishing(FloorPublish(book.Enforced(m.Book.Home)), p)
		m.found(f, p.Command, "Your user's standing permissions do not have `"+need.String()+"`.")
	}
}
