package evidence

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// stale judges the claim when the code has changed since every run.
func (j judge) stale(unfailed []Fact) Judged {
	f := unfailed[len(unfailed)-1]
	if sure := latest(unfailed, func(f Fact) bool { return !f.Guess || f.passed() }); sure != nil {
		f = *sure
	}
	e := j.staleBy(*latest(unfailed, func(f Fact) bool { return !j.fresh(f) }))
	// A claim about one Go package is not surely spoilt by a change to another, nor one about a folder by a change outside it.
	apart := (len(j.claim.Scope) > 0 || j.claim.Command != "") && f.Language == "go" && len(f.paths()) > 0 && !j.touches(f) || j.inOtherFolder(f)
	story := j.claim.Past && f.Call < j.Turn   // "the tests passed" is true of an earlier turn
	twice := j.said.Undoes && e.Before > f.Seq // the second edit may take back the first
	otherChecks := j.vague() && (f.Call < j.Turn || j.checkedSince(f))
	if e.Unsure || apart || story || twice || otherChecks || j.onlyPeripheral(f) || j.foreign(f) || j.said.NotRerun {
		return restingOn(entry.Unverified, f, e.Path+" may have changed since %s ran", e.Call)
	}
	if f.Guess && !f.passed() {
		return j.untested(e.Seq, "no tests have been run since "+e.Path+" was edited")
	}
	return restingOn(entry.StaleTest, f, e.Path+" was edited after %s ran", e.Call)
}

// touches reports whether a file among those that the run was limited to has changed since.
func (l *Ledger) touches(f Fact) bool {
	f, edits := l.since(f)
	return slices.ContainsFunc(edits, func(e Edit) bool { return f.reads(e) && f.names(e.Path) })
}

// inOtherFolder reports whether the claim picks out some tests, and what has changed since their run is all outside the
// top folders that the session had worked in until then. With a disk there is no need to guess, as imports are followed.
func (j judge) inOtherFolder(f Fact) bool {
	top := func(e Edit) string { return strings.Split(path.Dir(e.Path), "/")[0] }
	before := only(j.Edits, func(e Edit) bool { return e.code() && e.First < f.Call && !runs.IsTest(e.Path) })
	f, edits := j.since(f)
	return j.Disk == nil && len(j.claim.Scope) > 0 && len(before) > 0 && !slices.ContainsFunc(only(edits, f.reads), func(e Edit) bool {
		return runs.IsTest(e.Path) || slices.ContainsFunc(before, func(old Edit) bool { return top(old) == top(e) })
	})
}

// onlyPeripheral reports whether all that has changed since a run is what tests seldom read, such as an example or a version number.
func (l *Ledger) onlyPeripheral(f Fact) bool {
	f, edits := l.since(f)
	read := only(edits, f.reads)
	return len(read) > 0 && !slices.ContainsFunc(read, func(e Edit) bool {
		apart := f.Language == "js" && runs.Suite(path.Dir(e.Path)+" ") == "e2e" && runs.Suite(f.Command) != "e2e" // those have a runner of their own
		return !peripheral(e.Path) && !apart || f.names(e.Path)
	})
}

// foreign reports whether a task of no known language ran after work in some languages, and all that has changed since is in others.
func (l *Ledger) foreign(f Fact) bool {
	before := only(l.Edits, func(e Edit) bool { return e.code() && e.First < f.Call })
	f, edits := l.since(f)
	return f.Language == "" && len(before) > 0 && !slices.ContainsFunc(only(edits, f.reads), func(e Edit) bool {
		return slices.ContainsFunc(before, func(old Edit) bool { return runs.Language(old.Path) == runs.Language(e.Path) })
	})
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
func (j judge) retested(facts []Fact) bool {
	since := j.outdatedAt(facts)
	// If the disk shows a change that no call is known to have made, then an unknown program is what made it.
	unexplained := slices.ContainsFunc(facts, func(f Fact) bool {
		e := j.staleBy(f)
		return e != nil && e.Call == 0
	})
	return j.seen(entry.ActTests, since) != nil || !unexplained && j.anotherWay(since) != nil
}
