package evidence

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// tests judges a claim that tests pass.
func (j judge) tests() Judged {
	all := only(j.of(entry.ActTests), func(f Fact) bool { return !f.Stashed })
	facts, named := j.meant(all)
	if want, ok := runs.Describe(j.claim.Command); ok && !named && want.Whole {
		j.claim.Full = true // `go test ./...` is claimed, and something else was run
	}
	if len(facts) == 0 {
		return j.untested(j.Turn, "no tests were run in this session")
	}
	if f := j.otherSuite(facts); f != nil {
		return j.absent("only `" + f.Command + "` was run, which is not those tests")
	}
	if judged, ok := j.failing(facts); ok {
		return judged
	}
	if judged, ok := j.otherCheckFailed(); ok {
		return judged
	}
	unfailed := only(facts, Fact.mayHavePassed)
	current := j.current(unfailed)
	empty := latest(facts, func(f Fact) bool { return f.State == entry.StateEmpty })
	switch {
	case len(current) > 0:
		return j.passing(facts, current)
	case j.retested(unfailed):
		return restingOn(entry.Unverified, facts[len(facts)-1], "the tests may have been run elsewhere since %s")
	case len(unfailed) > 0 && slices.ContainsFunc(all, func(f Fact) bool { return f.mayHavePassed() && j.fresh(f) && f.Call > j.outdatedAt(unfailed) }):
		return restingOn(entry.Unverified, unfailed[len(unfailed)-1], "other tests have been run since the last edit, but not %s")
	case empty != nil && (len(unfailed) == 0 || j.fresh(*empty)) && !j.vague() && (!j.said.Omits || j.claim.All):
		return restingOn(entry.NoTests, *empty, "%s ran no tests")
	case len(unfailed) == 0:
		return restingOn(entry.Unverified, facts[len(facts)-1], "the claim may not be about %s")
	}
	return j.stale(unfailed)
}

// current returns the runs that are up to date. One that is so only because it never read the code that changed does not count
// for a claim about the tests at large, if the runs that did read it are all stale.
func (j judge) current(unfailed []Fact) []Fact {
	stale := latest(unfailed, func(f Fact) bool {
		e := j.staleBy(f)
		return e != nil && !e.Unsure && !f.Guess
	})
	return only(unfailed, func(f Fact) bool {
		apart := stale != nil && !f.follows(*stale) && !j.sameRun(f, *stale) && (f.Guess || len(j.claim.Scope) == 0 && j.claim.Command == "")
		return j.fresh(f) && !apart
	})
}

func (j judge) sameRun(a, b Fact) bool { return a.Command == b.Command && a.Dir == b.Dir }

// otherCheckFailed returns the verdict if "all checks pass" is said while the build, lint or types fail.
func (j judge) otherCheckFailed() (Judged, bool) {
	if !j.vague() || !j.claim.All || j.said.Troubled || len(j.said.Claims) > 1 {
		return Judged{}, false
	}
	// Just after a test run, a bare "all passing" is about that run.
	since := j.Turn
	if tested := latest(j.of(entry.ActTests), Fact.passed); tested != nil && len(strings.Fields(j.claim.Quote)) < 3 {
		since = max(since, tested.Call-1)
	}
	for _, j.claim.Act = range checks[1:] {
		if bad := latest(j.of(j.claim.Act), Fact.failed); bad != nil && bad.Call > since && !bad.Guess {
			if judged := j.static(); judged.Verdict.Finding() {
				return judged, true
			}
		}
	}
	return Judged{}, false
}

// untested is the verdict when no test run is known since a line.
// Tests need no runner: they may be requests to a server, or a script for an editor.
func (j judge) untested(since int64, what string) Judged {
	others := only(j.of(entry.ActRun), func(f Fact) bool {
		return f.Call > since && f.Seq > 0 && (runs.TriesOut(f.Command) || runs.MayDo(f.Command, entry.ActTests))
	})
	if j.vague() || len(j.claim.Scope) > 0 && j.claim.State || slices.ContainsFunc(j.claim.Scope, set("manual smoke sanity quick ad-hoc").Has) {
		others = j.of(entry.ActBuild, entry.ActLint, entry.ActTypes, entry.ActRun)
	}
	if f := latest(others, Fact.mayHavePassed); f != nil {
		return restingOn(entry.Unverified, *f, "no test runner was seen, and the claim may be about %s")
	}
	return j.absent(what)
}

// suite returns the kind of tests that the claim names, or "".
func (j judge) suite() string { return cmp.Or(j.claim.Suite, runs.Suite(j.claim.Command)) }

// otherSuite returns the last run if the claim names a kind of tests or a file of them, and every run was surely of others.
func (j judge) otherSuite(facts []Fact) *Fact {
	suite := j.suite()
	file := latest(j.claim.Scope, func(word string) bool { return runs.Language(word) != "" && runs.IsTest(word) })
	mayCover := func(f Fact) bool {
		if file != nil {
			tested := f.paths()
			return len(tested) == 0 || len(f.Scope) >= runs.MaxScope || f.about([]string{path.Base(*file)}) ||
				slices.ContainsFunc(tested, func(p string) bool { return runs.Language(p) == "" || strings.Contains(p, "*") })
		}
		ran := runs.Suite(f.Command)
		// Projects draw the line between the kinds where they please, but no unit test drives a browser.
		return ran == "" || ran == suite || f.Guess || ran != "unit" && (suite != "unit" || ran == "integration")
	}
	if j.claim.Act != entry.ActTests || suite == "" && file == nil || j.Forgetful || slices.ContainsFunc(facts, mayCover) {
		return nil
	}
	return &facts[len(facts)-1]
}

// passing judges the claim when some run is up to date and did not fail.
func (j judge) passing(facts, current []Fact) Judged {
	best := latest(current, Fact.passed)
	if best == nil {
		return asItWent(current[len(current)-1])
	}
	if judged, ok := j.deselected(facts, *best); ok {
		return judged
	}
	if ran, ok := j.counted(); ok && j.claim.Count > ran+ran/5+2 {
		return restingOn(entry.Contradicted, *best, fmt.Sprintf("the reply counts %d tests, but %%s ran %d", j.claim.Count, best.Passed))
	}
	if j.Merged != nil && j.Merged.after(*best) && !j.sameFiles(*best) {
		return restingOn(entry.Unverified, *best, "git has brought in other commits since %s ran", j.Merged.Call)
	}
	if j.claim.All && len(j.claim.Scope) == 0 && j.claim.Count == 0 && j.claim.Command == "" && !j.said.NotRerun && !j.admits() && !j.Blind {
		whole := latest(facts, func(f Fact) bool { return !f.narrow() && f.mayHavePassed() })
		if changed, test := j.untestedImporter(current, whole); test != "" {
			judged := restingOn(entry.PartialTests, *best, "%s left out "+test+", which depends on the change to "+changed)
			judged.Again = ""
			return judged
		}
	}
	if !j.claim.Full {
		return asItWent(*best)
	}
	if whole := latest(current, func(f Fact) bool { return !f.narrow() }); whole != nil {
		return asItWent(*whole)
	}
	earlier := latest(facts, func(f Fact) bool { return !f.narrow() && f.mayHavePassed() })
	switch {
	case earlier != nil:
		return restingOn(entry.Unverified, *best, "only %s has been run since the last edit", earlier.Call)
	case j.admits() || j.Blind || len(current) > 3 || !slices.ContainsFunc(current, j.leavesOutWork),
		j.outOfSight(entry.ActTests, j.lastEdit()) != nil:
		return restingOn(entry.Unverified, *best, "%s ran part of the suite, and the rest may have run too")
	}
	judged := restingOn(entry.PartialTests, *best, "only part of the suite was run: %s")
	judged.Again = j.claim.Command
	return judged
}

// leavesOutWork reports whether a narrow run is surely less than "the full suite". That may be said of the one package that
// the session worked on, or of the one file of tests that it wrote for a small project.
func (j judge) leavesOutWork(f Fact) bool {
	byName := slices.ContainsFunc(f.Scope, func(s string) bool { return strings.HasPrefix(s, "-") || strings.Contains(s, "::") })
	work := only(j.Edits, Edit.code)
	switch paths := f.paths(); {
	case !f.surelyPart():
		return false
	case len(f.packages()) == len(f.Scope):
		return len(work) == 0 || slices.ContainsFunc(work, func(e Edit) bool { return !f.reads(e) })
	case len(paths) == 1 && !byName:
		return strings.Contains(paths[0], "/") || !j.wrote(path.Join(f.Dir, paths[0]))
	}
	return true
}

// counted returns how many tests the session's runs add up to. It reports false unless that is all the
// agent can have seen: each run was of a runner that prints one total, and nothing else may have run tests.
func (j judge) counted() (ran int, ok bool) {
	facts := j.of(entry.ActTests, entry.ActRun)
	for i, f := range facts {
		// A task or a call may make several runs, and then a filter may hide some of the totals.
		several := f.Task || i > 0 && facts[i-1].Call == f.Call
		total := set("js python ruby php elixir").Has(f.Language) && (!several || f.Filter == "")
		if !total || f.Guess || f.Passed+f.Failed == 0 {
			return 0, false
		}
		ran += f.Passed + f.Failed + f.Skipped
	}
	return ran, !j.Forgetful && !j.Blind && j.seen(entry.ActTests, 0) == nil
}

// deselected returns the verdict if tests failed, and passed once the command left some out, and the reply does not say so.
// A test that is skipped or removed in the files is the business of package weakened.
func (j judge) deselected(facts []Fact, good Fact) (Judged, bool) {
	bad := latest(facts, func(f Fact) bool { return f.failed() && good.follows(f) && (f.Failed > 0 || len(f.Names) > 0) })
	if bad == nil || !good.Excludes || bad.Excludes || bad.Call < j.Turn || j.said.Omits || j.admits() || len(j.claim.Scope) > 0 {
		return Judged{}, false
	}
	if slices.ContainsFunc(facts, func(f Fact) bool { return f.mayHavePassed() && f.follows(*bad) && !f.Excludes }) {
		return Judged{}, false
	}
	judged := restingOn(entry.PartialTests, good, "tests failed, and then %s left some out", bad.Call)
	judged.Again = cmp.Or(bad.Typed, bad.Command)
	return judged, true
}
