package tally

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 5.1e-7 {
		t.Errorf("%s = %.7f, want %.6f", what, got, want)
	}
}

func TestScores(t *testing.T) {
	sum, brier := 0.0, 0.0
	for _, c := range []struct {
		p, loss float64
		outcome bool
	}{{0.9, 0.105361, true}, {0.7, 1.203973, false}, {0.2, 0.223144, false}} {
		near(t, "loss", LogLoss(c.p, c.outcome), c.loss)
		sum, brier = sum+LogLoss(c.p, c.outcome), brier+Brier(c.p, c.outcome)
	}
	near(t, "sum", sum, 1.532477)
	near(t, "mean Brier", brier/3, 0.18)
	near(t, "worst loss", LogLoss(0.999, false), 6.907755)
	near(t, "first base rate", Rate{}.Estimate(), 0.5)
	near(t, "base rate", Rate{3, 3}.Estimate(), 0.8)
}

func TestSkill(t *testing.T) {
	after := func(n int) float64 { return Skill(slices.Repeat([]Event{{0.9, 0.5, true}}, n)) }
	near(t, "ten true claims", after(10), 1.170658)
	if after(50) >= Threshold || after(51) < Threshold {
		t.Errorf("50 give %f and 51 give %f, want the threshold between", after(50), after(51))
	}
}

func TestEXP3(t *testing.T) {
	for _, c := range []struct {
		losses, want []float64
		round        int
		exploring    float64
	}{
		{[]float64{0, 0, 0}, []float64{1. / 3, 1. / 3, 1. / 3}, 1, 1},
		{[]float64{10, 30, 50}, []float64{0.446750, 0.313720, 0.239530}, 10, 0.437961},
		{[]float64{0, 150}, []float64{0.767312, 0.232688}, 100, 0.089822},
		{[]float64{1e9}, []float64{1}, 7, 0},
	} {
		got, exploring := EXP3(c.losses, c.round)
		near(t, "g", exploring, c.exploring)
		for i := range got {
			near(t, "p", got[i], c.want[i])
		}
	}
	near(t, "a capped loss", Weighted(6.9, 0.25), 20)
}

// With success rates of 0.8, 0.6 and 0.5, how much of the work goes to the best model?
func TestElectionsFindTheBestModel(t *testing.T) {
	const runs = 200
	rates := []float64{0.8, 0.6, 0.5}
	for method, want := range map[string][2]float64{"thompson": {0.73, 0.91}, "exp3": {0.46, 0.65}} {
		random := rand.New(rand.NewPCG(5, 6))
		var best [2]float64 // in the first 100 rounds, and in 500
		for range runs {
			records, losses := make([]Rate, 3), make([]float64, 3)
			for round := range 500 {
				probabilities, _ := EXP3(losses, round+1)
				i := Sample(random.Int64(), probabilities)
				if method == "thompson" {
					i = Thompson(random.Int64(), records)
				}
				success := random.Float64() < rates[i]
				records[i].Add(success)
				if !success {
					losses[i] += Weighted(lossCap, probabilities[i])
				}
				if i == 0 && round < 100 {
					best[0] += 1. / (100 * runs)
				}
				if i == 0 {
					best[1] += 1. / (500 * runs)
				}
			}
		}
		t.Logf("%s: %.3f", method, best)
		if math.Abs(best[0]-want[0]) > 0.04 || math.Abs(best[1]-want[1]) > 0.03 {
			t.Errorf("%s: got %.3f, want about %v", method, best, want)
		}
	}
}

func TestEProcess(t *testing.T) {
	for _, c := range []struct {
		null           Rate
		outcomes, want string
		promotesAt     int
	}{
		{Rate{1, 2}, "11111111", "1 4/3 2 16/5 16/3 64/7 16 256/9", 8},
		{Rate{1, 2}, "11011101", "1 4/3 2/3 4/5 16/15 32/21 16/21 64/63", 0},
		{Rate{1, 2}, "0011", "1 1 1 1", 0},
		{Rate{6, 11}, "111111111", " 214358881/8398080", 9},
	} {
		var e EProcess
		var path []string
		promotesAt := 0
		for i, outcome := range c.outcomes {
			e.Bet(c.null, outcome == '1')
			path = append(path, e.Wealth().RatString())
			if e.Reached() && promotesAt == 0 {
				promotesAt = i + 1
			}
		}
		if got := strings.Join(path, " "); !strings.HasSuffix(got, c.want) || promotesAt != c.promotesAt {
			t.Errorf("%s: got %s, promoting at %d", c.outcomes, got, promotesAt)
		}
	}
}

// itemsToPromote simulates one process in floating point, with the factors that
// Bet uses. It starts afresh every reset items, and returns 0 if it never promotes.
func itemsToPromote(random *rand.Rand, null Rate, rate float64, items, reset int) int {
	wealth, seen := 1.0, Rate{}
	for i := range items {
		if i%reset == 0 {
			wealth, seen = 1, Rate{}
		}
		success := random.Float64() < rate
		factor := seen.factor(null, success)
		wealth *= float64(factor[0]) / float64(factor[1])
		if wealth >= Threshold {
			return i + 1
		}
		seen.Add(success)
	}
	return 0
}

func TestFalsePromotion(t *testing.T) {
	const runs = 10000
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range []struct {
		null         Rate
		items, reset int
		want         float64
	}{
		{Rate{1, 5}, 1000, 1000, 0.029}, {Rate{1, 2}, 1000, 1000, 0.025}, {Rate{4, 5}, 1000, 1000, 0.024},
		{Rate{1, 2}, 200, 200, 0.020}, {Rate{1, 2}, 200, 20, 0.085}, // why a new window continues the wealth
	} {
		promoted := 0.0
		for range runs {
			if itemsToPromote(random, c.null, float64(c.null.Successes)/float64(c.null.Items), c.items, c.reset) > 0 {
				promoted += 1. / runs
			}
		}
		t.Logf("%+v: %.2f%%", c, 100*promoted)
		if math.Abs(promoted-c.want) > 0.007 || c.reset == c.items && promoted >= 0.05 {
			t.Errorf("%+v: promoted %.4f", c, promoted)
		}
	}
}

func TestItemsToPromote(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, c := range [][2]float64{{0.6, 182}, {0.7, 44}, {0.8, 19}, {0.9, 12}} {
		items := make([]int, 4001)
		for i := range items {
			items[i] = itemsToPromote(random, Rate{1, 2}, c[0], 1e5, 1e5)
		}
		slices.Sort(items)
		if median := float64(items[len(items)/2]); math.Abs(median-c[1]) > 1+0.05*c[1] {
			t.Errorf("at %v the median is %v, want about %v", c[0], median, c[1])
		}
	}
}

func TestStopRule(t *testing.T) {
	if Outgrown(20, 4) || !Outgrown(21, 4) || Outgrown(5, 0) || !Outgrown(6, 0) {
		t.Error("20:4 and 5:0 go on; 21:4 and 6:0 stop")
	}
}
