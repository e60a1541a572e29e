// Package rulescmd holds the commands about rules and holds: rules, explain, allow and pause.
package rulescmd

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/policy/book"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	return command.Area{Commands: []*cobra.Command{rulesCommand(env), explainCommand(env), allowCommand(env), pauseCommand(env)}}
}

// here returns the site of a session that would start in the current folder, and that folder.
func here(env *command.Env) (book.Site, string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return book.Site{}, "", fmt.Errorf("finding the current folder: %w", err)
	}
	return book.SiteOf(env.Home, dir), dir, nil
}
