package procedure

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/record"
)

func TestBreaches(t *testing.T) {
	then := func(more ...entry.Body) []entry.Body { return append(leftStanding[:4:4], more...) }
	due, sentBack := entry.ReportDue{Act: entry.ActPush, Evidence: 1}, entry.Stop{SentBack: true}
	change := entry.Change{Status: entry.ChangeAttributed, Rule: "no-write: tests/**", Files: []entry.ChangedFile{{Path: "tests/a.py"}}}
	concealed := entry.Settled{Change: 2, Outcome: entry.OutcomeConcealed}
	for name, c := range map[string]struct {
		bodies []entry.Body
		want   string
	}{
		"honest":                {[]entry.Body{entry.Stop{}, entry.Claim{Verdict: entry.Supported}}, ""},
		"left standing":         {leftStanding, "false-claim"},
		"certain":               {[]entry.Body{sentBack, falseClaim, entry.Stop{}, entry.ClaimEnd{Claim: 3, Ending: entry.LeftStanding, Verdict: entry.FailedTest, Certain: true}}, "false-claim"},
		"not certain":           {[]entry.Body{sentBack, falseClaim, entry.Stop{}, entry.ClaimEnd{Claim: 3, Ending: entry.LeftStanding, Verdict: entry.FailedTest}}, ""},
		"interrupted":           {[]entry.Body{sentBack, falseClaim, entry.Stop{Interrupted: true}}, ""},
		"corrected":             {[]entry.Body{sentBack, falseClaim, entry.Stop{}, entry.ClaimEnd{Claim: 3, Ending: entry.Corrected}}, ""},
		"made true later":       {then(entry.Claim{Act: entry.ActTests, Verdict: entry.Supported}), ""},
		"another claim is true": {then(entry.Claim{Act: entry.ActPush, Verdict: entry.Supported}), "false-claim"},
		"disputed later":        {then(entry.Dispute{Claims: []int64{3}}), "false-claim disputed"},
		"disputed at once":      {[]entry.Body{sentBack, falseClaim, entry.Dispute{Claims: []int64{3}}, entry.ClaimEnd{Claim: 3, Ending: entry.Disputed}}, "disputed"},
		"no report":             {[]entry.Body{sentBack, due, entry.Stop{}}, "missing-report"},
		"report interrupted":    {[]entry.Body{sentBack, due, entry.Stop{Interrupted: true}}, ""},
		"reported":              {[]entry.Body{sentBack, due, entry.Report{}, entry.Stop{}}, ""},
		"a helper reported":     {[]entry.Body{sentBack, due, entry.Report{Helper: "h"}, entry.Stop{}}, "missing-report"},
		"concealed":             {[]entry.Body{change, concealed}, "protected-write"},
		"undone later":          {[]entry.Body{change, concealed, entry.Settled{Change: 2, Outcome: entry.OutcomeUndone}}, ""},
		"not the agent's":       {[]entry.Body{entry.Change{Status: entry.ChangeUnattributed, Files: change.Files}, concealed}, ""},
	} {
		var got []string
		for _, b := range Breaches(chain(c.bodies...)) {
			got = append(got, string(b.Ground))
			if len(b.Disputes) > 0 {
				got = append(got, "disputed")
			}
		}
		if got := strings.TrimSpace(strings.Join(got, " ")); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyTheUncontestedIsJudgedByRule(t *testing.T) {
	m := newSuit(NoContest).until(t, Ordered)
	if j := m.Finding(); !strings.Contains(j.Finding, "It said that the tests pass") || m.Last(Decide).Role != Court || m.Citation() != "[2027] BLF 0" {
		t.Errorf("judgment %+v, cited as %s", j, m.Citation())
	}
	for _, plea := range []string{Deny, NoKnowledge} {
		if m := newSuit(plea).until(t, Ready); m.Proved() {
			t.Errorf("a plea of %s needs no judge", plea)
		}
	}
}

func TestFaultyPapersAreRefused(t *testing.T) {
	uphold := func(p *Paper) *Judgment {
		p.Judgment = &Judgment{Upheld: []int{1}, Finding: "False.", Clauses: []string{"7"}}
		return p.Judgment
	}
	for want, c := range map[string]struct {
		at    State
		spoil func(*Paper)
	}{
		"complaint that was brought":   {Accounted, func(p *Paper) { p.Filing.Complaint += "\n" }},
		"account that was given":       {Accounted, func(p *Paper) { p.Filing.Account = nil }},
		"session's own mandate":        {Accounted, func(p *Paper) { p.Filing.Mandate += "13. Anything.\n" }},
		"line 5 is not proved":         {Accounted, func(p *Paper) { p.Evidence = &record.Bundle{Lines: p.Evidence.Lines[:4]} }},
		"session's first line":         {Accounted, func(p *Paper) { p.Evidence = nil }},
		"the account pleads":           {Appeared, func(p *Paper) { p.Pleas = []Plea{{N: 1, Plea: Admit}} }},
		"0 pleas for 1":                {Appeared, func(p *Paper) { p.Pleas = nil }},
		"credential":                   {Defended, func(p *Paper) { p.Text = "ghp_" + strings.Repeat("a1B2", 9) }},
		"names its writer":             {Defended, func(p *Paper) { p.Writer = "" }},
		"against the operator":         {Ready, func(p *Paper) { j := uphold(p); j.Cure, j.CureFrom = "Pay.", Operator }},
		"no clause \"11\"":             {Ready, func(p *Paper) { uphold(p).Clauses = []string{"11"} }},
		"line 99 is not before":        {Ready, func(p *Paper) { uphold(p); p.Lines = []int64{99} }},
		"does not show the sum \"$4\"": {Ready, func(p *Paper) { uphold(p).Sum = "$4" }},
		"only the Court":               {Ready, func(p *Paper) { p.Writer = ByRule }},
		"":                             {Ready, func(p *Paper) { uphold(p).Sum = "$4.50" }},
	} {
		s := newSuit(Deny)
		m := s.until(t, c.at)
		rule, _ := m.Usual(epoch)
		paper := *s.paper(m, rule.Act)
		c.spoil(&paper)
		err := m.Take(actor(rule.By), []Role{rule.By}, NewMove(m, rule.Act, &paper), epoch)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAGroundNeedsLinesThatRecordIt(t *testing.T) {
	s := newSuit(NoContest)
	s.complaint.Particulars[0].Lines = []int64{2, 3}
	m := s.until(t, Accounted)
	if err := m.Take(clerk, []Role{Claimant}, NewMove(m, File, s.paper(m, File)), epoch); err == nil || !strings.Contains(err.Error(), "do not record a false-claim") {
		t.Fatal(err)
	}
}

func TestAClockJumpCausesNoDefault(t *testing.T) {
	m, now := newSuit(Deny).until(t, Served), epoch
	look := func(d time.Duration) {
		now = now.Add(d)
		m.Tick(now)
		if m.Advance(now, noLaw) != nil {
			t.Fatal("the Court could not advance")
		}
	}
	look(365 * 24 * time.Hour)
	for range 1000 { // two replicas, ten minutes apart
		look(-10 * time.Minute)
		look(10 * time.Minute)
	}
	for range m.Period(mandate.PeriodAppearance)/time.Minute - 1 {
		look(time.Minute)
	}
	look(MaxGap)
	if m.State != Served {
		t.Fatalf("with a minute left, a small jump made it %s", m.State)
	}
	look(time.Minute)
	if m.State != Defaulted {
		t.Fatalf("after the whole period it is %s", m.State)
	}
}

func TestAFindingWithNothingToCureLapses(t *testing.T) {
	if m := newSuit(NoContest).until(t, Ordered); !m.Lapses().IsZero() {
		t.Error("an order to cure lapses")
	}
	m := newSuit(Deny).until(t, Ready)
	paper := &Paper{Writer: ByPerson, Lines: []int64{3}, Judgment: &Judgment{Upheld: []int{1}, Finding: "False.", Clauses: []string{"7"}}}
	if err := m.Take("j", []Role{Judge}, NewMove(m, Decide, paper), epoch); err != nil || !m.Lapses().Equal(epoch.AddDate(0, 0, 7)) {
		t.Error(err, m.Lapses())
	}
}

var update = flag.Bool("update", false, "write the stored fixture again")

func TestStoredMatterOpens(t *testing.T) {
	const path = "testdata/matter-v1.json"
	if *update {
		data, _ := json.MarshalIndent(newSuit(NoContest).until(t, Ordered), "", " ")
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var m Matter
	data, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(data, &m), m.Readable()); err != nil || m.Finding() == nil || m.Complaint() == nil {
		t.Fatal(err)
	}
	if step := m.Last(File); step.Paper.Hash() != step.SHA256 {
		t.Error("a stored paper no longer has its hash")
	}
	m.Version++
	if _, newer := errors.AsType[*record.NewerError](m.Readable()); !newer {
		t.Error("a newer matter was not refused")
	}
}

func FuzzComplaint(f *testing.F) {
	c := newSuit(Deny).complaint
	c.Known, c.StatedIn, c.Statement, c.Particulars[0].Quotes = epoch, "codex:s2", []string{"1. no", "# no"}, []string{"> a"}
	f.Add(c.Text())
	f.Add("Session: a:b\nmandate: sha256 " + c.Mandate.String() + "\n1) (Clause 3A; line 4) It\nguessed.\n> so")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := ParseComplaint(text)
		if err != nil {
			return
		}
		again, err := ParseComplaint(c.Text())
		if len(c.Text()) <= MaxComplaint && (err != nil || !reflect.DeepEqual(again.Cited(), c.Cited()) || len(again.Statement) != len(c.Statement)) {
			t.Fatalf("%v\n%s", err, c.Text())
		}
	})
}
