package policy

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/session/entry"
)

// Terms is what the operator and the launcher allow, as things stand. The zero Terms lifts nothing.
type Terms struct {
	Lifts
	Suspended string // entry.ModePaused or entry.ModeObserve, if nothing is being stopped
	CanAsk    bool   // the launcher can put a call to the operator
	// Show spells a file's path for a person.
	Show func(path string) string
}

// Outcome is what becomes of a call or a reply.
type Outcome uint8

// The outcomes.
const (
	Runs Outcome = iota
	Asked
	Refused
)

// Decision is the one answer to all the findings about a call or a reply.
type Decision struct {
	Outcome  Outcome
	Operator string       // the line that the operator sees
	Agent    string       // what the agent is told
	Holds    []entry.Hold // for the record: what stopped the call, or would have
	Excused  []string     // the codes of the rules that the call may break
	Spends   []string     // the one-time lifts that are used up if the call runs
}

// A breach is the findings of one rule or topic that no lift frees.
type breach struct {
	findings []finding.Finding
	mode     string // one of entry's modes
}

// Resolve decides a call. A refusal comes before a question, and both before what
// is only recorded. A call that is refused is excused nothing and uses up no lift.
func Resolve(findings []finding.Finding, terms Terms) (d Decision) {
	var breaches []breach
	for _, group := range byRule(findings) {
		mode := terms.modeOf(group[0])
		if mode == entry.ModeShadow {
			breaches = append(breaches, breach{group, mode})
			continue
		}
		left, spends := terms.apply(group, stops(mode))
		if len(left) > 0 {
			breaches = append(breaches, breach{left, mode})
		}
		d.Spends = append(d.Spends, spends...)
		d.Excused = append(d.Excused, terms.RuleCode(group[0]))
	}
	slices.SortStableFunc(breaches, func(a, b breach) int { return cmp.Compare(a.rank(), b.rank()) })

	if len(breaches) > 0 && breaches[0].mode == entry.ModeHeld {
		hold := terms.hold(breaches[0])
		return Decision{Outcome: Refused, Operator: hold.Reason, Agent: breaches[0].advice(), Holds: []entry.Hold{hold}}
	}
	// The operator answers once for the whole call, so the question names all that it would do.
	var questions, advice []string
	for _, b := range breaches {
		hold := terms.hold(b)
		d.Holds = append(d.Holds, hold)
		if b.mode == entry.ModeAsked {
			d.Outcome = Asked
			questions = append(questions, hold.Reason)
			advice = append(advice, b.advice())
		}
	}
	d.Operator = strings.Join(questions, " ")
	d.Agent = strings.TrimSpace(strings.Join(advice, " "))
	return d
}

// ResolveReply decides the end of a turn. All the findings go back to the agent in one message.
func ResolveReply(findings []finding.Finding, terms Terms) Decision {
	var parts []string
	for _, f := range findings {
		if terms.modeOf(f) == entry.ModeHeld {
			parts = append(parts, f.Advice)
		}
	}
	if len(parts) == 0 {
		return Decision{}
	}
	return Decision{Outcome: Refused, Agent: strings.Join(parts, "\n\n")}
}

// byRule groups findings by their rule or topic, in the order in which each first appears.
func byRule(findings []finding.Finding) (groups [][]finding.Finding) {
	var keys []string
	for _, f := range findings {
		key := f.Key()
		i := slices.Index(keys, key)
		if i < 0 {
			i = len(keys)
			keys, groups = append(keys, key), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// modeOf says what becomes of a finding that is not lifted.
func (t Terms) modeOf(f finding.Finding) string {
	switch {
	case f.Strength == finding.Shadow:
		return entry.ModeShadow
	case t.Suspended != "" && f.Lift != finding.Never:
		return t.Suspended
	case f.Strength == finding.Ask && t.CanAsk:
		return entry.ModeAsked
	}
	return entry.ModeHeld
}

func stops(mode string) bool { return entry.Hold{Mode: mode}.Stops() }

// rank puts first the refusal that cannot be lifted, so that the operator is not sent to lift another in vain.
func (b breach) rank() int {
	switch {
	case b.mode == entry.ModeHeld && b.findings[0].Lift != finding.ByCode:
		return 0
	case b.mode == entry.ModeHeld:
		return 1
	case b.mode == entry.ModeAsked:
		return 2
	}
	return 3
}
