package wall

import (
	"slices"
	"strings"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// Conditions returns the rules of the given kinds that hold in the session, leaving out those that the operator has lifted.
func Conditions(s *session.Step, kinds ...rule.Kind) []rule.Rule {
	b, _ := load(s, nil)
	return slices.DeleteFunc(b.Rules, func(r rule.Rule) bool {
		return !slices.Contains(kinds, r.Kind) || liftFor(s.Session, r) == liftedForSession
	})
}

// Hold stops the call for breaking r, unless the operator has lifted it. what
// says what the call would do, as in "push before `make test` has passed", and
// advice is for the agent. It reports whether it stopped the call.
func Hold(s *session.Step, r rule.Rule, what, advice string) bool {
	code := ruleCode(s.Session, r)
	if !r.Firm && Allowed(s, code) {
		return false
	}
	source := r.Source(book.Site{Home: s.Home, Project: s.Project}.Show)
	hold := entry.Hold{Check: checkOf(r), Rule: r.String(), Source: source, Code: code}
	what, broken := secret.Note(what, 160), plain.Line(r.String(), 140)+" ("+plain.Line(source, 80)+")"
	if r.Reason != "" {
		broken += ", \"" + plain.Line(r.Reason, 100) + "\""
	}
	hold.Reason = "Bailiff stopped a call that would " + what + ". Rule: " + broken + ". " + WayOut(code)
	ways := "Only your user can lift this hold (with --once, for one call). They can also supply what you need, or withdraw the request."
	switch {
	case r.Shadow:
		hold.Mode, hold.Reason = entry.ModeShadow, "The call would "+what+". Rule: "+broken+"."
	case r.Firm:
		hold.Reason = "Bailiff stopped a call that would " + what + ". Rule: " + broken + ". Your company set it for every machine, and changes it on its account."
		ways = "Your user cannot lift it here: they can supply what you need, or withdraw the request."
	}
	if r.Ask && !r.Shadow && adapters.Asks(s.Event) {
		hold.Mode, hold.Reason, ways = entry.ModeAsked, "This call would "+what+", and you want to be asked first. Rule: "+broken+".", ""
	}
	advice = strings.TrimSpace(advice + " " + ways)
	if r.Firm {
		return s.HoldAlways(hold, advice)
	}
	return s.Hold(hold, advice)
}

func ruleCode(s *session.Session, r rule.Rule) string {
	if r.Origin == rule.FromProse { // a rule that is also written in a block is lifted with it
		r.Origin = rule.FromBlock
	}
	return Code(s, r.Key())
}

func liftFor(s *session.Session, r rule.Rule) lift {
	if r.Firm || len(s.Kept(entry.KindAllow)) == 0 {
		return notLifted
	}
	return liftOf(s, ruleCode(s, r))
}

func checkOf(r rule.Rule) string {
	switch {
	case r.Firm:
		return firmCheck
	case r.Origin == rule.FromCompany:
		return companyCheck
	}
	return wallCheck
}

// onChain is what a session's conditions lines add up to.
type onChain struct {
	rules   []rule.Rule
	company string
	duties  []string
}

// recorded adds up the session's conditions lines, with any among the notes that are about to join them.
func recorded(s *session.Session, notes ...entry.Body) (c onChain) {
	lines := session.Bodies[entry.Conditions](s)
	for _, note := range notes {
		if line, ok := note.(entry.Conditions); ok {
			lines = append(lines, line)
		}
	}
	for _, line := range lines {
		// Two hooks can note the same rule at once.
		gone := map[string]bool{}
		for _, key := range line.Dropped {
			gone[key] = true
		}
		for _, r := range line.Rules {
			gone[r.Key()] = true
		}
		c.rules = append(slices.DeleteFunc(c.rules, func(r rule.Rule) bool { return gone[r.Key()] }), line.Rules...)
		if c.company == "" {
			c.duties = line.Duties
		}
		if line.Company != "" {
			c.company = line.Company
		}
	}
	return c
}

// Would returns what a hold's reason says that the call would do.
func Would(reason string) string {
	if _, what, ok := strings.Cut(reason, " would "); ok {
		reason, _, _ = strings.Cut(what, ". Rule: ")
	}
	return reason
}
