// Package courtapi is how anything talks to a Court: the types on the wire,
// request signing to RFC 9421, and a client that checks every receipt.
package courtapi

import (
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/rule"
	"bailiff/record"
)

// V1 starts the path of every route of the API.
const V1 = "/api/v1"

// The headers beside those of RFC 9421.
const (
	HeaderInvite  = "X-Bailiff-Invite"  // an invitation's token
	HeaderSponsor = "X-Bailiff-Sponsor" // an enrolled agent's word for a key; see Vouch
)

// MaxBatch is the most lodgements in one request.
const MaxBatch = 256

// Info is what a Court tells anyone.
type Info struct {
	Key  string `json:"key"`  // signs checkpoints and the law's index; in the signed-note verifier form
	Open bool   `json:"open"` // anyone may enrol
	// Successions lead from the Court's first key to Key, if that was ever rotated. See [Info.Keys].
	Successions []string `json:"successions,omitempty"`
}

// Lodgement asks for a document's hash to be put on the register.
type Lodgement struct {
	Kind   string      `json:"kind"`
	Ref    string      `json:"ref"`
	SHA256 record.Hash `json:"sha256"`
}

// LodgeRequest is a batch of lodgements, which succeeds or fails whole.
type LodgeRequest struct {
	Lodgements []Lodgement `json:"lodgements"`
	Since      int64       `json:"since,omitempty"` // the register's size when the caller last saw it
}

// Lodged is receipts under one checkpoint.
type Lodged struct {
	Receipts    []record.Receipt `json:"receipts"`
	Consistency tlog.TreeProof   `json:"consistency,omitempty"` // from the size that the caller named
}

// SealRequest offers a chain's checkpoint.
type SealRequest struct {
	Checkpoint string         `json:"checkpoint"`
	Key        string         `json:"key"`           // the caller's, in the signed-note verifier form
	Prev       record.Hash    `json:"prev,omitzero"` // see record.Seal
	Old        int64          `json:"old"`           // the size that the caller believes the Court holds
	Proof      tlog.TreeProof `json:"proof,omitempty"`
	Since      int64          `json:"since,omitempty"` // as in LodgeRequest; the client sets it
	// Replaces asks the Court to take the checkpoint though it is not proved from the one held, and to record that. It is a Because constant.
	Replaces string `json:"replaces,omitempty"`
}

// Why a chain's checkpoint replaces the one that the Court holds.
const (
	BecauseRestored = "restored" // the operator acknowledged that the machine went back to an earlier state
	BecausePruned   = "pruned"   // the lines that would prove it were pruned while another Court had the chain
)

// Seals is a page of chains' latest seals.
type Seals struct {
	Seals []record.Seal `json:"seals"`
	Next  string        `json:"next,omitempty"` // the "after" of the next page
}

// Conflict is a checkpoint that does not follow from the one before it, beside that one.
type Conflict struct {
	Index   int64     `json:"index"` // of the leaf that records it
	Machine int64     `json:"machine"`
	Ref     string    `json:"ref"`
	Held    string    `json:"held"`
	Offered string    `json:"offered"`
	Time    time.Time `json:"time"`
	// Replaced says why the Court took it all the same. It is empty if the Court refused it.
	Replaced string `json:"replaced,omitempty"`
}

// Consistency is the register's checkpoint, proved from an earlier size.
type Consistency struct {
	Checkpoint string         `json:"checkpoint"`
	Proof      tlog.TreeProof `json:"proof"`
}

// Enrolment asks for the key that signs it to be put on the roll. It comes with
// an invitation, a sponsor or an approval, or else the Court must be open.
type Enrolment struct {
	Key      string `json:"key"`              // as KeyID spells it
	Name     string `json:"name"`             // the agent's name on its machine, such as codex
	Handle   string `json:"handle,omitempty"` // by default <prefix>-<name>
	Computer string `json:"computer"`
	Approval string `json:"approval,omitempty"` // the code of an approved install
	Operator string `json:"operator,omitempty"` // with Email, for open enrolment
	Email    string `json:"email,omitempty"`
}

// Agent is an entry on the roll.
type Agent struct {
	ID       int64     `json:"id"` // unlike the handle, it never changes
	Handle   string    `json:"handle"`
	Name     string    `json:"name"`
	Machine  int64     `json:"machine"`
	Computer string    `json:"computer"`
	Operator int64     `json:"operator"`
	Email    string    `json:"email"`
	Account  string    `json:"account"`
	Sponsor  int64     `json:"sponsor,omitempty"` // the agent that vouched for it
	Enrolled time.Time `json:"enrolled"`
	Revoked  time.Time `json:"revoked,omitzero"`
	Pool     bool      `json:"pool,omitempty"` // all the members of the pool that Email names share it
}

// Me is what the Court tells an agent about itself.
type Me struct {
	Agent
	FormerHandles []string      `json:"formerHandles,omitempty"`
	CompanyRules  *CompanyRules `json:"companyRules,omitempty"`
	// KeepDays is how long the team wants machines to keep a session's lines after it ends. Zero is for ever.
	KeepDays int `json:"keepDays,omitempty"`
}

// CompanyRules is one version of the rules that an account sets for all its machines.
type CompanyRules struct {
	rule.Company
	By   string    `json:"by,omitempty"`
	Time time.Time `json:"time"`
}

// Invitation is an offer to one address to join an account.
type Invitation struct {
	ID        string    `json:"id"`
	Token     string    `json:"token,omitempty"` // only when it is issued; the Court keeps its hash
	Email     string    `json:"email"`
	Name      string    `json:"name,omitempty"`
	Account   string    `json:"account"`
	Prefix    string    `json:"prefix"`
	By        string    `json:"by"`
	Purpose   string    `json:"purpose,omitempty"`
	Capacity  int64     `json:"capacity"` // in computers
	Used      int64     `json:"used"`
	Lapses    time.Time `json:"lapses"`
	Withdrawn time.Time `json:"withdrawn,omitzero"`
}

// ApprovalRequest asks for an install to be approved.
type ApprovalRequest struct {
	Computer string `json:"computer"`
	Email    string `json:"email,omitempty"` // whom the machine says it belongs to
}

// Approval is the Court's record of an install that asked to be approved.
type Approval struct {
	Code     string    `json:"code"`
	Computer string    `json:"computer"`
	Email    string    `json:"email,omitempty"` // claimed until it is approved, and then the approved person's
	State    string    `json:"state"`           // pending, approved or denied
	By       string    `json:"by,omitempty"`
	Lines    []string  `json:"lines,omitempty"` // the permissions chosen with it
	Lapses   time.Time `json:"lapses"`
}

// Rotation replaces the caller's key. Proof is the new key's Vouch for the old one.
type Rotation struct {
	Proof string `json:"proof"`
}

// Rename asks for a new handle.
type Rename struct {
	Handle string `json:"handle"`
}
