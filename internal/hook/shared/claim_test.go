package shared

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
)

func newHome(t testing.TB) home.Home {
	h := home.Home(t.TempDir())
	if err := h.CreateAtFirstUse(); err != nil {
		t.Fatal(err)
	}
	return h
}

// Events repeat, several are in flight at once, and their hooks run in any order.
func TestEachEventIsAnsweredOnce(t *testing.T) {
	for sources := 1; sources <= 4; sources++ {
		h, random, now := newHome(t), rand.New(rand.NewPCG(1, uint64(sources))), time.Now()
		for round := range 200 {
			now = now.Add(time.Second)
			type run struct{ source, call string }
			var runs []run
			events := 1 + random.IntN(3)
			for range events {
				call := strconv.Itoa(random.IntN(4))
				for source := range sources {
					runs = append(runs, run{strconv.Itoa(source), call})
				}
			}
			random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
			answers := 0
			for _, r := range runs {
				e := &launcher.Event{Session: strconv.Itoa(round / 5), Call: launcher.Call{Input: r.call}}
				first, err := claim(h, r.source, e, func() time.Time { return now })
				if err != nil {
					t.Fatal(err)
				} else if first {
					answers++
				}
			}
			if answers != events {
				t.Fatalf("with %d sources, %d events got %d answers in round %d", sources, events, answers, round)
			}
		}
	}
}

func TestAnOldAnswerDoesNotCount(t *testing.T) {
	h, now := newHome(t), time.Now()
	for _, source := range []string{"plugin", "project"} {
		if first, err := claim(h, source, new(launcher.Event), func() time.Time { return now }); !first || err != nil {
			t.Errorf("the %s does not answer (%v)", source, err)
		}
		now = now.Add(window + time.Second)
	}
}

func BenchmarkClaim(b *testing.B) {
	h := newHome(b)
	for b.Loop() {
		if _, err := claim(h, "plugin", new(launcher.Event), time.Now); err != nil {
			b.Fatal(err)
		}
	}
}
