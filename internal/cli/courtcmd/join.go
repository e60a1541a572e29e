package courtcmd

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/setup"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
)

type joinRun struct {
	*command.Env
	application        link.Application
	authority, pool    string
	approve, yes, json bool
}

func joinCommand(env *command.Env) *cobra.Command {
	r := &joinRun{Env: env}
	cmd := &cobra.Command{
		Use:     "join URL",
		Short:   "Put this machine under a team's Court",
		GroupID: command.Team,
		Long: "From now on the hashes of your agents' records go to the team's Court, and the\n" +
			"company's rules apply here. It is also told whether this machine is guarded, with counts\n" +
			"that `bailiff court status` shows. No command, file or reply is sent. Earlier records\n" +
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
	setting(cmd, &r.pool, "pool", poolVariable, "join a pool of short-lived machines with its `token`")
	flags.BoolVar(&a.AsNew, "as-new", false, "join as a new machine, as one must whose home was copied from another")
	flags.BoolVar(&r.approve, "approve", false, "ask for this install to be approved, and wait")
	flags.BoolVarP(&r.yes, "yes", "y", false, "with --approve, grant the permissions chosen with the approval without asking")
	flags.StringVar(&a.Email, "email", "", "your `address`, with --approve or at a Court that is open to all")
	flags.StringVar(&a.Name, "name", "", "your `name`, at a Court that is open to all")
	flags.StringVar(&a.CourtKey, "court-key", "", "the `key` that the Court must have; by default, the first one seen is pinned")
	flags.StringVar(&r.authority, "ca", "", "trust the PEM certificates in this `file` for the Court, in place of the system's")
	command.JSONFlag(cmd, &r.json)
	cmd.MarkFlagsMutuallyExclusive("invite", "approve", "pool")
	return cmd
}

func (r *joinRun) run(ctx context.Context, l *link.Link) (err error) {
	a := r.application
	if !r.approve {
		a.Invite = cmp.Or(a.Invite, r.pool) // the Court knows a pool's token from an invitation's
	}
	a.Invite, a.CourtKey = strings.TrimSpace(a.Invite), strings.TrimSpace(a.CourtKey)
	if r.authority != "" {
		if a.Certificates, err = r.ReadText(r.authority, maxInput); err != nil {
			return err
		}
	}
	asked := false
	if r.approve {
		a.Approve = func(request courtapi.Approval) {
			asked = true
			r.Warnf("Your code is %[1]s. Approve it at %[2]s/approve?code=%[1]s,\n"+
				"or ask whoever runs the Court to run `bailiff court approve %[1]s`. Waiting...", request.Code, a.URL)
		}
	}
	if err := l.Join(ctx, a); err != nil {
		return explainJoin(err)
	}
	// The machine has joined, and the background tries each of these again.
	unfinished := errors.Join(enrolAll(ctx, l), l.Refresh(ctx, true), setup.SendSummary(ctx, l, nil))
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
		return errors.Join(unfinished, r.grant(ctx, l))
	}
	return unfinished
}

// explainJoin adds what to try next.
func explainJoin(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, wrongName := errors.AsType[x509.HostnameError](err)
	switch {
	case errors.Is(err, link.ErrNoWayIn):
		return command.Misuse("%w: pass --invite TOKEN, --pool TOKEN or --approve, or --email ADDRESS if the Court is open to all", err)
	case wrongName:
		return command.Hint(err, "use the name that is in the Court's certificate; --ca FILE only trusts a private authority")
	case untrusted:
		return command.Hint(err, "if the Court's certificate is from a private authority, give that authority's PEM file with --ca FILE")
	}
	return err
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

// grant writes the permissions that were chosen with the approval. They are the
// Court's word, and a Court alone loosens nothing, so the operator confirms them here.
func (r *joinRun) grant(ctx context.Context, l *link.Link) error {
	approval, err := l.Approval(ctx)
	if err != nil {
		return fmt.Errorf("this machine has joined, but the approval's permissions could not be read: %w", err)
	}
	chosen := rule.Permissions{Origin: fmt.Sprintf("chosen with the approval %s, by %s, for %s", approval.Code, approval.By, approval.Computer)}
	later := "bailiff init"
	for _, line := range approval.Lines {
		switch p, err := rule.ParsePermission(line); {
		case err != nil:
		case p.Act == rule.Accept:
			chosen.Accept, chosen.SignOff = true, rule.SignOff(approval.Email, r.Now())
		default:
			chosen.Acts, later = append(chosen.Acts, p), later+" --permit "+plain.ShellWord(p.String())
		}
	}
	m, err := setup.Open(r.Home, r.Now())
	if err != nil {
		return err
	}
	plan := m.PlanGrant(chosen)
	if len(plan) == 0 {
		return nil
	}
	r.Warnf("These standing permissions were %s:\n  %s", chosen.Origin, strings.Join(chosen.Lines(), "\n  "))
	if !r.yes {
		r.yes, _ = r.Confirm("Grant them on this machine?", true)
		if !r.yes { // with no terminal, the answer is no
			r.Warnf("They are not granted. To grant them, run:\n  %s", later)
			return nil
		}
	}
	err = plan.Apply(ctx)
	for _, change := range plan {
		if change.Failed != "" {
			err = errors.Join(err, fmt.Errorf("%s is left as it was: %s", m.Short(change.Path), change.Failed))
		} else {
			r.Warnf("Granted in %s.", m.Short(change.Path))
		}
	}
	return err
}

func leaveCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "leave",
		Short:   "Return this machine to its own Court",
		GroupID: command.Team,
		Long: "The company's rules no longer apply here, and the Court is told. What was lodged stays lodged\n" +
			"and verifiable, and `bailiff join URL` comes back with no new invitation.",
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
				sum, _ := drain.Run(cmd.Context(), env.Home, drain.Options{Now: env.Now, Then: []drain.Task{setup.SendSummary}})
				if sum.Waiting > 0 {
					env.Warnf("The Court did not take the latest records of %s, which will be sealed on this machine instead.",
						plain.Count(sum.Waiting, "session"))
				}
				if err := l.Leave(); err != nil {
					return err
				}
				if l.TellOfLeaving(cmd.Context()) != nil {
					env.Warnf("The Court could not be told just now. Each sync tries again, for a week.")
				}
				env.Printf("Left the Court at %s. Its receipts stay verifiable.\n", joined.URL)
				return nil
			})
		},
	}
}
