package survival

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/stats"
)

func play(w *World, seed uint64, act func(protocol.State) string) protocol.State {
	state, _ := w.Reset(seed)
	for t := 0; t < 1000 && !state.Terminal; t++ {
		state, _ = w.Step(act(state))
	}
	return state
}

func blindly(random *rand.PCG) func(protocol.State) string {
	return func(protocol.State) string { return actions[random.Uint64()%uint64(len(actions))] }
}

// If this fails, seeds play differently: raise the manifest's version with the hash.
func TestGoldenTrajectory(t *testing.T) {
	const version, golden = "1", "bae15dcf147a0ca6709b4a01ef414acb8533125d19cdc5737736788103a165f3"
	hash, w, act := sha256.New(), new(World), blindly(rand.NewPCG(7, 7))
	for seed := range uint64(200) {
		last := play(w, 2*seed, func(s protocol.State) string {
			if w.t == 30 && seed%2 == 1 { // chance alone would seldom reach the later rules
				w.has[wood], w.has[stone], w.has[pick], w.has[spear], w.has[meat] = full, full, 1, 1, 1
			}
			fmt.Fprintf(hash, "%s %v %v\n", s.Observation, s.Outcomes, s.Score)
			return act(s)
		})
		fmt.Fprintln(hash, last.Score, last.Terminal)
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)); got != golden || Manifest().Version != version {
		t.Errorf("version %s plays as %s", Manifest().Version, got)
	}
}

func TestEveryAchievementCanBeReached(t *testing.T) {
	var achieved uint
	w := new(World)
	for seed := range uint64(20) {
		play(w, seed, func(s protocol.State) string {
			move := Forage(protocol.Turn{Observation: s.Observation, Legal: actions})
			if err := move.Prediction.Check(Manifest().Targets); err != nil || !json.Valid(s.Observation) {
				t.Fatal(err, string(s.Observation))
			}
			return move.Action
		})
		achieved |= w.achieved
	}
	if achieved != surviveNight<<1-1 {
		t.Errorf("reached only %b", achieved)
	}
}

func TestAnEqualAgentIsRarelyAdoptedHere(t *testing.T) {
	const pairs, experiments = 1000, 4000
	random, w := rand.NewPCG(3, 4), new(World)
	var differences []float64
	for seed := range uint64(pairs) {
		d := play(w, seed, blindly(random)).Score - play(w, seed, blindly(random)).Score
		differences = append(differences, d, -d) // either agent could have been the challenger
	}
	adopted := 0
	for range experiments {
		bet := stats.NewBet(Manifest().Clamp)
		for range 400 {
			if bet.Add(differences[random.Uint64()%(2*pairs)]) >= stats.Threshold {
				adopted++
				break
			}
		}
	}
	t.Logf("%d of %d adopted", adopted, experiments)
	if adopted == 0 || adopted >= experiments/20 {
		t.Errorf("%d of %d adopted", adopted, experiments)
	}
}

func BenchmarkEpisode(b *testing.B) {
	w, act, steps := new(World), blindly(rand.NewPCG(1, 1)), 0
	for seed := uint64(0); b.Loop(); seed++ {
		play(w, seed, act)
		steps += w.t
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
}
