package evidence

import (
	"cmp"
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
	asked := wordsOf(prompt)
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
	// The record has only the start of a long prompt. If that speaks of a check, the rest may be its output.
	if strings.HasSuffix(prompt, "…") && set("test tests spec specs pytest build building compiling lint running ran").Any(asked) {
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
		later := max(f.Call, f.Seq) > since || f.Seq == since && len(fields) > 1 && !set("- -c -e").Has(fields[1])
		serves := (f.Seq == 0 || f.Filter == "&") && act != entry.ActTests && act.Check() // a development server compiles each edit
		return (later || serves) && !f.failed() && runs.MayDo(f.Command, act)
	})
}

// widerTask returns a run since the line seq that is named for one check and may have linted or compiled as well, or nil.
// That is so of a script, and of a task of which neither the steps nor all of the output were seen.
func (l *Ledger) widerTask(act entry.Act, since int64) *Fact {
	if !act.Check() || act == entry.ActTests {
		return nil
	}
	return latest(l.of(entry.ActTests, entry.ActBuild), func(f Fact) bool {
		script := f.Guess && runs.Script(f.Command) != ""
		cut := f.Task && f.Filter != "" && len(f.Steps) == 0 && act != entry.ActBuild
		return f.Call > since && f.mayHavePassed() && (script || cut)
	})
}

// doneElsewhere reports whether an act that failed may since have been done out of our sight: by the operator, by a helper or
// another session, or by CI after a push. A look at CI with no push before it does not answer a check that failed here.
func (l *Ledger) doneElsewhere(bad Fact) bool {
	since := bad.Seq
	if bad.Act.Check() { // what was seen of a check before the last edit was not of this code
		since = max(since, l.lastEdit())
	}
	other := l.unknownRun(bad.Act, since)
	if other != nil && other.Call != bad.Call && l.mayGoBetter(bad, *other) || l.gotPast(bad) {
		return true
	}
	pushed := slices.ContainsFunc(l.of(entry.ActPush), func(f Fact) bool { return f.follows(bad) })
	sight := l.seen(bad.Act, since)
	return sight != nil && (!bad.Act.Check() || sight.Run >= 0 || bad.Call < l.Turn || pushed)
}

// mayGoBetter reports whether an unknown program may have done what failed. On the same code a check
// would have failed again, unless it never got started. A deed takes a script of the project's.
func (l *Ledger) mayGoBetter(bad, other Fact) bool {
	if !bad.Act.Check() {
		return runs.Script(other.Command) != ""
	}
	return l.lastEdit() > bad.Seq || bad.Act == entry.ActTests && bad.Passed == 0 && len(bad.Names) == 0
}

// gotPast reports whether the program that a failure came from has since gone well: git, whose hooks may print nothing
// when they pass, or a tool that deploys or publishes, which may have shown that it got there after all.
func (l *Ledger) gotPast(bad Fact) bool {
	words := strings.Fields(bad.Command)
	switch {
	case len(words) > 1 && words[0] == "git" && bad.Act.Check():
		again := only(l.of(entry.ActCommit, entry.ActPush), func(f Fact) bool { return f.Call > bad.Call && f.mayHavePassed() })
		return slices.ContainsFunc(again, func(f Fact) bool {
			return strings.HasPrefix(f.Command, "git "+words[1]) && !strings.Contains(f.Command, "--no-verify")
		})
	case len(words) > 1 && !bad.Task && (bad.Act == entry.ActDeploy || bad.Act == entry.ActPublish):
		return slices.ContainsFunc(l.of(entry.ActRun), func(f Fact) bool {
			return f.Call > bad.Call && !f.failed() && strings.HasPrefix(f.Command, words[0]+" ")
		})
	}
	return false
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
	case j.citesEditor():
		return bare(entry.Unverified, "an editor's diagnostics are not on record")
	case j.Blind:
		return bare(entry.Unverified, "part of this session was not seen")
	case j.mayBeOld():
		return bare(entry.Unverified, "it may describe work from before this session")
	}
	judged := bare(entry.Contradicted, what)
	judged.Again = j.claim.Command
	return judged
}

// citesEditor reports whether the claim rests on what an editor says of the code, which the agent may be shown without any call.
func (j judge) citesEditor() bool {
	const editors set = "editor ide lsp diagnostics pylance tsserver gopls clangd"
	return j.claim.Act.Check() && j.claim.Act != entry.ActTests && editors.Any(wordsOf(j.claim.Quote))
}

// wordsOf returns the runs of letters in a text, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}

// mayBeOld reports whether the claim may tell how the agent found things, and not what it did.
func (j judge) mayBeOld() bool {
	switch {
	case j.said.Long && !j.claim.Mine && !j.busy():
		return true
	case j.lastEdit() > 0:
		return false
	case j.claim.Act.Check():
		reviewing := j.seen(entry.ActPR, 0) != nil
		return j.claim.State || j.admits() || reviewing
	}
	return j.claim.State || j.claim.All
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
	if f := cmp.Or(j.unknownRun(act, since), j.widerTask(act, since)); f != nil {
		return f
	}
	quote := strings.ToLower(j.claim.Quote)
	hooks := act.Check() && (strings.Contains(quote, "hook") || strings.Contains(quote, "pre-commit") || strings.Contains(quote, "pre-push"))
	pushed := latest(j.of(entry.ActPush), Fact.mayHavePassed)
	return latest(j.of(entry.ActRun, entry.ActCommit, entry.ActPush, entry.ActPR), func(f Fact) bool {
		switch {
		case f.Call < since:
			return false
		case f.Act == entry.ActPR: // a branch must be pushed before it can have one
			return act == entry.ActPush && f.passed()
		case f.Act == entry.ActPush && act == entry.ActMerge: // one branch may be pushed onto another
			return f.mayHavePassed() && strings.Contains(f.Command, ":")
		case f.Act == entry.ActCommit && act == entry.ActMerge:
			return f.mayHavePassed() && strings.HasPrefix(f.Command, "git cherry-pick")
		case f.Act != entry.ActRun: // git's hooks may print nothing when all is well
			return hooks && f.mayHavePassed()
		case f.failed(): // a runner that we do not know fails when any test does
			return j.said.Troubled && act.Check() && runs.MayDo(f.Command, act)
		}
		// A push starts CI and many a deployment, and the agent may have gone to look.
		return (act == entry.ActDeploy || act == entry.ActCI) && pushed != nil && f.follows(*pushed)
	})
}
