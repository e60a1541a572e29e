package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// A word is a word, a mark or a piece of code.
type word struct {
	text   string // in lower case, unless it is code
	code   bool
	stems  []string // what it may be without its ending: "commit" for "committing"
	ending string   // "s", "ed", "ing" or none
	aside  phrase   // what stands in brackets after it
}

// is reports whether w is one of a set of words, with any ending.
func (w word) is(set words.Set) bool { return !w.code && (set.Has(w.text) || set.Any(w.stems)) }

// exactly reports whether w is one of a set of words, with no other ending.
func (w word) exactly(set words.Set) bool { return !w.code && w.ending == "" && set.Has(w.text) }

func isCode(w word) bool { return w.code }

// A phrase is some words in a row. What stands in brackets is not among them.
type phrase []word

// at returns a word by its place, or the zero word beyond either end.
func (p phrase) at(i int) word {
	if i < 0 || i >= len(p) {
		return word{}
	}
	return p[i]
}

func (p phrase) last() word { return p.at(len(p) - 1) }

// from returns the words from a place on, which may be beyond the end.
func (p phrase) from(i int) phrase { return p[min(i, len(p)):] }

func (p phrase) index(set words.Set) int {
	return slices.IndexFunc(p, func(w word) bool { return w.is(set) })
}

func (p phrase) lastIndex(set words.Set) int {
	for i, w := range slices.Backward(p) {
		if w.is(set) {
			return i
		}
	}
	return -1
}

func (p phrase) has(set words.Set) bool { return p.index(set) >= 0 }

// only reports whether every word is in a set.
func (p phrase) only(set words.Set) bool { return len(p.skip(set)) == 0 }

// starts reports whether the first words are from these sets, in order.
func (p phrase) starts(sets ...words.Set) bool {
	for i, set := range sets {
		if !p.at(i).is(set) {
			return false
		}
	}
	return true
}

// cut parts p before the first word from a set. The rest is empty if there is none.
func (p phrase) cut(set words.Set) (before, rest phrase) {
	at := p.index(set)
	if at < 0 {
		return p, nil
	}
	return p[:at], p[at:]
}

func (p phrase) upTo(set words.Set) phrase {
	before, _ := p.cut(set)
	return before
}

// afterLast returns what follows the last word from a set, which is all of p if there is none.
func (p phrase) afterLast(set words.Set) phrase { return p[p.lastIndex(set)+1:] }

// skip leaves out the words from a set that p starts with.
func (p phrase) skip(set words.Set) phrase {
	for p.at(0).is(set) {
		p = p[1:]
	}
	return p
}

// without leaves out every word from a set. What stood in brackets after one goes to the word before it.
func (p phrase) without(set words.Set) (kept phrase) {
	for _, w := range p {
		switch {
		case !w.is(set):
			kept = append(kept, w)
		case len(kept) > 0 && w.aside != nil:
			kept[len(kept)-1].aside = slices.Concat(kept.last().aside, w.aside)
		}
	}
	return kept
}

// split returns the runs of words between those from a set.
func (p phrase) split(set words.Set) (parts []phrase) {
	for p = p.skip(set); len(p) > 0; p = p.skip(set) {
		var part phrase
		part, p = p.cut(set)
		parts = append(parts, part)
	}
	return parts
}

// firstCode returns the place of the first piece of code, or -1.
func (p phrase) firstCode() int { return slices.IndexFunc(p, isCode) }

func (p phrase) hasCode() bool { return p.firstCode() >= 0 }

func (p phrase) code() (pieces []string) {
	for _, w := range p {
		if w.code {
			pieces = append(pieces, w.text)
		}
	}
	return pieces
}

// whole returns p with what stands in brackets put back in its place.
func (p phrase) whole() (all phrase) {
	for _, w := range p {
		aside := w.aside
		w.aside = nil
		all = append(append(all, w), aside...)
	}
	return all
}

func (p phrase) String() string {
	var texts []string
	for _, w := range p {
		texts = append(texts, w.text)
	}
	return strings.Join(texts, " ")
}
