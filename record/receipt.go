package record

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/tlog"
)

// Leaf is one entry of a register: who lodged the hash of what, and when.
type Leaf struct {
	Version int       `json:"version"`
	Agent   string    `json:"agent"`
	Kind    string    `json:"kind"`
	Ref     string    `json:"ref"`
	SHA256  Hash      `json:"sha256"`
	Time    time.Time `json:"time"` // the register's clock, to the millisecond
}

// LeafCheckpoint is the kind of a leaf whose hash is that of a chain's signed checkpoint.
const LeafCheckpoint = "meter"

// MaxName is the longest agent, kind or ref, in bytes.
const MaxName = 512

// ValidName reports whether s can be a leaf's agent, kind or ref: printable
// ASCII with no space, quote or backslash, so that JSON never escapes it.
func ValidName(s string) bool {
	return s != "" && len(s) <= MaxName &&
		!strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' })
}

// Bytes returns the leaf as the register hashes it. Its names must be valid.
func (l Leaf) Bytes() []byte {
	buf := make([]byte, 0, 160+len(l.Agent)+len(l.Kind)+len(l.Ref))
	buf = strconv.AppendInt(append(buf, `{"version":`...), int64(l.Version), 10)
	buf = append(append(buf, `,"agent":"`...), l.Agent...)
	buf = append(append(buf, `","kind":"`...), l.Kind...)
	buf = append(append(buf, `","ref":"`...), l.Ref...)
	buf = append(append(buf, `","sha256":"`...), l.SHA256.String()...)
	buf = l.Time.UTC().AppendFormat(append(buf, `","time":"`...), TimeFormat)
	return append(buf, `"}`...)
}

// Receipt proves that a leaf is in a register.
type Receipt struct {
	Leaf       Leaf             `json:"leaf"`
	Index      int64            `json:"index"`
	Proof      tlog.RecordProof `json:"proof"`
	Checkpoint string           `json:"checkpoint"` // the register's, signed
}

// Verify checks the receipt against the keys of the registers that the caller
// trusts, and returns the register's checkpoint.
func (r Receipt) Verify(courtKeys ...string) (Checkpoint, error) {
	if r.Leaf.Version > Version {
		return Checkpoint{}, &NewerError{"the receipt", r.Leaf.Version}
	}
	if !ValidName(r.Leaf.Agent) || !ValidName(r.Leaf.Kind) || !ValidName(r.Leaf.Ref) {
		return Checkpoint{}, fmt.Errorf("the receipt's agent, kind or ref is not a valid name")
	}
	c, err := OpenCheckpoint(r.Checkpoint, courtKeys...)
	if err == nil {
		err = c.Includes(r.Index, r.Leaf.Bytes(), r.Proof)
	}
	if err != nil {
		return Checkpoint{}, fmt.Errorf("the receipt for %s: %w", r.Leaf.Ref, err)
	}
	return c, nil
}
