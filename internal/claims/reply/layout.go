package reply

import (
	"cmp"
	"slices"
	"strings"
)

// Limits on the work done for one reply, far above real use.
const (
	maxText     = 256 << 10
	maxLine     = 4 << 10
	maxSentence = 120 // tokens
)

// frame is what a heading, a lead-in or a label makes of what stands under it.
type frame uint8

const (
	plainly   frame = iota
	passing         // "These pass:", over a list of checks
	described       // a history, a draft or an example: it may not be the agent's own result
	intended        // a plan, criteria or a list of what was not done: it asserts nothing
)

// statement is a sentence, a list item or a table's row. Its tokens last only until the next line is read.
type statement struct {
	tokens
	quote string
	frame frame
	lead  role // the roles of the words in the heading or lead-in over a list item or row
	item  bool
}

// layout follows a reply's Markdown from line to line.
type layout struct {
	each          func(statement)
	fence         string
	section, list heading
	header        []tokens // the cells of the first row of the table that is open
	buffer        tokens
}

type heading struct {
	frame frame
	roles role
}

// statements gives each statement of text to each, in order. Code blocks, quotations and questions hold none.
func statements(text string, each func(statement)) {
	if len(text) > maxText {
		text = text[:maxText/2] + "\n" + text[len(text)-maxText/2:]
	}
	l := layout{each: each}
	for line := range strings.Lines(text) {
		l.line(strings.TrimSpace(line[:min(len(line), maxLine)]))
	}
}

func (l *layout) line(line string) {
	row := strings.HasPrefix(line, "|")
	if !row {
		l.header = nil
	}
	if l.fenced(line) || line == "" || line[0] == '>' {
		return
	}
	text, item := listItem(strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(line, "|"), "|")))
	titles := strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	if !item && !row {
		l.list = heading{}
	}
	l.buffer = english().tag(tokenize(l.buffer[:0], text))
	s := statement{tokens: l.buffer, quote: text, item: item || row, lead: l.list.roles | l.section.roles}
	s.frame = l.frameOf(s)
	if row {
		l.row(s)
		return
	}
	last := headingOf(l.sentences(s))
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && len(s.tokens) < 6
	switch {
	case titles:
		l.section = last
	case (s.last().says(":") || bold) && (!s.item || last.frame == intended):
		l.list = last
	}
}

// frameOf returns the frame of a line. A heading can take the force out of a list, but never out of prose or a ticked item.
func (l *layout) frameOf(s statement) frame {
	f := max(l.section.frame, l.list.frame)
	switch {
	case strings.HasPrefix(s.quote, "[ ]"), s.at(0).is(cross):
		return intended
	case f == intended && s.has(tick), f == passing && !s.item:
		return plainly
	case f == intended && (!s.item || s.has(now)):
		return described
	}
	return f
}

// fenced reports whether the line is part of a code block.
func (l *layout) fenced(line string) bool {
	switch {
	case l.fence != "" && strings.HasPrefix(line, l.fence) && strings.Trim(line, "`~") == "":
		l.fence = ""
		return true
	case l.fence == "" && (strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") || strings.HasPrefix(line, "~~~")):
		l.fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	}
	return l.fence != ""
}

func listItem(line string) (text string, ok bool) {
	marker, text, _ := strings.Cut(line, " ")
	digits := strings.TrimRight(marker, ".)")
	numbered := digits != marker && digits != "" && strings.Trim(digits, "0123456789") == ""
	if numbered || slices.Contains([]string{"-", "*", "+", "•"}, marker) {
		return strings.TrimSpace(strings.Replace(text, "[x]", "✓", 1)), true
	}
	return line, false
}

// headingOf reads a heading, a lead-in or a label.
func headingOf(ts tokens) (h heading) {
	ts = ts.after(turn)
	for _, t := range ts {
		h.roles |= t.roles
	}
	switch {
	case ts.at(0).says("why"):
	case h.roles&(prospect|negation|modal|condition) != 0 || ts.at(0).says("to"):
		h.frame = intended
	case h.roles&(recital|hearsay|earlier) != 0:
		h.frame = described
	case h.roles&(passed|well) != 0 && len(ts) < 12:
		h.frame = passing
	}
	return h
}

// sentences gives each sentence of a line to l.each, and returns the last.
func (l *layout) sentences(line statement) (last tokens) {
	depth, start := 0, 0
	for i, t := range line.tokens {
		depth = nesting(depth, t)
		abbreviates := line.at(i-1).says("vs", "e.g", "i.e", "incl", "excl", "cf", "approx", "resp")
		ends := t.kind == mark && t.says(".", "!", "?") && depth == 0 && !abbreviates
		if !ends && i < len(line.tokens)-1 && i-start < maxSentence {
			continue
		}
		s, end := line, cmp.Or(line.at(i+1).at, len(line.quote))
		s.tokens, s.quote = line.tokens[start:i+1], line.quote[line.at(start).at:end]
		if ends {
			s.tokens = s.tokens[:len(s.tokens)-1]
		}
		if !t.says("?") {
			l.each(s)
		}
		last, start = s.tokens, i+1
	}
	return last
}

// nesting returns how deep in brackets the text is after t.
func nesting(depth int, t token) int {
	switch {
	case t.says("("):
		return depth + 1
	case t.says(")"):
		return max(0, depth-1)
	}
	return depth
}
