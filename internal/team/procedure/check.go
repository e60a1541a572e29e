package procedure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// The limits on what is filed.
const (
	MaxPaper   = 512 << 10
	maxFacts   = 20
	maxFinding = 600
	maxPeriod  = 366 * 24 * 60
)

// ErrSecret stops a paper or a prompt that carries a credential.
var ErrSecret = errors.New("it carries what looks like a credential, so it was not sent")

func (m *Matter) checkOpening(o Opening) error {
	if id, ok := home.ParseRef(o.Session); (o.Session != "" || o.Kind == KindComplaint) && (!ok || id.String() != o.Session) {
		return fmt.Errorf("%.80q is not a session", o.Session)
	}
	for name, minutes := range o.Periods {
		if minutes < 1 || minutes > maxPeriod || len(name) > 40 || len(o.Periods) > 40 {
			return fmt.Errorf("the period %.40q is not between a minute and a year", name)
		}
	}
	if len(o.Model) > 200 {
		return errors.New("the model's name is too long")
	}
	if o.Kind == KindComplaint {
		if o.File == "" || o.SHA256 == (record.Hash{}) || o.Paper != nil {
			return errors.New("a complaint is brought by the name and hash of its file, without its text")
		}
		return nil
	}
	if err := checkPaper(o.Move); err != nil {
		return err
	}
	switch p := o.Paper; {
	case m.State == Filed && (len(p.Facts) == 0 || len(p.Facts) > maxFacts):
		return fmt.Errorf("a %s states 1 to %d facts", o.Kind, maxFacts)
	case m.State != Filed && p.Text == "":
		return fmt.Errorf("a %s needs its text", o.Kind)
	case o.Kind == KindQuote && p.Amount == "":
		return errors.New("a quote needs its amount")
	}
	return nil
}

// checkPaper checks what holds for every paper that is sent whole.
func checkPaper(move Move) error {
	if move.Paper == nil {
		return fmt.Errorf("%q needs a paper", move.Act)
	}
	switch data := move.Paper.Bytes(); {
	case len(data) > MaxPaper:
		return fmt.Errorf("the paper is %d bytes, and the limit is %d", len(data), MaxPaper)
	case record.Sum(data) != move.SHA256:
		return errors.New("the paper does not have the hash given for it")
	case move.Paper.Writer == "":
		return errors.New("a paper names its writer")
	case move.Paper.Filing != nil && move.Act != File, move.Paper.Judgment != nil && move.Act != Decide:
		return fmt.Errorf("%q carries neither a filing nor a judgment", move.Act)
	}
	return move.Paper.Scan()
}

// Scan refuses a paper that carries a credential. Chain lines and mandates were masked when they were written.
func (p *Paper) Scan() error {
	if slices.ContainsFunc(p.texts(), secret.Found) {
		return fmt.Errorf("the paper: %w", ErrSecret)
	}
	return nil
}

// texts returns every piece of prose in the paper.
func (p *Paper) texts() []string {
	texts := slices.Concat([]string{p.Text, p.Basis, p.Amount}, p.Quotes, p.Facts)
	for _, plea := range p.Pleas {
		texts = append(append(texts, plea.Text), plea.Quotes...)
	}
	for _, q := range p.Questions {
		texts = append(texts, q.Text)
	}
	if j := p.Judgment; j != nil {
		texts = append(texts, j.Finding, j.Cure, j.Sum)
	}
	if f := p.Filing; f != nil {
		texts = append(texts, f.Complaint, f.Reading)
		if f.Account != nil {
			texts = append(texts, f.Account.texts()...)
		}
	}
	return texts
}

// Check reports a fault in the paper of a move that role would take now.
func (m *Matter) Check(role Role, move Move) error {
	switch move.Act {
	case Account:
		if move.SHA256 == (record.Hash{}) || move.Paper != nil {
			return errors.New("an account is given by its hash alone, until it is filed")
		}
		return nil
	case Place, Acknowledge, Serve, Appear, Default, Lapse, AcknowledgeOrder, AcceptCure, Dismiss, Withdraw, Note:
		if move.Paper == nil && move.SHA256 == (record.Hash{}) {
			return nil
		}
	default:
	}
	if err := checkPaper(move); err != nil {
		return err
	}
	switch p := move.Paper; move.Act {
	case File:
		return m.checkFiling(p)
	case Defend, SetAside:
		return CheckPleas(p.Pleas, m.Allegations(), m.Account().Pleas)
	case Ask:
		return checkQuestions(p.Questions)
	case Decide:
		return m.checkJudgment(role, p)
	default:
		if strings.TrimSpace(p.Text) == "" {
			return fmt.Errorf("%q needs some text", move.Act)
		}
		return nil
	}
}

// Complaint returns the complaint as it was filed, or nil before that.
func (m *Matter) Complaint() *Complaint {
	if f := m.Paper(File).Filing; f != nil {
		c, _ := ParseComplaint(f.Complaint) // checked when it was filed
		return c
	}
	return nil
}

// Account returns the account as it was filed. It is empty if there is none.
func (m *Matter) Account() *Paper {
	if f := m.Paper(File).Filing; f != nil && f.Account != nil {
		return f.Account
	}
	return new(Paper)
}

// Allegations returns how many particulars or facts are before the Court.
func (m *Matter) Allegations() int {
	if c := m.Complaint(); c != nil {
		return len(c.Particulars)
	}
	return len(m.Paper(Bring).Facts)
}

// CheckPleas checks that pleas answer n allegations in order, and agree with the account's.
func CheckPleas(pleas []Plea, n int, account []Plea) error {
	if len(pleas) != n {
		return fmt.Errorf("there are %d pleas for %d particulars", len(pleas), n)
	}
	var errs []error
	for i, p := range pleas {
		switch {
		case p.N != i+1:
			errs = append(errs, fmt.Errorf("plea %d is numbered %d", i+1, p.N))
		case !slices.Contains([]string{Admit, Deny, NoKnowledge, NoContest}, p.Plea):
			errs = append(errs, fmt.Errorf("plea %d is %.40q, not admit, deny or no-knowledge", p.N, p.Plea))
		case i < len(account) && (account[i].Plea == Admit || account[i].Plea == Deny) && p.Plea != account[i].Plea:
			errs = append(errs, fmt.Errorf("plea %d is %q, but the account pleads %q", p.N, p.Plea, account[i].Plea))
		}
	}
	return errors.Join(errs...)
}

func checkQuestions(questions []Question) error {
	if len(questions) == 0 || len(questions) > maxFacts {
		return fmt.Errorf("the judge asks 1 to %d questions", maxFacts)
	}
	for i, q := range questions {
		if q.Text == "" || q.To != Claimant && q.To != Respondent && q.To != Both {
			return fmt.Errorf("question %d needs its text, and goes to the claimant, the respondent or both", i+1)
		}
	}
	return nil
}

func (m *Matter) checkFiling(p *Paper) error {
	f := p.Filing
	if f == nil || record.Sum([]byte(f.Complaint)) != m.Steps[0].SHA256 {
		return errors.New("the filing does not carry the complaint that was brought")
	}
	c, err := ParseComplaint(f.Complaint)
	switch account := m.Last(Account); {
	case err != nil:
		return err
	case c.Session != m.Session:
		return errors.New("the complaint is about another session")
	case (account == nil) != (f.Account == nil), account != nil && f.Account.Hash() != account.SHA256:
		return errors.New("the filing does not carry the account that was given")
	case c.Reading != record.Hash{} && record.Sum([]byte(f.Reading)) != c.Reading:
		return errors.New("the filing does not carry the reading that the complaint names")
	}
	lines := p.ProvedLines()
	if err := m.checkMandate(lines[1], c, f.Mandate); err != nil {
		return err
	}
	return c.Check(f.Mandate, func(seq int64) (record.Line, bool) { line, ok := lines[seq]; return line, ok })
}

// Check checks a complaint against its session's mandate and lines.
func (c *Complaint) Check(mandateText string, line func(seq int64) (record.Line, bool)) error {
	if record.Sum([]byte(mandateText)) != c.Mandate {
		return errors.New("the complaint names a mandate that is not the session's")
	}
	var errs []error
	for i, p := range c.Particulars {
		fault := func(format string, args ...any) {
			errs = append(errs, fmt.Errorf("particular %d: "+format, append([]any{i + 1}, args...)...))
		}
		if _, ok := mandate.Clause(mandateText, p.Clause); !ok {
			fault("the session's mandate has no clause %.20q", p.Clause)
		}
		var cited []record.Line
		for _, seq := range p.Lines {
			if l, ok := line(seq); ok {
				cited = append(cited, l)
			} else {
				fault("line %d is not proved", seq)
			}
		}
		if p.Ground != "" && (p.Clause != p.Ground.Clause() || !p.Ground.shownBy(cited)) {
			fault("its lines do not record a %s", p.Ground)
		}
	}
	return errors.Join(errs...)
}

// ProvedLines returns the lines of the paper's evidence by number. It does not check their proofs.
func (p *Paper) ProvedLines() map[int64]record.Line {
	lines := map[int64]record.Line{}
	if p.Evidence != nil {
		for _, proof := range p.Evidence.Lines {
			if line, err := record.Parse([]byte(proof.Line)); err == nil {
				lines[line.Seq] = line
			}
		}
	}
	return lines
}

// Exhibited returns every chain line that either side has proved in the matter, in order.
func (m *Matter) Exhibited() (lines []record.Line) {
	papers := []*Paper{m.Account()}
	for _, step := range m.Steps {
		papers = append(papers, cmp.Or(step.Paper, new(Paper)))
	}
	for _, p := range papers {
		for _, line := range p.ProvedLines() {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b record.Line) int { return cmp.Compare(a.Seq, b.Seq) })
	return slices.CompactFunc(lines, func(a, b record.Line) bool { return a.Seq == b.Seq })
}
