package setupcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/setup"
)

func doctorCommand(env *command.Env) *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check that the hooks really run, here and now",
		GroupID: command.Everyday,
		Long: "Runs each registered hook, and looks for every setting that silences hooks, in your\n" +
			"profiles and in the current project. It changes nothing, and exits 1 on a problem.",
		Example: "  cd my-project && bailiff doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := setup.Open(env.Home, env.Now())
			if err != nil {
				return err
			}
			if _, err := env.Installed(); err != nil && len(m.Shared()) == 0 {
				return err
			}
			findings := m.Doctor(cmd.Context())
			healthy := !setup.HasProblem(findings)
			if json {
				err = env.JSON(map[string]any{"healthy": healthy, "findings": findings})
			} else {
				printFindings(env, findings)
			}
			if err == nil && !healthy {
				return command.ErrFinding
			}
			return err
		},
	}
	command.JSONFlag(cmd, &json)
	return cmd
}

func printFindings(env *command.Env, findings []setup.Finding) {
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.Level, f.Subject, f.Text})
		if f.Fix != "" {
			rows = append(rows, []string{"", "", "fix: " + f.Fix})
		}
	}
	env.Table(rows)
}
