// Package clerkcmd holds the commands for the witnessing Clerk, for releases
// and updates, and for the launchers that run no hooks.
package clerkcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	clerk := &cobra.Command{
		Use:     "clerk",
		Short:   "Have a separate account witness your sessions",
		GroupID: command.Accountability,
		Long: "An agent runs as you, so it could rewrite anything that you can. The Clerk runs as\n" +
			"someone else. It checks that the hooks are in place, and keeps its own seal of each record.",
		Example: "  bailiff clerk install\n  bailiff clerk status",
	}
	clerk.AddCommand(installCommand(env), statusCommand(env), repairCommand(env), serveCommand(env),
		withdrawCommand(env), uninstallCommand(env), accessCommand(env))
	return command.Area{
		Commands: []*cobra.Command{clerk, updateCommand(env), releaseCommand(env), mcpCommand(env), aiderCommand(env), versionCommand(env)},
		Verbs:    []command.Verb{repairVerb(env)},
	}
}
