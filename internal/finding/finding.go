// Package finding is what every check returns. A check only says what it found:
// policy.Resolve alone decides what becomes of the call or the reply.
package finding

import (
	"bailiff/internal/rule"
	"bailiff/internal/shell"
)

// Finding is one thing that is wrong with a call or a reply.
type Finding struct {
	Check    string    // the part of Bailiff that found it, such as "overlap"
	Rule     rule.Rule // the rule that is broken; zero if the check has none
	Topic    string    // stands for the rule on the record, if there is none
	Strength Strength
	Lift     Lift

	// Act and Subject say what the call would do to what. A lift frees that and nothing else.
	Act     Act
	Subject string
	// By is the simple command that would do it. A one-time lift frees only that command.
	By string

	Would  string // the same for people, to follow "a call that would": "delete tests/a.py (through make clean)"
	Reason string // the operator's whole line, for a finding that has no rule
	Advice string // for the agent. At a stop, it is what the reply is sent back with

	Write *shell.Write // the write that does it, if it is one
	Path  string       // the protected file that it reaches
}

// Strength is what a finding asks for.
type Strength uint8

// The strengths, strongest first.
const (
	Deny   Strength = iota // refuse the call, or send the reply back
	Ask                    // put the call to the operator, or refuse it where the launcher cannot ask
	Shadow                 // only record it
)

// Lift is how the operator can set a finding aside.
type Lift uint8

// The ways of lifting.
const (
	ByPause Lift = iota // only by pausing or observing
	ByCode              // by `bailiff allow CODE` too
	// ByCheck shows a code too, and leaves it to the check to say what allowing it does.
	ByCheck
	Never
)

// Act is a kind of thing that a call does.
type Act string

// The acts that rules are about. A check may name others.
const (
	Write   Act = "write"
	Delete  Act = "delete"
	Read    Act = "read"
	Run     Act = "run"
	Commit  Act = "commit"
	Push    Act = "push"
	Publish Act = "publish"
)

// Of returns the finding that doing act to subject breaks r.
func Of(r rule.Rule, act Act, subject, would string) Finding {
	f := Finding{Check: CheckOf(r), Rule: r, Lift: ByCode, Act: act, Subject: subject, Would: would}
	switch {
	case r.Shadow:
		f.Strength = Shadow
	case r.Ask:
		f.Strength = Ask
	}
	if r.Firm {
		f.Lift = Never
	}
	return f
}

// The checks that speak for a rule.
const (
	Wall        = "wall"
	Company     = "company"      // a company's rule that the operator may override
	CompanyFirm = "company-firm" // one that they may not
)

// CheckOf returns the check that speaks for r.
func CheckOf(r rule.Rule) string {
	switch {
	case r.Firm:
		return CompanyFirm
	case r.Origin == rule.FromCompany:
		return Company
	}
	return Wall
}

// Key is the same for the findings of one rule or topic.
func (f Finding) Key() string {
	if f.Rule.Kind == "" {
		return f.Check + " " + f.Topic
	}
	r := f.Rule
	if r.Origin == rule.FromProse { // a rule that is also written in a block is lifted with it
		r.Origin = rule.FromBlock
	}
	return r.Key()
}
