package runs

import (
	"cmp"
	"strings"
	"sync"

	"bailiff/internal/catalog"
)

// What a line of output says of an act. [catalog.Line] explains each.
const (
	counts  = "counts"
	passes  = "passed"
	fails   = "failed"
	one     = "one-passed"
	skips   = "one-skipped"
	allOf   = "all-of"
	hints   = "may-have-failed"
	culprit = "names-failure"
	nothing = "nothing"
	mention = "started"
)

// sign is one of the catalogue's lines, with the entry that it is from.
type sign struct {
	*catalog.Line
	from *catalog.Signed
	next uint16 // the sign before it that starts with the same byte, by its index plus one
}

func (s *sign) acts() acts { return parseActs(cmp.Or(s.Of, s.from.Does)) }

func (s *sign) language() string {
	if s.Shared {
		return ""
	}
	return cmp.Or(s.Source, s.from.Source)
}

// fixed measures how much of a line the pattern spells out.
func (s *sign) fixed() int {
	return 2*len(s.Pattern) - 2*strings.Count(s.Pattern, "*") - strings.Count(s.Pattern, "#")
}

// signIndex finds signs by the first byte of a line.
type signIndex struct {
	all    []sign
	last   [256]uint16 // the last sign that starts with each byte, by its index plus one
	inline []*sign     // those that can start anywhere
}

var index struct {
	sync.Once
	signIndex
}

func signs() *signIndex {
	index.Do(func() {
		index.all = make([]sign, 0, 320)
		for _, file := range catalog.AllSigns() {
			for i := range file {
				for j := range file[i].Signs.Prints {
					index.add(sign{Line: &file[i].Signs.Prints[j], from: &file[i]})
				}
			}
		}
	})
	return &index.signIndex
}

func (x *signIndex) add(s sign) {
	if s.Key != "" {
		inline := s
		x.inline = append(x.inline, &inline)
		return
	}
	first := firstByte(s.Pattern)
	s.next = x.last[first]
	x.all = append(x.all, s)
	x.last[first] = uint16(len(x.all))
}

func firstByte(text string) byte {
	if isDigit(text[0]) {
		return '#'
	}
	return text[0]
}

// find returns the sign that fits the start of a line best, or nil.
func (x *signIndex) find(line string) (best *sign) {
	for n := x.last[firstByte(line)]; n > 0; n = x.all[n-1].next {
		if s := &x.all[n-1]; match(s.Pattern, line) && (best == nil || s.fixed() >= best.fixed()) {
			best = s
		}
	}
	return best
}

// match reports whether text begins as pattern says. It takes the first place
// that fits after each *, so its cost is linear in the text for each of them.
func match(pattern, text string) bool {
	if len(text) > 1 && isNameByte(pattern[1]) && isNameByte(pattern[0]) && pattern[1] != text[1] {
		return false
	}
	part, rest, wild := strings.Cut(pattern, "*")
	n := matchHere(part, text)
	for n >= 0 && wild {
		text = text[n:]
		part, rest, wild = strings.Cut(rest, "*")
		for n = matchHere(part, text); n < 0 && text != ""; n = matchHere(part, text) {
			text = text[1:]
			if part[0] != '#' {
				at := strings.IndexByte(text, part[0])
				if at < 0 {
					return false
				}
				text = text[at:]
			}
		}
	}
	return n >= 0
}

// matchHere returns how much of text a pattern without * takes, or -1.
func matchHere(pattern, text string) (n int) {
	for i := range len(pattern) {
		switch p := pattern[i]; {
		case p == '$' && n == len(text):
		case p == '#' && n < len(text) && isDigit(text[n]):
			for n < len(text) && isDigit(text[n]) {
				n++
			}
		case p != '$' && p != '#' && n < len(text) && text[n] == p:
			n++
		default:
			return -1
		}
	}
	return n
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// suggestions are words by which the output of a script, a task or a hook suggests an act.
var suggestions = [...]struct {
	words []string
	acts  acts
}{
	{[]string{"tests pass", "test pass", "0 failures", "running test", "passed", "pytest", "vitest", "jest"}, tests},
	{[]string{"lint", "ruff", "clippy", "biome", "go vet", "flake8", "rubocop"}, lint},
	{[]string{"typecheck", "type check", "type-check", "tsc", "mypy", "pyright"}, types},
	{[]string{"build", "built", "compil"}, build},
	{[]string{"committed"}, commit},
	{[]string{"pushed"}, push},
	{[]string{"/pull/"}, pullRequest},
	{[]string{"merged"}, merge},
	{[]string{"deploy"}, deploy},
	{[]string{"publish", "released"}, publish},
}
