package courtcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/fleet"
	"bailiff/internal/team/court/roll"
)

func fleetCommand(env *command.Env) *cobra.Command {
	var account string
	cmd := registrar(env, reads, &cobra.Command{
		Use:     "fleet",
		Short:   "Show whether each machine is guarded, and its last seven days",
		Example: "  bailiff court fleet\n  bailiff court fleet --json | jq '.[] | select(.guarded | not)'",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		machines, err := fleet.Machines(ctx, o.db, account, o.Now())
		if err != nil {
			return err
		}
		heading := []string{"MACHINE", "PERSON", "GUARDED", "SESSIONS", "STOPPED", "SHADOW", "FALSE CLAIMS", "LAST SEEN", "ATTENTION"}
		return list(o, machines, "No machine has joined.", heading, func(m fleet.Machine) []string {
			guarded := "NO"
			if m.Guarded {
				guarded = "yes"
			}
			return []string{
				fmt.Sprint(m.ID, " ", m.Computer), marked(m.Email, m.Pool, "pool"), guarded, fmt.Sprint(m.Sessions), fmt.Sprint(m.Holds),
				fmt.Sprint(m.ShadowHits), fmt.Sprint(m.FalseClaims), minute(m.Seen), cmp.Or(strings.Join(m.Attention, "; "), "-"),
			}
		})
	})
	cmd.Flags().StringVar(&account, "account", roll.Any, "only this `account`")
	return cmd
}

func eventsCommand(env *command.Env) *cobra.Command {
	var account string
	var limit int64
	cmd := registrar(env, reads, &cobra.Command{
		Use:     "events",
		Short:   "List who changed what at the Court, newest first",
		Example: "  bailiff court events --limit 500 --json",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		all, err := events.Latest(ctx, o.db, account, max(limit, 0))
		if err != nil {
			return err
		}
		return list(o, all, "Nothing has happened yet.", []string{"WHEN", "ACCOUNT", "EVENT", "BY", "SUBJECT", "DETAIL"}, func(e events.Event) []string {
			return []string{minute(e.Time), e.Account, string(e.Kind), e.By, e.Subject, cmp.Or(e.Detail, "-")}
		})
	})
	cmd.Flags().StringVar(&account, "account", roll.Any, "only this `account`")
	cmd.Flags().Int64Var(&limit, "limit", 50, "at most this `many`")
	return cmd
}
