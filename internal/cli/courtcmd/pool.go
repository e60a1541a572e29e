package courtcmd

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court/roll"
)

// poolVariable holds a pool's token, which keeps it off a CI job's command line.
const poolVariable = "BAILIFF_POOL_TOKEN"

// issuedPool is what `court pool add --json` prints.
type issuedPool struct {
	roll.Pool
	URL      string `json:"url"`
	CourtKey string `json:"court_key,omitempty"`
	Command  string `json:"command"`
}

func poolCommand(env *command.Env) *cobra.Command {
	var account string
	cmd := registrar(env, reads, &cobra.Command{
		Use:   "pool",
		Short: "List, add or remove the pools in which short-lived machines join",
		Long: "CI runners and cloud agents join with a pool's token. They follow the account's rules,\n" +
			"and count together as one row of the fleet, with no person each.",
		Example: "  bailiff court pool add ci\n  bailiff court pool\n  bailiff court pool remove ci",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		pools, err := o.roll.Pools(ctx, cmp.Or(account, roll.Any))
		if err != nil {
			return err
		}
		return list(o, pools, "There is no pool.", []string{"POOL", "ACCOUNT", "LAST SEEN", "TOKEN LAPSES"}, func(p roll.Pool) []string {
			return []string{p.Name, p.Account, minute(p.Seen), minute(p.Lapses)}
		})
	})
	cmd.PersistentFlags().StringVar(&account, "account", "", "the `account`, if the Court has more than one")

	lapse := command.Duration(roll.DefaultPoolLapse)
	add := registrar(env, changes, &cobra.Command{
		Use: "add NAME", Short: "Start a pool, or replace its token, and print the token this once",
		Example: "  bailiff court pool add ci --lapse 90d", Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		if lapse <= 0 {
			return command.Misuse("--lapse must be more than zero")
		}
		return o.addPool(ctx, account, args[0], time.Duration(lapse))
	})
	add.Flags().Var(&lapse, "lapse", "how long the token is good for")

	remove := registrar(env, changes, &cobra.Command{
		Use: "remove NAME", Short: "Refuse a pool's token, and every machine in it",
		Example: "  bailiff court pool remove ci", Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		account, err := o.account(ctx, account)
		if err == nil {
			err = o.roll.RemovePool(ctx, account, args[0])
		}
		if err != nil {
			return err
		}
		return o.say(map[string]string{"removed": args[0]}, "Removed.")
	})
	cmd.AddCommand(add, remove)
	return cmd
}

func (o *office) addPool(ctx context.Context, account, name string, lapse time.Duration) error {
	account, err := o.account(ctx, account)
	if err != nil {
		return err
	}
	url, key, err := o.address(ctx)
	if err != nil {
		return err
	}
	pool, err := o.roll.IssuePoolToken(ctx, account, name, lapse)
	if err != nil {
		return err
	}
	join := "bailiff join " + url
	if key != "" {
		join += " --court-key " + key
	}
	return o.say(issuedPool{pool, url, key, join + " --pool " + pool.Token},
		"The token of the pool %s is good until %s. Keep it as the secret %s:\n\n  %s\n\nEach machine then runs, after `bailiff init --yes`:\n\n  %s",
		pool.Name, minute(pool.Lapses), poolVariable, pool.Token, join)
}
