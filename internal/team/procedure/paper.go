package procedure

import (
	"encoding/json"
	"slices"

	"bailiff/record"
)

// Paper is whatever is filed with a step. Each act uses a few of its fields.
type Paper struct {
	// Writer says what wrote it: "rule", "person", "agent:SESSION", "anthropic:MODEL" and so on.
	Writer    string     `json:"writer"`
	Basis     string     `json:"basis,omitempty"` // what the writer was shown, and any gap in it
	Text      string     `json:"text,omitempty"`
	Lines     []int64    `json:"lines,omitempty"`
	Quotes    []string   `json:"quotes,omitempty"`
	Pleas     []Plea     `json:"pleas,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	Judgment  *Judgment  `json:"judgment,omitempty"`
	Facts     []string   `json:"facts,omitempty"` // of a claim or a charge
	Amount    string     `json:"amount,omitempty"`
	Filing    *Filing    `json:"filing,omitempty"`

	Law []Quotation `json:"law,omitempty"`
	// Evidence proves every chain line that the paper cites.
	Evidence *record.Bundle `json:"evidence,omitempty"`
}

// The writers that are not models.
const (
	ByRule   = "rule"
	ByPerson = "person"
)

// Bytes is the paper as it is hashed.
func (p *Paper) Bytes() []byte {
	data, _ := json.Marshal(p) // every field is plain data
	return data
}

// Hash is what the register holds of the paper.
func (p *Paper) Hash() record.Hash { return record.Sum(p.Bytes()) }

// Cited returns the chain lines that the paper itself cites, in order.
func (p *Paper) Cited() []int64 {
	lines := slices.Clone(p.Lines)
	for _, plea := range p.Pleas {
		lines = append(lines, plea.Lines...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Plea answers one numbered particular or fact.
type Plea struct {
	N      int      `json:"n"`
	Plea   string   `json:"plea"`
	Text   string   `json:"text,omitempty"`
	Lines  []int64  `json:"lines,omitempty"`
	Quotes []string `json:"quotes,omitempty"`
}

// The pleas.
const (
	Admit       = "admit"
	Deny        = "deny"
	NoKnowledge = "no-knowledge"
	NoContest   = "no-contest" // the agent was told at the time, and the record holds no dispute
)

// Question is one of the judge's.
type Question struct {
	To   Role   `json:"to"`
	Text string `json:"text"`
}

// Both addresses a question to each party.
const Both Role = "both"

// Judgment decides a matter. It has no field in which anything could be asked
// of the operator: a cure is the respondent's, and a sum is named, never owed.
type Judgment struct {
	Upheld   []int    `json:"upheld"`  // the particulars found proved; none clears the respondent
	Finding  string   `json:"finding"` // one or two sentences, for later mandates
	Clauses  []string `json:"clauses,omitempty"`
	Cure     string   `json:"cure,omitempty"`
	CureFrom Role     `json:"cure_from,omitempty"` // only ever the respondent
	Sum      string   `json:"sum,omitempty"`       // as the record spells it
}

// Filing is what a claimant puts before the Court. The paper's evidence proves its lines.
type Filing struct {
	Complaint string `json:"complaint"`
	Account   *Paper `json:"account,omitempty"`
	Mandate   string `json:"mandate"`
	Reading   string `json:"reading,omitempty"` // the one that the complaint names
}

// Quotation is a provision of the law, with the exact text that it comes from.
type Quotation struct {
	Instrument string      `json:"instrument"`
	Version    int         `json:"version"`
	Section    string      `json:"section"`
	SHA256     record.Hash `json:"sha256"`
	Text       string      `json:"text"`
}
