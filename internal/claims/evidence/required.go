package evidence

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
)

// Need is a command that must have passed on the files before a commit, a push or the end of a turn.
type Need struct {
	Command string
	Root    string // the work tree, as facts spell it

	// Call is the call that commits or pushes, in Effects.Commands[Act]. At the end of a turn there is none.
	Call    entry.Planned
	Effects *shell.Effects
	Act     int

	Apart bool // the files are another branch's, so the session's calls cannot tell whether a run was on them

	// These may be nil.
	Expand  func(command string) *shell.Effects     // reads a command with the project's tasks and scripts
	Changed func(state string) ([]entry.Edit, bool) // stands in for Disk.Changed, where the files are not the work tree's
	Only    func(file string) bool                  // picks the files that matter
}

// parts returns the commands of an && list.
func (n Need) parts() (parts []runs.Wanted) {
	dir := "."
	for part := range strings.SplitSeq(n.Command, "&&") {
		want, ok := runs.Describe(part)
		if !ok {
			continue
		}
		if want.Words[0] == "cd" {
			dir = path.Join(dir, strings.Join(want.Words[1:], " "))
			continue
		}
		if dir != "." && !strings.HasPrefix(dir, "..") {
			want.Dir = dir
		}
		if n.Expand != nil && !strings.HasPrefix(n.Command, "cd ") {
			want.Steps = runs.Steps(n.Expand(part))
		}
		parts = append(parts, want)
	}
	return parts
}

// Changes reports whether the call itself changes the project.
func (n Need) Changes() bool { return slices.ContainsFunc(n.Call.Edits, alters) }

// Opaque reports whether the call runs something besides git, which may change what git then does.
func (n Need) Opaque() bool {
	return slices.ContainsFunc(n.Call.Runs, func(r entry.Run) bool { return !strings.HasPrefix(r.Command, "git ") }) ||
		slices.ContainsFunc(n.Call.Edits, func(e entry.Edit) bool { return e.How == entry.HowMerge || e.How == entry.HowRestore })
}

// Precedes reports whether the call reaches its act only once the command has passed.
func (n Need) Precedes() bool {
	return !slices.ContainsFunc(n.parts(), func(want runs.Wanted) bool { return !n.precededBy(want) })
}

func (n Need) precededBy(want runs.Wanted) bool {
	return n.Effects != nil && want.Precedes(n.Effects.Commands, n.Act) && !n.editsAfter(want)
}

// editsAfter reports whether the call changes the project between running the command, if it does, and its act.
func (n Need) editsAfter(want runs.Wanted) bool {
	at := slices.IndexFunc(n.Call.Runs, func(r entry.Run) bool { return want.MetBy(r.Command, r.Scope, r.Steps) })
	act := len(n.Call.Runs)
	for i, r := range n.Call.Runs {
		if slices.Contains(r.Acts, entry.ActCommit) || slices.Contains(r.Acts, entry.ActPush) {
			act = i
		}
	}
	return slices.ContainsFunc(n.Call.Edits, func(e entry.Edit) bool { return e.After > at && e.After <= act && alters(e) })
}

func alters(e entry.Edit) bool { return e.How != entry.HowFormat && InProject(e) }

// Unmet says why the command has not passed on the files, or returns "".
func (l *Ledger) Unmet(n Need) string {
	for _, want := range n.parts() {
		if n.precededBy(want) {
			continue
		}
		if why := l.unmet(n, want); why != "" {
			return why
		}
	}
	return ""
}

// Meets reports whether the run stands for the wanted command: it is that command, or a task that runs it, or all that it runs.
func (f Fact) Meets(want runs.Wanted) bool {
	// The record does not say in which folder each of a task's steps ran.
	inPlace := want.RanIn(f.Dir, f.Command) || !want.Same(f.Command, f.Scope)
	return inPlace && want.MetBy(f.Command, f.Scope, f.Steps) && !f.Excludes && !f.Stashed && (!f.Guess || f.Act == entry.ActRun)
}

func (l *Ledger) unmet(n Need, want runs.Wanted) string {
	facts := l.Facts
	meets := func(f Fact) bool { return f.Meets(want) }
	current := func(f Fact) bool { return meets(f) && l.changedFor(n, f) == "" }
	last := latest(facts, current)
	if last == nil && l.Disk != nil {
		facts = l.Disk.Elsewhere(n.Root)
		last = latest(facts, current)
	}
	if last == nil {
		facts = l.Facts
		last = latest(facts, meets)
	}
	if last == nil {
		return "it has not been run to its end on these files"
	}
	// A script that is piped has no status of its own, and then its output speaks for it.
	run := only(facts, func(f Fact) bool { return f.Call == last.Call && f.Command == last.Command && f.Tree == last.Tree })
	is := func(state string) func(Fact) bool {
		return func(f Fact) bool { return f.State == state && (meets(f) || state != entry.StateUnknown) }
	}
	switch {
	case slices.ContainsFunc(run, Fact.failed):
		return "its last run failed"
	case slices.ContainsFunc(run, is(entry.StateEmpty)):
		return "its last run found no tests"
	case slices.ContainsFunc(run, is(entry.StateUnknown)) && !slices.ContainsFunc(run, Fact.passed):
		return "its last result could not be read: run it without a pipe"
	case n.editsAfter(runs.Wanted{}):
		return "this call edits the project after it"
	}
	return l.changedFor(n, *last)
}

// changedFor says how the files that are needed differ from those that f ran on, or returns "".
func (l *Ledger) changedFor(n Need, f Fact) string {
	edits, known := l.changedOnDisk(f, n.Root)
	if n.Changed != nil && f.Tree != "" {
		edits, known = n.Changed(f.Tree)
	}
	if !known {
		return l.changedByCalls(n, f)
	}
	for _, e := range edits {
		// What a later command leaves lying about, such as a coverage report, is no part of the project.
		litter := e.How == entry.HowCreate && runs.Language(e.Path) == "" && !l.wrote(e.Path)
		inside := entry.Edit{Path: strings.TrimPrefix(e.Path, n.Root+"/")}
		if InProject(inside) && !litter && (n.Only == nil || n.Only(e.Path)) {
			return e.Path + " has been edited since it passed"
		}
	}
	return ""
}

func (l *Ledger) changedByCalls(n Need, f Fact) string {
	own := slices.ContainsFunc(l.Facts, func(g Fact) bool { return g.Call == f.Call && g.Seq == f.Seq && g.Command == f.Command })
	switch e := latest(l.Edits, func(e Edit) bool { return e.after(f) && e.real() && e.inProject() }); {
	case !own || n.Apart || f.Tree != "" && f.Root != n.Root:
		return "it passed on other files"
	case e != nil:
		return e.Path + " has been edited since it passed"
	case l.Merged != nil && l.Merged.after(f):
		return "git has brought in other commits since it passed"
	}
	return ""
}
