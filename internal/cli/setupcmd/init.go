package setupcmd

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/cli/rulescmd"
	"bailiff/internal/hook/company"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy/chosen"
	"bailiff/internal/rule"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

type initRun struct {
	*command.Env
	deployment
	yes, observe, dryRun, json bool
	name                       string
	launchers, permits         []string

	machine *setup.Machine
	options setup.Options
}

// initResult is what `init --json` prints.
type initResult struct {
	Profiles []launcher.Profile `json:"profiles"`
	Changes  setup.Plan         `json:"changes"`
	Left     []string           `json:"left_for_you"`
}

func initCommand(env *command.Env) *cobra.Command {
	r := &initRun{Env: env}
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Guard every session of your coding agents from now on",
		GroupID: command.Everyday,
		Long: "Installs Bailiff in ~/.bailiff, adds its hooks to each launcher that you have, and\n" +
			"records your sign-off. It shows the changes first, and is safe to run again.\n" +
			"It exits 5 if a step is left that only you can take.",
		Example: "  bailiff init\n  bailiff init --yes --launchers claude-code,codex\n  bailiff init --observe    # stop nothing yet\n" +
			"  bailiff init --permit 'push: example.com/acme/*'\n  bailiff init --project    # for cloud agents and CI\n" +
			"  bailiff init --managed --root staging",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if r.asked() {
				return r.deploy(cmd.Context())
			}
			if r.observe || len(r.permits) > 0 {
				if err := command.OperatorOnly(cmd, nil); err != nil {
					return err
				}
			}
			if cmd.Flags().Changed("observe") {
				r.options.Observe = &r.observe
			}
			return r.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&r.yes, "yes", "y", false, "go ahead and sign off without asking")
	flags.StringSliceVar(&r.launchers, "launchers", nil, "wire these, even if absent: "+choices()+" (default: those you have)")
	flags.BoolVar(&r.observe, "observe", false, "record what would be stopped, and stop nothing; --observe=false ends that")
	flags.StringArrayVar(&r.permits, "permit", nil, "add a standing `permission`, such as 'push: example.com/acme/*'")
	flags.StringVar(&r.name, "name", "", "the name to sign off with (default: git's user.name)")
	flags.BoolVar(&r.dryRun, "dry-run", false, "only show the changes")
	r.addFlags(cmd, "write hooks to commit to this project, and leave your home alone",
		"write the programs and the launchers' managed settings, for every user of a machine", "observe", "permit", "name")
	command.JSONFlag(cmd, &r.json)
	return cmd
}

func (r *initRun) run(ctx context.Context) error {
	if err := r.choose(ctx); err != nil {
		return err
	}
	plan, err := r.machine.PlanInit(r.options)
	if err != nil {
		return err
	}
	asks := len(plan) > 0 && !r.yes && !r.dryRun
	if r.json && asks {
		return command.Misuse("--json asks no questions: add --yes or --dry-run")
	}
	if asks || r.dryRun && !r.json && len(plan) > 0 {
		r.Printf("Bailiff will make these changes:\n")
		printPlan(r.Env, r.machine, plan)
	}
	if asks {
		plan, err = r.ask()
		if err != nil {
			return err
		}
	}
	if !r.dryRun {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		_ = chosen.Begin(r.Home, r.Now(), r.options.Observe != nil) // without the record, the user is only told of their own settings
		company.TellSoon(r.Home)
	}
	return r.report(plan, asks)
}

// choices spells what --launchers takes.
func choices() string { return adapters.OneOf(append(adapters.Names(), setup.Desktop, setup.Aider)) }

// named returns the launchers with hooks that --launchers names, and notes the others.
func (r *initRun) named() (names []launcher.Name, err error) {
	for _, text := range r.launchers {
		name := launcher.Name(strings.ToLower(strings.TrimSpace(text)))
		switch spec := cmp.Or(adapters.For(name), adapters.ByProgram(string(name))); {
		case spec != nil:
			names = append(names, spec.Name)
		case name == setup.Desktop || name == setup.Aider:
			r.options.Hookless = append(r.options.Hookless, name)
		default:
			return nil, command.Misuse("there is no launcher %q: choose from %s", text, choices())
		}
	}
	return names, nil
}

// choose turns the flags into options.
func (r *initRun) choose(ctx context.Context) error {
	names, err := r.named()
	if err != nil {
		return err
	}
	grant := &r.options.Grant
	for _, text := range r.permits {
		permission, err := rule.ParsePermission(text)
		if err != nil {
			return command.Misuse("--permit: %w", err)
		}
		if permission.Act != rule.Accept {
			grant.Acts = append(grant.Acts, permission)
		}
	}
	r.machine, err = setup.Open(r.Home, r.Now())
	if err != nil {
		return err
	}
	if len(names) == 0 && len(r.options.Hookless) > 0 {
		return nil
	}
	r.options.Profiles = r.machine.Profiles(names...)
	if len(r.options.Profiles) == 0 {
		return command.Hint(errors.New("found no launcher on this machine"),
			"install one, or wire it ahead of time with `bailiff init --launchers NAME`, which takes "+choices())
	}
	if !command.ByAgent() && !setup.SignedOff(r.options.Profiles) {
		if r.name == "" {
			r.name = setup.OperatorName(ctx)
		}
		grant.Accept, grant.SignOff = true, rule.SignOff(r.name, r.Now())
	}
	return nil
}

// ask puts the plan to the operator, and returns it as they want it.
func (r *initRun) ask() (setup.Plan, error) {
	if ok, err := r.Confirm("Go ahead?", true); err != nil {
		return nil, err
	} else if !ok {
		return nil, errors.New("nothing was changed")
	}
	if grant := &r.options.Grant; grant.Accept {
		r.Printf("\nAt the start of each session, Bailiff tells the agent to keep to your rules and to report truthfully.\n" +
			"Your sign-off says that this comes from you. Without it, every agent has to agree before its first tool call.\n")
		var err error
		grant.Accept, err = r.Confirm("Sign off on it as "+r.name+"?", true)
		if err != nil {
			return nil, err
		}
		if offer, ok := r.machine.Offer(); ok && len(grant.Acts) == 0 {
			ok, err = r.Confirm("May agents push to "+offer.Place+" without asking you each time?", false)
			if err != nil {
				return nil, err
			} else if ok {
				grant.Acts = append(grant.Acts, offer)
			}
		}
	}
	return r.machine.PlanInit(r.options)
}

// outcome says which profiles are now guarded, what else is worth knowing, and what is left for the operator.
func (r *initRun) outcome() (guarded, notes, left []string) {
	for _, p := range r.options.Profiles {
		spec, off, trust := adapters.For(p.Launcher), r.machine.Off(p), r.machine.Untrusted(p)
		switch {
		case r.machine.GuardedWithoutInit(p):
			guarded = append(guarded, adapters.Title(p))
		case off != "":
			left = append(left, adapters.Title(p)+" is not guarded. "+off+".")
		case trust != "" && !spec.TrustsFolders:
			left = append(left, trust+".")
		default:
			guarded = append(guarded, adapters.Title(p))
			if note := cmp.Or(trust, spec.OnRequest); note != "" {
				notes = append(notes, note+".")
			}
		}
	}
	if len(r.options.Hookless) > 0 {
		notes = append(notes, "Claude Desktop and aider run no hooks: they are told your rules, and nothing that they do is stopped.")
	}
	if objection := r.machine.ClerkObjects(); objection != "" {
		left = append(left, objection)
	}
	program := home.Program
	if _, err := exec.LookPath(program); err != nil {
		program = plain.ProgramWord(r.Home.Bin(home.Program))
		notes = append(notes, "Add "+r.machine.Short(r.Home.Path("bin"))+" to your PATH to run `bailiff` by name.")
	}
	if command.ByAgent() && !setup.SignedOff(r.options.Profiles) {
		left = append(left, "An agent ran this, so no sign-off was recorded. To give it, run `"+program+" init` in your own terminal.")
	}
	return guarded, notes, left
}

func (r *initRun) report(plan setup.Plan, shown bool) error {
	result := initResult{Profiles: r.options.Profiles, Changes: append(setup.Plan{}, plan...), Left: []string{}}
	guarded, notes, left := r.outcome()
	if !r.dryRun {
		result.Left = append(result.Left, left...)
	}
	switch {
	case r.json:
		if err := r.JSON(result); err != nil {
			return err
		}
	case len(plan) == 0:
		r.Printf("Nothing to change.\n")
	case !r.dryRun && (!shown || plan.Failed()):
		printPlan(r.Env, r.machine, plan)
	}
	if !r.json && !r.dryRun {
		r.printOutcome(guarded, notes, result.Left)
		if err := rulescmd.Offer(r.Env, shown); err != nil {
			r.Warnf("warning: no rules were suggested: %v", err)
		}
	}
	switch {
	case plan.Failed():
		return command.ErrFinding
	case len(result.Left) > 0:
		return &command.ExitError{Status: command.ExitOperator}
	}
	return nil
}

func (r *initRun) printOutcome(guarded, notes, left []string) {
	if config, _ := r.Home.Config(); config.Wall.Observe {
		notes = append(notes, "It only observes, and stops nothing. `bailiff init --observe=false` ends that.")
	}
	if len(guarded) > 0 {
		r.Printf("\nBailiff guards new sessions of %s.\nSee `bailiff status`, and add a rule with `bailiff rules add`.\n", strings.Join(guarded, ", "))
	}
	for _, note := range notes {
		r.Printf("%s\n", note)
	}
	if len(left) > 0 {
		r.Printf("\nLeft for you:\n  %s\n", strings.Join(left, "\n  "))
	}
}
