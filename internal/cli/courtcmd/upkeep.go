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
		Use:     "check",
		Short:   "Hash the whole register again, and list the chains that were rewritten",
		Long:    "Exits 1 if the register does not match its signed checkpoint, or if any machine\noffered a checkpoint that contradicts one it lodged before.",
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
		ids, byID := []int64{}, map[int64]roll.Machine{}
		for _, m := range machines {
			ids, byID[m.ID] = append(ids, m.ID), m
		}
		conflicts, err := register.Conflicts(ctx, o.db, ids...)
		if err != nil {
			return err
		}
		if err := o.say(map[string]any{"entries": entries, "conflicts": conflicts}, "The register matches its checkpoint, at size %d.", entries); err != nil || len(conflicts) == 0 {
			return err
		}
		for _, c := range conflicts {
			o.Warnf("%s: %s, on %s, offered a rewritten chain for %s.", minute(c.Time), byID[c.Machine].Email, byID[c.Machine].Computer, c.Ref)
		}
		return command.ErrFinding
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
			"register was rolled back, and then carry on.",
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
