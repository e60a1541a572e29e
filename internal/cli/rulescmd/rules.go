package rulescmd

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook/wall"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/sys/plain"
)

// listed is a rule as `rules --json` and `explain --json` give it.
type listed struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Source string `json:"source"`
	rule.Rule
}

func list(r rule.Rule, site book.Site) listed {
	return listed{r.ID(), r.String(), r.Source(site.Show), r}
}

type listing struct {
	Project     string            `json:"project"`
	Rules       []listed          `json:"rules"`
	Protections []wall.Protection `json:"protections"`
	Permissions rule.Permissions  `json:"permissions"`
	Company     string            `json:"company,omitempty"`
	Duties      []string          `json:"instructions,omitempty"`
	Problems    []rule.Problem    `json:"problems"`
	Shadowed    []wall.Shadow     `json:"not_held"`
	Suspended   string            `json:"suspended,omitempty"`
}

func rulesCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	var name string
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules that apply here, and where each comes from",
		Long: "List the rules that apply in this folder, where each comes from, and what those that only record would have stopped.\n" +
			"It exits 1 if a line of a block cannot be read.",
		Example: "  bailiff rules\n  bailiff rules add 'no-write: tests/** # the tests are the spec'",
		GroupID: command.Everyday,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("session") {
				return sessionRules(env, name, asJSON)
			}
			return siteRules(env, asJSON)
		},
	}
	command.JSONFlag(cmd, &asJSON)
	cmd.Flags().StringVar(&name, "session", "", "list the rules of a `SESSION` instead, with the code that lifts each")
	cmd.AddCommand(suggestCommand(env))
	cmd.AddCommand(addCommand(env), acceptCommand(env), ignoreCommand(env), floorCommand(env, true), floorCommand(env, false), confirmCommand(env))
	return cmd
}

func siteRules(env *command.Env, asJSON bool) error {
	site, _, err := here(env)
	if err != nil {
		return err
	}
	b := wall.List(site, env.Now())
	if b.Unread != nil {
		env.Warnf("warning: %v", b.Unread)
	}
	l := listing{Project: b.Project, Permissions: b.Permissions, Duties: b.Duties,
		Problems: append([]rule.Problem{}, b.Problems...), Suspended: b.Suspended, Protections: b.Protections}
	if b.Company != book.NoCompanyRules {
		l.Company = b.Company
	}
	for _, r := range b.All {
		l.Rules = append(l.Rules, list(r, site))
	}
	shadowed, err := wall.Shadowed(env.Home, env.Now().Add(-wall.ShadowDays*24*time.Hour))
	l.Shadowed = append([]wall.Shadow{}, shadowed...)
	if err != nil {
		env.Warnf("warning: some sessions could not be read: %v", err)
	}
	if !asJSON {
		l.print(env, site)
	} else if err := env.JSON(l); err != nil {
		return err
	}
	if len(l.Problems) > 0 {
		return command.ErrFinding
	}
	return nil
}

func (l listing) print(env *command.Env, site book.Site) {
	section := func(title string, keep func(listed) bool, last func(listed) string) bool {
		var rows [][]string
		for _, r := range l.Rules {
			if keep(r) {
				rows = append(rows, []string{"", r.Scoped(), r.Source, last(r)})
			}
		}
		if len(rows) > 0 {
			env.Printf("%s\n", title)
			env.Table(rows)
			env.Printf("\n")
		}
		return len(rows) > 0
	}
	why := func(r listed) string {
		if r.Origin == rule.FromProse {
			return "read from prose, id " + r.ID
		}
		return r.Reason
	}
	if !section("These apply in "+site.Project+":", func(r listed) bool { return !r.Shadow && r.Origin != rule.FromFloor }, why) {
		env.Printf("You have set no rules for %s.\nSee `bailiff rules suggest`, or add one: bailiff rules add 'no-change: tests/**'\n\n", site.Project)
	}
	section("These are only recorded. `bailiff rules accept ID` turns on one that was read from prose:",
		func(r listed) bool { return r.Shadow && r.Origin != rule.FromFloor }, why)

	printProtections(env, l.Protections)
	env.Printf("Built in:\n  An agent cannot change Bailiff's files, hooks or permissions, remove a rule, or run your own commands.\n")
	if book.Enforced(env.Home) {
		env.Printf("  A push, merge, release, deploy or publish is stopped unless a standing permission names it.\n")
	} else {
		env.Printf("  A push, merge, release, deploy or publish with no standing permission is only recorded. To stop it: bailiff rules enforce\n")
	}
	env.Printf("  Standing permissions: %s\n", cmp.Or(strings.Join(l.Permissions.Lines(), "; "), "none"))
	if l.Company != "" {
		env.Printf("\nCompany rules: %s\n", l.Company)
		for _, duty := range l.Duties {
			env.Printf("  instruction: %s\n", plain.Line(duty, 400))
		}
	}
	if len(l.Shadowed) > 0 {
		env.Printf("\nWould have been stopped in the last %d days, in any project:\n", wall.ShadowDays)
		for _, s := range l.Shadowed {
			env.Printf("  %s by %s (%s; %s). The last: %s\n", plain.Count(s.Calls, "call"), s.Rule, s.Source, s.Mode, cmp.Or(s.Would, s.Reason))
		}
	}
	if l.Suspended != "" {
		env.Printf("\nJust now %s, so only a company's rules stop anything.\n", l.Suspended)
	}
	if len(l.Problems) > 0 {
		env.Printf("\nSkipped, while the other lines apply:\n")
		for _, p := range l.Problems {
			env.Printf("  %s\n", p.Describe(site.Show))
		}
	}
}

func sessionRules(env *command.Env, name string, asJSON bool) error {
	s, err := session.Find(env.Home, name)
	if err != nil {
		return err
	}
	rules := wall.Rules(s)
	if asJSON {
		return env.JSON(append([]wall.SessionRule{}, rules...))
	}
	if len(rules) == 0 {
		env.Printf("No rule has applied in %s.\n", s.ID)
		return nil
	}
	rows := [][]string{{"CODE", "RULE", "SOURCE", "STATE"}}
	for _, r := range rules {
		state := "applies"
		if r.Lifted {
			state = "set aside"
		} else if r.Shadow {
			state = "only records"
		}
		rows = append(rows, []string{r.Code, r.Scoped(), r.Source(book.Site{Home: s.Home, Project: s.Project}.Show), state})
	}
	env.Table(rows)
	return nil
}
