// Package docket derives the state of a repository's business from its ledger
// and the clock: what is owed and by whom, what each forecast came to, and
// what it all cost. It reads nothing else, so a run that died loses nothing.
package docket

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// The acts of a repair that change what is owed.
const (
	Rerun    = "rerun"    // give an item fresh rounds, or answer its question
	Resume   = "resume"   // end a stop
	Overturn = "overturn" // take a chore from the Vizier
	Close    = "close"    // close a pull request unmerged
)

// The acts of a repair that a person made in git, and did not enter.
const (
	Undo      = "undo"       // revert a merge, or rewrite most of it
	Reset     = "reset"      // move trunk back from over a merge
	HandMerge = "hand-merge" // merge an attempt that had not been cleared
	Push      = "push"       // add to a sitting's pull request
)

// Killed is the note on a run that ended with its sitting. It is entered in a file of its own, so its model is not blamed.
const Killed = "its sitting was stopped"

// Docket is a ledger, indexed.
type Docket struct {
	Ledger *ledger.Ledger
	Config *charter.Config
	Now    time.Time
	Items  []*Item // oldest first
	// ByHand are the repairs that git's history shows and no sitting has entered yet. A caller that can see git fills them in.
	ByHand []Repaired

	works  []*Attempt
	byWork map[record.Hash]*Attempt
	byID   map[string]*Item
	// These are by the subject's first part, which is the ID of an instruction, wish or cause of audit.
	turns   map[string][]*Turn
	asks    map[string][]ledger.Of[ledger.Ask]
	repairs map[string][]ledger.Of[ledger.Repair]
	chores  map[string][]ledger.Of[ledger.Chore]

	pins    map[string][]ledger.Of[ledger.Pins] // by the whole subject
	inFile  map[string]*Turn
	amended []ledger.Of[ledger.Amendment]

	forecasts []*Forecast // once asked for
}

// Item is an instruction and all that came of it.
type Item struct {
	ledger.Of[ledger.Instruction]
	Attempts  []*Attempt
	Withdrawn *ledger.Entry
	Merged    *ledger.Entry
}

// Attempt is one commit put forward, and its judgements.
type Attempt struct {
	ledger.Of[ledger.Work]
	Reviews   []ledger.Of[ledger.Review]
	Approvals []*ledger.Entry
	Merged    *ledger.Entry
}

// Turn is one election and what the elected model did. A sitting writes each turn in a file of its own.
type Turn struct {
	ledger.Of[ledger.Draw]
	Failed  *ledger.Of[ledger.Run]
	Product *ledger.Entry // its work, review, draft or audit
}

// Read indexes a ledger.
func Read(l *ledger.Ledger, c *charter.Config, now time.Time) *Docket {
	d := &Docket{
		Ledger: l, Config: c, Now: now, byID: map[string]*Item{}, byWork: map[record.Hash]*Attempt{},
		turns: map[string][]*Turn{}, inFile: map[string]*Turn{},
		asks:    group(l, func(a ledger.Ask) string { return Matter(a.Subject) }),
		repairs: group(l, func(r ledger.Repair) string { return Matter(r.Subject) }),
		chores:  group(l, func(c ledger.Chore) string { return Matter(c.Subject) }),
		pins:    group(l, func(p ledger.Pins) string { return p.Subject }),
		amended: ledger.All[ledger.Amendment](l),
	}
	d.readItems()
	for _, draw := range ledger.All[ledger.Draw](l) {
		turn, matter := &Turn{Of: draw}, Matter(draw.Says.Subject)
		d.turns[matter], d.inFile[draw.File] = append(d.turns[matter], turn), turn
	}
	for _, run := range ledger.All[ledger.Run](l) {
		if turn := d.inFile[run.File]; turn != nil && !run.Says.OK {
			turn.Failed = &run
		}
	}
	for _, e := range l.Entries {
		if turn := d.inFile[e.File]; turn != nil && slices.Contains([]string{"work", "review", "draft", "audit", "ask"}, e.Kind) && turn.Product == nil {
			turn.Product = e
		}
	}
	return d
}

func (d *Docket) readItems() {
	items := map[record.Hash]*Item{}
	for _, e := range ledger.All[ledger.Instruction](d.Ledger) {
		item := &Item{Of: e}
		d.Items, d.byID[e.ID()], items[e.Hash] = append(d.Items, item), item, item
	}
	for _, e := range ledger.All[ledger.Withdrawal](d.Ledger) {
		items[e.Says.Instruction].Withdrawn = e.Entry
	}
	for _, e := range ledger.All[ledger.Work](d.Ledger) {
		a := &Attempt{Of: e}
		d.works, d.byWork[e.Hash] = append(d.works, a), a
		if item := items[e.Says.Instruction]; item != nil {
			item.Attempts = append(item.Attempts, a)
		}
	}
	for _, e := range ledger.All[ledger.Review](d.Ledger) {
		a := d.byWork[e.Says.Work]
		a.Reviews = append(a.Reviews, e)
	}
	for _, e := range ledger.All[ledger.Approval](d.Ledger) {
		a := d.byWork[e.Says.Work]
		a.Approvals = append(a.Approvals, e.Entry)
	}
	for _, e := range slices.Backward(ledger.All[ledger.Merge](d.Ledger)) {
		a := d.byWork[e.Says.Work]
		a.Merged = e.Entry
		if items[a.Says.Instruction] != nil {
			items[a.Says.Instruction].Merged = e.Entry
		}
	}
}

func group[B ledger.Body](l *ledger.Ledger, key func(B) string) map[string][]ledger.Of[B] {
	groups := map[string][]ledger.Of[B]{}
	for _, e := range ledger.All[B](l) {
		groups[key(e.Says)] = append(groups[key(e.Says)], e)
	}
	return groups
}

// Matter is the ID that a subject starts with.
func Matter(subject string) string {
	matter, _, _ := strings.Cut(subject, "/")
	return matter
}

// Works returns every commit that was put forward, oldest first.
func (d *Docket) Works() []*Attempt { return d.works }

// Open reports whether the item is still to be done.
func (i *Item) Open() bool { return i.Withdrawn == nil && i.Merged == nil }

// Last is the item's latest attempt, or nil.
func (i *Item) Last() *Attempt {
	if len(i.Attempts) == 0 {
		return nil
	}
	return i.Attempts[len(i.Attempts)-1]
}

// nextRound is the subject of the item's next attempt.
func (i *Item) nextRound() string { return fmt.Sprintf("%s/%d", i.ID(), len(i.Attempts)+1) }

// Standing says how an attempt stands with those who may judge it: whether one
// accepts it, and any block that its reviewer has not taken back nor the operator overruled.
func (a *Attempt) Standing(mayJudge func(principal string) bool) (accepted bool, block *ledger.Of[ledger.Review]) {
	var overruled time.Time
	for _, approval := range a.Approvals {
		if mayJudge(approval.Principal) {
			accepted, overruled = true, approval.Time
		}
	}
	heard := map[string]bool{}
	for _, review := range slices.Backward(a.Reviews) {
		switch {
		case heard[review.Principal]:
		case review.Says.Verdict != ledger.Block:
			accepted = accepted || mayJudge(review.Principal)
		case review.Time.After(overruled):
			block = &review
		}
		heard[review.Principal] = true
	}
	return accepted && block == nil, block
}

func anyone(string) bool { return true }

// pinsOn returns an attempt's latest run of the pins against a trunk, or against any if base is zero.
func (d *Docket) pinsOn(a *Attempt, base record.Hash) *ledger.Of[ledger.Pins] {
	for _, run := range slices.Backward(d.pins[a.Says.Subject]) {
		if run.Says.Commit == a.Says.Commit && (run.Says.Base == base || base == record.Hash{}) {
			return &run
		}
	}
	return nil
}

// Cleared reports whether an attempt was accepted, and its latest checks were green.
func (d *Docket) Cleared(a *Attempt) bool {
	accepted, _ := a.Standing(anyone)
	pins := d.pinsOn(a, record.Hash{})
	return accepted && pins != nil && pins.Says.Green
}

// HasRepair reports whether the ledger has a repair of an item by some act.
func (d *Docket) HasRepair(item *Item, act string) bool {
	return slices.ContainsFunc(d.repairs[item.ID()], func(r ledger.Of[ledger.Repair]) bool { return r.Says.Act == act })
}

// wasRepaired reports whether the ledger or git's history has any repair of the item with this ID.
func (d *Docket) wasRepaired(id string) bool {
	return len(d.repairs[id]) > 0 || slices.ContainsFunc(d.ByHand, func(r Repaired) bool { return r.Subject == id })
}

// Stopped returns the stop that is in force, or nil.
func (d *Docket) Stopped() *ledger.Of[ledger.Stop] {
	if stops := ledger.All[ledger.Stop](d.Ledger); len(stops) > 0 && stops[len(stops)-1].Time.After(d.resumed()) {
		return &stops[len(stops)-1]
	}
	return nil
}

func (d *Docket) resumed() (when time.Time) {
	for _, repair := range d.repairs[""] {
		if repair.Says.Act == Resume {
			when = repair.Time
		}
	}
	return when
}
