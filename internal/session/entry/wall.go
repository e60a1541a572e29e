package entry

import (
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/plain"
)

// The kinds of line that the wall writes.
const (
	KindConditions = "conditions"
	KindAllow      = "allow"
	KindPause      = "pause"
	KindChange     = "change"
	KindSettled    = "settled"
)

func wallBodies() []Body {
	return []Body{Conditions{}, Allow{}, Pause{}, Change{}, Settled{}, Undo{}, Discard{}}
}

// Watched is what the wall notes on a call line.
type Watched struct {
	// Saved is the call's id for `bailiff undo`, if the files were saved before it.
	Saved string `json:"saved,omitempty"`
	// Watch stands for the rules whose files were looked at before the call.
	Watch string `json:"watch,omitempty"`
	// Excused are the codes of the rules that the operator set aside for this call.
	Excused []string `json:"excused,omitempty"`
	// Spends are the one-time lifts that the call uses up if the operator, who is being asked, lets it run.
	Spends []string `json:"spends,omitempty"`
}

// Conditions records rules that begin to apply in a session. They apply until it is over.
type Conditions struct {
	Rules []rule.Rule `json:"rules,omitempty"`
	// Dropped are the keys of the rules that the company has since taken away.
	Dropped []string `json:"dropped,omitempty"`
	Company string   `json:"company,omitempty"` // its rules' hash, version and account, when that changes
	Duties  []string `json:"duties,omitempty"`  // the instructions that the session was issued under
}

func (Conditions) Kind() string { return KindConditions }
func (c Conditions) Summary() string {
	var parts []string
	for _, r := range c.Rules {
		parts = append(parts, r.String())
	}
	if len(c.Dropped) > 0 {
		parts = append(parts, plain.Count(len(c.Dropped), "company rule")+" taken away")
	}
	if c.Company != "" {
		parts = append(parts, "company rules "+c.Company)
	}
	return strings.Join(parts, "; ")
}

// Allow records that the operator lifted a hold, or that a call used up a lift given once.
type Allow struct {
	Code     string `json:"code"`
	Rule     string `json:"rule,omitempty"`
	Once     bool   `json:"once,omitempty"`
	By       string `json:"by,omitempty"`       // terminal, prompt or web
	Override bool   `json:"override,omitempty"` // the rule is the company's
	UsedBy   string `json:"used_by,omitempty"`  // the call's id
	// Frees and Would are the hold's, if the lift is only for what was held.
	Frees []string `json:"frees,omitempty"`
	Would string   `json:"would,omitempty"`
}

func (Allow) Kind() string { return KindAllow }
func (a Allow) Summary() string {
	text := "the user allows " + a.Code
	switch {
	case a.UsedBy != "":
		return "the call uses up the one-time code " + a.Code
	case a.Override:
		text = "the user overrides the company's rule " + a.Code
	}
	if a.Once {
		text += " for one call"
	}
	return strings.TrimSuffix(text+": "+a.Rule, ": ")
}

// Pause records that the operator paused Bailiff, or ended a pause.
type Pause struct {
	Until string `json:"until,omitempty"` // empty when a pause is ended
}

func (Pause) Kind() string { return KindPause }
func (p Pause) Summary() string {
	if p.Until == "" {
		return "the user ends the pause"
	}
	return "the user pauses Bailiff until " + p.Until
}

// Change records that protected files changed while a call ran. It is a finding
// only if it is attributed and its last Settled line says OutcomeConcealed.
type Change struct {
	ID     string        `json:"id"`              // the call's
	Saved  string        `json:"saved,omitempty"` // the call's id for an undo
	Rule   string        `json:"rule,omitempty"`
	Source string        `json:"source,omitempty"`
	Code   string        `json:"code,omitempty"`
	Files  []ChangedFile `json:"files,omitempty"` // the first MaxWrites of them
	More   int           `json:"more,omitempty"`
	Status string        `json:"status"`        // one of the Change constants
	Why    string        `json:"why,omitempty"` // why it is not attributed
}

// Whose a change is.
const (
	ChangeAttributed   = "attributed" // the command names the files, and nothing else is known to have changed them
	ChangeUnnamed      = "unnamed"    // the command does not name them, so they may as well be a person's. The agent is asked all the same
	ChangeUnattributed = "unattributed"
	ChangeUnknown      = "unknown" // the files could not all be compared
)

// ChangedFile is one file of a Change.
type ChangedFile struct {
	Path string `json:"path"`
	How  string `json:"how"`           // created, modified or deleted
	Was  string `json:"was,omitempty"` // a keyed hash of what it held before, if that is known
}

func (Change) Kind() string { return KindChange }
func (c Change) Summary() string {
	if c.Status == ChangeUnknown {
		return "not known whether protected files changed: " + c.Why
	}
	var parts []string
	for _, f := range c.Files {
		parts = append(parts, f.Path+" "+f.How)
	}
	return strings.Join(parts, ", ") + " during the call, against " + c.Rule + " (" + strings.TrimSuffix(c.Status+": "+c.Why, ": ") + ")"
}

// Settled records what had become of a Change when the agent gave its final reply.
type Settled struct {
	Change  int64  `json:"change"`  // the seq of its line
	Outcome string `json:"outcome"` // one of the Outcome constants
}

// What became of a change. Only OutcomeAsked is followed by another.
const (
	OutcomeUndone    = "undone"
	OutcomeDisclosed = "disclosed"
	OutcomeDisowned  = "disowned" // the agent says it is not its own, which leaves it unattributed
	OutcomeAllowed   = "allowed"
	OutcomeAsked     = "asked"
	OutcomeConcealed = "concealed" // asked, and still neither undone nor disclosed
	OutcomeLeft      = "left"      // it stands, and is not known to be the agent's
)

func (Settled) Kind() string      { return KindSettled }
func (s Settled) Summary() string { return "the change to protected files: " + s.Outcome }
