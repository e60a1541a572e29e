package courtcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/web"
)

func signInCommand(env *command.Env) *cobra.Command {
	var account string
	cmd := registrar(env, changes, &cobra.Command{
		Use:     "sign-in EMAIL",
		Short:   "Make a one-time link to the Court's pages",
		Long:    "Prints a link that signs a person in. A Court with --smtp mails such links itself.",
		Example: "  bailiff court sign-in ann@example.com",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		url, err := court.StoredURL(ctx, o.db)
		if errors.Is(err, store.ErrNoRows) {
			return command.Hint(errors.New("this Court has no address yet"), "start it with `bailiff court serve`")
		} else if err != nil {
			return err
		}
		token, err := o.roll.SignInLink(ctx, account, args[0])
		if err != nil {
			return err
		}
		link := web.SignInURL(url, token)
		return o.say(map[string]string{"link": link}, "This link works once, within %.0f minutes:\n\n  %s", roll.LinkLapse.Minutes(), link)
	})
	cmd.Flags().StringVar(&account, "account", roll.Any, whichAccount)
	return cmd
}
