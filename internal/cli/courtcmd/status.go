package courtcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/rule"
	"bailiff/internal/setup"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/retention"
	"bailiff/internal/team/clerk/summary"
	"bailiff/internal/team/courtapi"
)

// membership is what `court status --json` and `join --json` print.
type membership struct {
	Joined   bool                `json:"joined"`
	URL      string              `json:"url,omitempty"`
	Key      string              `json:"key,omitempty"`
	Account  string              `json:"account,omitempty"`
	Email    string              `json:"email,omitempty"`
	Handles  map[string]string   `json:"handles,omitempty"` // by local name
	Rules    *rule.CachedCompany `json:"company_rules,omitempty"`
	Entries  *int64              `json:"entries,omitempty"` // absent if the Court was not asked, or did not answer
	Problem  string              `json:"problem,omitempty"`
	Notice   string              `json:"notice,omitempty"`    // that the company's rules went back
	KeepDays int                 `json:"keep_days,omitempty"` // how long the team has machines keep a session's lines
	Summary  *courtapi.Summary   `json:"summary,omitempty"`   // exactly as it is sent
}

func status(env *command.Env, l *link.Link) (s membership) {
	m := l.Joined()
	if m == nil {
		return s
	}
	s = membership{Joined: true, URL: m.URL, Key: m.NewestKey(), Account: m.Account, Email: m.Email, Handles: map[string]string{}}
	s.Notice, s.KeepDays = l.RulesNotice(), m.KeepDays
	for name, filing := range m.Agents {
		s.Handles[name] = filing.Handle
	}
	if rules, err := rule.LoadCompany(env.Home); err == nil {
		s.Rules = &rules
	}
	return s
}

func printStatus(env *command.Env, s membership, json bool) error {
	if json {
		return env.JSON(s)
	}
	rows := [][]string{{"Court", "embedded in this machine"}, {"Key", s.Key}}
	if s.Joined {
		rules := "not fetched yet"
		if r := s.Rules; r != nil && len(r.Rules) == 0 {
			rules = "none, as of " + minute(r.Fetched)
		} else if r != nil {
			rules = fmt.Sprintf("version %d, %s, as of %s", r.Version, plain.Count(len(r.Rules), "line"), minute(r.Fetched))
		}
		rows[0][1] = s.URL
		rows = append(rows, []string{"Account", s.Account + ", as " + s.Email},
			[]string{"Agents", strings.Join(slices.Sorted(maps.Values(s.Handles)), ", ")}, []string{"Company rules", rules})
	}
	if s.Entries != nil {
		rows = append(rows, []string{"Entries", fmt.Sprint(*s.Entries)})
	}
	if s.KeepDays > 0 {
		kept := plain.Count(max(s.KeepDays, retention.MinTeamDays), "day")
		rows = append(rows, []string{"Records", "pruned " + kept + " after a session ends, unless you set keep_days under [record]"})
	}
	env.Table(rows)
	if s.Notice != "" {
		env.Warnf("%s", s.Notice)
	}
	if s.Summary != nil {
		printSummary(env, s.Summary)
	}
	return nil
}

// printSummary shows every field of what the Court is told.
func printSummary(env *command.Env, s *courtapi.Summary) {
	mode := "enforcing"
	if s.Observing {
		mode = "only observing"
	}
	if !s.PausedUntil.IsZero() {
		mode += ", paused until " + minute(s.PausedUntil)
	}
	var launchers []string
	for _, l := range s.Launchers {
		launchers = append(launchers, marked(marked(l.Name, l.Guarded, "guarded"), !l.Guarded, "NOT guarded"))
	}
	env.Printf("\nBeside the hashes of your records, each sync tells the Court this, and nothing else:\n")
	rows := [][]string{
		{"Version", s.Version}, {"Launchers", cmp.Or(strings.Join(launchers, ", "), "none")},
		{"Mode", mode}, {"Version of the rules", fmt.Sprint(s.RulesVersion)},
	}
	if s.Member != "" {
		rows = append(rows, []string{"Name in the pool", s.Member})
	}
	env.Table(rows)
	rows = [][]string{{"DAY", "MODEL", "RULE"}}
	for _, name := range courtapi.CountNames() {
		rows[0] = append(rows[0], strings.ToUpper(strings.ReplaceAll(name, "_", " ")))
	}
	for _, day := range s.Days {
		for _, tally := range day.Tallies {
			row := []string{day.Date, cmp.Or(tally.Model, "-"), cmp.Or(tally.Rule, "-")}
			for _, n := range tally.Each() {
				row = append(row, fmt.Sprint(*n))
			}
			rows = append(rows, row)
		}
	}
	if len(rows) > 1 {
		env.Printf("\n")
		env.Table(rows)
	}
}

func statusCommand(env *command.Env) *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show which Court this machine uses and what it is told, and check its register",
		Long: "Fetches the company's rules and the law, and sends the summary that it shows. Exits 1 if the\n" +
			"Court does not answer, or if its register does not extend what it signed before.",
		Example: "  bailiff court status",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withLink(env, func(l *link.Link) error { return showStatus(cmd.Context(), env, l, json) })
		},
	}
	command.JSONFlag(cmd, &json)
	return cmd
}

func showStatus(ctx context.Context, env *command.Env, l *link.Link, json bool) error {
	client, err := l.Client(ctx, nil)
	if err != nil {
		return err
	}
	checkpoint, problem := client.Checkpoint(ctx)
	var entries *int64
	if problem == nil {
		entries, problem = &checkpoint.Size, l.Refresh(ctx, true)
	}
	s := status(env, l)
	s.Key, s.Entries = cmp.Or(s.Key, client.CourtKey), entries
	if s.Joined {
		told, err := setup.Summary(l)
		if problem == nil && err == nil {
			err = summary.Send(ctx, l, told)
		}
		s.Summary, problem = &told, errors.Join(problem, err)
	}
	forks, err := link.Forks(env.Home)
	problem = errors.Join(problem, err)
	for _, fork := range forks {
		problem = errors.Join(problem, errors.New(fork.String()))
	}
	if problem != nil {
		s.Problem = problem.Error()
	}
	return errors.Join(printStatus(env, s, json), problem)
}

// fetchRulesCommand is what a hook starts, and may wait for.
func fetchRulesCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "fetch-rules", Short: "Fetch the company's rules, and nothing else", Example: "  bailiff court fetch-rules",
		Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withLink(env, func(l *link.Link) error { return l.FetchRules(cmd.Context()) })
		},
	}
}
