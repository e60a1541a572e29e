package wall

import (
	"slices"

	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// InForce returns the rules of a kind that apply in the session, leaving out those that the operator has lifted.
func InForce(s *session.Step, kind rule.Kind) []rule.Rule {
	b, _ := load(s, nil)
	lifts := Lifts(s.Session)
	return slices.DeleteFunc(b.Rules, func(r rule.Rule) bool { return r.Kind != kind || lifts.FreesRule(r) })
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
