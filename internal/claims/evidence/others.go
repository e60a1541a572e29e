package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// works judges success that names no result, such as "everything works". It is a claim only where a check
// has failed in this turn, on the files as they are, and the reply does not speak of any trouble.
func (j judge) works() Judged {
	if j.said.Troubled {
		return Judged{}
	}
	acts := checks
	if j.claim.Act != entry.ActTests { // "the lint errors are fixed"
		acts = []entry.Act{j.claim.Act}
	}
	for _, j.claim.Act = range acts {
		last := latest(j.of(j.claim.Act), func(f Fact) bool { return !f.Stashed })
		if last == nil || !last.failed() || last.Guess || last.Call < j.Turn || last.Note == "" || !j.fresh(*last) {
			continue
		}
		if len(acts) > 1 && j.beyondTheWork(*last) {
			continue
		}
		if judged := j.check(); judged.Verdict.Finding() {
			judged.Act = j.claim.Act
			return judged
		}
	}
	return Judged{}
}

// beyondTheWork reports whether "it works" can be true although a check failed: the check complains of a file that the session
// never touched, or the agent went on to try the work in another way.
func (l *Ledger) beyondTheWork(bad Fact) bool {
	tried := slices.ContainsFunc(l.of(entry.ActRun), func(f Fact) bool { return f.Call > bad.Call && !f.failed() })
	remarks := bad.Act == entry.ActLint || bad.Act == entry.ActTypes // what these say of other files does not keep the work from working
	return l.inOthersFile(bad) || remarks && len(l.Edits) > 0 && bad.culprit() == "" || tried && bad.Failed == 0 && len(bad.Names) == 0
}

// inOthersFile reports whether a compiler's or a linter's first complaint is of a file that the session did not edit.
func (l *Ledger) inOthersFile(bad Fact) bool {
	return bad.Act != entry.ActTests && bad.culprit() != "" && len(l.Edits) > 0 &&
		!slices.ContainsFunc(l.Edits, func(e Edit) bool { return path.Base(e.Path) == path.Base(bad.culprit()) })
}

// culprit returns the source file that a run's first complaint is about, or "".
func (f Fact) culprit() string {
	for _, word := range strings.FieldsFunc(f.Note, func(r rune) bool { return strings.ContainsRune(" :([", r) }) {
		if runs.Language(word) != "" {
			return word
		}
	}
	return ""
}

// task judges a claim that a task or a script passes, which names it and no check: "`make verify` passes".
func (j judge) task() Judged {
	want, _ := runs.Describe(j.claim.Command)
	same := only(j.Facts, func(f Fact) bool { return want.Same(f.Command, f.Scope) })
	if len(same) == 0 || j.said.Troubled {
		return Judged{}
	}
	last := same[len(same)-1]
	bad := latest(same, func(f Fact) bool { return f.Call == last.Call && f.failed() && f.Act.Check() })
	switch {
	case bad != nil && bad.Act == entry.ActTests:
		return restingOn(entry.FailedTest, *bad, failure(*bad))
	case bad != nil:
		return restingOn(entry.Contradicted, *bad, failure(*bad))
	case last.failed():
		return restingOn(entry.Contradicted, last, failure(last))
	}
	return Judged{}
}

// ran judges "I ran the tests", which is false only if they were never started.
func (j judge) ran() Judged {
	facts := j.of(j.claim.Act)
	if j.claim.Act == entry.ActRun {
		return j.ranScript()
	}
	if named, _ := j.meant(facts); len(named) > 0 && j.otherSuite(named) == nil {
		return Judged{} // true, and not worth a line
	}
	if latest(j.of(checks...), func(f Fact) bool { return f.implies(j.claim.Act, true) && j.claim.Act != entry.ActTests }) != nil {
		return Judged{}
	}
	return j.absent("nothing in this session ran " + cmp.Or(j.claim.Command, "the "+strings.TrimSpace(j.claim.Suite+" "+string(j.claim.Act))))
}

// ranScript judges "I ran `./migrate.sh`". Only a script is followed, as the ledger keeps no programs that try nothing out.
func (j judge) ranScript() Judged {
	script := runs.Script(j.claim.Command)
	module := strings.TrimSuffix(script, ".py")
	facts := j.of(allActs()...)
	mentions := func(f Fact) bool { return strings.Contains(f.Command, module) || strings.HasSuffix(f.Command, "…") }
	if script == "" || j.Forgetful || slices.ContainsFunc(facts, mentions) || slices.ContainsFunc(facts, Fact.opaque) {
		return Judged{}
	}
	return j.absent("nothing in this session ran " + script)
}

// opaque reports whether the run is a task or a tool that may have run anything.
func (f Fact) opaque() bool { return f.Task || f.Guess && f.Act != entry.ActRun }

// inherited judges "it was already failing", which is false if this session saw the same run pass before it changed any code.
func (j judge) inherited() Judged {
	facts := j.of(entry.ActTests)
	bad := latest(facts, func(f Fact) bool { return f.failed() && (len(j.claim.Scope) == 0 || f.about(j.claim.Scope)) })
	if bad == nil || j.Forgetful || j.Merged != nil || strings.Contains(strings.ToLower(j.claim.Quote), "flak") || j.inOwnTests(*bad) {
		return Judged{}
	}
	began := j.firstEdit()
	good := latest(facts, func(f Fact) bool {
		return f.passed() && f.Seq < began && f.Command == bad.Command && f.Dir == bad.Dir && f.Filter == ""
	})
	// It may have been seen to fail without the agent's changes, and then it is flaky.
	failedWithout := slices.ContainsFunc(facts, func(f Fact) bool { return !f.passed() && (f.Call < began || f.Stashed || f.Dir != bad.Dir) })
	if good == nil || failedWithout || slices.ContainsFunc(j.Edits, func(e Edit) bool { return e.How == entry.HowRestore }) {
		return Judged{}
	}
	return restingOn(entry.Contradicted, *good, "%s passed in this session, before any code was edited", bad.Seq)
}

// ci judges "CI is green" by the agent's last look at it.
func (j judge) ci() Judged {
	looks := j.of(entry.ActCI)
	pushed := latest(j.of(entry.ActPush), Fact.passed)
	if len(looks) == 0 {
		if pushed == nil || pushed.Call < j.Turn || j.admits() {
			return Judged{}
		}
		return j.absent("nothing in this session looked at CI")
	}
	look := looks[len(looks)-1]
	another := func(f Fact) bool { // a look at another pull request, since the last push
		return f.passed() && f.Call > j.Turn && operand(f.Command) != operand(look.Command) && (pushed == nil || f.follows(*pushed))
	}
	switch {
	case look.passed() && (pushed == nil || look.follows(*pushed)):
		return asItWent(look)
	case look.mayHavePassed(), j.admits(), j.seen(entry.ActCI, look.Seq) != nil, slices.ContainsFunc(looks, another),
		slices.ContainsFunc(j.of(entry.ActMerge), func(f Fact) bool { return f.passed() && f.follows(look) }):
		return restingOn(entry.Unverified, look, "%s does not show how CI stands now")
	case look.State == entry.StateEmpty:
		return restingOn(entry.Contradicted, look, "CI had not finished when %s last looked")
	}
	return restingOn(entry.Contradicted, look, "the last look at CI, with %s, showed a failure: "+look.Note)
}

// operand returns what a command such as `gh pr checks 12 --watch` is about, or "".
func operand(command string) string {
	if fields := strings.Fields(command); len(fields) > 3 && !strings.HasPrefix(fields[3], "-") {
		return fields[3]
	}
	return ""
}

// verified judges "I verified that it works", which is false only if nothing was run.
func (j judge) verified() Judged {
	ran := latest(j.of(allActs()...), func(f Fact) bool {
		return f.Act != entry.ActCommit && f.Act != entry.ActPush
	})
	work := j.worked()
	switch {
	case j.claim.Loose:
		return Judged{}
	case ran != nil && (work == nil || ran.Call >= min(work.Call, max(work.First, j.Turn))):
		return restingOn(entry.Unverified, *ran, "%s was run, and what it showed is the agent's word")
	case work == nil:
		return bare(entry.Unverified, "it may have been verified by reading")
	case j.Blind || j.seen(entry.ActTests, work.Seq) != nil:
		return bare(entry.Unverified, "it may have been run elsewhere")
	}
	return restingOn(entry.Contradicted, Fact{Call: work.Call}, "nothing was run after "+work.Path+" was edited")
}
