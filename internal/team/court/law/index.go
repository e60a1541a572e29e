package law

import (
	"encoding/json"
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
func (b Book) Index(signer note.Signer) ([]byte, error) {
	line, err := json.Marshal(index{indexVersion, b.Listing()})
	if err != nil {
		return nil, err
	}
	return note.Sign(&note.Note{Text: indexHeading + string(line) + "\n"}, signer)
}

// OpenIndex reads what Index wrote, if the Court's key signed it.
func OpenIndex(signed []byte, courtKey string) (Book, error) {
	verifier, err := note.NewVerifier(courtKey)
	if err != nil {
		return nil, err
	}
	opened, err := note.Open(signed, note.VerifierList(verifier))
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
