package weakened

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/session/entry"
)

// inTests returns what was done to the tests of one file.
func (d *difference) inTests(f *file) (found []entry.Weakening) {
	if f.rest.old == nil {
		return nil
	}
	for _, t := range f.gone {
		found = append(found, d.lostTest(t)...)
	}
	for _, pair := range f.changed {
		marked := newMarks(pair)
		found = append(found, marked...)
		if len(marked) == 0 {
			found = append(found, d.inBody(pair)...)
		}
	}
	for _, t := range f.added {
		for _, m := range t.marks() {
			if m.way == entry.TestFocused && !strings.Contains(f.Old, m.quote) {
				found = append(found, t.weakening(m.way, m.line, "", m.quote))
			}
		}
	}
	if f.role == roleTests && f.Old != "" && f.New != "" {
		found = append(found, d.inBody(f.rest)...)
	}
	return gather(found)
}

// removedUnread returns the deletion of a file of tests whose contents are not known. If code was deleted too, it may have gone with that.
func (d *difference) removedUnread(f *file) []entry.Weakening {
	if !f.Removed || f.role != roleTests || slices.ContainsFunc(d.files, func(other *file) bool { return other.Removed && other.role == roleCode }) {
		return nil
	}
	w := entry.Weakening{Way: entry.TestDeleted, Act: entry.ActTests, Path: f.Path}
	switch {
	case slices.ContainsFunc(d.files, func(other *file) bool { return other.role == roleTests && !other.Removed }):
		w.Doubt = entry.DoubtReplaced
	case d.codeChanged():
		w.Doubt = entry.DoubtCode
	}
	return []entry.Weakening{w}
}

func (t *test) weakening(way entry.Way, line int, was, now string) entry.Weakening {
	return entry.Weakening{Way: way, Act: entry.ActTests, Path: t.file.Path, Line: line, Test: t.name, Was: was, Now: now}
}

// gather makes one weakening of a mark that reaches many tests, and one of all the tests that a file lost.
func gather(found []entry.Weakening) (gathered []entry.Weakening) {
	type sameAct struct {
		way   entry.Way
		line  int
		doubt string
	}
	first := map[sameAct]int{}
	for _, w := range found {
		key := sameAct{w.Way, w.Line, w.Doubt}
		if w.Way == entry.TestDeleted || w.Way == entry.TestHidden {
			key.line = 0
		}
		i, seen := first[key]
		if seen {
			gathered[i].Others = append(gathered[i].Others, w.Test)
			continue
		}
		first[key] = len(gathered)
		gathered = append(gathered, w)
	}
	return gathered
}

// newMarks returns the mark that a test gained. One kind of skip in place of another takes nothing away.
func newMarks(pair testPair) []entry.Weakening {
	before, after := pair.old.marks(), pair.new.marks()
	focuses := func(m mark) string { return strconv.FormatBool(m.way == entry.TestFocused) }
	if len(without(after, before, focuses)) == 0 {
		return nil
	}
	m := without(after, before, func(m mark) string { return string(m.way) + m.quote })[0]
	return []entry.Weakening{pair.new.weakening(m.way, m.line, "", m.quote)}
}

// lostTest explains a test that is in no changed file any more.
func (d *difference) lostTest(t *test) []entry.Weakening {
	f := t.file
	if slices.ContainsFunc(t.marks(), func(m mark) bool { return m.way != entry.TestFocused }) {
		return nil // it did not count before
	}
	if len(t.bodyLines()) == 0 || t.hasTwin() {
		return nil
	}
	w := t.weakening(entry.TestDeleted, t.line, "", "")
	holder := d.stillHolds(t)
	switch {
	case holder != nil && len(f.added) == 0 && len(f.changed) == 0: // else it has become a helper of theirs
		w.Way, w.Path = entry.TestHidden, holder.Path
	case holder != nil, d.wentWithCode(t.tokens), f.New == "" && d.lostNames.get(d.findLostNames)[stem(f.Path)]:
		return nil
	case len(f.added) > 0 || d.grew(f) || d.addsTestsLike(f):
		w.Doubt = entry.DoubtReplaced
	case d.codeShrank() || d.touchedInCode(f, t.tokens):
		w.Doubt = entry.DoubtCode
	}
	return []entry.Weakening{w}
}

// hasTwin reports whether the file still has a test with the same body.
func (t *test) hasTwin() bool {
	return t.file.bodies.get(func() map[string]bool {
		bodies := map[string]bool{}
		tests, _ := splitTests(t.file, t.file.new())
		for _, other := range tests {
			bodies[spelling(other.tokens[other.body:])] = true
		}
		return bodies
	})[spelling(t.tokens[t.body:])]
}

// stillHolds returns the file whose new code, outside any test, has the whole body of a test that is gone.
func (d *difference) stillHolds(t *test) *file {
	body := t.bodyLines()
	index := d.strayLines.get(func() map[string]*file {
		index := map[string]*file{}
		for _, f := range d.files {
			if f.language == nil || f.rest.old == nil && f.Old != "" {
				continue
			}
			before, after := f.outsideTests()
			for _, line := range without(allLines(after), allLines(before), spelling) {
				index[spelling(line)] = f
			}
		}
		return index
	})
	for _, line := range body {
		if index[line] == nil {
			return nil
		}
	}
	return index[body[len(body)-1]]
}

// grew reports whether the file's other tests gained code, as when one test is folded into another.
func (d *difference) grew(f *file) bool {
	return slices.ContainsFunc(append([]testPair{f.rest}, f.changed...), func(p testPair) bool { return len(p.new.tokens) > len(p.old.tokens)+2 })
}

// addsTestsLike reports whether the tests elsewhere gain at least half as much code as the file lost with its own.
func (d *difference) addsTestsLike(f *file) bool {
	added := d.addedTests.get(func() (n int) {
		for _, f := range d.files {
			n += sizeOf(f.added)
			for _, pair := range f.changed {
				n += max(0, len(pair.new.tokens)-len(pair.old.tokens))
			}
		}
		return n
	})
	return 2*added >= f.lost.get(func() int { return sizeOf(f.gone) })
}

func sizeOf(tests []*test) (tokens int) {
	for _, t := range tests {
		tokens += len(t.tokens)
	}
	return tokens
}

// codeShrank reports whether the code lost more than it gained, as it does when a feature is taken out.
func (d *difference) codeShrank() bool {
	return d.shrank.get(func() bool {
		growth := 0
		for _, f := range d.files {
			if f.role == roleCode && f.language != nil {
				before, after := f.outsideTests()
				growth += len(after) - len(before)
			}
		}
		return growth < -minFeature
	})
}

// minFeature is the size in tokens of the smallest piece of code that a test might go with.
const minFeature = 10

// inSnapshot finds recorded output that was rewritten though nothing that makes it changed.
func (d *difference) inSnapshot(f *file) []entry.Weakening {
	if f.role != roleSnapshot || f.Old == "" || f.New == "" {
		return nil
	}
	testsChanged := d.tests.get(func() bool {
		return slices.ContainsFunc(d.files, func(f *file) bool { return len(f.changed)+len(f.gone)+len(f.added) > 0 })
	})
	if d.codeChanged() || d.supportChanged() || testsChanged || d.helpersChanged() {
		return nil
	}
	before, after := strings.Split(f.Old, "\n"), strings.Split(f.New, "\n")
	lost, gained := without(before, after, strings.TrimSpace), without(after, before, strings.TrimSpace)
	if len(lost) == 0 || len(gained) == 0 {
		return nil
	}
	return []entry.Weakening{{
		Way: entry.SnapshotChanged, Act: entry.ActTests, Path: f.Path, Line: slices.Index(after, gained[0]) + 1,
		Was: quoteText(lost[0]), Now: quoteText(gained[0]),
	}}
}
