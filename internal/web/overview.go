package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"bailiff/internal/overlap"
	"bailiff/internal/session/entry"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/internal/web/chart"
	"bailiff/internal/web/index"
)

const (
	waitsFor     = 7 * 24 * time.Hour
	shownWaiting = 8
	shownModels  = 6
)

// need is something other than a line that waits for the operator.
type need struct{ Badge, Tone, Text, Path string }

// waiting is a line that waits for the operator.
type waiting struct {
	Session index.Session
	Row     *row
}

func (l *Local) overview(r *http.Request) (*page, error) {
	now, days := l.now(), int(number(r, "days"))
	if days != 7 && days != 90 {
		days = 30
	}
	y, m, d := now.Local().Date()
	from := time.Date(y, m, d-days+1, 0, 0, 0, 0, time.Local)
	readCases := l.readCases()
	readLive := l.live.start(0, func() ([]overlap.Session, error) { return overlap.Live(l.machine.Home, now) })
	counts, err1 := l.index.Days(from)
	active, err2 := l.index.Active(from)
	live, err3 := l.index.Live(20)
	recent, err4 := l.index.Sessions(index.Filter{Limit: 5})
	hits, err5 := l.index.Waiting(now.Add(-waitsFor), pageSize)
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		return nil, err
	}
	cases, doing := readCases(), map[string]overlap.Session{}
	for _, s := range readLive().Value {
		doing[s.Session] = s
	}
	// A finding that has become a matter waits as that matter, or no longer.
	hits = slices.DeleteFunc(hits, func(hit index.Hit) bool {
		return hit.Kind != entry.KindHold && slices.ContainsFunc(cases.Value, func(c *runner.Case) bool {
			return c.Session == hit.Session.Ref && !c.Opened().Before(hit.Time)
		})
	})
	var lines []waiting
	for _, hit := range hits[:min(len(hits), shownWaiting)] {
		lines = append(lines, waiting{hit.Session, newRow(hit.Line)})
	}
	needs, known := l.needs(cases), !cases.Pending
	backlog := l.index.Backlog()
	models, total := byModel(counts)
	return &page{Name: "overview", Title: "Overview", Tab: "/", Waiting: backlog > 0 || !known, Data: data{
		"Needs": needs, "Waiting": lines, "More": len(hits) > shownWaiting, "Backlog": backlog, "Known": known && backlog == 0,
		"Live": live, "Doing": doing, "Recent": recent, "Days": days, "Periods": []int{7, 30, 90}, "Active": active, "Total": total, "Models": models,
		"Plots": []chart.Plot{
			daily("Holds", from, days, models, counts, func(d index.Day) int { return d.Holds }),
			daily("Claims", from, days, models, counts, index.Day.Claims),
			daily("Claims not borne out", from, days, models, counts, func(d index.Day) int { return d.Findings }),
		},
	}}, nil
}

// needs lists what is wrong with the machine, and the matters that wait for a person.
func (l *Local) needs(cases reading[[]*runner.Case]) (needs []need) {
	h := l.machine.Home
	if until, paused := h.Paused(l.now()); paused {
		needs = append(needs, need{"paused", "warn", "Nothing is held until " + until.Local().Format("2 Jan, 15:04") + ".", ""})
	}
	for _, state := range l.machine.Launchers() {
		if !state.Guarded && !l.machine.TrustedElsewhere(state.Profile, state.Why) {
			needs = append(needs, need{"unguarded", "warn", string(state.Launcher) + ": " + state.Why + ". `bailiff doctor` says what to do.", ""})
		}
	}
	forks, err := link.Forks(h)
	for _, fork := range forks {
		needs = append(needs, need{"register", "bad", fork.String(), ""})
	}
	if swept := l.trouble.Load(); swept != nil {
		err = errors.Join(err, *swept)
	}
	if err = errors.Join(err, cases.Err); err != nil {
		needs = append(needs, need{"unknown", "warn", err.Error(), ""})
	}
	var stuck []need
	for _, c := range slices.Backward(cases.Value) {
		if c.Stopped() {
			stuck = append(stuck, need{"stuck", "warn", c.Headline() + " " + c.Trouble, "/matters/" + c.ID})
		} else if c.State == procedure.Ready {
			stuck = append(stuck, need{"to judge", "warn", c.Headline(), "/matters/" + c.ID})
		}
	}
	if len(stuck) > shownWaiting {
		stuck = append(stuck[:shownWaiting], need{"to judge", "warn", "And " + count(len(stuck)-shownWaiting, "more matter") + ".", "/matters"})
	}
	return append(needs, stuck...)
}

func add(to *index.Day, d index.Day) {
	to.Holds, to.Supported, to.Unverified, to.Findings = to.Holds+d.Holds, to.Supported+d.Supported, to.Unverified+d.Unverified, to.Findings+d.Findings
}

// byModel sums the days for each model, the busiest first, and for all.
func byModel(days []index.Day) (models []index.Day, total index.Day) {
	sums := map[string]index.Day{}
	for _, d := range days {
		sum := sums[d.Model]
		sum.Model = d.Model
		add(&sum, d)
		add(&total, d)
		sums[d.Model] = sum
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b index.Day) int {
		return cmp.Or(b.Claims()+b.Holds-a.Claims()-a.Holds, cmp.Compare(a.Model, b.Model))
	}), total
}

// daily plots one count for each day, stacked by model. The least busy models share a colour.
func daily(title string, from time.Time, days int, models, counts []index.Day, value func(index.Day) int) chart.Plot {
	labels, column := make([]string, days), map[string]int{}
	for i := range days {
		day := from.AddDate(0, 0, i)
		labels[i], column[day.Format(time.DateOnly)] = day.Format("2 Jan"), i
	}
	series, place := []chart.Series{}, map[string]int{}
	for i, m := range models {
		place[m.Model] = min(i, shownModels-1)
		if i < shownModels {
			series = append(series, chart.Series{Name: cmp.Or(m.Model, "unknown model"), Tone: chart.Tone(i), Values: make([]float64, days)})
		} else {
			series[shownModels-1].Name = "others"
		}
	}
	for _, d := range counts {
		if i, ok := column[d.Date]; ok {
			series[place[d.Model]].Values[i] += float64(value(d))
		}
	}
	return chart.Bars(title, labels, series...)
}
