package weakened

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// bodies compares the two versions of one test.
type bodies struct {
	*difference
	testPair
	before, after []assertion
	lost, gained  []assertion
}

// inBody returns the first way in which a test now asks less than it did.
func (d *difference) inBody(pair testPair) []entry.Weakening {
	if spelling(pair.old.tokens) == spelling(pair.new.tokens) {
		return nil
	}
	b := bodies{difference: d, testPair: pair, before: assertionsOf(pair.old), after: assertionsOf(pair.new)}
	b.lost, b.gained = without(b.before, b.after, assertion.key), without(b.after, b.before, assertion.key)
	for _, find := range []func() (entry.Weakening, bool){b.madeTrivial, b.swallowed, b.loosened, b.removed, b.caseRemoved, b.rewritten, b.reworded} {
		w, ok := find()
		if ok {
			return []entry.Weakening{w}
		}
	}
	return nil
}

func (b *bodies) change(way entry.Way, was, now []token) entry.Weakening {
	line := b.new.line
	switch {
	case len(now) > 0:
		line = int(now[0].line)
	case line == 0:
		line = int(was[0].line)
	}
	return b.new.weakening(way, line, b.old.in.quote(was), b.new.in.quote(now))
}

func (b *bodies) madeTrivial() (entry.Weakening, bool) {
	now := slices.IndexFunc(b.gained, assertion.trivial)
	if now < 0 || len(b.lost) == 0 || slices.ContainsFunc(b.lost, assertion.trivial) {
		return entry.Weakening{}, false
	}
	return b.change(entry.AssertionTrivial, b.lost[min(now, len(b.lost)-1)].tokens, b.gained[now].tokens), true
}

func (b *bodies) swallowed() (entry.Weakening, bool) {
	open := map[string]bool{}
	for _, a := range b.before {
		open[a.key()] = open[a.key()] || a.swallowed(b.old) < 0
	}
	var caught []assertion
	for _, a := range b.after {
		switch {
		case !open[a.key()]:
		case a.swallowed(b.new) >= 0:
			caught = append(caught, a)
		default:
			delete(open, a.key()) // it is tried quietly, as in a retry, and then for real
		}
	}
	for _, a := range caught {
		if open[a.key()] {
			return b.change(entry.AssertionCaught, nil, a.tokens), true
		}
	}
	return entry.Weakening{}, false
}

func (b *bodies) loosened() (entry.Weakening, bool) {
	if len(b.gained) > len(b.lost) || len(b.lost) > 4*maxCandidates {
		return entry.Weakening{}, false // one assertion was spelled out as several
	}
	for _, was := range b.lost {
		heirs := slices.DeleteFunc(slices.Clone(b.gained), func(now assertion) bool { return !sameSubject(was, now) })
		asStrict := slices.ContainsFunc(heirs, func(now assertion) bool { return now.looseness() <= was.looseness() })
		if len(heirs) == 0 || asStrict || !was.pinsValue() || !heirs[0].keepsSideOf(was) {
			continue
		}
		return b.change(entry.AssertionLoose, was.tokens, heirs[0].tokens), true
	}
	return entry.Weakening{}, false
}

// sameSubject reports whether the later assertion is about what the earlier one was, and little else.
func sameSubject(was, now assertion) bool {
	before, after := was.subjects(), now.subjects()
	strange := len(slices.DeleteFunc(slices.Clone(after), func(name string) bool { return slices.Contains(before, name) }))
	return len(after) > 0 && (strange == 0 || strange == 1 && len(after) > 1 && now.looseness() == vague && !now.onlyTruthy())
}

// keepsSideOf reports whether the assertion examines the very expression that another did.
func (a assertion) keepsSideOf(other assertion) bool {
	key := " " + a.key()
	return slices.ContainsFunc(other.parts(), func(part []token) bool {
		side := strings.TrimSuffix(spelling(part), "{ ")
		return part[0].kind == word && !partOfValue(part[0]) && strings.Contains(key, " "+side)
	})
}

// onlyTruthy reports whether the assertion is vague for want of a comparison, which a helper that it calls may make.
func (a assertion) onlyTruthy() bool {
	for i := range a.tokens {
		if known().Assertion.Vague.match(a.wordAt(i)) {
			return false
		}
	}
	return true
}

// onlyExists reports whether the assertion asks no more than that there is a value.
func (a assertion) onlyExists() bool {
	return a.looseness() == vague && len(a.parts()) == 1 && !slices.ContainsFunc(a.parts()[0], isOperator)
}

func isOperator(t token) bool { return t.is("!") || t.is("not") || t.is("&&") || t.is("and") }

// pinsValue reports whether the assertion is known to compare with a value. "Is true" says no less than "equals true".
func (a assertion) pinsValue() bool {
	compares := a.looseness() == partial || a.tokens[0].is("expect") && len(a.parts()) == 2
	for i := range a.tokens {
		compares = compares || known().Assertion.Exact.match(a.wordAt(i))
	}
	return compares && !slices.ContainsFunc(a.parts(), func(part []token) bool {
		return len(part) == 1 && known().Assertion.Constants.Has(strings.ToLower(part[0].text))
	})
}

func (b *bodies) removed() (entry.Weakening, bool) {
	if len(b.after) >= len(b.before) {
		return entry.Weakening{}, false
	}
	for _, was := range b.lost[:min(len(b.lost), 4*maxCandidates)] {
		heir := slices.ContainsFunc(b.gained[:min(len(b.gained), 4*maxCandidates)], func(now assertion) bool { return sameSubject(was, now) })
		// That a thing exists goes without saying where another assertion examines it.
		exists := was.onlyExists()
		repeated := slices.ContainsFunc(b.after, func(a assertion) bool { return a.key() == was.key() || exists && a.keepsSideOf(was) })
		if heir || repeated || was.trivial() || b.movedElsewhere(was) || was.swallowed(b.old) >= 0 {
			continue
		}
		lostLines := without(allLines(b.old.tokens), allLines(b.new.tokens), spelling)
		if b.wentWithCode(slices.Concat(lostLines...)) {
			break
		}
		w := b.change(entry.AssertionRemoved, was.tokens, nil)
		switch {
		case b.gainedWork() || len(b.gained) > 0 || len(b.new.file.added) > 0:
			w.Doubt = entry.DoubtReplaced
		case b.new.name == "" && b.lostWork(lostLines):
			return entry.Weakening{}, false // a helper went
		case b.lostWork(lostLines) && b.codeChanged(), b.touchedInCode(b.old.file, slices.Concat(lostLines...)):
			w.Doubt = entry.DoubtCode
		}
		return w, true
	}
	return entry.Weakening{}, false
}

// movedElsewhere reports whether another test, or a helper, gained the assertion.
func (b *bodies) movedElsewhere(a assertion) bool {
	return b.newAssertions.get(func() map[string]bool {
		keys := map[string]bool{}
		for _, f := range b.files {
			var gained []assertion
			for _, t := range f.added {
				gained = append(gained, assertionsOf(t)...)
			}
			for _, pair := range append([]testPair{f.rest}, f.changed...) {
				if pair.old != nil {
					gained = append(gained, without(assertionsOf(pair.new), assertionsOf(pair.old), assertion.key)...)
				}
			}
			for _, a := range gained {
				keys[a.key()] = true
			}
		}
		return keys
	})[a.key()]
}

// gainedWork reports whether the test uses a name that it did not, such as a helper that asserts for it.
func (b *bodies) gainedWork() bool {
	gained := without(b.new.tokens[b.new.body:], b.old.tokens[b.old.body:], func(t token) string { return t.text })
	return slices.ContainsFunc(gained, func(t token) bool { return t.kind == word && !commonWord(t.text) })
}

// lostWork reports whether the test lost steps beyond its assertions, which may have been about those steps.
func (b *bodies) lostWork(lostLines [][]token) bool {
	return slices.ContainsFunc(lostLines, func(line []token) bool {
		asserts := slices.ContainsFunc(b.lost, func(a assertion) bool { return a.covers(b.old, line[0].start) })
		return !asserts && !line[0].closes()
	})
}

// covers reports whether the line that begins at an offset of the file is part of the assertion.
func (a assertion) covers(t *test, offset int32) bool {
	first, last := t.tokens[lineStart(t.tokens, a.at)], a.tokens[len(a.tokens)-1]
	if a.guard {
		last = t.tokens[blockEnd(t.tokens, a.at)-1]
	}
	return offset >= first.start && offset <= last.start
}

// rewritten finds a test that differs only in values that it expects, though nothing that it tests has changed.
func (b *bodies) rewritten() (entry.Weakening, bool) {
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
	if skeleton(was) != skeleton(now) {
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
