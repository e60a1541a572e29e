package clerkcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session/witness"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/service"
	"bailiff/internal/team/clerk/daemon"
)

// whose names the install that an administrator's command is about.
type whose struct{ operator, user string }

func (w *whose) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&w.operator, "operator", "", "the `account` whose agents are witnessed; by default, the one that ran sudo")
	cmd.Flags().StringVar(&w.user, "home", "", "that account's home `folder`, if it is not the usual one")
}

func (w *whose) find() (account *user.User, h home.Home, err error) {
	if name := cmp.Or(w.operator, os.Getenv("SUDO_USER")); name != "" {
		account, err = user.Lookup(name)
	} else {
		account, err = user.Current()
	}
	// An account from a directory service is not in /etc/passwd, which is all that this program reads.
	if err != nil && w.operator == "" && w.user != "" && os.Getenv("SUDO_UID") != "" {
		account, err = &user.User{Uid: os.Getenv("SUDO_UID"), Username: os.Getenv("SUDO_USER")}, nil
	}
	if err != nil {
		return nil, "", command.Hint(err, "run this as the operator, without sudo, and it calls sudo itself")
	} else if account.Uid == "0" {
		return nil, "", command.Misuse("nothing can be kept from an agent that runs as root: name an ordinary account with --operator")
	}
	dir, err := filepath.Abs(cmp.Or(w.user, account.HomeDir))
	return account, home.Home(filepath.Join(dir, home.Folder)), err
}

// elevate runs the command again through sudo, and ends as that does.
func elevate(ctx context.Context, env *command.Env, args ...string) error {
	err := setup.Elevate(ctx, env.Home, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &command.ExitError{Status: max(exit.ExitCode(), command.ExitFailure)}
	}
	return err
}

func installCommand(env *command.Env) *cobra.Command {
	var w whose
	var presence string
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the Clerk, or bring it up to date",
		Long: "Makes a system account, a root-owned copy of the programs, a key that only that\n" +
			"account can read, and a service. It asks for your password once, through sudo.\n" +
			"Run it again at any time, and after upgrading Bailiff yourself: the key is kept.\n" +
			"It exits 5 if you have to start the Clerk yourself.",
		Example: "  bailiff clerk install\n  bailiff clerk install --presence /media/stick/presence.txt",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if presence != "" {
				if presence, err = filepath.Abs(presence); err != nil {
					return err
				}
			}
			again, changed := []string{"clerk", "install"}, cmd.Flags().Changed("presence")
			if changed {
				again = append(again, "--presence="+presence)
			}
			if !daemon.Administrator() {
				if _, err := env.Installed(); err != nil {
					return err
				}
				return elevate(cmd.Context(), env, again...)
			}
			operator, h, err := w.find()
			if err != nil {
				return err
			}
			m, err := setup.Open(h, env.Now())
			if err != nil {
				return err
			}
			config, err := m.ClerkConfig(operator)
			if err != nil {
				return err
			} else if changed {
				config.Presence = presence
			}
			return install(cmd.Context(), env, config)
		},
	}
	w.flags(cmd)
	cmd.Flags().StringVar(&presence, "presence", "", "withdraw the Clerk's enrolment only while this `file` exists, as on a drive that you plug in")
	return cmd
}

func install(ctx context.Context, env *command.Env, config witness.Config) error {
	manager := service.System()
	c, err := daemon.Install(ctx, config, manager)
	if err != nil {
		return command.Hint(err, "mend that and run this again, which goes on from where it stopped")
	}
	env.Printf("The Clerk is installed in %s, and runs as %s.\n", c.Place, c.Account)
	if c.ReleaseKey != "" {
		env.Printf("It will follow updates signed by this key, so check that it is your team's:\n  %s\n", c.ReleaseKey)
	}
	if !manager.Managed {
		env.Printf("\nLeft for you:\n  There is no service manager here. Start it, or start it again, as root:\n  %s clerk serve --place %s\n",
			plain.ShellWord(c.Bin(home.Program)), plain.ShellWord(string(c.Place)))
		return &command.ExitError{Status: command.ExitOperator}
	}
	status, err := daemon.Await(ctx, c)
	if err != nil {
		return command.Hint(err, "see the log of the service %s", c.Name())
	}
	return printStatus(env, c, status)
}

func uninstallCommand(env *command.Env) *cobra.Command {
	var w whose
	var yes bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the Clerk's service, account, key and access rights",
		Long: "Your records stay, and later mandates are self-issued. On a joined machine, run\n" +
			"`bailiff clerk withdraw` first, or the Court will not count a Clerk that you install later.",
		Example: "  bailiff clerk uninstall",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			h := env.Home
			if daemon.Administrator() {
				if _, h, err = w.find(); err != nil {
					return err
				}
			}
			place := witness.PlaceOf(h)
			if _, err := os.Stat(string(place)); errors.Is(err, os.ErrNotExist) {
				env.Printf("No Clerk is installed.\n")
				return nil
			}
			if !yes {
				yes, err = env.Confirm("Delete the Clerk's key, and its own seals of your records? This cannot be undone.", false)
				if !yes {
					return cmp.Or(err, errors.New("nothing was changed"))
				}
			}
			if !daemon.Administrator() {
				return elevate(cmd.Context(), env, "clerk", "uninstall", "--yes")
			} else if err := daemon.Uninstall(cmd.Context(), place, service.System()); err != nil {
				return err
			}
			env.Warnf("The Clerk is removed.") // `bailiff uninstall --json` owns standard output
			return nil
		},
	}
	w.flags(cmd)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func serveCommand(env *command.Env) *cobra.Command {
	var w whose
	var place string
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the Clerk in the foreground, where there is no service manager",
		Long:    "Started as root, it goes on as the Clerk's own account. It logs to standard error.",
		Example: "  sudo bailiff clerk serve",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if place == "" {
				_, h, err := w.find()
				if err != nil {
					return err
				}
				place = string(witness.PlaceOf(h))
			}
			c, err := witness.Place(place).Open()
			if err != nil {
				return command.Hint(err, "run `bailiff clerk install` first")
			}
			return daemon.Run(cmd.Context(), c, slog.New(slog.NewTextHandler(env.Err, nil)),
				func() { env.Printf("The Clerk is listening on %s\n", c.Address()) })
		},
	}
	w.flags(cmd)
	cmd.Flags().StringVar(&place, "place", "", "the Clerk's `folder`, in place of --operator and --home")
	return cmd
}

// accessCommand is the part of install and uninstall that runs as the operator.
func accessCommand(env *command.Env) *cobra.Command {
	var place string
	cmd := &cobra.Command{
		Use:       "access grant|revoke",
		Hidden:    true,
		ValidArgs: []string{"grant", "revoke"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		PreRunE:   command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := witness.Place(place).Open()
			if err != nil {
				return fmt.Errorf("--place: %w", err)
			} else if args[0] == "grant" {
				return setup.GrantClerk(c)
			}
			m, err := setup.Open(c.Home, env.Now())
			if err != nil {
				return err
			}
			return m.RevokeClerk(c)
		},
	}
	cmd.Flags().StringVar(&place, "place", "", "the Clerk's `folder`")
	return cmd
}
