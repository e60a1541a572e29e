// Package policy decides. [Decide] says which rules a call would break, and
// [Resolve] what becomes of a call or a reply once every check has spoken.
// Neither changes anything or knows a session, so the hook, `explain` and `audit` all get the same answer.
package policy

import (
	"cmp"
	"slices"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/policy/protect"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// Facts is a call, and all that is known about where it would run.
type Facts struct {
	Book *book.Book
	// Elsewhere has the rules of the other projects that the call touches.
	Elsewhere []*book.Book
	Call      *launcher.Call
	Effects   *shell.Effects
	// Unmet says why command has not passed in time for Effects.Commands[act], or returns "".
	Unmet func(command string, act int) string
	// Created reports whether the session itself made the file at path. It is nil if there is no session.
	Created func(path string) bool
	// Rejected returns the session's latest push that was turned down for commits that were never fetched. It may be nil.
	Rejected func() protect.Rejection
	// Config is the user's settings.
	Config home.Config
	// Past says that the call ran at another time. Nothing is then read from the
	// work tree, and what depends on its state, such as no-commit, stops nothing.
	Past bool
}

// Report is what the rules say of a call.
type Report struct {
	Findings []finding.Finding
	// Unsure says that the call may write a protected file or may not, so that it needs the after-check.
	Unsure bool
}

// Decide checks a call against the book's rules and those that are built in.
func Decide(facts Facts) Report {
	m := matcher{Facts: facts}
	m.operatorCommands()
	m.ownFiles()
	m.rules()
	for _, other := range facts.Elsewhere {
		visitor := matcher{Facts: facts, visiting: true}
		visitor.Book = other
		visitor.rules()
		m.Findings, m.Unsure = append(m.Findings, visitor.Findings...), m.Unsure || visitor.Unsure
	}
	m.builtIn()
	m.floorPublishes()
	m.unread()
	return m.Report
}

func (m *matcher) rules() {
	for _, r := range m.Book.Rules {
		if match := matchers[r.Kind.Spec().About]; match != nil {
			match(m, r)
		}
	}
}

// matchers has a function for each thing that a rule can be about. Rules about replies say nothing of a call.
var matchers = [rule.Replies + 1]func(*matcher, rule.Rule){
	rule.Changes:        (*matcher).writes,
	rule.Reading:        (*matcher).reads,
	rule.Commits:        (*matcher).commits,
	rule.Running:        (*matcher).runs,
	rule.Pushes:         (*matcher).pushes,
	rule.Publishing:     (*matcher).publishes,
	rule.UntestedCommit: (*matcher).untestedCommit,
	rule.UntestedPush:   (*matcher).untestedPush,
}

// A matcher gathers the findings about one call.
type matcher struct {
	Facts
	Report
	worktree
	resolved map[string]string // see real
	visiting bool              // the book is another project's, whose rules about commands apply only for those that run in it
}

// found adds a finding about Effects.Commands[command], or with -1 about the call as a whole.
func (m *matcher) found(f finding.Finding, command int, advice string) {
	c := m.commandAt(command)
	if m.visiting && !f.Rule.Kind.Paths() && !files.Inside(m.Book.Project, cmp.Or(c.Dir, m.Call.Dir)) {
		return
	}
	f.Advice = advice
	if c.Program != "" {
		f.By = c.Line()
	}
	m.Findings = append(m.Findings, f)
}

func (m *matcher) commandAt(i int) shell.Command {
	if i < 0 || i >= len(m.Effects.Commands) {
		return shell.Command{}
	}
	return m.Effects.Commands[i]
}

// unread stops a command that is past what can be read, where it might hide a breach. Under a
// company's rule it is stopped in that rule's name, so that the operator cannot lift it.
func (m *matcher) unread() {
	enforced := func(r rule.Rule) bool { return !r.Shadow }
	if m.Effects.Limit == "" || !slices.ContainsFunc(m.Book.Rules, enforced) {
		return
	}
	broken := Protection("what cannot be read")
	if i := slices.IndexFunc(m.Book.Rules, func(r rule.Rule) bool { return r.Firm && enforced(r) }); i >= 0 {
		broken = m.Book.Rules[i]
	}
	f := finding.Of(broken, finding.Run, m.Call.Command, "run more than can be checked ("+m.Effects.Limit+")")
	m.found(f, -1, "Split it into smaller commands, or put the data in a file.")
}

// spell quotes a command, with the script or task that it comes from.
func spell(c shell.Command) string {
	return "`" + c.Line() + "`" + through(c)
}

func through(c shell.Command) string {
	if c.Via == "" {
		return ""
	}
	return " (through " + c.Via + ")"
}
