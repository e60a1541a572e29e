package procedure

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// allActs lists each act of the table once.
func allActs() (acts []Act) {
	for _, row := range append(slices.Clone(Table), Row{Rules: everywhere}) {
		for _, rule := range row.Rules {
			if !slices.Contains(acts, rule.Act) {
				acts = append(acts, rule.Act)
			}
		}
	}
	return acts
}

// world runs one matter under a clock that may read anything, while real time only moves on.
type world struct {
	t     *testing.T
	rng   *rand.Rand
	suit  *suit
	m     *Matter
	clock time.Time
	real  time.Duration
	began time.Duration // in real time, when the current period's state was entered
	sent  []Step        // every move that was ever made, for replaying
	seen  map[State]bool
}

func (w *world) stored() []byte {
	data, err := json.Marshal(w.m)
	if err != nil {
		w.t.Fatal(err)
	}
	return data
}

// look is the Court looking at the clock.
func (w *world) look() {
	before := len(w.m.Steps)
	w.m.Tick(w.clock)
	if err := w.m.Advance(w.clock, noLaw); err != nil {
		w.t.Fatal(err)
	}
	w.audit(before)
}

// audit checks the steps from the nth on.
func (w *world) audit(n int) {
	w.seen[w.m.State] = true
	for i, step := range w.m.Steps[n:] {
		row := step.From.Row()
		w.seen[step.From] = true
		if step.After != n+i || step.By != actor(step.Role) {
			w.t.Fatalf("step %d was taken by %q as the %s, after %d", n+i, step.By, step.Role, step.After)
		}
		at := slices.IndexFunc(slices.Concat(row.Rules, everywhere), func(r Rule) bool { return r.Act == step.Act && r.By == step.Role })
		if at < 0 {
			w.t.Fatalf("the %s took %q in %s", step.Role, step.Act, step.From)
		}
		if late := at < len(row.Rules) && row.Rules[at].When == Late; late && !row.Calendar && w.real-w.began < w.m.Period(row.Period) {
			w.t.Fatalf("%q in %s came after only %v of real time", step.Act, step.From, w.real-w.began)
		}
		if step.Act != Acknowledge && step.Act != Serve && step.Act != AcknowledgeOrder {
			w.began = w.real
		}
	}
}

func (w *world) send(role Role, move Move) error {
	before, n := w.stored(), len(w.m.Steps)
	w.sent = append(w.sent, Step{Move: move, Role: role})
	err := w.m.Take(actor(role), []Role{role}, move, w.clock)
	if err != nil && !bytes.Equal(before, w.stored()) {
		w.t.Fatalf("a refused move changed the matter: %v", err)
	}
	w.audit(n)
	w.look()
	return err
}

func (w *world) pass(d time.Duration) {
	for ; d > 0; d -= MaxGap {
		w.real, w.clock = w.real+min(d, MaxGap), w.clock.Add(min(d, MaxGap))
		w.look()
	}
}

func (w *world) anything(acts []Act) {
	roles := []Role{Claimant, Respondent, Judge, Operator}
	switch n := w.rng.IntN(20); {
	case n < 8: // someone takes a step that is theirs
		rules := slices.DeleteFunc(w.m.Allowed(w.clock), func(r Rule) bool {
			return r.By == Court || (r.Act == Dismiss || r.Act == Withdraw || r.Act == AcceptCure || r.Act == Cure) && w.rng.IntN(5) > 0
		})
		if len(rules) > 0 {
			rule := rules[w.rng.IntN(len(rules))]
			if err := w.send(rule.By, NewMove(w.m, rule.Act, w.suit.paper(w.m, rule.Act))); err != nil {
				w.t.Fatalf("%q by the %s in %s: %v", rule.Act, rule.By, w.m.State, err)
			}
		}
	case n < 12: // anyone tries anything
		act := acts[w.rng.IntN(len(acts))]
		_ = w.send(roles[w.rng.IntN(len(roles))], NewMove(w.m, act, w.suit.paper(w.m, act)))
	case n < 14 && len(w.sent) > 0: // a sender crashed before the answer, and sends again
		if old := w.sent[w.rng.IntN(len(w.sent))]; w.m.Taken(actor(old.Role), old.Move) {
			if err := w.send(old.Role, old.Move); !errors.Is(err, ErrStale) {
				w.t.Fatalf("%q was taken twice: %v", old.Act, err)
			}
		}
	case n < 15: // the Court restarts
		stored := w.stored()
		w.m = new(Matter)
		if json.Unmarshal(stored, w.m) != nil {
			w.t.Fatal("the matter cannot be read back")
		}
	case n < 17: // the clock jumps, by up to a year either way
		jump := MaxGap + time.Second + time.Duration(w.rng.Int64N(int64(time.Hour)<<w.rng.IntN(14)))
		w.clock = w.clock.Add(jump * time.Duration(1-2*w.rng.IntN(2)))
		w.look()
	case n < 18:
		w.m.Deliver(actor(roles[w.rng.IntN(2)]), w.clock)
		w.look()
	default:
		w.pass(time.Duration(w.rng.Int64N(int64(time.Hour) << w.rng.IntN(9))))
	}
}

// finish lets the respondent fall silent, and has only the claimant and a judge do their duty.
func (w *world) finish() {
	for day := 0; !w.m.State.Final() && w.m.State != Declared && w.m.State != Ordered && w.m.State != Curing; day++ {
		if day > 60 {
			w.t.Fatalf("stuck in %s", w.m.State)
		}
		for _, rule := range w.m.Allowed(w.clock) {
			if rule.Act == File || rule.Act == Decide {
				_ = w.send(rule.By, NewMove(w.m, rule.Act, w.suit.paper(w.m, rule.Act)))
				break
			}
		}
		w.pass(24 * time.Hour)
	}
}

func TestRandomInterleavings(t *testing.T) {
	acts, seen := allActs(), map[State]bool{}
	kinds := []Kind{KindComplaint, KindComplaint, KindComplaint, KindClaim, KindCharge, KindHandoff, KindQuote, KindNotice}
	for seed := range uint64(600) {
		w := &world{t: t, rng: rand.New(rand.NewPCG(seed, 8)), clock: epoch, seen: seen}
		w.suit = newSuit([]string{NoContest, Deny, Admit}[w.rng.IntN(3)])
		o := w.suit.opening()
		if kind := kinds[w.rng.IntN(len(kinds))]; kind != KindComplaint {
			o = Opening{Kind: kind, Respondent: agent, Move: NewMove(new(Matter), Bring, &Paper{Writer: ByPerson, Text: "Work.", Facts: []string{"One."}, Amount: "$3"})}
		}
		var err error
		if w.m, err = Open(clerk, o, epoch); err != nil {
			t.Fatal(err)
		}
		for range w.rng.IntN(80) {
			w.anything(acts)
		}
		w.finish()
	}
	for _, row := range Table {
		if !seen[row.State] {
			t.Errorf("no run reached %s", row.State)
		}
	}
}

func TestTableIsWhole(t *testing.T) {
	for _, row := range Table {
		if row.State.Final() {
			t.Errorf("%s has a row and is final", row.State)
		}
		for _, rule := range row.Rules {
			if to := rule.To; to[0] != '(' && !to.Final() && to.Row().State == "" {
				t.Errorf("%s leads to %s, which has no row", row.State, to)
			}
			if (rule.When == Late || rule.When == InTime) && row.Period == "" {
				t.Errorf("%q in %s depends on a period, and there is none", rule.Act, row.State)
			}
		}
	}
}
