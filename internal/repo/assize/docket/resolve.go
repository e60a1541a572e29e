package docket

import (
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo/ledger"
)

// The types of claim that code resolves. Each is about the forecast's subject.
const (
	ClaimPins     = "pins"     // the next run of a branch's pins is green
	ClaimReview   = "review"   // its next review accepts it
	ClaimMerged   = "merged"   // it is merged in time
	ClaimVerdict  = "verdict"  // the judge's next verdict is the subject
	ClaimAnswer   = "answer"   // the operator signs a draft
	ClaimStands   = "stands"   // a chore is not overturned in time
	ClaimFindings = "findings" // the next audit's count of findings is in the range that is the subject
)

// FindingRanges are the counts of findings that an auditor chooses between.
var FindingRanges = []string{"0", "1-3", "4-8", "9+"}

func findingRange(n int) string {
	for i, most := range []int{0, 3, 8} {
		if n <= most {
			return FindingRanges[i]
		}
	}
	return FindingRanges[3]
}

// observation is an entry that decides claims of some type on some subject.
type observation struct {
	*ledger.Entry
	value string // "true" or "false", or for a type with no subject of its own, the subject that it makes true
}

func (d *Docket) observations() map[[2]string][]observation {
	seen := map[[2]string][]observation{}
	add := func(claim, subject string, e *ledger.Entry, value any) {
		key := [2]string{claim, subject}
		seen[key] = append(seen[key], observation{e, fmt.Sprint(value)})
	}
	for subject, runs := range d.pins {
		for _, run := range runs {
			add(ClaimPins, subject, run.Entry, run.Says.Green)
		}
	}
	for _, review := range ledger.All[ledger.Review](d.Ledger) {
		add(ClaimReview, d.byWork[review.Says.Work].Says.Subject, review.Entry, review.Says.Verdict != ledger.Block)
	}
	for _, merge := range ledger.All[ledger.Merge](d.Ledger) {
		work := d.byWork[merge.Says.Work].Says
		add(ClaimMerged, work.Subject, merge.Entry, true)
		add(ClaimMerged, ledger.Short(work.Instruction), merge.Entry, true)
	}
	for draft, answer := range d.answers() {
		add(ClaimAnswer, draft, answer, answer.Kind == "instruction")
	}
	for _, repair := range ledger.All[ledger.Repair](d.Ledger) {
		add(ClaimStands, ledger.Short(repair.Says.Overturns), repair.Entry, false)
	}
	for _, verdict := range ledger.All[ledger.JudgeVerdict](d.Ledger) {
		add(ClaimVerdict, "", verdict.Entry, verdict.Says.Result)
	}
	for _, audit := range ledger.All[ledger.Audit](d.Ledger) {
		add(ClaimFindings, "", audit.Entry, findingRange(len(audit.Says.Findings)))
	}
	return seen
}

// Resolutions returns the entries with which the resolver settles every typed claim that it now can.
func (d *Docket) Resolutions() (entries []ledger.Body) {
	seen := d.observations()
	for _, f := range d.Forecasts() {
		if !f.Closed() && f.Principal != ledger.Resolver {
			if entry := d.resolve(f, seen); entry != nil {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func (d *Docket) resolve(f *Forecast, seen map[[2]string][]observation) ledger.Body {
	subject, wanted := f.Subject, "true"
	switch f.Type {
	case ClaimVerdict, ClaimFindings:
		subject, wanted = "", f.Subject
	case ClaimPins, ClaimReview, ClaimMerged, ClaimAnswer, ClaimStands:
	default:
		return nil
	}
	resolution := func(outcome bool, evidence string) ledger.Body {
		return ledger.Resolved(f.entry.Hash, outcome, evidence)
	}
	if turn := d.inFile[f.entry.File]; turn != nil && (turn.Product == nil || turn.Product.Kind == "ask") {
		return ledger.Void{Forecast: f.entry.Hash, Evidence: "the run that it was about came to nothing"}
	}
	observed := seen[[2]string{f.Type, subject}]
	i := slices.IndexFunc(observed, func(o observation) bool { return o.Time.After(f.Time) })
	if i >= 0 && ledger.Stamp(observed[i].Time) <= f.ResolvesBy {
		return resolution(strings.EqualFold(observed[i].value, wanted), observed[i].Kind+" "+observed[i].Hash.String())
	}
	item, expired := d.byID[Matter(f.Subject)], ledger.Stamp(d.Now) > f.ResolvesBy
	over := item != nil && (!item.Open() || f.Type != ClaimMerged && item.movedOn(f))
	switch {
	case f.Type == ClaimStands && expired:
		return resolution(true, "it was not overturned in time")
	case f.Type == ClaimMerged && expired:
		return resolution(false, "it was not merged in time")
	case expired:
		return ledger.Void{Forecast: f.entry.Hash, Evidence: "nothing was observed in time"}
	case over:
		return ledger.Void{Forecast: f.entry.Hash, Evidence: "its round ended before that could be observed"}
	}
	return nil
}

// movedOn reports whether another round than the one that a forecast is about has been built since.
func (i *Item) movedOn(f *Forecast) bool {
	last := i.Last()
	return last != nil && last.Time.After(f.Time) && last.Says.Subject != f.Subject
}
