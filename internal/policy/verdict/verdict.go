// Package verdict decides which rules a call would break. It changes nothing
// and knows no session, so the hook, `explain` and `audit` all get the same answer.
package verdict

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
)

// Breach is one way in which a call would break a rule.
type Breach struct {
	Rule   rule.Rule
	What   string       // what the call would do, as in "write tests/a.py"
	Advice string       // for the agent, if there is more to say than the ways out
	Write  *shell.Write // the write that does it, if it is one
	Path   string       // the protected file that the write reaches
}

// Verdict is what the rules say of a call.
type Verdict struct {
	Breaches []Breach
	// Unsure says that a search for protected files ran out of time, so that the call needs the after-check.
	Unsure bool
}

// Case is a call to judge.
type Case struct {
	Book    *book.Book
	Call    *launcher.Call
	Effects *shell.Effects
	// Past says that the call ran at another time. Nothing is then read from the
	// work tree, and what depends on its state, such as no-commit, holds nothing.
	Past bool
}

// Judge holds a call against the book's rules and the floor.
func Judge(c Case) Verdict {
	j := judge{Case: c}
	j.operatorCommands()
	j.ownFiles()
	for _, r := range c.Book.Rules {
		switch r.Kind {
		case rule.NoWrite, rule.OnlyWrite, rule.NoDelete:
			j.writes(r)
		case rule.NoCommit:
			j.commits(r)
		case rule.NoRun:
			j.runs(r)
		case rule.NoPush, rule.NoPublish:
			j.publishes(r)
		default: // the claim check knows what has passed and what was reported
		}
	}
	j.floorPublishes()
	j.unread()
	return j.Verdict
}

type judge struct {
	Case
	Verdict
	tree
}

func (j *judge) breach(r rule.Rule, what, advice string) {
	j.Breaches = append(j.Breaches, Breach{Rule: r, What: what, Advice: advice})
}

// unread holds a command that is past what can be read, where it might hide a breach. Under a
// company's rule it is held in that rule's name, so that the operator cannot lift it.
func (j *judge) unread() {
	if j.Effects.Limit == "" {
		return
	}
	const advice = "Split it into smaller commands, or put the data in a file."
	what := "run more than can be checked (" + j.Effects.Limit + ")"
	if i := slices.IndexFunc(j.Book.Rules, func(r rule.Rule) bool { return r.Firm && !r.Shadow }); i >= 0 {
		j.breach(j.Book.Rules[i], what, advice)
	} else if slices.ContainsFunc(j.Book.Rules, func(r rule.Rule) bool { return !r.Shadow }) {
		j.breach(Protection("what cannot be read"), what, advice)
	}
}

// spell quotes a command, with the script or task that it comes from.
func spell(c shell.Command) string {
	if c.Via != "" {
		return "`" + c.Line() + "` (through " + c.Via + ")"
	}
	return "`" + c.Line() + "`"
}

func runsAny(patterns []string, c shell.Command) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return rule.Runs(pattern, c.Program, c.Args) })
}

func (j *judge) runs(r rule.Rule) {
	for i, c := range j.Effects.Commands {
		if runsAny(r.Patterns, c) && !runsAny(r.Except, c) && !j.wrapsException(r, i) {
			j.breach(r, "run "+spell(c), "")
			return
		}
	}
	for _, script := range j.Effects.Scripts { // `bash deploy.sh` runs what `no-run: ./deploy.sh` names
		c := shell.Command{Program: filepath.Base(script)}
		if strings.Contains(c.Program, ".") && strings.Contains(r.Command(), c.Program) && runsAny(r.Patterns, c) && len(r.Except) == 0 {
			j.breach(r, "run "+j.Book.Show(script), "")
			return
		}
	}
}

// wrapsException reports whether a command matches only as the wrapper of one that the rule excepts.
func (j *judge) wrapsException(r rule.Rule, i int) bool {
	return j.Effects.Commands[i].Wrapper && slices.ContainsFunc(j.Effects.Commands, func(c shell.Command) bool {
		return c.Parent == i && c.Via == j.Effects.Commands[i].Via && runsAny(r.Except, c)
	})
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return plain.Wildcard(strings.ReplaceAll(pattern, "**", "*"), text) })
}

func (j *judge) commandAt(i int) shell.Command {
	if i < 0 || i >= len(j.Effects.Commands) {
		return shell.Command{}
	}
	return j.Effects.Commands[i]
}

func (j *judge) publishes(r rule.Rule) {
	for _, p := range j.Effects.Publishes {
		c := j.commandAt(p.Command)
		if r.Kind == rule.NoPublish {
			branchesExcepted := len(p.Branches) > 0 && !slices.ContainsFunc(p.Branches, func(b string) bool { return !matchesAny(r.Except, b) })
			if !branchesExcepted && !runsAny(r.Except, c) && !matchesAny(r.Except, p.Place) {
				j.breach(r, describe(p, c), "")
				return
			}
			continue
		}
		if p.Act != shell.Push && p.Act != shell.Merge {
			continue
		}
		if len(r.Patterns)+len(r.Except) == 0 {
			j.breach(r, describe(p, c), "")
			return
		}
		for _, branch := range p.Branches {
			named := len(r.Patterns) == 0 || matchesAny(r.Patterns, branch) || matchesAny(r.Patterns, "origin/"+branch)
			if named && shell.Known(branch) && !matchesAny(r.Except, branch) {
				j.breach(r, string(p.Act)+" to "+branch+" with "+spell(c), "")
				return
			}
		}
	}
}

func describe(p shell.Publish, c shell.Command) string {
	what := string(p.Act)
	if p.Place != "" {
		what += " (" + shell.Show(p.Place) + ")"
	}
	if c.Program != "" {
		what += " with " + spell(c)
	}
	return what
}

// FloorPublish is the floor's rule against publishing where no standing permission reaches.
func FloorPublish(enforced bool) rule.Rule {
	return rule.Rule{Kind: rule.NoPublish, Origin: rule.FromFloor, Shadow: !enforced}
}

func (j *judge) floorPublishes() {
	if slices.ContainsFunc(j.Breaches, func(b Breach) bool { return b.Rule.Kind == rule.NoPublish && !b.Rule.Shadow }) {
		return // the operator's own rule speaks, and lifting that is enough
	}
	for _, p := range j.Effects.Publishes {
		if !slices.ContainsFunc(j.Book.Permissions.Acts, func(have rule.Permission) bool { return have.Covers(string(p.Act), p.Place) }) {
			need := rule.Permission{Act: string(p.Act), Place: p.Place}
			if need.Place == "" || !shell.Known(need.Place) {
				need.Place = "*"
			}
			j.breach(FloorPublish(book.Enforced(j.Book.Home)), describe(p, j.commandAt(p.Command)),
				"Your user's standing permissions do not have `"+need.String()+"`.")
			return
		}
	}
}
