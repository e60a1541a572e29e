// Package judgecmd holds commands.
package judgecmd

import "bailiff/internal/cli/command"

// Area returns this package's commands.
func Area(*command.Env) command.Area { return command.Area{} }
