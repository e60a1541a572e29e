package policy

import (
	"slices"

	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

func (m *matcher) commits(r rule.Rule) {
	for _, act := range m.Effects.Git {
		switch {
		case act.Kind != shell.GitCommit || m.visiting && !m.inProject(act.Dir):
		case len(r.Patterns)+len(r.Except) == 0:
			m.found(finding.Of(r, finding.Commit, act.Dir, "commit"), act.Command, "")
		case !m.Past:
			m.commitsFiles(r, act)
		}
	}
}

func (m *matcher) commitsFiles(r rule.Rule, act shell.GitAct) {
	carried, err := act.Files()
	if err != nil {
		m.found(finding.Of(r, finding.Commit, act.Dir, "commit files that could not be listed ("+err.Error()+")"), act.Command, "")
		return
	}
	fence, had := Fence(m.Book, r, RootOf(m.Book, act.Dir)), len(m.Findings)
	for _, path := range carried {
		if len(m.Findings)-had < maxFindings && fence.Names(path) && m.enters(act, path) {
			f := finding.Of(r, finding.Commit, path, "commit "+m.Book.Show(path))
			m.found(f, act.Command, "Leave it out: `git restore --staged` takes a file off the next commit.")
		}
	}
}

// enters reports whether a commit puts a file's content into history. Taking it out is what the rule is for.
func (m *matcher) enters(act shell.GitAct, path string) bool {
	if slices.ContainsFunc(m.Effects.Writes, func(w shell.Write) bool { return w.Path == path && !w.Delete }) {
		return true
	}
	repo, _ := git.Find(act.Dir)
	name, _ := repo.Rel(path)
	index, _ := repo.Index() // without one, nothing is staged
	return (index.Has(name) || act.Reaches(path, false)) && files.Stat(path).Stamp != 0
}

func (m *matcher) untestedCommit(r rule.Rule) {
	for _, act := range m.Effects.Git {
		if act.Kind == shell.GitCommit && m.inProject(act.Dir) {
			m.untested(r, finding.Commit, act.Command)
		}
	}
}

func (m *matcher) untestedPush(r rule.Rule) {
	for _, p := range m.Effects.Publishes {
		if p.Act == shell.Push && m.inProject(m.commandAt(p.Command).Dir) {
			m.untested(r, finding.Push, p.Command)
		}
	}
}

func (m *matcher) untested(r rule.Rule, act finding.Act, command int) {
	why := m.Unmet(r.Command(), command)
	if why == "" {
		return
	}
	f := finding.Of(r, act, "", string(act)+" before `"+r.Command()+"` has passed")
	m.found(f, command, "`"+r.Command()+"` must pass first, and "+why+". Run it, fix what it finds, and try again; "+
		"or put it before the "+string(act)+" in one && list.")
}

// inProject reports whether dir is in one of the project's work trees, or is not known.
func (m *matcher) inProject(dir string) bool {
	return dir == "" || files.Inside(RootOf(m.Book, dir), dir)
}
