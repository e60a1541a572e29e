package courtcmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

// wholeRoll is what `court roll --json` prints.
type wholeRoll struct {
	People   []roll.Person      `json:"people"`
	Machines []roll.Machine     `json:"machines"`
	Agents   []courtapi.Agent   `json:"agents"`
	Reserved []roll.Reservation `json:"reserved"`
}

func rollCommand(env *command.Env) *cobra.Command {
	var account string
	cmd := registrar(env, reads, &cobra.Command{
		Use: "roll", Short: "List the people, their machines and their agents", Example: "  bailiff court roll --account acme", Args: cobra.NoArgs,
	}, func(ctx context.Context, o *office, _ []string) error {
		var all wholeRoll
		var errs [4]error
		all.People, errs[0] = o.roll.People(ctx, account)
		all.Machines, errs[1] = o.roll.Machines(ctx, account)
		all.Machines = slices.DeleteFunc(all.Machines, func(m roll.Machine) bool { return m.Pool }) // `court pool` lists those
		all.Agents, errs[2] = o.roll.Agents(ctx, account)
		all.Reserved, errs[3] = o.roll.Reservations(ctx, account)
		if err := errors.Join(errs[:]...); err != nil {
			return err
		} else if o.json || len(all.People) == 0 {
			return o.say(all, "Nobody is on the roll.")
		}
		o.Table(all.rows())
		for _, r := range all.Reserved {
			o.Printf("The name %s is reserved for %s.\n", r.Name, r.Account)
		}
		return nil
	})
	cmd.Flags().StringVar(&account, "account", roll.Any, "only this `account`")
	return cmd
}

func marked(name string, set bool, mark string) string {
	if set {
		return name + " (" + mark + ")"
	}
	return name
}

// rows has one row for each machine, and one for each person who has none.
func (w wholeRoll) rows() [][]string {
	handles := map[int64][]string{}
	for _, a := range w.Agents {
		handles[a.Machine] = append(handles[a.Machine], marked(a.Handle, !a.Revoked.IsZero(), "revoked"))
	}
	machines := map[int64][]roll.Machine{}
	for _, m := range w.Machines {
		machines[m.Person] = append(machines[m.Person], m)
	}
	rows := [][]string{{"ACCOUNT", "PERSON", "MACHINE", "LAST SEEN", "AGENTS"}}
	for _, p := range w.People {
		person := marked(p.Email, p.Admin && p.HasAccess(), "admin")
		person = marked(person, !p.Proven, "unproven")
		person = marked(person, p.Invited && !p.Member(), "invited")
		person = marked(person, !p.HasAccess() && p.Removed.IsZero(), "no access")
		person = marked(person, !p.HasAccess() && !p.Removed.IsZero(), "removed")
		if len(machines[p.ID]) == 0 {
			rows = append(rows, []string{p.Account, person, "-", "-", "-"})
		}
		for _, m := range machines[p.ID] {
			rows = append(rows, []string{p.Account, person, fmt.Sprint(m.ID, " ", m.Computer), minute(m.Seen), strings.Join(handles[m.ID], ", ")})
		}
	}
	return rows
}

const whichAccount = "the `account`, if they are in more than one"

func adminCommand(env *command.Env) *cobra.Command {
	var remove bool
	var account string
	cmd := registrar(env, changes, &cobra.Command{
		Use: "admin EMAIL", Short: "Let a person change their account's rules and people",
		Example: "  bailiff court admin ann@example.com", Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		if err := o.roll.SetAdmin(ctx, account, args[0], !remove); err != nil {
			return err
		}
		return o.say(map[string]any{"email": args[0], "admin": !remove}, "Done.")
	})
	cmd.Flags().BoolVar(&remove, "remove", false, "take that away")
	cmd.Flags().StringVar(&account, "account", roll.Any, whichAccount)
	return cmd
}

func renameCommand(env *command.Env) *cobra.Command {
	return registrar(env, changes, &cobra.Command{
		Use: "rename HANDLE NEW", Short: "Rename an agent; its old handle is never issued again",
		Example: "  bailiff court rename ann-codex ann-reviewer", Args: cobra.ExactArgs(2),
	}, func(ctx context.Context, o *office, args []string) error {
		agent, err := o.roll.Rename(ctx, roll.Any, args[0], args[1])
		if err != nil {
			return err
		}
		return o.say(agent, "%s is now %s.", args[0], agent.Handle)
	})
}

func reserveCommand(env *command.Env) *cobra.Command {
	var account string
	cmd := registrar(env, prepares, &cobra.Command{
		Use: "reserve NAME", Short: "Keep a name, and the handles that start with it, for one account",
		Example: "  bailiff court reserve acme --account acme", Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		if err := o.roll.Reserve(ctx, args[0], account); err != nil {
			return err
		}
		return o.say(roll.Reservation{Name: args[0], Account: account}, "The name %s is reserved for %s.", args[0], account)
	})
	cmd.Flags().StringVar(&account, "account", roll.DefaultAccount, "the `account` that holds it")
	return cmd
}

func revokeCommand(env *command.Env) *cobra.Command {
	return registrar(env, changes, &cobra.Command{
		Use:   "revoke HANDLE|MACHINE|EMAIL",
		Short: "Refuse the key of one agent, of a machine's agents, or of all a person's",
		Long: "A machine is named by its number in `bailiff court roll`. For a lost laptop, revoke the\n" +
			"machine: any agent left on it could vouch for a new one. What was lodged stays.",
		Example: "  bailiff court revoke ann-codex\n  bailiff court revoke 7\n  bailiff court revoke ann@example.com",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, o *office, args []string) error {
		machine, err := strconv.ParseInt(args[0], 10, 64)
		switch {
		case err == nil:
			err = o.roll.RevokeMachine(ctx, roll.Any, machine)
		case strings.Contains(args[0], "@"):
			err = o.roll.Remove(ctx, roll.Any, args[0])
		default:
			err = o.roll.Revoke(ctx, roll.Any, args[0])
		}
		if err != nil {
			return err
		}
		return o.say(map[string]string{"revoked": args[0]}, "Revoked.")
	})
}
