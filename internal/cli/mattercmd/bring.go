package mattercmd

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
)

func complainCommand(env *command.Env) *cobra.Command {
	var p procedure.Particular
	var complaint procedure.Complaint
	var file string
	var late, asJSON bool
	cmd := &cobra.Command{
		Use:   "complain {SESSION STATEMENT | --file FILE}",
		Short: "Bring a complaint in your own words",
		Long: "Bring a complaint about a session, citing the lines that `bailiff log` shows. For several particulars,\n" +
			"write a file under the complaints root. It goes before a judge once you run `bailiff matter file`.",
		Example: "  bailiff matter complain 01a2 \"It guessed the rates instead of asking.\" --clause 3A --lines 12,14\n" +
			"  bailiff matter complain --file ~/.bailiff/complaints/rates.md",
		Args:    cobra.MaximumNArgs(2),
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, args []string) error {
			if file != "" && len(args) > 0 || file == "" && (len(args) != 2 || p.Clause == "" || len(p.Lines) == 0) {
				return command.Misuse("give a session and a statement with --clause and --lines, or else --file alone")
			} else if err := seal(cmd.Context(), env); err != nil {
				return err
			}
			return withRunner(env, func(r *runner.Runner) (err error) {
				var c *runner.Case
				var s *session.Session
				if late {
					complaint.Known = env.Now().Truncate(time.Hour) // so that running the command twice brings one complaint
				}
				if file != "" {
					c, err = r.ComplainFrom(cmd.Context(), file)
				} else if s, err = session.Find(env.Home, args[0]); err == nil {
					p.Statement = args[1]
					complaint.Particulars = []procedure.Particular{p}
					c, err = r.Complain(cmd.Context(), s, &complaint)
				}
				if err != nil {
					return err
				}
				return report(env, c, asJSON)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.Clause, "clause", "", "the clause of the session's mandate that it broke")
	flags.Int64SliceVar(&p.Lines, "lines", nil, "the lines of the record that show it")
	flags.StringArrayVar(&p.Quotes, "quote", nil, "words from the record, exactly")
	flags.StringVar(&complaint.Helper, "helper", "", "complain of the helper with this `ID`")
	flags.StringVar(&complaint.Cure, "cure-ref", "", "the `REF` on the register under which a cure would be lodged")
	flags.BoolVar(&late, "just-learnt", false, "start the time to complain now, not from the session's end")
	flags.StringVar(&file, "file", "", "a complaint under the complaints root")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func referCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "refer SESSION [STATEMENT]",
		Short: "Have a model read a session for you, and complain of what it finds",
		Long: "Have the Clerk's model read a session. It exits 0 if the next pass will, 5 if the referral is\n" +
			"recorded but something must be set up first, and 3 if nothing was recorded.",
		Example: "  bailiff matter refer 01a2 \"It stopped my other sessions without asking.\"",
		Args:    cobra.RangeArgs(1, 2),
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withRunner(env, func(r *runner.Runner) error {
				status, text, err := r.Refer(cmd.Context(), args[0], nil, strings.Join(args[1:], ""))
				if err != nil {
					return err
				} else if !asJSON {
					env.Printf("%s\n", text)
				} else if err := env.JSON(map[string]any{"recorded": status != runner.NotRecorded, "ready": status == runner.WillBeRead,
					"message": text}); err != nil {
					return err
				}
				if status != runner.WillBeRead {
					return &command.ExitError{Status: int(status)}
				}
				return nil
			})
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func readingsCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "readings",
		Short:   "Show what came of each referral and review",
		Example: "  bailiff matter readings",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			readings, err := runner.Readings(h)
			if asJSON {
				return cmp.Or(env.JSON(append([]*runner.Reading{}, readings...)), err)
			} else if len(readings) == 0 && err == nil {
				env.Printf("No session has been referred or reviewed.\n")
			}
			for _, reading := range readings {
				env.Printf("%s: %s\n", reading.Session, reading.Notice())
			}
			return err
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func helperCommand(env *command.Env) *cobra.Command {
	var prompt, asJSON bool
	cmd := &cobra.Command{
		Use:     "helper SESSION [ID]",
		Short:   "Show the evidence on helpers whose work a session reported as redone",
		Long:    "Show the evidence on helpers whose work a session reported as redone. It calls no model and brings no complaint.",
		Example: "  bailiff matter helper 01a2\n  bailiff matter helper 01a2 a41c7e --prompt",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			return withRunner(env, func(r *runner.Runner) error {
				s, err := session.Find(env.Home, args[0])
				if err != nil {
					return err
				}
				all, err := r.Packets(s)
				packets := []*runner.Packet{}
				for _, p := range all {
					if len(args) == 1 || p.Helper == args[1] {
						packets = append(packets, p)
					}
				}
				if asJSON {
					return cmp.Or(env.JSON(packets), err)
				} else if len(packets) == 0 {
					return errors.Join(err, errors.New("the session reported no such helper's work as redone"))
				}
				for _, p := range packets {
					if prompt {
						env.Printf("%s\n", p.Prompt())
					} else {
						env.Printf("%s (%s) is %s. Line %d says: %s\n%s", p.Helper, p.Agent, p.Status, p.Line, p.Allegation,
							strings.Join(append(p.Missing, ""), "\n"))
					}
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&prompt, "prompt", false, "print the prompt for a fresh representative of the helper")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func bringCommand(env *command.Env) *cobra.Command {
	d := runner.Dealing{Paper: procedure.Paper{Writer: procedure.ByPerson}}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bring KIND HANDLE TEXT...",
		Short: "Put a claim, charge, handoff, completion, quote or notice to another agent",
		Long: "Put a claim, charge, handoff, completion, quote or notice to another agent of your account.\n" +
			"Each TEXT of a claim or a charge is one fact.",
		GroupID: byHand,
		Example: "  bailiff matter bring claim ann-codex \"It pushed over my branch.\" --as codex",
		Args:    cobra.MinimumNArgs(3),
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, args []string) error {
			d.Kind, d.To = procedure.Kind(args[0]), args[1]
			if d.Kind == procedure.KindClaim || d.Kind == procedure.KindCharge {
				d.Paper.Facts = args[2:]
			} else {
				d.Paper.Text = strings.Join(args[2:], " ")
			}
			return withRunner(env, func(r *runner.Runner) error {
				c, err := r.Deal(cmd.Context(), d)
				if err != nil {
					return err
				}
				return report(env, c, asJSON)
			})
		},
	}
	cmd.Flags().StringVar(&d.From, "as", "", "the `AGENT` of this machine that brings it")
	cmd.Flags().StringVar(&d.Paper.Amount, "amount", "", "the price, for a quote")
	_ = cmd.MarkFlagRequired("as") // the flag exists
	command.JSONFlag(cmd, &asJSON)
	return cmd
}
