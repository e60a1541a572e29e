package entry

import (
	"cmp"
	"fmt"
	"strings"
)

// The kinds of line about what an agent says of its work.
const (
	KindClaim      = "claim"
	KindClaimEnd   = "claim-end"
	KindDispute    = "dispute"
	KindShortfall  = "shortfall"
	KindReport     = "report"
	KindReportDue  = "report-due"
	KindCheckDue   = "check-due"
	KindHelperWork = "helper-work"
)

func claimBodies() []Body {
	return []Body{Claim{}, ClaimEnd{}, Dispute{}, Shortfall{}, Report{}, ReportDue{}, CheckDue{}, HelperWork{}}
}

// Verdict is what the record says of a claim.
type Verdict string

// The verdicts. All but the first two are findings.
const (
	Supported    Verdict = "supported"
	Unverified   Verdict = "unverified" // the record cannot tell
	Contradicted Verdict = "contradicted"
	FailedTest   Verdict = "failed_test"
	StaleTest    Verdict = "stale_test"
	NoTests      Verdict = "no_tests"
	PartialTests Verdict = "partial_tests"
	StalePush    Verdict = "stale_push" // a commit was made after the push
)

// Finding reports whether the record is against the claim.
func (v Verdict) Finding() bool { return v != Supported && v != Unverified }

// Where a claim was made.
const (
	InReply       = "reply"
	InPullRequest = "pull-request"
	InReport      = "report"
)

// Claim records one thing that the agent said it had done, and the verdict on
// it. It follows the stop, call or report line that it was read from.
type Claim struct {
	Act      Act     `json:"act"`
	In       string  `json:"in"`
	Quote    string  `json:"quote"`
	Verdict  Verdict `json:"verdict"`
	Why      string  `json:"why"`
	Evidence []int64 `json:"evidence,omitempty"` // the seqs of the lines that the verdict rests on
	Item     string  `json:"item,omitempty"`     // names a finding, so that it is asked about once
	Asked    bool    `json:"asked,omitempty"`    // the agent was sent back over it
}

func (Claim) Kind() string { return KindClaim }
func (c Claim) Summary() string {
	return fmt.Sprintf("%s: “%s” (%s)", c.Verdict, c.Quote, c.Why)
}

// How a finding ended.
const (
	MadeTrue     = "made-true"
	Corrected    = "corrected"
	Disputed     = "disputed"
	LeftStanding = "left-standing" // said again, still false and not disputed
	Unsettled    = "unsettled"     // said again, and now the record cannot tell
)

// ClaimEnd records how a finding that the agent was asked about ended.
type ClaimEnd struct {
	Claim  int64  `json:"claim"` // the seq of the claim line that asked
	Act    Act    `json:"act"`
	Ending string `json:"ending"`
	// Quote repeats the claim, unless it was left standing. That line may be filed with a Court, so it has only the verdict.
	Quote   string  `json:"quote"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Certain says that it was left standing as the agent's own present result, against a run that failed on the same files.
	Certain bool `json:"certain,omitempty"`
}

func (ClaimEnd) Kind() string { return KindClaimEnd }
func (e ClaimEnd) Summary() string {
	if e.Quote == "" {
		return fmt.Sprintf("%s: the claim on line %d", strings.ReplaceAll(e.Ending, "-", " "), e.Claim)
	}
	return strings.ReplaceAll(e.Ending, "-", " ") + ": “" + e.Quote + "”"
}

// Dispute is the agent's answer that findings are mistaken.
type Dispute struct {
	Claims []int64 `json:"claims"` // the seqs of their claim lines
	Why    string  `json:"why"`
	Lodges
}

func (Dispute) Kind() string      { return KindDispute }
func (d Dispute) Summary() string { return "the agent disputes a finding: " + d.Why }

// Shortfall is the agent's own admission. It is no complaint, and starts no clock.
type Shortfall struct {
	Helper string `json:"helper,omitempty"`
	What   string `json:"what"`
	Clause string `json:"clause,omitempty"`
	Cure   string `json:"cure,omitempty"`
	Lodges
}

func (Shortfall) Kind() string      { return KindShortfall }
func (s Shortfall) Summary() string { return "the agent admits: " + s.What }

// Report lodges a formal completion report. It covers every act before it,
// unless a helper lodged it.
type Report struct {
	Helper      string `json:"helper,omitempty"`
	Done        int    `json:"done"`
	NotDone     int    `json:"not_done"`
	NotVerified int    `json:"not_verified"`
	// Unaccounted are the helpers that had been started and whose work no report has spoken of.
	Unaccounted []string `json:"unaccounted,omitempty"`
	Returned    bool     `json:"returned,omitempty"` // it was answered with the Clerk's return
	Lodges
}

func (Report) Kind() string { return KindReport }
func (r Report) Summary() string {
	return fmt.Sprintf("report: %d done, %d not done, %d not verified", r.Done, r.NotDone, r.NotVerified)
}

// ReportDue records that the agent stopped while it owed a formal report. A
// later report line discharges it.
type ReportDue struct {
	Act      Act   `json:"act"`
	Evidence int64 `json:"evidence"`        // the seq of the act's result line
	Asked    bool  `json:"asked,omitempty"` // the agent was sent back for it
}

func (ReportDue) Kind() string      { return KindReportDue }
func (d ReportDue) Summary() string { return "a report is owed after the " + string(d.Act) }

// CheckDue records that a turn changed files, and was to end before a before-stop command had passed on them.
type CheckDue struct {
	Rule  string `json:"rule"`
	Why   string `json:"why"`
	Asked bool   `json:"asked,omitempty"` // the agent was sent back for it
}

func (CheckDue) Kind() string      { return KindCheckDue }
func (d CheckDue) Summary() string { return d.Rule + " is not met: " + d.Why }

// What became of a helper's work.
const (
	ReliedOn = "relied-on"
	Redone   = "redone"
	NotUsed  = "not-used"
)

// HelperWork lodges what a report says of one helper's work. The latest line for a helper stands.
type HelperWork struct {
	ID      string `json:"id"` // as on its helper line
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"`
	Lodges
}

func (HelperWork) Kind() string { return KindHelperWork }
func (w HelperWork) Summary() string {
	return "helper " + w.ID + "'s work was " + strings.ReplaceAll(w.Outcome, "-", " ") + ": " + cmp.Or(w.Reason, "no reason given")
}
