package judgecmd

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/seal"
	"bailiff/internal/repo/judge/stats"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/git"
)

const maxRounds = 1_000_000

// setup is the flags of every command that opens a judge.
type setup struct {
	judge.Options
	env       *command.Env
	memoryMiB int64
	asJSON    bool
}

func newSetup(env *command.Env, cmd *cobra.Command) *setup {
	s, flags := &setup{env: env}, cmd.Flags()
	flags.StringVar(&s.World, "world", judge.DefaultWorld, "survival, tasks:FOLDER, crafter[:PYTHON] or exec:COMMAND")
	flags.StringArrayVar(&s.Env, "env", nil, "give agents a variable: `NAME` or NAME=VALUE (repeatable)")
	flags.StringArrayVar(&s.Mounts, "mount", nil, "show agents and checks a host `PATH`, read-only (repeatable)")
	flags.IntVarP(&s.Jobs, "jobs", "j", 0, "episodes to play at once (default: by the number of cores)")
	flags.StringVar(&s.Engine, "sandbox", "", "bubblewrap or podman (default: the first that works)")
	flags.DurationVar(&s.Limits.Reply, "reply-timeout", 0, "an agent's time for one reply (default 10s)")
	flags.DurationVar(&s.Limits.Episode, "episode-timeout", 0, "an agent's time for one episode (default 10m; for tasks 30m)")
	flags.Int64Var(&s.memoryMiB, "memory", 0, "an agent's memory in `MiB` (default 1024; for tasks 4096)")
	flags.IntVar(&s.Limits.Processes, "processes", 0, "an agent's processes and threads (default 64; for tasks 1024)")
	flags.StringVar(&s.Commit, "commit", "", "refuse unless this `REF` is checked out, unchanged")
	flags.StringVar(&s.Seal, "seal", "", "the seal `FILE` (default: "+seal.FileName+" at the top of the repository)")
	command.JSONFlag(cmd, &s.asJSON)
	return s
}

// playFlags adds the flags of every command that plays episodes.
func (s *setup) playFlags(cmd *cobra.Command, plan *judge.Plan) {
	flags := cmd.Flags()
	flags.StringVar(&plan.ID, "id", "", "name the evaluation; one that exists is continued, or shown again")
	flags.Float64Var(&plan.MaxUSD, "max-usd", 0, "in tasks, start no episode once the evaluation has cost this much (default: no cap)")
	flags.Float64Var(&s.USDPerMillionTokens, "usd-per-million-tokens", 5, "the price of tokens, for launchers that report no cost")
}

// top is the top of the repository, or else the current folder.
func top() (string, error) {
	dir, err := os.Getwd()
	if repo, ok := git.Find(dir); err == nil && ok {
		dir = repo.Root
	}
	return dir, err
}

// complete checks the flags and fills in the rest of the options.
func (s *setup) complete(agents []string) (err error) {
	switch {
	case !slices.Contains([]string{"", sandbox.Bubblewrap, sandbox.Podman}, s.Engine):
		return command.Misuse("--sandbox is %s or %s", sandbox.Bubblewrap, sandbox.Podman)
	case s.Jobs < 0 || s.memoryMiB < 0 || s.memoryMiB > 1<<30 || s.Limits.Processes < 0 || s.Limits.Reply < 0 || s.Limits.Episode < 0:
		return command.Misuse("--jobs, --memory, --processes and the timeouts must be positive")
	}
	s.Agents, s.Store, s.Limits.Memory = agents, store.Beside(s.env.Home), s.memoryMiB<<20
	s.Dir, err = top()
	if s.Seal == "" {
		s.Seal = filepath.Join(s.Dir, seal.FileName)
	} else if err == nil {
		_, err = os.Stat(s.Seal)
	}
	return err
}

func (s *setup) evaluate(cmd *cobra.Command, plan judge.Plan, agents ...string) error {
	least := 1
	if plan.Kind == store.Fit {
		least = 2 // for a deviation
	}
	switch {
	case cmd.Flags().Changed("max-usd") && !(plan.MaxUSD > 0), !(s.USDPerMillionTokens >= 0), math.IsInf(s.USDPerMillionTokens, 0):
		return command.Misuse("--max-usd must be above 0, and --usd-per-million-tokens a price")
	case plan.Rounds < least || plan.Rounds > maxRounds:
		return command.Misuse("the number of episodes or pairs must be from %d to %d", least, maxRounds)
	case plan.ID != "" && !store.ValidID(plan.ID):
		return command.Misuse("--id takes up to 80 letters, digits, dots, hyphens and underscores")
	case plan.Time < 0 || plan.Budget < 0:
		return command.Misuse("--time and --budget must be positive")
	}
	if err := s.complete(agents); err != nil {
		return err
	}
	j := &judge.Judge{Options: s.Options}
	defer j.Close()
	if err := errors.Join(j.Open(cmd.Context())...); err != nil {
		return err
	}
	bar := newProgress(s.env, plan)
	plan.Progress = bar.show
	outcome, err := j.Evaluate(cmd.Context(), plan)
	bar.clear()
	if errors.Is(err, judge.ErrStopped) && outcome.Evaluation != nil {
		return command.Hint(err, "its episodes are kept: repeat the command with --id %s to go on", outcome.ID)
	} else if errors.Is(err, judge.ErrIdle) {
		return command.Hint(err, "put the agent right; if that changes none of its files, start afresh with a new --id")
	} else if err != nil {
		return err
	}
	r := reportOf(s.Store, outcome.Evaluation)
	r.Ledger, err = enter(s.env, s.Dir, outcome.Evaluation)
	if s.asJSON {
		err = errors.Join(err, s.env.JSON(r))
	} else {
		printEvaluation(s.env, outcome.Evaluation, r.Ledger)
	}
	if outcome.Played == 0 {
		s.env.Warnf("No episode was played: this is the result on record. A new --id starts a separate evaluation.")
	}
	if err == nil && slices.Contains([]string{stats.Unfit, store.Reject, store.Undecided}, outcome.Result.Verdict) {
		return command.ErrFinding
	}
	return err
}

func fitCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit",
		Short: "Grade whether this machine can tell two agents apart in a world",
		Long: `Plays a pilot and works out how many episodes, and how long, it would take to
detect a small improvement. FIT: within the budget. MARGINAL: only twice that
improvement. UNFIT (exit 1): neither. It grades the judge, not an agent.`,
		Example: "  bailiff judge fit\n  bailiff judge fit --world crafter --budget 1h",
		Args:    cobra.NoArgs,
	}
	s, plan := newSetup(env, cmd), judge.Plan{Kind: store.Fit}
	agent := cmd.Flags().String("agent", judge.Random, "the pilot's agent")
	cmd.Flags().IntVar(&plan.Rounds, "episodes", 200, "the pilot's length")
	cmd.Flags().DurationVar(&plan.Budget, "budget", 24*time.Hour, "the time that a comparison may take")
	s.playFlags(cmd, &plan)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return s.evaluate(cmd, plan, *agent) }
	return cmd
}

func runCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run AGENT",
		Short:   "Score one agent",
		Example: "  bailiff judge run forager\n  bailiff judge run ./agent.py --training --episodes 5",
		Args:    cobra.ExactArgs(1),
	}
	s, plan := newSetup(env, cmd), judge.Plan{Kind: store.Run}
	cmd.Flags().IntVar(&plan.Rounds, "episodes", 20, "how many to play")
	cmd.Flags().BoolVar(&plan.Training, "training", false, "play the public seeds 0, 2, 4… in place of fresh secret ones")
	s.playFlags(cmd, &plan)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return s.evaluate(cmd, plan, args...) }
	return cmd
}

func compareCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Decide whether agent B is better than agent A",
		Long: `Plays both agents on each fresh seed and bets on B, until the bet is decided or
the budget ends. ADOPT (exit 0): B is better. REJECT: it is worse. UNDECIDED: the
budget ended first. A B that is no better is adopted at most 5% of the time.

Repeating the command continues the same bet, after an interruption or with a larger budget.`,
		Example: `  bailiff judge compare random forager
  bailiff judge compare --world tasks:./tasks --env ANTHROPIC_API_KEY --pairs 40 ./agents/now ./agents/new`,
		Args: cobra.ExactArgs(2),
	}
	s, plan := newSetup(env, cmd), judge.Plan{Kind: store.Compare}
	cmd.Flags().IntVar(&plan.Rounds, "pairs", 400, "the most pairs to play, counting those on record")
	cmd.Flags().DurationVar(&plan.Time, "time", 0, "stop after this long (default: no limit)")
	s.playFlags(cmd, &plan)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return s.evaluate(cmd, plan, args...) }
	return cmd
}
