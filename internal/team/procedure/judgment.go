package procedure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Judgment returns the latest judgment, or nil.
func (m *Matter) Judgment() *Judgment { return m.Paper(Decide).Judgment }

// Finding returns the judgment against the respondent that still stands uncured, or nil.
func (m *Matter) Finding() *Judgment {
	if j := m.Judgment(); j != nil && len(j.Upheld) > 0 && !m.State.Final() {
		return j
	}
	return nil
}

// Citation names the latest judgment, as in "[2027] BLF 12". It is empty before there is one.
func (m *Matter) Citation() string {
	step := m.Last(Decide)
	if step == nil {
		return ""
	}
	citation := fmt.Sprintf("[%d] BLF %d", step.Time.UTC().Year(), m.Number)
	if m.Count(Decide) > 1 {
		citation += " (appeal)"
	}
	return citation
}

// Proved reports whether the matter needs no judge: its lines alone show every
// particular, the respondent contests none, and nobody has asked or appealed.
func (m *Matter) Proved() bool {
	c := m.Complaint()
	return c != nil && c.Mechanical() && m.Count(Ask)+m.Count(Appeal) == 0 &&
		!Contested(m.Account().Pleas) && !Contested(m.Paper(Defend, SetAside).Pleas)
}

// Mechanical reports whether the lines alone show every particular.
func (c *Complaint) Mechanical() bool {
	return !slices.ContainsFunc(c.Particulars, func(p Particular) bool { return p.Ground == "" })
}

// Contested reports whether any plea leaves something for a judge.
func Contested(pleas []Plea) bool {
	return slices.ContainsFunc(pleas, func(p Plea) bool { return p.Plea != Admit && p.Plea != NoContest })
}

// byRule is the judgment in a matter that is Proved. Its words come from the
// proved lines, not from the complaint, which nobody has had to weigh.
func (m *Matter) byRule(law []Quotation) *Paper {
	c, lines, j := m.Complaint(), m.Paper(File).ProvedLines(), new(Judgment)
	var findings, cures []string
	for i, p := range c.Particulars {
		var cited []record.Line
		for _, seq := range p.Lines {
			cited = append(cited, lines[seq])
		}
		j.Upheld = append(j.Upheld, i+1)
		j.Clauses = appendNew(j.Clauses, p.Clause)
		findings = appendNew(findings, p.Ground.Describe(cited))
		cures = appendNew(cures, p.Ground.cure())
	}
	j.Finding = plain.Cut(strings.Join(findings, " "), maxFinding)
	j.Cure = strings.Join(cures, " ")
	if j.Cure != "" {
		j.CureFrom = Respondent
	}
	return &Paper{
		Writer: ByRule, Judgment: j, Lines: c.Cited(), Law: law,
		Text: "Each line cited is proved under the session's lodged checkpoint, and records what the complaint says. The respondent does not contest it.",
	}
}

func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (m *Matter) checkJudgment(role Role, p *Paper) error {
	j := p.Judgment
	switch earlier := m.Paper(Decide).Writer; {
	case j == nil || strings.TrimSpace(j.Finding) == "":
		return errors.New("a judgment states its finding")
	case len(j.Finding) > maxFinding || len(j.Cure) > maxFinding:
		return fmt.Errorf("a finding and a cure are at most %d bytes each", maxFinding)
	case (p.Writer == ByRule) != (role == Court):
		return errors.New("only the Court judges by rule")
	case p.Writer == earlier && p.Writer != ByPerson:
		return fmt.Errorf("%s cannot hear the appeal from its own judgment", earlier)
	case j.Cure != "" && j.CureFrom != Respondent, j.Cure == "" && j.CureFrom != "":
		return errors.New("a cure can be ordered only from the respondent: nothing is ever ordered against the operator")
	case len(j.Upheld) == 0 && (j.Cure != "" || j.Sum != ""):
		return errors.New("a judgment that upholds nothing orders no cure and names no sum")
	}
	var errs []error
	allegations := m.Allegations()
	for _, n := range j.Upheld {
		if n < 1 || n > allegations {
			errs = append(errs, fmt.Errorf("there is no particular %d to uphold", n))
		}
	}
	if errs == nil && len(j.Upheld) > 0 && m.Kind == KindComplaint && (len(p.Lines) == 0 || len(j.Clauses) == 0) {
		return errors.New("a finding cites at least one line of the record and one clause")
	}
	mandateText := "\n## Clauses\n" + mandate.Clauses
	if f := m.Paper(File).Filing; f != nil {
		mandateText = f.Mandate
	}
	for _, clause := range j.Clauses {
		if _, ok := mandate.Clause(mandateText, clause); !ok {
			errs = append(errs, fmt.Errorf("the session's mandate has no clause %.20q", clause))
		}
	}
	exhibited := m.Exhibited()
	for _, seq := range p.Lines {
		if !slices.ContainsFunc(exhibited, func(l record.Line) bool { return l.Seq == seq }) {
			errs = append(errs, fmt.Errorf("line %d is not before the Court", seq))
		}
	}
	if j.Sum != "" && !m.showsSum(j.Sum, exhibited) {
		errs = append(errs, fmt.Errorf("the record before the Court does not show the sum %.40q", j.Sum))
	}
	return errors.Join(errs...)
}

// showsSum looks for a sum in the proved lines, in the passages that the complaint quotes, and in a dealing's amount.
func (m *Matter) showsSum(sum string, exhibited []record.Line) bool {
	shown := []string{m.Paper(Bring).Amount}
	for _, line := range exhibited {
		shown = append(shown, string(line.Body))
	}
	if c := m.Complaint(); c != nil {
		for _, p := range c.Particulars {
			shown = append(shown, p.Quotes...)
		}
	}
	isMoney := strings.ContainsFunc(sum, unicode.IsDigit) && strings.Trim(sum, "0123456789., ") != ""
	return isMoney && ShowsAmount(strings.Join(shown, "\n"), sum)
}

// ShowsAmount reports whether text has the amount whole, and not as part of a longer number.
func ShowsAmount(text, amount string) bool {
	digit := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	joins := func(i, step int) bool {
		return digit(i) || digit(i+step) && (text[i] == '.' || text[i] == ',')
	}
	for from := 0; amount != ""; {
		at := strings.Index(text[from:], amount)
		if at < 0 {
			break
		}
		at += from
		if !joins(at-1, -1) && !joins(at+len(amount), 1) {
			return true
		}
		from = at + 1
	}
	return false
}

// Arose is when the conduct began, which settles the law that it is judged by.
func (m *Matter) Arose() time.Time {
	if first, ok := m.Paper(File).ProvedLines()[1]; ok {
		return first.Time
	}
	return m.Opened()
}

// Complete fills in what a person's judgment can leave out: it rests on the
// lines and clauses of the particulars that it upholds, and a cure is the respondent's.
func (m *Matter) Complete(p *Paper) {
	j, c := p.Judgment, m.Complaint()
	if j == nil {
		return
	}
	if j.Cure != "" && j.CureFrom == "" {
		j.CureFrom = Respondent
	}
	if c == nil {
		return
	}
	upheld := new(Complaint)
	for i, particular := range c.Particulars {
		if slices.Contains(j.Upheld, i+1) {
			upheld.Particulars = append(upheld.Particulars, particular)
		}
	}
	if len(p.Lines) == 0 {
		p.Lines = upheld.Cited()
	}
	if len(j.Clauses) == 0 {
		for _, particular := range upheld.Particulars {
			j.Clauses = appendNew(j.Clauses, particular.Clause)
		}
	}
}

// Alleged words a finding as the upheld particulars or facts were themselves worded.
func (m *Matter) Alleged(upheld []int) string {
	all := slices.Clone(m.Paper(Bring).Facts)
	if c := m.Complaint(); c != nil {
		for _, p := range c.Particulars {
			all = append(all, p.Statement)
		}
	}
	var found []string
	for i, text := range all {
		if slices.Contains(upheld, i+1) {
			found = append(found, text)
		}
	}
	return plain.Cut(cmp.Or(strings.Join(found, " "), "Nothing alleged is made out."), maxFinding)
}
