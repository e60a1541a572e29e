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
		if kindOf(a.wordAt(i)) == vague {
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
		compares = compares || kindOf(a.wordAt(i)) == exact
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
