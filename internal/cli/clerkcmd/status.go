package clerkcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook/witnessed"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/setup"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
)

var errNoClerk = errors.New("no Clerk is installed, so mandates are self-issued: `bailiff clerk install` adds one")

func find(env *command.Env) (*witness.Clerk, error) {
	c, err := witness.Find(env.Home)
	if c == nil && err == nil {
		err = errNoClerk
	}
	return c, err
}

func statusCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what the Clerk sees now, and when anything was out of order",
		Long:    "It exits 1 unless a Clerk is running and finds the programs and hooks in order.",
		Example: "  bailiff clerk status",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c, err := find(env)
			if err != nil {
				return err
			}
			_ = setup.GrantClerk(c) // a failure shows as a file that the Clerk cannot read
			status, err := c.Look()
			if err != nil {
				return command.Hint(err, "`bailiff clerk install` starts it again")
			} else if !asJSON {
				return printStatus(env, c, status)
			}
			if err = env.JSON(map[string]any{"place": c.Place, "config": c.Config, "status": status}); err == nil && len(status.Faults) > 0 {
				return command.ErrFinding
			}
			return err
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func printStatus(env *command.Env, c *witness.Clerk, status *witness.Status) error {
	if len(status.Faults) == 0 {
		env.Printf("The Clerk is running, and finds the programs of release %s and the hooks in order.\n", status.Release)
	} else {
		env.Printf("The Clerk finds:\n  %s\n"+
			"`bailiff clerk repair` puts that back. If you upgraded Bailiff yourself, run `bailiff clerk install` instead.\n",
			strings.Join(status.Faults, "\n  "))
	}
	if len(status.History) > 0 {
		env.Printf("\nSince %s:\n", c.Since.Local().Format(time.DateOnly))
	}
	for _, change := range status.History {
		what := strings.Join(change.Faults, "; ")
		if what == "" {
			what = "all in order again"
		}
		env.Printf("  %s  %s\n", change.Time.Local().Format(time.DateTime), what)
	}
	if len(status.Faults) > 0 {
		return command.ErrFinding
	}
	return nil
}

// repair returns a line for each change, and fails if the Clerk is still not content.
func repair(ctx context.Context, env *command.Env, more ...launcher.Profile) (string, error) {
	c, err := find(env)
	if err != nil {
		return "", err
	}
	m, err := setup.Open(env.Home, env.Now())
	if err != nil {
		return "", err
	}
	plan, err := m.Repair(ctx, c, more...)
	var done strings.Builder
	for _, change := range plan {
		if change.Failed == "" {
			fmt.Fprintf(&done, "%s: %s\n", change.Path, change.What)
		}
	}
	if err != nil {
		return done.String(), err
	}
	status, err := c.Look()
	if err != nil {
		return done.String(), err
	} else if len(status.Faults) > 0 {
		return done.String(), fmt.Errorf("the operator has to mend this: %s", strings.Join(status.Faults, "; "))
	}
	return done.String() + "The Clerk finds the programs and hooks in order.", nil
}

const repairShort = "Put back the programs, hooks and read access that the Clerk expects"

func repairCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "repair",
		Short:   repairShort,
		Example: "  bailiff clerk repair",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done, err := repair(cmd.Context(), env)
			if done != "" {
				env.Printf("%s\n", strings.TrimSpace(done))
			}
			return err
		},
	}
}

func repairVerb(env *command.Env) command.Verb {
	return command.Verb{
		Command: &cobra.Command{Use: "repair", Short: repairShort, Example: "  bailiff agent repair", Args: cobra.NoArgs},
		Request: func([]string) (any, error) { return struct{}{}, nil },
		Carry: func(ctx context.Context, from command.Caller, _ json.RawMessage) (string, error) {
			if spec, dir := adapters.For(launcher.Name(from.ID.Launcher)), witnessed.Last(from.Session).Profile; spec != nil && dir != "" {
				return repair(ctx, env, spec.Profile(dir))
			}
			return repair(ctx, env)
		},
	}
}

func withdrawCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "withdraw",
		Short: "Take the Clerk off the joined Court's roll, before uninstalling it",
		Long: "The Court never takes its key again. If the Clerk was installed with --presence, it\n" +
			"signs this only while it can see that file.",
		Example: "  bailiff clerk withdraw && bailiff clerk uninstall",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := link.Open(env.Home)
			if err != nil {
				return err
			}
			defer l.Close()
			if l.Witness == nil {
				return errNoClerk
			} else if l.Joined() == nil {
				return errors.New("this machine has joined no Court, so there is nothing to withdraw from")
			}
			clerk, err := l.As(cmd.Context(), entry.Clerk)
			if err == nil {
				err = clerk.Do(cmd.Context(), http.MethodPost, courtapi.V1+"/agents/me/revoke", struct{}{}, nil)
			}
			if err == nil {
				env.Printf("%s is off the roll. Now run `bailiff clerk uninstall`.\n", clerk.Handle)
			}
			return err
		},
	}
}
