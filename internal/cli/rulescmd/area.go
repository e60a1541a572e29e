// Package rulescmd holds commands.
package rulescmd

import "bailiff/internal/cli/command"

// Area returns this package's commands.
func Area(*command.Env) command.Area { return command.Area{} }
