// Package stats is the judge's arithmetic: the betting test that compares two
// agents, and the grade of a world's resolving power.
package stats

import "math"

// Threshold is the wealth that decides a bet. By Ville's inequality a bettor
// with no edge ever reaches it with probability at most 1/20.
const Threshold = 20

var stakes = [...]float64{0.1, 0.2, 0.3, 0.5, 0.7, 0.9}

// Bet wagers, pair after pair, that the clamped difference in utility has a
// positive mean. Its wealth is the mean over several constant stakes, so that
// it grows for a small edge and for a large one.
type Bet struct {
	clamp  float64
	purses [len(stakes)]float64
}

// NewBet starts at a wealth of 1. The clamp must be fixed before any difference is seen.
func NewBet(clamp float64) *Bet {
	b := &Bet{clamp: clamp}
	for i := range b.purses {
		b.purses[i] = 1
	}
	return b
}

// Add settles one pair and returns the wealth.
func (b *Bet) Add(difference float64) (wealth float64) {
	x := min(max(difference/b.clamp, -1), 1)
	for i, stake := range stakes {
		b.purses[i] *= 1 + stake*x
		wealth += b.purses[i]
	}
	return wealth / float64(len(stakes))
}

// MeanSD returns the mean and the sample standard deviation.
func MeanSD(values []float64) (mean, sd float64) {
	var squares float64
	for i, v := range values {
		step := v - mean
		mean += step / float64(i+1)
		squares += step * (v - mean)
	}
	return mean, math.Sqrt(squares / float64(max(len(values)-1, 1)))
}

// The grades of a world.
const (
	Fit      = "FIT"
	Marginal = "MARGINAL"
	Unfit    = "UNFIT"
)

// Need is what it takes to tell an agent from a rival that is better by Effect.
type Need struct {
	Effect   float64 `json:"effect"`
	PerArm   int     `json:"episodes_per_arm"`          // for 90% posterior mass on the right sign, on average
	Reliable int     `json:"episodes_per_arm_reliable"` // for that mass in nine experiments of ten
	Seconds  float64 `json:"seconds"`                   // to play PerArm episodes on both arms
}

// Needs returns the need for half the effect, the effect, and twice the effect.
func Needs(sd, effect, episodesPerSecond float64) (needs [3]Need) {
	const z = 1.2815516 // the normal distribution's 90th percentile
	for i, d := range [...]float64{effect / 2, effect, effect * 2} {
		ratio := z * sd / d
		m := min(max(ratio*ratio, 1e-9), 1e8)
		needs[i] = Need{Effect: d, PerArm: int(math.Ceil(4 * m)), Reliable: int(math.Ceil(8 * m))}
		needs[i].Seconds = 2 * float64(needs[i].PerArm) / episodesPerSecond
	}
	return needs
}

// Grade is Fit if the effect can be found within the budget, and Marginal if only twice the effect can.
func Grade(needs [3]Need, budgetSeconds float64) string {
	switch {
	case needs[1].Seconds <= budgetSeconds:
		return Fit
	case needs[2].Seconds <= budgetSeconds:
		return Marginal
	}
	return Unfit
}
