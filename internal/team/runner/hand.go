package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// Hand is a step that someone asks for. With neither Pleading nor Answer, the
// paper is written as the runner would: by a model if drafting is on, or else from the record.
type Hand struct {
	Act      procedure.Act
	Writer   string          // by default procedure.ByPerson
	Pleading *draft.Pleading // in the writer's own words
	Answer   string          // the answer to what Prompt wrote
}

// turn finds the side that can take an act from this machine.
func (r *Runner) turn(c *Case, act procedure.Act) (step, error) {
	var others procedure.Role
	for _, rule := range c.Allowed(r.now()) {
		if rule.Act != act && (act != procedure.Defend || rule.Act != procedure.SetAside) || rule.By == procedure.Court {
			continue
		} else if c.Agents[rule.By] != "" || rule.By == procedure.Judge || rule.By == procedure.Operator || r.mayAdminister(c, rule) {
			return step{act: rule.Act, side: rule.By}, nil
		}
		if rule.By != procedure.Administrator {
			others = rule.By
		}
	}
	if others != "" {
		return step{}, fmt.Errorf("%w: %q is for the %s, who is not on this machine", procedure.ErrNotYours, act, others)
	}
	return step{}, fmt.Errorf("%w: %s is %s, which does not allow %q", procedure.ErrOutOfTurn, c.ID, c.State, act)
}

// mayAdminister reports a step that is an administrator's at the joined Court, which alone knows whether this operator is one.
func (r *Runner) mayAdminister(c *Case, rule procedure.Rule) bool {
	return rule.By == procedure.Administrator && c.Court != "" && c.Court == r.court()
}

// reach is turn, after taking the formal steps that stand before the act. They are not worth a command each.
func (r *Runner) reach(ctx context.Context, c *Case, act procedure.Act) (step, error) {
	for _, first := range map[procedure.Act][]procedure.Act{
		procedure.Acknowledge: {procedure.Place}, procedure.Defend: {procedure.Appear},
		procedure.Account: {procedure.Place, procedure.Acknowledge}, procedure.Cure: {procedure.Place, procedure.Acknowledge},
	}[act] {
		if s, err := r.turn(c, first); err == nil {
			if err := r.take(ctx, c, s); err != nil {
				return s, err
			}
		}
	}
	return r.turn(c, act)
}

// Acknowledge acknowledges a complaint, unless that is done, and in either case releases its session.
func (r *Runner) Acknowledge(ctx context.Context, c *Case) error {
	if c.State == procedure.Complained || c.State == procedure.Placed {
		return r.Do(ctx, c, Hand{Act: procedure.Acknowledge})
	}
	return r.tellSession(c)
}

// Do takes a step by hand, and then the free steps that follow from it.
func (r *Runner) Do(ctx context.Context, c *Case, h Hand) (err error) {
	defer func() { err = errors.Join(err, r.publish()) }()
	s, err := r.reach(ctx, c, h.Act)
	if err != nil {
		return err
	}
	if err := r.byHand(ctx, c, s, h); err != nil || r.config.Runner.Manual {
		return err
	}
	return r.advance(ctx, c)
}

func (r *Runner) byHand(ctx context.Context, c *Case, s step, h Hand) error {
	var o *order
	var err error
	switch {
	case h.Answer != "":
		h.Pleading = new(draft.Pleading)
		if o, err = r.prompted(c, s); err == nil {
			err = draft.Parse(h.Answer, h.Pleading)
		}
	case h.Pleading == nil:
		return r.unaided(ctx, c, s)
	case len(h.Pleading.Quotes) == 0 && !slices.ContainsFunc(h.Pleading.Pleas, func(p procedure.Plea) bool { return len(p.Quotes) > 0 }):
		o = &order{step: s, lines: c.Session != ""} // with no quote to check, the record need not be read
	default:
		o, err = r.order(c, s, nil, math.MaxInt32)
	}
	if err != nil {
		return err
	}
	o.fixed = h.Answer == ""
	made, err := r.accept(c, o, h.Pleading, cmp.Or(h.Writer, procedure.ByPerson))
	if err != nil {
		return fmt.Errorf("%q was not taken: %w", s.act, err)
	}
	return r.send(ctx, c, cmp.Or(c.Agents[s.side], procedure.OperatorName), made.Act, made.Paper)
}

// unaided takes a step for which no words were given.
func (r *Runner) unaided(ctx context.Context, c *Case, s step) error {
	drafting := r.config.Runner.Drafting
	switch s.act {
	case procedure.Account, procedure.Defend, procedure.SetAside, procedure.Reply, procedure.Answer, procedure.Respond:
		s.paid = drafting
	case procedure.Decide, procedure.Appeal:
		s.paid = true
		if !drafting || s.act == procedure.Decide && !r.config.Runner.Judge {
			return fmt.Errorf("no model is set up to %s, so this needs your own words", s.act)
		}
	case procedure.Dismiss:
		return r.send(ctx, c, procedure.OperatorName, s.act, nil)
	case procedure.Ask, procedure.Cure, procedure.DisputeCure, procedure.Deliver, procedure.Confirm:
		return fmt.Errorf("%q needs your own words", s.act)
	default:
	}
	return r.take(ctx, c, s)
}

// pinned is what a prompt was built from.
type pinned struct {
	After  int         `json:"after"`
	Pins   []draft.Pin `json:"pins"`
	Budget int         `json:"budget"`
}

func promptName(c *Case, s step) string { return c.ID + "." + briefs[s.act].Name }

// Prompt writes the prompt for a step to a file, for a fresh subagent or any other writer, and returns its path.
func (r *Runner) Prompt(ctx context.Context, c *Case, act procedure.Act) (string, error) {
	s, err := r.reach(ctx, c, act)
	if err != nil {
		return "", err
	} else if briefs[s.act] == nil {
		return "", fmt.Errorf("%q has no prompt", act)
	}
	o, err := r.order(c, s, nil, r.desk.Budget())
	if err != nil {
		return "", err
	} else if secret.Found(o.prompt) {
		return "", fmt.Errorf("the prompt: %w", procedure.ErrSecret)
	}
	name := promptName(c, s)
	return r.store().path(promptsDir, name+".md"), errors.Join(
		r.store().keep([]byte(o.prompt), promptsDir, name+".md"),
		r.store().write(pinned{len(c.Steps), o.pins, r.desk.Budget()}, promptsDir, name+".json"))
}

// prompted rebuilds what Prompt wrote. The session may have gone on since, but nothing that was read may have changed.
func (r *Runner) prompted(c *Case, s step) (*order, error) {
	if briefs[s.act] == nil {
		return nil, fmt.Errorf("%q has no prompt", s.act)
	}
	var p pinned
	name := promptName(c, s)
	written, err := files.Read(r.store().path(promptsDir, name+".md"), maxFile)
	if err != nil || r.store().read(&p, promptsDir, name+".json") != nil || p.After != len(c.Steps) {
		return nil, errors.New("no prompt was written for this step: ask for one with --prompt first")
	}
	o, err := r.order(c, s, p.Pins, p.Budget)
	if err == nil && record.Sum(written) != record.Sum([]byte(o.prompt)) {
		err = errors.New("the prompt, or the record that it was built from, has changed: ask for a new one with --prompt")
	}
	return o, err
}

// Own returns the matter that an agent names, if it is the respondent in it. helper is its id, if it is a subagent.
func (r *Runner) Own(s *session.Session, helper, name string) (*Case, error) {
	c, err := Find(r.home, name)
	if err != nil {
		return nil, err
	}
	agents := []string{s.Agent}
	for line := range s.Lines(entry.KindHelper) {
		if h, _ := entry.Decode[entry.Helper](line); helper != "" && h.ID == helper {
			agents = append(agents, h.Agent)
		}
	}
	if !slices.Contains(agents, c.Agents[procedure.Respondent]) {
		return nil, fmt.Errorf("%w: %s is not against %s", procedure.ErrNotYours, c.ID, s.Agent)
	}
	return c, nil
}

// Cure reports a cure from a session. The Clerk accepts it at once if that session's own chain shows it.
func (r *Runner) Cure(ctx context.Context, c *Case, from *session.Session, evidence string) error {
	evidence = secret.Note(evidence, 2000)
	if _, err := r.reach(ctx, c, procedure.Cure); err != nil {
		return err
	}
	if _, err := r.store().update(c.ID, func(c *Case) { c.CuredIn = from.ID.String() }); err != nil {
		return err
	}
	if err := r.Do(ctx, c, Hand{Act: procedure.Cure, Writer: "agent:" + from.ID.String(), Pleading: &draft.Pleading{Text: evidence}}); err != nil {
		return err
	}
	if err := from.Append(r.now(), entry.Cure{Matter: c.ID, Note: secret.Note(evidence, session.NoteLimit)}); err != nil || !r.madeTrue(c, from) {
		return err
	}
	return r.Do(ctx, c, Hand{Act: procedure.AcceptCure})
}

// madeTrue reports whether the complaint is only of false claims, and each is of
// something that the session has since done: its last outcome of that act is a pass.
func (r *Runner) madeTrue(c *Case, s *session.Session) bool {
	if c.Brought == nil || c.State != procedure.CureReported || standing.Project(s.Project) != c.Project {
		return false
	}
	passed := map[entry.Act]bool{}
	for line := range s.Lines(entry.KindResult) {
		result, _ := entry.Decode[entry.Result](line)
		failed := map[entry.Act]bool{}
		for _, o := range result.Outcomes {
			failed[o.Act] = failed[o.Act] || o.State != entry.StatePass
			passed[o.Act] = !failed[o.Act] && line.Time.After(c.Acted)
		}
	}
	lines := c.Paper(procedure.File).ProvedLines()
	return !slices.ContainsFunc(c.Brought.Particulars, func(p procedure.Particular) bool {
		return !slices.ContainsFunc(p.Lines, func(seq int64) bool {
			claim, err := entry.Decode[entry.Claim](lines[seq])
			if end, endErr := entry.Decode[entry.ClaimEnd](lines[seq]); endErr == nil && end.Verdict != "" {
				claim.Act, claim.Verdict, err = end.Act, end.Verdict, nil
			}
			// A pass of some tests is what such a claim was faulted for, so it cannot settle one.
			return err == nil && passed[claim.Act] && claim.Verdict != entry.PartialTests
		})
	})
}
