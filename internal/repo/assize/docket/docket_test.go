package docket

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/testkit"
	"bailiff/record"
)

const day = 24 * time.Hour

// book is a ledger in memory, with a clock that the test moves.
type book struct {
	testing.TB
	*ledger.Ledger
	keys   ledger.Keyring
	config *charter.Config
	clock  time.Time
}

func newBook(t testing.TB) *book {
	b, root := &book{TB: t, keys: ledger.Keyring{t.TempDir()}, clock: time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)}, t.TempDir()
	_, err := charter.Init(root, b.keys, charter.Setup{Principal: "ann", Trunk: "main", Launcher: "codex"}, b.clock)
	testkit.Must(t, err)
	b.Ledger, err = ledger.Open(root)
	testkit.Must(t, err)
	b.config, err = charter.Load(root)
	testkit.Must(t, err)
	return b
}

func (b *book) on(chain *ledger.Chain, role string, bodies ...ledger.Body) (last record.Hash) {
	b.Helper()
	signer, err := b.keys.Signer(b.Ledger, role)
	testkit.Must(b, err)
	for _, body := range bodies {
		e, err := chain.Append(signer, b.clock, body)
		testkit.Must(b, err)
		last = e.Hash
	}
	return last
}

func (b *book) add(role string, bodies ...ledger.Body) record.Hash {
	return b.on(b.NewChain(), role, bodies...)
}

func (b *book) read() *Docket { return Read(b.Ledger, b.config, b.clock) }

func (b *book) settle() *Docket {
	b.add(ledger.Resolver, b.read().Settlement()...)
	return b.read()
}

func (b *book) instruct() record.Hash {
	return b.add(ledger.Operator, ledger.Instruction{Title: "t", Source: "s"})
}

func work(item record.Hash) ledger.Work {
	return ledger.Work{Commit: strings.Repeat("a", 40), Subject: ledger.Short(item) + "/1", Summary: "s", Instruction: item}
}

func (b *book) merge(item record.Hash, class string) {
	b.add(ledger.Resolver, ledger.Merge{Work: b.add(ledger.Builder, work(item)), Class: class})
}

func (b *book) forecast(claim, subject string, p int) ledger.Forecast {
	return ledger.Forecast{Claim: "c", P: p, Type: claim, Subject: subject, Model: "m", ResolvesBy: ledger.Stamp(b.clock.Add(day))}
}

func TestAttention(t *testing.T) {
	b := newBook(t)
	for range 24 {
		b.merge(b.instruct(), ledger.Object)
	}
	approved := b.add(ledger.Builder, work(b.instruct()))
	b.add(ledger.Operator, ledger.Approval{Work: approved}, ledger.Approval{Work: approved}) // a decision, then a repair
	b.add(ledger.Operator, slices.Repeat([]ledger.Body{ledger.Wish{Text: "w"}}, 60)...)
	b.add(ledger.Operator, slices.Repeat([]ledger.Body{ledger.Repair{Act: "other", Reason: "r"}}, 120)...)
	for _, wait := range []time.Duration{time.Hour, 5 * time.Hour} {
		b.clock = b.clock.Add(day)
		draft := b.add(ledger.Vizier, ledger.Draft{Text: "d", Price: 3})
		b.clock = b.clock.Add(wait)
		b.add(ledger.Operator, ledger.Decline{Draft: draft, Reason: "r"})
	}
	a := b.read().Report(time.Time{}).Attention
	if got := fmt.Sprintf("%d %d %d %.2f %d %v %v", a.Decisions, a.Repairs, a.Merges, a.PerMerge.Repairs, a.AskedMinutes, a.MedianWait, a.LongestWait); got != "88 121 24 5.04 6 10800 18000" {
		t.Fatal(got)
	}
}

func TestStopRule(t *testing.T) {
	b := newBook(t)
	merges := func(n int, class string) {
		for range n {
			b.merge(b.instruct(), class)
		}
	}
	merges(5, ledger.Procedure)
	b.clock = b.clock.Add(15 * day)
	merges(4, ledger.Object)
	merges(20, ledger.Procedure)
	if d := b.settle(); d.Stopped() != nil || d.Balance() != (Balance{20, 4, false}) {
		t.Fatalf("stopped at %+v", d.Balance())
	}
	merges(1, ledger.Procedure)
	b.clock = b.clock.Add(30 * day) // nobody looked at the time
	if stop := b.settle().Stopped(); stop == nil || !strings.Contains(stop.Says.Reason, "21 merges changed the procedure and 4") {
		t.Fatalf("got %+v", stop)
	}
	b.add(ledger.Operator, ledger.Repair{Act: Resume, Reason: "done"})
	if d := b.settle(); d.Stopped() != nil || d.Owed(NoFacts)[0].Act != Audit {
		t.Fatal("it should go on, with an audit")
	}
}

func TestPromotion(t *testing.T) {
	b := newBook(t)
	window := ledger.Window{Layer: "one", Successes: 1, Items: 2, Basis: "b", Paths: []string{"src"}}
	b.merge(b.instruct(), ledger.Object) // before the null rate was logged
	b.add(ledger.Operator, window)
	for i := range 10 {
		if i == 4 {
			b.add(ledger.Operator, window)
		}
		if _, err := b.settle().Layers()[0].Promotion(); (err == nil) != (i >= 8) {
			t.Fatalf("after %d items: %v", i, err)
		}
		b.merge(b.instruct(), ledger.Object)
	}
	layer := b.settle().Layers()[0]
	promotion, _ := layer.Promotion()
	b.add(ledger.Operator, ledger.Veto{Window: layer.Window.Hash, Reason: "too easy"})
	if _, err := b.read().Layers()[0].Promotion(); err == nil || promotion.Wealth != "256/9" || b.read().Frozen().Match("src/a") {
		t.Fatalf("got %+v, and then %v", promotion, err)
	}
	b.add(ledger.Operator, promotion)
	if !b.read().Frozen().Match("src/a") {
		t.Fatal("the layer is not frozen")
	}
}

func TestBetsKeepTheOrderOfSigningAndAreFinal(t *testing.T) {
	b := newBook(t)
	b.add(ledger.Operator, ledger.Window{Layer: "one", Successes: 1, Items: 2, Basis: "b"})
	slow, quick, repaired, withdrawn := b.instruct(), b.instruct(), b.instruct(), b.instruct()
	b.merge(quick, ledger.Object)
	b.add(ledger.Operator, ledger.Repair{Act: Rerun, Reason: "r", Subject: ledger.Short(repaired)}, ledger.Withdrawal{Instruction: withdrawn, Reason: "r"})
	b.merge(repaired, ledger.Object)
	if l := b.settle().Layers()[0]; l.Items != 0 {
		t.Fatalf("a quick success was bet on first: %+v", l.Path)
	}
	b.clock = b.clock.Add(15 * day)
	b.settle()
	b.merge(slow, ledger.Object)
	var got []bool
	for _, point := range b.settle().Layers()[0].Path {
		got = append(got, point.Success)
	}
	if !slices.Equal(got, []bool{false, true, false, false}) {
		t.Fatal(got)
	}
}

func TestScores(t *testing.T) {
	b := newBook(t)
	for i, p := range []int{900, 700, 200} {
		b.add(ledger.Resolver, ledger.Resolution{Forecast: b.add(ledger.Builder, b.forecast("own", "", p)), Outcome: max(0, 1-i), Evidence: "e"})
	}
	disputed := b.add(ledger.Builder, b.forecast("own", "", 500))
	for outcome := range 2 {
		b.add(ledger.Resolver, ledger.Resolution{Forecast: disputed, Outcome: outcome, Evidence: "e"})
	}
	s := b.read().Scores()[0]
	base := -math.Log(1./2*1./3*1./2) / 3
	if got := fmt.Sprintf("%.6f %.2f %v %v", 3*s.LogLoss, s.Brier, s.Counts, s.Calibration); math.Abs(s.BaseLoss-base) > 1e-9 ||
		got != "1.532477 0.18 map[disputed:1 scored:3] [{0.2 1 0.2 0} {0.7 1 0.7 0} {0.9 1 0.9 1}]" {
		t.Fatal(got, s.BaseLoss)
	}
}

func TestTheResolverSettlesTypedClaims(t *testing.T) {
	b := newBook(t)
	item, chore := b.instruct(), b.add(ledger.Vizier, ledger.Chore{Name: "retry", Subject: "s"})
	round := work(item)
	early := b.add(ledger.Builder, b.forecast(ClaimPins, round.Subject, 900))
	for _, claim := range [][2]string{
		{ClaimReview, round.Subject}, {ClaimMerged, ledger.Short(item)}, {ClaimVerdict, "fit"}, {ClaimVerdict, "unfit"},
		{ClaimStands, ledger.Short(chore)}, {ClaimFindings, "1-3"}, {ClaimPins, "never-run"}, {"own", ""},
	} {
		b.add(ledger.Builder, b.forecast(claim[0], claim[1], 500))
	}
	attempt := b.add(ledger.Builder, round)
	pins := ledger.Pins{Commit: round.Commit, Subject: round.Subject, Forecasts: []record.Hash{early}}
	b.add(ledger.Resolver, pins)
	pins.Green = true
	b.add(ledger.Resolver, pins) // only the first run counts
	b.add(ledger.Reviewer, ledger.Review{Work: attempt, Verdict: ledger.Obligations})
	b.add(ledger.Judge, ledger.JudgeVerdict{Judge: "j", Type: "fit", Result: "FIT"})
	b.add(ledger.Auditor, ledger.Audit{Cause: item, Findings: []string{"a", "b", "c"}})
	b.clock = b.clock.Add(2 * day)
	var got []string
	for _, f := range b.settle().Forecasts() {
		got = append(got, string(f.Status))
		if f.Outcome != nil {
			got[len(got)-1] += fmt.Sprint(":", *f.Outcome)
		}
	}
	if want := "scored:false late:true scored:false scored:true scored:false scored:true scored:true void open"; strings.Join(got, " ") != want {
		t.Fatalf("got  %v\nwant %s", got, want)
	}
}

func TestAnObligationIsOverdueStrictlyAfterItsDeadline(t *testing.T) {
	b := newBook(t)
	b.instruct()
	for _, past := range []time.Duration{0, time.Millisecond} {
		b.clock = b.read().Owed(NoFacts)[0].Deadline.Add(past)
		if b.read().Owed(NoFacts)[0].Overdue != (past > 0) {
			t.Errorf("wrong at %v past", past)
		}
	}
}

func TestElectionsFollowTheRecord(t *testing.T) {
	// "sure" always fails and says so. "good" always passes, and is unsure.
	for method, favourite := range map[string]string{charter.Thompson: "good", charter.EXP3: "sure"} {
		b := newBook(t)
		b.config.Election, b.config.Models = method, map[string][]string{ledger.Builder: {"sure", "good"}, ledger.Auditor: {"sure", "good"}}
		var draw ledger.Draw
		for seed := range int64(40) {
			round, chain := work(b.instruct()), b.NewChain()
			draw = b.read().Elect(ledger.Builder, round.Subject, seed)
			b.on(chain, ledger.Resolver, draw)
			forecast := b.on(chain, ledger.Builder, b.forecast(ClaimReview, round.Subject, 10))
			review := ledger.Review{Work: b.on(chain, ledger.Builder, round), Verdict: map[string]string{"sure": ledger.Block, "good": ledger.Accept}[draw.Model], Criterion: "c"}
			b.add(ledger.Resolver, ledger.Pins{Commit: round.Commit, Subject: round.Subject, Green: true, Forecasts: []record.Hash{forecast}})
			b.add(ledger.Reviewer, review)
			b.settle()
		}
		d, wins := b.read(), 0
		for seed := range int64(200) {
			if d.Elect(ledger.Builder, "s", seed).Model == favourite {
				wins++
			}
		}
		if auditors := d.Entrants(ledger.Auditor); wins < 150 || len(auditors) != 1 || auditors[0] == draw.Model {
			t.Errorf("%s elects %s %d times in 200; the auditors are %v", method, favourite, wins, auditors)
		}
	}
}

// BenchmarkReport reads 2,000 merged instructions, each with a forecast.
func BenchmarkReport(b *testing.B) {
	book := newBook(b)
	for range 2000 {
		item := book.instruct()
		book.add(ledger.Builder, book.forecast(ClaimMerged, ledger.Short(item), 700))
		book.merge(item, ledger.Object)
	}
	book.settle()
	for b.Loop() {
		book.read().Report(time.Time{})
	}
}
