package mattercmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/internal/team/runner/draft"
)

func showCommand(env *command.Env) *cobra.Command {
	var whole, asJSON bool
	cmd := &cobra.Command{
		Use:     "show MATTER",
		Short:   "Show what a matter is about, and what happens next",
		Example: "  bailiff matter show 3\n  bailiff matter show 3 --procedure",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCase(cmd.Context(), env, args[0], func(_ *runner.Runner, c *runner.Case) error {
				if asJSON {
					return env.JSON(struct {
						summary
						Complaint *procedure.Complaint `json:"complaint,omitempty"`
						Steps     []procedure.Step     `json:"steps"`
					}{summarise(c), cmp.Or(c.Brought, c.Complaint()), c.Steps})
				}
				if whole {
					printProcedure(env, c)
				} else {
					printPlainly(env, c)
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&whole, "procedure", false, "show its papers, its proved lines and every step")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

// printPlainly tells a matter to someone who has never heard of the Court.
func printPlainly(env *command.Env, c *runner.Case) {
	where := cmp.Or(projectName(c.Project), "every project")
	env.Printf("Matter %d is about %s in %s, from %s.\n\n", c.Number, c.Respondent, where, c.Opened().Local().Format(time.DateOnly))
	if complaint := cmp.Or(c.Brought, c.Complaint()); complaint != nil {
		for i, particular := range complaint.Particulars {
			env.Printf("  %d. %s\n", i+1, plain.Line(particular.Statement, 600))
		}
	} else {
		env.Printf("  %s\n", plain.Line(c.Headline(), 600))
	}
	env.Printf("\nIt is %s.\n", c.State.Plain())
	if c.State == procedure.Ordered || c.State == procedure.Curing {
		env.Printf("The agent's next session is told: %s\n", plain.Line(c.Finding().Cure, 600))
	}
	if c.Trouble != "" {
		env.Printf("Its last step failed: %s\n", c.Trouble)
	}
	env.Printf("\n")
	env.Table(nextCommands(c))
}

// nextCommands lists what the user is likely to want, each with its command.
func nextCommands(c *runner.Case) (rows [][]string) {
	if c.Session != "" && c.Agents[procedure.Respondent] != "" {
		rows = append(rows, []string{"See the session:", "bailiff log " + c.Session})
	}
	rows = append(rows, []string{"Read both sides:", "bailiff matter show " + c.ID + " --procedure"})
	if c.State == procedure.Ready {
		rows = append(rows, []string{"Decide it:", "bailiff matter judge " + c.ID + " --uphold 1    (or --clear)"})
	}
	if c.Stands() {
		rows = append(rows, []string{"Drop it:", "bailiff matter dismiss " + c.ID})
	}
	return rows
}

// printProcedure prints a matter's papers, proved lines and steps.
func printProcedure(env *command.Env, c *runner.Case) {
	env.Printf("%s\n\n", strings.TrimSpace(fmt.Sprintf("%s: %s v %s (%s) %s", c.ID, c.Claimant, c.Respondent, c.Kind, c.Citation())))
	if c.Complaint() == nil && c.Brought != nil {
		env.Printf("%s\n", c.Brought.Text())
	}
	env.Printf("%s", draft.Papers(c.Matter))
	if lines := c.Exhibited(); len(lines) > 0 {
		env.Printf("## proved lines\n")
		for _, line := range lines {
			env.Printf("%s\n", draft.Numbered(line))
		}
		env.Printf("\n")
	}
	env.Printf("## steps\n")
	var rows [][]string
	for _, step := range c.Steps {
		rows = append(rows, []string{step.Time.Local().Format(time.DateTime), string(step.Act), cmp.Or(step.By, "the Court")})
	}
	env.Table(rows)
	env.Printf("\n")
	printState(env, c)
}

// printState says where a matter stands, and what the operator can do about it.
func printState(env *command.Env, c *runner.Case) {
	s := summarise(c)
	text := fmt.Sprintf("%s is %s", c.ID, c.State)
	if !s.Due.IsZero() {
		text += fmt.Sprintf(", and the %s has until %s", s.WaitsFor, s.Due.Local().Format(time.DateTime))
	}
	env.Printf("%s.\n", text)
	if c.Trouble != "" {
		env.Printf("Its last step failed: %s\n", c.Trouble)
	}
	var next []string
	for _, rule := range c.Allowed(env.Now()) {
		mine := c.Agents[rule.By] != "" || rule.By == procedure.Judge || rule.By == procedure.Operator
		if name := commandFor(rule.Act); mine && name != "" && !slices.Contains(next, name) {
			next = append(next, name)
		}
	}
	if len(next) > 0 {
		env.Printf("By hand: bailiff matter %s %s\n", strings.Join(next, "|"), c.ID)
	}
}
