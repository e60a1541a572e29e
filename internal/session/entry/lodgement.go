package entry

import (
	"bytes"
	"encoding/json"

	"bailiff/record"
)

// Lodgement asks for a document's hash to be put on the register.
type Lodgement struct {
	By     string      `json:"by,omitempty"` // a local agent's name; empty for the session's own
	Kind   string      `json:"kind"`
	Ref    string      `json:"ref,omitempty"` // what follows the session's ref, such as ":report"
	SHA256 record.Hash `json:"sha256"`
}

// Clerk is the local name of the agent that acts for the operator.
const Clerk = "clerk"

// The kinds of leaf on the register. A chain's checkpoint is record.LeafCheckpoint.
const (
	LeafOrder      = "order"   // a mandate that the Clerk issued
	LeafMandate    = "mandate" // a self-issued mandate, or a helper's
	LeafAcceptance = "acceptance"
	LeafDelivery   = "delivery" // a report
	LeafOutput     = "output"   // a transcript
	LeafNotice     = "notice"
	LeafMessage    = "message"
)

// Lodges is embedded in a body whose line puts something on the register. The
// background lodges whatever it finds under this key, on any line.
type Lodges struct {
	Lodge []Lodgement `json:"lodge,omitempty"`
}

// Lodgements returns what the line lodges.
func (l Lodges) Lodgements() []Lodgement { return l.Lodge }

// Lodge returns the Lodges for one document lodged by the session's own agent.
func Lodge(kind, ref string, document record.Hash) Lodges {
	return Lodges{[]Lodgement{{Kind: kind, Ref: ref, SHA256: document}}}
}

// LodgedBy returns what a line of any kind lodges.
func LodgedBy(line record.Line) []Lodgement {
	var body Lodges
	if bytes.Contains(line.Body, []byte(`"lodge":[`)) && json.Unmarshal(line.Body, &body) == nil {
		return body.Lodge
	}
	return nil
}
