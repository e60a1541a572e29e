package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// maxStrikes is how often a step may fail before it is left for the operator.
const maxStrikes = 3

// step is what the runner means to do next in a matter.
type step struct {
	act  procedure.Act
	side procedure.Role
	paid bool // a model writes it, and may settle on another act that the state allows
}

func (s step) key() string {
	if s.paid {
		return string(s.act) + " (paid)"
	}
	return string(s.act)
}

// Stopped reports whether a step has failed too often to be tried again.
func (c *Case) Stopped() bool {
	for _, strikes := range c.Strikes {
		if strikes >= maxStrikes {
			return true
		}
	}
	return false
}

// signer returns the local agent that signs for a side, or "" if that side is not on this machine.
func (c *Case) signer(side procedure.Role) string {
	if side == procedure.Judge && c.Agents[procedure.Claimant] != "" && c.Agents[procedure.Respondent] != "" {
		return procedure.JudgeName
	}
	return c.Agents[side]
}

// byRule reports whether the complaint was drawn from the chain with no model or person.
func (c *Case) byRule() bool { return c.Brought != nil && c.Brought.Writer == procedure.ByRule }

// fromReading reports whether a model's reading brought the complaint.
func (c *Case) fromReading() bool { return c.Brought != nil && c.Brought.Reading != record.Hash{} }

// plan returns the step that is due from this machine. The table says whose
// turn it is and what they usually do; this says when, and whether a model helps.
func (r *Runner) plan(c *Case) (step, bool) {
	now := r.now()
	rule, ok := c.Usual(now)
	s := step{act: rule.Act, side: rule.By}
	if !ok || c.Court != r.court() || c.signer(s.side) == "" {
		return s, false
	}
	ran := func(part time.Duration) bool {
		return !c.Due().IsZero() && !now.Before(c.Clock.Delivered.Add(c.Period(c.State.Row().Period)/part))
	}
	// A model has the first half of a period. The rest is the record's, so that a cap or an outage never costs a party its turn.
	half, whole := ran(2), ran(1)
	switch s.act {
	case procedure.Acknowledge, procedure.Account:
		if r.answersForItself(c) {
			if own, err := r.session(c.Session); err == nil && s.act == procedure.Acknowledge && owedIn(own, c) == entry.OwesAccount {
				return s, true // see Excuse
			}
			return step{act: procedure.File, side: procedure.Claimant}, c.Expired(now) && (c.byRule() || c.fromReading())
		} else if s.act == procedure.Account { // its period is short, and the record's answer at its end is still in time
			s.paid = r.modelFor(c, s) && !whole && !r.uncontested(c)
			return s, s.paid || c.byRule() || whole
		}
	case procedure.File:
		return r.planFiling(c, s)
	case procedure.Defend, procedure.SetAside, procedure.Reply, procedure.Respond:
		s.paid = r.modelFor(c, s) && !half && !c.Proved() && (c.Kind == procedure.KindComplaint || s.side == procedure.Respondent && r.names(c))
	case procedure.Answer:
		s.paid = r.modelFor(c, s) && !half
		return s, s.paid || half
	case procedure.Decide:
		s.paid = r.modelFor(c, s) && r.config.Runner.Judge
		if s.paid {
			judge, err := r.desk.Driver(draft.Judge, c.launcher())
			return s, err != nil || judge.Writer() != c.Paper(procedure.Decide).Writer
		}
		return s, false
	case procedure.AcceptCure:
		s.paid = r.modelFor(c, s) && c.CuredIn != "" && !whole
		return s, s.paid
	case procedure.Dispute:
		s.paid = r.modelFor(c, s) && !half && c.Kind == procedure.KindCompletion && r.names(c)
	case procedure.Deliver: // the receiving agent's own
		return s, false
	default:
	}
	return s, true
}

// modelFor reports whether a model may be asked for a step.
func (r *Runner) modelFor(c *Case, s step) bool {
	s.paid = true
	return r.config.Runner.Drafting && c.Strikes[s.key()] < maxStrikes
}

func (r *Runner) planFiling(c *Case, s step) (step, bool) {
	if r.curedOnRecord(c) {
		return step{act: procedure.AcceptCure, side: procedure.Claimant}, true
	}
	due := c.Last(procedure.Place).Time.Add(c.Period(mandate.PeriodAccount))
	if !c.byRule() && !c.fromReading() || r.answersForItself(c) && r.now().Before(due) {
		return s, false // one brought by hand is filed by hand, and a live session has its time to cure
	}
	// A model first says whether the account shows a cure, if it can within the hour.
	s.paid = c.fromReading() && r.modelFor(c, s) && r.now().Before(due.Add(time.Hour))
	return s, true
}

// advance takes a matter's free steps, and in a pass one paid step.
func (r *Runner) advance(ctx context.Context, c *Case) error {
	if !r.dry {
		if err := errors.Join(r.tellSession(c), r.retire(c)); err != nil {
			return err
		}
	}
	for paid := !r.paid; ; {
		s, due := r.plan(c)
		event := Event{About: c.ID, Step: string(s.act), Paid: s.paid}
		switch {
		case !due || s.paid && paid:
			return nil
		case c.Strikes[s.key()] >= maxStrikes:
			r.note(event, fmt.Errorf("stopped after %d failures, until `bailiff matter retry %s`: %s", maxStrikes, c.ID, c.Trouble))
			return nil
		case r.dry:
			r.note(event, nil)
			return nil
		}
		paid = paid || s.paid
		before := len(c.Steps)
		err := r.take(ctx, c, s)
		if len(c.Steps) > before && courtapi.Is(err, matters.CodeStale) {
			continue // someone else took a step first
		} else if err == nil {
			event.Step = string(c.Steps[before].Act)
			if last := c.Steps[len(c.Steps)-1]; last.Act == procedure.Decide {
				event.Note = c.Citation() + ": " + c.Headline()
			}
			r.note(event, nil)
			continue
		}
		r.note(event, err)
		if errors.Is(err, draft.ErrWait) {
			return nil
		} else if passing(err) {
			return err
		}
		return r.strike(c, s, err)
	}
}

// retire stores again a matter that time alone has settled.
func (r *Runner) retire(c *Case) (err error) {
	left := c.Court != r.court() && c.State.Row().Calendar && c.Expired(r.now())
	if left || c.settled(r.now()) {
		_, err = r.store().update(c.ID, func(c *Case) {
			if left {
				_ = c.Advance(r.now(), nil) // a lapse carries no paper that could be at fault
			}
		})
	}
	return err
}

func (r *Runner) strike(c *Case, s step, cause error) error {
	_, err := r.store().update(c.ID, func(c *Case) {
		if c.Strikes == nil {
			c.Strikes = map[string]int{}
		}
		c.Strikes[s.key()]++
		c.Drafted, c.Trouble = nil, secret.Note(cause.Error(), 600)
	})
	return err
}

// Retry forgets a matter's failures.
func (r *Runner) Retry(c *Case) error {
	_, err := r.store().update(c.ID, func(c *Case) { c.Strikes, c.Trouble = nil, "" })
	return err
}

func (r *Runner) take(ctx context.Context, c *Case, s step) error {
	made := c.Drafted
	if made == nil || made.After != len(c.Steps) {
		var err error
		made = (&Drafted{After: len(c.Steps), Act: s.act})
		if !s.paid {
			made.Act, made.Paper, err = r.fromRecord(c, s.act)
		} else if made, err = r.commission(ctx, c, s); err == nil {
			_, err = r.store().update(c.ID, func(c *Case) { c.Drafted = made })
		}
		if err != nil {
			return err
		}
	}
	return r.send(ctx, c, cmp.Or(c.signer(s.side), procedure.JudgeName), made.Act, made.Paper)
}
