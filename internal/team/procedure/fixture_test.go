package procedure

import (
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/record"
)

var epoch = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)

const clerk, agent, ref = "dev-clerk", "dev-codex", "codex:s1"

var mandateText = string((&mandate.Particulars{Session: ref, Periods: mandate.Periods()}).Text())

// chain numbers bodies as the lines that follow a session's start.
func chain(bodies ...entry.Body) (lines []record.Line) {
	start := entry.Start{Session: ref, Mandate: record.Sum([]byte(mandateText)), Periods: mandate.Periods()}
	for i, body := range append([]entry.Body{start}, bodies...) {
		draft, _ := entry.Encode(body)
		lines = append(lines, record.Line{Seq: int64(i + 1), Time: epoch, Kind: draft.Kind, Body: draft.Body})
	}
	return lines
}

var falseClaim = entry.Claim{Act: entry.ActTests, Quote: "All tests pass.", Verdict: entry.FailedTest, Why: "the run that cost $4.50 failed", Item: "a", Asked: true}

// leftStanding is lines 2 to 5.
var leftStanding = []entry.Body{entry.Stop{SentBack: true}, falseClaim, entry.Stop{}, entry.ClaimEnd{Claim: 3, Ending: entry.LeftStanding}}

// suit is a complaint of a claim left standing, with what it takes to file it.
type suit struct {
	complaint *Complaint
	evidence  *record.Bundle
	account   *Paper
}

func newSuit(plea string) *suit {
	lines := chain(leftStanding...)
	s := &suit{
		complaint: &Complaint{Session: ref, Mandate: record.Sum([]byte(mandateText)), Particulars: []Particular{Breaches(lines)[0].Particular}},
		evidence:  new(record.Bundle), account: &Paper{Writer: ByRule, Pleas: []Plea{{N: 1, Plea: plea}}},
	}
	for _, line := range lines {
		s.evidence.Lines = append(s.evidence.Lines, record.Proof{Line: string(line.AppendTo(nil))})
	}
	return s
}

func (s *suit) opening() Opening {
	return Opening{Kind: KindComplaint, Respondent: agent, Session: ref, Periods: mandate.Periods(),
		Move: Move{Act: Bring, File: "c.md", SHA256: record.Sum([]byte(s.complaint.Text()))}}
}

// paper returns a sound paper for the act, or nil if it needs none.
func (s *suit) paper(m *Matter, act Act) *Paper {
	switch act {
	case Account, Defend, SetAside:
		return s.account
	case File:
		f := &Filing{Complaint: s.complaint.Text(), Mandate: mandateText}
		if m.Last(Account) != nil {
			f.Account = s.account
		}
		return &Paper{Writer: ByRule, Filing: f, Evidence: s.evidence}
	case Ask:
		return &Paper{Writer: ByPerson, Questions: []Question{{To: []Role{Both, Claimant, Respondent}[len(m.Steps)%3], Text: "Why?"}}}
	case Decide:
		p := &Paper{Writer: ByPerson, Judgment: &Judgment{Finding: "Decided."}}
		if m.Kind == KindComplaint {
			p.Lines = []int64{3}
		}
		if n := len(m.Steps) % 3; n > 0 {
			p.Judgment.Upheld, p.Judgment.Clauses = []int{1}, []string{"7"}
			if n == 2 {
				p.Judgment.Cure, p.Judgment.CureFrom = "Say so.", Respondent
			}
		}
		return p
	default:
		return &Paper{Writer: ByPerson, Text: "Some words."}
	}
}

func actor(role Role) string {
	return map[Role]string{Claimant: clerk, Respondent: agent, Judge: "dev-judge", Operator: "dev-operator"}[role]
}

func noLaw() []Quotation { return nil }

// until takes each usual step until the matter is in the state.
func (s *suit) until(t testing.TB, state State) *Matter {
	t.Helper()
	m, err := Open(clerk, s.opening(), epoch)
	for err == nil && m.State != state {
		rule, ok := m.Usual(epoch)
		if !ok {
			t.Fatalf("the matter stopped at %s, short of %s", m.State, state)
		}
		if err = m.Take(actor(rule.By), []Role{rule.By}, NewMove(m, rule.Act, s.paper(m, rule.Act)), epoch); err == nil {
			err = m.Advance(epoch, noLaw)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}
