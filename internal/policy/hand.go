package policy

import (
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// This file tells the agent's own acts from what the project's tools write and run.

// ByHandOnly reports whether r lets the project's tools write what it protects.
func ByHandOnly(r rule.Rule) bool { return r.Origin == rule.FromProse || r.Kind.Spec().ByHand }

// byTools reports whether a write is the project's own doing, and not the agent's: it
// comes from one of its tasks or tracked scripts, or from a program that is not for editing files.
func (m *matcher) byTools(w *shell.Write) bool {
	c := m.commandAt(w.Command)
	switch {
	case c.Program == "":
		return false
	case c.Via != "":
		return m.fromProject(c)
	case c.Role == catalog.Interpreter:
		return slices.ContainsFunc(m.Effects.Scripts, m.tracked)
	}
	return c.Role != catalog.Editor
}

// fromProject reports whether a command is a step of one of the project's tasks or tracked scripts.
func (m *matcher) fromProject(c shell.Command) bool {
	return c.Task || c.Via != "" && slices.ContainsFunc(m.Effects.Scripts, m.tracked)
}

// OwnCode reports whether all that is unseen in a call is code of the agent's own, and none of the project's tools.
func OwnCode(facts Facts) bool {
	m, own := matcher{Facts: facts}, false
	for _, c := range facts.Effects.Commands {
		unseen := slices.ContainsFunc(facts.Effects.Opaque, func(name string) bool { return strings.HasPrefix(name, c.Program) })
		switch {
		case c.Task || c.Role == catalog.Interpreter && slices.Contains(c.Args, "-m"):
			return false
		case c.Role == catalog.Interpreter:
			own = true
		case unseen && !c.Wrapper && c.Role != catalog.Editor:
			return false
		}
	}
	return own && !slices.ContainsFunc(facts.Effects.Scripts, m.tracked)
}

func (m *matcher) tracked(path string) bool {
	repo, ok := git.Find(m.Book.Project)
	if !ok {
		return files.Inside(m.Book.Project, path)
	}
	if m.index == nil {
		m.index, _ = repo.Index() // without one, nothing is tracked
	}
	name, inside := repo.Rel(path)
	return inside && m.index.Has(name)
}
