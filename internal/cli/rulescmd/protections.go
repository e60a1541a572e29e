package rulescmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook/wall"
	"bailiff/internal/policy/chosen"
	"bailiff/internal/sys/plain"
)

func printProtections(env *command.Env, all []wall.Protection) {
	var rows [][]string
	for _, p := range all {
		if !p.On {
			p.Does = "OFF here. When on, it " + p.Does
		}
		rows = append(rows, []string{"", p.Name, p.Does})
	}
	env.Printf("Protections, which [protections] in ~/.bailiff/config.toml can switch off:\n")
	env.Table(rows)
	env.Printf("\n")
}

func confirmCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "confirm",
		Short: "Confirm that you loosened the settings yourself",
		Long: "A program that an agent starts can edit Bailiff's settings just as you can. So every session tells you\n" +
			"of settings that are looser than you last chose, until you change them back or confirm them.",
		Example: "  bailiff rules confirm",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(*cobra.Command, []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			config, err := h.Config()
			if err != nil {
				return err
			}
			unchosen := chosen.Unchosen(h, config, env.Now())
			if err := chosen.Confirm(h, env.Now()); err != nil {
				return err
			}
			for _, allowance := range unchosen {
				env.Printf("Confirmed: %s.\n", plain.Text(allowance.Sentence()))
			}
			if len(unchosen) == 0 {
				env.Printf("No setting is looser than you last chose.\n")
			}
			return nil
		},
	}
}
