package courtcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
)

func keyCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Rotate the key that the Court signs with",
		Long: "After `rotate`, the old key and the new one both sign, and machines take up the new one by\n" +
			"themselves. `retire` then ends the old one. Old receipts verify for good. The server can be running.",
		Example: "  bailiff court key rotate\n  bailiff court key retire",
	}
	cmd.AddCommand(
		keyStep(env, "rotate", "Give the Court a new key, which signs beside the old", func(ctx context.Context, o *office, c *court.Court) error {
			key, err := c.RotateKey(ctx)
			if err != nil {
				return err
			}
			next := "Take a new backup, and then run `bailiff court key retire`."
			if c.KeyFile != "" {
				next = "Give every replica the new " + c.KeyFile + " now. " + next
			}
			return o.say(map[string]string{"key": key}, "The Court's key is now\n\n  %s\n\n%s", key, next)
		}),
		keyStep(env, "retire", "Stop the earlier keys from signing, and erase them", func(ctx context.Context, o *office, c *court.Court) error {
			retired, err := c.RetireKeys(ctx)
			if err != nil {
				return err
			}
			return o.say(map[string]int64{"retired": retired}, "Retired %s. The Court signs with %s alone.", plain.Count(retired, "key"), c.PublicKey())
		}))
	return cmd
}

// keyStep is a Registrar's command that needs the private key too.
func keyStep(env *command.Env, name, short string, run func(context.Context, *office, *court.Court) error) *cobra.Command {
	var keyFile string
	cmd := &cobra.Command{Use: name, Short: short, Example: "  bailiff court key " + name, Args: cobra.NoArgs}
	setting(cmd, &keyFile, "key", "BAILIFF_COURT_KEY", "the `file` of the Court's keys, if it is served with one")
	return registrar(env, changes, cmd, func(ctx context.Context, o *office, _ []string) error {
		source, err := o.source(false)
		if err != nil {
			return err
		}
		c, err := court.Open(ctx, court.Options{Database: source, KeyFile: keyFile, Modules: modules.All(), Now: o.Now})
		if err != nil {
			return err
		}
		return errors.Join(run(ctx, o, c), c.Close())
	})
}
