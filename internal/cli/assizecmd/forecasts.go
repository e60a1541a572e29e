package assizecmd

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
)

// perMille reads a probability such as 0.8 or 80%.
func perMille(text string) (int, error) {
	digits, percent := strings.CutSuffix(text, "%")
	p, err := strconv.ParseFloat(digits, 64)
	if percent {
		p /= 100
	}
	p = math.Round(p * 1000)
	if err != nil || !(p >= 1 && p <= 999) {
		return 0, command.Misuse("%q is not a probability from 0.001 to 0.999, such as 0.8 or 80%%", text)
	}
	return int(p), nil
}

func forecastCommand(env *command.Env) *cobra.Command {
	var f ledger.Forecast
	within := command.Duration(14 * 24 * time.Hour)
	cmd := &cobra.Command{
		Use: "forecast PROBABILITY CLAIM", Short: "Say how likely something is, before it is known",
		Long: "Code resolves a claim of type pins, review, merged, verdict, answer or stands.\n" +
			"Commit a forecast of pins or review before the branch's pins first run, or it is late.",
		Example: "  bailiff ledger forecast 0.9 'The pins go green' --type pins\n  bailiff ledger forecast 60% 'It was worth the hours' --within 26w",
		Args:    cobra.ExactArgs(2),
	}
	cmd.Flags().StringVar(&f.Type, "type", "", "the `TYPE` of claim; each has its own base rate")
	cmd.Flags().StringVar(&f.Subject, "subject", "", "what it is about (by default the branch)")
	cmd.Flags().StringVar(&f.Model, "model", "", "the model that forecasts, for its score")
	cmd.Flags().Var(&within, "within", "how soon it can be resolved")
	return signing(env, cmd, func(d *desk) (_ ledger.Body, err error) {
		f.Claim, f.Commit, f.Subject = d.args[1], d.repo.Head(), cmp.Or(f.Subject, d.repo.Branch())
		f.ResolvesBy = ledger.Stamp(d.Ledger.Now(d.Now).Add(time.Duration(within)))
		if d.WouldBeLate(f) {
			env.Warnf("This forecast is late: the pins of %s have already run. It is entered, marked, and not scored.", f.Subject)
		}
		f.P, err = perMille(d.args[0])
		return f, err
	})
}

func resolveCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "resolve FORECAST true|false|void", Short: "Say what came of someone else's forecast",
		Example: "  bailiff ledger resolve 91d0aa true --evidence 'No errors in the deploy log'", Args: cobra.ExactArgs(2),
	}
	evidence := required(cmd, "evidence", "how you know")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		outcome, err := strconv.ParseBool(d.args[1])
		if err != nil && d.args[1] != "void" {
			return nil, command.Misuse("the outcome must be true, false or void")
		}
		f, err := ledger.Find[ledger.Forecast](d.Ledger, d.args[0])
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(d.Forecasts(), func(other *docket.Forecast) bool { return other.ID == f.ID() && other.Closed() }):
			return nil, fmt.Errorf("forecast %s is already resolved", f.ID())
		case d.args[1] == "void":
			return ledger.Void{Forecast: f.Hash, Evidence: *evidence}, nil
		}
		return ledger.Resolved(f.Hash, outcome, *evidence), nil
	})
}

func settleCommand(env *command.Env) *cobra.Command {
	return inRepo(&cobra.Command{
		Use: "settle", Short: "Have the resolver settle the claims and bets that the ledger decides",
		Example: "  bailiff pins --record; bailiff ledger settle", Args: cobra.NoArgs,
	}, func(r *repo.Repo, _ []string) error {
		l, err := ledger.Open(r.Root)
		if err != nil {
			return err
		}
		config, err := charter.Load(r.Root)
		if err != nil {
			return err
		}
		entries := docket.Read(l, config, env.Now()).Settlement()
		if len(entries) > 0 {
			_, err = ledger.Record(r.Root, ledger.KeyringOf(env.Home), ledger.Resolver, env.Now(), entries...)
		}
		if err == nil {
			env.Printf("Settled %d.\n", len(entries))
		}
		return err
	})
}

func forecastsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "forecasts", Short: "List the forecasts, and what came of each", Example: "  bailiff ledger forecasts"}
	return reading(env, cmd, func(d *docket.Docket) ([]*docket.Forecast, error) { return d.Forecasts(), nil }, func(all []*docket.Forecast) {
		rows := [][]string{{"ID", "BY", "P", "STATUS", "OUTCOME", "LOSS", "SUBJECT", "CLAIM"}}
		for _, f := range all {
			outcome, loss := "-", "-"
			if f.Outcome != nil {
				outcome = fmt.Sprint(*f.Outcome)
			}
			if f.Status == docket.Scored {
				loss = fmt.Sprintf("%.3f", f.LogLoss)
			}
			rows = append(rows, []string{
				f.ID, cmp.Or(f.Model, f.Principal), fmt.Sprint(float64(f.P) / 1000), string(f.Status), outcome, loss, f.Subject, f.Claim,
			})
		}
		env.Table(rows)
	})
}

func scoresCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "scores", Short: "Show each model's and person's score and calibration", Example: "  bailiff ledger scores"}
	return reading(env, cmd, func(d *docket.Docket) ([]docket.Score, error) { return d.Scores(), nil }, func(scores []docket.Score) {
		showScores(env, scores)
		rows := [][]string{{"FORECASTER", "SAID", "HAPPENED", "FORECASTS"}}
		for _, s := range scores {
			for _, bin := range s.Calibration {
				rows = append(rows, []string{
					s.Forecaster, fmt.Sprintf("%.0f%%", 100*bin.Forecast), fmt.Sprintf("%.0f%%", 100*bin.Observed), strconv.Itoa(bin.Count),
				})
			}
		}
		if len(rows) > 1 {
			env.Printf("\n")
			env.Table(rows)
		}
	})
}

func showScores(env *command.Env, scores []docket.Score) {
	rows := [][]string{{"FORECASTER", "SCORED", "LOG LOSS", "BASE RATE'S", "BRIER", "SKILL", "OPEN", "LATE", "VOID", "DISPUTED"}}
	for _, s := range scores {
		row := []string{s.Forecaster, strconv.Itoa(s.Counts[docket.Scored]), "-", "-", "-", "-"}
		for i, figure := range []float64{s.LogLoss, s.BaseLoss, s.Brier, s.Skill} {
			if s.Counts[docket.Scored] > 0 {
				row[2+i] = fmt.Sprintf("%.3f", figure)
			}
		}
		for _, status := range []docket.Status{docket.Open, docket.Late, docket.Void, docket.Disputed} {
			row = append(row, strconv.Itoa(s.Counts[status]))
		}
		rows = append(rows, row)
	}
	env.Table(rows)
}
