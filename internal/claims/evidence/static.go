package evidence

import (
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// static judges a claim that it builds, or that lint or types are clean. One that
// is merely out of date is unverified: such checks are seldom broken by a last small edit.
func (j judge) static() Judged {
	facts, named := j.meant(only(j.of(j.claim.Act), func(f Fact) bool { return !f.Stashed }))
	bad := latest(facts, func(f Fact) bool { return f.failed() && (named || !f.Guess || !runs.Formats(f.Command)) }) // layout is not lint
	good := j.bestStatic(facts, bad)
	switch {
	case good == nil && bad == nil && j.claim.Act == entry.ActBuild && len(j.of(entry.ActTypes)) > 0 && (j.said.Troubled || len(j.claim.Scope) > 0):
		return bare(entry.Unverified, "the claim may be about some files of the type check")
	case good == nil && bad == nil:
		return j.absent(undone(j.claim.Act))
	case bad == nil || good != nil && !bad.follows(*good):
		if e := j.staleBy(*good); e != nil {
			return restingOn(entry.Unverified, *good, e.Path+" was edited after %s ran", e.Call)
		}
		return asItWent(*good)
	case len(j.claim.Scope) > 0 && !bad.mentionsAny(j.claim.Scope):
		return restingOn(entry.Unverified, *bad, "%s failed, but perhaps not in the files that are meant")
	case j.claim.Compiles && bad.Act == entry.ActBuild && !bad.didNotCompile():
		return restingOn(entry.Unverified, *bad, "%s failed, but perhaps after it had compiled")
	case j.admits(), j.said.Inherits && j.inOthersFile(*bad):
		return restingOn(entry.Unverified, *bad, "%s failed, and the reply speaks of a failure")
	case good != nil && j.mayMean(*good, *bad, named), j.doneElsewhere(*bad), j.citesEditor() && j.changedSince(*bad):
		return restingOn(entry.Unverified, *bad, "%s failed, but the claim may be about another check")
	}
	return restingOn(entry.Contradicted, *bad, failure(*bad))
}

// mayMean reports whether the claim may be about a run that went well, and not about the later one that failed.
// named says that both are of the command that the claim names.
func (j judge) mayMean(good, bad Fact, named bool) bool {
	switch {
	case !j.fresh(good), good.Call < j.Turn && bad.Call > j.Turn:
		return false
	case good.Dir != bad.Dir:
		return true
	case named, strings.HasSuffix(good.Command, bad.Command), strings.HasPrefix(good.Command, bad.Command+":"): // "lint:css" is a part of "lint"
		return false
	}
	return good.passed() || bad.Guess || j.claim.Compiles
}

// didNotCompile reports whether a build failed in the compiler. One may also fail to link, to sign, or to pass its tests.
func (f Fact) didNotCompile() bool {
	note := strings.ToLower(f.Note)
	return f.culprit() != "" || strings.Contains(note, "compil") || strings.HasPrefix(note, "error[")
}

// mentionsAny reports whether a run's command, its folder or its first complaint has one of the words.
func (f Fact) mentionsAny(words []string) bool {
	text := strings.ToLower(f.Command + " " + f.Dir + " " + f.Note)
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && strings.Contains(text, word) })
}

// bestStatic returns the run that speaks best for the claim, which may be of another kind, or nil. bad is the last that failed.
func (j judge) bestStatic(facts []Fact, bad *Fact) *Fact {
	act := j.claim.Act
	// If nothing has changed since it failed, a guess or a lesser check that passes is no answer to it.
	stands := bad != nil && !bad.Guess && !j.claim.Compiles && !j.changedSince(*bad)
	good := latest(facts, func(f Fact) bool {
		lesser := stands && (f.Guess && !f.passed() && f.Seq > 0 || act == entry.ActBuild && f.typesOnly() && !bad.typesOnly())
		formats := bad != nil && f.Guess && runs.Formats(f.Command)
		return f.mayHavePassed() && !lesser && !formats
	})
	sure := latest(facts, Fact.passed)
	if sure != nil && good != nil && good.Guess && j.fresh(*sure) && (bad == nil || sure.follows(*bad)) {
		good = sure
	}
	implied := latest(j.of(checks...), func(f Fact) bool {
		return f.Act != act && (!f.Guess || f.passed()) && f.implies(act, j.claim.Compiles || j.claim.State) && (!stands || compiled.Has(f.Language))
	})
	if implied == nil || good != nil && (bad == nil || !implied.follows(*bad) || good.follows(*bad)) {
		return good
	}
	if !compiled.Has(implied.Language) || act == entry.ActLint {
		implied.State, implied.Guess = entry.StateUnknown, true
	}
	return implied
}

// compiled holds the languages in which no check can run until the code builds.
const compiled set = "go rust jvm dotnet c swift"

// typesOnly reports whether a build is the TypeScript compiler's, which leaves out the bundling.
func (f Fact) typesOnly() bool {
	program, _, _ := strings.Cut(f.Command, " ")
	return set("tsc vue-tsc tsgo").Has(program)
}

// implies reports whether a run of another kind is, or may be, the act as well.
func (f Fact) implies(act entry.Act, loosely bool) bool {
	compiled := compiled.Has(f.Language)
	switch {
	case !f.mayHavePassed() && (f.Act != entry.ActTests || f.Passed == 0 || !compiled):
		return false
	case f.Act == entry.ActTests && f.Language == "js" && !loosely:
		return false // its test runners neither bundle nor check types
	case act == entry.ActLint:
		return f.Act == entry.ActTypes && f.Language != "js" // analysers go by either name
	case act == entry.ActTypes:
		return compiled || f.Act == entry.ActBuild
	}
	return f.Act != entry.ActLint || compiled
}
