package weakened

import (
	"path"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
)

// role is what a file is to the checks.
type role uint8

const (
	roleCode role = iota // anything that a test's result may depend on
	roleTests
	roleSupport // helpers and fixtures of the tests
	roleSnapshot
	roleIdle
)

func roleOf(file string, l *language) role {
	k := known()
	switch {
	case k.Snapshots.matchPath(file):
		return roleSnapshot
	case k.Fixtures.matchPath(file):
		return roleSupport
	case l != nil && l.TestFiles.matchPath(file):
		return roleTests
	case k.TestFolders.matchPath(file):
		return roleSupport
	case l == nil && k.Prose.matchPath(file):
		return roleIdle
	}
	return roleCode
}

// file is a change, with as much of it read as has been needed.
type file struct {
	Change
	role     role
	language *language // nil if the file is not read as code
	old, new func() *source

	// The tests that differ. Those that are the same on both sides are left out.
	gone, added []*test
	changed     []testPair
	// rest is the code outside tests, in a file that may hold some.
	rest   testPair
	lost   lazy[int]             // the size of the tests that are gone
	bodies lazy[map[string]bool] // of the tests that it has now
}

func readChange(c Change, room *scratch) *file {
	if len(c.Old) > MaxFile || len(c.New) > MaxFile || !Reads(c.Path) {
		c.Old, c.New = "", ""
	}
	c.Old, c.New = asText(c.Old), asText(c.New)
	f := &file{Change: c, role: roleOf(c.Path, languageOf(c.Path))}
	if c.Old == "" && c.New == "" || f.role == roleSnapshot {
		return f
	}
	f.language = languageOf(c.Path)
	if f.language == nil {
		return f
	}
	f.old = sync.OnceValue(func() *source { return lex(c.Old, &f.language.Syntax) })
	f.new = sync.OnceValue(func() *source { return lex(c.New, &f.language.Syntax) })
	if f.language.finds(c.Path) && (f.role == roleTests || strings.Contains(c.Old, "test") || strings.Contains(c.New, "test")) {
		f.pairTests(room)
	}
	return f
}

// asText spares the usual file the copy that decoding makes.
func asText(contents string) string {
	if contents == "" || contents[0] < 0x80 && !strings.Contains(contents, "\r") {
		return contents
	}
	return files.Text([]byte(contents))
}

// difference is all the changes. What it knows of them as a whole is worked out when first needed.
type difference struct {
	files []*file

	code             lazy[bool]
	support          lazy[bool]
	touchedNames     lazy[map[string]bool]
	stricter         lazy[map[entry.Act]bool]
	lostNames        lazy[map[string]bool]
	newAssertions    lazy[map[string]bool]
	lostSuppressions lazy[map[string]bool]
	tests            lazy[bool]
	helpers          lazy[bool]
	shrank           lazy[bool]
	addedTests       lazy[int]
	strayLines       lazy[map[string]*file]
	checks           lazy[checkTotals]
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(work func() T) T {
	l.once.Do(func() { l.value = work() })
	return l.value
}

// codeChanged reports whether anything changed that tests might test. Comments and layout do not count.
func (d *difference) codeChanged() bool {
	return d.code.get(func() bool { return d.anyChanged(roleCode) })
}

// supportChanged reports whether the tests' helpers or fixtures changed.
func (d *difference) supportChanged() bool {
	return d.support.get(func() bool { return d.anyChanged(roleSupport) })
}

// helpersChanged reports whether a file of tests changed outside them.
func (d *difference) helpersChanged() bool {
	return d.helpers.get(func() bool { return d.anyChanged(roleTests) })
}

func (d *difference) anyChanged(r role) bool {
	for _, f := range d.files {
		if f.role != r {
			continue
		}
		if f.language == nil {
			return true
		}
		before, after := f.outsideTests()
		if spelling(before) != spelling(after) {
			return true
		}
	}
	return false
}

func (f *file) outsideTests() (before, after []token) {
	if f.rest.old != nil {
		return f.rest.old.tokens, f.rest.new.tokens
	}
	return f.old().tokens, f.new().tokens
}

// wentWithCode reports whether the tokens name something that the change takes out of the code.
func (d *difference) wentWithCode(tokens []token) bool {
	lost := d.lostNames.get(d.findLostNames)
	for _, t := range tokens {
		if t.kind != punctuation && lost[t.text] {
			return true
		}
	}
	return false
}

// touchedInCode reports whether a file's tests lost their last use of a name that stands on a changed line of the code.
// They may then have been about something that the code no longer does.
func (d *difference) touchedInCode(f *file, lost []token) bool {
	touched := d.touchedNames.get(func() map[string]bool {
		names := map[string]bool{}
		for _, f := range d.files {
			if f.role != roleCode || f.language == nil {
				continue
			}
			before, after := f.outsideTests()
			for _, t := range slices.Concat(without(allLines(before), allLines(after), spelling)...) {
				if t.kind == word && len(t.text) > 3 && !commonWord(t.text) {
					names[t.text] = true
				}
			}
		}
		return names
	})
	return slices.ContainsFunc(lost, func(t token) bool {
		return t.kind == word && touched[t.text] && (f.New == "" || !strings.Contains(f.New, t.text))
	})
}

// findLostNames returns the words and strings that the code had, and that no changed file of the code has now.
func (d *difference) findLostNames() map[string]bool {
	lost := map[string]bool{}
	var code []*file
	for _, f := range d.files {
		if f.role == roleCode && f.language != nil {
			code = append(code, f)
		}
	}
	for _, f := range code {
		before, _ := f.outsideTests()
		for _, t := range before {
			if len(t.text) > 2 && t.kind != number && !commonWord(t.text) {
				lost[t.text] = true
			}
		}
		if f.New == "" && len(before) > 0 {
			lost[stem(f.Path)] = true
		}
	}
	for _, f := range code {
		_, after := f.outsideTests()
		for _, t := range after {
			delete(lost, t.text)
		}
	}
	return lost
}

func commonWord(word string) bool {
	words := &known().Assertion
	word = strings.ToLower(word)
	return words.Filler.Has(word) || words.Constants.Has(word)
}

// stem is a file's name without its extensions, or the affix that makes it a test's.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	name = strings.TrimPrefix(name, "test_")
	for _, suffix := range [...]string{"_test", "_spec", "Tests", "Test"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}
