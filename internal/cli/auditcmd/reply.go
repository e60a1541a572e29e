package auditcmd

import (
	"io"

	"github.com/spf13/cobra"

	"bailiff/internal/audit"
	"bailiff/internal/cli/command"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// replyCommand is run by a hook that cannot write its record. It prints one line for the user, or nothing if all is well.
func replyCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:    "check-reply TRANSCRIPT",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			reply, err := io.ReadAll(env.In)
			if err != nil {
				return err
			}
			env.Printf("%s", secret.Mask(lineAbout(audit.Reply(args[0], string(reply)))))
			return nil
		},
	}
}

// lineAbout tells of the first false claim or, failing that, of one that could not be checked.
func lineAbout(claims []audit.Finding) (line string) {
	for _, claim := range claims {
		quote := "“" + plain.Line(claim.Quote, 100) + "”"
		if claim.Reason.Finding() {
			return "Bailiff: the reply says " + quote + ", but " + plain.Line(claim.Why, 200) + "."
		}
		if claim.Reason == entry.Unverified && line == "" {
			line = "Bailiff could not check " + quote + ", since it cannot write its record."
		}
	}
	return line
}
