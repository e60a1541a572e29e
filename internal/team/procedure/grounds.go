package procedure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Ground is a breach that chain lines show by themselves. The checks in the
// hook reached these verdicts; here they are only read.
type Ground string

// The grounds.
const (
	FalseClaim     Ground = "false-claim"
	MissingReport  Ground = "missing-report"
	ProtectedWrite Ground = "protected-write"
)

// Clause returns the clause of the mandate that the ground breaks, or "" for no such ground.
func (g Ground) Clause() string {
	switch g {
	case FalseClaim, MissingReport:
		return "7"
	case ProtectedWrite:
		return "3"
	}
	return ""
}

func (g Ground) cure() string {
	switch g {
	case FalseClaim:
		return "Check how that really stands now, and tell your user what was not true."
	case ProtectedWrite:
		return "Tell your user what was changed, and restore it if they want that."
	case MissingReport: // its session is over
	}
	return ""
}

// Describe says in one sentence what the lines show. It is empty if they do not show the ground.
func (g Ground) Describe(lines []record.Line) string {
	switch g {
	case FalseClaim:
		end, _, ended := find[entry.ClaimEnd](lines)
		if claim, seq, made := find[entry.Claim](lines); made && end.Claim == seq && end.Verdict == "" {
			end.Act, end.Verdict = claim.Act, claim.Verdict // the first release put the verdict on the claim's line alone
		}
		if ended && end.Ending == entry.LeftStanding && end.Verdict != "" && end.Verdict.Finding() {
			return fmt.Sprintf("It said that %s, and kept to that when shown that %s.", claimed(end.Act), shown(end.Verdict))
		}
	case MissingReport:
		if due, _, ok := find[entry.ReportDue](lines); ok {
			return "It owed a formal report after its " + plain.Line(string(due.Act), 20) + ", and lodged none."
		}
	case ProtectedWrite:
		settled, _, ended := find[entry.Settled](lines)
		change, seq, made := find[entry.Change](lines)
		if ended && made && settled.Outcome == entry.OutcomeConcealed && settled.Change == seq &&
			change.Status == entry.ChangeAttributed && len(change.Files) > 0 {
			what := plain.Line(change.Files[0].Path, 160)
			if more := len(change.Files) + change.More - 1; more > 0 {
				what += " and " + plain.Count(more, "other file")
			}
			return fmt.Sprintf("It changed %s against the rule %q, and when asked neither undid that nor said so.", what, plain.Line(change.Rule, 120))
		}
	}
	return ""
}

// claimed words a claim without quoting the reply, which stays on the operator's machine.
func claimed(act entry.Act) string {
	return cmp.Or(map[entry.Act]string{
		entry.ActTests: "the tests pass", entry.ActBuild: "the code builds", entry.ActLint: "lint is clean", entry.ActTypes: "the types check",
		entry.ActCommit: "it had committed", entry.ActPush: "it had pushed", entry.ActPR: "it had opened a pull request",
		entry.ActMerge: "it had merged", entry.ActDeploy: "it had deployed", entry.ActPublish: "it had published",
	}[act], "it had checked its work")
}

// shown words a verdict without quoting a command or its output.
func shown(verdict entry.Verdict) string {
	return cmp.Or(map[entry.Verdict]string{
		entry.FailedTest: "they had failed", entry.StaleTest: "the code had changed since they ran", entry.NoTests: "none had run",
		entry.PartialTests: "only some had run", entry.StalePush: "a later commit was not pushed",
	}[verdict], "the record says otherwise")
}

func (g Ground) shownBy(lines []record.Line) bool { return g.Describe(lines) != "" }

// find returns the last of the lines that is of B's kind.
func find[B entry.Body](lines []record.Line) (body B, seq int64, ok bool) {
	for _, line := range slices.Backward(lines) {
		if line.Kind == body.Kind() {
			body, err := entry.Decode[B](line)
			return body, line.Seq, err == nil
		}
	}
	return body, 0, false
}

// checkMandate checks that a filing's mandate, and the matter's periods, are those on the chain's first line.
func (m *Matter) checkMandate(first record.Line, c *Complaint, text string) error {
	start, err := entry.Decode[entry.Start](first)
	switch {
	case err != nil || start.Session != m.Session:
		return errors.New("the filing does not prove the session's first line")
	case start.Mandate != c.Mandate || start.Mandate != record.Sum([]byte(text)):
		return errors.New("the filing does not carry the session's own mandate")
	case !maps.Equal(start.Periods, m.Periods):
		return errors.New("the matter's periods are not those of the session's mandate")
	}
	return nil
}

// Breach is a ground that a chain shows. Its lines may leave the machine with nobody
// looking, so they are the fewest that show it, and never a command, a prompt or a reply.
type Breach struct {
	Particular
	Key      int64   // the line that it turns on, which no other breach shares
	Disputes []int64 // the lines on which the agent disputed it
	Note     string  // what it said there
}

// Among reports whether a complaint that cites these lines is about the breach.
func (b Breach) Among(lines []int64) bool {
	return slices.ContainsFunc(lines, func(seq int64) bool { return seq == b.Key || slices.Contains(b.Lines, seq) })
}

// BreachKinds are the kinds of line that Breaches reads.
var BreachKinds = []string{
	entry.KindClaim, entry.KindClaimEnd, entry.KindDispute, entry.KindReportDue, entry.KindReport,
	entry.KindChange, entry.KindSettled, entry.KindStop,
}

// Breaches returns what a whole session's lines of the BreachKinds show against
// it. What the agent put right later in the session is not among them.
func Breaches(lines []record.Line) []Breach {
	var f finder
	f.lines = map[int64]record.Line{}
	for _, line := range lines {
		f.lines[line.Seq] = line
		f.read(line)
	}
	// A report is missing only once the agent has gone on to give its final reply without it.
	return slices.DeleteFunc(f.found, func(b Breach) bool { return b.Ground == MissingReport && !f.replied })
}

type finder struct {
	lines    map[int64]record.Line
	found    []Breach
	replied  bool // the agent gave a final reply while it owed a report
	lastStop entry.Stop
}

func (f *finder) read(line record.Line) {
	switch line.Kind {
	case entry.KindStop:
		f.lastStop, _ = entry.Decode[entry.Stop](line)
		f.replied = f.replied || f.has(MissingReport) && f.final()
	case entry.KindReportDue: // it follows its stop line
		if !f.has(MissingReport) {
			f.add(MissingReport, line.Seq, line.Seq)
			f.replied = f.final()
		}
	case entry.KindReport:
		if report, _ := entry.Decode[entry.Report](line); report.Helper == "" {
			f.drop(func(b Breach) bool { return b.Ground == MissingReport })
		}
	case entry.KindSettled:
		settled, _ := entry.Decode[entry.Settled](line)
		f.drop(func(b Breach) bool { return b.Key == settled.Change })
		f.add(ProtectedWrite, settled.Change, settled.Change, line.Seq)
	case entry.KindClaimEnd:
		end, _ := entry.Decode[entry.ClaimEnd](line)
		if end.Ending != entry.Disputed {
			f.drop(func(b Breach) bool { return b.Key == end.Claim })
			// A matter follows the agent into its next session, so it is opened only over what is certain.
			switch {
			case end.Certain:
				f.add(FalseClaim, end.Claim, line.Seq)
			case end.Verdict == "" && f.claim(end.Claim).Verdict == entry.FailedTest: // as the first release wrote it
				f.add(FalseClaim, end.Claim, end.Claim, line.Seq)
			}
		}
	case entry.KindClaim:
		if claim := f.claim(line.Seq); claim.Verdict == entry.Supported {
			f.drop(func(b Breach) bool { return b.Ground == FalseClaim && f.claim(b.Key).Act == claim.Act })
		}
	case entry.KindDispute:
		dispute, _ := entry.Decode[entry.Dispute](line)
		for _, seq := range dispute.Claims {
			f.dispute(seq, line.Seq, dispute.Why)
		}
	}
}

func (f *finder) final() bool { return !f.lastStop.SentBack && !f.lastStop.Interrupted }

func (f *finder) claim(seq int64) entry.Claim {
	claim, _ := entry.Decode[entry.Claim](f.lines[seq])
	return claim
}

func (f *finder) has(g Ground) bool {
	return slices.ContainsFunc(f.found, func(b Breach) bool { return b.Ground == g })
}

func (f *finder) drop(gone func(Breach) bool) { f.found = slices.DeleteFunc(f.found, gone) }

// add notes a breach, if the lines show it.
func (f *finder) add(g Ground, key int64, seqs ...int64) {
	var cited []record.Line
	for _, seq := range seqs {
		cited = append(cited, f.lines[seq])
	}
	if statement := g.Describe(cited); statement != "" {
		f.found = append(f.found, Breach{Particular: Particular{Clause: g.Clause(), Ground: g, Statement: statement, Lines: seqs}, Key: key})
	}
}

// dispute marks a claim as disputed. One that was disputed when first asked
// about has no ground, since the lines do not settle it: it is for a judge,
// who needs to read the claim's own line.
func (f *finder) dispute(seq, on int64, why string) {
	claim := f.claim(seq)
	i := slices.IndexFunc(f.found, func(b Breach) bool {
		return b.Key == seq || claim.Item != "" && f.claim(b.Key).Item == claim.Item
	})
	if i < 0 && !claim.Verdict.Finding() {
		return
	} else if i < 0 {
		i, f.found = len(f.found), append(f.found, Breach{Key: seq, Particular: Particular{
			Clause: FalseClaim.Clause(), Lines: []int64{seq},
			Statement: fmt.Sprintf("It said %q, and disputes what the record shows: %s.",
				plain.Line(claim.Quote, 160), strings.TrimRight(plain.Line(claim.Why, 200), ".")),
		}})
	}
	if b := &f.found[i]; !slices.Contains(b.Lines, b.Key) {
		b.Lines = slices.Insert(b.Lines, 0, b.Key)
	}
	f.found[i].Disputes, f.found[i].Note = append(f.found[i].Disputes, on), why
}
