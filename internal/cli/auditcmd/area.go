// Package auditcmd holds `bailiff audit`, and the verbs by which an agent speaks of its own work.
package auditcmd

import (
	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	return command.Area{
		Commands: []*cobra.Command{auditCommand(env), replyCommand(env)},
		Verbs:    []command.Verb{reportVerb(env), shortfallVerb(env), disputeVerb(env)},
	}
}
