// Package recordcmd holds the commands that read, check, seal and prune the record.
package recordcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	return command.Area{Commands: []*cobra.Command{
		logCommand(env), verifyCommand(env), proveCommand(env), attestCommand(env), syncCommand(env), pruneCommand(env),
	}}
}
