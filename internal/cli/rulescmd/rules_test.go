package rulescmd_test

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bailiff/internal/cli"
	"bailiff/internal/cli/command"
	"bailiff/internal/policy"
	"bailiff/internal/testkit"
)

func TestScripts(t *testing.T) { testkit.Scripts(t) }

// A command that refuses an agent by its environment is held by the gate too, since an agent can clear its environment.
func TestTheGateHoldsEveryOperatorCommand(t *testing.T) {
	t.Setenv("CLAUDECODE", "1")
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		args := strings.Fields(cmd.CommandPath())[1:]
		if cmd.PreRunE != nil && !policy.OperatorOnly(args) {
			if err := cmd.PreRunE(cmd, nil); err != nil && strings.Contains(err.Error(), "is for the user") {
				t.Errorf("add %q to operatorCommands in package verdict", strings.Join(args, " "))
			}
		}
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	walk(cli.Root(new(command.Env)))
}
