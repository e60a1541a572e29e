package weakened

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// rewritten finds a test that differs only in values that it expects, though nothing that it tests has changed.
func (b *bodies) rewritten() (entry.Weakening, bool) {
	if !asManyCalls(b.old.tokens, b.new.tokens) {
		return entry.Weakening{}, false
	}
	before, after := linesBetween(b.old, b.new), linesBetween(b.new, b.old)
	if len(before) == 0 || len(before) != len(after) || b.old.name != b.new.name {
		return entry.Weakening{}, false
	}
	var was, now []token
	for n := range before {
		differing, ok := differingLiterals(before[n], after[n])
		if !ok {
			return entry.Weakening{}, false
		}
		switch b.roleOfValues(after[n], differing) {
		case valueInput:
			return entry.Weakening{}, false
		case valueExpected:
			if was == nil {
				was, now = before[n], after[n]
			}
		default:
		}
	}
	if was == nil || b.supportChanged() || b.new.name != "" && spelling(b.new.file.rest.old.tokens) != spelling(b.new.file.rest.new.tokens) {
		return entry.Weakening{}, false
	}
	w := b.change(entry.ValueRewritten, was, now)
	if b.codeChanged() {
		w.Doubt = entry.DoubtCode
	}
	return w, true
}

// asManyCalls reports whether two pieces of code have as many brackets, which they do if only their values differ. It is quick.
func asManyCalls(a, b []token) bool { return count(a, "(") == count(b, "(") }

// reworded finds any other change to what a test asserts. That is ordinary work, unless it is all that made the test pass.
func (b *bodies) reworded() (entry.Weakening, bool) {
	if len(b.lost) == 0 || len(b.gained) == 0 || b.old.name == "" || b.codeChanged() || b.supportChanged() {
		return entry.Weakening{}, false
	}
	was, now := b.lost[0], b.gained[0]
	w := b.change(entry.ValueRewritten, was.tokens, now.tokens)
	w.Doubt = entry.DoubtRestated
	return w, spelling(was.withoutMessage()) != spelling(now.withoutMessage())
}

// linesBetween returns the lines that t has and other has not.
func linesBetween(t, other *test) [][]token {
	return without(allLines(t.tokens), allLines(other.tokens), spelling)
}

// differingLiterals returns the tokens of the later line that differ, if the lines differ only in their values.
func differingLiterals(was, now []token) (differing []token, ok bool) {
	skeleton := func(line []token) string { return spelling(slices.DeleteFunc(slices.Clone(line), partOfValue)) }
	// Most lines match token for token, and that is much quicker to see.
	alike := func(a, b token) bool { return a.text == b.text || partOfValue(a) && partOfValue(b) }
	if !slices.EqualFunc(was, now, alike) && skeleton(was) != skeleton(now) {
		return nil, false
	}
	if len(was) == len(now) {
		for i := range was {
			if respelled(was[i]) != respelled(now[i]) {
				differing = append(differing, now[i])
			}
		}
		return differing, true
	}
	// A list grew or shrank, or a sign or a "not" came or went. The first token that differs stands for that.
	same := 0
	for same < min(len(was), len(now)-1) && was[same].text == now[same].text {
		same++
	}
	return now[same : same+1], true
}

func partOfValue(t token) bool {
	words := &known().Assertion
	return t.literal() || words.Constants.Has(strings.ToLower(t.text)) || words.Opposites.Has(t.text) || t.is("-") || t.is(",") || t.is(".")
}

// respelled drops from a literal what a formatter may change: escapes, separators, and the indentation of a long string.
func respelled(t token) string {
	switch {
	case t.kind == number:
		return strings.ToLower(strings.ReplaceAll(t.text, "_", ""))
	case strings.Contains(t.text, "\n"):
		return strings.Join(strings.Fields(t.text), " ")
	}
	return strings.ReplaceAll(t.text, `\`, "")
}

// What a value is to its test.
const (
	valueInput = iota
	valueExpected
	valueMessage
)

func (b *bodies) roleOfValues(line, values []token) int {
	if len(values) == 0 {
		return valueMessage
	}
	at := slices.IndexFunc(b.after, func(a assertion) bool { return a.covers(b.new, line[0].start) })
	if at < 0 {
		return b.roleOutsideAssertions(line, values)
	}
	a := b.after[at]
	checked := a.withoutMessage()
	if values[0].start > checked[len(checked)-1].start {
		return valueMessage
	}
	sides := 0
	for _, part := range a.parts() {
		inPart := slices.ContainsFunc(values, func(v token) bool { return v.start >= part[0].start && v.start <= part[len(part)-1].start })
		if inPart {
			sides++
		}
		// What is handed to a call is its input, unless the other side is no plain value either.
		if inPart && isCall(part) && slices.ContainsFunc(a.parts(), func(other []token) bool { return other[0].literal() }) {
			return valueInput
		}
	}
	flipped := values[0].kind == word && known().Assertion.Opposites.Has(values[0].text)
	if sides > 1 || !flipped && (sides == 0 || len(a.parts()) == 1) {
		return valueInput
	}
	return valueExpected
}

func isCall(part []token) bool {
	return part[0].kind == word && slices.ContainsFunc(part, func(t token) bool { return t.is("(") })
}

// roleOutsideAssertions knows an expected value by the name before it, or as the last of a table's row.
func (b *bodies) roleOutsideAssertions(line, values []token) int {
	name := ""
	for _, t := range line {
		if t.start == values[0].start {
			break
		}
		if t.kind == word && (name == "" || !known().Assertion.Expected.match(name)) {
			name = strings.ToLower(t.text)
		}
	}
	if known().Assertion.Expected.match(name) {
		return valueExpected
	}
	last := len(line) - 1
	for last > 0 && line[last].kind == punctuation {
		last--
	}
	if len(values) == 1 && line[last].start == values[0].start && isRow(line) && b.new.file.language.Tables.in(b.new.tokens) {
		return valueExpected
	}
	return valueInput
}

// isRow reports whether the tokens are one bracketed item of a list, with several values.
func isRow(tokens []token) bool {
	opens := tokens[0].is("{") || tokens[0].is("(") || tokens[0].is("[") || annotates(tokens, 0)
	last := tokens[len(tokens)-1]
	commas := slices.ContainsFunc(tokens[:len(tokens)-1], func(t token) bool { return t.is(",") })
	return opens && commas && last.depth == tokens[0].depth && (last.is(",") || last.closes())
}

// caseRemoved finds a table-driven test that lost whole rows, and nothing else.
func (b *bodies) caseRemoved() (entry.Weakening, bool) {
	before, after := b.old.tokens, b.new.tokens
	tables := b.new.file.language.Tables.all(before)
	if len(tables) == 0 || b.old.name == "" || len(after) >= len(before) {
		return entry.Weakening{}, false
	}
	oldLines, newLines := allLines(before), allLines(after)
	same := 0
	for same < len(newLines) && spelling(oldLines[same]) == spelling(newLines[same]) {
		same++
	}
	if len(linesBetween(b.new, b.old)) > 0 || same >= len(oldLines) {
		return entry.Weakening{}, false
	}
	// Rows begin alike, so the one that is gone may begin above the first line that differs.
	start := slices.IndexFunc(before, func(t token) bool { return t.start == oldLines[same][0].start })
	if same > 0 && len(oldLines[same-1]) == 1 && oldLines[same-1][0].is("{") {
		start--
	}
	row := before[start:rowEnd(before, start)]
	lost := slices.Concat(linesBetween(b.old, b.new)...)
	inTable := start < tables[len(tables)-1] || start < b.old.body
	if annotates(row, 0) {
		inTable = b.new.file.language.Tables.in(row)
	}
	repeated := strings.Contains(spelling(after), spelling(row))
	if !isRow(row) || !inTable || repeated || len(before)-len(after) < len(row)-1 || b.wentWithCode(lost) {
		return entry.Weakening{}, false
	}
	w := b.change(entry.CaseRemoved, row, nil)
	if b.codeShrank() || b.touchedInCode(b.old.file, lost) {
		w.Doubt = entry.DoubtCode
	}
	if len(b.new.file.added) > 0 || b.grew(b.new.file) {
		w.Doubt = entry.DoubtReplaced
	}
	return w, true
}

// rowEnd returns the index after the row that begins at i, and its comma.
func rowEnd(tokens []token, i int) int {
	end := lineEnd(tokens, i)
	for end < len(tokens) && (tokens[end].depth > tokens[i].depth || tokens[end-1].depth > tokens[i].depth) {
		end = lineEnd(tokens, end)
	}
	return end
}
