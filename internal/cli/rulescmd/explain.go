package rulescmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/cli/command"
	"bailiff/internal/finding"
	"bailiff/internal/hook/wall"
	"bailiff/internal/launcher"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
)

// The verdicts.
const (
	allowed = "allow"
	asked   = "ask"
	held    = "hold"
	depends = "depends" // on what the session has run
)

type explanation struct {
	Verdict    string   `json:"verdict"`
	Breaches   []breach `json:"breaches"`
	Runs       []string `json:"runs"`
	Writes     []string `json:"writes"`
	Deletes    []string `json:"deletes"`
	Publishes  []string `json:"publishes"`
	Unseen     []string `json:"unseen"`
	AfterCheck bool     `json:"after_check"`
	Suspended  string   `json:"suspended,omitempty"`
}

type breach struct {
	Would string `json:"would"`
	Rule  listed `json:"rule"`
}

func explainCommand(env *command.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain 'COMMAND'",
		Short: "Show what a command would do, and whether a rule would stop it",
		Long: "Show what a shell command would run, write and publish from this folder, and what the rules say. Nothing is run.\n" +
			"It exits 1 if the command would be stopped.",
		Example: "  bailiff explain 'cd tests && sed -i s/1/2/ *.py'",
		GroupID: command.Managing,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 2 && args[1] == "--json" {
				args, asJSON = args[:1], true
			}
			if len(args) > 1 { // the shell has split it already
				for i, arg := range args {
					args[i] = plain.ShellWord(arg)
				}
			}
			e, err := explain(env, strings.Join(args, " "))
			if err != nil {
				return err
			}
			if !asJSON {
				e.print(env)
			} else if err := env.JSON(e); err != nil {
				return err
			}
			if e.Verdict == held {
				return command.ErrFinding
			}
			return nil
		},
	}
	command.JSONFlag(cmd, &asJSON)
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func explain(env *command.Env, line string) (explanation, error) {
	site, dir, err := here(env)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return explanation{}, err
	}
	config, err := env.Home.Config()
	if err != nil {
		env.Warnf("warning: %v", err)
	}
	call := &launcher.Call{Class: launcher.Shell, Command: line, Dir: dir}
	effects := session.Effects(call, shell.Options{Home: env.Home.User(), Wrappers: config.Wall.Wrappers, Getenv: os.Getenv})
	b, elsewhere := book.Gather(site, book.TouchedBy(dir, effects))
	// No session has run anything, so what must pass first has passed only if the line itself runs it.
	planned := runs.Plan(call, effects, runs.Project{Rel: (&session.Session{Project: b.Project}).Rel})
	unmet := func(command string, act int) string {
		return new(evidence.Ledger).Unmet(evidence.Need{Command: command, Call: planned, Effects: effects, Act: act})
	}
	report := policy.Decide(policy.Facts{Book: b, Elsewhere: elsewhere, Call: call, Effects: effects, Config: config, Unmet: unmet})

	e := describe(effects, site)
	e.Verdict, e.Suspended = verdictOn(report.Findings, site), wall.Suspension(env.Home, env.Now())
	watched := slices.ContainsFunc(b.Rules, func(r rule.Rule) bool { return r.Kind.Writes() && !r.Shadow })
	e.AfterCheck = watched && (len(effects.Opaque) > 0 || report.Unsure)
	for _, f := range report.Findings {
		if needsEvidence(f) {
			f.Would = string(f.Act) + ", which needs `" + f.Rule.Command() + "` to have passed since the last edit"
		}
		e.Breaches = append(e.Breaches, breach{f.Would, list(f.Rule, site)})
	}
	return e, nil
}

func needsEvidence(f finding.Finding) bool {
	about := f.Rule.Kind.Spec().About
	return about == rule.UntestedCommit || about == rule.UntestedPush
}

// verdictOn resolves the findings twice: as if all that must pass had passed, and as if none of it had.
func verdictOn(findings []finding.Finding, site book.Site) string {
	terms := policy.Terms{CanAsk: true, Show: site.Show}
	best := policy.Resolve(slices.DeleteFunc(slices.Clone(findings), needsEvidence), terms).Outcome
	switch {
	case best == policy.Refused:
		return held
	case best == policy.Asked:
		return asked
	case policy.Resolve(findings, terms).Outcome != policy.Runs:
		return depends
	}
	return allowed
}

func describe(effects *shell.Effects, site book.Site) explanation {
	e := explanation{Breaches: []breach{}, Runs: []string{}, Writes: []string{}, Deletes: []string{}, Publishes: []string{}, Unseen: []string{}}
	for _, c := range effects.Commands {
		if c.Via != "" {
			e.Runs = append(e.Runs, c.Line()+"  (through "+c.Via+")")
		} else {
			e.Runs = append(e.Runs, c.Line())
		}
	}
	for _, w := range effects.Writes {
		text := shell.Show(site.Show(w.Path))
		if w.Real != w.Path {
			text += ", which is " + shell.Show(site.Show(w.Real))
		}
		if w.Some {
			text = "some files in " + text
		}
		if w.Delete {
			e.Deletes = append(e.Deletes, text)
		} else {
			e.Writes = append(e.Writes, text)
		}
	}
	for _, p := range effects.Publishes {
		e.Publishes = append(e.Publishes, shell.Show(strings.Join(slices.Concat([]string{string(p.Act), p.Place}, p.Branches), " ")))
	}
	for _, name := range effects.Opaque {
		e.Unseen = append(e.Unseen, shell.Show(name))
	}
	return e
}

func (e explanation) print(env *command.Env) {
	const shown = 20
	for _, part := range []struct {
		title string
		items []string
	}{{"Runs", e.Runs}, {"Writes", e.Writes}, {"Deletes", e.Deletes}, {"Publishes", e.Publishes}, {"Unseen", e.Unseen}} {
		for i, item := range part.items[:min(len(part.items), shown)] {
			if i > 0 {
				part.title = ""
			}
			env.Printf("%-10s %s\n", part.title, plain.Line(item, 200))
		}
		if len(part.items) > shown {
			env.Printf("%-10s and %d more\n", "", len(part.items)-shown)
		}
	}
	env.Printf("\n%s\n", map[string]string{
		allowed: "It would go through.", asked: "You would be asked first.", held: "It would be stopped.",
		depends: "It depends on what the session has run.",
	}[e.Verdict])
	for _, b := range e.Breaches[:min(len(e.Breaches), shown)] {
		note := ""
		if b.Rule.Shadow {
			note = ", which is only recorded"
		} else if b.Rule.Reason != "" {
			note = ": " + b.Rule.Reason
		}
		env.Printf("  It would %s. Rule: %s (%s)%s\n", plain.Line(b.Would, 200), b.Rule.Text, b.Rule.Source, note)
	}
	if e.AfterCheck && e.Verdict != held {
		env.Printf("  Not all that it writes can be seen beforehand, so your protected files would be compared before and after.\n")
	}
	if e.Suspended != "" && e.Verdict != allowed {
		env.Printf("  Just now %s, so only a company's rules stop anything.\n", e.Suspended)
	}
}
