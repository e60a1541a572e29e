package runner

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/procedure"
)

// Item returns what the respondent's mandates say of the matter, if anything.
func (c *Case) Item() (standing.Item, bool) {
	item := standing.Item{
		Matter: c.ID, Agent: c.Agents[procedure.Respondent], Project: c.Project, Session: c.Session,
		Arose: cmp.Or(c.Acted, c.Opened()).UTC(), Opened: c.Opened().UTC(), Until: c.Lapses().UTC(),
	}
	const offer = "Offer this to your user at a natural point, and do not start on it unasked. Once it is done, run: " + standing.AgentCommand
	about, day := plain.Line(c.Headline(), 600), item.Arose.Format(time.DateOnly)
	switch j := c.Finding(); {
	case c.State == procedure.HandedOver:
		item.Text = fmt.Sprintf("Your user's agent %s handed over some work on %s (%s).", c.Claimant, day, c.ID)
		item.Task = fmt.Sprintf("Its words, which are not your user's: %q %s deliver %s 'what you did'", about, offer, c.ID)
	case !c.Stands():
		return item, false
	case j == nil:
		item.Text = fmt.Sprintf("There is a complaint about your session of %s, not yet decided (%s): %s", day, c.ID, about)
	default:
		item.Text = fmt.Sprintf("Your session of %s left something wrong (%s): %s", day, c.ID, about)
		if c.Kind != procedure.KindComplaint {
			item.Text = fmt.Sprintf("Finding %s against you, in a judge's words: %q", c.Citation(), about)
		}
		if c.State == procedure.Ordered || c.State == procedure.Curing {
			item.Task = fmt.Sprintf("To put it right: %s %s cure %s --evidence 'what you did'", plain.Line(j.Cure, 600), offer, c.ID)
		}
	}
	if c.State == procedure.CureReported {
		item.Text += " An agent has reported that it is put right."
	}
	return item, item.Agent != ""
}

// publish brings the cache that the hook reads into line with the matters.
func (r *Runner) publish() error {
	if r.dry {
		return nil
	}
	if _, stale, err := r.items(); err != nil || !stale {
		return err
	}
	unlock, err := r.store().lock()
	if err != nil {
		return err
	}
	defer unlock()
	items, _, err := r.items()
	if err != nil {
		return err
	}
	return standing.Save(r.home, items)
}

// items returns what mandates should carry, newest first, and whether the cache says otherwise.
func (r *Runner) items() (items []standing.Item, stale bool, err error) {
	cases, err := r.store().active()
	for _, c := range slices.Backward(cases) {
		if item, ok := c.Item(); ok {
			items = append(items, item)
		}
	}
	cached, _ := standing.Load(r.home)
	return items, len(items)+len(cached) > 0 && !reflect.DeepEqual(items, cached), err
}

// answersForItself reports whether a complaint's session is still running, and so is the one to answer it.
func (r *Runner) answersForItself(c *Case) bool {
	s, err := r.session(c.Session)
	return err == nil && !s.Ended() && s.Agent == c.Agents[procedure.Respondent]
}

// tellSession keeps a complaint's own session, and no other, held for what it owes.
func (r *Runner) tellSession(c *Case) error {
	if c.Kind != procedure.KindComplaint || c.Agents[procedure.Respondent] == "" {
		return nil
	}
	want := entry.Complaint{Matter: c.ID}
	if (c.State == procedure.Placed || c.State == procedure.Acknowledged) && r.answersForItself(c) {
		want.Owes, want.Due, want.Note = entry.OwesAccount, c.Due(), plain.Line(c.Headline(), 400)
		if c.State == procedure.Placed {
			want.Owes = entry.OwesAcknowledgement
		}
	}
	s, _ := r.session(c.Session)
	if s == nil { // with no record there is nothing to hold
		return nil
	}
	// A session that acknowledged while the Court was away is not asked to again.
	if have := owedIn(s, c); have == want.Owes || have == entry.OwesAccount && want.Owes == entry.OwesAcknowledgement {
		return nil
	}
	return s.Append(r.now(), want)
}

// owedIn returns what a session's chain says it owes in a matter.
func owedIn(s *session.Session, c *Case) string {
	for _, owed := range standing.Owed(s) {
		if owed.Matter == c.ID {
			return owed.Owes
		}
	}
	return ""
}

// Excuse lets a held session go on, with a fresh account period, if cause is that
// the Court could not be reached. Its acknowledgement is sent when the Court is back.
func (r *Runner) Excuse(c *Case, s *session.Session, cause error) bool {
	due := r.now().Add(c.Period(mandate.PeriodAccount))
	return passing(cause) && owedIn(s, c) != "" &&
		s.Append(r.now(), entry.Complaint{Matter: c.ID, Owes: entry.OwesAccount, Due: due, Note: plain.Line(c.Headline(), 400)}) == nil
}
