package setupcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

func statusCommand(env *command.Env) *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what is guarded, and how the record stands",
		GroupID: command.Everyday,
		Example: "  bailiff status\n  bailiff status --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			m, err := installed(env)
			if err != nil {
				return err
			}
			var rows [][]string
			data := map[string]any{}
			for _, section := range m.Status() {
				data[section.Key] = section.Data
				for _, line := range section.Lines {
					rows, section.Title = append(rows, []string{section.Title, line}), ""
				}
			}
			if json {
				return env.JSON(data)
			}
			env.Table(rows)
			return nil
		},
	}
	command.JSONFlag(cmd, &json)
	return cmd
}
