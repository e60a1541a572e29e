// Package law is the Court's instruments: short texts with numbered sections,
// each with versions and the date from which each version is in force.
//
// An instrument is Markdown. Its first line is "# " and its title, and each
// section is a paragraph that starts with its number, such as "2.1. ".
package law

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Instrument is one version of one text.
type Instrument struct {
	ID      string      `json:"id"`
	Version int         `json:"version"`
	Title   string      `json:"title"`
	From    time.Time   `json:"from,omitzero"` // zero for a text in force since the Court began
	SHA256  record.Hash `json:"sha256"`
	Text    string      `json:"text,omitempty"`
}

func newInstrument(id string, version int, from time.Time, text string) Instrument {
	title, _, _ := strings.Cut(text, "\n")
	return Instrument{id, version, strings.TrimPrefix(title, "# "), from, record.Sum([]byte(text)), text}
}

// Section returns the words of a numbered section, with any sections within it.
func (i Instrument) Section(number string) (string, bool) {
	var found []string
	for paragraph := range strings.SplitSeq(i.Text, "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if strings.HasPrefix(paragraph, strings.TrimSuffix(number, ".")+".") {
			found = append(found, paragraph)
		}
	}
	return strings.Join(found, "\n\n"), len(found) > 0
}

// Book is every version of every instrument, ordered by id and then version.
type Book []Instrument

func (b Book) sorted() Book {
	slices.SortStableFunc(b, func(x, y Instrument) int { return cmp.Or(cmp.Compare(x.ID, y.ID), x.Version-y.Version) })
	return slices.CompactFunc(b, func(x, y Instrument) bool { return x.ID == y.ID && x.Version == y.Version })
}

// InForce returns the version of each instrument that bound at a time.
func (b Book) InForce(at time.Time) Book {
	current := Book{}
	for _, i := range b {
		if i.From.After(at) {
			continue
		}
		if last := len(current) - 1; last >= 0 && current[last].ID == i.ID {
			current = current[:last]
		}
		current = append(current, i)
	}
	return current
}

// At returns the version of an instrument that bound at a time.
func (b Book) At(id string, at time.Time) (Instrument, error) {
	var ids []string
	for _, i := range b.InForce(at) {
		if strings.EqualFold(i.ID, id) {
			return i, nil
		}
		ids = append(ids, i.ID)
	}
	return Instrument{}, fmt.Errorf("no instrument %.80q was in force on %s; there were: %s", id, at.Format(time.DateOnly), strings.Join(ids, ", "))
}

// Quotation is a section as a pleading cites it.
type Quotation struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Version int         `json:"version"`
	SHA256  record.Hash `json:"sha256"` // of the whole instrument
	Section string      `json:"section"`
	Text    string      `json:"text"`
}

// Quote returns a section as it stood at a time.
func (b Book) Quote(id, section string, at time.Time) (Quotation, error) {
	i, err := b.At(id, at)
	if err != nil {
		return Quotation{}, err
	}
	text, ok := i.Section(section)
	if !ok {
		return Quotation{}, fmt.Errorf("%s (version %d) has no section %.40q", i.Title, i.Version, section)
	}
	return Quotation{i.ID, i.Title, i.Version, i.SHA256, section, text}, nil
}

// A file is named ID@VERSION.md, or ID@VERSION@DATE.md if it amends an earlier
// one. A released file never changes.
//
//go:embed instruments/*.md
var instruments embed.FS

// Builtin returns the instruments that come with Bailiff. The caller must not change them.
var Builtin = sync.OnceValue(func() (b Book) {
	entries, _ := instruments.ReadDir("instruments") // what is embedded can be read
	for _, entry := range entries {
		text, _ := instruments.ReadFile("instruments/" + entry.Name())
		id, rest, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".md"), "@")
		number, date, _ := strings.Cut(rest, "@")
		version, _ := strconv.Atoi(number)
		from, _ := time.Parse(time.DateOnly, date)
		b = append(b, newInstrument(id, version, from, files.Text(text)))
	}
	return b.sorted()
})
