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
	"bailiff/record"
)

type pinsRun struct {
	pins.Options
	trunk, junit   string
	approved       []string
	record, asJSON bool

	losses pins.Losses // that nobody has approved
	digest record.Hash // that would approve them
}

func pinsCommand(env *command.Env) *cobra.Command {
	var o pinsRun
	cmd := &cobra.Command{
		Use: "pins [NAME...]", GroupID: command.Repository, Short: "Prove that each check fails when the code is broken",
		Long: "Runs each check in " + pins.FileName + " on throwaway copies of the repository: as it is, and with each of its mutants.\n" +
			"Only a check that passes without the mutant and fails with it is green.",
		Example: "  bailiff pins\n  bailiff pins --trunk origin/main --junit pins.xml",
		Args:    cobra.ArbitraryArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if len(o.approved) > 0 {
				return command.OperatorOnly(cmd, args)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.trunk, "trunk", "", "also be red if this tree removes or weakens a pin of this `REF`")
	flags.StringArrayVar(&o.approved, "approve", nil, "as the operator, let this tree remove or weaken trunk's pin `NAME`; may be repeated")
	flags.StringVar(&o.Since, "since", "", "skip pins that nothing has touched since this green `REF`")
	flags.BoolVar(&o.All, "all", false, "run pins that were green here on the same files, too")
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, "how many pins to run at once (by default one for each core, up to 8)")
	flags.StringVar(&o.junit, "junit", "", "write JUnit XML to this `FILE`")
	flags.BoolVar(&o.record, "record", false, "enter the result in the ledger; all must be committed")
	command.JSONFlag(cmd, &o.asJSON)
	cmd.MarkFlagsMutuallyExclusive("since", "all")
	cmd.MarkFlagsMutuallyExclusive("since", "record")
	cmd.AddCommand(pinsAddCommand(env), pinsListCommand(env), pinsRemoveCommand(env))
	return inRepo(cmd, func(r *repo.Repo, names []string) error { return o.run(cmd.Context(), env, r, names) })
}

// misconfigured gives a fault in the pins file the status of a misuse, so that it is not taken for a verdict.
func misconfigured(err error) error {
	return &command.ExitError{Status: command.ExitMisuse, Err: err}
}

func (o *pinsRun) choose(ctx context.Context, r *repo.Repo, names []string) (suite pins.Suite, err error) {
	switch {
	case o.Jobs < 0 || o.record && len(names) > 0:
		return suite, errors.New("--jobs cannot be negative, and --record runs every pin")
	case len(o.approved) > 0 && o.trunk == "":
		return suite, errors.New("--approve needs --trunk")
	}
	o.All = o.All || o.trunk != "" || o.record // the memory of green runs is a file that a branch's author can write
	file, err := pins.Load(r.Root)
	for _, revision := range []*string{&o.trunk, &o.Since} {
		if *revision != "" && err == nil {
			*revision, err = r.Commit(*revision)
		}
	}
	trunk := file
	if o.trunk != "" && err == nil {
		trunk, file, err = o.against(r, file)
	}
	switch {
	case err != nil:
		return suite, err
	case len(file.Pins) == 0 && len(trunk.Pins) == 0:
		return suite, pins.ErrNone
	case len(trunk.Pins) == 0:
		trunk = file
	}
	if o.Loan, err = trunk.Loan(ctx, r); err != nil { // a branch's own `link` could stand in for its files
		return suite, err
	}
	return file.Suite(o.losses, names...)
}

// against returns trunk's pins and the work tree's as a merge would leave them.
// It notes what trunk's would lose without the operator's leave.
func (o *pinsRun) against(r *repo.Repo, own *pins.File) (trunk, merged *pins.File, err error) {
	trunk, err = pins.At(r, o.trunk)
	if err != nil {
		return nil, nil, fmt.Errorf("on trunk: %w", err)
	}
	merged = own
	base, _ := r.Git("merge-base", o.trunk, "HEAD") // a shallow clone may have none
	if base != "" && base != o.trunk {
		if forked, err := pins.At(r, base); err == nil {
			merged = own.CaughtUp(forked, trunk)
		}
	}
	losses := pins.Compare(trunk, merged, pins.ReaderOf(r.Root))
	if len(losses) > 0 && !gate.Amended(r, o.trunk, losses.Digest()) {
		o.losses, o.digest = losses.Except(o.approved), losses.Digest()
	}
	return trunk, merged, nil
}

func (o *pinsRun) run(ctx context.Context, env *command.Env, r *repo.Repo, names []string) error {
	suite, err := o.choose(ctx, r, names)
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
	report, err := pins.Run(ctx, r, suite, o.Options)
	if err != nil {
		return err
	}
	if len(suite.Losses) > 0 {
		report.Digest = o.digest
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
		showTotal(env, report, suite.Losses)
	}
	if !report.Green {
		return cmp.Or(err, command.ErrFinding)
	}
	return err
}

func showTotal(env *command.Env, report *pins.Report, losses pins.Losses) {
	green := len(slices.DeleteFunc(slices.Clone(report.Pins), func(p pins.Result) bool { return p.Verdict != pins.Killed }))
	env.Printf("%d of %s green, in %s and %.1f s\n", green, plain.Count(len(report.Pins), "pin"), plain.Count(report.Runs, "run"), report.Seconds)
	if len(losses) == 0 {
		return
	}
	flags := ""
	for _, loss := range losses {
		flags += " --approve " + plain.Quote(loss.Name)
	}
	env.Printf("\nRemoving or weakening a pin is the operator's to approve: with%s, or in a repository with a ledger,\n"+
		"with `bailiff ledger amend %s --measurement WHAT --reason WHY`.\n", flags, report.Digest)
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
	findings := result.Mutants
	if result.Verdict == pins.Failing { // every mutant would say the same
		i := slices.IndexFunc(findings, func(f pins.Finding) bool { return f.Verdict == pins.Failing })
		findings = []pins.Finding{findings[i]}
		findings[0].Name = "as things are"
	}
	for _, m := range findings {
		if m.Verdict != pins.Killed {
			env.Printf("    %s: %s\n", m.Name, m.Detail)
		}
		if m.Verdict != pins.Killed && m.Transcript != "" {
			env.Printf("    transcript: %s\n", m.Transcript)
		}
	}
	if result.Output != "" && result.Verdict != pins.Survived {
		env.Printf("%s", indent(indent(result.Output)))
	}
}
