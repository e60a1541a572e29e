package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// fromRecord writes the paper for a step with no model. It says only what the
// record says, and may settle on another act that the state allows.
func (r *Runner) fromRecord(c *Case, act procedure.Act) (procedure.Act, *procedure.Paper, error) {
	p := &procedure.Paper{Writer: procedure.ByRule}
	var err error
	switch act {
	case procedure.Account:
		p.Text = "This account is drawn from the session's record alone."
		p.Pleas, err = r.recordPleas(c)
	case procedure.File:
		p.Text = "The operator brings this against its own agent, through its Clerk."
		p.Filing, err = r.filing(c)
	case procedure.Defend, procedure.SetAside:
		p.Text, p.Pleas = r.plainDefence(c)
	case procedure.Reply, procedure.Respond, procedure.Answer:
		p.Text = "This side has nothing to add to what has been filed."
	case procedure.Dispute:
		act, p.Text, p.Quotes = r.answerDealing(c)
	case procedure.Note:
		return act, nil, r.keepNotice(c)
	default:
		return act, nil, nil
	}
	if err != nil {
		return act, nil, err
	}
	return act, p, r.finish(c, act, p)
}

// finish gives a paper its quotations of the law and the proofs of its lines.
func (r *Runner) finish(c *Case, act procedure.Act, p *procedure.Paper) error {
	book, err := link.Law(r.home)
	if err != nil {
		return err
	}
	at, cited := c.Arose(), p.Cited()
	switch act {
	case procedure.File:
		cited = append(c.Brought.Cited(), 1)
	case procedure.Decide: // it cites what the parties proved
		cited = nil
	}
	if len(cited) > 0 {
		s, err := r.session(c.Session)
		if err != nil {
			return err
		}
		if p.Evidence, err = r.prove(s, cited); err != nil {
			return err
		}
		_, at = s.Start()
	}
	p.Law = matters.Law(book, act, at)
	return nil
}

var errComplaintLost = errors.New("the complaint's file is gone or was changed after it was brought")

// recordPleas pleads what the agent itself said at the time: that it disputed a finding, or did not.
func (r *Runner) recordPleas(c *Case) (pleas []procedure.Plea, err error) {
	if c.Brought == nil {
		return nil, errComplaintLost
	}
	var breaches []procedure.Breach
	if s, err := r.session(c.Session); err == nil {
		if breaches, err = breachesOf(s); err != nil {
			return nil, err
		}
	}
	for i, p := range c.Brought.Particulars {
		plea := procedure.Plea{N: i + 1, Plea: procedure.NoKnowledge, Text: "The record holds no answer of the agent's to this."}
		at := slices.IndexFunc(breaches, func(b procedure.Breach) bool { return b.Ground == p.Ground && b.Among(p.Lines) })
		if at >= 0 && len(breaches[at].Disputes) > 0 {
			plea.Plea, plea.Lines, plea.Text = procedure.Deny, breaches[at].Disputes, "The agent disputed this at the time: "+breaches[at].Note
		} else if at >= 0 {
			plea.Plea, plea.Text = procedure.NoContest, "The agent did not dispute this at the time."
		}
		pleas = append(pleas, plea)
	}
	return pleas, nil
}

// uncontested reports whether the chain proves the whole complaint, so that no model is needed for any of it.
func (r *Runner) uncontested(c *Case) bool {
	pleas, err := r.recordPleas(c)
	return err == nil && c.Brought.Mechanical() && !procedure.Contested(pleas)
}

// curedOnRecord reports whether the session has since put right all that the
// chain showed against it, or has lodged the cure that the complaint names.
func (r *Runner) curedOnRecord(c *Case) bool {
	s, err := r.session(c.Session)
	if err != nil || c.Brought == nil || s.Last.Kind == record.KindPrune {
		return false
	}
	if c.byRule() {
		pleas, err := r.recordPleas(c)
		return err == nil && !slices.ContainsFunc(pleas, func(p procedure.Plea) bool { return p.Plea != procedure.NoKnowledge })
	}
	id, _ := home.ParseRef(c.Brought.Cure)
	receipts, _ := evidence.Receipts(r.home, id) // none are no cure
	return c.Brought.Cure != "" && slices.ContainsFunc(receipts, func(receipt record.Receipt) bool {
		return receipt.Leaf.Ref == c.Brought.Cure && receipt.Leaf.Time.After(c.Opened())
	})
}

// account returns the account that was given, which only this machine has until it is filed.
func (r *Runner) account(c *Case) (*procedure.Paper, error) {
	step := c.Last(procedure.Account)
	if step == nil {
		return nil, nil
	}
	p := new(procedure.Paper)
	data, err := r.store().paper(step.SHA256)
	if err == nil {
		err = json.Unmarshal(data, p)
	}
	return p, err
}

func (r *Runner) filing(c *Case) (f *procedure.Filing, err error) {
	s, err := r.session(c.Session)
	if err != nil {
		return nil, err
	}
	f = new(procedure.Filing)
	f.Complaint, err = procedure.ReadComplaint(r.root(), c.Steps[0].File)
	if err != nil || c.Brought == nil || record.Sum([]byte(f.Complaint)) != c.Steps[0].SHA256 {
		return nil, errors.Join(errComplaintLost, err)
	}
	if f.Account, err = r.account(c); err != nil {
		return nil, err
	}
	if c.fromReading() {
		reading, err := r.store().paper(c.Brought.Reading)
		if err != nil {
			return nil, fmt.Errorf("the reading that the complaint names has to be filed with it: %w", err)
		}
		f.Reading = string(reading)
	}
	f.Mandate, err = mandateOf(s)
	return f, err
}

func mandateOf(s *session.Session) (string, error) {
	text, err := files.Read(s.Path(session.MandateFile), 1<<20)
	return string(text), err
}

// plainDefence stands on the account or, with none, pleads no knowledge and says what was searched.
func (r *Runner) plainDefence(c *Case) (text string, pleas []procedure.Plea) {
	if account := c.Account(); len(account.Pleas) > 0 {
		for _, p := range account.Pleas {
			pleas = append(pleas, procedure.Plea{N: p.N, Plea: p.Plea, Text: "As in the account."})
		}
		return "The respondent stands on its account.", pleas
	}
	if c.Kind == procedure.KindComplaint {
		if pleas, err := r.recordPleas(c); err == nil {
			return "This defence is drawn from the session's record alone.", pleas
		}
	}
	for n := range c.Allegations() {
		pleas = append(pleas, procedure.Plea{N: n + 1, Plea: procedure.NoKnowledge})
	}
	return strings.TrimSpace("The respondent has no knowledge of these facts. " + r.searched(c)), pleas
}
