package courtcmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// invited is what `court invite --json` prints.
type invited struct {
	courtapi.Invitation
	URL      string `json:"url"`
	CourtKey string `json:"court_key,omitempty"`
	Link     string `json:"link"`
	Command  string `json:"command"`
	Sent     bool   `json:"sent"`
}

func inviteCommand(env *command.Env) *cobra.Command {
	var in roll.Invite
	var mail mailFlags
	lapse := command.Duration(roll.DefaultLapse)
	cmd := registrar(env, founds, &cobra.Command{
		Use:     "invite EMAIL",
		Short:   "Invite a person to join",
		Long:    "Prints the command for the person to run, and with --smtp also mails it to them.\nThe token is shown only this once.",
		Example: "  bailiff court invite ann@example.com --admin\n  bailiff court invite bo@example.com --account acme --capacity 1 --lapse 2d --json",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		if lapse == 0 || in.Capacity < 1 {
			return command.Misuse("--lapse and --capacity must be more than zero")
		}
		in.Email, in.Lapse = args[0], time.Duration(lapse)
		mailer, err := mail.mailer()
		if err != nil {
			return err
		}
		return o.invite(ctx, in, mailer)
	})
	flags := cmd.Flags()
	flags.StringVar(&in.Account, "account", "", "the `account` to join, by default their own or else \""+roll.DefaultAccount+"\"")
	flags.StringVar(&in.Name, "name", "", "the person's `name`")
	flags.StringVar(&in.Prefix, "prefix", "", "what their agents' handles start with, by default from the address")
	flags.StringVar(&in.Purpose, "message", "", "a `line` for the letter")
	flags.BoolVar(&in.Admin, "admin", false, "let them change the account's rules and people")
	flags.Int64Var(&in.Capacity, "capacity", roll.DefaultCapacity, "how many `computers` may join on it")
	flags.Var(&lapse, "lapse", "how long it stays open")
	mail.flags(cmd)
	return cmd
}

// address returns what a machine needs to join. Until the Court is first served, it has no key, and the usual address.
func (o *office) address(ctx context.Context) (url, key string, err error) {
	url, err = court.StoredURL(ctx, o.db)
	if errors.Is(err, store.ErrNoRows) {
		url = "http://" + defaultListen
	} else if err != nil {
		return "", "", err
	}
	key, err = court.StoredKey(ctx, o.db)
	return url, key, err
}

func (o *office) invite(ctx context.Context, in roll.Invite, mailer court.Mailer) error {
	url, key, err := o.address(ctx)
	if err != nil {
		return err
	}
	i, err := o.roll.Invite(ctx, in)
	if err != nil {
		return err
	}
	result := invited{i, url, key, url + "/invite?token=" + i.Token, court.JoinCommand(url, key, i.Token), false}
	var unsent error
	next := "Ask them to run"
	if mailer != nil {
		unsent = mailer.Send(ctx, court.InvitationLetter(url, key, i))
		if unsent == nil {
			result.Sent, next = true, "A letter asks them to run"
		} else {
			unsent = command.Hint(fmt.Errorf("the letter was not sent: %w", unsent), "the invitation stands, so pass the command on yourself")
		}
	}
	return errors.Join(unsent, o.say(result, "Invited %s to the account %s, for %s, until %s.\n%s:\n\n  %s\n\nThe invitation's page is %s",
		i.Email, i.Account, plain.Count(i.Capacity, "computer"), minute(i.Lapses), next, result.Command, result.Link))
}

func invitationsCommand(env *command.Env) *cobra.Command {
	return registrar(env, reads, &cobra.Command{
		Use: "invitations", Short: "List the invitations", Example: "  bailiff court invitations", Args: cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		all, err := o.roll.Invitations(ctx, roll.Any)
		if err != nil {
			return err
		}
		return list(o, all, "Nobody has been invited.",
			[]string{"ID", "EMAIL", "ACCOUNT", "STATE", "USED", "LAPSES"}, func(i courtapi.Invitation) []string {
				return []string{i.ID, i.Email, i.Account, o.roll.State(i), fmt.Sprintf("%d of %d", i.Used, i.Capacity), minute(i.Lapses)}
			})
	})
}

func withdrawCommand(env *command.Env) *cobra.Command {
	return registrar(env, changes, &cobra.Command{
		Use: "withdraw ID|EMAIL", Short: "Withdraw an invitation and the access that it gave; machines that joined on it stay",
		Example: "  bailiff court withdraw ann@example.com", Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		if err := o.roll.Withdraw(ctx, roll.Any, args[0]); err != nil {
			return err
		}
		return o.say(map[string]string{"withdrawn": args[0]}, "Withdrawn.")
	})
}

func approveCommand(env *command.Env) *cobra.Command {
	var consent roll.Consent
	var deny bool
	cmd := registrar(env, changes, &cobra.Command{
		Use:   "approve [CODE]",
		Short: "Approve a machine that ran `bailiff join --approve`, or list those waiting",
		Long: "Anyone can ask to join under any address, so approve only a code that the person\n" +
			"gave you themselves. With no code, it lists the requests that are waiting.",
		Example: "  bailiff court approve\n  bailiff court approve K4TQ-7MZA --email ann@example.com",
		Args:    cobra.MaximumNArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		switch {
		case len(args) == 0:
			waiting, err := o.roll.AllWaiting(ctx)
			if err != nil {
				return err
			}
			return list(o, waiting, "No machine is waiting.", []string{"CODE", "COMPUTER", "SAYS IT IS", "LAPSES"}, func(a courtapi.Approval) []string {
				return []string{a.Code, a.Computer, a.Email, minute(a.Lapses)}
			})
		case deny:
			if err := o.roll.Deny(ctx, args[0], roll.Registrar); err != nil {
				return err
			}
			return o.say(map[string]string{"code": args[0], "state": roll.Denied}, "Denied.")
		}
		a, err := o.roll.Approve(ctx, args[0], consent)
		if err != nil {
			return err
		}
		return o.say(a, "Approved %s for %s.", a.Computer, a.Email)
	})
	flags := cmd.Flags()
	flags.StringVar(&consent.Email, "email", "", "the `address` of the machine's operator, by default the one it gave")
	flags.StringVar(&consent.Account, "account", "", "the `account` for a new person, by default \""+roll.DefaultAccount+"\"")
	flags.StringArrayVar(&consent.Lines, "permit", nil, "offer the operator a standing `permission`, such as 'push: example.com/acme/*'")
	flags.BoolVar(&deny, "deny", false, "refuse the request")
	return cmd
}
