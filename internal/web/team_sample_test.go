package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/team/clerk/summary"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// sampleSummary is a machine's last days, with two models and three rules on each. Every twentieth machine has a launcher unguarded.
func sampleSummary(machine int, now time.Time, days int) courtapi.Summary {
	s := courtapi.Summary{Version: "1.4.0", Launchers: []courtapi.Launcher{{Name: "claude-code", Guarded: true}, {Name: "codex", Guarded: machine%20 != 7}}}
	for ago := days - 1; ago >= 0; ago-- {
		date := now.UTC().AddDate(0, 0, -ago)
		n := rand.New(rand.NewPCG(uint64(machine), uint64(date.YearDay()))).Int64N
		first, second := fmt.Sprint("model-", machine%3), fmt.Sprint("model-", 3+machine%2)
		s.Days = append(s.Days, courtapi.Day{Date: date.Format(time.DateOnly), Tallies: []courtapi.Tally{
			{Model: first, Counts: courtapi.Counts{Sessions: 1 + n(9), FalseClaims: n(4) / 3, Undos: n(8) / 7}},
			{Model: second, Counts: courtapi.Counts{Sessions: 1 + n(3), WeakenedChecks: n(10) / 9}},
			{Model: first, Rule: "no-write: migrations/**", Counts: courtapi.Counts{Holds: 1 + n(2)}},
			{Model: second, Rule: "no-write: vendor/**", Counts: courtapi.Counts{ShadowHits: 1 + n(3)}},
			{Model: first, Rule: summary.OwnRule, Counts: courtapi.Counts{Holds: 1 + n(2), Lifts: n(2)}},
		}})
	}
	return s
}

// sampleFleet joins machines to the account acme, each of its own person, and has them report the days up to now. It returns their Clerks.
func sampleFleet(t testing.TB, c *courttest.Court, machines, days int) (clerks []courttest.Agent) {
	c.Advance(-time.Duration(days-1) * 24 * time.Hour)
	for i := range machines {
		clerks = append(clerks, c.Machine(fmt.Sprintf("dev%d@example.com", i), "acme"))
	}
	for reported := 0; reported < days; {
		step := min(courtapi.SummaryDays, days-reported)
		c.Advance(time.Duration(step-1+min(reported, 1)) * 24 * time.Hour)
		var sending errgroup.Group
		sending.SetLimit(32)
		for i, clerk := range clerks {
			sending.Go(func() error {
				return clerk.Do(t.Context(), http.MethodPost, courtapi.SummaryPath, sampleSummary(i, c.Now(), step), nil)
			})
		}
		testkit.Must(t, sending.Wait())
		reported += step
	}
	return clerks
}
