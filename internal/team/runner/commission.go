package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
)

func isLauncher(name string) bool {
	return slices.Contains(adapters.Headless(), launcher.Name(name))
}

// launcher is the one that the matter's session ran on, whose provider already has its record.
func (c *Case) launcher() launcher.Name {
	id, _ := home.ParseRef(c.Session)
	for _, name := range []string{id.Launcher, c.Agents[procedure.Respondent]} {
		if isLauncher(name) {
			return launcher.Name(name)
		}
	}
	return ""
}

// briefs says what a writer is asked for at each step.
var briefs = map[procedure.Act]*draft.Brief{
	procedure.Account: &draft.Account, procedure.Defend: &draft.Defence, procedure.SetAside: &draft.Defence,
	procedure.Reply: &draft.Reply, procedure.Answer: &draft.Answers, procedure.Appeal: &draft.Appeal, procedure.Respond: &draft.Respond,
	procedure.File: &draft.Cured, procedure.AcceptCure: &draft.Cured, procedure.DisputeCure: &draft.Cured,
	procedure.Dispute: &draft.Dealing, procedure.Confirm: &draft.Dealing, procedure.Decide: &draft.Judgment, procedure.Ask: &draft.Judgment,
}

// order is a step as it is put to a writer: a model, a subagent or a person.
type order struct {
	step
	prompt string
	pins   []draft.Pin
	basis  string
	source draft.Source
	fixed  bool // the act is settled, and not the writer's to choose
	lines  bool // the chain that it shows is the matter's own, so its lines can be cited
}

// sessionsFor returns the sessions whose records a step is written from. A judge sees only what was filed.
func (r *Runner) sessionsFor(c *Case, s step) (sessions []*session.Session, own bool) {
	ref := c.Session
	switch {
	case s.side == procedure.Judge:
		return nil, true
	case c.State == procedure.CureReported:
		ref = c.CuredIn
	case c.Kind != procedure.KindComplaint && s.side == procedure.Respondent:
		sessions, _ = r.naming(c)
		return sessions, false
	}
	if one, err := r.session(ref); err == nil {
		sessions = append(sessions, one)
	}
	return sessions, ref == c.Session && ref != ""
}

// order gathers what a step is written from, within budget bytes: as far as pins, or else as it stands now.
func (r *Runner) order(c *Case, s step, pins []draft.Pin, budget int) (*order, error) {
	papers := draft.Papers(c.Matter)
	if c.Complaint() == nil && c.Brought != nil { // not filed yet, so only this machine has them
		account, err := r.account(c)
		if err != nil {
			return nil, err
		}
		papers = c.Brought.Text() + "\n" + draft.Spell("account", account) + papers
	}
	book, err := link.Law(r.home)
	if err != nil {
		return nil, err
	}
	o := &order{step: s}
	material := []string{
		draft.Section("side", string(s.side)),
		draft.Section("law", draft.Law(matters.Law(book, s.act, c.Arose()))),
		draft.Section("papers", papers),
	}
	var quotable []string
	if s.act != procedure.Account && s.act != procedure.Dispute && s.act != procedure.Confirm { // these rest on the record's own words alone
		quotable = append(quotable, papers)
	}
	if f := c.Paper(procedure.File).Filing; f != nil && s.side == procedure.Judge {
		var proved string
		for _, line := range c.Exhibited() {
			proved += draft.Numbered(line) + "\n"
		}
		material, quotable = append(material, draft.Section("mandate", f.Mandate), draft.Section("chain", proved)), append(quotable, proved, f.Mandate)
	}
	var sessions []*session.Session
	sessions, o.lines = r.sessionsFor(c, s)
	for i, from := range sessions {
		record, err := r.load(c, from, pins, i, budget/len(sessions)-len(papers))
		if err != nil {
			return nil, err
		}
		o.pins, o.basis = append(o.pins, record.Pin), o.basis+record.Basis+". "
		material, quotable = append(material, record.Sections()), append(quotable, record.Text(), record.Mandate)
	}
	o.source = draft.NewSource(quotable...)
	if briefs[s.act] != nil {
		o.prompt = draft.Prompt(*briefs[s.act], material...)
	}
	return o, nil
}

func (r *Runner) load(c *Case, s *session.Session, pins []draft.Pin, i, budget int) (_ *draft.Record, err error) {
	var pin draft.Pin
	var helper string
	var cited []int64
	if c.Brought != nil && s.ID.String() == c.Session {
		helper, cited = c.Brought.Helper, c.Brought.Cited()
	}
	if i < len(pins) {
		pin = pins[i]
	} else if pin, err = draft.PinOf(s, helper); err != nil {
		return nil, err
	}
	return draft.Load(s, pin, budget, cited...)
}

// accept checks what a writer wrote, and makes it a step that the Court would take.
func (r *Runner) accept(c *Case, o *order, pleading *draft.Pleading, writer string) (*Drafted, error) {
	if !o.lines { // the numbers of another chain would prove nothing here
		pleading.Lines = nil
		for i := range pleading.Pleas {
			pleading.Pleas[i].Lines = nil
		}
	}
	p, err := pleading.Paper(writer, o.source)
	p.Basis = o.basis
	act := o.act
	if err == nil && !o.fixed {
		act, err = chosen(act, pleading)
	}
	if err != nil {
		return nil, err
	}
	made := &Drafted{After: len(c.Steps), Act: act, Paper: p}
	if act == procedure.File {
		_, made.Paper, err = r.fromRecord(c, act)
		return made, err
	} else if writer == procedure.ByPerson {
		c.Complete(p)
	}
	if err := r.finish(c, act, p); err != nil {
		return nil, err
	}
	if act == procedure.Account {
		if c.Brought == nil {
			return nil, errComplaintLost
		}
		return made, procedure.CheckPleas(p.Pleas, len(c.Brought.Particulars), nil)
	}
	if !slices.ContainsFunc(c.Allowed(r.now()), func(rule procedure.Rule) bool { return rule.Act == act }) {
		return nil, fmt.Errorf("%s is %s, which does not allow %q now", c.ID, c.State, act)
	}
	return made, c.Check(o.side, procedure.NewMove(c.Matter, act, p))
}

// chosen returns the act that a pleading settles on, where the writer had a choice.
func chosen(asked procedure.Act, p *draft.Pleading) (procedure.Act, error) {
	switch briefs[asked] {
	case &draft.Judgment:
		if p.Judgment == nil && len(p.Questions) > 0 {
			return procedure.Ask, nil
		}
		return procedure.Decide, nil
	case &draft.Dealing:
		switch {
		case p.Confirm == nil:
			return "", errors.New(`it must say whether to "confirm"`)
		case !*p.Confirm:
			return procedure.Dispute, nil
		case len(p.Quotes) == 0:
			return "", errors.New("a confirmation must quote the record")
		}
		return procedure.Confirm, nil
	case &draft.Cured:
		switch {
		case p.Cured == nil:
			return "", errors.New(`it must say whether it is "cured"`)
		case *p.Cured:
			return procedure.AcceptCure, nil
		case asked == procedure.File:
			return procedure.File, nil
		}
		return procedure.DisputeCure, nil
	}
	return asked, nil
}

// commission has a model write a step.
func (r *Runner) commission(ctx context.Context, c *Case, s step) (made *Drafted, err error) {
	o, err := r.order(c, s, nil, r.desk.Budget())
	if err != nil {
		return nil, err
	}
	seat := map[procedure.Role]draft.Seat{procedure.Respondent: draft.Respondent, procedure.Claimant: draft.Clerk, procedure.Judge: draft.Judge}[s.side]
	err = r.desk.Draft(ctx, draft.Task{Step: briefs[s.act].Name, About: c.ID, Seat: seat, Launcher: c.launcher(), Prompt: o.prompt,
		Accept: func(answer, writer string) (err error) {
			var pleading draft.Pleading
			if err = draft.Parse(answer, &pleading); err == nil {
				made, err = r.accept(c, o, &pleading, writer)
			}
			return err
		}})
	return made, err
}
