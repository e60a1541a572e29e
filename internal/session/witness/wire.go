package witness

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Patience is how long a caller that no agent is waiting for gives the Clerk.
const Patience = 30 * time.Second

// Request is one question to the Clerk, sent as a line of JSON. Exactly one field is set.
type Request struct {
	Attest  *Subject        `json:"attest,omitempty"`
	Keep    *Offer          `json:"keep,omitempty"`
	Sign    json.RawMessage `json:"sign,omitempty"`    // a courtapi.Step
	Record  string          `json:"record,omitempty"`  // of the session with this ref
	Records *string         `json:"records,omitempty"` // of the sessions whose ref or id starts so
	Status  bool            `json:"status,omitempty"`
}

// Subject is a session whose machinery is to be inspected.
type Subject struct {
	Session string `json:"session"`
	Profile string `json:"profile,omitempty"` // the folder of its launcher's settings
}

// Offer is a chain's checkpoint, proved from the size that the caller believes the Clerk holds.
type Offer struct {
	Sealed record.Sealed  `json:"sealed"`
	Old    int64          `json:"old"`
	Proof  tlog.TreeProof `json:"proof,omitempty"`
}

// Reply answers a Request.
type Reply struct {
	Error       *Error       `json:"error,omitempty"`
	Attestation *Attestation `json:"attestation,omitempty"`
	Signature   []byte       `json:"signature,omitempty"`
	Records     []Record     `json:"records,omitempty"`
	Status      *Status      `json:"status,omitempty"`
}

// The codes of an Error.
const (
	CodeRefused    = "refused"
	CodeUnreadable = "unreadable"    // the Clerk needs read access first
	CodeSize       = "size-mismatch" // prove the checkpoint again, from Error.Size
	CodeConflict   = "conflict"
	CodeFailed     = "failed" // worth trying later
)

// Error is the Clerk's own refusal or failure.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Size    int64  `json:"size,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Coded returns the *Error in err, if it has the given code.
func Coded(err error, code string) (*Error, bool) {
	e, ok := errors.AsType[*Error](err)
	return e, ok && e.Code == code
}

// ErrSilent reports a Clerk that is not running, or did not answer in time.
var ErrSilent = errors.New("the Clerk did not answer")

// Attestation is what the Clerk saw for itself. It is a stored format, whose hash goes on the register.
type Attestation struct {
	Version  int                    `json:"version"`
	Session  string                 `json:"session,omitempty"`
	Time     time.Time              `json:"time"`
	Release  string                 `json:"release"`
	Programs map[string]record.Hash `json:"programs"`
	Settings string                 `json:"settings,omitempty"` // the file that holds the hooks
	Hooks    int                    `json:"hooks"`
	Faults   []string               `json:"faults,omitempty"`
	// Unreadable says that one of the faults is only a file that the Clerk may not read.
	Unreadable bool `json:"unreadable,omitempty"`
}

// Bytes is the attestation as it is hashed.
func (a *Attestation) Bytes() []byte {
	data, _ := json.Marshal(a) // every field is plain data
	return data
}

// String says in one line what the Clerk saw.
func (a *Attestation) String() string {
	if len(a.Faults) > 0 {
		return strings.Join(a.Faults, "; ")
	}
	if a.Hooks == 0 {
		return "the programs of release " + a.Release + "; this launcher runs no hooks"
	}
	return "the programs of release " + a.Release + ", and all " + plain.Count(a.Hooks, "hook") + " in " + a.Settings
}

// Record is all that the Clerk keeps of a session.
type Record struct {
	Version     int           `json:"version"`
	Session     string        `json:"session"`
	Attestation *Attestation  `json:"attestation,omitempty"` // the first with no fault
	Refusal     *Attestation  `json:"refusal,omitempty"`     // the first with one
	Mandate     record.Hash   `json:"mandate,omitzero"`      // the only one that it signs for the session
	Sealed      record.Sealed `json:"sealed,omitzero"`
	Kept        time.Time     `json:"kept,omitzero"`
}

// Status is how the machinery stands now, and when it was out of order.
type Status struct {
	Release string   `json:"release"`
	Copies  string   `json:"copies"` // the folder that holds sound copies of the programs
	Faults  []string `json:"faults"`
	History []Change `json:"history"`
}

// Change is a moment at which the Clerk's view of the machinery changed. With no faults, all was in order again.
type Change struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Faults  []string  `json:"faults,omitempty"`
}

// Ask puts one request to the Clerk. The error is ErrSilent or an *Error.
func (c *Clerk) Ask(r Request, deadline time.Time) (reply Reply, err error) {
	question, err := json.Marshal(r)
	if err == nil {
		err = c.exchange(append(question, '\n'), deadline, &reply)
	}
	if err != nil {
		return Reply{}, fmt.Errorf("%w: %w", ErrSilent, err)
	} else if reply.Error != nil {
		return Reply{}, reply.Error
	}
	return reply, nil
}

// Attest has the Clerk inspect a session's machinery. A launcher that saves its
// settings as a new file drops the Clerk's access to them, so that is given back first if need be.
func (c *Clerk) Attest(id home.SessionID, profile string, deadline time.Time) (*Attestation, error) {
	r := Request{Attest: &Subject{id.String(), profile}}
	reply, err := c.Ask(r, deadline)
	if a := reply.Attestation; a != nil && a.Unreadable {
		// If this fails, the second answer names the file.
		_ = c.Grant(deadline, c.Inspected(launcher.Profile{Launcher: launcher.Name(id.Launcher), Dir: profile})...)
		reply, err = c.Ask(r, deadline)
	}
	if err == nil && reply.Attestation == nil {
		err = ErrSilent
	}
	return reply.Attestation, err
}

// Look has the Clerk inspect every profile that it watches.
func (c *Clerk) Look() (*Status, error) {
	reply, err := c.Ask(Request{Status: true}, time.Now().Add(Patience))
	if err == nil && reply.Status == nil {
		err = ErrSilent
	}
	return reply.Status, err
}
