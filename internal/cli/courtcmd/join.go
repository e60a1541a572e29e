package courtcmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/clerk/drain"
	"bailiff/internal/clerk/link"
	"bailiff/internal/cli/command"
	"bailiff/internal/core/entry"
	"bailiff/internal/core/launcher"
	"bailiff/internal/core/plain"
	"bailiff/internal/core/rule"
	"bailiff/internal/drivers/courtapi"
)

type joinRun struct {
	*command.Env
	application   link.Application
	authority     string
	approve, json bool
}

func joinCommand(env *command.Env) *cobra.Command {
	r := &joinRun{Env: env}
	cmd := &cobra.Command{
		Use:     "join URL",
		Short:   "Put this machine under a team's Court",
		GroupID: command.Team,
		Long: "From now on the hashes of your agents' records go to the team's Court, and the\n" +
			"company's rules hold here. No command, file or reply is sent. Earlier records\n" +
			"stay verifiable. If the Court is down, work goes on and catches up later.",
		Example: "  bailiff join https://court.example.com --invite TOKEN\n  bailiff join https://court.example.com --approve --email ann@example.com",
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if r.application.URL, err = courtapi.ParseURL(args[0]); err != nil {
				return command.Misuse("%w", err)
			}
			return withLink(env, func(l *link.Link) error { return r.run(cmd.Context(), l) })
		},
	}
	flags, a := cmd.Flags(), &r.application
	flags.StringVar(&a.Invite, "invite", "", "the `token` from your invitation")
	flags.BoolVar(&r.approve, "approve", false, "ask for this install to be approved, and wait")
	flags.StringVar(&a.Email, "email", "", "your `address`, with --approve or at a Court that is open to all")
	flags.StringVar(&a.Name, "name", "", "your `name`, at a Court that is open to all")
	flags.StringVar(&a.CourtKey, "court-key", "", "the `key` that the Court must have; by default, the first one seen is pinned")
	flags.StringVar(&r.authority, "ca", "", "trust the PEM certificates in this `file` for the Court, in place of the system's")
	command.JSONFlag(cmd, &r.json)
	cmd.MarkFlagsMutuallyExclusive("invite", "approve")
	return cmd
}

func (r *joinRun) run(ctx context.Context, l *link.Link) (err error) {
	a := r.application
	a.Invite, a.CourtKey = strings.TrimSpace(a.Invite), strings.TrimSpace(a.CourtKey)
	if r.authority != "" {
		if a.Certificates, err = readText(r.Env, r.authority); err != nil {
			return err
		}
	}
	asked := false
	if r.approve {
		a.Approve = func(request courtapi.Approval) {
			asked = true
			r.Warnf("Your code is %[1]s. Approve it at %[2]s/approve?code=%[1]s,\nor ask whoever runs the Court to run `bailiff court approve %[1]s`. Waiting...", request.Code, a.URL)
		}
	}
	if err := l.Join(ctx, a); errors.Is(err, link.ErrNoWayIn) {
		return command.Misuse("%w: pass --invite TOKEN or --approve, or --email ADDRESS if the Court is open to all", err)
	} else if err != nil {
		return err
	}
	// The machine has joined, and the background tries each of these again.
	unfinished := errors.Join(enrolAll(ctx, l), l.Refresh(ctx, true))
	if unfinished != nil {
		unfinished = command.Hint(fmt.Errorf("this machine has joined, but: %w", unfinished), "`bailiff sync` tries again")
	}
	if !r.json {
		r.Printf("Joined.\n")
	}
	if err := printStatus(r.Env, status(r.Env, l), r.json); err != nil {
		return err
	}
	if asked {
		r.offerPermissions(ctx, l)
	}
	return unfinished
}

func enrolAll(ctx context.Context, l *link.Link) error {
	names, err := l.Names()
	for _, name := range append(names, entry.Clerk) {
		if err == nil {
			_, err = l.As(ctx, name)
		}
	}
	return err
}

// offerPermissions leaves the step to the operator, as a Court can only tighten what a machine allows.
func (r *joinRun) offerPermissions(ctx context.Context, l *link.Link) {
	approval, err := l.Approval(ctx)
	if err != nil {
		r.Warnf("The approval's record could not be read: %v", err)
	}
	flags := ""
	for _, line := range approval.Lines {
		if p, err := rule.ParsePermission(line); err == nil && p.Act != rule.Accept {
			flags += " --permit " + launcher.ShellWord(p.String())
		}
	}
	if flags != "" {
		r.Warnf("Standing permissions were chosen with the approval. To grant them, run:\n  bailiff init%s", flags)
	}
}

func leaveCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "leave",
		Short:   "Return this machine to its own Court",
		GroupID: command.Team,
		Long:    "The company's rules stop holding here. What was lodged stays lodged and verifiable,\nand `bailiff join URL` comes back with no new invitation.",
		Example: "  bailiff leave",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withLink(env, func(l *link.Link) error {
				joined := l.Joined()
				if joined == nil {
					env.Printf("This machine has not joined a Court.\n")
					return nil
				}
				if sum, _ := drain.Run(cmd.Context(), env.Home, drain.Options{Now: env.Now}); sum.Waiting > 0 {
					env.Warnf("The Court did not take the latest records of %s, which will be sealed on this machine instead.", plain.Count(sum.Waiting, "session"))
				}
				if err := l.Leave(); err != nil {
					return err
				}
				env.Printf("Left the Court at %s. Its receipts stay verifiable.\n", joined.URL)
				return nil
			})
		},
	}
}
