package courtcmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
)

type acknowledgeRun struct {
	*command.Env
	yes, json bool
}

func acknowledgeCommand(env *command.Env) *cobra.Command {
	r := &acknowledgeRun{Env: env}
	cmd := &cobra.Command{
		Use:   "acknowledge [SESSION...]",
		Short: "Go on after this machine was restored from a backup",
		Long: "After a restore, the Court holds seals of lines that this machine no longer has, which looks like\n" +
			"tampering. This lists those sessions and, if you agree, goes on from the lines that are here. The\n" +
			"Court keeps both seals, and your team and `bailiff verify` can see that you did so.\n\n" +
			"If this home is a copy, and the machine that it came from is still in use, the two must not share\n" +
			"keys. Run `bailiff join URL --as-new --approve` here instead, or with --invite TOKEN.",
		Example: "  bailiff court acknowledge\n  bailiff court acknowledge 3f9c --yes",
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, names []string) error {
			return withLink(env, func(l *link.Link) error { return r.run(cmd.Context(), l, names) })
		},
	}
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask first")
	command.JSONFlag(cmd, &r.json)
	return cmd
}

func (r *acknowledgeRun) run(ctx context.Context, l *link.Link, names []string) error {
	found, err := drain.Divergences(ctx, l)
	if err != nil {
		return err
	}
	if len(names) > 0 {
		found = slices.DeleteFunc(found, func(d drain.Divergence) bool {
			id, _ := home.ParseRef(d.Session)
			return !slices.ContainsFunc(names, func(name string) bool { return session.Matches(id, name) })
		})
	}
	if !r.json {
		r.print(found)
	}
	if len(found) > 0 {
		if err := r.acknowledge(ctx, found); err != nil {
			return err
		}
	}
	if r.json {
		return r.JSON(found)
	}
	return nil
}

func (r *acknowledgeRun) print(found []drain.Divergence) {
	if len(found) == 0 {
		r.Printf("There is nothing to acknowledge.\n")
		return
	}
	rows := [][]string{{"SESSION", "LINES HERE", "SEALED AT THE COURT"}}
	for _, d := range found {
		rows = append(rows, []string{d.Session, fmt.Sprint(d.Here), fmt.Sprint(d.AtCourt)})
	}
	r.Table(rows)
}

func (r *acknowledgeRun) acknowledge(ctx context.Context, found []drain.Divergence) error {
	if !r.yes {
		yes, err := r.Confirm("Was this machine restored from a backup that is older than these?", false)
		if err != nil {
			return err
		} else if !yes {
			return errors.New("nothing was acknowledged")
		}
	}
	for _, d := range found {
		if err := d.Acknowledge(r.Home, r.Now()); err != nil {
			return err
		}
	}
	if _, err := drain.Run(ctx, r.Home, drain.Options{Now: r.Now}); err != nil {
		return command.Hint(err, "it is acknowledged here, and `bailiff sync` tells the Court")
	}
	if !r.json {
		r.Printf("Acknowledged %s.\n", plain.Count(len(found), "session"))
	}
	return nil
}
