package record

import (
	"bufio"
	"bytes"
	"encoding/json"

	"golang.org/x/mod/sumdb/tlog"
)

// KindPrune is the kind of a line that may stand for all the lines before it.
// Once it is sealed they can be deleted, and the chain still verifies and grows.
const KindPrune = "prune"

// Tombstone is the part of a prune line's body that verification needs.
type Tombstone struct {
	Edge []tlog.Hash `json:"edge"` // Tree.Edge of the lines before it
}

// origin returns the head and tree that the first line in r builds on.
func origin(r *bufio.Reader) (Head, *Tree) {
	start, _ := r.Peek(256)
	if string(KindOf(start)) != KindPrune {
		return Head{}, new(Tree)
	}
	start, _ = r.Peek(MaxLine + 1)
	raw, _, _ := bytes.Cut(start, []byte("\n"))
	var body Tombstone
	if line, err := Parse(raw); err == nil && json.Unmarshal(line.Body, &body) == nil {
		if tree, err := Resume(line.Seq-1, body.Edge); err == nil {
			return Head{Seq: line.Seq - 1, Hash: line.Prev}, tree
		}
	}
	return Head{}, new(Tree)
}
