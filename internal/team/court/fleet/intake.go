package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

const (
	maxLaunchers = 50
	maxCount     = 1_000_000 // in one tally
)

// intake stores summaries. Those that arrive together share a transaction, which does not wait for the disk:
// a machine sends its last two weeks every hour, so what a power cut loses comes again.
type intake struct {
	*court.Court
	group store.Group[*report]
}

// report is one summary on its way in.
type report struct {
	from   courtapi.Agent
	member string
	state  State
	days   map[int64]courtapi.Tallies // those that have news

	before State // as it was stored until now
}

func newIntake(c *court.Court) *intake {
	in := &intake{Court: c}
	in.group.Run = func(ctx context.Context, reports []*report) error {
		return c.DB.Note(ctx, func(tx store.Tx) error { return keep(ctx, tx, reports) })
	}
	return in
}

func (in *intake) receive(ctx context.Context, call *court.Call, s courtapi.Summary) (court.None, error) {
	r, err := newReport(call.Agent, s, in.Now())
	if err != nil {
		return court.None{}, err
	}
	// Of a whole summary, most days were sent before. They are left out here, so that receipts do not wait while they are compared.
	if len(r.days) > 1 {
		stored, err := storedDays(ctx, in.DB, r.from.Machine, r.member, dayOf(in.Now())-courtapi.SummaryDays)
		if err != nil {
			return court.None{}, err
		}
		maps.DeleteFunc(r.days, func(day int64, sent courtapi.Tallies) bool { return len(growth(stored[day], sent)) == 0 })
	}
	if err := in.group.Do(ctx, r); err != nil {
		return court.None{}, err
	}
	was, is := r.before.gaps(r.before.Reported), r.state.gaps(r.state.Reported)
	if r.before.Reported.IsZero() {
		was = nil // a machine that is guarded from the start is no news
	}
	switch {
	case call.Agent.Pool || slices.Equal(was, is):
		return court.None{}, nil
	case len(is) == 0:
		return court.None{}, in.log(ctx, call.Agent, events.MachineGuarded, "")
	}
	return court.None{}, in.log(ctx, call.Agent, events.MachineUnguarded, strings.Join(is, "; "))
}

// newReport checks a summary, and leaves out the days that are too old to be sure of.
func newReport(from courtapi.Agent, s courtapi.Summary, now time.Time) (*report, error) {
	if len(s.Launchers) > maxLaunchers || len(s.Days) > courtapi.SummaryDays+1 {
		return nil, courtapi.Invalid("a summary has at most %d launchers and %d days", maxLaunchers, courtapi.SummaryDays)
	}
	r := &report{from: from, days: map[int64]courtapi.Tallies{}, state: State{
		Reported: now, Version: plain.Line(s.Version, 60), Observing: s.Observing, PausedUntil: s.PausedUntil, RulesVersion: s.RulesVersion,
	}}
	if from.Pool {
		r.member = home.SafeName(s.Member)
	}
	for _, l := range s.Launchers {
		r.state.Launchers = append(r.state.Launchers, courtapi.Launcher{Name: home.SafeName(l.Name), Guarded: l.Guarded})
	}
	for _, d := range s.Days {
		date, err := time.Parse(time.DateOnly, d.Date)
		if err != nil || len(d.Tallies) > courtapi.MaxTallies {
			return nil, courtapi.Invalid("%.20q is not a date with at most %d tallies", d.Date, courtapi.MaxTallies)
		}
		tallies, err := checkTallies(d.Tallies)
		if err != nil {
			return nil, err
		}
		if age := dayOf(now) - dayOf(date); age >= -1 && age <= courtapi.SummaryDays {
			r.days[dayOf(date)] = tallies
		}
	}
	return r, nil
}

func checkTallies(sent []courtapi.Tally) (courtapi.Tallies, error) {
	tallies := courtapi.Tallies{}
	for _, t := range sent {
		for _, n := range t.Each() {
			if *n < 0 || *n > maxCount {
				return nil, courtapi.Invalid("a count is from 0 to %d", maxCount)
			}
		}
		t.Model, t.Rule = plain.Line(t.Model, courtapi.MaxLabel), plain.Line(t.Rule, courtapi.MaxLabel)
		tallies.Add(t)
	}
	return tallies, nil
}

// growth returns what sent has beyond stored. A count never falls, so a machine
// that prunes its records, or is restored from a backup, takes nothing back.
func growth(stored, sent courtapi.Tallies) (grown []courtapi.Tally) {
	labels := len(stored)
	for label, counts := range sent {
		was, known := stored[label]
		if !known {
			labels++
			if labels > 2*courtapi.MaxTallies { // or one machine could grow a day without end
				continue
			}
		}
		before := was.Each()
		for i, n := range counts.Each() {
			*n = max(0, *n-*before[i])
		}
		if counts != (courtapi.Counts{}) {
			grown = append(grown, courtapi.Tally{Model: label.Model, Rule: label.Rule, Counts: counts})
		}
	}
	return grown
}

// total names a row of fleet_totals.
type total struct {
	account string
	day     int64
	courtapi.Label
}

func keep(ctx context.Context, tx store.Tx, reports []*report) error {
	totals := map[total]courtapi.Counts{}
	for _, r := range reports {
		if err := r.keep(ctx, tx, totals); err != nil {
			return err
		}
	}
	for t, c := range totals {
		_, err := tx.Exec(ctx, `INSERT INTO fleet_totals AS t VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
			ON CONFLICT (account, day, model, rule) DO UPDATE SET sessions = t.sessions + $5, holds = t.holds + $6,
				shadow_hits = t.shadow_hits + $7, lifts = t.lifts + $8, false_claims = t.false_claims + $9,
				weakened_checks = t.weakened_checks + $10, undos = t.undos + $11`,
			t.account, t.day, t.Model, t.Rule, c.Sessions, c.Holds, c.ShadowHits, c.Lifts, c.FalseClaims, c.WeakenedChecks, c.Undos)
		if err != nil {
			return err
		}
	}
	return nil
}

// keep stores one report, and adds what is new in it to totals.
func (r *report) keep(ctx context.Context, tx store.Tx, totals map[total]courtapi.Counts) error {
	var w week
	err := tx.Each(ctx, func(row store.Row) error { return row.Scan(append(r.before.columns(), &w)...) },
		`SELECT `+stateColumns+`, week FROM fleet_machines WHERE machine = $1`, r.from.Machine)
	if err != nil {
		return err
	}
	for day, sent := range r.days {
		grown, err := r.keepDay(ctx, tx, day, sent)
		if err != nil {
			return err
		}
		for _, tally := range grown {
			w.add(day, tally.Counts)
			for _, in := range []int64{day, allTime} {
				key := total{r.from.Account, in, courtapi.Label{Model: tally.Model, Rule: tally.Rule}}
				sum := totals[key]
				sum.Add(tally.Counts)
				totals[key] = sum
			}
		}
	}
	s := r.state
	_, err = tx.Exec(ctx, `INSERT INTO fleet_machines VALUES ($1, $2, $3, $4, $5, $6, $7, 0, $8) ON CONFLICT (machine) DO UPDATE
		SET reported = $2, version = $3, launchers = $4, observing = $5, paused_until = $6, rules_version = $7, left_at = 0, week = $8`,
		r.from.Machine, s.Reported.UnixMilli(), s.Version, s.Launchers.text(), store.Flag(s.Observing), max(0, s.PausedUntil.UnixMilli()),
		s.RulesVersion, w.bytes())
	return err
}

// keepDay stores a day's tallies, and returns what is new in them.
func (r *report) keepDay(ctx context.Context, tx store.Tx, day int64, sent courtapi.Tallies) (grown []courtapi.Tally, err error) {
	rows := []string{r.member}
	if r.member != "" {
		rows = append(rows, "") // the pool's own
	}
	for i, member := range rows {
		stored, err := storedDay(ctx, tx, r.from.Machine, member, day)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			grown = growth(stored, sent)
		}
		for _, tally := range grown {
			stored.Add(tally)
		}
		text, _ := json.Marshal(stored.List(math.MaxInt)) // plain data
		_, err = tx.Exec(ctx, `INSERT INTO fleet_days VALUES ($1, $2, $3, $4) ON CONFLICT (machine, member, day) DO UPDATE SET tallies = $4`,
			r.from.Machine, member, day, string(text))
		if err != nil {
			return nil, err
		}
	}
	return grown, nil
}

func storedDay(ctx context.Context, from store.Reader, machine int64, member string, day int64) (courtapi.Tallies, error) {
	text, err := store.One(ctx, from, store.Value[string],
		`SELECT tallies FROM fleet_days WHERE machine = $1 AND member = $2 AND day = $3`, machine, member, day)
	if errors.Is(err, store.ErrNoRows) {
		return courtapi.Tallies{}, nil
	} else if err != nil {
		return nil, err
	}
	return parseTallies(text)
}

// storedDays returns a machine's days from first on.
func storedDays(ctx context.Context, from store.Reader, machine int64, member string, first int64) (map[int64]courtapi.Tallies, error) {
	days := map[int64]courtapi.Tallies{}
	return days, from.Each(ctx, func(row store.Row) (err error) {
		var day int64
		var text string
		if err := row.Scan(&day, &text); err != nil {
			return err
		}
		days[day], err = parseTallies(text)
		return err
	}, `SELECT day, tallies FROM fleet_days WHERE machine = $1 AND member = $2 AND day >= $3`, machine, member, first)
}

func parseTallies(text string) (courtapi.Tallies, error) {
	var list []courtapi.Tally
	err := json.Unmarshal([]byte(text), &list)
	tallies := make(courtapi.Tallies, len(list))
	for _, tally := range list {
		tallies.Add(tally)
	}
	return tallies, err
}

// leave notes that a machine has gone back to its own Court. A pool stays, whichever of its members go.
func (in *intake) leave(ctx context.Context, call *court.Call, _ court.None) (court.None, error) {
	if call.Agent.Pool {
		return court.None{}, nil
	}
	err := in.DB.Note(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO fleet_machines VALUES ($1, 0, '', '', 0, 0, 0, $2, $3) ON CONFLICT (machine) DO UPDATE SET left_at = $2`,
			call.Agent.Machine, in.Now().UnixMilli(), new(week).bytes())
		return err
	})
	if err != nil {
		return court.None{}, err
	}
	return court.None{}, in.log(ctx, call.Agent, events.MachineLeft, "")
}

func (in *intake) log(ctx context.Context, by courtapi.Agent, kind events.Kind, detail string) error {
	machine := roll.Machine{ID: by.Machine, Email: by.Email, Computer: by.Computer}
	return in.DB.Write(ctx, func(tx store.Tx) error {
		return events.Add(ctx, tx, events.Event{Time: in.Now(), Account: by.Account, Kind: kind, By: by.Email, Subject: machine.String(), Detail: detail})
	})
}
