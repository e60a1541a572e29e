package weakened

import (
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/sys/plain"
)

// maxGap is how many tokens a pattern's … may stand for.
const maxGap = 600

// pattern is a row of tokens to look for. languages.toml says how one is written.
type pattern struct {
	elements []element
	begins   [256]bool // the bytes that its first token may begin with, which rules out most tokens at a glance
}

type element struct {
	special  string   // ^, $ or …
	choices  []string // tokens, as they are spelled
	globs    []string // words, with a *
	strings  bool
	captures bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *pattern) UnmarshalText(text []byte) error {
	for _, field := range strings.Fields(string(text)) {
		p.elements = append(p.elements, parseElement(field))
	}
	first := p.elements[slices.IndexFunc(p.elements, func(e element) bool { return e.special == "" })]
	for _, choice := range slices.Concat(first.choices, first.globs) {
		for c := range p.begins {
			p.begins[c] = p.begins[c] || choice[0] == byte(c) || choice[0] == '*'
		}
	}
	return nil
}

func parseElement(field string) (e element) {
	if field == "^" || field == "$" || field == "…" {
		return element{special: field}
	}
	if field == "||" {
		return element{choices: []string{field}}
	}
	if len(field) > 2 && field[0] == '<' {
		field, e.captures = strings.Trim(field, "<>"), true
	}
	for choice := range strings.SplitSeq(field, "|") {
		switch {
		case choice == "STRING":
			e.strings = true
		case strings.Contains(choice, "*"):
			e.globs = append(e.globs, choice)
		default:
			e.choices = append(e.choices, choice)
		}
	}
	return e
}

func (e *element) fits(t *token) bool {
	if t.kind == stringLiteral {
		return e.strings
	}
	if slices.Contains(e.choices, t.text) {
		return true
	}
	for _, glob := range e.globs {
		// A star alone is any word, or the star itself.
		if (t.kind == word || t.text == glob) && (glob[0] == t.text[0] || !unicode.IsLetter(rune(glob[0]))) && plain.Wildcard(glob, t.text) {
			return true
		}
	}
	return false
}

// matchAt returns the index of the captured token, or else of the first.
func matchAt(elements []element, tokens []token, at int) (name int, ok bool) {
	name = at
	for i := range elements {
		e := &elements[i]
		atBreak := at == len(tokens) || tokens[at].first
		switch {
		case e.special == "…":
			return matchAfterGap(elements[i+1:], tokens, at)
		case e.special != "" && atBreak:
		case e.special != "" || at == len(tokens) || !e.fits(&tokens[at]):
			return 0, false
		case e.captures:
			name = at
			at++
		default:
			at++
		}
	}
	return name, true
}

// matchAfterGap stays within the statement where the gap begins. That of an annotation goes on to what it annotates.
func matchAfterGap(elements []element, tokens []token, from int) (name int, ok bool) {
	head := &tokens[lineStart(tokens, from-1)]
	for at := from; at < min(len(tokens), from+maxGap); at++ {
		t := &tokens[at]
		if t.first && t.depth <= head.depth && !t.closes() && !annotates(tokens, lineStart(tokens, at-1)) && !tokens[at-1].closes() {
			break
		}
		name, ok = matchAt(elements, tokens, at)
		if ok {
			return name, true
		}
		if t.is("{") && t.depth <= head.depth+1 && at+1 < len(tokens) && tokens[at+1].first && !annotates(tokens, lineStart(tokens, at)) {
			break // a body begins
		}
	}
	return 0, false
}

// clues returns texts of which code that has the pattern has at least one: each spelling of its first row of words.
func (p *pattern) clues() (clues []string) {
	for _, e := range p.elements {
		isWord := len(e.choices) > 0 && unicode.IsLetter(rune(e.choices[0][0]))
		switch {
		case isWord && clues == nil:
			clues = e.choices
		case isWord && len(clues)+len(e.choices) == 2:
			clues = []string{clues[0] + " " + e.choices[0]}
		case clues != nil:
			return clues
		}
	}
	return clues
}

type patterns []pattern

func (list patterns) at(tokens []token, i int) (name int, ok bool) {
	t := &tokens[i]
	for n := range list {
		p := &list[n]
		if t.kind != stringLiteral && !p.begins[t.text[0]] {
			continue
		}
		name, ok = matchAt(p.elements, tokens, i)
		if ok {
			return name, true
		}
	}
	return 0, false
}

// all returns the index of each token at which one of the patterns begins.
func (list patterns) all(tokens []token) (found []int) {
	if len(list) == 0 {
		return nil
	}
	for i := range tokens {
		_, ok := list.at(tokens, i)
		if ok {
			found = append(found, i)
		}
	}
	return found
}

func (list patterns) in(tokens []token) bool { return len(list.all(tokens)) > 0 }
