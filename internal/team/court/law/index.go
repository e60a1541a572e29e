package law

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/record"
)

const (
	indexHeading = "bailiff law index\n"
	indexVersion = 1
)

type index struct {
	Version     int  `json:"version"`
	Instruments Book `json:"instruments"`
}

// Listing returns the book without its texts.
func (b Book) Listing() Book {
	listed := slices.Clone(b)
	for i := range listed {
		listed[i].Text = ""
	}
	return listed
}

// Index returns the listing as a signed note: a heading, and one line of JSON.
func (b Book) Index(signers ...note.Signer) ([]byte, error) {
	line, err := json.Marshal(index{indexVersion, b.Listing()})
	if err != nil {
		return nil, err
	}
	return note.Sign(&note.Note{Text: indexHeading + string(line) + "\n"}, signers...)
}

// OpenIndex reads what Index wrote, if one of the Court's keys signed it.
func OpenIndex(signed []byte, courtKeys ...string) (Book, error) {
	var verifiers []note.Verifier
	for _, key := range courtKeys {
		verifier, err := note.NewVerifier(key)
		if err != nil {
			return nil, err
		}
		verifiers = append(verifiers, verifier)
	}
	opened, err := note.Open(signed, note.VerifierList(verifiers...))
	if _, other := errors.AsType[*note.UnverifiedNoteError](err); other {
		err = record.ErrUnknownKey
	}
	if err != nil {
		return nil, fmt.Errorf("the law's index is not signed by the Court: %w", err)
	}
	var read index
	line, ok := strings.CutPrefix(opened.Text, indexHeading)
	if err := json.Unmarshal([]byte(line), &read); read.Version > indexVersion {
		return nil, &record.NewerError{What: "the law's index", Version: read.Version}
	} else if err != nil || !ok {
		return nil, fmt.Errorf("the Court signed %.40q, which is not the law's index", opened.Text)
	}
	return read.Instruments.sorted(), nil
}
