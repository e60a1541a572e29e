package assizecmd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/plain"
)

func ledgerCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "ledger", GroupID: command.Repository, Short: "Keep a signed log of instructions, forecasts and reviews",
		Example: "  bailiff ledger init\n  bailiff ledger forecast 0.8 'The migration needs no downtime'\n  bailiff ledger gate --trunk origin/main",
	}
	for _, sub := range []func(*command.Env) *cobra.Command{
		ledgerInitCommand, keyCommand, verifyCommand, logCommand, gateCommand,
		wishCommand, draftCommand, instructCommand, declineCommand, withdrawCommand,
		forecastCommand, resolveCommand, settleCommand, forecastsCommand, scoresCommand,
		submitCommand, reviewCommand, approveCommand, repairCommand, amendCommand,
	} {
		cmd.AddCommand(sub(env))
	}
	return cmd
}

// principalFlag adds --principal, and returns a function that gives it or its default.
func principalFlag(cmd *cobra.Command) func(*repo.Repo) string {
	name := cmd.Flags().String("principal", "", "your `NAME` in the ledger (by default git's user.email)")
	return func(r *repo.Repo) string {
		email, _ := r.Git("config", "user.email") // it may be unset
		email = strings.ToLower(email)
		if !ledger.IsName(email) {
			email = ledger.Operator
		}
		return cmp.Or(strings.ToLower(*name), email)
	}
}

func ledgerInitCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "init", Short: "Start a ledger, with you as its operator",
		Example: "  bailiff ledger init && git add .assize && git commit -m 'Keep a ledger'",
		Args:    cobra.NoArgs, PreRunE: command.OperatorOnly,
	}
	principal := principalFlag(cmd)
	return inRepo(cmd, func(r *repo.Repo, _ []string) error {
		ring := ledger.KeyringOf(env.Home)
		if _, err := ledger.Init(r.Root, ring, principal(r), env.Now()); err != nil {
			return err
		}
		env.Printf("Started the ledger in %s: commit it to trunk.\nIts private keys are in %s. Back them up: nothing can replace the operator's.\n",
			ledger.Dir, ring[0])
		return nil
	})
}

func verifyCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "verify [FOLDER]", Short: "Check every entry's form, place, signature and references", Example: "  bailiff ledger verify --json",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				r, err := repo.Open(cmd.Context(), ".")
				if err != nil {
					return err
				}
				args = []string{filepath.Join(r.Root, ledger.Dir)}
			}
			files, err := ledger.ReadFolder(args[0])
			if errors.Is(err, fs.ErrNotExist) {
				return command.Misuse("there is no ledger at %s", args[0])
			} else if err != nil {
				return misconfigured(err)
			}
			l, err := ledger.Check(files)
			switch failure, failed := errors.AsType[*ledger.Failure](err); {
			case asJSON && failed:
				return cmp.Or(env.JSON(ledger.Result{Failure: failure}), command.ErrFinding)
			case asJSON:
				return env.JSON(ledger.Result{OK: true, Entries: len(l.Entries)})
			case failed:
				env.Printf("The ledger does not verify: %v\n", failure)
				return command.ErrFinding
			}
			env.Printf("The ledger verifies. Entries: %d. Head: %s\n", len(l.Entries), l.Head())
			return nil
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func logCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "log", Short: "List the entries, oldest first", Example: "  bailiff ledger log --kind instruction,review"}
	kinds := cmd.Flags().StringSlice("kind", nil, "only entries of these `KINDS`")
	return reading(env, cmd, func(d *docket.Docket) ([]*ledger.Entry, error) {
		for _, kind := range *kinds {
			if kind != "genesis" && !slices.Contains(ledger.Powers(), kind) {
				return nil, command.Misuse("%q is not a kind of entry: they are %s", kind, strings.Join(ledger.Powers(), ", "))
			}
		}
		unwanted := func(e *ledger.Entry) bool { return len(*kinds) > 0 && !slices.Contains(*kinds, e.Kind) }
		return slices.DeleteFunc(slices.Clone(d.Ledger.Entries), unwanted), nil
	}, func(entries []*ledger.Entry) {
		var rows [][]string
		for _, e := range entries {
			rows = append(rows, []string{e.ID(), e.Time.Local().Format(time.DateTime), e.By, e.Kind, plain.Line(e.Summary(), 140)})
		}
		env.Table(rows)
	})
}

func keyCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "key", Short: "Declare, list and revoke keys", Example: "  bailiff ledger key add counsel --role adviser"}
	cmd.AddCommand(keyAddCommand(env), keyListCommand(env), keyNewCommand(env), signing(env, &cobra.Command{
		Use: "revoke KEY", Short: "Take away all of a key's powers; what it has signed stands", Example: "  bailiff ledger key revoke counsel",
		Args: cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}, func(d *desk) (ledger.Body, error) {
		key, ok := d.Ledger.Key(d.args[0])
		key.Powers = nil
		if !ok {
			return nil, fmt.Errorf("the ledger declares no key %q", d.args[0])
		}
		return key, nil
	}))
	return cmd
}

func keyAddCommand(env *command.Env) *cobra.Command {
	var key ledger.Declaration
	cmd := &cobra.Command{
		Use: "add KEY", Short: "Declare a key, or change its powers",
		Long:    "Makes the key on this machine, unless it is declared already or --pubkey gives someone else's. Commit the result to trunk.",
		Example: "  bailiff ledger key add counsel --role adviser\n  bailiff ledger key add bo --role member --principal bo@example.com --pubkey HEX",
		Args:    cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}
	role := cmd.Flags().String("role", ledger.Adviser, "adviser, member or operator")
	cmd.Flags().StringSliceVar(&key.Powers, "powers", nil, "the `KINDS` of entry that it may sign, in place of a role")
	cmd.Flags().StringVar(&key.Principal, "principal", "", "who holds it (by default the key's own `NAME`)")
	cmd.Flags().StringVar(&key.Pubkey, "pubkey", "", "the public key that its holder made with 'bailiff ledger key new'")
	cmd.MarkFlagsMutuallyExclusive("role", "powers")
	return signing(env, cmd, func(d *desk) (_ ledger.Body, err error) {
		old, _ := d.Ledger.Key(d.args[0])
		key.ID, key.Principal = d.args[0], cmp.Or(strings.ToLower(key.Principal), old.Principal, d.args[0])
		if key.Powers == nil {
			key.Powers = ledger.RolePowers(*role)
		}
		key.Powers = slices.Compact(slices.Sorted(slices.Values(key.Powers)))
		switch {
		case !ledger.IsName(key.ID) || !ledger.IsName(key.Principal):
			return nil, command.Misuse("a name is up to 64 lower-case letters, digits and . _ @ -, and starts with a letter or digit")
		case len(key.Powers) == 0:
			return nil, command.Misuse("%q is not a role: use adviser, member or operator", *role)
		case slices.ContainsFunc(key.Powers, func(p string) bool { return !slices.Contains(ledger.Powers(), p) }):
			return nil, command.Misuse("the powers are %s", strings.Join(ledger.Powers(), ", "))
		case key.Pubkey == "" && len(old.Powers) > 0:
			key.Pubkey = old.Pubkey
		case key.Pubkey == "": // a revoked key never gets its old secret back
			key.Pubkey, err = ledger.KeyringOf(env.Home).Generate()
		}
		return key, err
	})
}

func keyNewCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "new", Short: "Make a key on this machine, and print the public half for the operator",
		Example: "  bailiff ledger key new", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			pubkey, err := ledger.KeyringOf(env.Home).Generate()
			if err == nil {
				env.Printf("%s\n", pubkey)
			}
			return err
		},
	}
}

func keyListCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys and their powers", Example: "  bailiff ledger key list"}
	return reading(env, cmd, func(d *docket.Docket) ([]ledger.Declaration, error) { return d.Ledger.Keys(), nil }, func(keys []ledger.Declaration) {
		rows := [][]string{{"KEY", "PRINCIPAL", "HERE", "POWERS"}}
		for _, key := range keys {
			powers := cmp.Or(strings.Join(key.Powers, " "), "none: revoked")
			if slices.Equal(key.Powers, ledger.Powers()) {
				powers = "all"
			}
			here := "no"
			if ledger.KeyringOf(env.Home).Holds(key) {
				here = "yes"
			}
			rows = append(rows, []string{key.ID, key.Principal, here, powers})
		}
		env.Table(rows)
	})
}
