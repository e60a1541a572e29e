package courtcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/releases"
)

func publishCommand(env *command.Env) *cobra.Command {
	var key string
	cmd := registrar(env, changes, &cobra.Command{
		Use:   "publish FOLDER",
		Short: "Serve a signed release to the team's machines",
		Long: "FOLDER is one that `bailiff release sign` has signed. Machines that trust its key\n" +
			"adopt it within the hour. Only the public key is needed here.",
		Example: "  bailiff court publish release-1.2.0 --release-key 'bailiff-release+1a2b3c4d+AZ…'",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		p, err := releases.Publish(ctx, o.db, args[0], strings.TrimSpace(key))
		if err != nil {
			return err
		}
		return o.say(p, "Published release %s, with %s.", p.Version, plain.Count(len(p.Files), "file"))
	})
	cmd.Flags().StringVar(&key, "release-key", "", "the public release `key`; by default, the last release's")
	return cmd
}

func unwitnessedCommand(env *command.Env) *cobra.Command {
	return registrar(env, reads, &cobra.Command{
		Use:     "unwitnessed",
		Short:   "List the sessions that no Clerk witnessed, newest first",
		Example: "  bailiff court unwitnessed",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		all, err := court.Unwitnessed(ctx, o.db, 0)
		if err != nil {
			return err
		}
		return list(o, all, "Every sealed session was witnessed.", []string{"SEALED", "AGENT", "SESSION"},
			func(u court.Unattested) []string { return []string{minute(u.Sealed), u.Agent, u.Session} })
	})
}
