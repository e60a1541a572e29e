// Package judgecmd holds the `bailiff judge` commands.
package judgecmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge"
	"bailiff/internal/repo/judge/protocol"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	cmd := &cobra.Command{
		Use:     "judge",
		Short:   "Measure whether a change made an agent better",
		GroupID: command.Repository,
		Long: `Runs agents in a sandbox, scores them in a world, and signs the result.

An agent is "random" or "forager" (built in), a program file, a folder with an
agent.toml, or a shell command. A world is "survival" (built in), "tasks:FOLDER",
"crafter", or "exec:COMMAND".`,
		Example: `  bailiff judge fit                       # can this machine tell two agents apart?
  bailiff judge compare random forager    # is the second better than the first?
  bailiff judge compare --world tasks:./tasks ./agents/now ./agents/new`,
	}
	cmd.AddCommand(fitCommand(env), runCommand(env), compareCommand(env), showCommand(env), preflightCommand(env), sealCommand(env), agentCommand(env))
	return command.Area{Commands: []*cobra.Command{cmd}}
}

func agentCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:       "agent random|forager",
		Short:     "Be a built-in agent, on standard input and output",
		Example:   "  bailiff judge agent random",
		Hidden:    true,
		ValidArgs: []string{judge.Random, "forager"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			return protocol.ServeAgent(env.In, env.Out, judge.Builtin(args[0]))
		},
	}
}
