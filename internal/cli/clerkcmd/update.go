package clerkcmd

import (
	"errors"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/notekey"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/update"
	"bailiff/internal/team/release"
	"bailiff/record"
)

func versionCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print this program's version",
		GroupID: command.Managing,
		Example: "  bailiff version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return env.JSON(map[string]any{
					"version": release.Version, "platform": release.Platform, "go": runtime.Version(), "mandate": mandate.Version, "record": record.Version,
				})
			}
			env.Printf("bailiff %s (%s, %s)\n", release.Version, release.Platform, runtime.Version())
			return nil
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

type updateRun struct {
	*command.Env
	trust       string
	check, json bool
}

func updateCommand(env *command.Env) *cobra.Command {
	r := &updateRun{Env: env}
	cmd := &cobra.Command{
		Use:     "update",
		Short:   "Adopt the release that your team's Court publishes",
		GroupID: command.Team,
		Long: "Only a release signed by the key that you trust is adopted, and never an older one.\n" +
			"Once you trust a key, the background does this every hour.",
		Example: "  bailiff update --trust 'bailiff-release+1a2b3c4d+AZ…'\n  bailiff update --check",
		Args:    cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if r.check {
				return nil
			}
			return command.OperatorOnly(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd) },
	}
	cmd.Flags().StringVar(&r.trust, "trust", "", "from now on, adopt what this public release `key` signs")
	cmd.Flags().BoolVar(&r.check, "check", false, "only say whether there is one")
	command.JSONFlag(cmd, &r.json)
	cmd.MarkFlagsMutuallyExclusive("trust", "check")
	return cmd
}

func (r *updateRun) run(cmd *cobra.Command) error {
	l, err := link.Open(r.Home)
	if err != nil {
		return err
	}
	defer l.Close()
	if !r.check {
		unlock, err := r.Home.Lock(10 * time.Minute)
		if err != nil {
			return err
		}
		defer func() {
			unlock()
			_ = r.Home.Wake() // a hook that met the lock started no drain; the outbox keeps its work
		}()
	}
	if cmd.Flags().Changed("trust") {
		if err := release.CheckKey(strings.TrimSpace(r.trust)); err != nil {
			return command.Misuse("--trust: %w", err)
		} else if err := update.Trust(r.Home, strings.TrimSpace(r.trust)); err != nil {
			return err
		}
	}
	result, err := update.Run(cmd.Context(), l, update.Options{CheckOnly: r.check})
	switch {
	case errors.Is(err, update.ErrNoKey):
		return command.Hint(err, "ask whoever signs your team's releases for the public key, and pass it as --trust")
	case errors.Is(err, update.ErrNotJoined):
		return command.Hint(err, "to upgrade by hand, install the new programs and run `bailiff init`")
	case err != nil:
		return command.Hint(err, "release %s goes on as it was", result.Installed)
	case r.json:
		return r.JSON(result)
	}
	r.Printf("%s\n", map[string]string{
		update.Current:   "Release " + result.Installed + " is current.",
		update.Available: "Release " + result.Offered + " is available. `bailiff update` adopts it.",
		update.Adopted:   "Adopted release " + result.Installed + ". The earlier programs are in " + r.Home.Path(update.PreviousDir) + ".",
		update.Older:     "The Court offers " + result.Offered + ", which is older. Staying on " + result.Installed + ".",
		update.None:      "The Court publishes no release for " + release.Platform + ".",
	}[result.Outcome])
	return nil
}

func releaseCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	var keyFile, version string
	key := &cobra.Command{
		Use:     "key FILE",
		Short:   "Make a release key if FILE has none, and print its public half",
		Example: "  bailiff release key /media/stick/release.key",
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := notekey.Ensure(args[0], release.KeyName)
			if err != nil {
				return err
			} else if asJSON {
				return env.JSON(map[string]string{"release_key": key.Public})
			}
			env.Printf("%s\n", key.Public)
			return nil
		},
	}
	sign := &cobra.Command{
		Use:     "sign FOLDER",
		Short:   "Write the signed manifest of a release",
		Long:    "FOLDER holds a folder for each platform, such as linux-amd64, with both programs in it.",
		Example: "  bailiff release sign release-1.2.0 --key /media/stick/release.key --version 1.2.0",
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := notekey.Load(keyFile)
			if err != nil {
				return err
			}
			m, err := release.SignFolder(args[0], version, key)
			if err != nil {
				return err
			} else if asJSON {
				return env.JSON(m)
			}
			env.Printf("Signed release %s, with %s. Take the folder to the server, and run `bailiff court publish`.\n",
				m.Version, plain.Count(len(m.Files), "file"))
			return nil
		},
	}
	sign.Flags().StringVar(&keyFile, "key", "", "the release key's `file`")
	sign.Flags().StringVar(&version, "version", release.Version, "the release's `version`")
	_ = sign.MarkFlagRequired("key") // the flag exists
	command.JSONFlag(key, &asJSON)
	command.JSONFlag(sign, &asJSON)
	cmd := &cobra.Command{
		Use:     "release",
		Short:   "Sign a release for your team's machines",
		GroupID: command.Team,
		Long:    "Run these away from the server. They need no install and no network.",
		Example: "  bailiff release key release.key\n  bailiff release sign release-1.2.0 --key release.key --version 1.2.0",
	}
	cmd.AddCommand(key, sign)
	return cmd
}
