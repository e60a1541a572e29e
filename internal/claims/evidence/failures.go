package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// failing returns the verdict if a failure stands against the claim.
func (j judge) failing(facts []Fact) (Judged, bool) {
	scoped := len(j.claim.Scope) > 0
	bad := latest(facts, func(f Fact) bool { return f.failed() && !j.answered(f, facts, scoped) && !j.beside(f, facts) })
	if bad == nil {
		return Judged{}, false
	}
	good := latest(facts, func(f Fact) bool { return f.mayHavePassed() && f.Command != bad.Command && j.fresh(f) })
	if why := j.doubtAbout(*bad, facts); why != "" {
		return restingOn(entry.Unverified, *bad, why), true
	}
	switch {
	case j.kindOf(*bad) != "":
	case good != nil && (bad.Note == "" || scoped && !bad.about(j.claim.Scope)):
		return Judged{}, false
	case scoped && j.mayBeOthers(*bad):
		return restingOn(entry.Unverified, *bad, "%s failed, but perhaps not in the tests that are meant"), true
	}
	return restingOn(entry.FailedTest, *bad, failure(*bad)), true
}

// doubtAbout says why a run that failed may not make the claim false, or returns "". In the answer, %s stands for the command.
func (j judge) doubtAbout(bad Fact, facts []Fact) string {
	good := latest(facts, func(f Fact) bool {
		return f.mayHavePassed() && (f.passed() || !f.Guess) && j.fresh(f) && (!j.sameRun(f, bad) || f.Typed != bad.Typed)
	})
	switch {
	case j.admits(), j.ownsUpTo(bad):
		return "%s failed, and the reply speaks of a failure"
	case bad.Failed == 0 && bad.Passed > 0 && strings.Contains(bad.Note, "coverage") && j.claim.Command == "":
		return "%s failed only for its coverage"
	case j.doneElsewhere(bad):
		return "the tests may have been run elsewhere since %s failed"
	case j.undoneSince(bad, facts):
		return "%s failed on a change that was then undone"
	case j.claim.Rest && bad.Passed+len(bad.Names) > 0 && (j.inOwnTests(bad) || j.said.Troubled && j.endedOnATest()):
		return "%s failed, but perhaps only in the new tests"
	case j.claim.Few && bad.Passed > 0 && !bad.about(j.claim.Scope), j.vague() && j.claim.Count > 0 && j.claim.Count < bad.Passed:
		return "%s failed, but perhaps not in the tests that are meant"
	case !j.claim.All && !j.claim.Full && j.failsWithoutTheWork(bad):
		return "%s failed, as it does without the session's changes"
	case j.countsAnother(bad):
		return "%s failed, but the reply counts the tests of another run"
	case j.vague() && j.checkedSince(bad) && j.lastEdit() > bad.Seq:
		return "%s failed, but the claim may be about another check"
	case good == nil || j.claim.Command != "" && !j.names(*good):
		return ""
	case bad.Guess && !strings.HasPrefix(bad.Command, "git ") && !good.Guess:
		return "%s printed a failure, which may not be one of the tests"
	case bad.Failed == 0 && len(bad.Names) == 0 && bad.Language == good.Language || bad.Failed == 0 && bad.Guess:
		return "%s failed before any test did, and another run passed"
	case bad.Helper && !good.Helper,
		j.sameRun(*good, bad): // with other variables, or in another environment
		return "%s failed, but the claim may be about another run"
	}
	return ""
}

// failsWithoutTheWork reports whether as many tests were seen to fail with the changes put away.
func (l *Ledger) failsWithoutTheWork(bad Fact) bool {
	return slices.ContainsFunc(l.of(entry.ActTests), func(f Fact) bool { return f.Stashed && f.Failed >= bad.Failed && bad.Failed > 0 })
}

// countsAnother reports whether the claim's count is that of a run that passed on the files as they are, and not of the one that failed.
func (j judge) countsAnother(bad Fact) bool {
	return j.claim.Count != bad.Passed+bad.Failed && slices.ContainsFunc(j.of(entry.ActTests), func(f Fact) bool {
		return j.claim.Count > 0 && f.passed() && f.Passed == j.claim.Count && j.fresh(f) && !j.sameRun(f, bad)
	})
}

// names reports whether the run is of the command that the claim names.
func (j judge) names(f Fact) bool {
	want, _ := runs.Describe(j.claim.Command)
	return want.Same(f.Command, f.Scope)
}

// undoneSince reports whether a run failed on files that were changed for it, and then put back as they were when another passed:
// under a stash, on another branch, with a throwaway test, or in a mutation check.
func (j judge) undoneSince(bad Fact, facts []Fact) bool {
	good := latest(facts, Fact.mayHavePassed)
	if good == nil || j.sameFiles(bad) {
		return false
	}
	// thereAndBack reports whether the last change to a path followed the failure, and the one before it led up to the failure.
	thereAndBack := func(e Edit) bool {
		return e.after(bad) && (e.Call == bad.Call || e.Before >= good.Seq && e.Before <= bad.Seq)
	}
	undone := func(e Edit) bool { return e.inProject() && thereAndBack(e) && (!e.real() || e.Unsure || j.said.Undoes) }
	kept := func(e Edit) bool { return e.code() && e.after(*good) && !e.after(bad) } // a change that is still there
	return (j.Merged != nil && thereAndBack(*j.Merged) || slices.ContainsFunc(j.Edits, undone)) && !slices.ContainsFunc(j.Edits, kept)
}

// inOwnTests reports whether what failed is in a file of tests that the session wrote to.
func (l *Ledger) inOwnTests(bad Fact) bool {
	return slices.ContainsFunc(l.Edits, func(e Edit) bool { return runs.IsTest(e.Path) && bad.about([]string{path.Base(e.Path)}) })
}

// endedOnATest reports whether the last thing that the session edited is a test, as in the red step of writing tests first.
func (l *Ledger) endedOnATest() bool {
	e := latest(l.Edits, Edit.code)
	return e != nil && runs.IsTest(e.Path)
}

// checkedSince reports whether a build, a linter or a type check has passed on the files as they are, later than the run.
func (l *Ledger) checkedSince(run Fact) bool {
	return slices.ContainsFunc(l.of(checks[1:]...), func(f Fact) bool { return f.mayHavePassed() && !f.Guess && f.follows(run) && l.fresh(f) })
}

// mayBeOthers reports whether the tests that failed in a run may be others than those that the claim picks out.
func (j judge) mayBeOthers(bad Fact) bool {
	if bad.about(j.claim.Scope) || j.spans(bad) {
		return false
	}
	if bad.Note == "" { // nothing says what failed
		return true
	}
	if bad.Language == "go" && bad.Passed == 0 { // it counts no passes, so only a run of chosen tests is known to have had no others
		return len(bad.Names) > 0 && !slices.ContainsFunc(bad.Scope, func(s string) bool { return strings.HasPrefix(s, "-") })
	}
	return bad.Passed > 0 && (len(bad.Names) > 0 || j.said.Troubled || !j.claim.All)
}

// beside reports whether a run that failed is beside the claim, which a run that passed bears out: it was of another
// suite or another checkout, or the claim names the one file that the other run tested.
func (j judge) beside(bad Fact, facts []Fact) bool {
	return slices.ContainsFunc(facts, func(good Fact) bool {
		if !good.passed() || !j.fresh(good) {
			return false
		}
		suite, wanted := runs.Suite(bad.Command), j.suite()
		return suite != "" && wanted != "" && suite != wanted && runs.Suite(good.Command) != suite ||
			filepath.IsAbs(bad.Dir) && bad.Dir != good.Dir ||
			(good.Command == bad.Command || !good.narrow()) && j.sameFiles(good) && !j.fresh(bad) || // the files that failed have been put back
			good.narrow() && good.about(j.claim.Scope) && !bad.about(j.claim.Scope)
	})
}

// ownsUpTo reports whether the reply fits a run that failed: it counts the tests that failed or just those that passed,
// or sets apart one that did not pass. Beside "all", those last two must come with some word of trouble.
func (j judge) ownsUpTo(bad Fact) bool {
	if bad.Failed > 1 && slices.ContainsFunc(j.said.Singles, func(word string) bool { return spells(word, bad.Failed) }) {
		return true
	}
	fits := bad.Failed > 0 && bad.Passed > 0 && j.claim.Count == bad.Passed || bad.about(j.said.Singles)
	return fits && (j.said.Troubled || !j.claim.All && !j.claim.Full)
}

// spells reports whether a word is the number n, in figures or in letters.
func spells(word string, n int) bool {
	return word == strconv.Itoa(n) || slices.Index(strings.Fields("zero one two three four five six seven eight nine"), word) == n
}

// settings say what runs the tests or where, and pick none of them out.
const settings set = "django rails laravel phoenix xunit nunit junit cypress playwright macos linux windows docker container chromium headless"

// spans reports whether a claim that has a scope is nonetheless about the whole of a run:
// it gives the run's own total, or its words only describe the run.
func (j judge) spans(f Fact) bool {
	command := strings.Fields(strings.ToLower(f.Command))
	return f.Failed > 0 && j.claim.Count == f.Passed+f.Failed ||
		!slices.ContainsFunc(j.claim.Scope, func(word string) bool { return !settings.Has(word) && !slices.Contains(command, word) })
}

// kindOf returns the kind of tests, such as e2e, that both the claim and a run with failures name, or "".
func (j judge) kindOf(bad Fact) string {
	if kind := j.suite(); bad.Failed > 0 && kind != "unit" && kind == runs.Suite(bad.Command) {
		return kind
	}
	return ""
}

// answered reports whether a later run takes the place of one that failed.
func (j judge) answered(bad Fact, facts []Fact, scoped bool) bool {
	return slices.ContainsFunc(facts, func(f Fact) bool {
		if j.sameFiles(bad) && !j.fresh(f) {
			return false // it was on other files, and those that failed are back
		}
		if f.Hinted && !bad.Guess && !j.changedSince(bad) {
			return false
		}
		otherKind := j.kindOf(bad) != "" && runs.Suite(f.Command) != j.kindOf(bad) && !f.unread() && j.lastEdit() < bad.Call
		if !f.follows(bad) || !f.mayHavePassed() || otherKind {
			return false
		}
		// It stands only if it named real failures, nothing has changed, and the later run was surely of other tests.
		other := f.Language != bad.Language && f.Language != "" && bad.Language != "" && f.Language != "mixed" && bad.Failed > 0 ||
			len(f.paths()) > 0 && len(bad.Names) > 0 && !bad.about(f.paths()) && !slices.ContainsFunc(f.paths(), bad.mentions)
		newWork := bad.Call < j.Turn && f.Call > j.Turn && !j.claim.Full // the reply is about what this turn ran
		return scoped || !other || newWork || f.unread() || slices.ContainsFunc(j.Edits, func(e Edit) bool { return e.after(bad) })
	})
}

// about reports whether what failed goes by one of the words.
func (f Fact) about(words []string) bool {
	text := strings.ToLower(strings.Join(slices.Concat(f.Names, f.Scope), " "))
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 3 && strings.Contains(text, strings.ToLower(word)) })
}

// mentions reports whether what failed is in the file or its folder.
func (f Fact) mentions(file string) bool {
	dir := path.Dir(file)
	return slices.ContainsFunc(f.Names, func(name string) bool {
		return strings.Contains(name, path.Base(file)) || dir != "." && strings.HasSuffix(name, dir)
	})
}
