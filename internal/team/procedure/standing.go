package procedure

import (
	"cmp"
	"slices"
	"time"

	"bailiff/internal/session/mandate"
)

// Stands reports whether the matter counts against its respondent: an open complaint, or an uncured finding.
func (m *Matter) Stands() bool {
	return m.Finding() != nil || m.Kind == KindComplaint && !m.State.Final() && m.State != Cleared
}

// Lapses returns when mandates stop carrying the matter. It is zero for an order to cure, which never lapses.
func (m *Matter) Lapses() time.Time {
	switch j := m.Finding(); {
	case m.State == CureReported:
		return m.Due()
	case j == nil:
		return m.Opened().Add(m.Period(mandate.PeriodLapse))
	case j.Cure == "":
		return m.Last(Decide).Time.Add(m.Period(mandate.PeriodLapse))
	}
	return time.Time{}
}

// Tally is one agent's record while it ran one model.
type Tally struct {
	Agent     string `json:"agent"`
	Model     string `json:"model"`
	Matters   int    `json:"matters"`
	Open      int    `json:"open"`
	Uncured   int    `json:"uncured"`
	Cured     int    `json:"cured"`
	Cleared   int    `json:"cleared"`   // judged in its favour
	Dismissed int    `json:"dismissed"` // or withdrawn
}

// Tallies returns the record per agent and model. Dealings are not part of it.
func Tallies(matters []*Matter) []Tally {
	tallies, index := []Tally{}, map[[2]string]int{}
	for _, m := range matters {
		if m.Kind != KindComplaint && m.Kind.first() != Filed {
			continue
		}
		key := [2]string{m.Respondent, m.Model}
		if _, ok := index[key]; !ok {
			index[key], tallies = len(tallies), append(tallies, Tally{Agent: m.Respondent, Model: m.Model})
		}
		t := &tallies[index[key]]
		t.Matters++
		switch {
		case m.Finding() != nil:
			t.Uncured++
		case m.State == Cured:
			t.Cured++
		case m.State == Cleared || m.State == Closed:
			t.Cleared++
		case m.State.Final():
			t.Dismissed++
		default:
			t.Open++
		}
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Model, b.Model)) })
	return tallies
}
