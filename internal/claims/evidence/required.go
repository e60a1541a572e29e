package evidence

import (
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
)

// Unmet says why command has not passed in time for Commands[act] of a call, or
// returns "". It has if it passed since the last edit, or if the call reaches
// the act only once it has passed.
func (l *Ledger) Unmet(command string, call entry.Planned, effects *shell.Effects, act int) string {
	for part := range strings.SplitSeq(command, "&&") {
		want, ok := runs.Describe(part)
		if ok && want.Words[0] != "cd" && (!want.Precedes(effects.Commands, act) || editsAfter(call, want)) {
			if why := l.unmet(want, call); why != "" {
				return why
			}
		}
	}
	return ""
}

// editsAfter reports whether the call itself edits the project, other than before running the command.
func editsAfter(call entry.Planned, want runs.Wanted) bool {
	at := slices.IndexFunc(call.Runs, func(r entry.Run) bool { return want.Same(r.Command, r.Scope) })
	return slices.ContainsFunc(call.Edits, func(e entry.Edit) bool { return e.After > at && Edit{Edit: e}.inProject() })
}

func (l *Ledger) unmet(want runs.Wanted, call entry.Planned) string {
	same := only(l.Facts, func(f Fact) bool {
		return want.Same(f.Command, f.Scope) && !f.Excludes && (!f.Guess || f.Act == entry.ActRun)
	})
	if len(same) == 0 {
		return "it has not been run to its end in this session"
	}
	f := same[len(same)-1]
	if worst := latest(same, func(g Fact) bool { return g.Call == f.Call && !g.passed() && g.State != entry.StateQuiet }); worst != nil {
		f = *worst
	}
	// A script that is piped has no status of its own, and then its output speaks for it.
	shown := only(l.Facts, func(g Fact) bool { return g.Call == f.Call && g.Command == f.Command && (g.passed() || g.failed()) })
	switch {
	case f.failed() || slices.ContainsFunc(shown, Fact.failed):
		return "its last run failed"
	case f.State == entry.StateEmpty:
		return "its last run found no tests"
	case f.State == entry.StateUnknown && len(shown) == 0:
		return "its last result could not be read: run it without a pipe"
	case editsAfter(call, want):
		return "this call edits the project after it"
	}
	if e := latest(l.Edits, func(e Edit) bool { return e.after(f) && e.real() && e.inProject() }); e != nil {
		return e.Path + " has been edited since it passed"
	}
	return ""
}
