package judgecmd

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge/store"
)

func showCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show [ID]",
		Short:   "Verify and list past evaluations, or show one",
		Example: "  bailiff judge show\n  bailiff judge show compare-1f0c9a7b3e --json    # with every episode",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return list(env, asJSON)
			}
			e, err := store.Beside(env.Home).Load(args[0])
			if err == nil {
				err = store.Beside(env.Home).CheckKept(e)
			}
			switch {
			case err != nil:
				return err
			case asJSON:
				r := reportOf(store.Beside(env.Home), e)
				r.Episodes = e.Episodes
				return env.JSON(r)
			}
			printEvaluation(env, e, "")
			return nil
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func list(env *command.Env, asJSON bool) error {
	all, err := store.Beside(env.Home).List()
	if err != nil {
		return err
	}
	reports, rows := []report{}, [][]string{{"ID", "STARTED", "WORLD", "VERDICT", "AGENTS"}}
	var finding error
	for _, e := range all {
		row := []string{e.ID, e.Started.Local().Format(time.DateTime), e.World.Name, "unfinished", agentNames(e)}
		if e.Problem != "" {
			row, finding = []string{e.ID, "", "", "BROKEN", e.Problem}, command.ErrFinding
		} else if e.Result != nil {
			row[3] = e.Result.Verdict
		}
		reports, rows = append(reports, reportOf(store.Beside(env.Home), e)), append(rows, row)
	}
	switch {
	case asJSON:
		if err := env.JSON(reports); err != nil {
			return err
		}
	case len(all) == 0:
		env.Printf("Nothing has been judged yet. Try `bailiff judge fit`.\n")
	default:
		env.Table(rows)
	}
	return finding
}

func agentNames(e *store.Evaluation) string {
	var names []string
	for _, a := range e.Agents {
		names = append(names, fmt.Sprintf("%.60s", a.Name))
	}
	return strings.Join(names, " against ")
}
