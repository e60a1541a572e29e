package docket

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Act is something that can be owed.
type Act string

// The acts. Decide is the operator's.
const (
	Build  Act = "build"
	Pin    Act = "run the pins"
	Review Act = "review"
	Merge  Act = "merge"
	Draft  Act = "draft"
	Audit  Act = "audit"
	Retry  Act = "retry"
	Decide Act = "decide"
)

// Obligation is one act that is owed.
type Obligation struct {
	Subject  string    `json:"subject"`
	Title    string    `json:"title"`
	Act      Act       `json:"act"`
	Holder   string    `json:"holder"`
	Why      string    `json:"why,omitzero"`
	Since    time.Time `json:"since"`
	Deadline time.Time `json:"deadline"`
	Overdue  bool      `json:"overdue"`
	// Asked is set if the operator has an open question on the matter.
	Asked bool          `json:"-"`
	Item  *Item         `json:"-"`
	Cause *ledger.Entry `json:"-"` // the wish or latest findings to draft, or what calls for an audit
}

// Facts are what git knows of an item, and the ledger does not. The zero Facts say that nothing is wrong.
type Facts struct {
	Void      string      // why the instruction's text authorises nothing
	Conflicts []string    // between its latest attempt and trunk
	Base      record.Hash // the digest of trunk
	Refused   string      // what the gate refuses, that the builder can put right
	Trusted   string      // what the gate refuses, that needs the operator
}

// NoFacts is for a caller that reads only the ledger.
func NoFacts(*Item) Facts { return Facts{} }

// deadRuns is how often one step may start and leave nothing before the operator hears of it.
const deadRuns = 4

// Owed lists what is owed, in the order to do it.
func (d *Docket) Owed(facts func(*Item) Facts) (owed []Obligation) {
	open, briefSince := d.queue()
	for _, item := range open {
		o := d.next(item, facts(item))
		o.Title, o.Item = item.Says.Title, item
		if charter.OfBrief(item.Says) {
			o.Since = briefSince
		}
		owed = append(owed, d.complete(o, item.Entry))
	}
	drafted, answers := map[record.Hash]bool{}, d.answers()
	for _, draft := range ledger.All[ledger.Draft](d.Ledger) {
		drafted[draft.Says.Wish] = true
		if answers[draft.ID()] == nil {
			why := fmt.Sprintf("a draft priced at %s: `bailiff ledger instruct --draft %s`, or `bailiff ledger decline %[2]s`",
				plain.Count(draft.Says.Price, "minute"), draft.ID())
			o := d.complete(Obligation{Subject: draft.ID(), Title: charter.Title(draft.Says.Text), Act: Decide, Why: why}, draft.Entry)
			o.Asked = true // a draft is its own question
			owed = append(owed, o)
		}
	}
	for _, wish := range ledger.All[ledger.Wish](d.Ledger) {
		if !drafted[wish.Hash] {
			owed = append(owed, d.complete(Obligation{Subject: wish.ID(), Title: charter.Title(wish.Says.Text), Act: Draft, Cause: wish.Entry}, wish.Entry))
		}
	}
	if cause := d.unaudited(); cause != nil {
		owed = append(owed, d.complete(Obligation{Subject: cause.ID(), Title: "after the " + cause.Kind, Act: Audit, Cause: cause}, cause))
	}
	// Findings wait until all else is done, so that they reach the operator as one draft.
	if len(owed) == 0 && len(d.Config.Models[ledger.Vizier]) > 0 {
		if findings, last := d.Undrafted(); last != nil {
			title := plain.Count(len(findings), "finding") + " of reviews and audits"
			owed = append(owed, d.complete(Obligation{Subject: last.ID(), Title: title, Act: Draft, Cause: last}, last))
		}
	}
	return owed
}

// outOfRounds starts the question that follows a builder's last round. It calls for an audit.
const outOfRounds = "it has used its rounds"

func (d *Docket) next(item *Item, f Facts) Obligation {
	id, last := item.ID(), item.Last()
	if f.Void != "" {
		return decision(id, "%s, so it authorises nothing: restore the text, or `bailiff ledger withdraw %s`", f.Void, id)
	}
	for _, ask := range d.asks[id] {
		if ask.Says.Subject != id && d.answered(ask).IsZero() { // the builder's own question
			return decision(id, "the builder asks: %s Answer with `bailiff ledger repair %s --reason ANSWER`", ask.Says.Text, id)
		}
	}
	if last == nil {
		return Obligation{Subject: item.nextRound(), Act: Build}
	}
	accepted, block := last.Standing(anyone)
	caught := len(last.Says.Standing) > 0 && len(last.Approvals) == 0
	pins, why := d.pinsOn(last, f.Base), ""
	switch {
	case block != nil:
		why = fmt.Sprintf("the review blocks it, citing: %s\n%s", block.Says.Criterion, strings.Join(block.Says.Findings, "\n"))
	case caught:
		why = "Bailiff's findings on the builder were left standing:\n- " + strings.Join(last.Says.Standing, "\n- ")
	case len(f.Conflicts) > 0:
		why = "it conflicts with trunk in " + strings.Join(f.Conflicts, ", ")
	case f.Refused != "":
		why = "the gate refuses it: " + f.Refused
	case f.Trusted != "" && d.repaired(id).After(last.Time):
		why = "the operator has not allowed its change to trusted paths or to pins, so undo that: " + f.Trusted
	case f.Trusted != "":
		return decision(id, "%s; or send it back with `bailiff ledger repair %s --reason WHY`", f.Trusted, id)
	case pins == nil:
		return Obligation{Subject: last.Says.Subject, Act: Pin}
	case !pins.Says.Green:
		why = "its checks are red:\n" + pins.Says.Detail
	case !accepted:
		return Obligation{Subject: last.Says.Subject, Act: Review}
	default:
		return Obligation{Subject: last.Says.Subject, Act: Merge}
	}
	return d.sendBack(item, strings.TrimSpace(why), block != nil || caught)
}

// sendBack gives the builder another round, or gives the item to the operator, who may be able to overrule why.
func (d *Docket) sendBack(item *Item, why string, overrulable bool) Obligation {
	since := d.repaired(item.ID())
	rounds := slices.DeleteFunc(slices.Clone(item.Attempts), func(a *Attempt) bool { return a.Time.Before(since) })
	if len(rounds) < d.Config.Rounds {
		return Obligation{Subject: item.nextRound(), Act: Build, Why: why}
	}
	ways := fmt.Sprintf("`bailiff ledger repair %s --reason ADVICE` gives it more; `bailiff ledger withdraw %[1]s` ends it", item.ID())
	if overrulable {
		ways += "; `bailiff ledger approve " + item.Last().ID() + "` overrules the block"
	}
	return decision(item.ID(), "%s, and %s\n%s", outOfRounds, why, ways)
}

var holders = map[Act]string{
	Build: ledger.Builder, Review: ledger.Reviewer, Draft: ledger.Vizier, Audit: ledger.Auditor, Pin: ledger.Resolver, Merge: ledger.Resolver,
}

// decision is what the operator owes on a matter.
func decision(id, format string, args ...any) Obligation {
	return Obligation{Subject: id, Act: Decide, Why: fmt.Sprintf(format, args...)}
}

// complete names the holder and the deadline, having first seen whether the act keeps failing.
func (d *Docket) complete(o Obligation, origin *ledger.Entry) Obligation {
	matter := origin.ID()
	o.Holder = holders[o.Act]
	if act, why := d.setback(matter, o.Holder); act != "" {
		o.Act, o.Why, o.Holder = act, why, ledger.Vizier
	}
	if o.Act == Decide {
		o.Subject, o.Holder = matter, ledger.Operator
	}
	o.Since = slices.MaxFunc(append(d.moves(matter, o.Item), origin.Time, o.Since), time.Time.Compare)
	o.Deadline = o.Since.Add(d.Config.Deadline.Duration)
	o.Overdue = d.Now.After(o.Deadline)
	o.Asked = slices.ContainsFunc(d.asks[matter], func(ask ledger.Of[ledger.Ask]) bool { return d.answered(ask).IsZero() })
	return o
}

// setback says what must happen before a role's next run, if its last ones came to nothing.
func (d *Docket) setback(matter, role string) (Act, string) {
	var failed []*Turn
	fruitless, since := 0, d.repaired(matter)
	for _, turn := range slices.Backward(d.turns[matter]) {
		if turn.Says.Role != role || turn.Product != nil || turn.Time.Before(since) {
			break
		}
		fruitless++
		if turn.Failed != nil {
			failed = append(failed, turn)
		}
	}
	again := fmt.Sprintf(": `bailiff ledger repair %s --reason WHY` tries again", matter)
	switch {
	case fruitless >= deadRuns:
		return Decide, fmt.Sprintf("the %s has started %d times and not finished%s", role, fruitless, again)
	case len(failed) == 0:
		return "", ""
	}
	why := fmt.Sprintf("the %s's run failed (%s)", role, cmp.Or(failed[0].Failed.Says.Note, "no cause given"))
	switch retried := slices.ContainsFunc(d.chores[matter], func(c ledger.Of[ledger.Chore]) bool { return c.Time.After(failed[0].Time) }); {
	case retried:
		return "", ""
	case len(failed) == 1 && d.mayDoAlone(charter.Retry):
		return Retry, why
	}
	return Decide, why + again
}

// mayDoAlone reports whether a chore is listed, and has never been overturned.
func (d *Docket) mayDoAlone(chore string) bool {
	return slices.Contains(d.Config.Chores, chore) && !slices.ContainsFunc(ledger.All[ledger.Repair](d.Ledger), func(r ledger.Of[ledger.Repair]) bool {
		return r.Says.Overturns != record.Hash{} && ledger.Get[ledger.Chore](d.Ledger, r.Says.Overturns).Says.Name == chore
	})
}

// repaired is when the operator last repaired a matter.
func (d *Docket) repaired(matter string) (when time.Time) {
	if repairs := d.repairs[matter]; len(repairs) > 0 {
		when = repairs[len(repairs)-1].Time
	}
	return when
}

// Advice is what the operator has said in repairing a matter.
func (d *Docket) Advice(matter string) (advice []string) {
	for _, repair := range d.repairs[matter] {
		advice = append(advice, repair.Says.Reason)
	}
	return advice
}

// moves lists, in order, the times at which a matter moved on.
func (d *Docket) moves(matter string, item *Item) (times []time.Time) {
	add := func(entries ...*ledger.Entry) {
		for _, e := range entries {
			if e != nil {
				times = append(times, e.Time)
			}
		}
	}
	for _, repair := range d.repairs[matter] {
		add(repair.Entry)
	}
	for _, turn := range d.turns[matter] {
		if turn.Product != nil && turn.Product.Kind != "ask" {
			add(turn.Product)
		}
	}
	if item != nil {
		add(item.Withdrawn, item.Merged)
		for _, a := range item.Attempts {
			add(a.Entry)
			add(a.Approvals...)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// answered is when a question stopped waiting, or zero if it has not.
func (d *Docket) answered(ask ledger.Of[ledger.Ask]) time.Time {
	if amendment := d.amendmentFor(ask); amendment != nil {
		return amendment.Time
	}
	matter := Matter(ask.Says.Subject)
	for _, when := range d.moves(matter, d.byID[matter]) {
		if when.After(ask.Time) {
			return when
		}
	}
	return time.Time{}
}

// amendmentFor returns the amendment that gives the digest a question asked for.
func (d *Docket) amendmentFor(ask ledger.Of[ledger.Ask]) *ledger.Entry {
	for _, a := range d.amended {
		if a.Time.After(ask.Time) && strings.Contains(ask.Says.Text, a.Says.Digest.String()) {
			return a.Entry
		}
	}
	return nil
}

// answers maps the ID of each answered draft to the instruction or decline that first answered it.
func (d *Docket) answers() map[string]*ledger.Entry {
	answers := map[string]*ledger.Entry{}
	note := func(draft record.Hash, e *ledger.Entry) {
		if old := answers[ledger.Short(draft)]; old == nil || e.Time.Before(old.Time) {
			answers[ledger.Short(draft)] = e
		}
	}
	for _, item := range d.Items {
		note(item.Says.Draft, item.Entry)
	}
	for _, decline := range ledger.All[ledger.Decline](d.Ledger) {
		note(decline.Says.Draft, decline.Entry)
	}
	return answers
}

// unaudited returns the first layer verdict, failure or dispute that no audit has followed.
func (d *Docket) unaudited() *ledger.Entry {
	var audited time.Time // an audit reads everything, so it serves all that came before
	for _, audit := range ledger.All[ledger.Audit](d.Ledger) {
		audited = audit.Time
	}
	disputes := map[*ledger.Entry]bool{}
	for _, f := range d.Forecasts() {
		disputes[f.dispute] = true
	}
	for _, e := range d.Ledger.Entries {
		failure := e.Kind == "ask" && strings.HasPrefix(ledger.Get[ledger.Ask](d.Ledger, e.Hash).Says.Text, outOfRounds)
		if e.Time.After(audited) && (failure || disputes[e] || e.Kind == "promotion" || e.Kind == "veto" || e.Kind == "stop") {
			return e
		}
	}
	return nil
}
