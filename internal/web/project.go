package web

import (
	"errors"
	"net/http"
	"time"

	"bailiff/internal/hook/wall"
	"bailiff/internal/policy/book"
	"bailiff/internal/repo/assize"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/judge/stats"
	judged "bailiff/internal/repo/judge/store"
	"bailiff/internal/web/chart"
)

const (
	auditFresh  = 15 * time.Minute
	repoFresh   = 2 * time.Second
	shadowFresh = 5 * time.Second
	shownDays   = 60
	shownPlots  = 12
)

func (l *Local) rules(r *http.Request) (*page, error) {
	project, projects, err := l.project(r)
	if err != nil {
		return nil, err
	}
	h := l.machine.Home
	readShadowed := l.shadowed.start(shadowFresh, func() ([]wall.Shadow, error) {
		return wall.Shadowed(h, l.now().Add(-wall.ShadowDays*24*time.Hour))
	})
	readListing := slowFor[wall.Listing](&l.listings, project).start(0, func() (wall.Listing, error) {
		return wall.List(book.SiteOf(h, project), l.now()), nil
	})
	hits, err := l.index.Stopped(project, l.now().Add(-waitsFor), pageSize)
	var stopped []waiting
	for _, hit := range hits {
		stopped = append(stopped, waiting{Session: hit.Session, Row: newRow(hit.Line)})
	}
	listing, shadowed := readListing(), readShadowed()
	d := data{
		"Project": project, "Projects": projects, "Listing": listing.Value, "Stopped": stopped,
		"Shadowed": shadowed.Value, "ShadowDays": wall.ShadowDays, "Err": errors.Join(listing.Value.Unread, shadowed.Err),
	}
	if b := listing.Value.Book; b != nil {
		d["Show"] = b.Show
	}
	return &page{Name: "rules", Title: "Rules", Tab: "/rules", Waiting: listing.Pending || shadowed.Pending, Data: d}, err
}

// plotted is something with its plot.
type plotted[T any] struct {
	Of   T
	Plot chart.Plot
}

func (l *Local) repository(r *http.Request) (*page, error) {
	project, projects, err := l.project(r)
	if err != nil {
		return nil, err
	}
	evaluations := l.evaluations.start(repoFresh, judged.Beside(l.machine.Home).List)
	read := slowFor[assize.Overview](&l.repositories, project).start(repoFresh, func() (assize.Overview, error) {
		return assize.Read(l.ctx, project, l.now())
	})()
	measured := evaluations()
	d := repositoryData(read.Value, measured.Value)
	pending := read.At.IsZero() || measured.At.IsZero()
	d["Project"], d["Projects"], d["Err"], d["Pending"] = project, projects, errors.Join(read.Err, measured.Err), pending
	return &page{Name: "repository", Title: "Repository", Tab: "/repository", Waiting: read.Pending || measured.Pending, Data: d}, nil
}

func repositoryData(o assize.Overview, evaluations []*judged.Evaluation) data {
	var measured []plotted[*judged.Evaluation]
	for i, e := range evaluations {
		if i >= shownPlots && e.Problem == "" {
			continue
		}
		better, worse := chart.Series{Name: "challenger is better", Tone: "good"}, chart.Series{Name: "is worse", Tone: "bad"}
		for _, p := range e.Path {
			better.Values, worse.Values = append(better.Values, p.Wealth), append(worse.Values, p.Against)
		}
		measured = append(measured, plotted[*judged.Evaluation]{e, chart.Wealth(e.ID, "pairs", stats.Threshold, better, worse)})
	}
	d := data{"Pins": o.Pins, "Report": o.Report, "Evaluations": measured}
	if o.Report == nil {
		return d
	}
	var layers []plotted[*docket.Layer]
	for _, layer := range o.Report.Layers {
		wealth := chart.Series{Name: "evidence", Tone: chart.Tone(0)}
		for _, p := range layer.Path {
			wealth.Values = append(wealth.Values, p.Wealth)
		}
		layers = append(layers, plotted[*docket.Layer]{layer, chart.Wealth(layer.Name, "items", tally.Threshold, wealth)})
	}
	var scores []plotted[docket.Score]
	for _, score := range o.Report.Scores {
		var bins []chart.Bin
		for _, b := range score.Calibration {
			bins = append(bins, chart.Bin{Forecast: b.Forecast, Observed: b.Observed, Count: b.Count})
		}
		scores = append(scores, plotted[docket.Score]{score, chart.Calibration(score.Forecaster, bins)})
	}
	d["Layers"], d["Scores"], d["Attention"] = layers, scores, attention(o.Report.Days)
	return d
}

// attention plots what each day cost and gave. Days on which nothing happened keep their place.
func attention(days []docket.Day) []chart.Plot {
	if len(days) == 0 {
		return nil
	}
	byDate := map[string]docket.Day{}
	for _, d := range days {
		byDate[d.Date] = d
	}
	var labels []string
	var decisions, repairs, merges, usd []float64
	last, _ := time.Parse(time.DateOnly, days[len(days)-1].Date)
	for day := last.AddDate(0, 0, 1-shownDays); !day.After(last); day = day.AddDate(0, 0, 1) {
		if date := day.Format(time.DateOnly); date >= days[0].Date {
			d := byDate[date]
			labels, usd = append(labels, day.Format("2 Jan")), append(usd, d.USD)
			decisions, repairs, merges = append(decisions, float64(d.Decisions)), append(repairs, float64(d.Repairs)), append(merges, float64(d.Merges))
		}
	}
	return []chart.Plot{
		chart.Bars("Your attention", labels, chart.Series{Name: "decisions", Tone: chart.Tone(0), Values: decisions},
			chart.Series{Name: "repairs", Tone: chart.Tone(1), Values: repairs}),
		chart.Bars("Merges", labels, chart.Series{Name: "merges", Tone: "good", Values: merges}),
		chart.Bars("Cost", labels, chart.Series{Name: "US dollars", Tone: chart.Tone(3), Values: usd}),
	}
}
