package tally

import (
	"math/big"
	"time"
)

// Threshold is the wealth that promotes. By Ville's inequality, a process no
// better than its null rate reaches it at most one time in 20, however often one looks.
const Threshold = 20

// EProcess bets that items succeed more often than a null rate. The zero value is ready.
type EProcess struct {
	Rate
	wealth *big.Rat
}

// Wealth starts at 1.
func (e *EProcess) Wealth() *big.Rat {
	if e.wealth == nil {
		return big.NewRat(1, 1)
	}
	return e.wealth
}

// Reached reports whether the wealth is at the threshold.
func (e *EProcess) Reached() bool { return e.Wealth().Cmp(big.NewRat(Threshold, 1)) >= 0 }

// Bet stakes on one item, against the null rate, and settles.
func (e *EProcess) Bet(null Rate, success bool) {
	if factor := e.factor(null, success); factor != [2]int64{1, 1} {
		e.wealth = new(big.Rat).Mul(e.Wealth(), big.NewRat(factor[0], factor[1]))
	}
	e.Add(success)
}

// factor is q/p0 on a success and (1-q)/(1-p0) on a failure, where q = (s+1)/(n+2). It is 1 unless q > p0.
func (r Rate) factor(null Rate, success bool) [2]int64 {
	q, of, p, total := int64(r.Successes+1), int64(r.Items+2), int64(null.Successes), int64(null.Items)
	switch {
	case q*total <= p*of:
		return [2]int64{1, 1}
	case success:
		return [2]int64{q * total, of * p}
	}
	return [2]int64{(of - q) * total, of * (total - p)}
}

// StopWindow is the span over which the stop rule counts merges.
const StopWindow = 14 * 24 * time.Hour

// Outgrown reports whether work on the process is more than five times work on
// the product. One early chore does not stop a project.
func Outgrown(procedure, object int) bool { return procedure > 5*max(object, 1) }
