package policy

import (
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
)

// Lifts is what the operator has allowed in a session.
//
// There are two sorts of code. A rule's code frees the whole rule. A hold's code
// frees what was held: the same act on the same subject or, if it is given once,
// the same command one time.
type Lifts struct {
	// Keyed hashes text under the session's key. If it is nil there is no session, and so no codes.
	Keyed func(text string) string
	// Allows are the session's allow lines, oldest first.
	Allows []entry.Allow
}

const codeLength = 6

// A pass names one finding in a hold or a lift. Its start stands for the
// rule, the act and the subject, and its end for the command.
const (
	subjectLength = 12
	commandLength = 8
)

// Code is what the operator types to allow something. The same subject always has the same code.
func (l Lifts) Code(subject string) string {
	if l.Keyed == nil {
		return ""
	}
	return l.Keyed("allow " + subject)[:codeLength]
}

// RuleCode is the code that frees all of a finding's rule or topic.
func (l Lifts) RuleCode(f finding.Finding) string { return l.Code(f.Key()) }

// CodeOf is the code that frees all of r.
func (l Lifts) CodeOf(r rule.Rule) string { return l.RuleCode(finding.Finding{Rule: r}) }

func (l Lifts) pass(f finding.Finding) string {
	subject := l.Keyed(f.Key() + "\n" + string(f.Act) + "\n" + f.Subject)
	return subject[:subjectLength] + l.Keyed(f.By)[:commandLength]
}

// standing returns the lifts that have not been used up.
func (l Lifts) standing() (open []entry.Allow) {
	for _, allow := range l.Allows {
		if allow.UsedBy == "" {
			open = append(open, allow)
		} else {
			open = slices.DeleteFunc(open, func(a entry.Allow) bool { return a.Once && a.Code == allow.Code })
		}
	}
	return open
}

// Has reports whether a code has been allowed, for the session or for a call that is still to come.
func (l Lifts) Has(code string) bool {
	return slices.ContainsFunc(l.standing(), func(a entry.Allow) bool { return a.Code == code })
}

// FreesRule reports whether all of r is lifted for the rest of the session.
func (l Lifts) FreesRule(r rule.Rule) bool {
	if r.Firm || len(l.Allows) == 0 {
		return false
	}
	code := l.CodeOf(r)
	return slices.ContainsFunc(l.standing(), func(a entry.Allow) bool { return a.Code == code && !a.Once })
}

// Frees reports whether a finding is lifted for the rest of the session.
func (l Lifts) Frees(f finding.Finding) bool {
	left, _ := l.apply([]finding.Finding{f}, false)
	return len(left) == 0
}

// apply returns the findings of one rule that stay, and the one-time lifts that
// free the others. Those are used only if mayUseOnce, and only if they leave none.
func (l Lifts) apply(group []finding.Finding, mayUseOnce bool) (left []finding.Finding, spends []string) {
	if group[0].Lift != finding.ByCode || len(l.Allows) == 0 {
		return group, nil
	}
	open, ruleCode := l.standing(), l.RuleCode(group[0])
	short := false
	for _, f := range group {
		pass := l.pass(f)
		if slices.ContainsFunc(open, func(a entry.Allow) bool { return !a.Once && covers(a, ruleCode, pass[:subjectLength]) }) {
			continue
		}
		left = append(left, f)
		i := slices.IndexFunc(open, func(a entry.Allow) bool { return a.Once && covers(a, ruleCode, pass) })
		if i < 0 {
			short = true
		} else if !slices.Contains(spends, open[i].Code) {
			spends = append(spends, open[i].Code)
		}
	}
	if short || !mayUseOnce {
		return left, nil
	}
	return nil, spends
}

func covers(allow entry.Allow, ruleCode, pass string) bool {
	return allow.Code == ruleCode || slices.ContainsFunc(allow.Frees, func(freed string) bool { return strings.HasPrefix(freed, pass) })
}

// offer fills in the code that lifts a hold, and what that would free.
func (l Lifts) offer(hold *entry.Hold, findings []finding.Finding) {
	first := findings[0]
	if l.Keyed == nil || first.Lift == finding.ByPause {
		return
	}
	hold.Code = l.RuleCode(first)
	if first.Act == "" || first.Lift != finding.ByCode {
		return
	}
	for _, f := range findings {
		hold.Frees = append(hold.Frees, l.pass(f))
	}
	hold.RuleCode = hold.Code
	hold.Code = l.Code(strings.Join(hold.Frees, " "))
}
