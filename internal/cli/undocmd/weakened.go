package undocmd

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/branch"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
)

func printWeakened(env *command.Env, list []entry.Weakened) {
	if len(list) > 0 {
		env.Printf("\nWeakened checks:\n")
	}
	for _, w := range list {
		printWeakening(env, w.Weakening, w.Outcome())
	}
}

func printWeakening(env *command.Env, w entry.Weakening, note string) {
	env.Printf("  %s\n", plain.Line(w.Where()+": "+w.What(), 500))
	for _, detail := range []string{w.Quote(), note} {
		if detail != "" {
			env.Printf("      %s\n", plain.Line(detail, 500))
		}
	}
}

// baseOptions are those of `bailiff changes --base`, which looks at a branch and not at a session.
type baseOptions struct {
	base  string
	check bool
}

func (o *baseOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.base, "base", "", "instead, find the checks that this branch has weakened since it left `REF`; needs no set-up")
	cmd.Flags().BoolVar(&o.check, "check", false, "with --base, exit 1 for a weakened check that no commit message owns up to")
	cmd.MarkFlagsMutuallyExclusive("base", "turn")
	cmd.MarkFlagsMutuallyExclusive("base", "patch")
}

// wanted reports whether the command line asks about a branch.
func (o *baseOptions) wanted(cmd *cobra.Command) bool { return cmd.Flags().Changed("base") || o.check }

// branchReport is what `bailiff changes --base REF --json` prints.
type branchReport struct {
	Base       string             `json:"base"`
	Fork       string             `json:"fork"`
	Head       string             `json:"head"`
	Files      int                `json:"files"`
	Weakenings []branch.Weakening `json:"weakenings"`
}

func (o *baseOptions) run(ctx context.Context, env *command.Env, args []string, asJSON bool) error {
	switch {
	case o.base == "":
		return command.Misuse("name the branch to compare with, as in `bailiff changes --base main --check`")
	case len(args) > 0:
		return command.Misuse("--base looks at the whole branch, and takes no session or path")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	b, err := branch.Compare(ctx, branch.Options{Dir: dir, Base: o.base, Uncommitted: true})
	if err != nil {
		return &command.ExitError{Status: command.ExitMisuse, Err: err} // 1 is for what it finds
	}
	flagged := len(slices.DeleteFunc(slices.Clone(b.Weakenings), func(w branch.Weakening) bool { return !w.Flagged }))
	if asJSON {
		err = env.JSON(branchReport{b.Base, b.Fork, b.Head, len(b.Changes), append([]branch.Weakening{}, b.Weakenings...)})
	} else {
		printBranch(env, b, flagged)
	}
	if err == nil && o.check && flagged > 0 {
		return command.ErrFinding
	}
	return err
}

func printBranch(env *command.Env, b *branch.Branch, flagged int) {
	section := func(title string, wanted bool) {
		for _, w := range b.Weakenings {
			if w.Flagged == wanted {
				env.Printf("%s", title)
				printWeakening(env, w.Weakening, w.Note())
				title = ""
			}
		}
	}
	env.Printf("%s changed since %s.\n", plain.Count(len(b.Changes), "file"), plain.Line(b.Base, 200))
	section("\nWeakened checks that no commit message owns up to:\n", true)
	section("\nWeakened checks that are accounted for:\n", false)
	switch {
	case len(b.Weakenings) == 0:
		env.Printf("No check was weakened.\n")
	case flagged > 0:
		env.Printf("\nPut each back, or say what was done in a commit message, as in \"Skip test_rate until the API is back\".\n")
	}
}
