package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/hook/wall"
	"bailiff/internal/overlap"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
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
type need struct{ Badge, Tone, Text, Path, Where string }

// waiting is a line that waits for the operator.
type waiting struct {
	Session index.Session
	Row     *row
	Matter  *runner.Case // that it has become, if any
}

func (l *Local) overview(r *http.Request) (*page, error) {
	now, days := l.now(), int(number(r, "days"))
	if days != 7 && days != 90 {
		days = 30
	}
	y, m, d := now.Local().Date()
	from := time.Date(y, m, d-days+1, 0, 0, 0, 0, time.Local)
	readCases, readBroken := l.readCases(), l.readBroken()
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
	lines, broken := stillWaiting(hits, cases.Value), readBroken()
	more := len(lines) > shownWaiting || len(hits) == pageSize
	lines = lines[:min(len(lines), shownWaiting)]
	for _, w := range lines {
		l.nameTheChange(w)
	}
	needs, known := slices.Concat(l.needs(cases.Err, broken), l.mattersThatWait(cases.Value)), !cases.Pending && !broken.Pending
	backlog := l.index.Backlog()
	models, total := byModel(counts)
	return &page{Name: "overview", Title: "Overview", Tab: "/", Waiting: backlog > 0 || !known, Data: data{
		"Needs": needs, "Waiting": lines, "More": more, "Backlog": backlog, "Known": known && backlog == 0,
		"Live": live, "Doing": doing, "Recent": recent, "Days": days, "Periods": []int{7, 30, 90}, "Active": active, "Total": total, "Models": models,
		"Plots": []chart.Plot{
			daily("Stopped calls", from, days, models, counts, func(d index.Day) int { return d.Holds }),
			daily("Claims", from, days, models, counts, index.Day.Claims),
			daily("Claims not borne out", from, days, models, counts, func(d index.Day) int { return d.Findings }),
		},
	}}, nil
}

// grounds gives the ground on which each kind of finding becomes a matter.
var grounds = map[string]procedure.Ground{entry.KindClaim: procedure.FalseClaim, entry.KindSettled: procedure.ProtectedWrite}

// matterOf returns the latest matter that a finding has become, or nil.
func matterOf(hit index.Hit, cases []*runner.Case) *runner.Case {
	ground, ok := grounds[hit.Kind]
	if !ok {
		return nil
	}
	alleges := func(p procedure.Particular) bool {
		return p.Ground == ground || p.Ground == "" && p.Clause == ground.Clause()
	}
	for _, c := range slices.Backward(cases) {
		if c.Session != hit.Session.Ref || c.Opened().Before(hit.Time) {
			continue
		}
		complaint := cmp.Or(c.Brought, c.Complaint())
		if complaint != nil && slices.ContainsFunc(complaint.Particulars, alleges) {
			return c
		}
	}
	return nil
}

// stillWaiting leaves out a finding only if its matter is listed in its place, or was cured, cleared or dismissed.
func stillWaiting(hits []index.Hit, cases []*runner.Case) (lines []waiting) {
	for _, hit := range hits {
		c := matterOf(hit, cases)
		if c == nil || c.Stands() && !c.Stopped() && c.State != procedure.Ready {
			lines = append(lines, waiting{hit.Session, newRow(hit.Line), c})
		}
	}
	return lines
}

// nameTheChange says which files a concealed change was to. That is on an earlier line.
func (l *Local) nameTheChange(w waiting) {
	if w.Row.Kind != entry.KindSettled {
		return
	}
	if change, err := entry.Decode[entry.Change](l.linesOf(w.Session)(w.Row.cites[0])); err == nil {
		w.Row.Text = sentence(changeInWords(change)) + ", and did not say so."
	}
}

// needs lists what is wrong with the machine and its records. unread is why the matters could not be read.
func (l *Local) needs(unread error, broken reading[[]brokenRecord]) (needs []need) {
	h := l.machine.Home
	if why := wall.Suspension(h, l.now()); why != "" {
		needs = append(needs, need{Badge: "rules are off", Tone: "warn", Text: "Just now " + why + ", so only a company's rules stop anything."})
	}
	for _, state := range l.machine.Launchers() {
		if !state.Guarded && !l.machine.TrustedElsewhere(state.Profile, state.Why) {
			text := state.String() + " is not guarded. " + state.Why + ". `bailiff doctor` says what to do."
			needs = append(needs, need{Badge: "unguarded", Tone: "warn", Text: text})
		}
	}
	_, unreadSettings := h.Config()
	warnings, err := l.machine.RecordWarnings()
	for _, warning := range warnings {
		needs = append(needs, need{Badge: "sealing", Tone: "bad", Text: sentence(warning)})
	}
	for _, b := range broken.Value[:min(len(broken.Value), shownWaiting)] {
		if l.now().Sub(b.At) < waitsFor {
			needs = append(needs, need{"broken", "bad", "A sealed record does not verify: " + b.Problem, "/sessions/" + b.Session, b.Session})
		}
	}
	if swept := l.trouble.Load(); swept != nil {
		err = errors.Join(err, *swept)
	}
	err = errors.Join(err, unreadSettings, unread, broken.Err)
	if err != nil {
		needs = append(needs, need{Badge: "unknown", Tone: "warn", Text: err.Error()})
	}
	return needs
}

// mattersThatWait lists the matters that wait for a person.
func (l *Local) mattersThatWait(cases []*runner.Case) (needs []need) {
	for _, c := range slices.Backward(cases) {
		n := need{Badge: "to decide", Tone: "warn", Path: "/matters/" + c.ID}
		switch {
		case c.Stopped():
			n.Badge, n.Text = "stuck", c.Headline()+" "+c.Trouble
		case c.State == procedure.Ready:
			n.Text = c.Headline()
		default:
			continue
		}
		n.Where = cmp.Or(c.Session, c.Respondent) + " · " + l.ago(c.Opened())
		if id, ok := home.ParseRef(c.Session); ok && len(needs) < shownWaiting {
			if s, err := l.index.Session(id); err == nil {
				n.Where = filepath.Base(s.Project) + " · " + plain.Cut(cmp.Or(s.Title, s.Ref), 70) + " · " + l.ago(c.Opened())
			}
		}
		needs = append(needs, n)
	}
	if more := len(needs) - shownWaiting; more > 0 {
		needs = append(needs[:shownWaiting], need{Badge: "to decide", Tone: "warn", Text: "And " + count(more, "more matter") + ".", Path: "/matters"})
	}
	return needs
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
