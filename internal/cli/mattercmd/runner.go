package mattercmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/schedule"
	"bailiff/internal/team/runner"
	"bailiff/internal/team/runner/draft"
)

const (
	logFile = "runner.log"
	maxLog  = 1 << 20
)

func runnerCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "runner",
		Short:   "Take the steps that are due in matters, now or on a schedule",
		GroupID: command.Accountability,
		Long: "The background already takes every step that is free. The runner also takes those that need a model,\n" +
			"once you set `drafting = true` under [runner] in config.toml, and answers the inbox while no session runs.",
		Example: "  bailiff runner pass --dry-run\n  bailiff runner enable",
	}
	cmd.AddCommand(passCommand(env), enableCommand(env), disableCommand(env), runnerStatusCommand(env), draftsCommand(env))
	return cmd
}

func passCommand(env *command.Env) *cobra.Command {
	var dry, toLog, asJSON bool
	cmd := &cobra.Command{
		Use:     "pass",
		Short:   "Take one pass",
		Example: "  bailiff runner pass --dry-run",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var events []runner.Event
			err := withRunner(env, func(r *runner.Runner) (err error) {
				if !dry {
					err = seal(cmd.Context(), env)
				}
				var passErr error
				events, passErr = r.Pass(cmd.Context(), dry)
				return errors.Join(err, passErr)
			})
			switch {
			case errors.Is(err, runner.ErrBusy):
				env.Warnf("Another pass is under way.")
				return nil
			case toLog:
				err = errors.Join(err, logPass(env, events, err))
			case asJSON:
				err = errors.Join(err, env.JSON(append([]runner.Event{}, events...)))
			case len(events) == 0 && err == nil:
				env.Printf("Nothing is due.\n")
			default:
				for _, e := range events {
					env.Printf("%s\n", describe(e, dry))
				}
			}
			if err == nil && slices.ContainsFunc(events, func(e runner.Event) bool { return e.Failed }) {
				return command.ErrFinding
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dry, "dry-run", false, "only say which step is next in each matter")
	cmd.Flags().BoolVar(&toLog, "log", false, "write to ~/.bailiff/"+logFile+", as a scheduled pass does")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func describe(e runner.Event, dry bool) string {
	text := e.Step
	switch {
	case e.Failed:
		text += " failed"
	case e.Waiting:
		text += " waits"
	case dry:
		text = "would " + text
	}
	if e.Paid {
		text += " (with a model)"
	}
	if e.Note != "" {
		text += ": " + plain.Line(e.Note, 1000)
	}
	return e.About + "  " + text
}

// logPass adds what a pass did to the log, which keeps one earlier file.
func logPass(env *command.Env, events []runner.Event, failure error) error {
	var text string
	stamp := env.Now().Format(time.DateTime) + " "
	for _, e := range events {
		text += stamp + describe(e, false) + "\n"
	}
	if failure != nil {
		text += stamp + "error: " + plain.Line(failure.Error(), 2000) + "\n"
	}
	path := env.Home.Path(logFile)
	if info, err := os.Stat(path); text == "" {
		return nil
	} else if err == nil && info.Size() > maxLog {
		_ = os.Rename(path, path+".1") // if not, the log just grows
	}
	f, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

func enableCommand(env *command.Env) *cobra.Command {
	var with string
	cmd := &cobra.Command{
		Use:     "enable",
		Short:   "Take a pass every five minutes",
		Example: "  bailiff runner enable\n  bailiff runner enable --with cron",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if with != "" && !slices.Contains(schedule.Systems, schedule.System(with)) {
				return command.Misuse("%q is not a scheduler: use one of %v", with, schedule.Systems)
			}
			return withRunner(env, func(r *runner.Runner) error {
				system, err := runner.Enable(cmd.Context(), env.Home, schedule.System(with))
				if err != nil {
					return err
				}
				env.Printf("The runner takes a pass every five minutes, under %s, and writes to %s.\n", system, env.Home.Path(logFile))
				printDrafting(env, draftingOf(r))
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&with, "with", "", "launchd, systemd, cron or task-scheduler; by default this system's own")
	return cmd
}

func disableCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "disable",
		Short:   "Remove the scheduled pass",
		Example: "  bailiff runner disable",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := env.Installed()
			if err == nil {
				err = runner.Disable(cmd.Context(), h)
			}
			if err == nil {
				env.Printf("No pass is scheduled.\n")
			}
			return err
		},
	}
}

// drafting is how drafts stand.
type drafting struct {
	On       bool           `json:"on"`
	Writer   string         `json:"writer,omitempty"`
	Problem  string         `json:"problem,omitempty"`
	Spending draft.Spending `json:"spending"`
}

func draftingOf(r *runner.Runner) drafting {
	desk := r.Desk()
	entries, ledgerErr := draft.Ledger(desk.Home)
	d := drafting{On: desk.Config.Drafting, Spending: desk.Spending(entries)}
	driver, err := desk.Driver(draft.Clerk, "")
	if err = cmp.Or(err, ledgerErr); err == nil {
		d.Writer = driver.Writer()
	} else if d.On {
		d.Problem = err.Error()
	}
	return d
}

func printDrafting(env *command.Env, d drafting) {
	switch s := d.Spending; {
	case !d.On:
		env.Printf("Drafting is off: nothing is paid for, and no record goes to a model.\n")
	case d.Problem != "":
		env.Printf("Drafting is on, but cannot work: %s\n", d.Problem)
	default:
		env.Printf("Drafting is on, and records go to %s. In the last 24 hours: $%.2f of $%.2f, in %d of %d drafts.\n",
			d.Writer, s.USD, s.Cap, s.Drafts, s.MaxDrafts)
		if !s.Until.IsZero() {
			env.Printf("It waits until %s, after a provider's limit.\n", s.Until.Local().Format(time.DateTime))
		}
	}
}

func runnerStatusCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the schedule, the model in use and what it has cost today",
		Example: "  bailiff runner status",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withRunner(env, func(r *runner.Runner) error {
				system, enabled := runner.Enabled(env.Home)
				loaded := runner.Loaded(cmd.Context(), env.Home)
				switch {
				case asJSON:
					return env.JSON(map[string]any{"scheduler": system, "loaded": loaded, "drafting": draftingOf(r)})
				case loaded:
					env.Printf("A pass is scheduled every five minutes, under %s.\n", system)
				case enabled:
					env.Printf("The runner was enabled, and %s no longer has it: run `bailiff runner enable`.\n", system)
				default:
					env.Printf("No pass is scheduled.\n")
				}
				printDrafting(env, draftingOf(r))
				return nil
			})
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func draftsCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "drafts",
		Short:   "List every draft, with its writer and cost",
		Long:    "List every draft, with its writer and cost. A cost marked ~ is estimated from its tokens.",
		Example: "  bailiff runner drafts --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			entries, err := draft.Ledger(h)
			if err != nil {
				return err
			} else if asJSON {
				return env.JSON(entries)
			}
			rows, total := [][]string{{"WHEN", "STEP", "ABOUT", "WRITER", "OUTCOME", "COST"}}, 0.0
			for _, e := range entries {
				cost := fmt.Sprintf("$%.4f", e.USD)
				total += e.USD
				if e.Estimated {
					cost = "~" + cost
				}
				rows = append(rows, []string{e.Time.Local().Format(time.DateTime), e.Step, e.About, e.Writer, e.Outcome, cost})
			}
			if len(entries) > 0 {
				env.Table(rows)
			}
			env.Printf("%s, $%.2f in all.\n", plain.Count(len(entries), "draft"), total)
			return nil
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}
