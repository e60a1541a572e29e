package policy

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// This file tells the agent's own edits from what the project's tools write.

// ByHandOnly reports whether r lets the project's tools write what it protects.
func ByHandOnly(r rule.Rule) bool { return r.Origin == rule.FromProse || r.Kind.Spec().ByHand }

// byTools reports whether a write is the project's own doing, and not the agent's: it
// comes from one of its tasks or tracked scripts, or from a program that is not for editing files.
func (m *matcher) byTools(w *shell.Write) bool {
	c := m.commandAt(w.Command)
	switch {
	case c.Program == "":
		return false
	case m.fromTask(c):
		return true
	case c.Via != "" || isInterpreter(c.Program):
		return slices.ContainsFunc(m.Effects.Scripts, m.tracked)
	}
	return !isEditor(c.Program)
}

func (m *matcher) fromTask(c shell.Command) bool { return strings.Contains(c.Via, " ") }

// OwnCode reports whether all that is unseen in a call is code of the agent's own, and none of the project's tools.
func OwnCode(facts Facts) bool {
	m, own := matcher{Facts: facts}, false
	for _, c := range facts.Effects.Commands {
		unseen := slices.ContainsFunc(facts.Effects.Opaque, func(name string) bool { return strings.HasPrefix(name, c.Program) })
		switch {
		case m.fromTask(c) || isInterpreter(c.Program) && slices.Contains(c.Args, "-m"):
			return false
		case isInterpreter(c.Program):
			own = true
		case unseen && !c.Wrapper && !isEditor(c.Program):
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

func isInterpreter(program string) bool {
	switch strings.TrimRight(program, "0123456789.") {
	case "python", "node", "ruby", "perl", "php", "bun", "deno", "tsx", "sh", "bash", "zsh", "dash":
		return true
	}
	return false
}

func isEditor(program string) bool {
	switch program {
	case "sed", "gsed", "awk", "gawk", "sd", "ed", "ex", "vi", "vim", "nvim", "patch", "apply_patch", "git", "echo", "printf", "cat", "tee", "head", "tail",
		"sort", "grep", "jq", "yq", "sponge", "cp", "mv", "rm", "rmdir", "unlink", "ln", "install", "rsync", "dd", "touch", "truncate", "mkdir", "chmod",
		"find", "tar", "unzip", "curl", "wget", "true", ":":
		return true
	}
	return false
}
