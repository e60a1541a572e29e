package setupcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
)

// deployment is the flags by which init and uninstall work on a project or a whole machine, and not on the user's home.
type deployment struct {
	project, managed bool
	root             string
}

// addFlags also takes the command's flags that only make sense for a user's home.
func (d *deployment) addFlags(cmd *cobra.Command, project, managed string, personal ...string) {
	cmd.Flags().BoolVar(&d.project, "project", false, project)
	cmd.Flags().BoolVar(&d.managed, "managed", false, managed)
	cmd.Flags().StringVar(&d.root, "root", "", "with --managed, the `folder` that stands for /")
	for _, name := range personal {
		cmd.MarkFlagsMutuallyExclusive("project", "managed", name)
	}
}

func (d *deployment) asked() bool { return d.project || d.managed || d.root != "" }

// open looks at the machine, and settles the root.
func (d *deployment) open(env *command.Env) (*setup.Machine, error) {
	switch {
	case d.root == "":
		d.root = os.Getenv(launcher.RootVariable)
	case !d.managed:
		return nil, command.Misuse("--root goes with --managed")
	default:
		root, err := filepath.Abs(d.root)
		if err != nil {
			return nil, err
		}
		d.root = root
	}
	return setup.Open(env.Home, env.Now())
}

// manner is how the operator wants a plan carried out.
type manner struct{ yes, dryRun, json bool }

// carryOut shows a plan, asks, applies it, and ends with the closing words if all went well.
func (how manner) carryOut(ctx context.Context, env *command.Env, m *setup.Machine, plan setup.Plan, closing string) error {
	asks := len(plan) > 0 && !how.yes && !how.dryRun
	if how.json && asks {
		return command.Misuse("--json asks no questions: add --yes or --dry-run")
	}
	if asks {
		env.Printf("Bailiff will make these changes:\n")
		printPlan(env, m, plan)
		if ok, err := env.Confirm("Go ahead?", false); err != nil {
			return err
		} else if !ok {
			return errors.New("nothing was changed")
		}
	}
	var err error
	if !how.dryRun {
		err = plan.Apply(ctx)
	}
	switch {
	case err != nil:
	case how.json:
		err = env.JSON(map[string]any{"changes": append(setup.Plan{}, plan...)})
	case len(plan) == 0:
		env.Printf("Nothing to change.\n")
	case how.dryRun || plan.Failed():
		printPlan(env, m, plan)
	case asks:
		env.Printf("\n%s\n", closing)
	default:
		printPlan(env, m, plan)
		env.Printf("\n%s\n", closing)
	}
	if err == nil && plan.Failed() {
		return command.ErrFinding
	}
	return err
}

// deploy is init for a project or a whole machine.
func (r *initRun) deploy(ctx context.Context) error {
	m, err := r.open(r.Env)
	if err != nil {
		return err
	}
	specs, err := r.deployed(m)
	if err != nil {
		return err
	}
	var plan setup.Plan
	closing := "Commit these files. They guard each session in this project wherever `bailiff` is installed, even if `init` never ran there.\n" +
		"For a cloud agent or a CI job, install it in the step that sets the machine up."
	if r.project {
		plan, err = m.PlanProject(specs, false)
	} else {
		plan, err = setup.PlanManaged(r.root, specs)
		closing = "These files guard every user of the machine that has them, and each user's home is set up at first use."
		if r.root != "" {
			closing += fmt.Sprintf("\nDeploy what is in %s at the same paths, owned by root, and keep the modes.", r.root)
		}
	}
	if err != nil {
		return err
	}
	return manner{r.yes, r.dryRun, r.json}.carryOut(ctx, r.Env, m, plan, closing)
}

// deployed returns the launchers named. With none, a project gets those of this machine, and a whole machine all that are tested.
func (r *initRun) deployed(m *setup.Machine) ([]*launcher.Spec, error) {
	names, err := r.named()
	if err != nil {
		return nil, err
	}
	if len(r.options.Hookless) > 0 {
		return nil, command.Misuse("%s runs no hooks, so each user wires it with `bailiff init`", r.options.Hookless[0])
	}
	if r.managed && len(names) == 0 {
		names = adapters.Headless()
	}
	specs := setup.Specs(m.Profiles(names...))
	if len(specs) == 0 {
		return nil, command.Hint(errors.New("found no launcher on this machine"), "name the project's with --launchers")
	}
	return specs, nil
}

// withdraw is uninstall for a project or a whole machine.
func (r *uninstallRun) withdraw(ctx context.Context) error {
	m, err := r.open(r.Env)
	if err != nil {
		return err
	}
	var plan setup.Plan
	if r.project {
		plan, err = m.PlanProject(adapters.All, true)
	} else {
		plan = setup.PlanRemoveManaged(r.root)
	}
	if err != nil {
		return err
	}
	const closing = "Those hooks are removed. Restart any agent that is running. Each user's records stay until they run `bailiff uninstall`."
	return manner{r.yes, r.dryRun, r.json}.carryOut(ctx, r.Env, m, plan, closing)
}

// firstUseCommand is run by a hook that finds no programs in the user's home.
func firstUseCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     home.FirstUseCommand,
		Hidden:  true,
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := installed(env)
			if err != nil {
				return err
			}
			return m.SetUpAtFirstUse(cmd.Context())
		},
	}
}
