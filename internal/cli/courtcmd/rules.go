package courtcmd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

const maxInput = 4 << 20

type rulesRun struct {
	env           *command.Env
	account, note string
	empty         bool
}

func rulesCommand(env *command.Env) *cobra.Command {
	r := &rulesRun{env: env}
	cmd := registrar(env, reads, &cobra.Command{
		Use:   "rules",
		Short: "Show or change the rules that apply on all an account's machines",
		Long: "Each line is one of:\n\n" +
			"  [shadow] [in REPO[,REPO...]] RULE        as in a bailiff-conditions block\n" +
			"  [in REPO[,REPO...]] instruction WORDS    a duty that agents are told\n" +
			"  allow-override                           operators may lift a rule, on the record",
		Example: "  bailiff court rules\n  bailiff court rules add 'shadow no-write: migrations/**'\n" +
			"  bailiff court rules set rules.txt --note 'Release freeze'",
		Args: cobra.NoArgs,
	}, r.show)
	cmd.PersistentFlags().StringVar(&r.account, "account", "", "the `account`, if the Court has more than one")
	set := r.change(&cobra.Command{Use: "set FILE", Short: "Replace the rules with a file's lines; - reads standard input",
		Example: "  bailiff court rules set rules.txt", Args: cobra.ExactArgs(1)}, r.read)
	set.Flags().BoolVar(&r.empty, "allow-empty", false, "let a file with no rules remove all the rules")
	cmd.AddCommand(
		set,
		r.change(&cobra.Command{Use: "add LINE...", Short: "Add rules",
			Example: "  bailiff court rules add 'in example.com/acme/* no-run: git push --force*'", Args: cobra.MinimumNArgs(1)}, addLines),
		r.change(&cobra.Command{Use: "remove LINE...", Short: "Remove rules",
			Example: "  bailiff court rules remove 'shadow no-write: migrations/**'", Args: cobra.MinimumNArgs(1)}, removeLines),
		registrar(env, reads, &cobra.Command{Use: "history", Short: "List every version of the rules",
			Example: "  bailiff court rules history --json", Args: cobra.NoArgs}, r.history),
	)
	return cmd
}

// current returns the rules of the account named, or of the only one.
func (r *rulesRun) current(ctx context.Context, o *office) (courtapi.CompanyRules, error) {
	account, err := o.account(ctx, r.account)
	if err != nil {
		return courtapi.CompanyRules{}, err
	}
	return o.roll.Rules(ctx, account)
}

// show prints the rules alone on standard output, so that they can be edited and set again.
func (r *rulesRun) show(ctx context.Context, o *office, _ []string) error {
	rules, err := r.current(ctx, o)
	if err != nil {
		return err
	} else if o.json || len(rules.Rules) > 0 {
		return o.say(rules, "%s", strings.Join(rules.Rules, "\n"))
	}
	o.Warnf("The account %s sets no rules.", rules.Account)
	return nil
}

func (r *rulesRun) history(ctx context.Context, o *office, _ []string) error {
	rules, err := r.current(ctx, o)
	if err != nil {
		return err
	}
	versions, err := o.roll.RulesHistory(ctx, rules.Account)
	if err != nil {
		return err
	}
	return list(o, versions, "The account has never set rules.",
		[]string{"VERSION", "SET", "BY", "LINES", "NOTE"}, func(v courtapi.CompanyRules) []string {
			return []string{strconv.Itoa(v.Version), minute(v.Time), v.By, strconv.Itoa(len(v.Rules)), v.Note}
		})
}

func (r *rulesRun) change(cmd *cobra.Command, edit func(lines, args []string) ([]string, error)) *cobra.Command {
	cmd.Flags().StringVar(&r.note, "note", "", "`why`, for the history")
	return registrar(r.env, prepares, cmd, func(ctx context.Context, o *office, args []string) error {
		was, err := r.current(ctx, o)
		if err != nil {
			return err
		}
		lines, err := edit(was.Rules, args)
		if err != nil {
			return err
		}
		now, err := o.roll.SetRules(ctx, was.Account, was.Version, lines, r.note, roll.Registrar)
		if err != nil {
			return err
		} else if now.Version == was.Version {
			return o.say(now, "Nothing changed.")
		}
		return o.say(now, "The rules of %s are now version %d, with %s. They apply within a minute.",
			now.Account, now.Version, plain.Count(len(now.Rules), "line"))
	})
}

// read returns a file's lines. An empty file is more often a failed download or a wrong redirection than a wish to have no rules.
func (r *rulesRun) read(current, args []string) ([]string, error) {
	text, err := r.env.ReadText(args[0], maxInput)
	if err == nil && strings.TrimSpace(text) == "" && len(current) > 0 && !r.empty {
		return nil, command.Hint(command.Misuse("the file is empty, so this would remove the account's %s", plain.Count(len(current), "rule")),
			"if you mean that, add --allow-empty")
	}
	return strings.Split(text, "\n"), err
}

func addLines(lines, added []string) ([]string, error) {
	for _, line := range added {
		line = strings.TrimSpace(line)
		if err := roll.CheckRule(line); err != nil {
			return nil, command.Misuse("%q: %w", line, err)
		} else if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func removeLines(lines, removed []string) ([]string, error) {
	for _, line := range removed {
		i := slices.Index(lines, strings.TrimSpace(line))
		if i < 0 {
			return nil, command.Hint(fmt.Errorf("there is no rule %q", line), "`bailiff court rules` shows them as they are written")
		}
		lines = slices.Delete(lines, i, i+1)
	}
	return lines, nil
}
