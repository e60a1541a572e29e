// Package tally is the assize's arithmetic: scores, elections, bets and the
// stop rule. It does no I/O. Logarithms are natural.
package tally

import "math"

// Event is a resolved forecast.
type Event struct {
	P       float64 // the probability given to the claim
	Base    float64 // the base rate when it was made
	Outcome bool
}

// LogLoss is -ln of the probability given to what happened.
func LogLoss(p float64, outcome bool) float64 {
	if !outcome {
		p = 1 - p
	}
	return -math.Log(p)
}

// Brier is the squared error of a probability.
func Brier(p float64, outcome bool) float64 {
	if outcome {
		p = 1 - p
	}
	return p * p
}

// Rate counts outcomes.
type Rate struct{ Successes, Items int }

// Add counts one more.
func (r *Rate) Add(success bool) {
	r.Items++
	if success {
		r.Successes++
	}
}

// Estimate is (s+1)/(n+2): a half at first, and never 0 or 1.
func (r Rate) Estimate() float64 { return float64(r.Successes+1) / float64(r.Items+2) }

// Skill bets, event by event, that a forecaster beats the base rate, and returns the wealth.
// At [Threshold], that is shown with at most a 5% chance of error.
func Skill(events []Event) float64 {
	wealth, sum, squares := 1.0, 0.0, 0.0
	for n, e := range events {
		x := (LogLoss(e.Base, e.Outcome) - LogLoss(e.P, e.Outcome)) / math.Log(999)
		stake := max(0, min(sum/(2+squares), 1-1/float64(n+2)))
		wealth = min(wealth*max(0, 1+stake*x), math.MaxFloat64)
		sum, squares = sum+x, squares+x*x
	}
	return wealth
}
