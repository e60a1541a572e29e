package web

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/fleet"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/web/chart"
)

// The first page shows this many of each list.
const shownLines = 10

// ranking is the first lines of a list, and how many follow.
type ranking struct {
	Lines []fleet.Line
	More  int
}

func top(lines []fleet.Line, limit int) ranking {
	shown := min(limit, len(lines))
	return ranking{lines[:shown], len(lines) - shown}
}

// fleetPeriods are the numbers of days that the charts can show.
var fleetPeriods = []int{fleet.WeekDays, 30, 90}

func daysAsked(v visit) int {
	if days := int(number(v.Request, "days")); slices.Contains(fleetPeriods, days) {
		return days
	}
	return fleet.WeekDays
}

// periodView is what the "period" template shows.
func periodView(v visit, p fleet.Period) data {
	labels := make([]string, len(p.Dates))
	for i, date := range p.Dates {
		labels[i] = date.Format("2 Jan")
	}
	series := func(name string, tone int, count func(courtapi.Counts) int64) chart.Series {
		s := chart.Series{Name: name, Tone: chart.Tone(tone)}
		for _, day := range p.Days {
			s.Values = append(s.Values, float64(count(day)))
		}
		return s
	}
	links := make([]string, len(fleetPeriods))
	for i, days := range fleetPeriods {
		links[i] = with(v.Request, "days", int64(days))
	}
	return data{
		"Days": len(p.Days), "Periods": fleetPeriods, "Links": links, "Total": p.Total,
		"Models": top(p.Models, shownLines), "Rules": top(p.Rules, shownLines),
		"Plots": []chart.Plot{
			chart.Bars("Sessions", labels, series("sessions", 0, func(c courtapi.Counts) int64 { return c.Sessions })),
			chart.Bars("What the rules caught", labels,
				series("stopped", 2, func(c courtapi.Counts) int64 { return c.Holds }),
				series("only recorded", 5, func(c courtapi.Counts) int64 { return c.ShadowHits }),
				series("allowed", 1, func(c courtapi.Counts) int64 { return c.Lifts })),
			chart.Bars("What went wrong", labels,
				series("false claims", 4, func(c courtapi.Counts) int64 { return c.FalseClaims }),
				series("weakened checks", 3, func(c courtapi.Counts) int64 { return c.WeakenedChecks }),
				series("undos", 1, func(c courtapi.Counts) int64 { return c.Undos })),
		},
	}
}

// needingAttention returns the machines with something amiss, those that were in touch last first.
func needingAttention(machines []fleet.Machine) (amiss []*fleet.Machine) {
	for i := range machines {
		if len(machines[i].Attention) > 0 {
			amiss = append(amiss, &machines[i])
		}
	}
	slices.SortFunc(amiss, func(a, b *fleet.Machine) int { return cmp.Or(b.Seen.Compare(a.Seen), cmp.Compare(a.ID, b.ID)) })
	return amiss
}

// fleet is the Court's first page: who needs attention, and the team's week.
func (t *team) fleet(v visit) (*page, error) {
	ctx, db, now := v.Context(), t.court.DB, t.now()
	var (
		machines   []fleet.Machine
		period     fleet.Period
		dismissals []events.Event
		toJudge    []*procedure.Matter
		reads      errgroup.Group
	)
	reads.Go(func() (err error) {
		machines, err = fleet.Machines(ctx, db, v.me.Account, now)
		return err
	})
	reads.Go(func() (err error) {
		if period, err = fleet.OfAccount(ctx, db, v.me.Account, now, daysAsked(v)); err != nil {
			return err
		}
		if dismissals, err = events.Since(ctx, db, v.me.Account, events.MatterDismissed, now.AddDate(0, 0, -fleet.WeekDays), shownLines); err != nil {
			return err
		}
		toJudge, err = matters.Of(t.court).ToJudge(ctx, v.me, matters.Filter{Limit: 1})
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	guarded := 0
	for i := range machines {
		if machines[i].Guarded {
			guarded++
		}
	}
	amiss := needingAttention(machines)
	return &page{Name: "fleet", Title: v.me.Account, Tab: "/", Data: data{
		"Me": v.me, "Machines": len(machines), "Guarded": guarded, "Amiss": amiss[:min(len(amiss), shownLines)], "AllAmiss": len(amiss),
		"ToJudge": len(toJudge) > 0, "Dismissals": dismissals, "Period": periodView(v, period), "People": top(fleet.ByPerson(machines), shownLines),
	}}, nil
}

type machineView struct {
	fleet.Machine
	Agents    []courtapi.Agent
	Witnessed time.Time
}

// machines lists the account's machines. For one person's, it also shows their days.
func (t *team) machines(v visit) (*page, error) {
	all, err := fleet.Machines(v.Context(), t.court.DB, v.me.Account, t.now())
	if err != nil {
		return nil, err
	}
	person, only, search := v.FormValue("person"), v.FormValue("only"), searchOf(v)
	all = slices.DeleteFunc(all, func(m fleet.Machine) bool {
		return person != "" && m.Email != person || only == "attention" && len(m.Attention) == 0 || !matches(search, m.Email, m.Computer)
	})
	slices.SortStableFunc(all, func(a, b fleet.Machine) int { return cmp.Compare(a.Email, b.Email) })
	shown, pages := pageOf(v.Request, all)
	views, ids, err := t.describe(v.Context(), shown)
	p := &page{Name: "machines", Title: cmp.Or(person, "Machines"), Tab: "/machines", Data: data{
		"Me": v.me, "Machines": views, "Pager": pages, "Person": person, "Only": only, "Search": search,
	}}
	if err != nil || person == "" {
		return p, err
	}
	period, err := fleet.OfMachines(v.Context(), t.court.DB, ids, t.now(), daysAsked(v))
	p.Data["Period"] = periodView(v, period)
	return p, err
}

func (t *team) describe(ctx context.Context, machines []fleet.Machine) (views []machineView, ids []int64, err error) {
	ids = make([]int64, len(machines))
	for i, m := range machines {
		ids[i] = m.ID
	}
	agents, err := t.court.Roll.AgentsOn(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	witnessed, err := court.LastWitnessed(ctx, t.court.DB, ids)
	for _, m := range machines {
		own := slices.DeleteFunc(slices.Clone(agents), func(a courtapi.Agent) bool { return a.Machine != m.ID })
		views = append(views, machineView{m, own, witnessed[m.ID]})
	}
	return views, ids, err
}

func (t *team) revoke(v visit) (*page, error) {
	m, err := roll.FindMachine(v.Context(), t.court.DB, v.me.Account, number(v.Request, "id"))
	if err != nil {
		return nil, err
	} else if !v.me.Admin && m.Person != v.me.ID {
		return nil, courtapi.NotFound("You have no such machine.")
	}
	return backTo("/machines", t.court.Roll.RevokeMachine(v.Context(), v.me.Account, m.ID))
}
