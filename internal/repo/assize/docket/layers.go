package docket

import (
	"fmt"
	"slices"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// Layer is the bet that a stretch of work needs the operator less often than a null rate.
type Layer struct {
	Name      string    `json:"name"`
	Null      string    `json:"null"` // of its latest window, as a fraction
	Basis     string    `json:"basis"`
	Paths     []string  `json:"paths"`
	Items     int       `json:"items"`
	Successes int       `json:"successes"`
	Wealth    float64   `json:"wealth"`
	Exact     string    `json:"exact"`
	Path      []Point   `json:"path"`
	Reached   bool      `json:"reached"` // the wealth is at tally.Threshold
	Veto      string    `json:"veto,omitzero"`
	Promoted  time.Time `json:"promoted,omitzero"`

	Window  ledger.Of[ledger.Window] `json:"-"`
	process tally.EProcess
}

// Point is the wealth after one item.
type Point struct {
	Item    string  `json:"item"`
	Success bool    `json:"success"`
	Wealth  float64 `json:"wealth"`
}

func (l *Layer) bet(window ledger.Window, item record.Hash, success bool) {
	l.process.Bet(tally.Rate{Successes: int(window.Successes), Items: int(window.Items)}, success)
	wealth, _ := l.process.Wealth().Float64()
	l.Wealth, l.Exact, l.Reached = min(wealth, 1e300), l.process.Wealth().RatString(), l.process.Reached()
	l.Items, l.Successes, l.Path = l.process.Items, l.process.Successes, append(l.Path, Point{ledger.Short(item), success, l.Wealth})
}

// Layers returns each layer, in the order they opened. A layer's new window continues its wealth.
func (d *Docket) Layers() []*Layer {
	layers, of := []*Layer{}, map[record.Hash]*Layer{}
	for _, w := range ledger.All[ledger.Window](d.Ledger) {
		i := slices.IndexFunc(layers, func(l *Layer) bool { return l.Name == w.Says.Layer })
		if i < 0 {
			i, layers = len(layers), append(layers, &Layer{Name: w.Says.Layer, Wealth: 1, Exact: "1", Path: []Point{}, Paths: []string{}})
		}
		l := layers[i]
		l.Window, l.Null, l.Basis, of[w.Hash] = w, fmt.Sprintf("%d/%d", w.Says.Successes, w.Says.Items), w.Says.Basis, l
		l.Paths = slices.Compact(slices.Sorted(slices.Values(append(l.Paths, w.Says.Paths...))))
	}
	counted := map[record.Hash]bool{}
	for _, bet := range ledger.All[ledger.Bet](d.Ledger) {
		b := bet.Says
		if counted[b.Instruction] { // the first is final
			continue
		}
		counted[b.Instruction] = true
		// A success does not outlive its undoing. A failure never becomes a success.
		success := b.Success && !d.wasRepaired(ledger.Short(b.Instruction))
		of[b.Window].bet(ledger.Get[ledger.Window](d.Ledger, b.Window).Says, b.Instruction, success)
	}
	for _, veto := range ledger.All[ledger.Veto](d.Ledger) {
		if l := of[veto.Says.Window]; l.Window.Hash == veto.Says.Window {
			l.Veto = veto.Says.Reason
		}
	}
	for _, promotion := range ledger.All[ledger.Promotion](d.Ledger) {
		of[promotion.Says.Window].Promoted = promotion.Time
	}
	return layers
}

// Layer returns the layer with this name.
func (d *Docket) Layer(name string) (*Layer, error) {
	for _, l := range d.Layers() {
		if l.Name == name {
			return l, nil
		}
	}
	return nil, fmt.Errorf("no window has been opened on a layer %q", name)
}

// Promotion returns the entry that promotes the layer, if it has earned one.
func (l *Layer) Promotion() (ledger.Promotion, error) {
	var err error
	switch {
	case !l.Promoted.IsZero():
		err = fmt.Errorf("%s is already promoted", l.Name)
	case l.Veto != "":
		err = fmt.Errorf("%s is vetoed until its next window: %s", l.Name, l.Veto)
	case !l.Reached:
		err = fmt.Errorf("the evidence for %s is %.2f, and promotion needs %d", l.Name, l.Wealth, tally.Threshold)
	}
	return ledger.Promotion{Window: l.Window.Hash, Wealth: l.Exact}, err
}

// Frozen returns the paths of the promoted layers.
func (d *Docket) Frozen() (paths repo.Globs) {
	for _, l := range d.Layers() {
		if !l.Promoted.IsZero() {
			paths = append(paths, l.Paths...)
		}
	}
	return paths
}

// Bets returns the bets that can now be settled. An item belongs to the window
// that was open when it was signed. Items are taken in the order they were
// signed, up to the first that is undecided: in the order they end, quick
// successes would come before slow failures, and promote falsely.
func (d *Docket) Bets() (entries []ledger.Body) {
	windows, layers, done := ledger.All[ledger.Window](d.Ledger), map[string]*Layer{}, map[string]bool{}
	for _, l := range d.Layers() {
		layers[l.Name] = l
		for _, point := range l.Path {
			done[point.Item] = true
		}
	}
	waiting := map[*Layer]bool{}
	for _, item := range d.Items {
		open, _ := slices.BinarySearchFunc(windows, item.Time, func(w ledger.Of[ledger.Window], t time.Time) int { return w.Time.Compare(t) })
		if open == 0 || done[item.ID()] {
			continue
		}
		window := windows[open-1]
		l, expires := layers[window.Says.Layer], item.Time.Add(d.Config.Expiry.Duration)
		waiting[l] = waiting[l] || item.Open() && !d.Now.After(expires) || !l.Promoted.IsZero() || l.Reached && l.Veto == ""
		if !waiting[l] {
			success := item.Merged != nil && !item.Merged.Time.After(expires) && !d.neededRepair(item)
			l.bet(window.Says, item.Hash, success)
			entries = append(entries, ledger.Bet{Window: window.Hash, Instruction: item.Hash, Number: l.Items, Success: success})
		}
	}
	return entries
}

func (d *Docket) neededRepair(item *Item) bool {
	approvals := 0
	for _, a := range item.Attempts {
		approvals += len(a.Approvals)
	}
	return approvals > 1 || d.wasRepaired(item.ID()) ||
		slices.ContainsFunc(d.asks[item.ID()], func(ask ledger.Of[ledger.Ask]) bool { return d.amendmentFor(ask) != nil })
}
