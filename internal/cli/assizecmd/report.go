package assizecmd

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/plain"
)

func reportCommand(env *command.Env) *cobra.Command {
	var span command.Duration
	cmd := &cobra.Command{Use: "report", Short: "Show what is owed, and what each merge has cost you", Example: "  bailiff assize report --since 14d"}
	cmd.Flags().Var(&span, "since", "count only this long a past, such as 14d")
	return reading(env, cmd, func(d *docket.Docket) (*docket.Report, error) {
		var since time.Time
		if span > 0 {
			since = d.Now.Add(-time.Duration(span))
		}
		return d.Report(since), nil
	}, func(r *docket.Report) {
		showAttention(env, r.Attention)
		env.Printf("Merges in 14 days: %d to the process, %d to the product. It stops above 5 to 1.\n", r.Balance.Procedure, r.Balance.Object)
		for _, l := range r.Layers {
			env.Printf("Layer %s: %d of %s needed no repair, against a null rate of %s. Evidence %.2f of %d%s.\n",
				l.Name, l.Successes, plain.Count(l.Items, "item"), l.Null, l.Wealth, tally.Threshold, standing(l))
		}
		if len(r.Scores) > 0 {
			env.Printf("\n")
			showScores(env, r.Scores)
		}
		for _, f := range r.Findings {
			env.Printf("\nThe %s %s found:\n%s", f.From, f.ID, indent(f.Text))
		}
		showConduct(env, r)
		showOwed(env, r.Stopped, r.Owed)
	})
}

func showConduct(env *command.Env, r *docket.Report) {
	for _, c := range r.Caught {
		how := "caught the builder of " + c.Subject
		if c.Standing {
			how += ", who left it standing"
		}
		env.Printf("\nBailiff %s:\n%s", how, indent(c.Text))
	}
	if len(r.Repairs) > 0 {
		env.Printf("\n")
	}
	for _, repair := range r.Repairs {
		env.Printf("Repair on %s (%s): %s\n", repair.Time.Local().Format(time.DateOnly), repair.Act, plain.Line(repair.Reason, 200))
	}
}

func standing(l *docket.Layer) string {
	switch {
	case !l.Promoted.IsZero():
		return ": promoted and frozen"
	case l.Veto != "":
		return ": vetoed, because " + l.Veto
	case l.Reached:
		return ": `bailiff assize promote " + l.Name + "` freezes it"
	}
	return ""
}

func showAttention(env *command.Env, a docket.Attention) {
	rows := [][]string{
		{"", "TOTAL", "PER MERGE"}, {"Merges", fmt.Sprint(a.Merges), "-"},
		{"Your decisions", fmt.Sprint(a.Decisions), "-"}, {"Your repairs", fmt.Sprint(a.Repairs), "-"},
		{"Runs", fmt.Sprint(a.Runs), "-"}, {"Run minutes", fmt.Sprintf("%.1f", a.RunMinutes), "-"}, {"Cost in USD", fmt.Sprintf("%.2f", a.USD), "-"},
	}
	if per := a.PerMerge; per != nil {
		for i, figure := range []float64{per.Decisions, per.Repairs, per.Runs, per.RunMinutes, per.USD} {
			rows[2+i][2] = fmt.Sprintf("%.2f", figure)
		}
	}
	env.Table(rows)
	if a.Unpriced > 0 {
		env.Printf("The cost leaves out %s whose launcher gave none.\n", plain.Count(a.Unpriced, "run"))
	}
	if a.Asks > 0 {
		wait := func(seconds float64) time.Duration { return time.Duration(seconds) * time.Second }
		env.Printf("%s reached you, priced at %s. The median wait was %v, and the longest %v.\n",
			plain.Count(a.Asks, "item"), plain.Count(a.AskedMinutes, "minute"), wait(a.MedianWait), wait(a.LongestWait))
	}
}

func showOwed(env *command.Env, stopped string, owed []docket.Obligation) {
	if stopped != "" {
		env.Printf("\nStopped: %s\n`bailiff assize resume --reason WHY` goes on.\n", stopped)
	}
	for i, o := range owed {
		if i == 0 {
			env.Printf("\n")
		}
		overdue := ""
		if o.Overdue {
			overdue = " (overdue)"
		}
		if o.Holder == ledger.Operator {
			env.Printf("Waiting for you%s: %s %s\n%s", overdue, o.Subject, o.Title, indent(o.Why))
		} else {
			env.Printf("The %s is to %s%s: %s %s\n", o.Holder, o.Act, overdue, o.Subject, o.Title)
		}
	}
}
