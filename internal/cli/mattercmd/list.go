package mattercmd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
)

// summary is a matter as --json prints it.
type summary struct {
	ID         string          `json:"id"`
	Number     int64           `json:"number"`
	Kind       procedure.Kind  `json:"kind"`
	State      procedure.State `json:"state"`
	Claimant   string          `json:"claimant"`
	Respondent string          `json:"respondent"`
	Session    string          `json:"session,omitempty"`
	Model      string          `json:"model,omitempty"`
	Project    string          `json:"project,omitempty"`
	Opened     time.Time       `json:"opened"`
	Summary    string          `json:"summary"`
	Citation   string          `json:"citation,omitempty"`
	Finding    bool            `json:"finding"`
	Cure       string          `json:"cure,omitempty"`
	WaitsFor   procedure.Role  `json:"waits_for,omitempty"`
	Due        time.Time       `json:"due,omitzero"`
	Trouble    string          `json:"trouble,omitempty"`
}

func summarise(c *runner.Case) summary {
	s := summary{
		ID: c.ID, Number: c.Number, Kind: c.Kind, State: c.State, Claimant: c.Claimant, Respondent: c.Respondent, Session: c.Session, Model: c.Model,
		Project: projectName(c.Project), Opened: c.Opened(), Summary: c.Headline(),
		Citation: c.Citation(), WaitsFor: c.State.Row().Waits, Trouble: c.Trouble,
	}
	if j := c.Finding(); j != nil {
		s.Finding, s.Cure = true, j.Cure
	}
	if s.WaitsFor != "" {
		s.Due = c.Due()
	}
	return s
}

// projectName is the work tree that a project's git folder belongs to.
func projectName(project string) string {
	return strings.TrimRight(strings.TrimSuffix(project, ".git"), `/\`)
}

func printCases(env *command.Env, cases []*runner.Case) {
	rows := [][]string{{"NO", "MATTER", "OPENED", "AGENT", "STATE", "ABOUT"}}
	for _, c := range cases {
		rows = append(rows, []string{
			strconv.FormatInt(c.Number, 10), c.ID, c.Opened().Local().Format(time.DateOnly), c.Respondent, c.State.Plain(), plain.Line(c.Headline(), 90),
		})
	}
	env.Table(rows)
}

func summaries(cases []*runner.Case) []summary {
	all := []summary{}
	for _, c := range cases {
		all = append(all, summarise(c))
	}
	return all
}

func listCommand(env *command.Env) *cobra.Command {
	var open, court, asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List this machine's matters",
		Example: "  bailiff matter list --open\n  bailiff matter list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			cases, err := runner.Cases(h, env.Now())
			if court {
				err = withRunner(env, func(r *runner.Runner) (err error) { cases, err = r.Docket(cmd.Context()); return err })
			}
			cases = slices.DeleteFunc(cases, func(c *runner.Case) bool { return open && c.State.Final() })
			switch {
			case asJSON:
				return cmp.Or(env.JSON(summaries(cases)), err)
			case len(cases) > 0:
				printCases(env, cases)
			case err == nil:
				env.Printf("There are no matters.\n")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&open, "open", false, "leave out those that are over")
	cmd.Flags().BoolVar(&court, "court", false, "ask the Court for the whole account's latest 200")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func standingCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "standing [AGENT]",
		Short:   "Show what agents have yet to put right, and each model's record",
		GroupID: command.Accountability,
		Example: "  bailiff standing\n  bailiff standing codex --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			cases, err := runner.Cases(h, env.Now())
			var matters []*procedure.Matter
			var stands []*runner.Case
			for _, c := range cases {
				if name := c.Agents[procedure.Respondent]; name == "" || len(args) > 0 && args[0] != name && args[0] != c.Respondent {
					continue
				}
				matters = append(matters, c.Matter)
				if c.Stands() {
					stands = append(stands, c)
				}
			}
			if asJSON {
				return cmp.Or(env.JSON(map[string]any{"standing": summaries(stands), "models": procedure.Tallies(matters)}), err)
			}
			printStanding(env, stands, procedure.Tallies(matters))
			return err
		},
	}
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func printStanding(env *command.Env, stands []*runner.Case, tallies []procedure.Tally) {
	if len(stands) == 0 {
		env.Printf("Agents have nothing to put right.\n")
	}
	for _, c := range stands {
		note := c.State.Plain()
		if until := c.Lapses(); !until.IsZero() && env.Now().After(until) {
			note += ", and agents are no longer told"
		}
		env.Printf("%s  %s  %s (%s)\n  %s\n", c.ID, c.Respondent, cmp.Or(projectName(c.Project), "every project"), note, plain.Line(c.Headline(), 600))
	}
	if len(tallies) == 0 {
		return
	}
	rows := [][]string{{"AGENT", "MODEL", "UNDECIDED", "TO PUT RIGHT", "PUT RIGHT", "CLEARED", "DISMISSED"}}
	for _, t := range tallies {
		rows = append(rows, append([]string{t.Agent, cmp.Or(t.Model, "unknown")},
			strings.Fields(fmt.Sprint(t.Open, t.Uncured, t.Cured, t.Cleared, t.Dismissed))...))
	}
	env.Printf("\n")
	env.Table(rows)
}

func sweepCommand(env *command.Env) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:     "sweep [LAUNCHER]",
		Short:   "Look through every session for what its record shows against it",
		GroupID: command.Accountability,
		Long: "Look through every session for a false claim left standing, a report owed, or a protected\n" +
			"write concealed. It sends nothing and brings no complaint. It exits 1 if it finds one.",
		Example: "  bailiff sweep\n  bailiff sweep codex --all --json",
		Args:    cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs), ValidArgs: adapters.Words(adapters.Names()),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := env.Installed()
			if err != nil {
				return err
			}
			swept, err := runner.Sweep(h, strings.Join(args, ""), env.Now())
			shown, rows, found := []runner.Swept{}, [][]string{{"SESSION", "STATUS", "REPORT", "WHAT"}}, 0
			for _, w := range swept {
				what := w.Breaches
				if len(what) > 0 {
					found++
				}
				if len(w.Unaccounted) > 0 {
					what = append(slices.Clone(what), "Its report says nothing of "+plain.Count(len(w.Unaccounted), "helper")+".")
				}
				if all || len(what) > 0 {
					shown, rows = append(shown, w), append(rows, []string{w.Session, w.Status, w.Report, strings.Join(what, " ")})
				}
			}
			if asJSON {
				err = cmp.Or(env.JSON(shown), err)
			} else {
				env.Printf("Swept %s: %d with a breach.\n", plain.Count(len(swept), "session"), found)
			}
			if !asJSON && len(shown) > 0 {
				env.Table(rows)
			}
			if err == nil && found > 0 {
				return command.ErrFinding
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the sessions with nothing against them too")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}
