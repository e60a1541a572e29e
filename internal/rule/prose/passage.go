// Package prose reads the running text of instruction files.
//
// It takes Markdown apart into passages, sentences and paths, for the hook and for `rules suggest` alike.
// [Rules] compiles the few shapes of sentence that are plain enough to apply without being asked.
// The hook links this package, so it uses no regular expressions and no Markdown library.
package prose

import (
	"iter"
	"strings"
	"unicode"

	"bailiff/internal/rule"
)

// Form is what sort of passage it is.
type Form uint8

// The forms of passage.
const (
	Paragraph Form = iota
	Item
	Heading
	Row  // of a table
	Code // the lines between two fences
)

// A Passage is some lines that belong together, before they are taken apart, which most never need to be.
type Passage struct {
	Form     Form
	Text     string // as written
	Line     int
	Language string // of code

	// depth says what stands under what. Headings are below zero, and the rest goes by indentation.
	depth  int
	orders bool // it has the words for one of the shapes
}

// titleDepth is the depth of a heading with one mark.
const titleDepth = -10

// Passages yields each passage of a Markdown file, with all that it stands under, from the outermost heading
// to the paragraph or item that introduces it. That list is only good until the next passage. Comments are left out.
func Passages(text string) iter.Seq2[Passage, []Passage] {
	return func(yield func(Passage, []Passage) bool) {
		r := passageReader{text: text, yield: yield}
		for l := range rule.Lines(text) {
			if r.stopped {
				return
			}
			r.read(l)
			r.end = l.End
		}
		r.flush()
	}
}

// A passageReader gathers lines into passages.
type passageReader struct {
	text    string
	yield   func(Passage, []Passage) bool
	stopped bool // the caller wants no more

	over       []Passage
	now        Passage // it has no line between passages
	start, end int     // of now, in text
	hidden     bool    // it is in an HTML comment
}

func (r *passageReader) read(l rule.Line) {
	if l.Fenced {
		r.readCode(l)
		return
	}
	bare := strings.TrimLeft(l.Text, " \t>\ufeff\u00a0")
	indent := len(l.Text) - len(bare)
	marker := bare
	if space := strings.IndexAny(bare, " \t\u00a0"); space >= 0 {
		marker = bare[:space]
	}
	r.hidden = r.hidden || strings.HasPrefix(bare, "<!--")
	switch {
	case r.hidden || bare == "" || strings.HasPrefix(bare, "[!"):
		r.flush()
		r.hidden = r.hidden && !strings.Contains(bare, "-->")
	case len(marker) >= 3 && strings.Trim(bare, "=- ") == "":
		r.underline(l)
	case bare[0] == '#':
		r.open(l, Heading, titleDepth+min(len(bare)-len(strings.TrimLeft(bare, "#")), 6)-1)
	case bare[0] == '|':
		r.open(l, Row, 2*indent+1)
	case rule.IsBullet(marker):
		r.open(l, Item, 2*indent+1)
	case r.now.Line == 0 || r.now.Form > Item,
		r.now.Form == Paragraph && (bare[0] == '*' || bare[0] > unicode.MaxASCII): // it starts in bold, or with a sign
		r.open(l, Paragraph, 2*indent)
	}
}

func (r *passageReader) readCode(l rule.Line) {
	if !l.Edge {
		return
	}
	closes := r.now.Form == Code && (l.Info == "" || !strings.HasSuffix(strings.TrimSpace(l.Text), l.Info))
	r.flush()
	if !closes && !r.hidden {
		r.now, r.start = Passage{Form: Code, Line: l.Number + 1, Language: l.Info}, l.End
	}
}

// underline makes a heading of the one line above it, or else only ends a passage.
func (r *passageReader) underline(l rule.Line) {
	if r.now.Form == Paragraph && r.now.Line == l.Number-1 {
		r.now.Form, r.now.depth = Heading, titleDepth+strings.Count(l.Text[:1], "-")
	}
	r.flush()
}

func (r *passageReader) open(l rule.Line, form Form, depth int) {
	r.flush()
	r.now, r.start = Passage{Form: form, Line: l.Number, depth: depth}, r.end
}

// flush ends the current passage, and yields it.
func (r *passageReader) flush() {
	now := r.now
	r.now = Passage{}
	if now.Line == 0 || r.stopped {
		return
	}
	now.Text = r.text[r.start:max(r.start, r.end)]
	// Code belongs to whatever came just before it.
	for now.Form != Code && len(r.over) > 0 && r.over[len(r.over)-1].depth >= now.depth {
		r.over = r.over[:len(r.over)-1]
	}
	introduces := now.Form != Code && now.Form != Row
	now.orders = introduces && orders(now.Text)
	r.stopped = !r.yield(now, r.over)
	if introduces {
		r.over = append(r.over, now)
	}
}
