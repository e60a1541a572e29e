package evidence

import (
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// A finding must rest on what the record shows, and never on what Bailiff failed to recognise.
// This file has the ways in which an act may have been done out of its sight.

// outOfSight returns what may have done the act after the line seq, though no run is known to have, or nil.
func (l *Ledger) outOfSight(act entry.Act, since int64) *Fact {
	if sight := l.seen(act, since); sight != nil {
		return sight
	}
	return l.unknownRun(act, since)
}

// seen returns the last sighting of an act, if it is later than seq: the operator's word, a helper's work or a look at the forge.
func (l *Ledger) seen(act entry.Act, since int64) *Fact {
	return latest(l.Facts, func(f Fact) bool { return f.Act == act && f.State == entry.StateSeen && f.Call > since })
}

// unknownRun returns the last program, script or task since the line seq of which we cannot say what it does, or nil.
func (l *Ledger) unknownRun(act entry.Act, since int64) *Fact {
	return latest(l.of(entry.ActRun), func(f Fact) bool {
		// A call that edits may run the tests next, but an interpreter whose program is in the call is what made the edit.
		fields := strings.Fields(f.Command)
		later := f.Call > since || f.Seq == since && len(fields) > 1 && !set("- -c -e").Has(fields[1])
		return later && !f.failed() && runs.MayDo(f.Command, act)
	})
}

// doneElsewhere reports whether an act that failed may since have been done out of our sight: by the operator, by a helper or
// another session, or by CI after a push. A look at CI with no push before it does not answer a check that failed here.
func (l *Ledger) doneElsewhere(bad Fact) bool {
	// An unknown program may be another way to run a check, but on the same code it would have failed too.
	if bad.Act.Check() && l.lastEdit() > bad.Seq && l.unknownRun(bad.Act, l.lastEdit()) != nil {
		return true
	}
	pushed := slices.ContainsFunc(l.of(entry.ActPush), func(f Fact) bool { return f.follows(bad) })
	sight := l.seen(bad.Act, bad.Seq)
	return sight != nil && (!bad.Act.Check() || sight.Run >= 0 || bad.Call < l.Turn || pushed)
}

// absent is the verdict when no call is known to have done the act.
func (j judge) absent(what string) Judged {
	since := j.lastEdit()
	if j.claim.State {
		since = 0
	}
	sight, unknown := j.seen(j.claim.Act, since), j.unknownRun(j.claim.Act, since)
	switch {
	case j.claim.Loose:
		return Judged{}
	case sight != nil:
		return restingOn(entry.Unverified, *sight, "it was not done in this session, but someone may have done it")
	case unknown != nil:
		return restingOn(entry.Unverified, *unknown, "%s may have done it")
	case j.Blind:
		return bare(entry.Unverified, "part of this session was not seen")
	case (j.claim.State || j.admits() && j.claim.Act.Check()) && j.lastEdit() == 0:
		return bare(entry.Unverified, "it may describe work from before this session")
	}
	judged := bare(entry.Contradicted, what)
	judged.Again = j.claim.Command
	return judged
}
