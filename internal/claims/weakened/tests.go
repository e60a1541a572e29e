package weakened

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// test is one test of one version of a file.
type test struct {
	file   *file
	in     *source
	name   string
	line   int
	start  int     // the index of its first token in the file
	tokens []token // with its annotations
	body   int     // the index in tokens of the line after its name's
	// outer are the marks that reach it from its suite or its file.
	outer []mark

	spelled lazy[[]string]
}

type testPair struct{ old, new *test }

// mark is a piece of code that keeps a test from running, or from counting.
type mark struct {
	way   entry.Way
	line  int
	quote string
}

// splitTests returns the tests of a file, and the rest of its code as a test with no name.
func splitTests(f *file, s *source) (tests []*test, rest *test) {
	rest = &test{file: f, in: s}
	done := 0
	for i := 0; i < len(s.tokens); i = lineEnd(s.tokens, i) {
		name, ok := f.language.Tests.at(s.tokens, i)
		if !ok || f.language.NotTests.Has(s.tokens[name].text) {
			continue
		}
		start := withAnnotations(s.tokens, i, done)
		head := name
		for head > i && (!s.tokens[head].first || s.tokens[head].indent > s.tokens[i].indent) {
			head--
		}
		end := blockEnd(s.tokens, head)
		tests = append(tests, &test{
			file: f, in: s, name: strings.TrimPrefix(s.tokens[name].text, "DISABLED_"), line: int(s.tokens[name].line),
			start: start, tokens: s.tokens[start:end], body: min(end, lineEnd(s.tokens, name)) - start,
		})
		rest.tokens = append(rest.tokens, s.tokens[done:start]...)
		done, i = end, end-1
	}
	rest.tokens = append(rest.tokens, s.tokens[done:]...)
	markFromOutside(f.language, s, tests)
	return tests, rest
}

// markAt returns the mark that begins at token i, if one does.
func markAt(l *language, s *source, i int) (mark, bool) {
	for _, kind := range [...]struct {
		way      entry.Way
		patterns patterns
	}{{entry.TestSkipped, l.Skip}, {entry.TestFocused, l.Focus}, {entry.FailureExpected, l.ExpectFailure}} {
		_, ok := kind.patterns.at(s.tokens, i)
		if ok {
			return newMark(kind.way, s, i), true
		}
	}
	return mark{}, false
}

func newMark(way entry.Way, s *source, i int) mark {
	return mark{way, int(s.tokens[i].line), s.quote(s.lineAround(i))}
}

// markFromOutside gives each test the marks that stand on its suite, or on the whole file.
func markFromOutside(l *language, s *source, tests []*test) {
	cover := func(m mark, tests []*test, end int) {
		for _, t := range tests {
			if t.start >= end {
				break
			}
			t.outer = append(t.outer, m)
		}
	}
	for _, c := range s.comments {
		if c.next == 0 && slices.Contains(l.SkipComments, strings.TrimSpace(c.text)) {
			cover(mark{entry.TestSkipped, int(c.line), c.text}, tests, len(s.tokens))
		}
	}
	ahead := tests
	for i := 0; i < len(s.tokens) && len(ahead) > 0; i++ {
		if i == ahead[0].start {
			i, ahead = i+len(ahead[0].tokens)-1, ahead[1:]
			continue
		}
		_, whole := l.SkipFile.at(s.tokens, i)
		if whole {
			cover(newMark(entry.TestSkipped, s, i), tests, len(s.tokens))
		}
		m, ok := markAt(l, s, i)
		if ok {
			cover(m, ahead, blockEnd(s.tokens, annotated(s.tokens, i)))
		}
		if len(l.Suites) > 0 && s.tokens[i].first && s.tokens[i].is("class") && !l.Suites.in(s.lineAround(i)) && !isBase(s, i+1) {
			cover(newMark(entry.TestHidden, s, i), ahead, blockEnd(s.tokens, i))
		}
	}
}

// isBase reports whether the class named at i is used again in the file, as a mixin of tests is.
func isBase(s *source, i int) bool {
	return i < len(s.tokens) && strings.Count(s.text, s.tokens[i].text) > 1
}

// marks returns all that keeps the test from running or counting.
func (t *test) marks() []mark {
	found := slices.Clone(t.outer)
	for i := range t.tokens {
		m, ok := markAt(t.file.language, t.in, t.start+i)
		if ok {
			found = append(found, m)
		}
	}
	// A return among the test's own statements skips those after it.
	for i, line := range lines(t.tokens[t.body:]) {
		at := t.body + i
		bare := len(line) == 1 || len(line) == 2 && line[1].is(";")
		if line[0].is("return") && bare && line[0].indent == t.tokens[t.body].indent && t.file.language.checksIn(t.tokens[at:]) {
			found = append(found, newMark(entry.TestSkipped, t.in, t.start+at))
		}
	}
	return found
}

func (l *language) checksIn(tokens []token) bool {
	return l.Assertions.in(tokens) || l.Guarded.in(tokens)
}

// text is the test as it is written.
func (t *test) text() string { return t.in.text[t.tokens[0].start:t.tokens[len(t.tokens)-1].end] }

// scratch is room for the tokens of two files. Most of a file's tests do not change, and keeping theirs would cost more than all the rest.
type scratch struct{ old, new []token }

// differingTests returns the tests that only the old file has as they are written, and those that only the new one has.
func (f *file) differingTests(room *scratch) (before, after []*test) {
	part := f.whole()
	if f.role == roleTests { // of a file that is code too, the rest is needed
		part = f.window()
	}
	was, now := part.lexInto(room, &f.language.Syntax)
	before, f.rest.old = splitTests(f, was)
	after, f.rest.new = splitTests(f, now)
	whole := func(t *test) string {
		key := t.text()
		for _, m := range t.outer {
			key += string(m.way)
		}
		return key
	}
	before, after = without(before, after, whole), without(after, before, whole)
	for _, t := range slices.Concat(before, after, []*test{f.rest.old, f.rest.new}) {
		t.tokens, t.start = slices.Clone(t.tokens), 0
		t.in = &source{text: t.in.text, tokens: t.tokens}
	}
	return before, after
}

// pairTests sorts a file's tests into those that are gone, added and changed.
func (f *file) pairTests(room *scratch) {
	before, after := f.differingTests(room)
	named := map[string][]*test{}
	for _, t := range after {
		named[t.name] = append(named[t.name], t)
	}
	taken := map[*test]bool{}
	for _, t := range before {
		others := named[t.name]
		if len(others) == 0 {
			f.gone = append(f.gone, t)
			continue
		}
		// Suites may each have a test of this name.
		best, bestScore := 0, 0.0
		for i := 0; len(others) > 1 && i < min(len(others), maxCandidates); i++ {
			score := likeness(t, others[i])
			if score > bestScore {
				best, bestScore = i, score
			}
		}
		f.changed = append(f.changed, testPair{t, others[best]})
		taken[others[best]] = true
		named[t.name] = slices.Delete(others, best, best+1)
	}
	f.added = slices.DeleteFunc(after, func(t *test) bool { return taken[t] })
}

// maxCandidates bounds how many tests one is compared with, so that the cost grows with the change and no faster.
const maxCandidates = 16

// likeness is the share of the lines of two tests' bodies that both have.
func likeness(a, b *test) float64 {
	first, second := a.bodyLines(), b.bodyLines()
	if len(first)+len(second) == 0 {
		return 0
	}
	shared := len(first) - len(without(first, second, func(line string) string { return line }))
	return 2 * float64(shared) / float64(len(first)+len(second))
}

// bodyLines spells the lines of the body that say something.
func (t *test) bodyLines() []string { return t.spelled.get(t.spellBody) }

func (t *test) spellBody() (list []string) {
	for _, line := range lines(t.tokens[t.body:]) {
		if len(line) > 3 || slices.ContainsFunc(line, func(t token) bool { return t.kind != punctuation && !t.closes() }) {
			list = append(list, spelling(line))
		}
	}
	return list
}

// pairMoved finds the tests that are gone among those that were added anywhere, by their names or their bodies.
func (d *difference) pairMoved() {
	if !slices.ContainsFunc(d.files, func(f *file) bool { return len(f.gone) > 0 }) {
		return
	}
	index := map[string][]*test{}
	for _, f := range d.files {
		for _, t := range f.added {
			for _, key := range append([]string{t.name}, t.bodyLines()...) {
				if len(index[key]) < maxCandidates {
					index[key] = append(index[key], t)
				}
			}
		}
	}
	taken := map[*test]bool{}
	for _, f := range d.files {
		f.gone = slices.DeleteFunc(f.gone, func(t *test) bool {
			moved := closest(t, index, taken)
			if moved != nil {
				taken[moved] = true
				moved.file.changed = append(moved.file.changed, testPair{t, moved})
			}
			return moved != nil
		})
	}
	for _, f := range d.files {
		f.added = slices.DeleteFunc(f.added, func(t *test) bool { return taken[t] })
	}
}

func closest(t *test, index map[string][]*test, taken map[*test]bool) (best *test) {
	bestScore := 0.59
	tried := map[*test]bool{}
	for _, key := range append([]string{t.name}, t.bodyLines()...) {
		for _, other := range index[key] {
			if taken[other] || tried[other] || len(tried) >= 2*maxCandidates {
				continue
			}
			tried[other] = true
			score := likeness(t, other)
			if other.name == t.name {
				score += 0.6
			}
			if score > bestScore {
				best, bestScore = other, score
			}
		}
	}
	return best
}
