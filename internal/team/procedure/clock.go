package procedure

import (
	"time"

	"bailiff/internal/session/mandate"
)

// MaxGap is the longest stretch between two looks at the clock that counts as
// time having passed. A longer one may be a clock that jumped or a Court that
// was down, and neither is the party's fault.
const MaxGap = 15 * time.Minute

// Clock times the current state.
type Clock struct {
	Delivered time.Time     `json:"delivered,omitzero"` // zero until the party waited for has the papers
	Seen      time.Time     `json:"seen"`               // the last look
	Ran       time.Duration `json:"ran_ns"`             // counted since delivery or, before it, since the state began
}

// Period returns a time limit of the matter's own mandate.
func (m *Matter) Period(name string) time.Duration { return Period(m.Periods, name) }

// Period returns a time limit from a mandate's periods, or today's if it has none of that name.
func Period(periods map[string]int, name string) time.Duration {
	minutes, ok := periods[name]
	if !ok {
		minutes = mandate.Periods()[name]
	}
	return time.Duration(minutes) * time.Minute
}

// Due is the earliest that the current period can end. It is zero if none is running.
func (m *Matter) Due() time.Time {
	row := m.State.Row()
	if row.Period == "" || m.Clock.Delivered.IsZero() {
		return time.Time{}
	}
	return m.Clock.Delivered.Add(m.Period(row.Period))
}

// Expired reports whether the current period has run.
func (m *Matter) Expired(now time.Time) bool {
	switch row, due := m.State.Row(), m.Due(); {
	case due.IsZero():
		return false
	case row.Calendar:
		return !now.Before(due)
	default: // the margin covers a jump too small to tell from real time
		return m.Clock.Ran >= m.Period(row.Period)+MaxGap
	}
}

// Timed reports whether the passing of time can still change anything.
func (m *Matter) Timed(now time.Time) bool {
	row := m.State.Row()
	return (row.Period != "" || m.State == Filed) && (row.Calendar || !m.Expired(now))
}

// Tick counts the time since the last look. Papers that stay unread for the
// appearance period count as delivered, so that silence cannot stall a matter.
func (m *Matter) Tick(now time.Time) {
	if !m.Timed(now) {
		return
	}
	c := &m.Clock
	switch gap := now.Sub(c.Seen); {
	case gap.Abs() > MaxGap:
		c.Seen = now
		if c.Delivered.After(now) {
			c.Delivered = now
		}
	case gap > 0: // Seen never steps back a little, or two replicas would count their difference again and again
		c.Seen, c.Ran = now, c.Ran+gap
	}
	if c.Delivered.IsZero() && c.Ran >= m.Period(mandate.PeriodAppearance)+MaxGap {
		m.start(now)
	}
}

// Deliver notes that an agent has been shown the matter. A complaint's parties
// share a machine, so what one of them has seen is delivered to both.
func (m *Matter) Deliver(agent string, now time.Time) {
	role, waits := m.Party(agent), m.State.Row().Waits
	if waits == "" {
		waits = Respondent
		if m.State == Cleared {
			waits = Claimant
		}
	}
	if role != "" && (role == waits || m.Kind == KindComplaint) && m.Clock.Delivered.IsZero() && m.Timed(now) {
		m.start(now)
	}
}

func (m *Matter) start(now time.Time) { m.Clock = Clock{Delivered: now, Seen: now} }
