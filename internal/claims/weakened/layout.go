package weakened

import (
	"iter"
	"strings"
)

// The shape of code is read from its indentation, which formatted code has in every language.

// maxLine bounds the walk to either end of a line, so that minified code costs no more than other code.
const maxLine = 500

func lineStart(tokens []token, i int) int {
	limit := max(0, i-maxLine)
	for i > limit && !tokens[i].first {
		i--
	}
	return i
}

// lineEnd returns the index after the last token of the line.
func lineEnd(tokens []token, i int) int {
	limit := min(len(tokens), i+maxLine)
	for i++; i < limit && !tokens[i].first; {
		i++
	}
	return i
}

// lines yields each line with the index of its first token.
func lines(tokens []token) iter.Seq2[int, []token] {
	return func(yield func(int, []token) bool) {
		for i := 0; i < len(tokens); {
			end := lineEnd(tokens, i)
			if !yield(i, tokens[i:end]) {
				return
			}
			i = end
		}
	}
}

// blockEnd returns the index after the line that holds i, all that is indented under it, and what closes that.
func blockEnd(tokens []token, i int) int {
	indent := tokens[i].indent
	for i = lineEnd(tokens, i); i < len(tokens); i = lineEnd(tokens, i) {
		t := &tokens[i]
		label := i+1 < len(tokens) && tokens[i+1].is(":") && lineEnd(tokens, i) == i+2 && t.depth > 0
		directive := t.is("#") && i+1 < len(tokens) && tokens[i+1].kind == word && !tokens[i+1].is("expect")
		goesOn := t.indent == indent && (t.closes() || t.is("{"))
		if t.indent <= indent && !goesOn && !label && !directive {
			break
		}
	}
	return i
}

// parent returns the first token of the line that i's line is indented under, or -1.
func parent(tokens []token, i int) int {
	indent := tokens[i].indent
	if indent == 0 {
		return -1
	}
	limit := max(0, i-10*maxLine)
	for i--; i >= limit; i-- {
		t := &tokens[i]
		alone := t.is("{") || t.is(")") // the head of the block is further up
		if t.first && t.indent < indent && !alone {
			return i
		}
	}
	return -1
}

// annotates reports whether the line that begins at i is a decorator or an attribute.
func annotates(tokens []token, i int) bool {
	t := &tokens[i]
	if i+1 == len(tokens) {
		return false
	}
	next := &tokens[i+1]
	return t.is("@") || t.is("#") && next.is("[") || t.is("[") && next.kind == word && next.text[0] >= 'A' && next.text[0] <= 'Z'
}

// withAnnotations returns the start of the annotations above the line that begins at i. It looks no further back than floor.
func withAnnotations(tokens []token, i, floor int) int {
	indent := tokens[i].indent
	for above := i; above > floor; {
		above = lineStart(tokens, above-1)
		t := &tokens[above]
		switch {
		case t.indent == indent && annotates(tokens, above):
			i = above
		case t.indent < indent || t.indent == indent && !t.closes():
			return i
		}
	}
	return i
}

// annotated returns the first line from i on that is no annotation.
func annotated(tokens []token, i int) int {
	for i = lineStart(tokens, i); annotates(tokens, i); {
		next := blockEnd(tokens, i)
		if next >= len(tokens) {
			break
		}
		i = next
	}
	return i
}

// statementEnd returns the index after the statement that goes on from i, with its arguments and chained calls.
func statementEnd(tokens []token, i int) int {
	depth := tokens[i].depth
	limit := min(len(tokens), i+4*maxLine)
	for i++; i < limit; i++ {
		t, before := &tokens[i], &tokens[i-1]
		joined := t.is(".") || t.is("->") || t.closes() && t.kind == punctuation || before.is("\\") || before.is(",") || before.is(".")
		if t.depth < depth || t.depth == depth && (t.is(";") || t.first && !joined) {
			break
		}
	}
	return i
}

// spelling joins tokens so that code compares equal however it was laid out.
func spelling(tokens []token) string {
	var b strings.Builder
	size := len(tokens)
	for i := range tokens {
		size += len(tokens[i].text)
	}
	b.Grow(size)
	for i := range tokens {
		t := &tokens[i]
		if t.is(";") || t.is(",") && (i+1 == len(tokens) || tokens[i+1].closes()) {
			continue
		}
		b.WriteString(t.text)
		b.WriteByte(' ')
	}
	return b.String()
}

// without returns the items of list that others does not have, counting repeats.
func without[T any](list, others []T, key func(T) string) (rest []T) {
	have := make(map[string]int, len(others))
	for _, item := range others {
		have[key(item)]++
	}
	for _, item := range list {
		k := key(item)
		if have[k] > 0 {
			have[k]--
		} else {
			rest = append(rest, item)
		}
	}
	return rest
}

func allLines(tokens []token) (list [][]token) {
	for _, line := range lines(tokens) {
		list = append(list, line)
	}
	return list
}
