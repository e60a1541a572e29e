// Package record is Bailiff's evidence format: hash-chained lines, signed
// checkpoints over them, receipts from a register, and bundles that carry a
// proof to someone else. docs/reference/record.md is the specification.
//
// Start with [Append] to write a chain, [Verify] to check one against its
// checkpoints, and [Bundle.Verify] to check single lines offline. What this
// package writes stays readable by every later release.
package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// Version is the format version of chains, leaves and bundles.
const Version = 1

// MaxLine is the longest line, in bytes, that a chain may hold.
const MaxLine = 1 << 20

// NewerError reports something written by a later release.
type NewerError struct {
	What    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has format version %d, which is newer than this Bailiff reads: update Bailiff", e.What, e.Version)
}

// Hash is a SHA-256 value. As text it is lower-case hex.
type Hash [sha256.Size]byte

// Sum returns the hash of data.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

// ParseHash reads the form that String writes.
func ParseHash(text string) (Hash, error) {
	var h Hash
	return h, h.UnmarshalText([]byte(text))
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) == 2*len(h) && !bytes.ContainsAny(text, "ABCDEF") {
		if _, err := hex.Decode(h[:], text); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%.80q is not 64 lower-case hex digits", text)
}

// TimeFormat is how a line spells its time, which is always in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

// Line is one entry of a chain:
//
//	{"seq":2,"prev":"9f86…0a08","time":"2027-01-02T09:30:00.000Z","kind":"call","body":{…}}
type Line struct {
	Seq  int64           `json:"seq"`  // its line number, from 1
	Prev Hash            `json:"prev"` // the hash of the line before; zero on the first
	Time time.Time       `json:"time"` // for people; order comes from Seq
	Kind string          `json:"kind"` // lower-case letters, digits and hyphens
	Body json.RawMessage `json:"body"` // one JSON object
}

// AppendTo appends the line's one spelling, without a newline, to buf.
func (l Line) AppendTo(buf []byte) []byte {
	buf = strconv.AppendInt(append(buf, `{"seq":`...), l.Seq, 10)
	buf = hex.AppendEncode(append(buf, `,"prev":"`...), l.Prev[:])
	buf = l.Time.UTC().AppendFormat(append(buf, `","time":"`...), TimeFormat)
	buf = append(append(buf, `","kind":"`...), l.Kind...)
	buf = append(append(buf, `","body":`...), l.Body...)
	return append(buf, '}')
}

var errNotLine = errors.New("not a record line")

// Parse reads what AppendTo wrote, and no other spelling. The Body shares
// raw's memory, and is not looked into.
func Parse(raw []byte) (Line, error) {
	rest, ok := bytes.CutPrefix(raw, []byte(`{"seq":`))
	field := func(until string) (value []byte) {
		if ok {
			value, rest, ok = bytes.Cut(rest, []byte(until))
		}
		return value
	}
	seq, prev, when, kind := field(`,"prev":"`), field(`","time":"`), field(`","kind":"`), field(`","body":`)
	if !ok || len(seq) == 0 || seq[0] < '1' || len(when) != len(TimeFormat) || when[19] != '.' || !validKind(kind) ||
		!bytes.HasPrefix(rest, []byte("{")) || !bytes.HasSuffix(rest, []byte("}}")) {
		return Line{}, errNotLine
	}
	l := Line{Kind: string(kind), Body: rest[:len(rest)-1]}
	var err error
	if l.Seq, err = strconv.ParseInt(string(seq), 10, 64); err != nil {
		return Line{}, errNotLine
	}
	if l.Prev.UnmarshalText(prev) != nil || l.Time.UnmarshalText(when) != nil || when[len(when)-1] != 'Z' {
		return Line{}, errNotLine
	}
	return l, nil
}

// KindOf returns raw's kind without reading the rest, or nil.
func KindOf(raw []byte) []byte {
	_, rest, _ := bytes.Cut(raw, []byte(`,"kind":"`))
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	return kind
}

func validKind(kind []byte) bool {
	for _, c := range kind {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return len(kind) > 0
}
