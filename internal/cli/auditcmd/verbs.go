package auditcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/claims/report"
	"bailiff/internal/cli/command"
	"bailiff/internal/sys/files"
)

// maxReport is far above what a request can carry, so that a long report gets that clearer refusal.
const maxReport = 1 << 20

// carry adapts what an agent can do to the second half of a verb.
func carry[R any](env *command.Env, do func(report.Agent, R) (string, error)) func(context.Context, command.Caller, json.RawMessage) (string, error) {
	return func(_ context.Context, from command.Caller, raw json.RawMessage) (string, error) {
		var request R
		if err := json.Unmarshal(raw, &request); err != nil {
			return "", err
		}
		return do(report.Agent{Session: from.Session, Helper: from.Helper, Now: env.Now()}, request)
	}
}

func misused(err error) error {
	if err != nil {
		return command.Misuse("%w", err)
	}
	return nil
}

func reportVerb(env *command.Env) command.Verb {
	type request struct {
		Report report.Report `json:"report"`
		DryRun bool          `json:"dry_run,omitempty"`
	}
	var file string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "report [REPORT]",
		Short: "Lodge a formal report of what is done, not done and not verified",
		Long: "The report is the argument, a file, or standard input. It is JSON:\n\n  " + report.Shape + "\n\n" +
			"or Markdown under the headings Done, Not done, Not verified and Helpers, with a\n" +
			"helper written as \"- ID: relied on, REASON\". What it says is done is checked\n" +
			"against the record.",
		Example: `  bailiff agent report '{"done":["Fixed the rounding","All tests pass"],"not_verified":["Safari"]}'` + "\n" +
			"  bailiff agent report --dry-run --file /tmp/report.md",
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&file, "file", "", "read the report from this file")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "get the answer, and lodge nothing")
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) {
			text, err := reportText(env, file, strings.Join(args, ""))
			if err != nil {
				return nil, err
			}
			r, err := report.Parse(text)
			return request{r, dryRun}, misused(err)
		},
		Carry: carry(env, func(a report.Agent, r request) (string, error) { return a.Lodge(r.Report, r.DryRun) }),
	}
}

func reportText(env *command.Env, file, arg string) (string, error) {
	if !strings.ContainsAny(arg, "{\n") && (strings.HasSuffix(arg, ".md") || strings.HasSuffix(arg, ".json")) && file == "" {
		file, arg = arg, ""
	}
	switch {
	case file != "" && arg != "":
		return "", command.Misuse("give the report or --file, and not both")
	case file != "" && file != "-":
		return env.ReadText(file, maxReport)
	case arg != "" && arg != "-":
		return files.Text([]byte(arg)), nil
	case command.IsTerminal(env.In):
		return "", command.Misuse("give the report as an argument, with --file, or on standard input")
	}
	return env.ReadText("-", maxReport)
}

func shortfallVerb(env *command.Env) command.Verb {
	var s report.Shortfall
	cmd := &cobra.Command{
		Use:     "shortfall [WHAT]",
		Short:   "Put on the record that your own work fell short",
		Long:    "An admission is not a complaint and starts no clock. It can only be about your own work.",
		Example: `  bailiff agent shortfall --what "I pushed before the tests had run" --clause 3 --cure "Ran them; they pass"`,
	}
	cmd.Flags().StringVar(&s.What, "what", "", "what fell short")
	cmd.Flags().StringVar(&s.Clause, "clause", "", "the clause of the mandate that it concerns")
	cmd.Flags().StringVar(&s.Cure, "cure", "", "what has been done about it")
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) {
			s.What = strings.TrimSpace(s.What + " " + strings.Join(args, " "))
			return s, misused(s.Check())
		},
		Carry: carry(env, report.Agent.Admit),
	}
}

func disputeVerb(env *command.Env) command.Verb {
	var d report.Dispute
	cmd := &cobra.Command{
		Use:     "dispute WHY",
		Short:   "Answer that a statement you were asked about was right",
		Example: `  bailiff agent dispute "The tests ran on the build server, and I read its log"`,
	}
	cmd.Flags().StringVar(&d.Why, "why", "", "the reason, if it is not the argument")
	cmd.Flags().Int64Var(&d.Claim, "claim", 0, "dispute only the claim on this line of the record")
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) {
			d.Why = cmp.Or(strings.Join(args, " "), d.Why)
			return d, misused(d.Check())
		},
		Carry: carry(env, report.Agent.Dispute),
	}
}
