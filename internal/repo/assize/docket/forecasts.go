package docket

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// Status is what has become of a forecast. Only a Scored one counts in a score.
type Status string

// The statuses.
const (
	Open     Status = "open"
	Scored   Status = "scored"
	Late     Status = "late"     // it was not committed before the first run of its subject's pins
	Void     Status = "void"     // its claim could not be observed
	Disputed Status = "disputed" // two resolutions differ
)

// Forecast is a forecast and what came of it.
type Forecast struct {
	ID string `json:"id"`
	ledger.Forecast
	Time      time.Time `json:"time"`
	Principal string    `json:"principal"`
	Status    Status    `json:"status"`
	Outcome   *bool     `json:"outcome,omitzero"`
	LogLoss   float64   `json:"log_loss,omitzero"`
	BaseRate  float64   `json:"base_rate,omitzero"` // of its type, from those scored before it

	entry   *ledger.Entry
	closed  *ledger.Entry // its first resolution, or void
	dispute *ledger.Entry
}

// Forecasts returns every forecast, oldest first.
func (d *Docket) Forecasts() []*Forecast {
	if d.forecasts != nil {
		return d.forecasts
	}
	d.forecasts = []*Forecast{}
	byHash := map[record.Hash]*Forecast{}
	for _, e := range ledger.All[ledger.Forecast](d.Ledger) {
		f := &Forecast{ID: e.ID(), Forecast: e.Says, Time: e.Time, Principal: e.Principal, Status: Open, entry: e.Entry}
		if d.WouldBeLate(e.Says) && !slices.Contains(d.pins[f.Subject][0].Says.Forecasts, e.Hash) {
			f.Status = Late
		}
		d.forecasts, byHash[e.Hash] = append(d.forecasts, f), f
	}
	var resolved []*Forecast
	for _, e := range ledger.All[ledger.Resolution](d.Ledger) {
		if f := byHash[e.Says.Forecast]; f.closed == nil {
			f.closed, f.Outcome, resolved = e.Entry, new(e.Says.Outcome == 1), append(resolved, f)
		} else if *f.Outcome != (e.Says.Outcome == 1) && f.dispute == nil {
			f.dispute, f.Status = e.Entry, Disputed
		}
	}
	for _, e := range ledger.All[ledger.Void](d.Ledger) {
		if f := byHash[e.Says.Forecast]; f.closed == nil { // whoever could observe the claim knows better
			f.closed = e.Entry
			if f.Status == Open {
				f.Status = Void
			}
		}
	}
	rates := map[string]tally.Rate{}
	for _, f := range resolved {
		if f.Status == Open {
			rate := rates[f.Type]
			f.Status, f.BaseRate, f.LogLoss = Scored, rate.Estimate(), tally.LogLoss(f.probability(), *f.Outcome)
			rate.Add(*f.Outcome)
			rates[f.Type] = rate
		}
	}
	return d.forecasts
}

// WouldBeLate reports whether it is too late to make a forecast: the pins that it is about have run.
func (d *Docket) WouldBeLate(f ledger.Forecast) bool {
	return (f.Type == ClaimPins || f.Type == ClaimReview) && len(d.pins[f.Subject]) > 0
}

func (f *Forecast) probability() float64 { return float64(f.P) / 1000 }

// Closed reports whether the forecast has been resolved or made void.
func (f *Forecast) Closed() bool { return f.closed != nil }

// Score is one forecaster's record: a model's, or a principal's where no model is named.
type Score struct {
	Forecaster  string         `json:"forecaster"`
	Counts      map[Status]int `json:"counts"`
	LogLoss     float64        `json:"log_loss"` // means over those scored
	BaseLoss    float64        `json:"base_loss"`
	Brier       float64        `json:"brier"`
	Skill       float64        `json:"skill"` // at 20, it is shown to beat the base rate
	Calibration []Bin          `json:"calibration"`
}

// Bin is the scored forecasts within one tenth of the range of probability.
type Bin struct {
	From     float64 `json:"from"`
	Count    int     `json:"count"`
	Forecast float64 `json:"forecast"` // their mean probability
	Observed float64 `json:"observed"` // the share that proved true
}

// Scores returns each forecaster's record, by name.
func (d *Docket) Scores() []Score {
	by := map[string][]*Forecast{}
	for _, f := range d.Forecasts() {
		name := cmp.Or(f.Model, f.Principal)
		by[name] = append(by[name], f)
	}
	scores := []Score{}
	for _, name := range slices.Sorted(maps.Keys(by)) {
		scores = append(scores, score(name, by[name]))
	}
	return scores
}

func score(name string, forecasts []*Forecast) Score {
	s := Score{Forecaster: name, Counts: map[Status]int{}, Calibration: []Bin{}}
	for _, f := range forecasts {
		s.Counts[f.Status]++
	}
	forecasts = slices.DeleteFunc(forecasts, func(f *Forecast) bool { return f.Status != Scored })
	slices.SortStableFunc(forecasts, func(a, b *Forecast) int { return a.closed.Time.Compare(b.closed.Time) })
	var events []tally.Event
	var bins [10]Bin
	for _, f := range forecasts {
		n, bin := float64(len(forecasts)), &bins[f.P/100]
		events = append(events, tally.Event{P: f.probability(), Base: f.BaseRate, Outcome: *f.Outcome})
		s.LogLoss += f.LogLoss / n
		s.BaseLoss += tally.LogLoss(f.BaseRate, *f.Outcome) / n
		s.Brier += tally.Brier(f.probability(), *f.Outcome) / n
		bin.Count, bin.Forecast = bin.Count+1, bin.Forecast+f.probability()
		if *f.Outcome {
			bin.Observed++
		}
	}
	for i, bin := range bins {
		if n := float64(bin.Count); n > 0 {
			s.Calibration = append(s.Calibration, Bin{float64(i) / 10, bin.Count, bin.Forecast / n, bin.Observed / n})
		}
	}
	s.Skill = tally.Skill(events)
	return s
}

// turnLosses returns the mean log loss of each turn that has scored forecasts, by its file.
func (d *Docket) turnLosses() map[string]float64 {
	losses, counts := map[string]float64{}, map[string]float64{}
	for _, f := range d.Forecasts() {
		if f.Status == Scored {
			file := f.entry.File
			counts[file]++
			losses[file] += (f.LogLoss - losses[file]) / counts[file]
		}
	}
	return losses
}

// WorstMerges returns up to n merged attempts, those whose builder forecast worst first.
func (d *Docket) WorstMerges(n int) []*Attempt {
	losses := d.turnLosses()
	merged := slices.DeleteFunc(slices.Clone(d.works), func(a *Attempt) bool { return a.Merged == nil })
	slices.SortStableFunc(merged, func(a, b *Attempt) int {
		return cmp.Or(cmp.Compare(losses[b.File], losses[a.File]), strings.Compare(a.File, b.File))
	})
	return merged[:min(n, len(merged))]
}
