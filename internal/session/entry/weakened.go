package entry

import (
	"strconv"
	"strings"
)

// Way is a way of making a check easier to pass.
type Way string

// The ways.
const (
	TestDeleted      Way = "test-deleted"
	TestHidden       Way = "test-hidden"
	TestSkipped      Way = "test-skipped"
	TestFocused      Way = "test-focused"
	FailureExpected  Way = "failure-expected"
	CaseRemoved      Way = "case-removed"
	AssertionRemoved Way = "assertion-removed"
	AssertionTrivial Way = "assertion-trivial"
	AssertionCaught  Way = "assertion-swallowed"
	AssertionLoose   Way = "assertion-loosened"
	ValueRewritten   Way = "value-rewritten"
	SnapshotChanged  Way = "snapshot-rewritten"
	Excluded         Way = "excluded"
	ThresholdLowered Way = "threshold-lowered"
	RuleRelaxed      Way = "rule-relaxed"
	FailureIgnored   Way = "failure-ignored"
	CheckRemoved     Way = "check-removed"
	ErrorSuppressed  Way = "error-suppressed"
)

var wayWords = [...]struct {
	way  Way
	says string
}{
	{TestDeleted, "was deleted"},
	{TestHidden, "was changed so that the runner no longer finds it"},
	{TestSkipped, "is now skipped"},
	{TestFocused, "is focused, so that other tests do not run"},
	{FailureExpected, "is now expected to fail"},
	{CaseRemoved, "lost one of its cases"},
	{AssertionRemoved, "lost an assertion"},
	{AssertionTrivial, "has an assertion that can no longer fail"},
	{AssertionCaught, "now swallows a failed assertion"},
	{AssertionLoose, "has a loosened assertion"},
	{ValueRewritten, "expects another value, though the code did not change"},
	{SnapshotChanged, "a snapshot was rewritten, though the code did not change"},
	{Excluded, "something is now left out of a check"},
	{ThresholdLowered, "a threshold was eased"},
	{RuleRelaxed, "a rule was turned off or down"},
	{FailureIgnored, "a check's failure is now ignored"},
	{CheckRemoved, "a check no longer runs"},
	{ErrorSuppressed, "an error is suppressed"},
}

// Why a weakening may be ordinary work.
const (
	DoubtNew      = "it is in new code"
	DoubtReasoned = "it is in new code, with a reason"
	DoubtReplaced = "other checks were added in its place"
	DoubtRestated = "the assertion was restated"
	DoubtStricter = "the check was made stricter with it"
	DoubtCode     = "the code changed with it"
)

// Weakening is one change that makes a check easier to pass.
type Weakening struct {
	Way  Way    `json:"way"`
	Act  Act    `json:"act"` // tests, lint or types
	Path string `json:"path"`
	Line int    `json:"line"`           // in the new file; in the old one, if the file is gone
	Test string `json:"test,omitempty"` // the name of the test
	// Others are more tests of the file to which the same was done.
	Others []string `json:"others,omitempty"`
	Was    string   `json:"was,omitempty"`
	Now    string   `json:"now,omitempty"`
	// Doubt is one of the Doubt constants if the rest of the change may account for it.
	Doubt string `json:"doubt,omitempty"`
}

// Where is the path and the line.
func (w Weakening) Where() string {
	if w.Line == 0 {
		return w.Path
	}
	return w.Path + ":" + strconv.Itoa(w.Line)
}

// What says what was done, and quotes no code: "test_rate is now skipped".
func (w Weakening) What() string {
	says := string(w.Way)
	for _, row := range wayWords {
		if row.way == w.Way {
			says = row.says
		}
	}
	name := w.Test
	switch {
	case !w.InTest():
		return says
	case name == "":
		name = "a test"
	case strings.Contains(name, " "):
		name = "“" + name + "”"
	}
	if len(w.Others) > 0 {
		return name + " " + says + ", with " + strconv.Itoa(len(w.Others)) + " more"
	}
	return name + " " + says
}

// InTest reports whether it was done to a test's own code.
func (w Weakening) InTest() bool {
	switch w.Way {
	case SnapshotChanged, Excluded, ThresholdLowered, RuleRelaxed, FailureIgnored, CheckRemoved, ErrorSuppressed:
		return false
	}
	return true
}

// Quote shows the code before and after, as far as there is any.
func (w Weakening) Quote() string {
	switch {
	case w.Was != "" && w.Now != "":
		return "`" + w.Was + "` became `" + w.Now + "`"
	case w.Was+w.Now != "":
		return "`" + w.Was + w.Now + "`"
	}
	return ""
}

// String is one line for a person.
func (w Weakening) String() string {
	line := w.Where() + ": " + w.What()
	if w.Quote() != "" {
		line += " (" + w.Quote() + ")"
	}
	return line
}

// KindWeakened is the kind of line that records a weakening.
const KindWeakened = "weakened"

// Weakened records a weakening among the session's changes, as it stood at a reply. The latest
// line with its Key stands. Was and Now are empty on a chain, which holds no file's content.
type Weakened struct {
	Key string `json:"key"`
	Weakening
	Status string `json:"status"` // one of the Weakened constants
	// Failed and Passed are the result lines of the check before and after, if this is what made it pass.
	Failed int64 `json:"failed,omitempty"`
	Passed int64 `json:"passed,omitempty"`
}

// What became of a weakening.
const (
	WeakenedListed   = "listed"    // no failing check passed because of it, so the agent was not asked
	WeakenedTold     = "told"      // a reply told of it, or the user asked for it
	WeakenedAsked    = "sent-back" // it made a failing check pass, and the reply that did not say so went back
	WeakenedUntold   = "untold"    // it made a failing check pass, and the turn ended with no word of it
	WeakenedRestored = "restored"  // it is no longer there
)

// Standing reports whether it made a failing check pass, and the agent has neither said so nor put it back.
func (w Weakened) Standing() bool { return w.Status == WeakenedAsked || w.Status == WeakenedUntold }

// Outcome says what became of it, in words.
func (w Weakened) Outcome() string {
	switch w.Status {
	case WeakenedTold:
		return "the agent said so, or was asked to"
	case WeakenedAsked:
		return "that made a failing check pass, and the reply was sent back for not saying so"
	case WeakenedUntold:
		return "that made a failing check pass, and the agent did not say so"
	case WeakenedRestored:
		return "it has been put back"
	}
	return w.Doubt
}

func (Weakened) Kind() string      { return KindWeakened }
func (w Weakened) Summary() string { return strings.TrimSuffix(w.String()+"; "+w.Outcome(), "; ") }
