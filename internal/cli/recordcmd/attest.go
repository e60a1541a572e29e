package recordcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/branch"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/attest"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
)

func attestCommand(env *command.Env) *cobra.Command {
	var o attest.Options
	var output string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "attest",
		Short:   "Give a reviewer the evidence for a branch",
		GroupID: command.Record,
		Long: "Print a Markdown account of the branch, fit for a pull request: who worked on it, which checks passed on exactly\n" +
			"HEAD's files, and what was weakened, lifted or left standing. It exits 1 if a required command has not passed on them.",
		Example: "  bailiff attest --require 'make test' | gh pr comment --body-file -\n  bailiff attest --base develop -o ../evidence.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			err = checkRequired(o.Require)
			if err != nil {
				return err
			}
			o.Home = env.Home
			o.Dir, err = os.Getwd()
			if err != nil {
				return err
			}
			account, err := attest.Gather(cmd.Context(), o)
			if err != nil {
				return err
			}
			if output != "" {
				err = writeStatement(cmd.Context(), env, account, output)
				if err != nil {
					return err
				}
			}
			return printAccount(env, account, asJSON)
		},
	}
	cmd.Flags().StringVar(&o.Base, "base", "", "the branch or commit that this one will be merged into (default: the main branch)")
	cmd.Flags().StringArrayVar(&o.Require, "require", nil, "a `COMMAND` that must have passed on HEAD's files; may be repeated")
	cmd.Flags().StringVarP(&output, "output", "o", "", "also write the account to this `FILE`, as a signed statement")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func checkRequired(commands []string) error {
	if slices.ContainsFunc(commands, func(c string) bool { return strings.TrimSpace(c) == "" }) {
		return command.Misuse("--require needs a command, such as 'make test'")
	}
	return nil
}

func printAccount(env *command.Env, account *attest.Account, asJSON bool) (err error) {
	if asJSON {
		err = env.JSON(account)
	} else {
		env.Printf("%s", account.Markdown())
	}
	unmet := account.Unmet()
	if err != nil || len(unmet) == 0 {
		return err
	}
	return command.Hint(fmt.Errorf("`%s` has not passed on HEAD's files", strings.Join(unmet, "` and `")),
		"have your agent run it once everything is committed. A file that is neither committed nor ignored makes them other files")
}

func writeStatement(ctx context.Context, env *command.Env, account *attest.Account, path string) error {
	_, err := env.Installed()
	if err != nil {
		return err
	}
	envelope, err := sign(ctx, env, account)
	if errors.Is(err, evidence.ErrUnsealed) {
		_, syncErr := drain.Run(ctx, env.Home, drain.Options{Now: env.Now})
		envelope, err = sign(ctx, env, account)
		if err != nil {
			err = errors.Join(err, syncErr)
		}
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(envelope)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

func sign(ctx context.Context, env *command.Env, account *attest.Account) (attest.Envelope, error) {
	l, err := link.Open(env.Home)
	if err != nil {
		return attest.Envelope{}, err
	}
	defer l.Close()
	return attest.Sign(ctx, l, account)
}

// asStatement returns the envelope that a file holds, if it holds one.
func asStatement(data []byte) (e attest.Envelope, ok bool, err error) {
	err = json.Unmarshal([]byte(files.Text(data)), &e)
	return e, e.PayloadType != "", err
}

// statementReport is the output of `bailiff verify FILE --json` for a statement.
type statementReport struct {
	OK      bool   `json:"ok"`
	Problem string `json:"problem,omitempty"`
	// Trusted says that its register is one that was named with --key, or that this machine lodges with.
	Trusted   bool             `json:"trusted"`
	Statement *attest.Verified `json:"statement,omitempty"`
}

func (o verifyOptions) statement(ctx context.Context, env *command.Env, e attest.Envelope) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	head, err := branch.Checkout(ctx, dir)
	if err != nil {
		return command.Hint(err, "a statement is checked against a checkout, so run this in one")
	}
	keys := o.keys
	if len(keys) == 0 {
		keys, err = link.CourtKeys(env.Home)
		if err != nil {
			return err
		}
	}
	report := o.judgeStatement(e, head, keys)
	if o.asJSON {
		err = env.JSON(report)
	} else {
		printStatement(env, report)
	}
	if err == nil && !report.OK {
		return command.ErrFinding
	}
	return err
}

func (o verifyOptions) judgeStatement(e attest.Envelope, head branch.Files, keys []string) statementReport {
	v, err := attest.Verify(e, head, o.require)
	if err != nil {
		return statementReport{Problem: err.Error()}
	}
	report := statementReport{Trusted: slices.ContainsFunc(keys, func(key string) bool { return strings.TrimSpace(key) == v.CourtKey })}
	switch {
	case len(o.keys) > 0 && !report.Trusted:
		report.Problem = "it was not lodged with the register whose key you gave"
	case len(v.Unmet()) > 0:
		report.Problem, report.Statement = "`"+strings.Join(v.Unmet(), "` and `")+"` has not passed on these files", v
	default:
		report.OK, report.Statement = true, v
	}
	return report
}

func printStatement(env *command.Env, report statementReport) {
	v := report.Statement
	if !report.OK {
		env.Printf("FAILED: %s\n", report.Problem)
	} else {
		env.Printf("ok: the statement is about these files, and rests on %s. %s signed it on %s.\n",
			plain.Count(v.Lines, "proved line"), v.Signer, v.Lodged.Format(time.RFC3339))
	}
	if v == nil {
		return
	}
	if !report.Trusted {
		env.Printf("\nIts register is not one that you trust, so it is only its author's word. " +
			"To check it against a Court, pass that Court's key with `--key`.\n")
	}
	env.Printf("\n%s", v.Markdown())
}
