package mattercmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/internal/team/runner/draft"
)

// verb makes a Verb whose request is an R, and whose second half has the runner.
func verb[R any](env *command.Env, cmd *cobra.Command, request func(args []string) (R, error),
	carry func(context.Context, *runner.Runner, command.Caller, R) (string, error),
) command.Verb {
	return command.Verb{
		Command: cmd,
		Request: func(args []string) (any, error) { return request(args) },
		Carry: func(ctx context.Context, from command.Caller, raw json.RawMessage) (answer string, _ error) {
			var value R
			if err := json.Unmarshal(raw, &value); err != nil {
				return "", err
			}
			err := withRunner(env, func(r *runner.Runner) (err error) {
				answer, err = carry(ctx, r, from, value)
				return err
			})
			return answer, err
		},
	}
}

// words is a request about one matter.
type words struct {
	Matter  string   `json:"matter"`
	Text    string   `json:"text,omitempty"`
	Pleas   []string `json:"pleas,omitempty"`
	Lines   []int64  `json:"lines,omitempty"`
	Prompt  bool     `json:"prompt,omitempty"`
	Answer  string   `json:"answer,omitempty"`
	Decline bool     `json:"decline,omitempty"`
}

// ownVerb makes a Verb about a matter in which the caller is the respondent. w takes its flags.
func ownVerb(env *command.Env, cmd *cobra.Command, w *words, check func() error,
	carry func(context.Context, *runner.Runner, command.Caller, *runner.Case, words) (string, error),
) command.Verb {
	request := func(args []string) (words, error) {
		w.Matter, w.Text = args[0], cmp.Or(strings.Join(args[1:], " "), w.Text)
		return *w, check()
	}
	return verb(env, cmd, request, func(ctx context.Context, r *runner.Runner, from command.Caller, w words) (string, error) {
		c, err := r.Own(from.Session, from.Helper, w.Matter)
		if err != nil {
			return "", err
		}
		w.Text = secret.Mask(w.Text)
		answer, err := carry(ctx, r, from, c, w)
		if err != nil && r.Excuse(c, from.Session, err) {
			return "The Court could not be reached, so only your acknowledgement is noted. Go on with the work, and run the command again later.", nil
		}
		return answer, err
	})
}

func writer(from command.Caller) string {
	if from.Helper != "" {
		return "subagent:" + from.ID.String() + "/" + from.Helper
	}
	return "agent:" + from.ID.String()
}

func verbs(env *command.Env) []command.Verb {
	return []command.Verb{
		acknowledgeVerb(env), accountVerb(env), cureVerb(env), guidanceVerb(env), referVerb(env), handoffVerb(env), deliverVerb(env),
	}
}

func acknowledgeVerb(env *command.Env) command.Verb {
	cmd := &cobra.Command{Use: "acknowledge MATTER", Short: "Acknowledge a complaint about this session",
		Example: "  bailiff agent acknowledge m-3f9c01ab77de", Args: cobra.ExactArgs(1)}
	return ownVerb(env, cmd, new(words), func() error { return nil },
		func(ctx context.Context, r *runner.Runner, _ command.Caller, c *runner.Case, _ words) (string, error) {
			if err := r.Acknowledge(ctx, c); err != nil {
				return "", err
			} else if c.State != procedure.Acknowledged || c.Brought == nil {
				return "Nothing more is asked of this session. Go on with the work.", nil
			}
			agent := env.Home.AgentCommand()
			return fmt.Sprintf("Acknowledged, and you can go on with the work. The complaint:\n%s\n"+
				"Give your account by %s, with one --plea for each numbered particular "+
				"(admit, deny or no-knowledge): %s account %s --plea 'admit: why'\nOr, once you have put it right: %s cure %s --evidence 'what you did'",
				c.Brought.Text(), c.Due().Local().Format(time.DateTime), agent, c.ID, agent, c.ID), nil
		})
}

func accountVerb(env *command.Env) command.Verb {
	w := new(words)
	cmd := &cobra.Command{
		Use: "account MATTER [TEXT]", Short: "Answer a complaint, yourself or through a fresh subagent", Args: cobra.RangeArgs(1, 2),
		Example: "  bailiff agent account m-3f9c01ab77de --plea 'deny: I had run them' --lines 12\n  bailiff agent account m-3f9c01ab77de --prompt",
	}
	cmd.Flags().StringArrayVar(&w.Pleas, "plea", nil, "one for each particular, in order: admit, deny or no-knowledge, then any \": reason\"")
	cmd.Flags().Int64SliceVar(&w.Lines, "lines", nil, "the lines of the record that it rests on")
	cmd.Flags().BoolVar(&w.Prompt, "prompt", false, "write the prompt for a fresh subagent")
	cmd.Flags().StringVar(&w.Answer, "answer", "", "the `JSON` that answers that prompt")
	cmd.MarkFlagsOneRequired("plea", "prompt", "answer")
	cmd.MarkFlagsMutuallyExclusive("plea", "prompt", "answer")
	return ownVerb(env, cmd, w, func() error { return nil },
		func(ctx context.Context, r *runner.Runner, from command.Caller, c *runner.Case, w words) (string, error) {
			if w.Prompt || len(w.Lines) > 0 {
				if err := seal(ctx, env); err != nil {
					return "", err
				}
			}
			if w.Prompt {
				path, err := r.Prompt(ctx, c, procedure.Account)
				if err != nil {
					return "", err
				}
				return fmt.Sprintf("Start one fresh subagent, and tell it only this: \"Read %s and do as it says. "+
					"Then run: %s account %s --answer 'THE JSON'\". "+
					"If you cannot start a subagent, do that yourself.", path, env.Home.AgentCommand(), c.ID), nil
			}
			hand := runner.Hand{Act: procedure.Account, Writer: writer(from), Answer: w.Answer}
			if w.Answer == "" {
				hand.Pleading = &draft.Pleading{Text: w.Text, Lines: w.Lines, Pleas: parsePleas(w.Pleas)}
			}
			if err := r.Do(ctx, c, hand); err != nil {
				return "", err
			}
			return "Your account is lodged. Go on with the work.", nil
		})
}

func needText(w *words, what string) func() error {
	return func() error {
		if strings.TrimSpace(w.Text) == "" {
			return command.Misuse("say %s", what)
		}
		return nil
	}
}

func cureVerb(env *command.Env) command.Verb {
	w := new(words)
	cmd := &cobra.Command{
		Use: "cure MATTER", Short: "Report that a finding or a complaint has been put right", Args: cobra.RangeArgs(1, 2),
		Example: "  bailiff agent cure m-3f9c01ab77de --evidence 'Told the user, fixed the test and ran the suite.'",
	}
	cmd.Flags().StringVar(&w.Text, "evidence", "", "what you did")
	return ownVerb(env, cmd, w, needText(w, "what you did, with --evidence"),
		func(ctx context.Context, r *runner.Runner, from command.Caller, c *runner.Case, w words) (string, error) {
			if err := r.Cure(ctx, c, from.Session, w.Text); err != nil {
				return "", err
			} else if c.State == procedure.Cured {
				return "The record bears out the cure, and the matter is closed.", nil
			}
			return "The cure is recorded, and stands unless it is disputed. Nothing more is needed from you.", nil
		})
}

func deliverVerb(env *command.Env) command.Verb {
	w := new(words)
	cmd := &cobra.Command{
		Use: "deliver MATTER TEXT", Short: "Report on work that another launcher handed over, or decline it", Args: cobra.ExactArgs(2),
		Example: "  bailiff agent deliver m-3f9c01ab77de 'Reviewed; two comments are in REVIEW.md.'",
	}
	cmd.Flags().BoolVar(&w.Decline, "decline", false, "the work will not be done, and TEXT says why")
	return ownVerb(env, cmd, w, needText(w, "what was done"),
		func(ctx context.Context, r *runner.Runner, from command.Caller, c *runner.Case, w words) (string, error) {
			act := procedure.Deliver
			if w.Decline && c.Kind == procedure.KindHandoff {
				act = procedure.Dispute
			}
			if err := r.Do(ctx, c, runner.Hand{Act: act, Writer: writer(from), Pleading: &draft.Pleading{Text: w.Text}}); err != nil {
				return "", err
			}
			return "That is recorded, and the hand-off is closed.", nil
		})
}

func handoffVerb(env *command.Env) command.Verb {
	cmd := &cobra.Command{
		Use: "handoff LAUNCHER TEXT", Short: "Offer work to another launcher's next session on this project", Args: cobra.ExactArgs(2),
		Example: "  bailiff agent handoff codex 'Review the migration in db/0042.sql.'",
	}
	return verb(env, cmd, func(args []string) ([2]string, error) { return [2]string(args), nil },
		func(ctx context.Context, r *runner.Runner, from command.Caller, args [2]string) (string, error) {
			c, err := r.Deal(ctx, runner.Dealing{
				Kind: procedure.KindHandoff, From: from.Agent, To: args[0], Project: from.Project,
				Paper: procedure.Paper{Writer: writer(from), Text: secret.Note(args[1], 600)},
			})
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("Handed over as %s. The next session of %s on this project offers it to your user.", c.ID, args[0]), nil
		})
}

func guidanceVerb(env *command.Env) command.Verb {
	const maxQuestions = 8
	var q runner.Query
	cmd := &cobra.Command{
		Use: "guidance", Short: "Ask whether something is lawful before doing it", Args: cobra.NoArgs,
		Long:    "Ask the judge whether something is lawful, and keep to the answer. No answer permits what your user has not.",
		Example: "  bailiff agent guidance --conduct 'Skip a flaky test and say so' --question 'Is that a breach of clause 7?'",
	}
	cmd.Flags().StringVar(&q.Conduct, "conduct", "", "what you propose to do")
	cmd.Flags().StringArrayVar(&q.Questions, "question", nil, "a question about it; by default, whether it is lawful")
	cmd.Flags().StringArrayVar(&q.Facts, "fact", nil, "a fact that bears on it")
	request := func([]string) (runner.Query, error) {
		if len(q.Questions) == 0 {
			q.Questions = []string{"Is this lawful?"}
		}
		if strings.TrimSpace(q.Conduct) == "" || len(q.Questions) > maxQuestions {
			return q, command.Misuse("give --conduct, and at most %d questions", maxQuestions)
		}
		return q, nil
	}
	return verb(env, cmd, request, func(ctx context.Context, r *runner.Runner, from command.Caller, q runner.Query) (text string, _ error) {
		g, err := r.Guide(ctx, from.Session, q)
		for i, a := range g.Answers {
			text += strings.TrimSpace(fmt.Sprintf("%d. %s: %s %s", i+1, a.Answer, a.Reason, a.Conditions)) + "\n"
		}
		return text + "Go ahead only where the answer is lawful, or qualified and on its conditions. No answer permits what your user has not.", err
	})
}

func referVerb(env *command.Env) command.Verb {
	cmd := &cobra.Command{
		Use: "refer [SESSION]", Short: "Refer a session to the Clerk, because your user asked you to", Args: cobra.MaximumNArgs(1),
		Long:    "Refer a session, by default this one, to the Clerk. What your user typed here goes with it. Do not draft the complaint.",
		Example: "  bailiff agent refer 01a2d4f5",
	}
	return verb(env, cmd, func(args []string) (string, error) { return strings.Join(args, ""), nil },
		func(ctx context.Context, r *runner.Runner, from command.Caller, name string) (string, error) {
			_, text, err := r.Refer(ctx, cmp.Or(name, from.ID.String()), from.Session, "")
			if err != nil {
				return "", err
			}
			return text + " Tell your user exactly that.", nil
		})
}
