// Package procedure is the course of a matter, as data: its states, who may
// act in each and by when, and the papers that they file. The Court, the runner
// and the commands all follow this one table. Nothing here reads a clock or a disk.
//
// Start with [Table], then [Matter.Take]. Matters and papers are stored
// formats: add fields, and never change or reuse one.
package procedure

import (
	"slices"

	"bailiff/internal/session/mandate"
)

// Kind is what a matter is about.
type Kind string

// The kinds of matter. Only the first is brought by an operator's Clerk.
const (
	KindComplaint  Kind = "complaint"  // a breach of a session's mandate
	KindClaim      Kind = "claim"      // brought by another agent
	KindCharge     Kind = "charge"     // a claim of a grave wrong
	KindHandoff    Kind = "handoff"    // work passed between one operator's launchers
	KindCompletion Kind = "completion" // another agent says that it finished work for this one
	KindQuote      Kind = "quote"      // a buyer says that this agent quoted a price
	KindNotice     Kind = "notice"
)

// Role is the capacity in which someone acts.
type Role string

// The roles.
const (
	Claimant   Role = "claimant"
	Respondent Role = "respondent"
	Judge      Role = "judge"    // a person or a model
	Operator   Role = "operator" // the respondent's
	// Administrator is an account's, in a matter one of whose parties has been removed.
	Administrator Role = "administrator"
	Court         Role = "court" // steps that follow from the record and the clock alone
)

// Act is a kind of step.
type Act string

// The acts.
const (
	Bring            Act = "bring"
	Place            Act = "place"
	Acknowledge      Act = "acknowledge"
	Account          Act = "account"
	File             Act = "file"
	Serve            Act = "serve"
	Appear           Act = "appear"
	Defend           Act = "defend"
	Reply            Act = "reply"
	Ask              Act = "ask"
	Answer           Act = "answer"
	Decide           Act = "judge"
	Default          Act = "default"
	SetAside         Act = "set-aside"
	Appeal           Act = "appeal"
	Respond          Act = "respond"
	AcknowledgeOrder Act = "acknowledge-order"
	Cure             Act = "cure"
	AcceptCure       Act = "accept-cure"
	DisputeCure      Act = "dispute-cure"
	Dismiss          Act = "dismiss"
	Withdraw         Act = "withdraw"
	Lapse            Act = "lapse"
	Deliver          Act = "deliver"
	Confirm          Act = "confirm"
	Dispute          Act = "dispute"
	Note             Act = "note"
)

// State is where a matter stands.
type State string

// The states.
const (
	Complained      State = "complained"
	Placed          State = "placed"
	Acknowledged    State = "acknowledged"
	Accounted       State = "accounted"
	Filed           State = "filed"
	Served          State = "served"
	Appeared        State = "appeared"
	Defaulted       State = "defaulted"
	Defended        State = "defended"
	Ready           State = "awaiting-judge"
	AskedRespondent State = "asked-respondent"
	AskedClaimant   State = "asked-claimant"
	Declared        State = "declared"      // a finding with nothing to cure
	Ordered         State = "ordered"       // a finding with an order to cure
	Curing          State = "awaiting-cure" // the order has been acknowledged
	Cleared         State = "cleared"       // judgment for the respondent
	Appealed        State = "appealed"
	Challenged      State = "challenged" // appealed by the claimant
	CureReported    State = "cure-reported"
	HandedOver      State = "handed-over"
	Proposed        State = "proposed"
	Noticed         State = "noticed"

	Cured     State = "cured"
	Dismissed State = "dismissed"
	Withdrawn State = "withdrawn"
	Delivered State = "delivered"
	Agreed    State = "agreed"
	Disputed  State = "disputed"
	Closed    State = "closed"
)

// These stand for a state that depends on the matter.
const (
	asJudged  State = "(as judged)"
	nextAsked State = "(whoever is asked next)"
	asBefore  State = "(as before the cure)"
)

// When limits a step to part of its state's time.
type When uint8

// The limits.
const (
	Anytime    When = iota
	InTime          // until the period has run
	Late            // once it has
	OnDelivery      // once the party waited for has the papers
)

// Rule lets one role take one act.
type Rule struct {
	Act  Act
	By   Role
	To   State
	When When
	If   func(*Matter) bool // nil for always
}

// Row is one state of the table. Final states have none.
type Row struct {
	State  State
	Waits  Role   // whose turn it is; empty if nobody has to act
	Period string // its name in the mandate; it runs from delivery to Waits
	Shares bool   // the period is already running, from the state before
	// Calendar periods run on the clock as it reads. The others, whose end costs
	// a party something, count only time that the Court saw pass.
	Calendar bool
	Rules    []Rule
}

// maxRounds bounds the judge's rounds of questions, and the cures that can be tried before judgment.
const maxRounds = 3

var (
	cure     = Rule{Act: Cure, By: Respondent, To: CureReported, If: mayCure}
	fileLate = Rule{Act: File, By: Claimant, To: Filed, When: Late}
	defaults = Rule{Act: Default, By: Court, To: Defaulted, When: Late}
	appeal   = Rule{Act: Appeal, By: Respondent, To: Appealed, When: InTime, If: firstInstance}
)

func lapse(to State) Rule          { return Rule{Act: Lapse, By: Court, To: to, When: Late} }
func firstInstance(m *Matter) bool { return m.Count(Appeal) == 0 }

// mayCure keeps a run of empty cures from putting off judgment for ever.
func mayCure(m *Matter) bool { return m.Finding() != nil || m.Count(DisputeCure) < maxRounds }

// Table is the procedure. In each row the first rule for the role waited for is its usual step.
var Table = []Row{
	{State: Complained, Waits: Respondent, Period: mandate.PeriodAppearance, Rules: []Rule{
		{Act: Place, By: Respondent, To: Placed}, {Act: Place, By: Court, To: Placed, When: Late},
	}},
	{State: Placed, Waits: Respondent, Period: mandate.PeriodAccount, Rules: []Rule{
		{Act: Acknowledge, By: Respondent, To: Acknowledged}, fileLate,
	}},
	{State: Acknowledged, Waits: Respondent, Period: mandate.PeriodAccount, Shares: true, Rules: []Rule{
		{Act: Account, By: Respondent, To: Accounted}, cure, fileLate,
	}},
	{State: Accounted, Waits: Claimant, Period: mandate.PeriodLapse, Rules: []Rule{
		{Act: File, By: Claimant, To: Filed}, {Act: AcceptCure, By: Claimant, To: Cured}, cure, lapse(Withdrawn),
	}},
	{State: Filed, Waits: Respondent, Rules: []Rule{{Act: Serve, By: Court, To: Served, When: OnDelivery}}},
	{State: Served, Waits: Respondent, Period: mandate.PeriodAppearance, Shares: true, Rules: []Rule{
		{Act: Appear, By: Respondent, To: Appeared}, defaults,
	}},
	{State: Appeared, Waits: Respondent, Period: mandate.PeriodDefence, Rules: []Rule{
		{Act: Defend, By: Respondent, To: Defended}, defaults,
	}},
	{State: Defaulted, Waits: Respondent, Period: mandate.PeriodAppeal, Rules: []Rule{
		{Act: SetAside, By: Respondent, To: Defended, When: InTime}, lapse(Ready),
	}},
	{State: Defended, Waits: Claimant, Period: mandate.PeriodReply, Rules: []Rule{{Act: Reply, By: Claimant, To: Ready}, lapse(Ready)}},
	{State: Ready, Waits: Judge, Rules: []Rule{
		{Act: Decide, By: Judge, To: asJudged},
		{Act: Decide, By: Court, To: asJudged, If: (*Matter).Proved},
		{Act: Ask, By: Judge, To: nextAsked, If: func(m *Matter) bool { return m.Count(Ask) < maxRounds }},
		cure,
	}},
	{State: AskedRespondent, Waits: Respondent, Period: mandate.PeriodReply, Rules: []Rule{
		{Act: Answer, By: Respondent, To: nextAsked}, lapse(nextAsked),
	}},
	{State: AskedClaimant, Waits: Claimant, Period: mandate.PeriodReply, Rules: []Rule{{Act: Answer, By: Claimant, To: Ready}, lapse(Ready)}},
	{State: Declared, Period: mandate.PeriodAppeal, Rules: []Rule{cure, appeal}},
	{State: Ordered, Waits: Respondent, Period: mandate.PeriodAppeal, Rules: []Rule{
		{Act: AcknowledgeOrder, By: Respondent, To: Curing}, cure, appeal,
	}},
	{State: Curing, Period: mandate.PeriodAppeal, Shares: true, Rules: []Rule{cure, appeal}},
	{State: Cleared, Period: mandate.PeriodAppeal, Rules: []Rule{
		{Act: Appeal, By: Claimant, To: Challenged, When: InTime, If: firstInstance}, lapse(Closed),
	}},
	{State: Appealed, Waits: Claimant, Period: mandate.PeriodReply, Rules: []Rule{{Act: Respond, By: Claimant, To: Ready}, lapse(Ready)}},
	{State: Challenged, Waits: Respondent, Period: mandate.PeriodReply, Rules: []Rule{{Act: Respond, By: Respondent, To: Ready}, lapse(Ready)}},
	{State: CureReported, Waits: Claimant, Period: mandate.PeriodCureDispute, Calendar: true, Rules: []Rule{
		{Act: AcceptCure, By: Claimant, To: Cured}, {Act: DisputeCure, By: Claimant, To: asBefore, When: InTime}, lapse(Cured),
	}},

	{State: HandedOver, Waits: Respondent, Period: mandate.PeriodLapse, Calendar: true, Rules: []Rule{
		{Act: Deliver, By: Respondent, To: Delivered}, {Act: Dispute, By: Respondent, To: Disputed}, lapse(Closed),
	}},
	{State: Proposed, Waits: Respondent, Period: mandate.PeriodDefence, Rules: []Rule{
		{Act: Dispute, By: Respondent, To: Disputed}, {Act: Confirm, By: Respondent, To: Agreed}, lapse(Agreed),
	}},
	{State: Noticed, Waits: Respondent, Period: mandate.PeriodLapse, Rules: []Rule{{Act: Note, By: Respondent, To: Closed}, lapse(Closed)}},
}

// everywhere holds in every state that is not final. An operator cannot end
// what another's agent has brought until there is a finding.
var everywhere = []Rule{
	{Act: Withdraw, By: Claimant, To: Withdrawn, If: func(m *Matter) bool { return m.Judgment() == nil }},
	{Act: Dismiss, By: Operator, To: Dismissed, If: func(m *Matter) bool {
		return m.Kind == KindComplaint || m.Kind == KindHandoff || m.Finding() != nil
	}},
	{Act: Dismiss, By: Administrator, To: Dismissed},
}

// first is the state in which a kind of matter opens, or "" for no such kind.
func (k Kind) first() State {
	switch k {
	case KindComplaint:
		return Complained
	case KindClaim, KindCharge:
		return Filed
	case KindHandoff:
		return HandedOver
	case KindCompletion, KindQuote:
		return Proposed
	case KindNotice:
		return Noticed
	}
	return ""
}

// Row returns the state's row, which is zero for a final state.
func (s State) Row() Row {
	if i := slices.IndexFunc(Table, func(r Row) bool { return r.State == s }); i >= 0 {
		return Table[i]
	}
	return Row{}
}

// FinalStates returns the states in which nothing more can happen.
func FinalStates() []State {
	return []State{Cured, Dismissed, Withdrawn, Delivered, Agreed, Disputed, Closed}
}

// Final reports whether nothing more can happen.
func (s State) Final() bool { return slices.Contains(FinalStates(), s) }
