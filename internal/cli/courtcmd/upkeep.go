package courtcmd

import (
	"context"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
)

func checkCommand(env *command.Env) *cobra.Command {
	return registrar(env, reads, &cobra.Command{
		Use:   "check",
		Short: "Hash the whole register again, and list the chains that were rewritten",
		Long: "Exits 1 if the register does not match its signed checkpoint, or if any machine\n" +
			"offered a checkpoint that contradicts one it lodged before, and has not acknowledged it.",
		Example: "  bailiff court check",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		entries, err := court.Audit(ctx, o.db)
		if err != nil {
			return err
		}
		machines, err := o.roll.Machines(ctx, roll.Any)
		if err != nil {
			return err
		}
		byID := map[int64]roll.Machine{}
		for _, m := range machines {
			byID[m.ID] = m
		}
		conflicts, err := register.Conflicts(ctx, o.db, 0)
		if err != nil {
			return err
		}
		err = o.say(map[string]any{"entries": entries, "conflicts": conflicts}, "The register matches its checkpoint, at size %d.", entries)
		for _, c := range conflicts {
			what := "offered a rewritten chain for " + c.Ref
			if c.Replaced != "" {
				what = "replaced the seal of " + c.Ref + ", saying that it was " + c.Replaced
			}
			o.Warnf("%s: %s, on %s, %s.", minute(c.Time), byID[c.Machine].Email, byID[c.Machine].Computer, what)
		}
		if err == nil && len(register.Unexplained(conflicts)) > 0 {
			return command.ErrFinding
		}
		return err
	})
}

// copied is what `court backup --json` and `court restore --json` print.
type copied struct {
	File    string `json:"file"`
	Entries int64  `json:"entries"`
}

func backupCommand(env *command.Env) *cobra.Command {
	return registrar(env, changes, &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the Court, while it runs, to a new file",
		Long: "The file is the same for SQLite and PostgreSQL, and restores into either. Keep it\n" +
			"private: it holds the Court's signing key, unless the Court is served with --key.",
		Example: "  bailiff court backup court-monday.db",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		entries, err := court.Backup(ctx, o.db, args[0], modules.All())
		if err != nil {
			return err
		}
		return o.say(copied{args[0], entries}, "Wrote %s, with the register at size %d.", args[0], entries)
	})
}

func restoreCommand(env *command.Env) *cobra.Command {
	return registrar(env, founds, &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a new, empty database from a backup",
		Long: "A machine that was given a receipt after the backup was made will report that the\n" +
			"register was rolled back, lodge again what it lost, and carry on.",
		Example: "  bailiff court restore court-monday.db --database postgres://bailiff@db.example.com/court",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		entries, err := court.Restore(ctx, o.db, args[0], modules.All())
		if err != nil {
			return err
		}
		return o.say(copied{args[0], entries}, "Restored %s, with the register at size %d.", args[0], entries)
	})
}
