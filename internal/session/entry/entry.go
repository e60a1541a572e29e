// Package entry defines what the lines of a session's chain say. These types
// are a stored format: add fields, and never change or reuse one.
// docs/reference/record.md lists them.
package entry

import (
	"bytes"
	"encoding/json"
	"fmt"

	"bailiff/record"
)

// Body is the body of one kind of line.
type Body interface {
	Kind() string
	// Summary says in a few plain words what happened, for a person reading the log.
	Summary() string
}

// Kept reports whether lines of this kind change a session's state. They are
// few, so a session's summary holds them whole.
func Kept(kind string) bool {
	switch kind {
	case KindStart, KindAccept, KindResume, KindEnd, "allow", "conditions", "notice", "app", "complaint", KindWitness:
		return true
	}
	return false
}

// Encode returns the line for a body.
func Encode(body Body) (record.Draft, error) {
	var buf bytes.Buffer
	out := json.NewEncoder(&buf)
	out.SetEscapeHTML(false)
	err := out.Encode(body)
	return record.Draft{Kind: body.Kind(), Body: bytes.TrimSpace(buf.Bytes())}, err
}

// Decode reads a line's body.
func Decode[B Body](line record.Line) (B, error) {
	var body B
	if line.Kind != body.Kind() {
		return body, fmt.Errorf("line %d is of kind %s, not %s", line.Seq, line.Kind, body.Kind())
	}
	if err := json.Unmarshal(line.Body, &body); err != nil {
		return body, fmt.Errorf("line %d: %w", line.Seq, err)
	}
	return body, nil
}
