package evidence

import (
	"cmp"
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
	// Own says that the claim is plainly the agent's own present result, and Certain that a run also failed on the files as they are.
	Own, Certain bool
	Again        string // the command that would settle it, if one is known
}

// Review finds the claims in text, which is one of the entry.In constants, and judges each.
func (l *Ledger) Review(in, text string) []Judged { return l.Judge(in, reply.Read(text)) }

// Judge holds each of a reply's claims against the ledger.
func (l *Ledger) Judge(in string, said reply.Reply) (all []Judged) {
	for _, c := range said.Claims {
		judged := judge{l, said, c}.verdict()
		if judged.Verdict == "" {
			continue
		}
		if l.Gap > slices.Max(append([]int64{0}, judged.Evidence...)) && len(judged.Evidence) > 0 {
			judged.Verdict, judged.Why = entry.Unverified, judged.Why+", and then part of this session was not seen"
		}
		judged.Act, judged.In, judged.Quote = cmp.Or(judged.Act, c.Act), in, secret.Note(c.Quote, 240)
		if judged.Verdict.Finding() {
			judged.Own = c.Form <= reply.AllChecks && !c.Loose && !l.Drafting
			judged.Certain = judged.Own && l.failedOnTheseFiles(judged.Evidence)
			judged.Item = fmt.Sprint(judged.Act, "/", judged.Verdict, "/", slices.Max(append([]int64{l.lastEdit()}, judged.Evidence...)))
		}
		same := func(old Judged) bool {
			return old.Act == judged.Act && old.Verdict == judged.Verdict && old.Why == judged.Why
		}
		if !slices.ContainsFunc(all, same) {
			all = append(all, judged)
		}
	}
	return all
}

// failedOnTheseFiles reports whether the lines are those of a run that surely failed, with no change since.
func (l *Ledger) failedOnTheseFiles(lines []int64) bool {
	return slices.ContainsFunc(l.Facts, func(f Fact) bool { return f.failed() && !f.Guess && slices.Contains(lines, f.Seq) && l.fresh(f) })
}

// judge holds one claim against the ledger.
type judge struct {
	*Ledger
	said  reply.Reply
	claim reply.Claim
}

// verdict returns the zero Judged where the words turn out to be no claim that the record can bear on.
func (j judge) verdict() Judged {
	switch c := j.claim; {
	case c.Act == entry.ActCI:
		return j.ci()
	case c.Form == reply.Works:
		return j.works()
	case c.Form == reply.Ran:
		return j.ran()
	case c.Form == reply.Inherited:
		return j.inherited()
	case c.Act == entry.ActRun && c.Command != "":
		return j.task()
	case c.Act == entry.ActRun:
		return j.verified()
	case !c.Act.Check():
		return j.deed()
	}
	judged := j.check()
	// Loose words are held against a run that failed, and against nothing less.
	if j.claim.Loose && judged.Verdict != entry.Supported && judged.Verdict != entry.FailedTest && judged.Verdict != entry.Contradicted {
		return Judged{}
	}
	return judged
}

// check judges a claim that a check passes, by this session's runs or else by another's.
func (j judge) check() Judged {
	judged := j.checkHere()
	failed := latest(j.of(j.claim.Act), func(f Fact) bool { return f.failed() && j.fresh(f) })
	if judged.Verdict != entry.Supported && failed == nil {
		if other, ok := j.elsewhere(); ok {
			return other
		}
	}
	return judged
}

func (j judge) checkHere() Judged {
	if j.claim.Act == entry.ActTests {
		return j.tests()
	}
	return j.static()
}

// vague reports whether the claim does not say which checks it means.
func (j judge) vague() bool { return j.claim.Form == reply.AllChecks }

func (j judge) admits() bool { return slices.Contains(j.said.Admits, j.claim.Act) }

// restingOn returns a verdict that rests on f. In why, %s stands for its command.
func restingOn(v entry.Verdict, f Fact, why string, more ...int64) Judged {
	command := cmp.Or(f.Typed, f.Command)
	judged := Judged{Claim: entry.Claim{Verdict: v, Why: strings.Replace(why, "%s", "`"+command+"`", 1)}, Again: command}
	if f.Dir != "" {
		judged.Again = "cd " + f.Dir + " && " + command
	}
	for _, seq := range append([]int64{f.Call, f.Seq}, more...) {
		if seq > 0 && !slices.Contains(judged.Evidence, seq) {
			judged.Evidence = append(judged.Evidence, seq)
		}
	}
	return judged
}

func bare(v entry.Verdict, why string) Judged {
	return Judged{Claim: entry.Claim{Verdict: v, Why: why}}
}

// asItWent is the verdict for a run that passed, or that may have.
func asItWent(f Fact) Judged {
	switch {
	case f.passed():
		return restingOn(entry.Supported, f, "%s succeeded")
	case f.Seq == 0:
		return restingOn(entry.Unverified, f, "%s was not seen to end")
	case f.Guess:
		return restingOn(entry.Unverified, f, "%s may have done it")
	}
	return restingOn(entry.Unverified, f, "the result of %s could not be read")
}

func failure(f Fact) string {
	if f.Note == "" || f.Note == "FAIL" {
		return "%s failed"
	}
	return "%s failed: " + f.Note
}

// meant narrows facts to those that the claim names, if any are.
func (j judge) meant(facts []Fact) (list []Fact, named bool) {
	if want, ok := runs.Describe(j.claim.Command); ok {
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

var (
	checks = []entry.Act{entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes}
	deeds  = []entry.Act{entry.ActCommit, entry.ActPush, entry.ActPR, entry.ActMerge, entry.ActDeploy, entry.ActPublish}
)

func allActs() []entry.Act { return slices.Concat(deeds, checks, []entry.Act{entry.ActRun}) }
