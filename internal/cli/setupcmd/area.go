// Package setupcmd holds the commands that install Bailiff, check it and remove it.
package setupcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/setup"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	return command.Area{Commands: []*cobra.Command{
		initCommand(env), statusCommand(env), doctorCommand(env), uninstallCommand(env), firstUseCommand(env),
	}}
}

// installed looks at a machine that must have an install.
func installed(env *command.Env) (*setup.Machine, error) {
	h, err := env.Installed()
	if err != nil {
		return nil, err
	}
	return setup.Open(h, env.Now())
}

// printPlan lists changes, one to a line.
func printPlan(env *command.Env, m *setup.Machine, plan setup.Plan) {
	var rows [][]string
	for _, c := range plan {
		if c.Failed != "" {
			c.What = "left as it is: " + c.Failed
		}
		rows = append(rows, []string{"", m.Short(c.Path), c.What})
	}
	env.Table(rows)
}
