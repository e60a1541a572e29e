package judgecmd

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge"
	"bailiff/internal/repo/judge/stats"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/plain"
)

// report is an evaluation as --json prints it, with the verdict's fields at the top.
type report struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	*store.Result
	World        string          `json:"world"`
	WorldVersion string          `json:"world_version"`
	Judge        string          `json:"judge"`
	Training     bool            `json:"training,omitempty"`
	Limits       store.Limits    `json:"limits"`
	Started      time.Time       `json:"started"`
	Sittings     []store.Sitting `json:"sittings"`
	Checkpoint   string          `json:"checkpoint,omitempty"`
	Ledger       string          `json:"ledger_entry,omitempty"`
	Path         []store.Point   `json:"path,omitempty"`
	Episodes     []store.Episode `json:"episodes,omitempty"`
	Problem      string          `json:"problem,omitempty"`
	Tasks        []taskRow       `json:"tasks,omitempty"`
	USD          float64         `json:"usd,omitempty"`
	Kept         string          `json:"kept,omitempty"` // the folder of transcripts, diffs and checks' output
}

func reportOf(s store.Store, e *store.Evaluation) report {
	r := report{
		ID: e.ID, Kind: e.Kind, Result: e.Result, World: e.World.Name, WorldVersion: e.World.Version, Judge: e.Judge, Training: e.Training,
		Limits: e.Limits, Started: e.Started, Sittings: e.Sittings, Checkpoint: e.Checkpoint, Path: e.Path, Problem: e.Problem,
		Tasks: byTask(e), USD: store.Spent(e.Episodes...),
	}
	if hasKept(e) {
		r.Kept = s.Folder(e.ID)
	}
	return r
}

func printEvaluation(env *command.Env, e *store.Evaluation, ledgerEntry string) {
	v := e.Result
	if v == nil {
		env.Printf("%s has no verdict yet, after %s. Repeat its command with --id %[1]s to go on.\n", e.ID, plain.Count(len(e.Episodes), "episode"))
		printTasks(env, e)
		return
	}
	env.Printf("%s: %s\n\n", v.Verdict, headline(e))
	rows := [][]string{{"AGENT", "EPISODES", "SCORE", "UTILITY", "SD", "LOG LOSS", "ENDINGS"}}
	for i, arm := range v.Arms {
		var endings []string
		for _, ending := range slices.Sorted(maps.Keys(arm.Endings)) {
			endings = append(endings, fmt.Sprintf("%d %s", arm.Endings[ending], ending))
		}
		rows = append(rows, []string{
			label(v, i), strconv.Itoa(arm.Episodes), figure(arm.MeanScore), figure(arm.Mean), figure(arm.SD), logLoss(arm), strings.Join(endings, ", "),
		})
	}
	env.Table(rows)
	for i, arm := range v.Arms {
		if arm.Failure != "" {
			env.Printf("First failure of %s: %s\n", label(v, i), arm.Failure)
		}
	}
	printTasks(env, e)
	if v.Pilot != nil && !v.Flat {
		rows = [][]string{{"TO DETECT", "EPISODES PER ARM", "TIME", "PER ARM, 9 TIMES IN 10"}}
		for _, need := range v.Needs {
			rows = append(rows, []string{fmt.Sprintf("+%g", need.Effect), strconv.Itoa(need.PerArm), seconds(need.Seconds), strconv.Itoa(need.Reliable)})
		}
		env.Printf("\n")
		env.Table(rows)
	}
	env.Printf("\n")
	world := fmt.Sprintf("%s %.19s; %s at %.3g episodes a second", e.World.Name, e.World.Version, seconds(v.Seconds), v.EpisodesPerSecond)
	rows = [][]string{{"world", world}}
	rows = append(append(rows, sittingRows(e.Sittings[len(e.Sittings)-1])...), judgeRow(e.Judge, v.Seal), []string{"record", e.ID})
	if ledgerEntry != "" {
		rows = append(rows, []string{"ledger", "entry " + ledgerEntry})
	}
	env.Table(rows)
}

func headline(e *store.Evaluation) string {
	switch v := e.Result; {
	case v.Pilot != nil && v.Flat:
		return "every episode scored the same, so the pilot cannot say what an improvement would take to detect."
	case v.Pilot != nil:
		return fmt.Sprintf("detecting an improvement of %g takes %s per arm, which is %s of a budget of %s.",
			e.World.Effect, plain.Count(v.PerArm, "episode"), seconds(v.NeededSeconds), seconds(v.BudgetSeconds))
	case v.Verdict == store.Adopt:
		return fmt.Sprintf("B is better than A, by %.3g on average over %s (evidence %.3g; %d decides).",
			v.MeanDifference, plain.Count(v.Pairs, "pair"), v.Wealth, stats.Threshold)
	case v.Verdict == store.Reject:
		return fmt.Sprintf("B is worse than A, by %.3g on average over %s (evidence %.3g; %d decides).",
			-v.MeanDifference, plain.Count(v.Pairs, "pair"), v.Against, stats.Threshold)
	case v.Verdict == store.Undecided && e.Tasks > 0 && v.Pairs == e.Tasks:
		return fmt.Sprintf("all %d tasks have been played (evidence %.3g for B, %.3g against; %d decides). It takes more tasks to tell these two apart.",
			v.Pairs, v.Wealth, v.Against, stats.Threshold)
	case v.Verdict == store.Undecided:
		return fmt.Sprintf("the budget ended after %s (evidence %.3g for B, %.3g against; %d decides). "+
			"A larger --pairs, --time or --max-usd continues the bet.",
			plain.Count(v.Pairs, "pair"), v.Wealth, v.Against, stats.Threshold)
	default:
		return fmt.Sprintf("a mean score of %s over %s.", figure(v.Arms[0].MeanScore), plain.Count(v.Arms[0].Episodes, "episode"))
	}
}

func label(v *store.Result, arm int) string {
	name := plain.Line(v.Arms[arm].Name, 50)
	if len(v.Arms) > 1 {
		return fmt.Sprintf("%c %s", 'A'+arm, name)
	}
	return name
}

func figure(f float64) string { return strings.Replace(fmt.Sprintf("%.3f", f), "-0.000", "0.000", 1) }

func logLoss(arm store.Arm) string {
	switch p := arm.Prediction; {
	case p.Infinite > 0:
		return fmt.Sprintf("infinite (%d times)", p.Infinite)
	case p.Scored == 0:
		return "-"
	case p.Missing > 0:
		return fmt.Sprintf("%s (%d missing)", figure(p.Sum/float64(p.Scored)), p.Missing)
	default:
		return figure(p.Sum / float64(p.Scored))
	}
}

func seconds(s float64) string {
	switch {
	case s < 100:
		return fmt.Sprintf("%.2f s", s)
	case s < 2*60*60:
		return fmt.Sprintf("%.0f min", s/60)
	}
	return fmt.Sprintf("%.0f h", s/60/60)
}

func sittingRows(s store.Sitting) [][]string {
	byHow := map[string][]string{}
	for _, limit := range slices.Sorted(maps.Keys(s.Sandbox.Held)) {
		byHow[s.Sandbox.Held[limit]] = append(byHow[s.Sandbox.Held[limit]], limit)
	}
	box := s.Sandbox.Engine
	for _, how := range slices.Sorted(maps.Keys(byHow)) {
		box += "; " + how + ": " + strings.Join(byHow[how], ", ")
	}
	if box == "" {
		box = "none"
	}
	h := s.Hardware
	host := fmt.Sprintf("%s, %s, %s, %.0f GiB", h.Platform, h.CPU, plain.Count(h.Cores, "core"), float64(h.Memory)/(1<<30))
	rows := [][]string{{"sandbox", box}, {"host", host}}
	if s.Dirty {
		rows = append(rows, []string{"commit", s.Commit + ", with uncommitted changes"})
	} else if s.Commit != "" {
		rows = append(rows, []string{"commit", s.Commit})
	}
	return rows
}

func judgeRow(digest, seal string) []string {
	return []string{"judge", fmt.Sprintf("%.19s, %s", digest, map[string]string{
		store.SealMatched: "which matches the seal", store.SealDiffers: "which DOES NOT match the seal", store.NoSeal: "not sealed",
	}[seal])}
}

// progress is a bar on a terminal, and a line every half minute elsewhere.
type progress struct {
	env      *command.Env
	plan     judge.Plan
	terminal bool
	shown    time.Time
}

func newProgress(env *command.Env, plan judge.Plan) *progress {
	p := &progress{env: env, plan: plan, terminal: command.IsTerminal(env.Err), shown: time.Now()}
	if p.terminal {
		p.draw(judge.Progress{Bet: store.Point{Wealth: 1, Against: 1}})
	}
	return p
}

func (p *progress) show(now judge.Progress) {
	if since := time.Since(p.shown); since > 30*time.Second || p.terminal && since > 100*time.Millisecond {
		p.draw(now)
	}
}

func (p *progress) draw(now judge.Progress) {
	text := fmt.Sprintf("%d/%d episodes", now.Rounds, p.plan.Rounds)
	if p.plan.Kind == store.Compare {
		text = fmt.Sprintf("%d/%d pairs, evidence %.1f for B, %.1f against", now.Rounds, p.plan.Rounds, now.Bet.Wealth, now.Bet.Against)
	}
	p.shown = time.Now()
	if !p.terminal {
		p.env.Warnf("%s", text)
		return
	}
	p.env.Progress(int64(now.Rounds), int64(p.plan.Rounds), text)
}

func (p *progress) clear() {
	if p.terminal {
		p.env.ClearProgress()
	}
}
