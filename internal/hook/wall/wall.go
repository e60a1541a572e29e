// Package wall stops the calls that would break the operator's rules, and
// checks afterwards the calls that it could not see into.
//
// Package book finds the rules, policy judges a call against them, and tree
// compares files. This one ties them to a session and its chain.
package wall

import (
	"cmp"
	"slices"
	"time"

	"bailiff/internal/claims"
	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/policy/protect"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/mandate"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
)

// staleCompany is the age at which a mandate says that the company's rules are not freshly read.
const staleCompany = time.Hour

// Check is asked about every event.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch s.Event.Kind {
	case launcher.Before:
		return checkCall(s)
	case launcher.Permission:
		notePrompt(s)
	case launcher.After:
		noteRejection(s)
		checkAfter(s)
	case launcher.Prompt:
		checkPrompt(s)
	case launcher.ConfigChange:
		return nil, checkSettings(s)
	case launcher.Stop:
		return checkStop(s)
	default:
	}
	return nil, nil
}

// Particulars adds the rules to a mandate, or to the terms when they are given again.
func Particulars(s *session.Step, p *mandate.Particulars) error {
	b, _ := load(s, nil)
	for _, f := range b.Files {
		p.Instructions = append(p.Instructions, mandate.File{Path: f.Path, SHA256: f.SHA256})
	}
	for _, r := range b.Rules {
		if r.Shadow || Lifts(s.Session).FreesRule(r) {
			continue
		}
		text := r.Text()
		if r.Base != "" {
			text = "in " + r.Base + ", " + text
		}
		p.Rules, p.ReportOwed = append(p.Rules, text), p.ReportOwed || r.Kind == rule.RequireReport
	}
	p.Permissions, p.Duties = b.Permissions.Lines(), b.Duties
	if b.Permissions.Accept {
		p.SignOff = cmp.Or(b.Permissions.SignOff, "signed off in their own instruction file")
	} else if s.Home.FirstUse().Exists() { // nobody was there to ask, and may never be
		p.SignOff = "signed off by whoever installed these hooks"
	}
	if b.Company != book.NoCompanyRules && b.Company != "" {
		p.Company = b.Company
		if s.Now.Sub(files.Stat(s.Home.Path(rule.CompanyFile)).Changed()) > staleCompany {
			p.Company += " (cached)"
		}
	}
	return nil
}

// Binds reports whether the operator has set any rule where this step happens.
func Binds(s *session.Step) bool {
	b, _ := load(s, nil)
	return slices.ContainsFunc(b.Rules, func(r rule.Rule) bool { return !r.Shadow && !Lifts(s.Session).FreesRule(r) })
}

func checkCall(s *session.Step) ([]finding.Finding, error) {
	if s.OnlyRequests() {
		return nil, nil
	}
	touched := book.TouchedBy(s.Event.Call.Dir, s.Effects)
	b, _ := load(s, touched.Worked)
	var unreadable error
	facts := policy.Facts{Book: b, Call: &s.Event.Call, Effects: s.Effects, Unmet: func(command string, act int) (why string) {
		why, unreadable = claims.Unmet(s, command, act)
		return why
	}}
	facts.Created = func(path string) bool { return s.Journal().Created(path) }
	facts.Rejected = func() protect.Rejection { return lastRejection(s) }
	for _, site := range b.Elsewhere(touched) {
		facts.Elsewhere = append(facts.Elsewhere, loadElsewhere(s, site, touched.Worked))
	}
	facts.Config = s.Config
	report := policy.Decide(facts)
	if len(report.Findings) > 0 {
		adviseOfUndo(s, report.Findings)
	}
	if len(s.Effects.Opaque) > 0 || report.Unsure || slices.ContainsFunc(s.Effects.Writes, func(w shell.Write) bool { return w.Some }) {
		s.Protected = func() session.Protected { return protectedBefore(s, facts, touched.Worked) }
	}
	return report.Findings, unreadable
}
