package tally

import (
	"math"
	"math/rand/v2"
	"slices"
)

// lossCap is the most that one round can cost a model under EXP3.
const lossCap = 5

func seeded(seed int64) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// Thompson draws Beta(1+wins, 1+losses) for each entrant, and returns the one that drew highest.
func Thompson(seed int64, records []Rate) int {
	random := seeded(seed)
	gamma := func(shape int) (sum float64) { // of a whole shape: a sum of exponentials
		for range shape {
			sum += random.ExpFloat64()
		}
		return sum
	}
	draws := make([]float64, len(records))
	for i, r := range records {
		wins := gamma(1 + r.Successes)
		draws[i] = wins / (wins + gamma(1+r.Items-r.Successes))
	}
	return slices.Index(draws, slices.Max(draws))
}

// Weighted is what one round adds to the drawn entrant's loss under EXP3. The
// probability is the one recorded at that draw.
func Weighted(meanLogLoss, probability float64) float64 {
	return min(meanLogLoss, lossCap) / probability
}

// EXP3 returns each entrant's probability at a round, counted from 1, and the share given to exploring.
func EXP3(losses []float64, round int) (probabilities []float64, exploring float64) {
	k, least, total := float64(len(losses)), slices.Min(losses), 0.0
	exploring = min(1, math.Sqrt(k*math.Log(k)/((math.E-1)*float64(round))))
	for _, loss := range losses {
		weight := math.Exp(-exploring * (loss - least) / (k * lossCap)) // from the least, so that not all underflow
		probabilities, total = append(probabilities, weight), total+weight
	}
	for i, weight := range probabilities {
		probabilities[i] = (1-exploring)*weight/total + exploring/k
	}
	return probabilities, exploring
}

// Sample draws an index with the given probabilities.
func Sample(seed int64, probabilities []float64) int {
	u := seeded(seed).Float64()
	for i, p := range probabilities {
		u -= p
		if u < 0 {
			return i
		}
	}
	return len(probabilities) - 1
}
