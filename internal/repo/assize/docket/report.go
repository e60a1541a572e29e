package docket

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// Report is the whole state of an assize, as plain data.
type Report struct {
	Entries   int           `json:"entries"`
	Head      record.Hash   `json:"head"`
	Attention Attention     `json:"attention"`
	Days      []Day         `json:"days"`
	Balance   Balance       `json:"balance"`
	Stopped   string        `json:"stopped,omitzero"` // the reason, while a stop is in force
	Owed      []Obligation  `json:"owed"`
	Findings  []Finding     `json:"findings"`
	Caught    []Caught      `json:"caught"`
	Repairs   []Repaired    `json:"repairs"`
	Layers    []*Layer      `json:"layers"`
	Scores    []Score       `json:"scores"`
	Verdicts  []Measurement `json:"verdicts"`
}

// Attention is what the assize has cost its operator.
type Attention struct {
	Decisions    int     `json:"decisions"`
	Repairs      int     `json:"repairs"`
	Merges       int     `json:"merges"`
	Asks         int     `json:"asks"`          // drafts and questions that reached the operator
	AskedMinutes int     `json:"asked_minutes"` // their prices
	MedianWait   float64 `json:"median_wait_seconds"`
	LongestWait  float64 `json:"longest_wait_seconds"`
	Runs         int     `json:"runs"`
	RunMinutes   float64 `json:"run_minutes"`
	Tokens       int64   `json:"tokens"`
	USD          float64 `json:"usd"`
	Unpriced     int     `json:"unpriced_runs"` // which USD leaves out
	// PerMerge is absent until there is a merge.
	PerMerge *PerMerge `json:"per_merge,omitzero"`
}

// PerMerge is the totals divided by the merges.
type PerMerge struct {
	Decisions  float64 `json:"decisions"`
	Repairs    float64 `json:"repairs"`
	Runs       float64 `json:"runs"`
	RunMinutes float64 `json:"run_minutes"`
	USD        float64 `json:"usd"`
}

// Day is one UTC day on which something happened.
type Day struct {
	Date      string  `json:"date"`
	Decisions int     `json:"decisions"`
	Repairs   int     `json:"repairs"`
	Merges    int     `json:"merges"`
	USD       float64 `json:"usd"`
}

// Balance is the merges that the stop rule counts.
type Balance struct {
	Procedure int  `json:"procedure"`
	Object    int  `json:"object"`
	Outgrown  bool `json:"outgrown"`
}

// Finding is something that a review or an audit left to be met later.
type Finding struct {
	From string    `json:"from"` // review or audit
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Text string    `json:"text"`
}

// Caught is a false claim or a weakened check that Bailiff found in a builder's run.
type Caught struct {
	Subject  string    `json:"subject"` // the round
	Time     time.Time `json:"time"`
	Text     string    `json:"text"`
	Standing bool      `json:"standing"` // the builder left it so, and that round was not merged unless the operator approved
}

// Repaired is one repair, from the ledger or from git's history.
type Repaired struct {
	Time time.Time `json:"time"`
	ledger.Repair
}

// Measurement is a verdict of the judge's.
type Measurement struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	ledger.JudgeVerdict
}

// Report gathers everything, counting attention and findings from since.
func (d *Docket) Report(since time.Time) *Report {
	r := &Report{
		Entries: len(d.Ledger.Entries), Head: d.Ledger.Head(), Balance: d.Balance(), Layers: d.Layers(), Scores: d.Scores(),
		Owed: append([]Obligation{}, d.Owed(NoFacts)...), Findings: []Finding{}, Verdicts: []Measurement{},
		Caught: d.caught(since), Repairs: d.repairsSince(since),
	}
	for i, o := range r.Owed { // a sitting, which can see git, may have asked what the ledger alone does not show
		for _, ask := range d.asks[Matter(o.Subject)] {
			if o.Act != Decide && d.answered(ask).IsZero() {
				r.Owed[i].Act, r.Owed[i].Holder, r.Owed[i].Subject, r.Owed[i].Why = Decide, ledger.Operator, Matter(o.Subject), ask.Says.Text
			}
		}
	}
	r.Attention, r.Days = d.attention(since)
	if stop := d.Stopped(); stop != nil {
		r.Stopped = stop.Says.Reason
	}
	found := func(e *ledger.Entry, texts []string) {
		for _, text := range texts {
			if !e.Time.Before(since) {
				r.Findings = append(r.Findings, Finding{e.Kind, e.ID(), e.Time, text})
			}
		}
	}
	for _, review := range ledger.All[ledger.Review](d.Ledger) {
		if review.Says.Verdict == ledger.Obligations {
			found(review.Entry, review.Says.Findings)
		}
	}
	for _, audit := range ledger.All[ledger.Audit](d.Ledger) {
		found(audit.Entry, audit.Says.Findings)
	}
	for _, v := range ledger.All[ledger.JudgeVerdict](d.Ledger) {
		r.Verdicts = append(r.Verdicts, Measurement{v.ID(), v.Time, v.Says})
	}
	return r
}

func (d *Docket) caught(since time.Time) []Caught {
	all := []Caught{}
	for _, a := range d.works {
		for i, text := range slices.Concat(a.Says.Standing, a.Says.Answered) {
			if !a.Time.Before(since) {
				all = append(all, Caught{a.Says.Subject, a.Time, text, i < len(a.Says.Standing)})
			}
		}
	}
	return all
}

func (d *Docket) repairsSince(since time.Time) []Repaired {
	all := append([]Repaired{}, d.ByHand...)
	for _, e := range ledger.All[ledger.Repair](d.Ledger) {
		all = append(all, Repaired{e.Time, e.Says})
	}
	slices.SortStableFunc(all, func(a, b Repaired) int { return a.Time.Compare(b.Time) })
	return slices.DeleteFunc(all, func(r Repaired) bool { return r.Time.Before(since) })
}

// attention adds up, in all and by day, what the operator did and what the runs cost.
func (d *Docket) attention(since time.Time) (a Attention, days []Day) {
	byDate := map[string]Day{}
	count := func(when time.Time, add Day) {
		if add == (Day{}) || when.Before(since) {
			return
		}
		date := when.UTC().Format(time.DateOnly)
		day := byDate[date]
		byDate[date] = Day{date, day.Decisions + add.Decisions, day.Repairs + add.Repairs, day.Merges + add.Merges, day.USD + add.USD}
		a.Decisions += add.Decisions
		a.Repairs += add.Repairs
		a.Merges += add.Merges
		a.USD += add.USD
	}
	acts := classifier{Docket: d, approved: map[string]bool{}, briefed: map[string]bool{}}
	for _, e := range d.Ledger.Entries {
		count(e.Time, acts.class(e))
		if e.Kind == "run" && !e.Time.Before(since) {
			count(e.Time, Day{USD: a.count(ledger.Get[ledger.Run](d.Ledger, e.Hash).Says)})
		}
	}
	for _, repair := range d.ByHand {
		count(repair.Time, Day{Repairs: 1})
	}
	days = []Day{}
	for _, date := range slices.Sorted(maps.Keys(byDate)) {
		days = append(days, byDate[date])
	}
	d.waits(&a, since)
	if n := float64(a.Merges); n > 0 {
		a.PerMerge = &PerMerge{float64(a.Decisions) / n, float64(a.Repairs) / n, float64(a.Runs) / n, a.RunMinutes / n, a.USD / n}
	}
	return a, days
}

// classifier classes entries, in order, by their kind, which is fixed in advance.
type classifier struct {
	*Docket
	approved map[string]bool // by matter
	briefed  map[string]bool // by file
}

func (c classifier) class(e *ledger.Entry) Day {
	switch e.Kind {
	case "wish", "instruction", "decline", "withdrawal":
		if c.briefed[e.File] { // a whole brief is signed in one act, and one file
			return Day{}
		}
		c.briefed[e.File] = c.ofBrief(e)
		return Day{Decisions: 1}
	case "approval":
		work := c.byWork[ledger.Get[ledger.Approval](c.Ledger, e.Hash).Says.Work].Says
		matter := work.Subject
		if work.Instruction != (record.Hash{}) {
			matter = ledger.Short(work.Instruction)
		}
		if c.approved[matter] {
			return Day{Repairs: 1}
		}
		c.approved[matter] = true
		return Day{Decisions: 1}
	case "repair", "amendment", "window", "veto", "promotion", "stop":
		if e.By != ledger.Resolver {
			return Day{Repairs: 1}
		}
	case "merge":
		return Day{Merges: 1}
	}
	return Day{}
}

// count adds a run, and returns its cost.
func (a *Attention) count(run ledger.Run) float64 {
	a.Runs, a.RunMinutes, a.Tokens = a.Runs+1, a.RunMinutes+float64(run.MS)/60e3, a.Tokens+run.Tokens
	if run.MicroUSD == nil {
		a.Unpriced++
		return 0
	}
	return float64(*run.MicroUSD) / 1e6
}

// waits measures how long each draft and question waited. One that is open has waited until now.
func (d *Docket) waits(a *Attention, since time.Time) {
	var waits []float64
	add := func(e *ledger.Entry, price int, answered time.Time) {
		if answered.IsZero() {
			answered = d.Now
		}
		if !e.Time.Before(since) {
			waits, a.AskedMinutes = append(waits, max(0, answered.Sub(e.Time).Seconds())), a.AskedMinutes+price
		}
	}
	answers := d.answers()
	for _, draft := range ledger.All[ledger.Draft](d.Ledger) {
		var answered time.Time
		if answer := answers[draft.ID()]; answer != nil {
			answered = answer.Time
		}
		add(draft.Entry, draft.Says.Price, answered)
	}
	for _, ask := range ledger.All[ledger.Ask](d.Ledger) {
		add(ask.Entry, ask.Says.Price, d.answered(ask))
	}
	a.Asks = len(waits)
	if a.Asks > 0 {
		slices.Sort(waits)
		a.MedianWait, a.LongestWait = (waits[(a.Asks-1)/2]+waits[a.Asks/2])/2, waits[a.Asks-1]
	}
}

// Balance counts the merges of the last 14 days. If any 14 days since the
// operator last resumed broke the stop rule, it counts those instead.
func (d *Docket) Balance() (b Balance) {
	resumed := d.resumed()
	merges := slices.DeleteFunc(ledger.All[ledger.Merge](d.Ledger), func(m ledger.Of[ledger.Merge]) bool { return m.Time.Before(resumed) })
	count := func(m ledger.Of[ledger.Merge], n int) {
		if m.Says.Class == ledger.Procedure {
			b.Procedure += n
		} else {
			b.Object += n
		}
	}
	oldest := 0
	outgrownAt := func(end time.Time) bool {
		for ; oldest < len(merges) && end.Sub(merges[oldest].Time) > tally.StopWindow; oldest++ {
			count(merges[oldest], -1)
		}
		b.Outgrown = tally.Outgrown(b.Procedure, b.Object)
		return b.Outgrown
	}
	for _, merge := range merges {
		count(merge, 1)
		if outgrownAt(merge.Time) {
			return b
		}
	}
	outgrownAt(d.Now)
	return b
}

// Settlement returns all that the resolver can now enter: resolutions, bets, and a stop if the rule calls for one.
func (d *Docket) Settlement() []ledger.Body {
	entries := append(d.Resolutions(), d.Bets()...)
	if b := d.Balance(); b.Outgrown && d.Stopped() == nil {
		entries = append(entries, ledger.Stop{Reason: fmt.Sprintf(
			"the process has outgrown the product: within 14 days, %d merges changed the procedure and %d the product", b.Procedure, b.Object)})
	}
	return entries
}
