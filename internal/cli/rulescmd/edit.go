package rulescmd

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/policy/book"
	"bailiff/internal/policy/chosen"
	"bailiff/internal/rule"
)

func addCommand(env *command.Env) *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "add RULE...",
		Short: "Write a rule into this project's instruction file",
		Long: "Write rules into the bailiff-conditions block of this project's instruction file. Running sessions obey them at once.\n" +
			"Put each rule in single quotes, so that your shell leaves its * alone.",
		Example: "  bailiff rules add 'no-write: tests/**' 'no-push: main # open a pull request'\n" +
			"  bailiff rules add --file ~/.claude/CLAUDE.md 'ask no-publish'",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			site, _, err := here(env)
			if err != nil {
				return err
			}
			var rules []rule.Rule
			for _, arg := range args {
				r, err := rule.Parse(arg)
				if err == nil {
					err = r.Settle(book.Exists(site.Project, env.Home.User()))
				}
				if err != nil {
					return command.Misuse("%v\nhint: give each rule as one argument in single quotes, such as 'no-write: tests/**'", err)
				}
				rules = append(rules, r)
			}
			if file == "" {
				file = site.Target()
			} else if file, err = filepath.Abs(file); err != nil {
				return err
			}
			return add(env, site, file, rules...)
		},
	}
	cmd.Flags().StringVar(&file, "file", "", "the instruction `FILE` to write to")
	return cmd
}

func add(env *command.Env, site book.Site, file string, rules ...rule.Rule) error {
	changed, err := book.Add(file, !command.ByAgent(), rules...)
	if err != nil {
		return err
	}
	if !changed {
		env.Printf("%s already says so.\n", site.Show(file))
		return nil
	}
	for _, r := range rules {
		env.Printf("Added to %s: %s\n", site.Show(file), r.Text())
	}
	if !env.Home.Exists() {
		env.Warnf("Nothing enforces it until you run `bailiff init`.")
	}
	return nil
}

// proseRule finds the rule in prose that a person means by id.
func proseRule(env *command.Env, id string) (rule.Rule, book.Site, error) {
	site, _, err := here(env)
	if err != nil {
		return rule.Rule{}, site, err
	}
	rules := book.Load(site, nil).Rules
	i := slices.IndexFunc(rules, func(r rule.Rule) bool { return r.Origin == rule.FromProse && r.ID() == strings.ToLower(id) })
	if i < 0 {
		return rule.Rule{}, site, command.Hint(fmt.Errorf("no rule read from prose here has the id %q", id), "`bailiff rules` lists them")
	}
	return rules[i], site, nil
}

func acceptCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "accept ID",
		Short:   "Turn on a rule that was read from prose, by writing it in a block",
		Example: "  bailiff rules accept 3fa9c1",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			r, site, err := proseRule(env, args[0])
			if err != nil {
				return err
			}
			folder := site
			folder.Project = filepath.Join(site.Project, r.Base)
			return add(env, site, folder.Target(), r.Written())
		},
	}
}

func ignoreCommand(env *command.Env) *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:     "ignore ID",
		Short:   "Set aside a rule that was wrongly read from prose",
		Example: "  bailiff rules ignore 3fa9c1\n  bailiff rules ignore --undo 3fa9c1",
		Args:    cobra.ExactArgs(1),
		PreRunE: command.OperatorOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			if undo {
				if err := book.Ignore(h, strings.ToLower(args[0]), false); err != nil {
					return err
				}
			}
			r, _, err := proseRule(env, args[0])
			if err != nil {
				return err
			} else if undo {
				env.Printf("`%s` counts again.\n", r)
				return nil
			}
			if err := book.Ignore(h, r.ID(), true); err != nil {
				return err
			}
			if err := chosen.Confirm(h, env.Now(), chosen.Ignored); err != nil {
				return err
			}
			env.Printf("`%s` is set aside wherever prose states it. To bring it back: bailiff rules ignore --undo %s\n", r, r.ID())
			return nil
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "bring the rule back")
	return cmd
}

func floorCommand(env *command.Env, enforce bool) *cobra.Command {
	cmd := &cobra.Command{Use: "enforce", Short: "Stop any push, merge, release, deploy or publish that no standing permission names",
		Args: cobra.NoArgs}
	done := "is now stopped. Permissions go in the bailiff-permissions block of your profile's instruction file, such as `push: example.com/acme/*`."
	if !enforce {
		cmd.Use, cmd.Short, cmd.PreRunE = "shadow", "Go back to only recording publishing that has no standing permission", command.OperatorOnly
		done = "is now only recorded."
	}
	cmd.Example = "  bailiff rules " + cmd.Use
	cmd.RunE = func(*cobra.Command, []string) error {
		h, err := env.Installed()
		if err == nil {
			err = book.Enforce(h, enforce)
		}
		if err == nil {
			err = chosen.Confirm(h, env.Now(), chosen.Floor)
		}
		if err == nil {
			env.Printf("Publishing with no standing permission %s\n", done)
		}
		return err
	}
	return cmd
}
