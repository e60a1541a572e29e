package undocmd

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	hookundo "bailiff/internal/hook/undo"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
	"bailiff/internal/tree/undo"
)

const (
	listed    = 30 // calls in a list
	shownEach = 40 // lines of a plan, unless it is a dry run
)

type undoOptions struct {
	undo.Request
	turn, session, list, dryRun, yes, asJSON bool
}

func undoCommand(env *command.Env) *cobra.Command {
	var o undoOptions
	cmd := &cobra.Command{
		Use:     "undo [ID] [-- PATH…]",
		Short:   "Bring back what an agent removed or overwrote",
		GroupID: command.Everyday,
		Long: "Bring back what an agent removed or overwrote. With no ID, this takes the latest call in this project\n" +
			"that did so. It shows its plan and asks. What anyone changed afterwards is left alone, and an undo can\n" +
			"itself be undone. You can also type the same command, alone, as your next prompt to the agent.",
		Example: "  bailiff undo\n  bailiff undo --list\n  bailiff undo 3f9c01a\n  bailiff undo --turn\n  bailiff undo -- src/app.py",
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if o.list || o.dryRun {
				return nil
			}
			return command.OperatorOnly(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if o.ID, o.Paths, err = splitArgs(cmd, args); err != nil {
				return err
			}
			return o.run(env)
		},
	}
	cmd.Flags().BoolVar(&o.turn, "turn", false, "undo every call since the prompt before it, and remove the files they created")
	cmd.Flags().BoolVar(&o.session, "session", false, "undo the whole session, and remove the files it created")
	cmd.Flags().BoolVar(&o.list, "list", false, "list the latest calls that changed something")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only show the plan")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&o.Force, "force", false, "also overwrite what was changed afterwards, having saved it")
	command.JSONFlag(cmd, &o.asJSON)
	cmd.MarkFlagsMutuallyExclusive("turn", "session")
	return cmd
}

func (o undoOptions) run(env *command.Env) error {
	store, err := openStore(env)
	if err != nil {
		return err
	}
	if o.Project, err = projectHere(); err != nil {
		return err
	}
	if o.turn {
		o.Span = undo.Turn
	} else if o.session {
		o.Span = undo.Session
	}
	if o.list {
		return o.printList(env, store)
	}
	plan, err := undo.Prepare(store, o.Request)
	switch {
	case errors.Is(err, undo.ErrNothing) && !store.Limits.Enabled:
		return command.Hint(err, "saving is turned off under [undo] in %s", env.Home.Path(home.ConfigFile))
	case errors.Is(err, undo.ErrNothing) && o.ID != "":
		return command.Hint(err, "`bailiff undo --list` shows the ids; for a file, write `bailiff undo -- %s`", plain.ShellWord(o.ID))
	case err != nil:
		return err
	}
	return o.carryOut(env, plan)
}

func (o undoOptions) carryOut(env *command.Env, plan *undo.Plan) error {
	if !o.asJSON {
		o.printPlan(env, plan)
	}
	planned := len(plan.Left)
	if !o.dryRun && !plan.IsEmpty() {
		if !o.yes {
			if yes, err := env.Confirm("Go ahead?", true); err != nil || !yes {
				return err
			}
		}
		if err := hookundo.Carry(env.Home, plan, hookundo.ByTerminal, home.SessionID{}, env.Now()); err != nil {
			env.Warnf("warning: it could not be recorded everywhere: %v", err)
		}
		if !o.asJSON {
			printOutcome(env, plan, plan.Left[planned:])
		}
	}
	var incomplete error
	if !o.dryRun && !plan.IsComplete() {
		incomplete = command.ErrFinding
	}
	if o.asJSON {
		return cmp.Or(env.JSON(plan), incomplete)
	}
	return incomplete
}

func (o undoOptions) printPlan(env *command.Env, plan *undo.Plan) {
	env.Printf("Undo %s", plan.Subject())
	if len(plan.Calls) > 0 {
		env.Printf(", from %s ago", plain.Span(env.Now().Sub(plan.Calls[0].Time)))
	}
	env.Printf(":\n")
	var rows [][]string
	for i, step := range plan.Steps {
		// A folder's files speak for it.
		if !step.IsFolder {
			rows = append(rows, []string{step.Action, step.Name})
		} else if !slices.ContainsFunc(plan.Steps[i+1:], func(s undo.Step) bool { return strings.HasPrefix(s.Name, step.Name+"/") }) {
			rows = append(rows, []string{step.Action, step.Name + "/"})
		}
	}
	o.printRows(env, rows)
	rows = nil
	for _, ref := range plan.Refs {
		if ref.From == "" {
			rows = append(rows, []string{undo.BringBack, ref.Name + " (" + ref.To[:7] + ")"})
		} else {
			rows = append(rows, []string{"move back", ref.Name + " (from " + ref.From[:7] + " to " + ref.To[:7] + ")"})
		}
	}
	for _, name := range plan.Staged {
		rows = append(rows, []string{"stage", name})
	}
	o.printRows(env, rows)
	o.printRows(env, leftRows(plan.Left))
	if plan.IsEmpty() && len(plan.Left) == 0 {
		env.Printf("  Everything is as it was already.\n")
	}
	for _, text := range plan.Stays {
		env.Printf("An undo cannot reverse %s.\n", text)
	}
	if slices.ContainsFunc(plan.Left, func(l undo.Left) bool { return l.Forceable }) {
		env.Printf("To put back what was changed afterwards too, add --force. It is saved first.\n")
	}
}

func leftRows(left []undo.Left) (rows [][]string) {
	for _, l := range left {
		rows = append(rows, []string{"leave", l.Name + ": " + l.Why})
	}
	return rows
}

func (o undoOptions) printRows(env *command.Env, rows [][]string) {
	for i, row := range rows {
		if i == shownEach && !o.dryRun {
			env.Printf("  and %d more, which --dry-run lists\n", len(rows)-i)
			return
		}
		env.Printf("  %-10s  %s\n", row[0], oneLine(row[1]))
	}
}

// oneLine keeps a file's name from passing for more lines of output.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

func printOutcome(env *command.Env, plan *undo.Plan, failed []undo.Left) {
	if len(failed) > 0 {
		env.Printf("Not all of that could be done:\n")
		undoOptions{dryRun: true}.printRows(env, leftRows(failed))
	}
	env.Printf("Bailiff %s.\n", plan.Outcome())
	if plan.ID != "" && !plan.IsEmpty() {
		env.Printf("To take that back: bailiff undo %s\n", plan.ID)
	}
}

func (o undoOptions) printList(env *command.Env, store *tree.Store) error {
	calls, err := undo.List(store, o.Request, listed)
	if err != nil {
		return err
	}
	if o.asJSON {
		return env.JSON(calls)
	}
	if len(calls) == 0 {
		env.Printf("No call here has changed a file lately.\n")
		return nil
	}
	rows := [][]string{{"ID", "WHEN", "CALL", "WHAT IT DID"}}
	for _, c := range calls {
		effect := c.Effect()
		if c.Undone {
			effect += " (undone)"
		}
		rows = append(rows, []string{c.ID, plain.Span(env.Now().Sub(c.Time)) + " ago", plain.Line(c.Title, 50), effect})
	}
	env.Table(rows)
	return nil
}
