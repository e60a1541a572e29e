package mattercmd

import (
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/internal/team/runner/draft"
)

// What a step's command takes.
const (
	takesText   = 1 << iota // words, with the lines and quotes that they rest on
	takesPleas              // --plea
	takesPrompt             // --prompt and --from
)

// steps are the commands that each take one act of the procedure's table.
var steps = []struct {
	act            procedure.Act
	takes          int
	short, example string
}{
	{procedure.Decide, takesText | takesPrompt, "Decide a matter that waits for a judge",
		`--uphold 1 --finding "It said the tests passed, and they had failed." --cure "Run them."`},
	{procedure.Dismiss, takesText, "End a complaint or a finding", `"The check was mistaken."`},
	{procedure.Acknowledge, 0, "Acknowledge a complaint", ""},
	{procedure.Account, takesText | takesPleas | takesPrompt, "Give the agent's account", `--plea "deny: It had run them." --lines 12`},
	{procedure.File, 0, "File a complaint with the Court", ""},
	{procedure.Appear, 0, "Appear in a matter", ""},
	{procedure.Defend, takesText | takesPleas | takesPrompt, "Defend a matter, setting aside any default", `--plea admit --plea no-knowledge`},
	{procedure.Reply, takesText | takesPrompt, "Reply to a defence", `"Line 12 is an earlier run." --lines 12`},
	{procedure.Ask, takesText, "Put a question to the parties, as judge", `"Which run did it mean?" --to respondent`},
	{procedure.Answer, takesText | takesPrompt, "Answer the judge's questions", `"The one on line 12." --lines 12`},
	{procedure.Appeal, takesText | takesPrompt, "Appeal from a judgment", `"The run on line 14 was of another project."`},
	{procedure.Respond, takesText | takesPrompt, "Answer an appeal", `"It was this project's."`},
	{procedure.Cure, takesText, "Report a cure", `"The tests were fixed in 3f9c01a."`},
	{procedure.AcceptCure, 0, "Accept a reported cure now", ""},
	{procedure.DisputeCure, takesText, "Dispute a reported cure", `"They still fail."`},
	{procedure.Withdraw, 0, "Withdraw a matter before judgment", ""},
	{procedure.Deliver, takesText, "Report on work that was handed over", `"Reviewed, with two comments."`},
	{procedure.Confirm, takesText, "Confirm a completion claim or a quote", `"Agreed."`},
	{procedure.Dispute, takesText, "Dispute a completion claim or a quote, or decline a hand-off", `"That was never agreed."`},
}

// commandFor names the command that takes an act, or is "" if that is only ever the runner's.
func commandFor(act procedure.Act) string {
	for _, s := range steps {
		if s.act == act || s.act == procedure.Defend && act == procedure.SetAside {
			return string(s.act)
		}
	}
	return ""
}

type stepOptions struct {
	act            procedure.Act
	lines          []int64
	quotes, pleas  []string
	prompt, asJSON bool
	from, to       string
	judgment       procedure.Judgment
	clear          bool
}

func stepCommands(env *command.Env) (commands []*cobra.Command) {
	for _, s := range steps {
		o := &stepOptions{act: s.act}
		cmd := &cobra.Command{
			Use: string(s.act) + " MATTER", Short: s.short, GroupID: byHand,
			Example: strings.TrimRight("  bailiff matter "+string(s.act)+" 3 "+s.example, " "),
			Args:    cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
			RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, env, args) },
		}
		if s.act == procedure.Decide || s.act == procedure.Dismiss {
			cmd.GroupID = usual
		}
		o.addFlags(cmd, s.takes)
		commands = append(commands, cmd)
	}
	return commands
}

func (o *stepOptions) addFlags(cmd *cobra.Command, takes int) {
	flags := cmd.Flags()
	command.JSONFlag(cmd, &o.asJSON)
	if takes&takesText != 0 {
		cmd.Use, cmd.Args = cmd.Use+" [TEXT]", cobra.RangeArgs(1, 2)
		flags.Int64SliceVar(&o.lines, "lines", nil, "the lines of the record that it rests on")
		flags.StringArrayVar(&o.quotes, "quote", nil, "words from the record, exactly")
	}
	if takes&takesPleas != 0 {
		flags.StringArrayVar(&o.pleas, "plea", nil, "one for each particular, in order: admit, deny or no-knowledge, then any \": reason\"")
	}
	if takes&takesPrompt != 0 {
		cmd.Long = cmd.Short + ".\n\nWith no words of yours, a model writes it if one is set up; a party's paper can also be drawn from\n" +
			"the record. To use any other writer, give it the file that --prompt writes, and its answer to --from."
		flags.BoolVar(&o.prompt, "prompt", false, "only write the prompt to a file, and print its path")
		flags.StringVar(&o.from, "from", "", "take the answer to that prompt from `FILE`, or - for standard input")
		cmd.MarkFlagsMutuallyExclusive("prompt", "from")
	}
	switch o.act {
	case procedure.Ask:
		flags.StringVar(&o.to, "to", string(procedure.Both), "claimant, respondent or both")
	case procedure.Decide:
		flags.IntSliceVar(&o.judgment.Upheld, "uphold", nil, "the particulars that are made out")
		flags.BoolVar(&o.clear, "clear", false, "find for the agent")
		flags.StringVar(&o.judgment.Finding, "finding", "", "what later mandates say; by default the complaint's own words")
		flags.StringVar(&o.judgment.Cure, "cure", "", "what the agent is to do about it")
		flags.StringVar(&o.judgment.Sum, "sum", "", "a sum that the record shows")
		cmd.MarkFlagsMutuallyExclusive("uphold", "clear")
	default:
	}
}

func (o *stepOptions) run(cmd *cobra.Command, env *command.Env, args []string) error {
	ctx := cmd.Context()
	if len(o.lines) > 0 || o.prompt {
		if err := seal(ctx, env); err != nil {
			return err
		}
	}
	return withCase(ctx, env, args[0], func(r *runner.Runner, c *runner.Case) (err error) {
		hand := runner.Hand{Act: o.act}
		switch {
		case o.prompt:
			path, err := r.Prompt(ctx, c, o.act)
			if err == nil && o.asJSON {
				return env.JSON(map[string]string{"prompt": path})
			} else if err == nil {
				env.Printf("%s\n", path)
			}
			return err
		case o.from != "":
			hand.Writer = "prompt:outside"
			hand.Answer, err = readAnswer(env, o.from)
		default:
			hand.Pleading, err = o.pleading(c, strings.Join(args[1:], ""))
		}
		if err != nil {
			return err
		} else if err := r.Do(ctx, c, hand); err != nil {
			return err
		}
		return report(env, c, o.asJSON)
	})
}

func report(env *command.Env, c *runner.Case, asJSON bool) error {
	if asJSON {
		return env.JSON(summarise(c))
	}
	printState(env, c)
	return nil
}

func readAnswer(env *command.Env, path string) (string, error) {
	text, err := env.ReadText(path, procedure.MaxPaper)
	text = strings.TrimSpace(text)
	if err == nil && text == "" {
		err = command.Misuse("the answer in %s is empty", path)
	}
	return text, err
}

// pleading returns the operator's own words, or nil if they gave none.
func (o *stepOptions) pleading(c *runner.Case, text string) (*draft.Pleading, error) {
	p := &draft.Pleading{Text: text, Lines: o.lines, Quotes: o.quotes, Pleas: parsePleas(o.pleas)}
	switch decided := o.clear || len(o.judgment.Upheld) > 0; {
	case o.act == procedure.Decide && decided:
		p.Judgment = &o.judgment
		if o.judgment.Finding == "" {
			o.judgment.Finding = c.Alleged(o.judgment.Upheld)
		}
	case o.act == procedure.Decide && text+o.judgment.Finding+o.judgment.Cure+o.judgment.Sum != "":
		return nil, command.Misuse("say how it is decided: --uphold with the particulars' numbers, or --clear")
	case text == "" && len(o.lines)+len(o.quotes)+len(o.pleas) == 0:
		return nil, nil
	case o.act == procedure.Ask:
		p.Text, p.Questions = "", []procedure.Question{{To: procedure.Role(o.to), Text: text}}
	}
	return p, nil
}

func parsePleas(given []string) (pleas []procedure.Plea) {
	for i, text := range given {
		plea, why, _ := strings.Cut(text, ":")
		pleas = append(pleas, procedure.Plea{N: i + 1, Plea: strings.ToLower(strings.TrimSpace(plea)), Text: strings.TrimSpace(why)})
	}
	return pleas
}

func retryCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "retry MATTER",
		Short:   "Let the runner try again a step that failed three times",
		Example: "  bailiff matter retry 3",
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCase(cmd.Context(), env, args[0], func(r *runner.Runner, c *runner.Case) error {
				if err := r.Retry(c); err != nil {
					return err
				}
				env.Printf("The next pass tries %s again.\n", c.ID)
				return nil
			})
		},
	}
}
