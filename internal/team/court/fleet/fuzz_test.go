package fleet

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"bailiff/internal/team/courtapi"
)

// What the Court keeps of any summary is recent, and its labels are short lines.
func FuzzSummary(f *testing.F) {
	now := time.Date(2026, 5, 2, 12, 0, 0, 0, time.UTC)
	seed, _ := json.Marshal(courtapi.Summary{Version: "1\n2", Launchers: []courtapi.Launcher{{Name: "a/b"}}, Days: []courtapi.Day{
		{Date: "2026-05-01", Tallies: []courtapi.Tally{{Model: "m\x1b", Rule: "r", Counts: courtapi.Counts{Holds: 2}}}},
	}})
	f.Add(seed)
	f.Fuzz(func(t *testing.T, body []byte) {
		var s courtapi.Summary
		if json.Unmarshal(body, &s) != nil {
			return
		}
		r, err := newReport(courtapi.Agent{Pool: true}, s, now)
		if err != nil {
			return
		}
		labels := []string{r.member, r.state.Version}
		for day, tallies := range r.days {
			if day > dayOf(now)+1 || day < dayOf(now)-courtapi.SummaryDays {
				t.Errorf("it keeps day %d", day)
			}
			for label := range tallies {
				labels = append(labels, label.Model, label.Rule)
			}
		}
		for _, label := range labels {
			if len(label) > max(courtapi.MaxLabel, 100) || strings.ContainsFunc(label, func(r rune) bool { return r < ' ' }) {
				t.Errorf("it keeps %q", label)
			}
		}
	})
}
