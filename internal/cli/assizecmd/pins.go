package assizecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/pins"
	"bailiff/internal/sys/plain"
)

type pinsRun struct {
	pins.Options
	trunk, junit   string
	record, asJSON bool
}

func pinsCommand(env *command.Env) *cobra.Command {
	var o pinsRun
	cmd := &cobra.Command{
		Use: "pins [NAME...]", GroupID: command.Repository, Short: "Prove that each check fails when the code is broken",
		Long:    "Runs each check in " + pins.FileName + " on throwaway copies of the repository: as it is, and with each of its mutants.\nOnly a check that passes without the mutant and fails with it is green.",
		Example: "  bailiff pins\n  bailiff pins --trunk origin/main --junit pins.xml",
		Args:    cobra.ArbitraryArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.trunk, "trunk", "", "judge by the pins of this `REF` too, as it has them")
	flags.StringVar(&o.Since, "since", "", "skip pins that nothing has touched since this green `REF`")
	flags.BoolVar(&o.All, "all", false, "run pins that were green here on the same files, too")
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, "how many pins to run at once (by default one for each core, up to 8)")
	flags.StringVar(&o.junit, "junit", "", "write JUnit XML to this `FILE`")
	flags.BoolVar(&o.record, "record", false, "enter the result in the ledger; all must be committed")
	command.JSONFlag(cmd, &o.asJSON)
	cmd.MarkFlagsMutuallyExclusive("since", "all")
	cmd.MarkFlagsMutuallyExclusive("since", "record")
	cmd.AddCommand(pinsAddCommand(env))
	return inRepo(cmd, func(r *repo.Repo, names []string) error { return o.run(cmd.Context(), env, r, names) })
}

// misconfigured gives a fault in the pins file the status of a misuse, so that it is not taken for a verdict.
func misconfigured(err error) error {
	return &command.ExitError{Status: command.ExitMisuse, Err: err}
}

func (o *pinsRun) choose(r *repo.Repo, names []string) (*pins.File, error) {
	if o.Jobs < 0 || o.record && len(names) > 0 {
		return nil, errors.New("--jobs cannot be negative, and --record runs every pin")
	}
	file, err := pins.Load(r.Root)
	for _, revision := range []*string{&o.trunk, &o.Since} {
		if *revision != "" && err == nil {
			*revision, err = r.Commit(*revision)
		}
	}
	if o.trunk != "" && err == nil {
		file, err = file.Under(r, o.trunk)
	}
	o.All = o.All || o.trunk != "" || o.record // the memory of green runs is a file that a branch's author can write
	switch {
	case err != nil:
		return nil, err
	case len(file.Pins) == 0:
		return nil, pins.ErrNone
	}
	return file, file.Only(names...)
}

func (o *pinsRun) run(ctx context.Context, env *command.Env, r *repo.Repo, names []string) error {
	file, err := o.choose(r, names)
	if err != nil {
		return misconfigured(err)
	}
	var entry ledger.Pins
	if o.record {
		if entry, err = pinsEntry(r); err != nil {
			return err
		}
	}
	if !o.asJSON {
		o.Done = func(result pins.Result) { showPin(env, result) }
	}
	report, err := pins.Run(ctx, r, file, o.Options)
	if err != nil {
		return err
	}
	if o.junit != "" {
		text, err := report.JUnit()
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(o.junit), 0o755), os.WriteFile(o.junit, text, 0o644)); err != nil {
			return err
		}
	}
	entry.Green, entry.Detail = report.Green, report.Red()
	if o.record {
		if _, err := ledger.Record(r.Root, ledger.KeyringOf(env.Home), ledger.Resolver, env.Now(), entry); err != nil {
			return err
		}
	}
	if o.asJSON {
		err = env.JSON(report)
	} else {
		green := len(slices.DeleteFunc(slices.Clone(report.Pins), func(p pins.Result) bool { return p.Verdict != pins.Killed }))
		env.Printf("%d of %s green, in %s and %.1f s\n", green, plain.Count(len(report.Pins), "pin"), plain.Count(report.Runs, "run"), report.Seconds)
	}
	if !report.Green {
		return cmp.Or(err, command.ErrFinding)
	}
	return err
}

// pinsEntry starts the entry for a run of the pins on exactly the commit that is checked out.
func pinsEntry(r *repo.Repo) (entry ledger.Pins, err error) {
	l, err := ledger.Open(r.Root)
	if err != nil {
		return entry, err
	}
	if entry.Commit, entry.Subject, err = committedHead(r); err != nil {
		return entry, err
	}
	entry.Forecasts, err = gate.Committed(r, l, entry.Commit, entry.Subject)
	return entry, err
}

// committedHead returns HEAD and its subject, if the work tree differs from it only in the ledger.
func committedHead(r *repo.Repo) (commit, subject string, err error) {
	changes, err := r.List("status", "--porcelain", "-z", "--untracked-files=all", "--", ".", ":(exclude)"+ledger.Dir)
	if err != nil {
		return "", "", err
	} else if len(changes) > 0 {
		return "", "", fmt.Errorf("%s is not committed, and an entry must name an exact commit", changes[0][3:])
	}
	commit, err = r.Commit("HEAD")
	return commit, cmp.Or(r.Branch(), commit), err
}

func showPin(env *command.Env, result pins.Result) {
	if result.Skipped {
		env.Printf("%-12s  %s (unchanged since it was green)\n", "skipped", result.Name)
		return
	}
	env.Printf("%-12s  %s\n", result.Verdict, result.Name)
	for _, m := range result.Mutants {
		if m.Verdict != pins.Killed {
			env.Printf("    %s: %s\n", m.Name, m.Detail)
		}
		if m.Verdict != pins.Killed && m.Transcript != "" {
			env.Printf("    transcript: %s\n", m.Transcript)
		}
	}
	if result.Verdict == pins.NonCausal || result.Verdict == pins.Inconclusive {
		env.Printf("%s", indent(indent(result.Evidence())))
	}
}

func pinsAddCommand(env *command.Env) *cobra.Command {
	var pin pins.Pin
	var keep bool
	cmd := &cobra.Command{
		Use: "add NAME [FILE...]", Short: "Turn the uncommitted diff into a mutant",
		Long: "Break the code on purpose, then run this. The change to the FILEs, or to all tracked files, becomes a mutant of the pin NAME.\n" +
			"The files are then put back, with the change saved as a patch, and the pin is run.",
		Example: "  sed -i 's/n <= limit/true/' limit.go\n  bailiff pins add limit --check 'go test -run TestLimit .'",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&pin.Check, "check", "", "the `COMMAND` that must catch the change (needed for a new pin)")
	flags.StringVar(&pin.Build, "build", "", "a `COMMAND` to run first; if it fails, the check has proved nothing")
	flags.StringVar(&pin.Guards, "guards", "", "the property that the pin guards")
	flags.IntSliceVar(&pin.Fails, "fails", nil, "the exit statuses that mean the check failed (by default 1)")
	flags.StringArrayVar((*[]string)(&pin.Paths), "path", nil, "a `GLOB` that the check depends on; may be repeated")
	flags.BoolVar(&keep, "keep", false, "leave the change in the files, and run nothing")
	return inRepo(cmd, func(r *repo.Repo, args []string) error {
		var paths []string
		for _, arg := range args[1:] {
			path, err := filepath.Abs(arg)
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		diff, err := pins.ReadDiff(r, paths...)
		if err != nil {
			return err
		}
		pin.Name = args[0]
		if err := pins.Add(r.Root, pin, diff.Edits); err != nil {
			return misconfigured(err)
		}
		env.Printf("Added a mutant of %s to the pin %s in %s.\n", plain.Count(len(diff.Edits), "edit"), pin.Name, pins.FileName)
		if keep {
			return nil
		}
		patch, err := diff.Undo(r)
		if err != nil {
			return err
		}
		env.Printf("Put %s back. `git apply %s` makes the change again.\n", plain.Count(len(diff.Paths), "file"), patch)
		return (&pinsRun{}).run(cmd.Context(), env, r, args[:1])
	})
}
