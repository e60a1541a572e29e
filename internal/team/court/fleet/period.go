package fleet

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Period is the counts of some days, added up in each way that a page shows them.
type Period struct {
	Total  courtapi.Counts
	Dates  []time.Time
	Days   []courtapi.Counts // one for each of Dates
	Models []Line
	Rules  []Line
}

// Line is the counts under one name.
type Line struct {
	Name string
	courtapi.Counts
}

// Notable is how much happened under the name, sessions aside. Lines are ranked by it.
func (l Line) Notable() int64 {
	return l.Holds + l.ShadowHits + l.Lifts + l.FalseClaims + l.WeakenedChecks + l.Undos
}

// Rank returns counts by name as lines, with the most notable first.
func Rank(byName map[string]courtapi.Counts) []Line {
	lines := make([]Line, 0, len(byName))
	for name, counts := range byName {
		lines = append(lines, Line{name, counts})
	}
	slices.SortFunc(lines, func(a, b Line) int {
		if order := cmp.Or(cmp.Compare(b.Notable(), a.Notable()), cmp.Compare(b.Sessions, a.Sessions)); order != 0 {
			return order
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return lines
}

// ByPerson adds up the week of each person's machines, and each pool's.
func ByPerson(machines []Machine) []Line {
	people := make(map[string]courtapi.Counts, len(machines))
	for i := range machines {
		addTo(people, machines[i].Email, machines[i].Counts)
	}
	return Rank(people)
}

func addTo(byName map[string]courtapi.Counts, name string, counts courtapi.Counts) {
	sum := byName[name]
	sum.Add(counts)
	byName[name] = sum
}

// adder builds a Period.
type adder struct {
	Period
	first         int64
	models, rules map[string]courtapi.Counts
}

func newAdder(now time.Time, days int) *adder {
	a := &adder{first: dayOf(now) - int64(days) + 1, models: map[string]courtapi.Counts{}, rules: map[string]courtapi.Counts{}}
	a.Days = make([]courtapi.Counts, days)
	for i := range days {
		a.Dates = append(a.Dates, dateOf(a.first+int64(i)))
	}
	return a
}

func (a *adder) add(day int64, t courtapi.Tally) {
	a.Total.Add(t.Counts)
	a.Days[min(int(day-a.first), len(a.Days)-1)].Add(t.Counts) // a machine's clock may be at tomorrow
	addTo(a.models, t.Model, t.Counts)
	if t.Rule != "" {
		addTo(a.rules, t.Rule, t.Counts)
	}
}

func (a *adder) period() Period {
	a.Models, a.Rules = Rank(a.models), Rank(a.rules)
	return a.Period
}

const countColumns = `sessions, holds, shadow_hits, lifts, false_claims, weakened_checks, undos`

// scanTally reads a row of some columns, and then the model, the rule and countColumns.
func scanTally(row store.Row, first ...any) (t courtapi.Tally, err error) {
	columns := append(first, &t.Model, &t.Rule)
	for _, n := range t.Each() {
		columns = append(columns, n)
	}
	err = row.Scan(columns...)
	return t, err
}

// OfAccount returns an account's last days, today included.
func OfAccount(ctx context.Context, from store.Reader, account string, now time.Time, days int) (Period, error) {
	a := newAdder(now, days)
	err := from.Each(ctx, func(row store.Row) error {
		var day int64
		tally, err := scanTally(row, &day)
		if err == nil {
			a.add(day, tally)
		}
		return err
	}, `SELECT day, model, rule, `+countColumns+` FROM fleet_totals WHERE account = $1 AND day >= $2`, account, a.first)
	return a.period(), err
}

// OfMachines returns the last days of a few machines, such as one person's.
func OfMachines(ctx context.Context, from store.Reader, machines []int64, now time.Time, days int) (Period, error) {
	a := newAdder(now, days)
	for _, machine := range machines {
		stored, err := storedDays(ctx, from, machine, "", a.first)
		if err != nil {
			return Period{}, err
		}
		for day, tallies := range stored {
			for _, tally := range tallies.List(math.MaxInt) {
				a.add(day, tally)
			}
		}
	}
	return a.period(), nil
}
