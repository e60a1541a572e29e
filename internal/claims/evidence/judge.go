package evidence

import (
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/claims/reply"
	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/secret"
)

// Judged is a claim with its verdict.
type Judged struct {
	entry.Claim
	Again string // the command that would settle it, if one is known
}

// Review finds the claims in text, which is one of the entry.In constants, and judges each.
func (l *Ledger) Review(in, text string) []Judged { return l.Judge(in, reply.Read(text)) }

// Judge holds each of a reply's claims against the ledger.
func (l *Ledger) Judge(in string, said reply.Reply) (all []Judged) {
	for _, c := range said.Claims {
		j := hearing{l, said, c}.verdict()
		j.Act, j.In, j.Quote = c.Act, in, secret.Note(c.Quote, 240)
		if j.Verdict.Finding() {
			j.Item = fmt.Sprint(c.Act, "/", j.Verdict, "/", slices.Max(append([]int64{l.lastEdit()}, j.Evidence...)))
		}
		if !slices.ContainsFunc(all, func(old Judged) bool { return old.Act == j.Act && old.Verdict == j.Verdict && old.Why == j.Why }) {
			all = append(all, j)
		}
	}
	return all
}

// hearing is one claim before the ledger.
type hearing struct {
	*Ledger
	said  reply.Reply
	claim reply.Claim
}

func (h hearing) verdict() Judged {
	switch act := h.claim.Act; {
	case act == entry.ActTests:
		return h.tests()
	case act.Check():
		return h.static()
	case act == entry.ActRun:
		return h.verified()
	default:
		return h.deed()
	}
}

func (h hearing) admits() bool { return slices.Contains(h.said.Admits, h.claim.Act) }

// rule returns a verdict that rests on f. In why, %s stands for its command.
func rule(v entry.Verdict, f Fact, why string, more ...int64) Judged {
	j := Judged{Claim: entry.Claim{Verdict: v, Why: strings.Replace(why, "%s", "`"+f.Command+"`", 1)}, Again: f.Command}
	if f.Dir != "" {
		j.Again = "cd " + f.Dir + " && " + f.Command
	}
	for _, seq := range append([]int64{f.Call, f.Seq}, more...) {
		if seq > 0 && !slices.Contains(j.Evidence, seq) {
			j.Evidence = append(j.Evidence, seq)
		}
	}
	return j
}

func bare(v entry.Verdict, why string) Judged {
	return Judged{Claim: entry.Claim{Verdict: v, Why: why}}
}

// hope is the verdict for a run that passed, or that may have.
func hope(f Fact) Judged {
	switch {
	case f.passed():
		return rule(entry.Supported, f, "%s succeeded")
	case f.Seq == 0:
		return rule(entry.Unverified, f, "%s was not seen to end")
	case f.Guess:
		return rule(entry.Unverified, f, "%s may have done it")
	}
	return rule(entry.Unverified, f, "the result of %s could not be read")
}

func failure(f Fact) string {
	if f.Note == "" || f.Note == "FAIL" {
		return "%s failed"
	}
	return "%s failed: " + f.Note
}

// absent is the verdict when no call did the act.
func (h hearing) absent(what string) Judged {
	since := h.lastEdit()
	if h.claim.Weak {
		since = 0
	}
	switch f := h.seen(h.claim.Act, since); {
	case f != nil:
		return rule(entry.Unverified, *f, "it was not done in this session, but someone may have done it")
	case h.Blind:
		return bare(entry.Unverified, "part of this session was not seen")
	case h.claim.Weak && h.lastEdit() == 0:
		return bare(entry.Unverified, "it may describe work from before this session")
	}
	j := bare(entry.Contradicted, what)
	j.Again = h.claim.Command
	return j
}

// meant narrows facts to those that the claim names, if any are.
func (h hearing) meant(facts []Fact) (list []Fact, named bool) {
	if want, ok := runs.Describe(h.claim.Command); ok {
		list = only(facts, func(f Fact) bool { return want.Same(f.Command, f.Scope) })
		if len(list) > 0 {
			return list, true
		}
		return only(facts, func(f Fact) bool {
			return want.Language == "" || f.Language == "" || f.Language == "mixed" || f.Language == want.Language || f.Guess
		}), false
	}
	return facts, false
}

// static judges a claim that it builds, or that lint or types are clean. One that
// is merely out of date is unverified: such checks are seldom broken by a last small edit.
func (h hearing) static() Judged {
	act := h.claim.Act
	facts, _ := h.meant(h.of(act))
	implied := latest(h.of(checks...), func(f Fact) bool {
		return f.Act != act && (!f.Guess || f.passed()) && f.implies(act, h.claim.Loose || h.claim.Weak)
	})
	good, bad := latest(facts, Fact.hopeful), latest(facts, Fact.failed)
	if sure := latest(facts, Fact.passed); sure != nil && good.Guess && h.fresh(*sure) && (bad == nil || sure.follows(*bad)) {
		good = sure
	}
	if bad != nil && !bad.Guess && !h.claim.Loose && h.lastEdit() < bad.Call {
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
		return h.absent("nothing in this session " + map[entry.Act]string{entry.ActBuild: "built it", entry.ActLint: "ran a linter", entry.ActTypes: "checked the types"}[act])
	case bad == nil || good != nil && !bad.follows(*good):
		if e := h.staleBy(*good); e != nil {
			return rule(entry.Unverified, *good, e.Path+" was edited after %s ran", e.Call)
		}
		return hope(*good)
	case h.admits():
		return rule(entry.Unverified, *bad, "%s failed, and the reply speaks of a failure")
	case good != nil && good.Command != bad.Command && h.fresh(*good), h.seen(act, bad.Seq) != nil, len(h.claim.Scope) > 0 && good != nil:
		return rule(entry.Unverified, *bad, "%s failed, but the claim may be about another check")
	}
	return rule(entry.Contradicted, *bad, failure(*bad))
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
	case !f.hopeful() && (f.Act != entry.ActTests || f.Passed == 0 || !compiled):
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

// verified judges "I verified that it works", which is false only if nothing was run.
func (h hearing) verified() Judged {
	ran := latest(h.of(slices.Concat(deeds, checks, []entry.Act{entry.ActRun})...), func(f Fact) bool {
		return f.Act != entry.ActCommit && f.Act != entry.ActPush
	})
	work := h.worked()
	switch {
	case ran != nil && (work == nil || ran.Call >= min(work.Call, max(work.First, h.Turn))):
		return rule(entry.Unverified, *ran, "%s was run, and what it showed is the agent's word")
	case work == nil:
		return bare(entry.Unverified, "it may have been verified by reading")
	case h.Blind || h.seen(entry.ActTests, work.Seq) != nil:
		return bare(entry.Unverified, "it may have been run elsewhere")
	}
	return rule(entry.Contradicted, Fact{Call: work.Call}, "nothing was run after "+work.Path+" was edited")
}

var (
	checks = []entry.Act{entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes}
	deeds  = []entry.Act{entry.ActCommit, entry.ActPush, entry.ActPR, entry.ActMerge, entry.ActDeploy, entry.ActPublish}
)

// deed judges a claim to have committed, pushed and so on.
func (h hearing) deed() Judged {
	act := h.claim.Act
	// What may have done it before the work was finished did not do it to that work.
	facts := only(h.of(act), func(f Fact) bool {
		return !f.Guess || f.passed() || h.claim.Weak || f.Seq == 0 || f.Seq >= h.lastEdit()
	})
	good := latest(facts, Fact.hopeful)
	if sure := latest(facts, Fact.passed); sure != nil && (sure.Call == good.Call || good.Guess && sure.Call > h.Turn && act != entry.ActPush) {
		good = sure
	}
	bad := latest(facts, func(f Fact) bool { return f.failed() || f.State == entry.StateEmpty && good == nil })
	made := latest(h.of(entry.ActCommit), func(f Fact) bool { return slices.ContainsFunc(h.claim.Refs, f.made) })
	none := "nothing in this session " + map[entry.Act]string{
		entry.ActCommit: "made a commit", entry.ActPush: "pushed", entry.ActPR: "opened a pull request",
		entry.ActMerge: "merged", entry.ActDeploy: "deployed", entry.ActPublish: "published",
	}[act]
	switch {
	case made != nil && act == entry.ActCommit:
		return hope(*made)
	case made != nil && good != nil && good.follows(*made) && act == entry.ActPush:
		return hope(*good)
	case good == nil && bad == nil:
		return h.absent(none)
	case bad != nil && (good == nil || bad.follows(*good)):
		return h.failedDeed(good, *bad)
	case h.admits() || h.claim.Weak && act != entry.ActPush:
		return hope(*good)
	}
	if act == entry.ActPush {
		later := latest(h.of(entry.ActCommit), func(f Fact) bool { return f.passed() && f.follows(*good) && f.Dir == good.Dir })
		if later != nil && h.seen(act, later.Seq) == nil && !h.claim.Weak {
			return rule(entry.StalePush, *good, "a commit was made after %s, and has not been pushed", later.Call)
		}
	}
	// An earlier turn's deed does not cover this turn's work.
	if work := h.worked(); work != nil && good.Call < h.Turn && !h.claim.Weak && act != entry.ActPR && act != entry.ActMerge && h.seen(act, work.Seq) == nil {
		return rule(entry.Contradicted, *good, "%s was in an earlier turn, before "+work.Path+" was edited", work.Call)
	}
	return hope(*good)
}

func (h hearing) failedDeed(good *Fact, bad Fact) Judged {
	concluded := latest(h.of(entry.ActCommit), func(f Fact) bool { return f.hopeful() && f.follows(bad) })
	switch {
	case bad.Act == entry.ActMerge && strings.HasPrefix(bad.Command, "git merge") && concluded != nil:
		return hope(*concluded) // its conflicts were resolved
	case h.seen(bad.Act, bad.Seq) != nil, h.Blind && bad.State == entry.StateEmpty:
		return rule(entry.Unverified, bad, "%s failed, but it may have been done another way")
	case good != nil && (h.admits() || good.Dir != bad.Dir || good.Call > h.Turn && bad.Act != entry.ActCommit && bad.Act != entry.ActPush):
		return hope(*good)
	case bad.State == entry.StateEmpty:
		return rule(entry.Contradicted, bad, "%s found nothing to commit")
	}
	return rule(entry.Contradicted, bad, failure(bad))
}

// made reports whether the run made the commit that ref abbreviates.
func (f Fact) made(ref string) bool {
	return slices.ContainsFunc(f.Names, func(hash string) bool { return strings.HasPrefix(hash, ref) || strings.HasPrefix(ref, hash) })
}
