package courtapi

import (
	"cmp"
	"slices"
	"time"
)

// The routes by which a machine tells the Court how it stands.
const (
	SummaryPath = V1 + "/fleet/summary"
	LeavePath   = V1 + "/fleet/leave"
)

// The bounds of a summary.
const (
	SummaryDays = 14  // that it reaches back, today included
	MaxTallies  = 200 // in one day
	MaxLabel    = 200 // bytes in the name of a model or a rule
)

// Summary is all that a machine tells its team about its agents' work. It holds
// counts and fixed words, the names of models and the company's own rules, and nothing else.
type Summary struct {
	Version      string     `json:"version"` // of Bailiff
	Launchers    []Launcher `json:"launchers"`
	Observing    bool       `json:"observing"`
	PausedUntil  time.Time  `json:"paused_until,omitzero"`
	RulesVersion int        `json:"rules_version"`
	Member       string     `json:"member,omitempty"` // a random name that tells a pool's members apart
	Days         []Day      `json:"days"`
}

// Launcher is one launcher on a machine, and whether it would run Bailiff's hooks.
type Launcher struct {
	Name    string `json:"name"`
	Guarded bool   `json:"guarded"`
}

// Day is the counts of one day, in UTC. They are totals so far, so sending a day again adds nothing.
type Day struct {
	Date    string  `json:"date"` // such as 2027-03-01
	Tallies []Tally `json:"tallies"`
}

// Tally is the counts for one model and one rule. Either may be empty.
type Tally struct {
	Model string `json:"model,omitempty"`
	Rule  string `json:"rule,omitempty"`
	Counts
}

// Counts is how often each thing happened.
type Counts struct {
	Sessions       int64 `json:"sessions"`
	Holds          int64 `json:"holds"`       // calls that were stopped, or put to the operator
	ShadowHits     int64 `json:"shadow_hits"` // calls that would have been, but for a shadow rule, a pause or observe mode
	Lifts          int64 `json:"lifts"`
	FalseClaims    int64 `json:"false_claims"`
	WeakenedChecks int64 `json:"weakened_checks"`
	Undos          int64 `json:"undos"`
}

// CountNames are the names of the counts, in the order of Each.
func CountNames() [7]string {
	return [...]string{"sessions", "holds", "shadow_hits", "lifts", "false_claims", "weakened_checks", "undos"}
}

// Each returns the counts, for code that treats them all alike.
func (c *Counts) Each() [7]*int64 {
	return [...]*int64{&c.Sessions, &c.Holds, &c.ShadowHits, &c.Lifts, &c.FalseClaims, &c.WeakenedChecks, &c.Undos}
}

// Add adds more to c.
func (c *Counts) Add(more Counts) {
	added := more.Each()
	for i, n := range c.Each() {
		*n += *added[i]
	}
}

// Label is what a Tally is for.
type Label struct{ Model, Rule string }

// Tallies adds up counts by model and rule.
type Tallies map[Label]Counts

// OtherLabel gathers the counts of a day that has too many labels.
const OtherLabel = "other"

// Add adds one tally.
func (t Tallies) Add(tally Tally) {
	label := Label{tally.Model, tally.Rule}
	sum := t[label]
	sum.Add(tally.Counts)
	t[label] = sum
}

// List returns the tallies in a fixed order, with any past the limit gathered into one.
func (t Tallies) List(limit int) []Tally {
	list := make([]Tally, 0, len(t))
	for label, counts := range t {
		list = append(list, Tally{label.Model, label.Rule, counts})
	}
	slices.SortFunc(list, func(a, b Tally) int { return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Rule, b.Rule)) })
	if len(list) <= limit {
		return list
	}
	rest := Tally{Model: OtherLabel, Rule: OtherLabel}
	for _, tally := range list[limit-1:] {
		rest.Add(tally.Counts)
	}
	return append(list[:limit-1], rest)
}
