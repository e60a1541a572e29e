package setupcmd

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/setup"
)

type uninstallRun struct {
	*command.Env
	deployment
	yes, dryRun, keepHome, json bool
}

func uninstallCommand(env *command.Env) *cobra.Command {
	r := &uninstallRun{Env: env}
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take Bailiff out of your launchers, and delete its records",
		GroupID: command.Managing,
		Long: "Puts each settings file back as it was. From one that has changed since, it takes\n" +
			"out only Bailiff's entries. It asks again before deleting your records and keys.",
		Example: "  bailiff uninstall --dry-run\n  bailiff uninstall --yes --keep-home",
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE:    func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context()) },
	}
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "ask nothing; without --keep-home this deletes your records and keys")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "only show the changes")
	cmd.Flags().BoolVar(&r.keepHome, "keep-home", false, "leave ~/.bailiff, with your records and keys")
	r.addFlags(cmd, "only take out the hooks that init --project wrote", "only take out what init --managed wrote", "keep-home")
	command.JSONFlag(cmd, &r.json)
	return cmd
}

func (r *uninstallRun) run(ctx context.Context) error {
	if r.asked() {
		return r.withdraw(ctx)
	}
	m, err := setup.Open(r.Home, r.Now())
	if err != nil {
		return err
	}
	plan := m.PlanUninstall()
	r.keepHome = r.keepHome || !r.Home.Exists()
	deletion := setup.Change{Path: string(r.Home), What: "delete it, with " + m.Keepsakes()}
	if target, err := os.Readlink(string(r.Home)); err == nil {
		deletion.What = "delete the link, and leave " + target
	}
	whole := func() setup.Plan {
		if r.keepHome {
			return append(setup.Plan{}, plan...)
		}
		return append(plan[:len(plan):len(plan)], deletion)
	}
	asks := !r.yes && !r.dryRun && len(whole()) > 0
	switch {
	case r.json && asks:
		return command.Misuse("--json asks no questions: add --yes or --dry-run")
	case r.json:
	case len(whole()) == 0:
		r.Printf("Nothing to remove.\n")
		return nil
	case asks || r.dryRun:
		r.Printf("Bailiff will make these changes:\n")
		printPlan(r.Env, m, whole())
	}
	if asks {
		if err := r.ask(m); err != nil {
			return err
		}
	}
	if !r.dryRun {
		setup.SayUninstalling(ctx, r.Home)
		if err := m.Uninstall(ctx, plan, r.keepHome); err != nil {
			return err
		}
	}
	if plan.Failed() {
		deletion.Failed = "mend the above, and run this again"
	}
	if r.json {
		err = r.JSON(map[string]any{"changes": whole()})
	} else if !r.dryRun {
		r.printOutcome(m, whole(), asks)
	}
	if err == nil && plan.Failed() {
		return command.ErrFinding
	}
	return err
}

func (r *uninstallRun) ask(m *setup.Machine) error {
	ok, err := r.Confirm("Go ahead?", false)
	if err == nil && !ok {
		return errors.New("nothing was changed")
	}
	if err == nil && !r.keepHome {
		ok, err = r.Confirm("Delete "+m.Keepsakes()+"? This cannot be undone.", false)
		r.keepHome = !ok
	}
	return err
}

func (r *uninstallRun) printOutcome(m *setup.Machine, plan setup.Plan, shown bool) {
	if !shown || plan.Failed() {
		printPlan(r.Env, m, plan)
	}
	if plan.Failed() {
		return
	}
	r.Printf("\nBailiff is uninstalled. Restart any agent that is running.\n")
	if shared := m.Shared(); len(shared) > 0 {
		r.Printf("Hooks that you did not add with `bailiff init` remain, and set it up again when they run: %s\n", strings.Join(shared, ", "))
	}
	if r.Home.Exists() {
		r.Printf("Your records and keys are still in %s.\n", m.Short(string(r.Home)))
	}
}
