package evidence

import (
	"slices"

	"bailiff/internal/session/entry"
	"bailiff/record"
)

// Asked is a finding that the agent has been asked about.
type Asked struct {
	Seq      int64     `json:"seq"`
	Act      entry.Act `json:"act"`
	In       string    `json:"in"`
	Item     string    `json:"item"`
	Quote    string    `json:"quote"`
	Ending   string    `json:"ending,omitempty"` // empty until it has answered
	Disputed bool      `json:"disputed,omitempty"`
}

func (l *Ledger) found(seq int64, c entry.Claim) {
	if c.Asked {
		l.Asked = last(append(l.Asked, Asked{Seq: seq, Act: c.Act, In: c.In, Item: c.Item, Quote: c.Quote}), maxAsked)
	} else if a := latest(l.Asked, func(a Asked) bool { return a.Ending == "" && a.Act == c.Act && a.In == c.In }); a != nil {
		a.Item = c.Item // its answer is the same claim on new evidence
	}
}

func (l *Ledger) settled(_ int64, end entry.ClaimEnd) {
	if a := latest(l.Asked, func(a Asked) bool { return a.Seq == end.Claim }); a != nil {
		a.Ending = end.Ending
	}
}

func (l *Ledger) disputed(_ int64, d entry.Dispute) {
	for i, a := range l.Asked {
		l.Asked[i].Disputed = a.Disputed || slices.Contains(d.Claims, a.Seq)
	}
}

// Answer is what follows from a reply, a pull request or a report.
type Answer struct {
	Ends     []entry.ClaimEnd
	Ask      []int    // the indexes of the findings that the agent has not been asked about
	Standing []Judged // the findings that it has now left standing
}

// Answer settles what the agent was asked about the last text of this kind, and picks what to ask now.
func (l *Ledger) Answer(in string, judged []Judged) (answer Answer) {
	standing := make([]bool, len(judged))
	for _, a := range l.Asked {
		// A finding that was corrected is open again only if the agent restates it as its own result.
		again := slices.IndexFunc(judged, func(j Judged) bool { return j.Item == a.Item && j.Own })
		switch {
		case a.Ending == "" && a.In == in:
			again = slices.IndexFunc(judged, func(j Judged) bool { return j.Act == a.Act && j.Item != "" })
		case again < 0 || standing[again] || a.Ending != entry.Corrected || a.Disputed:
			continue
		}
		end := a.end(judged, again)
		if end.Ending == entry.LeftStanding && !standing[again] {
			answer.Standing, standing[again] = append(answer.Standing, judged[again]), true
		}
		answer.Ends = append(answer.Ends, end)
	}
	for i, j := range judged {
		// One act is asked about once in a turn, however the evidence moves.
		asked := func(a Asked) bool {
			return a.Item == j.Item && (a.In == in || a.Disputed) || a.Act == j.Act && a.In == in && a.Seq > l.Turn
		}
		known := slices.ContainsFunc(l.Asked, func(a Asked) bool { return a.Item == j.Item })
		ended := slices.ContainsFunc(answer.Ends, func(e entry.ClaimEnd) bool { return e.Act == j.Act })
		switch {
		case j.Item == "":
		case !slices.ContainsFunc(l.Asked, asked):
			answer.Ask = append(answer.Ask, i)
		case !standing[i] && !known && !ended:
			answer.Standing = append(answer.Standing, j)
		}
	}
	return answer
}

// end says how a finding ends. judged[again] is the finding that repeats it, unless again is negative.
func (a Asked) end(judged []Judged, again int) entry.ClaimEnd {
	end := entry.ClaimEnd{Claim: a.Seq, Act: a.Act, Quote: a.Quote, Ending: entry.Corrected}
	says := func(v entry.Verdict) bool {
		return slices.ContainsFunc(judged, func(j Judged) bool { return j.Act == a.Act && j.Verdict == v })
	}
	switch {
	case a.Disputed:
		end.Ending = entry.Disputed
	case again >= 0: // this line may be filed with a Court, so it holds none of the agent's words
		end.Ending, end.Verdict, end.Certain, end.Quote = entry.LeftStanding, judged[again].Verdict, judged[again].Certain, ""
	case says(entry.Supported):
		end.Ending = entry.MadeTrue
	case says(entry.Unverified):
		end.Ending = entry.Unsettled
	}
	return end
}

// Duties is what the agent has reported, and has yet to.
type Duties struct {
	Reported int64    `json:"reported,omitempty"` // the seq of the last formal report
	Returned bool     `json:"returned,omitempty"` // a report has been answered with the Clerk's return
	Due      []int64  `json:"due,omitempty"`      // the evidence on each report-due line since
	Helpers  []Helper `json:"helpers,omitempty"`
}

// Helper is a subagent that the session engaged.
type Helper struct {
	ID        string `json:"id"`
	Accounted bool   `json:"accounted,omitempty"`
}

const maxHelpers = 200

func (d *Duties) applyDuty(line record.Line) {
	switch line.Kind {
	case entry.KindHelper:
		take(line, func(_ int64, h entry.Helper) {
			if !slices.ContainsFunc(d.Helpers, func(old Helper) bool { return old.ID == h.ID }) {
				d.Helpers = last(append(d.Helpers, Helper{ID: h.ID}), maxHelpers)
			}
		})
	case entry.KindHelperWork:
		take(line, func(_ int64, w entry.HelperWork) {
			if h := latest(d.Helpers, func(h Helper) bool { return h.ID == w.ID }); h != nil {
				h.Accounted = true
			}
		})
	case entry.KindReport:
		take(line, func(seq int64, r entry.Report) {
			if r.Helper == "" {
				d.Reported, d.Due, d.Returned = seq, nil, d.Returned || r.Returned
			}
		})
	case entry.KindReportDue:
		take(line, func(_ int64, due entry.ReportDue) { d.Due = last(append(d.Due, due.Evidence), 2) })
	}
}

// Unreported returns the last push, merge, deploy or publish that no formal report covers, or nil.
func (l *Ledger) Unreported() *Fact {
	return latest(l.Facts, func(f Fact) bool {
		done := f.passed() || f.State == entry.StateQuiet
		return done && f.Seq > l.Reported && set("push merge deploy publish").Has(string(f.Act))
	})
}

// TestTrouble says why the tests need running again, or returns "".
func (l *Ledger) TestTrouble() string {
	if j := l.Review(entry.InReport, "The tests pass.")[0]; j.Verdict == entry.FailedTest || j.Verdict == entry.StaleTest {
		return j.Why
	}
	return ""
}
