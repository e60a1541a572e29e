package store

import "bailiff/internal/repo/judge/stats"

// Tally settles the bet in the order in which the seeds were issued, whatever
// order their episodes end in: that may depend on how they went.
type Tally struct {
	Path []Point

	arms          int
	waiting       map[int][]Episode
	rounds        [][]Episode
	better, worse *stats.Bet
}

// NewTally starts the tally of a request.
func NewTally(r Request) *Tally {
	return &Tally{arms: len(r.Agents), waiting: map[int][]Episode{}, better: stats.NewBet(r.World.Clamp), worse: stats.NewBet(r.World.Clamp)}
}

// Add takes an episode. Nothing counts after the pair that decides.
func (t *Tally) Add(e Episode) {
	t.waiting[e.Index] = append(t.waiting[e.Index], e)
	for next := len(t.rounds); len(t.waiting[next]) == t.arms && t.Decision() == Undecided; next++ {
		round := t.waiting[next]
		delete(t.waiting, next)
		if t.arms == 2 {
			if round[0].Arm == 1 {
				round[0], round[1] = round[1], round[0]
			}
			d := round[1].Utility - round[0].Utility
			t.Path = append(t.Path, Point{next + 1, d, t.better.Add(d), t.worse.Add(-d)})
		}
		t.rounds = append(t.rounds, round)
	}
}

// Rounds returns the episodes that count, by seed and then by arm.
func (t *Tally) Rounds() [][]Episode { return t.rounds }

// Last is the bet as it stands.
func (t *Tally) Last() Point {
	if len(t.Path) == 0 {
		return Point{Wealth: 1, Against: 1}
	}
	return t.Path[len(t.Path)-1]
}

// Decision is Adopt, Reject or Undecided.
func (t *Tally) Decision() string {
	switch last := t.Last(); {
	case last.Wealth >= stats.Threshold:
		return Adopt
	case last.Against >= stats.Threshold:
		return Reject
	}
	return Undecided
}
