package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// pilot is a published pilot of a random agent: how many episodes scored 0 to 5.
func pilot() (scores []float64) {
	for score, count := range []int{4, 67, 28, 72, 27, 2} {
		scores = append(scores, slices.Repeat([]float64{float64(score)}, count)...)
	}
	return scores
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestNeedsMatchTheReference(t *testing.T) {
	mean, sd := MeanSD(pilot())
	near(t, "the mean", mean, 2.285, 1e-9)
	near(t, "the deviation", sd, 1.153441, 1e-6)
	for i, need := range Needs(sd, 0.5, 0.7197) {
		want := [][2]int{{140, 280}, {35, 70}, {9, 18}}[i]
		if got := [2]int{need.PerArm, need.Reliable}; got != want {
			t.Errorf("an effect of %g needs %v, want %v", need.Effect, got, want)
		}
	}
	for sd, want := range map[float64]int{1: 27, 1.12: 33, 1.25: 42, 2: 106} {
		if got := Needs(sd, 0.5, 1)[1].PerArm; got != want {
			t.Errorf("a deviation of %g needs %d, want %d", sd, got, want)
		}
	}
	near(t, "the time for 33 per arm", Needs(1.12, 0.5, 0.7197)[1].Seconds, 92, 0.5)
}

func TestGrade(t *testing.T) {
	needs := Needs(1, 0.5, 1) // 54 s for the effect, and 14 s for twice it
	for budget, want := range map[float64]string{86400: Fit, 54: Fit, 53: Marginal, 14: Marginal, 13: Unfit} {
		if got := Grade(needs, budget); got != want {
			t.Errorf("a budget of %g s is %s, want %s", budget, got, want)
		}
	}
}

func TestBetMatchesTheReference(t *testing.T) {
	bet, wealth := NewBet(3), 0.0
	for _, difference := range []float64{1, 0, 2, -1, 5, 1} {
		wealth = bet.Add(difference)
	}
	near(t, "the wealth", wealth, 2.187781, 1e-6)
}

// simulate returns the share of experiments that adopt within 400 pairs, and their mean length.
func simulate(clamp float64, difference func(*rand.Rand) float64) (adopted, pairs float64) {
	const experiments = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	for range experiments {
		bet := NewBet(clamp)
		for n := 1; n <= 400; n++ {
			if bet.Add(difference(random)) >= Threshold {
				adopted, pairs = adopted+1, pairs+float64(n)
				break
			}
		}
	}
	return adopted / experiments, pairs / adopted
}

func TestAnEqualAgentIsRarelyAdoptedAndABetterOneSoon(t *testing.T) {
	scores := pilot()
	shifted := func(by float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 { return scores[r.IntN(200)] + by - scores[r.IntN(200)] }
	}
	passing := func(a, b float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 { return math.Floor(r.Float64()+b) - math.Floor(r.Float64()+a) }
	}
	for _, c := range []struct {
		name       string
		clamp      float64
		difference func(*rand.Rand) float64
		adopted    [2]float64
		pairs      float64 // on average; 0 where there is no reference
	}{
		{"equal", 3, shifted(0), [2]float64{0.02, 0.04}, 0},
		{"better by 0.5", 3, shifted(0.5), [2]float64{0.99, 1}, 85},
		{"better by 1", 3, shifted(1), [2]float64{1, 1}, 26},
		{"tasks, 50% and 50%", 1, passing(0.5, 0.5), [2]float64{0.01, 0.05}, 0},
		{"tasks, 50% and 70%", 1, passing(0.5, 0.7), [2]float64{0.99, 1}, 0},
		{"tasks, 50% and 90%", 1, passing(0.5, 0.9), [2]float64{1, 1}, 0},
	} {
		adopted, pairs := simulate(c.clamp, c.difference)
		t.Logf("%s: %.2f%% adopted, after %.1f pairs", c.name, 100*adopted, pairs)
		if adopted < c.adopted[0] || adopted > c.adopted[1] {
			t.Errorf("%s: %g adopted, want within %v", c.name, adopted, c.adopted)
		}
		if c.pairs > 0 {
			near(t, c.name+": the mean length", pairs, c.pairs, c.pairs/20)
		}
	}
}
