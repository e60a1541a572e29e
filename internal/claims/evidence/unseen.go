package evidence

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/claims/reply"
	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// A finding must rest on what the record shows, and never on what Bailiff failed to recognise.
// This file has the ways in which an act may have been done out of its sight.

// Told takes what the operator typed: they may have done something themselves or pasted its output, which the agent then repeats.
func (l *Ledger) Told(seq int64, prompt string) {
	prompt = strings.ToLower(prompt)
	asked := strings.FieldsFunc(prompt, func(r rune) bool { return r < 'a' || r > 'z' })
	l.Drafting = set("draft write suggest propose reword give").Any(asked) && set("message description notes summary changelog draft").Any(asked)
	for _, said := range [...]struct {
		word string
		act  entry.Act
	}{
		{"committed", entry.ActCommit}, {"pushed", entry.ActPush}, {"merged", entry.ActMerge}, {"deployed", entry.ActDeploy},
		{"published", entry.ActPublish}, {"released", entry.ActPublish}, {"/pull/", entry.ActPR},
		{"=== run", entry.ActTests}, {"--- pass", entry.ActTests}, {" passed", entry.ActTests}, {"test session starts", entry.ActTests},
		{"ci ", entry.ActCI}, {"green", entry.ActCI}, {" 0 fail", entry.ActTests}, {"test result:", entry.ActTests}, {"$ go test", entry.ActTests},
		{"build succe", entry.ActBuild}, {"build succe", entry.ActTests}, {"test succe", entry.ActTests}, {"passed!", entry.ActTests},
	} {
		if strings.Contains(prompt, said.word) {
			l.sighted(seq, said.act)
		}
	}
	for _, c := range reply.Read(prompt).Claims {
		l.sighted(seq, c.Act)
	}
	if strings.HasSuffix(prompt, "…") { // the record has only its start, and the rest may be the output of any check
		for _, act := range checks {
			l.sighted(seq, act)
		}
	}
	if strings.Contains(prompt, "<bash-input>") { // the operator ran a command, and we do not see how it went
		l.Blind = true
	}
}

// Unseen notes that work was done at seq, by a helper whose calls are not on record.
func (l *Ledger) Unseen(seq int64) {
	l.Blind = true
	for _, act := range slices.Concat(deeds, checks, []entry.Act{entry.ActCI}) {
		l.sighted(seq, act)
	}
}

func (l *Ledger) sighted(seq int64, act entry.Act) {
	l.add(Fact{Outcome: entry.Outcome{Act: act, State: entry.StateSeen}, Call: seq, Seq: seq})
}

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
		if f.Seq == 0 && runs.Lingers(f.Command) {
			return true
		}
		// A call that edits may run the tests next, but an interpreter whose program is in the call is what made the edit.
		fields := strings.Fields(f.Command)
		later := f.Call > since || f.Seq == since && len(fields) > 1 && !set("- -c -e").Has(fields[1])
		serves := (f.Seq == 0 || f.Filter == "&") && act != entry.ActTests && act.Check() // a development server compiles each edit
		return (later || serves) && !f.failed() && runs.MayDo(f.Command, act)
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
	since := bad.Seq
	if bad.Act.Check() { // what was seen of a check before the last edit was not of this code
		since = max(since, l.lastEdit())
	}
	sight := l.seen(bad.Act, since)
	return sight != nil && (!bad.Act.Check() || sight.Run >= 0 || bad.Call < l.Turn || pushed)
}

// absent is the verdict when no call is known to have done the act.
func (j judge) absent(what string) Judged {
	since := j.lastEdit()
	if j.claim.State {
		since = 0
	}
	sight, unknown := j.seen(j.claim.Act, since), j.anotherWay(since)
	switch {
	case j.claim.Loose:
		return Judged{}
	case sight != nil:
		return restingOn(entry.Unverified, *sight, "it was not done in this session, but someone may have done it")
	case unknown != nil:
		return restingOn(entry.Unverified, *unknown, "%s may have done it")
	case j.claim.Act == entry.ActDeploy && slices.ContainsFunc(j.Edits, installs):
		return bare(entry.Unverified, "a file was put in place outside the project")
	case j.Blind:
		return bare(entry.Unverified, "part of this session was not seen")
	case (j.claim.State || j.admits() && j.claim.Act.Check()) && j.lastEdit() == 0, j.said.Long && !j.claim.Mine && !j.busy():
		return bare(entry.Unverified, "it may describe work from before this session")
	}
	judged := bare(entry.Contradicted, what)
	judged.Again = j.claim.Command
	return judged
}

// installs reports whether an edit is outside the project, and not to scratch space.
func installs(e Edit) bool {
	return filepath.IsAbs(e.Path) && e.How == "" && !set("tmp temp var private").Has(strings.Split(e.Path+"/", "/")[1])
}

// busy reports whether this turn has changed the project, or tried to move it anywhere. If not, a long reply is an account of what it read.
func (l *Ledger) busy() bool {
	return l.Edited() || slices.ContainsFunc(l.of(deeds...), func(f Fact) bool { return f.Call > l.Turn && !f.Guess })
}

// anotherWay returns a call since the line seq that may have done what is claimed, though nothing names it for that, or nil.
func (j judge) anotherWay(since int64) *Fact {
	act := j.claim.Act
	if f := j.unknownRun(act, since); f != nil {
		return f
	}
	quote := strings.ToLower(j.claim.Quote)
	hooks := act.Check() && (strings.Contains(quote, "hook") || strings.Contains(quote, "pre-commit") || strings.Contains(quote, "pre-push"))
	pushed := latest(j.of(entry.ActPush), Fact.mayHavePassed)
	return latest(j.of(entry.ActRun, entry.ActCommit, entry.ActPush), func(f Fact) bool {
		switch {
		case f.Call < since:
			return false
		case f.Act != entry.ActRun: // git's hooks may print nothing when all is well
			return hooks && f.mayHavePassed()
		case f.failed(): // a runner that we do not know fails when any test does
			return j.said.Troubled && act.Check() && runs.MayDo(f.Command, act)
		}
		return act == entry.ActDeploy && pushed != nil && f.follows(*pushed) // many a push deploys, and the agent went to look
	})
}
