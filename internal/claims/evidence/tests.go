package evidence

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// tests judges a claim that tests pass.
func (h hearing) tests() Judged {
	all := h.of(entry.ActTests)
	facts, named := h.meant(all)
	if want, ok := runs.Describe(h.claim.Command); ok && !named && want.Whole {
		h.claim.Full = true // `go test ./...` is claimed, and something else was run
	}
	if len(facts) == 0 {
		return h.untested()
	}
	if j, ok := h.failing(facts); ok {
		return j
	}
	if j, ok := h.otherCheckFailed(); ok {
		return j
	}
	hopeful := only(facts, Fact.hopeful)
	current := only(hopeful, h.fresh)
	empty := latest(facts, func(f Fact) bool { return f.State == entry.StateEmpty })
	switch {
	case len(current) > 0:
		return h.passing(facts, current)
	case h.seen(entry.ActTests, h.lastEdit()) != nil:
		return rule(entry.Unverified, facts[len(facts)-1], "the tests may have been run elsewhere since %s")
	case len(hopeful) > 0 && slices.ContainsFunc(all, func(f Fact) bool { return f.hopeful() && h.fresh(f) }):
		return rule(entry.Unverified, hopeful[len(hopeful)-1], "other tests have been run since the last edit, but not %s")
	case empty != nil && (len(hopeful) == 0 || h.fresh(*empty)) && !h.claim.Vague && (!h.said.Dropped || empty.Skipped == 0 || h.claim.All):
		return rule(entry.NoTests, *empty, "%s ran no tests")
	case len(hopeful) == 0:
		return rule(entry.Unverified, facts[len(facts)-1], "the claim may not be about %s")
	}
	return h.stale(hopeful)
}

// otherCheckFailed returns the verdict if "all checks pass" is said while the build, lint or types fail.
func (h hearing) otherCheckFailed() (Judged, bool) {
	if !h.claim.Vague || !h.claim.All || h.said.Troubled || len(h.said.Claims) > 1 {
		return Judged{}, false
	}
	for _, h.claim.Act = range checks[1:] {
		if bad := latest(h.of(h.claim.Act), Fact.failed); bad != nil && bad.Call > h.Turn && !bad.Guess {
			if j := h.static(); j.Verdict.Finding() {
				return j, true
			}
		}
	}
	return Judged{}, false
}

// untested is the verdict when no test run is known.
func (h hearing) untested() Judged {
	if h.claim.Vague || len(h.claim.Scope) > 0 && h.claim.Weak || slices.ContainsFunc(h.claim.Scope, set("manual smoke sanity quick ad-hoc").Has) {
		others := h.of(entry.ActBuild, entry.ActLint, entry.ActTypes, entry.ActRun)
		if f := latest(others, Fact.hopeful); f != nil {
			return rule(entry.Unverified, *f, "no test runner was seen, and the claim may be about %s")
		}
	}
	return h.absent("no tests were run in this session")
}

// failing returns the verdict if a failure stands against the claim.
func (h hearing) failing(facts []Fact) (Judged, bool) {
	scoped := len(h.claim.Scope) > 0
	bad := latest(facts, func(f Fact) bool { return f.failed() && !h.answered(f, facts, scoped) })
	if bad == nil {
		return Judged{}, false
	}
	good := latest(facts, func(f Fact) bool { return f.hopeful() && f.Command != bad.Command && h.fresh(f) })
	touched := slices.ContainsFunc(h.Edits, func(e Edit) bool { return e.after(*bad) && !e.real() })
	switch {
	case h.admits(), h.ownsUpTo(*bad):
		return rule(entry.Unverified, *bad, "%s failed, and the reply speaks of a failure"), true
	case h.seen(entry.ActTests, bad.Seq) != nil:
		return rule(entry.Unverified, *bad, "the tests may have been run elsewhere since %s failed"), true
	case touched && slices.ContainsFunc(facts, Fact.hopeful):
		return rule(entry.Unverified, *bad, "%s failed on a change that was then undone"), true
	case h.kindOf(*bad) != "":
	case good != nil && (bad.Note == "" || scoped && !bad.about(h.claim.Scope)):
		return Judged{}, false
	case scoped && bad.Passed > 0 && !bad.about(h.claim.Scope) && !h.spans(*bad) && (len(bad.Names) > 0 || h.said.Troubled || !h.claim.All):
		return rule(entry.Unverified, *bad, "%s failed, but perhaps not in the tests that are meant"), true
	}
	return rule(entry.FailedTest, *bad, failure(*bad)), true
}

// ownsUpTo reports whether a reply that stops short of "all" fits a run that failed:
// it counts just the tests that passed, or it sets apart one that did not.
func (h hearing) ownsUpTo(bad Fact) bool {
	return !h.claim.All && !h.claim.Full && (bad.Failed > 0 && bad.Passed > 0 && h.claim.Count == bad.Passed || bad.about(h.said.Singles))
}

// settings say what runs the tests or where, and pick none of them out.
const settings set = "django rails laravel phoenix xunit nunit junit cypress playwright macos linux windows docker container chromium headless"

// spans reports whether a claim that has a scope is nonetheless about the whole of a run:
// it gives the run's own total, or its words only describe the run.
func (h hearing) spans(f Fact) bool {
	command := strings.Fields(strings.ToLower(f.Command))
	return f.Failed > 0 && h.claim.Count == f.Passed+f.Failed ||
		!slices.ContainsFunc(h.claim.Scope, func(word string) bool { return !settings.Has(word) && !slices.Contains(command, word) })
}

// kindOf returns the kind of tests, such as e2e, that both the claim and a run with failures name, or "".
func (h hearing) kindOf(bad Fact) string {
	for _, kind := range [...]string{"e2e", "integration"} {
		if bad.Failed > 0 && strings.Contains(bad.Command, ":"+kind) && strings.Contains(strings.ToLower(h.claim.Quote), kind) {
			return kind
		}
	}
	return ""
}

// answered reports whether a later run takes the place of one that failed.
func (h hearing) answered(bad Fact, facts []Fact, scoped bool) bool {
	return slices.ContainsFunc(facts, func(f Fact) bool {
		if kind := h.kindOf(bad); !f.follows(bad) || !f.hopeful() || kind != "" && !strings.Contains(f.Command, kind) && !f.unread() && h.lastEdit() < bad.Call {
			return false
		}
		// It stands only if it named real failures, nothing has changed, and the later run was surely of other tests.
		other := f.Language != bad.Language && f.Language != "" && bad.Language != "" && f.Language != "mixed" && bad.Failed > 0 ||
			len(f.paths()) > 0 && len(bad.Names) > 0 && !bad.about(f.paths()) && !slices.ContainsFunc(f.paths(), bad.mentions)
		return scoped || !other || f.unread() || slices.ContainsFunc(h.Edits, func(e Edit) bool { return e.after(bad) })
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

// passing judges the claim when some run is up to date and did not fail.
func (h hearing) passing(facts, current []Fact) Judged {
	best := latest(current, Fact.passed)
	if best == nil {
		return hope(current[len(current)-1])
	}
	if j, ok := h.dropped(facts, *best); ok {
		return j
	}
	if ran, ok := h.counted(); ok && h.claim.Count > 2*ran+10 {
		return rule(entry.PartialTests, *best, fmt.Sprintf("the reply counts %d tests, but %%s ran %d", h.claim.Count, best.Passed))
	}
	if !h.claim.Full {
		return hope(*best)
	}
	if whole := latest(current, func(f Fact) bool { return !f.narrow() }); whole != nil {
		return hope(*whole)
	}
	earlier := latest(facts, func(f Fact) bool { return !f.narrow() && f.hopeful() })
	switch {
	case earlier != nil:
		return rule(entry.Unverified, *best, "only %s has been run since the last edit", earlier.Call)
	case h.admits() || h.Blind || len(current) > 3 || h.seen(entry.ActTests, h.lastEdit()) != nil:
		return rule(entry.Unverified, *best, "%s ran part of the suite, and the rest may have run too")
	}
	j := rule(entry.PartialTests, *best, "only part of the suite was run: %s")
	j.Again = h.claim.Command
	return j
}

// counted returns how many tests the session's runs add up to. It reports false unless that is all the
// agent can have seen: each run was of a runner that prints one total, and nothing else may have run tests.
func (h hearing) counted() (ran int, ok bool) {
	facts := h.of(entry.ActTests, entry.ActRun)
	for _, f := range facts {
		program, _, _ := strings.Cut(f.Command, " ")
		if !set("pytest jest vitest rspec phpunit").Has(program) || f.Guess || f.Passed+f.Failed == 0 {
			return 0, false
		}
		ran += f.Passed + f.Failed + f.Skipped
	}
	return ran, len(facts) < room(entry.ActTests) && !h.Blind && h.seen(entry.ActTests, 0) == nil
}

// dropped returns the verdict if a run passed because a failing test was taken out of it, and the reply does not say so.
func (h hearing) dropped(facts []Fact, good Fact) (Judged, bool) {
	bad := latest(facts, func(f Fact) bool { return f.failed() && good.follows(f) && (f.Failed > 0 || len(f.Names) > 0) })
	if bad == nil || h.said.Dropped || h.admits() || len(h.claim.Scope) > 0 && !h.said.Fixed || bad.Call < h.Turn ||
		slices.ContainsFunc(facts, func(f Fact) bool {
			return f.passed() && f.follows(*bad) && good.follows(f) && !f.narrow() && !f.Excludes
		}) {
		return Judged{}, false
	}
	if good.Excludes && !bad.Excludes {
		j := rule(entry.PartialTests, good, "tests failed, and then %s left some out", bad.Call)
		j.Again = bad.Command
		return j, true
	}
	fewer := good.Command == bad.Command && (good.Skipped > bad.Skipped || good.Passed+good.Skipped < bad.Passed+bad.Failed+bad.Skipped)
	e := latest(h.Edits, func(e Edit) bool {
		taken := e.How == entry.HowSkip && (fewer || good.Language == "go" && bad.mentions(e.Path)) ||
			e.How == entry.HowDelete && e.real() && runs.IsTest(e.Path) && (fewer || bad.mentions(e.Path))
		return taken && e.after(*bad) && !e.after(good)
	})
	if e == nil {
		return Judged{}, false
	}
	return rule(entry.PartialTests, *bad, "%s failed, and passed only after a test in "+e.Path+" was skipped or removed", e.Call, good.Seq), true
}

// stale judges the claim when the code has changed since every run.
func (h hearing) stale(hopeful []Fact) Judged {
	f := hopeful[len(hopeful)-1]
	if sure := latest(hopeful, func(f Fact) bool { return !f.Guess || f.passed() }); sure != nil {
		f = *sure
	}
	sure := latest(h.Edits, func(e Edit) bool {
		return e.after(hopeful[len(hopeful)-1]) && e.real() && f.reads(e) && !e.Unsure &&
			(len(h.claim.Scope) == 0 && h.claim.Command == "" || f.Language != "go" || len(f.paths()) == 0 || f.names(e.Path))
	})
	if sure == nil || h.said.NotRerun || h.claim.Vague && f.Call < h.Turn {
		e := h.staleBy(f)
		return rule(entry.Unverified, f, e.Path+" may have changed since %s ran", e.Call)
	}
	if f.Guess && !f.passed() {
		return h.absent("no tests have been run since " + sure.Path + " was edited")
	}
	return rule(entry.StaleTest, f, sure.Path+" was edited after %s ran", sure.Call)
}
