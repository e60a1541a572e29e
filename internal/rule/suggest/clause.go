package suggest

import (
	"iter"

	"bailiff/internal/sys/words"
)

// A clause is the part of a sentence that says one thing. What stands in brackets makes clauses of its own.
type clause struct {
	*sentence
	words phrase
	// mark is what parts it from the clause before: ".", ";", ":", "-", "(" or a word such as "but". It is empty at the start of a passage.
	mark          string
	before, after *clause

	// What is worked out once, since the clauses after it ask again.
	forbids *[]ban
	bears   *bearing
}

const (
	clauseMarks words.Set = "; : - but so because"
	// exceptions go on with the clause before them, whatever mark stands between.
	exceptions words.Set = "unless except without until"
)

// takeApart cuts s into clauses.
func (s *sentence) takeApart() {
	var before *clause
	mark := ""
	if s.previous != nil {
		before, mark = s.previous.lastClause(), "."
	}
	s.addClauses(s.words, mark, before)
}

// lastClause returns the last that is not in brackets.
func (s *sentence) lastClause() *clause {
	c := s.clauses[0]
	for c.after != nil && c.after.sentence == s {
		c = c.after
	}
	return c
}

func (s *sentence) addClauses(p phrase, mark string, before *clause) {
	for first := true; first || len(p) > 0; first = false {
		c := &clause{sentence: s, mark: mark, before: before}
		c.words, mark, p = firstClause(p)
		if before != nil {
			before.after = c
		}
		s.clauses, before = append(s.clauses, c), c
		for i, w := range c.words {
			if w.aside != nil { // what comes before a bracket is the start of its clause
				s.addClauses(w.aside, "(", &clause{sentence: s, words: c.words[:i+1], mark: c.mark, before: c.before})
			}
		}
	}
}

// firstClause returns the words up to the first mark that ends a clause, that mark, and the rest.
func firstClause(p phrase) (first phrase, mark string, rest phrase) {
	for i, w := range p {
		rest = p[i+1:].skip(", " + clauseMarks)
		switch {
		case w.is(",") && w.aside == nil && first.only(stress): // "however, …"
		case !w.is(clauseMarks):
			first = append(first, w)
		case rest.starts(exceptions) || w.is("but") && rest.starts("only"), len(first) == 0:
		default:
			if w.aside != nil {
				first[len(first)-1].aside = append(first.last().aside, w.aside...)
			}
			return withoutLastComma(first), w.text, rest
		}
	}
	return withoutLastComma(first), "", nil
}

func withoutLastComma(p phrase) phrase {
	if p.last().is(",") {
		return p[:len(p)-1]
	}
	return p
}

// earlier yields the clauses before c in its passage, the nearest first. No word points further back than these.
func (c *clause) earlier() iter.Seq[*clause] {
	const reach = 12
	return func(yield func(*clause) bool) {
		for i, other := 0, c.before; i < reach && other != nil && yield(other); i++ {
			other = other.before
		}
	}
}

// opensItem reports whether c is the start of a list item, or all that stands before it there is a label.
func (c *clause) opensItem() bool {
	return c.opens() && (c.before == nil || c.mark == ":" && c.before.before == nil && !c.before.words.hasCode())
}

// wordless returns a clause in c's place that has no words, so that "it" can only mean what is named before c.
func (c *clause) wordless() *clause {
	return &clause{sentence: c.sentence, mark: c.mark, before: c.before}
}
