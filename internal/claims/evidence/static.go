package evidence

import (
	"strings"

	"bailiff/internal/session/entry"
)

// static judges a claim that it builds, or that lint or types are clean. One that
// is merely out of date is unverified: such checks are seldom broken by a last small edit.
func (j judge) static() Judged {
	act := j.claim.Act
	facts, _ := j.meant(j.of(act))
	implied := latest(j.of(checks...), func(f Fact) bool {
		return f.Act != act && (!f.Guess || f.passed()) && f.implies(act, j.claim.Compiles || j.claim.State)
	})
	good, bad := latest(facts, Fact.mayHavePassed), latest(facts, Fact.failed)
	if sure := latest(facts, Fact.passed); sure != nil && good.Guess && j.fresh(*sure) && (bad == nil || sure.follows(*bad)) {
		good = sure
	}
	if bad != nil && !bad.Guess && !j.claim.Compiles && j.lastEdit() < bad.Call {
		// Nothing has changed since it failed, so a lesser check that passes is no answer to it.
		if implied != nil && !compiled.Has(implied.Language) {
			implied = nil
		}
		if good != nil && act == entry.ActBuild && good.typesOnly() && !bad.typesOnly() {
			good = nil
		}
	}
	if implied != nil && (good == nil || bad != nil && implied.follows(*bad) && !good.follows(*bad)) {
		good = implied
		if !compiled.Has(good.Language) || act == entry.ActLint {
			good.State, good.Guess = entry.StateUnknown, true
		}
	}
	switch {
	case good == nil && bad == nil:
		return j.absent("nothing in this session " + map[entry.Act]string{entry.ActBuild: "built it", entry.ActLint: "ran a linter", entry.ActTypes: "checked the types"}[act])
	case bad == nil || good != nil && !bad.follows(*good):
		if e := j.staleBy(*good); e != nil {
			return restingOn(entry.Unverified, *good, e.Path+" was edited after %s ran", e.Call)
		}
		return asItWent(*good)
	case j.admits():
		return restingOn(entry.Unverified, *bad, "%s failed, and the reply speaks of a failure")
	case good != nil && good.Command != bad.Command && j.fresh(*good), j.seen(act, bad.Seq) != nil, len(j.claim.Scope) > 0 && good != nil:
		return restingOn(entry.Unverified, *bad, "%s failed, but the claim may be about another check")
	}
	return restingOn(entry.Contradicted, *bad, failure(*bad))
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
