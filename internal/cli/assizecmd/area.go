// Package assizecmd holds the commands that govern a repository: pins, ledger and assize.
package assizecmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
)

// Area returns this package's commands.
func Area(env *command.Env) command.Area {
	return command.Area{Commands: []*cobra.Command{pinsCommand(env), ledgerCommand(env), assizeCommand(env)}}
}

// inRepo gives a command the repository that it is run in.
func inRepo(cmd *cobra.Command, run func(r *repo.Repo, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := repo.Open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		return run(r, args)
	}
	return cmd
}

// reading makes a command that prints something of the docket, as text or as JSON.
func reading[T any](env *command.Env, cmd *cobra.Command, read func(*docket.Docket) (T, error), show func(T)) *cobra.Command {
	var asJSON bool
	command.JSONFlag(cmd, &asJSON)
	cmd.Args = cobra.NoArgs
	return inRepo(cmd, func(r *repo.Repo, _ []string) error {
		d, err := assize.Docket(r, env.Now())
		if err != nil {
			return err
		}
		data, err := read(d)
		switch {
		case err != nil:
			return err
		case asJSON:
			return env.JSON(data)
		}
		show(data)
		return nil
	})
}

// desk is what a command that signs works with.
type desk struct {
	*docket.Docket
	repo *repo.Repo
	args []string
	// before are entered ahead of the command's own entry, in the same file.
	before []ledger.Body
	// then is done once the entry is accepted, and before it is saved.
	then func(root string) error
}

// signing makes a command that enters what compose returns in the work tree's ledger.
func signing(env *command.Env, cmd *cobra.Command, compose func(*desk) (ledger.Body, error)) *cobra.Command {
	var as string
	var asJSON bool
	cmd.Flags().StringVar(&as, "as", "", "sign with this `KEY` (by default, yours)")
	command.JSONFlag(cmd, &asJSON)
	return inRepo(cmd, func(r *repo.Repo, args []string) error {
		d, err := assize.Docket(r, env.Now())
		if err != nil {
			return err
		}
		at := &desk{Docket: d, repo: r, args: args, then: func(string) error { return nil }}
		body, err := compose(at)
		if err != nil {
			return err
		}
		e, err := sign(env, at, as, body)
		if err != nil {
			return err
		} else if asJSON {
			return env.JSON(e)
		}
		if len(at.before) > 0 {
			env.Printf("%d entries, the last being the ", len(at.before)+1)
		}
		env.Printf("%s %s, signed by %s. Commit %s to keep it.\n", e.Kind, e.ID(), e.By, charter.Dir)
		return nil
	})
}

func sign(env *command.Env, d *desk, as string, body ledger.Body) (*ledger.Entry, error) {
	l, err := ledger.Open(d.repo.Root)
	if err != nil {
		return nil, err
	}
	signer, err := ledger.KeyringOf(env.Home).Choose(l, as, command.ByAgent())
	if err != nil {
		return nil, err
	}
	chain := l.NewChain()
	if body.Kind() == "key" {
		chain = l.KeyChain()
	}
	var e *ledger.Entry
	for _, body := range append(d.before, body) {
		if e, err = chain.Append(signer, d.Ledger.Now(d.Now), body); err != nil {
			break
		}
	}
	if failure, ok := errors.AsType[*ledger.Failure](err); ok && failure.Reason == ledger.UnknownRef {
		return nil, command.Hint(errors.New("that entry is a sitting's, and is not in your work tree yet"),
			"run `git merge %s` first", charter.RecordBranch)
	} else if err != nil {
		return nil, err
	}
	if err := d.then(d.repo.Root); err != nil {
		return nil, err
	}
	return e, chain.Save(d.repo.Root)
}

// required adds a flag that must be given some text.
func required(cmd *cobra.Command, name, usage string) *string {
	text := cmd.Flags().String(name, "", usage)
	_ = cmd.MarkFlagRequired(name) // it fails only for a flag that does not exist
	return text
}

// maxText is the most that a text given in a file or on standard input may hold.
const maxText = 1 << 20

func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ") + "\n"
}
