package fleet

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// countHelp describes each count, in the order of courtapi.CountNames.
var countHelp = [...]string{
	"Sessions that agents began.",
	"Calls that a rule stopped, or put to the operator.",
	"Calls that would have been stopped, but for a shadow rule, a pause or observe mode.",
	"Rules that an operator lifted.",
	"Claims that the record did not bear out.",
	"Tests and other checks that an agent weakened.",
	"Times that an agent's changes were undone.",
}

// metrics returns the counts of all time and the number of machines. Without named, each is one total for the whole Court.
func metrics(ctx context.Context, c *court.Court, named bool) ([]court.Metric, error) {
	type series struct {
		account string
		courtapi.Tally
	}
	rows, err := store.All(ctx, c.DB, func(row store.Row) (s series, err error) {
		s.Tally, err = scanTally(row, &s.account)
		return s, err
	}, `SELECT account, model, rule, `+countColumns+` FROM fleet_totals WHERE day = $1 ORDER BY account, model, rule`, allTime)
	if err != nil {
		return nil, err
	}
	var all []court.Metric
	for i, name := range courtapi.CountNames() {
		m := court.Metric{Name: "bailiff.fleet." + name, Help: countHelp[i], Counter: true}
		var total int64
		for _, s := range rows {
			n := *s.Each()[i]
			total += n
			if n > 0 {
				m.Points = append(m.Points, court.Point{Labels: [][2]string{{"account", s.account}, {"model", s.Model}, {"rule", s.Rule}}, Value: n})
			}
		}
		if !named {
			m.Points = []court.Point{{Value: total}}
		}
		all = append(all, m)
	}
	machines, err := Machines(ctx, c.DB, roll.Any, c.Now())
	return append(all, machinesMetric(machines, named)), err
}

func machinesMetric(machines []Machine, named bool) court.Metric {
	byAccount := map[string][2]int64{} // unguarded, then guarded
	for i := range machines {
		account := ""
		if named {
			account = machines[i].Account
		}
		n := byAccount[account]
		n[store.Flag(machines[i].Guarded)]++
		byAccount[account] = n
	}
	m := court.Metric{Name: "bailiff.fleet.machines", Help: "Machines and pools that are not revoked."}
	for _, account := range slices.Sorted(maps.Keys(byAccount)) {
		for i, n := range byAccount[account] {
			labels := [][2]string{{"guarded", strconv.FormatBool(i == 1)}}
			if named {
				labels = append(labels, [2]string{"account", account})
			}
			m.Points = append(m.Points, court.Point{Labels: labels, Value: n})
		}
	}
	return m
}
