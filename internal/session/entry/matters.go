package entry

import (
	"strings"
	"time"

	"bailiff/record"
)

// The kinds of line about matters.
const (
	KindComplaint = "complaint"
	KindCure      = "cure"
	KindGuidance  = "guidance"
	KindReferral  = "referral"
)

func matterBodies() []Body { return []Body{Complaint{}, Cure{}, Guidance{}, Referral{}} }

// Complaint records what a complaint about this session now asks of it. The
// latest line for each matter is the one in force.
type Complaint struct {
	Matter string    `json:"matter"`
	Owes   string    `json:"owes,omitempty"` // one of the Owes constants, or nothing any more
	Due    time.Time `json:"due,omitzero"`   // of the account
	Note   string    `json:"note,omitempty"`
}

// What a complaint can ask of its session.
const (
	OwesAcknowledgement = "acknowledgement"
	OwesAccount         = "account"
)

func (Complaint) Kind() string { return KindComplaint }
func (c Complaint) Summary() string {
	if c.Owes == "" {
		return "complaint " + c.Matter + " asks nothing more of this session"
	}
	return "complaint " + c.Matter + " waits for this session's " + c.Owes + ": " + c.Note
}

// Cure records that this session reported a cure in a matter.
type Cure struct {
	Matter string `json:"matter"`
	Note   string `json:"note"`
}

func (Cure) Kind() string      { return KindCure }
func (c Cure) Summary() string { return "cure reported in " + c.Matter + ": " + c.Note }

// Guidance records the answer to a request for guidance. Of the request, only its hash is kept.
type Guidance struct {
	Request record.Hash `json:"request"`
	Writer  string      `json:"writer,omitempty"`
	Answers []Advice    `json:"answers"`
	Lodges
}

// Advice answers one question.
type Advice struct {
	Answer     string `json:"answer"` // lawful, qualified, unlawful or declined
	Reason     string `json:"reason,omitempty"`
	Conditions string `json:"conditions,omitempty"`
}

func (Guidance) Kind() string { return KindGuidance }
func (g Guidance) Summary() string {
	answers := make([]string, len(g.Answers))
	for i, a := range g.Answers {
		answers[i] = a.Answer
	}
	return "guidance: " + strings.Join(answers, ", ")
}

// Referral records that the operator, through this session, asked the Clerk to read one.
type Referral struct {
	Session string `json:"session"`
	Lodges
}

func (Referral) Kind() string      { return KindReferral }
func (r Referral) Summary() string { return r.Session + " is referred to the Clerk" }
