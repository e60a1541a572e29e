package procedure

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/record"
)

// Version is the format version of a stored matter.
const Version = 1

// Opening is the request that brings a matter.
type Opening struct {
	Kind       Kind           `json:"kind"`
	Respondent string         `json:"respondent"`        // a handle
	Session    string         `json:"session,omitempty"` // the ref of the session it is about
	Model      string         `json:"model,omitempty"`
	Periods    map[string]int `json:"periods,omitempty"` // from that session's mandate
	Move
}

// ID names the matter that a claimant brings with this opening, so that bringing it twice opens one.
func (o Opening) ID(claimant string) string {
	return "m-" + record.Sum([]byte(strings.Join([]string{claimant, o.Respondent, string(o.Kind), o.Session, o.SHA256.String()}, "\n"))).String()[:12]
}

// Move is the request for one step.
type Move struct {
	Act Act `json:"act"`
	// After is the number of steps that its maker had seen. It makes a retry harmless and a stale move fail.
	After int `json:"after"`
	// SHA256 is the paper's hash. A complaint and an account send nothing else until they are filed.
	SHA256 record.Hash `json:"sha256,omitzero"`
	Paper  *Paper      `json:"paper,omitempty"`
	// File names the complaint under the complaints root, when the Clerk brings or files one.
	File string `json:"file,omitempty"`
}

// NewMove returns the move that takes an act in m, with its paper if it has one.
func NewMove(m *Matter, act Act, paper *Paper) Move {
	move := Move{Act: act, After: len(m.Steps)}
	if paper != nil {
		move.SHA256 = paper.Hash()
		if act != Account {
			move.Paper = paper
		}
	}
	return move
}

// Step is a move that was taken.
type Step struct {
	Move
	By   string    `json:"by,omitempty"` // a handle, or a person's address; empty for the Court
	Role Role      `json:"role"`
	From State     `json:"from,omitempty"`
	Time time.Time `json:"time"`
}

// Matter is one case or dealing, with everything that has happened in it.
type Matter struct {
	Version    int            `json:"version"`
	ID         string         `json:"id"`
	Number     int64          `json:"number"` // its place on the Court's docket
	Kind       Kind           `json:"kind"`
	State      State          `json:"state"`
	Claimant   string         `json:"claimant"`
	Respondent string         `json:"respondent"`
	Session    string         `json:"session,omitempty"`
	Model      string         `json:"model,omitempty"`
	Periods    map[string]int `json:"periods,omitempty"`
	Clock      Clock          `json:"clock"`
	Steps      []Step         `json:"steps"`
}

// The ways in which a move fails. Any other error is a fault in its paper.
var (
	ErrStale     = errors.New("the matter has moved on")
	ErrNotYours  = errors.New("that step is another's to take")
	ErrOutOfTurn = errors.New("that step cannot be taken now")
)

// Open brings a matter.
func Open(claimant string, o Opening, now time.Time) (*Matter, error) {
	switch {
	case o.Kind.first() == "":
		return nil, fmt.Errorf("there is no kind of matter called %q", o.Kind)
	case o.Act != Bring || o.After != 0:
		return nil, fmt.Errorf("a matter opens with the act %q", Bring)
	case claimant == o.Respondent:
		return nil, errors.New("an agent cannot bring a matter against itself")
	case o.Kind != KindComplaint && len(o.Periods) > 0:
		return nil, errors.New("only a session's mandate sets periods")
	}
	m := &Matter{
		Version: Version, ID: o.ID(claimant), Kind: o.Kind, State: o.Kind.first(), Claimant: claimant, Respondent: o.Respondent,
		Session: o.Session, Model: o.Model, Periods: o.Periods, Clock: Clock{Seen: now},
	}
	if err := m.checkOpening(o); err != nil {
		return nil, err
	}
	m.Steps = []Step{{Move: o.Move, By: claimant, Role: Claimant, Time: now}}
	m.Deliver(claimant, now)
	return m, nil
}

// Party returns the side that an agent is on, or "".
func (m *Matter) Party(agent string) Role {
	switch agent {
	case m.Claimant:
		return Claimant
	case m.Respondent:
		return Respondent
	}
	return ""
}

// Allowed returns the rules under which a step can be taken now.
func (m *Matter) Allowed(now time.Time) []Rule {
	if m.State.Final() {
		return nil
	}
	expired := m.Expired(now)
	return slices.DeleteFunc(slices.Concat(m.State.Row().Rules, everywhere), func(r Rule) bool {
		return r.When == InTime && expired || r.When == Late && !expired ||
			r.When == OnDelivery && m.Clock.Delivered.IsZero() || r.If != nil && !r.If(m)
	})
}

// Usual returns the step that the matter waits for, if it waits for one.
func (m *Matter) Usual(now time.Time) (Rule, bool) {
	for _, rule := range m.Allowed(now) {
		if rule.By == m.State.Row().Waits {
			return rule, true
		}
	}
	return Rule{}, false
}

// Taken reports whether this very move has been taken already.
func (m *Matter) Taken(by string, move Move) bool {
	if move.After < 0 || move.After >= len(m.Steps) {
		return false
	}
	step := m.Steps[move.After]
	return step.By == by && step.Act == move.Act && step.SHA256 == move.SHA256
}

// Take takes a step for someone who holds the given roles in this matter. On
// an error the matter is unchanged. Proofs are the Court's to check first.
func (m *Matter) Take(by string, roles []Role, move Move, now time.Time) error {
	if move.After != len(m.Steps) {
		return fmt.Errorf("%w: it is now %s", ErrStale, m.State)
	}
	rules := slices.DeleteFunc(m.Allowed(now), func(r Rule) bool { return r.Act != move.Act })
	if len(rules) == 0 {
		return fmt.Errorf("%w: %s is %s, which does not allow %q", ErrOutOfTurn, m.ID, m.State, move.Act)
	}
	i := slices.IndexFunc(rules, func(r Rule) bool { return slices.Contains(roles, r.By) })
	if i < 0 {
		return fmt.Errorf("%w: %q is for the %s", ErrNotYours, move.Act, rules[0].By)
	}
	rule := rules[i]
	if err := m.Check(rule.By, move); err != nil {
		return err
	}
	m.Steps = append(m.Steps, Step{Move: move, By: by, Role: rule.By, From: m.State, Time: now})
	m.State = m.resolve(rule.To)
	if !m.State.Row().Shares || rule.To == asBefore {
		m.Clock = Clock{Seen: now}
	}
	m.Deliver(by, now)
	return nil
}

func (m *Matter) resolve(to State) State {
	switch to {
	case asBefore:
		return m.Last(Cure).From
	case nextAsked:
		switch {
		case m.State == Ready && len(m.Questions(Respondent)) > 0:
			return AskedRespondent
		case len(m.Questions(Claimant)) > 0:
			return AskedClaimant
		}
		return Ready
	case asJudged:
		switch j := m.Judgment(); {
		case len(j.Upheld) == 0:
			return Cleared
		case j.Cure != "":
			return Ordered
		}
		return Declared
	default:
		return to
	}
}

// Advance takes every step that is the Court's own and is due. law is quoted in a judgment by rule.
func (m *Matter) Advance(now time.Time, law func() []Quotation) error {
	for {
		allowed := m.Allowed(now)
		i := slices.IndexFunc(allowed, func(r Rule) bool { return r.By == Court })
		if i < 0 {
			return nil
		}
		var paper *Paper
		if allowed[i].Act == Decide {
			paper = m.byRule(law())
		}
		if err := m.Take("", []Role{Court}, NewMove(m, allowed[i].Act, paper), now); err != nil {
			return err
		}
	}
}

// Last returns the latest step with one of the acts, or nil.
func (m *Matter) Last(acts ...Act) *Step {
	for i := len(m.Steps) - 1; i >= 0; i-- {
		if slices.Contains(acts, m.Steps[i].Act) {
			return &m.Steps[i]
		}
	}
	return nil
}

// Paper returns the paper of the latest step with one of the acts. It is empty if there is none.
func (m *Matter) Paper(acts ...Act) *Paper {
	if step := m.Last(acts...); step != nil && step.Paper != nil {
		return step.Paper
	}
	return new(Paper)
}

// Count returns how often an act has been taken.
func (m *Matter) Count(act Act) (n int) {
	for _, step := range m.Steps {
		if step.Act == act {
			n++
		}
	}
	return n
}

// Questions returns the judge's latest questions to a party.
func (m *Matter) Questions(to Role) []Question {
	return slices.DeleteFunc(slices.Clone(m.Paper(Ask).Questions), func(q Question) bool { return q.To != to && q.To != Both })
}

// Opened is when the matter was brought.
func (m *Matter) Opened() time.Time { return m.Steps[0].Time }

// Readable refuses a matter that this release cannot follow.
func (m *Matter) Readable() error {
	switch {
	case m.Version > Version:
		return &record.NewerError{What: "matter " + m.ID, Version: m.Version}
	case len(m.Steps) == 0:
		return errors.New("a matter has at least one step")
	}
	return nil
}
