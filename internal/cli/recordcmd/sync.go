package recordcmd

import (
	"context"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook/undo"
	"bailiff/internal/overlap"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/retention"
	"bailiff/internal/team/clerk/update"
	"bailiff/internal/team/runner"
)

// afterDrain is what the background does once the record is sealed.
var afterDrain = []drain.Task{runner.Background, setup.SendSummary, update.Background, retention.Background, tidyOverlap, tendSaved}

func tendSaved(_ context.Context, l *link.Link, _ []home.SessionID) error {
	return undo.Background(l.Home, l.Now())
}

func tidyOverlap(_ context.Context, l *link.Link, _ []home.SessionID) error {
	return overlap.Tidy(l.Home, l.Now())
}

func syncCommand(env *command.Env) *cobra.Command {
	var background, asJSON bool
	cmd := &cobra.Command{
		Use:     "sync",
		Short:   "Seal the records that are waiting",
		GroupID: command.Record,
		Long: "Seal the records that are waiting, and send their hashes to the register.\n" +
			"The hook does this in the background, so you rarely need to.",
		Example: "  bailiff sync",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			sum, err := drain.Run(cmd.Context(), h, drain.Options{Background: background, Now: env.Now, Then: afterDrain})
			if asJSON {
				if err := env.JSON(sum); err != nil {
					return err
				}
			} else {
				env.Printf("Sealed %s and lodged %s.\n", plain.Count(sum.Sealed, "session"), plain.Count(sum.Lodged, "document"))
				for _, p := range sum.Parked {
					env.Printf("%s cannot be sealed: %s\n", p.Session, p.Reason)
				}
			}
			if sum.Notice != "" {
				env.Warnf("%s", sum.Notice)
			}
			forked := warnForks(env)
			switch {
			case err != nil && sum.Waiting > 0:
				return command.Hint(err, "nothing is lost: the outbox keeps %s for the next try", plain.Count(sum.Waiting, "session"))
			case err == nil && (forked || len(sum.Parked) > 0):
				return command.ErrFinding
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&background, "background", false, "do only what is due, and give way to a drain under way")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

// warnForks tells of any register that was rewritten or rolled back, and reports whether there is one.
func warnForks(env *command.Env) bool {
	forks, err := link.Forks(env.Home)
	if err != nil {
		env.Warnf("%v", err)
	}
	for _, fork := range forks {
		env.Warnf("%s", fork)
	}
	return err != nil || len(forks) > 0
}
