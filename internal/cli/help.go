package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

const opening = `Bailiff saves what your coding agents would destroy, asks before what cannot be brought back,
and checks what they claim.
`

const closing = `
"bailiff COMMAND --help" explains one command.
"bailiff help all" lists the rest: pausing and removing Bailiff, proofs, teams and repositories.
`

// addHelp keeps the first help to the commands that one person needs, and puts the others behind `help all`.
func addHelp(root *cobra.Command) {
	for _, group := range []string{
		command.Everyday, command.Managing, command.Record, command.Agent, command.Accountability, command.Team, command.Repository,
	} {
		root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
	}
	root.SetHelpCommandGroupID(command.Managing)
	root.SetCompletionCommandGroupID(command.Managing)

	all := &cobra.Command{Use: "all", Hidden: true}
	root.AddCommand(all)
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		switch cmd {
		case root:
			printEveryday(cmd.OutOrStdout(), root)
		case all:
			usual(root, args)
		default:
			usual(cmd, args)
		}
	})
}

func printEveryday(out io.Writer, root *cobra.Command) {
	_, _ = fmt.Fprintf(out, "%s\nUsage:\n  bailiff COMMAND\n\nStart with:\n%s\n\nCommands:\n", opening, root.Example)
	for _, cmd := range root.Commands() {
		if cmd.GroupID == command.Everyday {
			_, _ = fmt.Fprintf(out, "  %-8s %s\n", cmd.Name(), cmd.Short)
		}
	}
	_, _ = fmt.Fprint(out, closing)
}
