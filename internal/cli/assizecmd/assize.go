package assizecmd

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/sitting"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/pins"
	"bailiff/internal/sys/plain"
)

func assizeCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "assize", GroupID: command.Repository, Short: "Have agents build, review and merge signed instructions",
		Example: "  bailiff assize init\n  bailiff ledger instruct 'Raise the upload limit to 50 MB'\n" +
			"  git add -A && git commit -m Instruct\n  bailiff assize sit",
	}
	cmd.AddCommand(initCommand(env), sitCommand(env), reportCommand(env), windowCommand(env),
		promoteCommand(env), vetoCommand(env), stopCommand(env), resumeCommand(env))
	return cmd
}

func initCommand(env *command.Env) *cobra.Command {
	var s charter.Setup
	cmd := &cobra.Command{
		Use: "init", Short: "Write a constitution, settings, keys and a CI workflow",
		Long:    "It replaces no file, so it can be run again, as on a new machine.",
		Example: "  bailiff assize init\n  bailiff assize init --github acme/app --operator your-login",
		Args:    cobra.NoArgs, PreRunE: command.OperatorOnly,
	}
	principal := principalFlag(cmd)
	cmd.Flags().StringVar(&s.Trunk, "trunk", "", "the `BRANCH` that work is merged into (by default the one checked out)")
	cmd.Flags().StringVar(&s.Test, "test", "", "the `COMMAND` that runs the project's tests (by default found from its files)")
	cmd.Flags().StringVar((*string)(&s.Launcher), "launcher", string(adapters.Usual().Name), adapters.OneOf(adapters.Headless()))
	cmd.Flags().StringVar(&s.GitHub.Repository, "github", "", "work through the issues and pull requests of this `OWNER/NAME`")
	cmd.Flags().StringVar(&s.GitHub.Operator, "operator", "", "the GitHub `LOGIN` whose label signs an issue")
	cmd.MarkFlagsRequiredTogether("github", "operator")
	return inRepo(cmd, func(r *repo.Repo, _ []string) error {
		s.Principal, s.Trunk = principal(r), cmp.Or(s.Trunk, r.Branch(), "main")
		s.Test = cmp.Or(s.Test, charter.FindTest(func(name string) (string, bool) {
			text, err := pins.ReaderOf(r.Root)(name)
			return text, err == nil
		}))
		ring := ledger.KeyringOf(env.Home)
		wrote, err := charter.Init(r.Root, ring, s, env.Now())
		for _, path := range wrote {
			env.Printf("wrote %s\n", path)
		}
		if err != nil {
			return err
		}
		switch {
		case !slices.Contains(wrote, charter.ConfigFile) && cmd.Flags().Changed("test"):
			return fmt.Errorf("%s is already there, and init replaces no file: set `test` in it", charter.ConfigFile)
		case len(wrote) == 0:
			env.Printf("The assize is already set up.\n")
			return nil
		case !slices.Contains(wrote, charter.ConfigFile):
		case s.Test == "":
			env.Printf("No test command was found. Set `test` in %s, or only the pins will check a merge.\n", charter.ConfigFile)
		default:
			env.Printf("Each merge must pass `%s`. If that is wrong, change `test` in %s.\n", s.Test, charter.ConfigFile)
		}
		env.Printf("The private keys are in %s: back them up.\n", ring[0])
		env.Printf("Read the constitution and commit these to %s. Then `bailiff ledger instruct`, commit, and `bailiff assize sit`.\n", s.Trunk)
		return nil
	})
}

func sitCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	o := sitting.Options{
		Home: env.Home, Keys: ledger.KeyringOf(env.Home), Now: env.Now, Say: func(line string) { env.Warnf("%s", plain.Line(line, 400)) },
	}
	cmd := &cobra.Command{
		Use: "sit", Short: "Do what is owed: build, run the pins, review, merge, draft and audit",
		Long: "Runs your launchers headless, with your accounts, and lets them run commands unasked in work trees of their own.\n" +
			"It stops at its caps, and can be killed and run again. It exits 5 if something waits for you.",
		Example: "  bailiff assize sit --max-runs 6 --max-usd 2", Args: cobra.NoArgs, PreRunE: command.OperatorOnly,
	}
	cmd.Flags().IntVar(&o.MaxRuns, "max-runs", 0, "start at most this many launcher runs (by default as in the settings)")
	cmd.Flags().Float64Var(&o.MaxUSD, "max-usd", 0, "start no run once this much is spent (by default as in the settings)")
	command.JSONFlag(cmd, &asJSON)
	return inRepo(cmd, func(r *repo.Repo, _ []string) error {
		if cmd.Flags().Changed("max-runs") && o.MaxRuns <= 0 || cmd.Flags().Changed("max-usd") && !(o.MaxUSD > 0) {
			return command.Misuse("--max-runs and --max-usd must be above 0")
		}
		outcome, err := sitting.Sit(cmd.Context(), r, o)
		if cmd.Context().Err() != nil {
			return errors.New("the sitting was interrupted: another will go on from here")
		} else if err != nil {
			return err
		}
		if asJSON {
			err = env.JSON(outcome)
		} else {
			showOutcome(env, outcome)
		}
		if outcome.Stopped != "" || slices.ContainsFunc(outcome.Owed, func(o docket.Obligation) bool { return o.Holder == ledger.Operator }) {
			return &command.ExitError{Status: command.ExitOperator, Err: err}
		}
		return err
	})
}

func showOutcome(env *command.Env, o *sitting.Outcome) {
	env.Printf("%s, in %s, for $%.2f.\n", plain.Count(len(o.Merged), "merge"), plain.Count(o.Runs, "run"), o.USD)
	if o.Capped {
		env.Printf("The sitting reached its cap. Another will go on from here.\n")
	}
	showOwed(env, o.Stopped, o.Owed)
	for _, note := range o.Notes {
		env.Printf("Note: %s\n", note)
	}
}

func windowCommand(env *command.Env) *cobra.Command {
	var w ledger.Window
	cmd := &cobra.Command{
		Use: "window LAYER", Short: "Log a null rate, and bet on the instructions signed from now on",
		Long: "The null rate is the share of items that the previous way of working finished with no repair.\n" +
			"A layer's new window continues its wealth.",
		Example: "  bailiff assize window parser --null 6/11 --basis 'March, by hand' --path src/parser",
		Args:    cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}
	null, basis := required(cmd, "null", "the null `RATE`, such as 6/11 or 0.5"), required(cmd, "basis", "the record that the rate comes from")
	cmd.Flags().StringArrayVar(&w.Paths, "path", nil, "a `GLOB` to freeze when the layer is promoted; may be repeated")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		rate, ok := new(big.Rat).SetString(*null)
		if !ok || rate.Sign() <= 0 || rate.Cmp(big.NewRat(1, 1)) >= 0 || rate.Denom().BitLen() > 24 {
			return nil, command.Misuse("%q is not a rate between 0 and 1, such as 6/11 or 0.5", *null)
		}
		w.Layer, w.Basis, w.Successes, w.Items = strings.ToLower(d.args[0]), *basis, rate.Num().Int64(), rate.Denom().Int64()
		if layer, err := d.Layer(w.Layer); err == nil && !layer.Promoted.IsZero() {
			return nil, fmt.Errorf("%s is promoted and frozen: open a window on a new layer", w.Layer)
		}
		return w, repo.Globs(w.Paths).Check()
	})
}

func promoteCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "promote LAYER", Short: "Freeze a layer whose evidence has reached 20, if both checkers agree", Example: "  bailiff assize promote parser",
		Args: cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		layer, err := d.Layer(d.args[0])
		if err != nil {
			return nil, err
		}
		d.then = func(string) error { return d.Ledger.Confirm(cmd.Context()) }
		return layer.Promotion()
	})
}

func vetoCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "veto LAYER", Short: "Bar a layer's promotion until its next window",
		Example: "  bailiff assize veto parser --reason 'The items were all trivial'",
		Args:    cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}
	reason := required(cmd, "reason", "why")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		layer, err := d.Layer(d.args[0])
		if err != nil {
			return nil, err
		}
		return ledger.Veto{Window: layer.Window.Hash, Reason: *reason}, nil
	})
}

func stopCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "stop", Short: "Halt all sittings, and write down why", Example: "  bailiff assize stop --reason 'Each merge costs me five repairs'",
		Args: cobra.NoArgs, PreRunE: command.OperatorOnly,
	}
	reason := required(cmd, "reason", "why, for whoever reads the ledger next")
	return signing(env, cmd, func(*desk) (ledger.Body, error) { return ledger.Stop{Reason: *reason}, nil })
}

func resumeCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume", Short: "End a stop; the stop rule counts afresh", Example: "  bailiff assize resume --reason 'The process work is done'",
		Args: cobra.NoArgs, PreRunE: command.OperatorOnly,
	}
	reason := required(cmd, "reason", "what has changed")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		if d.Stopped() == nil {
			return nil, errors.New("the assize is not stopped")
		}
		return ledger.Repair{Act: docket.Resume, Reason: *reason}, nil
	})
}
