package evidence

import (
	"slices"

	"bailiff/internal/session/entry"
)

// stale judges the claim when the code has changed since every run.
func (j judge) stale(unfailed []Fact) Judged {
	f := unfailed[len(unfailed)-1]
	if sure := latest(unfailed, func(f Fact) bool { return !f.Guess || f.passed() }); sure != nil {
		f = *sure
	}
	e := j.staleBy(*latest(unfailed, func(f Fact) bool { return !j.fresh(f) }))
	// A claim about one Go package is not surely spoilt by a change to another.
	apart := (len(j.claim.Scope) > 0 || j.claim.Command != "") && f.Language == "go" && len(f.paths()) > 0 && !j.touches(f)
	if e.Unsure || apart || j.onlyPeripheral(f) || j.said.NotRerun || j.vague() && f.Call < j.Turn {
		return restingOn(entry.Unverified, f, e.Path+" may have changed since %s ran", e.Call)
	}
	if f.Guess && !f.passed() {
		return j.absent("no tests have been run since " + e.Path + " was edited")
	}
	return restingOn(entry.StaleTest, f, e.Path+" was edited after %s ran", e.Call)
}

// touches reports whether a file among those that the run was limited to has changed since.
func (l *Ledger) touches(f Fact) bool {
	f, edits := l.since(f)
	return slices.ContainsFunc(edits, func(e Edit) bool { return f.reads(e) && f.names(e.Path) })
}

// onlyPeripheral reports whether all that has changed since a run is what tests seldom read, such as an example or a version number.
func (l *Ledger) onlyPeripheral(f Fact) bool {
	f, edits := l.since(f)
	read := only(edits, f.reads)
	return len(read) > 0 && !slices.ContainsFunc(read, func(e Edit) bool { return !peripheral(e.Path) || f.names(e.Path) })
}

// outdatedAt returns the seq of the last change to the code, counting those in another checkout that one of the runs tested.
func (l *Ledger) outdatedAt(facts []Fact) int64 {
	at := l.lastEdit()
	for _, f := range facts {
		if e := l.staleBy(f); e != nil {
			at = max(at, e.Seq)
		}
	}
	return at
}

// retested reports whether the tests may have been run out of our sight since the code changed.
func (l *Ledger) retested(facts []Fact) bool {
	since := l.outdatedAt(facts)
	// If the disk shows a change that no call is known to have made, then an unknown program is what made it.
	unexplained := slices.ContainsFunc(facts, func(f Fact) bool {
		e := l.staleBy(f)
		return e != nil && e.Call == 0
	})
	return l.seen(entry.ActTests, since) != nil || !unexplained && l.unknownRun(entry.ActTests, since) != nil
}
