package judge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo/judge/stats"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/plain"
)

// pilotCap is the longest that a pilot may take. Reaching it is a stop, not a smaller pilot.
const pilotCap = 2 * time.Hour

// Plan is one evaluation.
type Plan struct {
	Kind string
	// ID names the evaluation, and one that exists is continued. Without it a
	// run or a pilot is new, but a comparison continues the same comparison's
	// bet: starting afresh until one wins would break the error rate.
	ID       string
	Rounds   int           // seeds to play at most, over all sittings
	Time     time.Duration // for this sitting; 0 for no limit
	Budget   time.Duration // that a pilot grades against
	MaxUSD   float64       // no episode starts once those on record have cost this; 0 for no cap
	Training bool
	Progress func(Progress) // called after each episode, by one goroutine at a time
}

// Progress is how far an evaluation has come.
type Progress struct {
	Rounds int
	Bet    store.Point
}

// Outcome is an evaluation as a sitting left it.
type Outcome struct {
	*store.Evaluation
	Played int // episodes in this sitting
}

// ErrStopped reports a sitting that ended before its verdict. What it played is kept.
var ErrStopped = errors.New("stopped before a verdict")

// ErrIdle reports a comparison that one agent took no part in. More episodes would not change it.
var ErrIdle = errors.New("there is no verdict")

var errEnough = errors.New("the budget is spent, or the bet is decided")

// Evaluate plays what the plan still lacks, and returns the evaluation as
// stored. With [ErrStopped] there is an Outcome too, which has no Result.
func (j *Judge) Evaluate(ctx context.Context, plan Plan) (Outcome, error) {
	request := j.request(plan)
	if request.Tasks == 0 && plan.MaxUSD > 0 {
		return Outcome{}, errors.New("a spending cap is for tasks: in a game, an agent has no network and calls no model")
	}
	if request.Tasks > 0 && plan.Kind == store.Compare { // to play a task again would count the same evidence twice
		plan.Rounds = min(plan.Rounds, request.Tasks)
	}
	w, err := j.Store.Open(request)
	if err != nil {
		return Outcome{}, err
	}
	defer w.Close()
	s := &sitting{Judge: j, plan: plan, where: j.Sitting, writer: w, tally: w.Tally(), spent: store.Spent(w.Episodes...)}
	for _, e := range w.Episodes {
		s.before, s.elapsed = e.Elapsed, e.Elapsed
	}
	if r := w.Result; r != nil && s.finished() && r.Seal == j.Sealed && (r.Pilot == nil || r.BudgetSeconds == plan.Budget.Seconds()) {
		return Outcome{Evaluation: w.Evaluation}, nil
	}
	if s.finished() { // only the verdict is given anew, and it names where the episodes were played
		s.where = w.Sittings[len(w.Sittings)-1]
	}
	seeds, err := j.Store.Seeds(request, plan.Rounds)
	if err == nil {
		err = w.Sit(s.where)
	}
	if err != nil {
		return Outcome{}, err
	}
	result, stopped := s.conclude(s.playAll(ctx, seeds))
	if err := w.Sign(result); err != nil {
		return Outcome{}, errors.Join(stopped, err)
	}
	stored, err := j.Store.Load(request.ID)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{stored, len(stored.Episodes) - len(w.Episodes)}, stopped
}

func (j *Judge) request(plan Plan) store.Request {
	request := store.Request{
		Version: store.Version, ID: plan.ID, Kind: plan.Kind, Judge: j.Digest,
		World: j.world.manifest, Tasks: len(j.world.tasks), Limits: j.limits, Training: plan.Training,
	}
	for _, a := range j.agents {
		request.Agents = append(request.Agents, a.Agent)
	}
	if plan.ID == "" && plan.Kind == store.Compare {
		request.ID = plan.Kind + "-" + request.Fingerprint()[:10]
	} else if plan.ID == "" {
		request.ID = plan.Kind + "-" + strings.ToLower(rand.Text()[:10])
	}
	return request
}

// sitting is one process's share of an evaluation.
type sitting struct {
	*Judge
	plan   Plan
	where  store.Sitting
	writer *store.Writer

	mu              sync.Mutex
	tally           *store.Tally
	before, elapsed float64 // seconds of play: in earlier sittings, and in all
	spent           float64 // in dollars, by the episodes on record
}

func (s *sitting) finished() bool {
	return len(s.tally.Rounds()) >= s.plan.Rounds || s.tally.Decision() != store.Undecided
}

// conclude returns the result, or why there is none. stopped is why play ended.
func (s *sitting) conclude(stopped error) (*store.Result, error) {
	outOfBudget := s.plan.Kind == store.Compare && errors.Is(stopped, errEnough)
	if !s.finished() && !outOfBudget {
		return nil, fmt.Errorf("%w: %w", ErrStopped, stopped)
	}
	rounds := s.tally.Rounds()
	for arm, a := range s.agents {
		tookPart := slices.ContainsFunc(rounds, func(round []store.Episode) bool { return !round[arm].Idle })
		if !tookPart && s.tally.Decision() != store.Undecided {
			return nil, fmt.Errorf("%w: %s did nothing in any of its %s, so nothing was compared. In the first, %s",
				ErrIdle, a.Name, plain.Count(len(rounds), "episode"), s.whatHappened(rounds[0][arm]))
		}
	}
	return s.result(), nil
}

func (s *sitting) whatHappened(e store.Episode) string {
	if e.Task == "" {
		return e.Detail
	}
	return "it changed no file. What it printed is in " + filepath.Join(s.Store.EpisodeFolder(s.writer.ID, e), store.TranscriptFile)
}

// unplayed returns a queue of the episodes that are not on record.
func (s *sitting) unplayed(seeds []uint64) <-chan match {
	played := map[[2]int]bool{}
	for _, e := range s.writer.Episodes {
		played[[2]int{e.Index, e.Arm}] = true
	}
	tasks := make([]*task, len(seeds))
	if len(s.world.tasks) > 0 {
		tasks = deal(s.world.tasks, seeds)
	}
	queue := make(chan match, len(seeds)*len(s.agents))
	for index, seed := range seeds {
		for arm := range s.agents {
			if !played[[2]int{index, arm}] {
				queue <- match{index, arm, seed, tasks[index]}
			}
		}
	}
	close(queue)
	return queue
}

// playAll plays every episode that is not on record, and returns why it stopped short, if it did.
func (s *sitting) playAll(ctx context.Context, seeds []uint64) error {
	if s.finished() {
		return nil
	}
	queue := s.unplayed(seeds)
	limit, why := s.plan.Time, errEnough
	if s.plan.Kind == store.Fit {
		limit, why = max(pilotCap-time.Duration(s.before*float64(time.Second)), 1), fmt.Errorf("the pilot has taken its %s", pilotCap)
	}
	if limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit, why)
		defer cancel()
	}
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for slot := range min(s.Jobs, len(queue)) {
		group.Go(func() error {
			t := &table{Judge: s.Judge, slot: slot}
			defer t.close()
			for m := range queue {
				if s.capped() != nil { // those under way are paid for, and may finish
					break
				}
				if err := s.play(ctx, t, m, start); err != nil {
					return cmp.Or(context.Cause(ctx), err)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return cmp.Or(err, s.capped())
}

// capReached is a budget that is spent, in dollars.
type capReached struct{ spent, most float64 }

func (c capReached) Error() string {
	return fmt.Sprintf("the episodes have cost $%.2f, and --max-usd is %g", c.spent, c.most)
}

func (capReached) Unwrap() error { return errEnough }

func (s *sitting) capped() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.plan.MaxUSD > 0 && s.spent >= s.plan.MaxUSD {
		return capReached{s.spent, s.plan.MaxUSD}
	}
	return nil
}

// play plays one episode and records it. One that an outage spoils is not recorded, so a later sitting plays it again.
func (s *sitting) play(ctx context.Context, t *table, m match, start time.Time) error {
	e, kept, err := t.play(ctx, m)
	if err := s.writer.Keep(&e, kept); err != nil {
		return err
	}
	name := s.agents[m.arm].Name
	if why, spoilt := errors.AsType[outage](err); spoilt {
		return fmt.Errorf("%s was not scored on the task %s, because %w\nwhat it printed is in %s",
			name, e.Task, why, s.Store.EpisodeFolder(s.writer.ID, e))
	}
	if err == nil {
		err = s.record(e, start)
	}
	if err == nil && s.plan.MaxUSD > 0 && e.Cost == nil && !e.Failed() {
		return fmt.Errorf("%s printed no cost, so --max-usd cannot be kept: have its launcher print JSON, as with `--output-format stream-json`", name)
	}
	return err
}

func (s *sitting) record(e store.Episode, start time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.Elapsed = s.before + time.Since(start).Seconds()
	if err := s.writer.Add(e); err != nil {
		return err
	}
	s.elapsed = e.Elapsed
	s.spent += store.Spent(e)
	s.tally.Add(e)
	if s.plan.Progress != nil {
		s.plan.Progress(Progress{len(s.tally.Rounds()), s.tally.Last()})
	}
	if s.finished() {
		return errEnough
	}
	return nil
}

func (s *sitting) result() *store.Result {
	rounds := s.tally.Rounds()
	v := &store.Result{Verdict: store.Scored, Seal: s.Sealed, Commit: s.where.Commit, Dirty: s.where.Dirty, Seconds: s.elapsed}
	v.EpisodesPerSecond = float64(len(rounds)*len(s.agents)) / max(s.elapsed, 1e-9)
	flat := true
	for i, a := range s.agents {
		arm := store.Arm{Agent: a.Agent, Episodes: len(rounds), Endings: map[string]int{}}
		var scores, utilities []float64
		for _, round := range rounds {
			e := round[i]
			scores, utilities = append(scores, e.Score), append(utilities, e.Utility)
			flat = flat && e.Score == scores[0]
			arm.Steps += e.Steps
			arm.Endings[e.Ending]++
			arm.Prediction.Add(e.Prediction)
			if e.Failed() {
				arm.Failure = cmp.Or(arm.Failure, e.Ending+": "+e.Detail)
			}
		}
		arm.MeanScore, _ = stats.MeanSD(scores)
		arm.Mean, arm.SD = stats.MeanSD(utilities)
		v.Arms = append(v.Arms, arm)
	}
	switch s.plan.Kind {
	case store.Fit:
		needs, budget := stats.Needs(v.Arms[0].SD, s.world.manifest.Effect, v.EpisodesPerSecond), s.plan.Budget.Seconds()
		v.Pilot = &store.Pilot{PerArm: needs[1].PerArm, NeededSeconds: needs[1].Seconds, BudgetSeconds: budget, Needs: needs, Flat: flat}
		v.Verdict = stats.Grade(needs, budget)
		if flat {
			v.Verdict = stats.Unfit
		}
	case store.Compare:
		last := s.tally.Last()
		v.Verdict = s.tally.Decision()
		v.Comparison = &store.Comparison{Pairs: len(rounds), MeanDifference: v.Arms[1].Mean - v.Arms[0].Mean, Wealth: last.Wealth, Against: last.Against}
	}
	return v
}
