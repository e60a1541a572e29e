// Package wall holds the calls that would break the operator's rules, and
// checks afterwards the calls that it could not see into.
//
// Package book finds the rules, verdict judges a call against them, and watch
// compares files. This one ties them to a session and its chain.
package wall

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/policy/verdict"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree/watch"
)

// staleCompany is the age at which a mandate says that the company's rules are not freshly read.
const staleCompany = time.Hour

// Check is asked about every event.
func Check(s *session.Step) error {
	switch s.Event.Kind {
	case launcher.Before:
		checkCall(s)
	case launcher.Permission:
		notePrompt(s)
	case launcher.After:
		checkAfter(s)
	case launcher.Prompt:
		checkPrompt(s)
	case launcher.ConfigChange:
		return checkSettings(s)
	case launcher.Stop:
		dropSnapshots(s, keptSnapshots)
		return checkStop(s)
	case launcher.End:
		dropSnapshots(s, 0)
	default:
	}
	return nil
}

// Particulars adds the rules to a mandate, or to the terms when they are given again.
func Particulars(s *session.Step, p *mandate.Particulars) error {
	b, _ := load(s, nil)
	for _, f := range b.Files {
		p.Instructions = append(p.Instructions, mandate.File{Path: f.Path, SHA256: f.SHA256})
	}
	for _, r := range b.Rules {
		if r.Shadow || liftFor(s.Session, r) == liftedForSession {
			continue
		}
		text := r.Text()
		if r.Base != "" {
			text = "in " + r.Base + ", " + text
		}
		p.Conditions, p.ReportOwed = append(p.Conditions, text), p.ReportOwed || r.Kind == rule.RequireReport
	}
	p.Permissions, p.Duties = b.Permissions.Lines(), b.Duties
	if b.Permissions.Accept {
		p.SignOff = cmp.Or(b.Permissions.SignOff, "signed off in their own instruction file")
	}
	if b.Company != book.NoCompanyRules && b.Company != "" {
		p.Company = b.Company
		if s.Now.Sub(watch.Stat(s.Home.Path(rule.CompanyFile)).Changed()) > staleCompany {
			p.Company += " (cached)"
		}
	}
	return nil
}

// Binds reports whether the operator has set any condition where this step happens.
func Binds(s *session.Step) bool {
	b, _ := load(s, nil)
	return slices.ContainsFunc(b.Rules, func(r rule.Rule) bool { return !r.Shadow && liftFor(s.Session, r) != liftedForSession })
}

func checkCall(s *session.Step) {
	if s.OnlyRequests() {
		return
	}
	// Most calls only read, and nothing but the floor speaks of those.
	b := &book.Book{Site: book.Site{Home: s.Home, Project: s.Project}}
	if s.Event.Call.Class != launcher.Inert {
		b, _ = load(s, WorkedIn(&s.Event.Call, s.Effects))
	}
	c := verdict.Case{Book: b, Call: &s.Event.Call, Effects: s.Effects}
	v := verdict.Judge(c)
	restoring := false
	if len(v.Breaches) > 0 {
		v.Breaches, restoring = withoutRestores(s, v.Breaches)
		if enforce(s, v.Breaches) {
			return
		}
	}
	if len(s.Effects.Opaque) > 0 || v.Unsure || restoring {
		takeSnapshot(s, c)
	}
}

// WorkedIn returns the folders that a call works in, whose instruction files then count.
func WorkedIn(call *launcher.Call, effects *shell.Effects) (dirs []string) {
	add := func(dir string) {
		if dir != "" && shell.Known(dir) && len(dirs) < 50 && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	add(call.Dir)
	for _, c := range effects.Commands {
		add(c.Dir)
	}
	for _, w := range effects.Writes {
		if w.Tree {
			add(w.Real)
		} else {
			add(filepath.Dir(w.Real))
		}
	}
	return dirs
}

// enforce places the hold for a call's breaches, and reports whether the call is refused.
func enforce(s *session.Step, breaches []verdict.Breach) bool {
	// A refusal comes before a question, and both before what is only recorded or already lifted:
	// a lift that was given once is not used up by a call that is stopped anyway.
	rank := func(b verdict.Breach) int {
		switch {
		case b.Rule.Shadow:
			return 4
		case liftFor(s.Session, b.Rule) != notLifted:
			return 3
		case b.Rule.Ask:
			return 2
		case b.Rule.Firm:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(breaches, func(a, b verdict.Breach) int { return rank(a) - rank(b) })
	var seen []string
	for _, b := range breaches {
		code := ruleCode(s.Session, b.Rule)
		if slices.Contains(seen, code) {
			continue
		}
		seen = append(seen, code)
		if verdict.IsOperatorCommand(b.Rule) {
			s.Hold(entry.Hold{
				Check: wallCheck, Rule: b.Rule.String(), Source: b.Rule.Source(nil),
				Reason: "Bailiff stopped a call that would " + secret.Note(b.What, 200) + ", which only you may do. Run it in your own terminal if you want it.",
			}, "do not try it another way. Ask your user, and go on with what you can.")
		} else {
			Hold(s, b.Rule, b.What, b.Advice)
		}
		if s.Held() {
			return true
		}
		if !b.Rule.Shadow && !slices.Contains(s.Call.Excused, code) {
			s.Call.Excused = append(s.Call.Excused, code)
		}
	}
	return false
}
