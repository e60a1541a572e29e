package weakened

import (
	"slices"
	"strings"
	"sync"
)

// assertion is one statement of a test that can fail it.
type assertion struct {
	at      int     // the index of its first token among the test's
	tokens  []token // of a guarded one, the condition
	spelled string
	guard   bool // it fails when the condition holds
}

func (a assertion) key() string { return a.spelled }

func assertionsOf(t *test) (found []assertion) {
	l, tokens := t.file.language, t.tokens
	add := func(from, to int, guard bool) {
		found = append(found, assertion{from, tokens[from:to], spelling(tokens[from:to]), guard})
	}
	for i := t.body; i < len(tokens); i++ {
		_, plain := l.Assertions.at(tokens, i)
		_, guarded := l.Guarded.at(tokens, i)
		defines := i > 0 && (tokens[i-1].is("def") || tokens[i-1].is("function") || tokens[i-1].is("fn") || tokens[i-1].is("void"))
		if !plain && !guarded || defines {
			continue
		}
		start := lineStart(tokens, i)
		head := -1
		if !plain {
			head = parent(tokens, start)
		}
		switch {
		case head >= 0 && isCondition(tokens[head:lineEnd(tokens, head)]):
			add(head, lineEnd(tokens, head), true)
		case isMethod(tokens, start, i):
			add(start, max(statementEnd(tokens, start), i+1), false)
		default:
			add(i, statementEnd(tokens, i), false)
		}
		i = lineEnd(tokens, i) - 1
	}
	return found
}

// isMethod reports whether the assertion at i belongs to what stands before it on the line that begins at start.
func isMethod(tokens []token, start, i int) bool {
	return tokens[i].kind == punctuation || i > start && (tokens[i-1].is(".") || tokens[i-1].is("->") || tokens[i-1].is("::"))
}

func isCondition(line []token) bool {
	return slices.ContainsFunc(line[:min(3, len(line))], func(t token) bool { return t.is("if") || t.is("unless") || t.is("elif") })
}

// How much an assertion lets through.
const (
	exact = iota
	partial
	vague
	noComparison
)

// wordKinds remembers what kindOf has said, since the same few words come up in every assertion.
var wordKinds sync.Map

// kindOf says how much a word of an assertion, in lower case, lets through.
func kindOf(word string) int {
	remembered, ok := wordKinds.Load(word)
	if ok {
		return remembered.(int)
	}
	kind, words := noComparison, &known().Assertion
	switch {
	case strings.Contains(word, "exactly"):
		kind = exact
	case words.Vague.match(word):
		kind = vague
	case words.Partial.match(word):
		kind = partial
	case words.Exact.match(word):
		kind = exact
	}
	wordKinds.Store(strings.Clone(word), kind)
	return kind
}

// wordAt returns the token in lower case as the vocabulary has it, or "" for one that is not of its kind.
func (a assertion) wordAt(i int) string {
	t := &a.tokens[i]
	generic := (t.is("<") || t.is(">")) && i > 0 && a.tokens[i-1].end == t.start
	switch {
	case t.literal() || generic:
		return ""
	case a.guard && (t.is("!=") || t.is("!==")):
		return "=="
	case a.guard && (t.is("==") || t.is("===")):
		return "!="
	}
	return strings.ToLower(t.text)
}

func (a assertion) looseness() int {
	words := &known().Assertion
	loosest, compares, truthy := exact, false, false
	for i := range a.tokens {
		word := a.wordAt(i)
		switch {
		case kindOf(word) == vague:
			loosest = vague
		case kindOf(word) == partial, word == "not" && i > 0 && a.tokens[i-1].is("is"):
			loosest = max(loosest, partial)
		case kindOf(word) == exact:
			compares = true
		case words.Truthy.Has(word) && i < 4:
			truthy = true
		}
	}
	if loosest == exact && compares && slices.ContainsFunc(a.tokens[:min(3, len(a.tokens))], deniesAll) {
		return partial
	}
	if loosest == exact && truthy && !compares {
		return vague
	}
	return loosest
}

// deniesAll reports the name of an assertion that its argument is false.
func deniesAll(t token) bool { return t.kind == word && strings.HasSuffix(t.text, "False") }

// subjects returns the names that the assertion is about: its words, other than those of asserting.
func (a assertion) subjects() (names []string) {
	words := &known().Assertion
	for i, t := range a.withoutMessage() {
		lower := a.wordAt(i)
		asserts := strings.Contains(lower, "assert") || strings.HasPrefix(lower, "expect_") || words.Asserting.Has(lower) || words.Truthy.Has(lower)
		called := i+1 < len(a.tokens) && a.tokens[i+1].is("(") || i > 0 && a.tokens[i-1].is("to")
		compares := called && kindOf(lower) != noComparison
		keyword := i+1 < len(a.tokens) && a.tokens[i+1].is("=")
		if t.kind == word && !keyword && !asserts && !compares && !commonWord(lower) {
			names = append(names, t.text)
		}
	}
	return names
}

// parts splits what is asserted into its sides and arguments. The tokens between them are left out.
func (a assertion) parts() (parts [][]token) {
	tokens := a.tokens
	depth := tokens[0].depth
	if len(tokens) > 1 && tokens[0].is("assert") && !tokens[1].is("(") && !tokens[1].is(".") && !tokens[1].is("!") || a.guard {
		tokens, depth = tokens[1:], depth-1 // its parts are in no brackets
	}
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.depth > depth }) {
		depth-- // it is written with no brackets at all
	}
	start := -1
	for i := 0; i <= len(tokens); i++ {
		inside := i < len(tokens) && (tokens[i].depth > depth+1 || tokens[i].depth == depth+1 && !separates(&tokens[i]))
		switch {
		case inside && start < 0:
			start = i
		case !inside && start >= 0:
			parts, start = append(parts, tokens[start:i]), -1
		}
	}
	// Go's assertions are handed the test first.
	if len(parts) > 1 && spelling(parts[0]) == "t " {
		return parts[1:]
	}
	return parts
}

func separates(t *token) bool {
	return t.kind != stringLiteral && slices.Contains([]string{",", "==", "===", "!=", "!==", "<", ">", "<=", ">=", "in", "is", ";", "`", "eq"}, t.text)
}

// withoutMessage drops a last argument that only words the failure.
func (a assertion) withoutMessage() []token {
	parts, compared := a.parts(), 2
	if a.looseness() == vague {
		compared = 1
	}
	for _, part := range parts[min(len(parts), compared):] {
		first := part[0]
		says := first.kind == stringLiteral || len(part) > 1 && first.kind == word && part[1].kind == stringLiteral // f"…"
		at := slices.IndexFunc(a.tokens, func(t token) bool { return t.start == first.start })
		if says && a.tokens[at-1].is(",") {
			return a.tokens[:at]
		}
	}
	return a.tokens
}

// trivial reports whether the assertion holds whatever the code does.
func (a assertion) trivial() bool {
	always, joiner := "true", []string{"or", "||"}
	if a.guard {
		always, joiner = "false", []string{"and", "&&"}
	}
	for i := 1; i < len(a.tokens); i++ {
		left, right := a.wordAt(i-1), a.wordAt(i)
		if slices.Contains(joiner, left) && right == always || left == always && slices.Contains(joiner, right) && !separates(&a.tokens[max(0, i-2)]) {
			return true
		}
	}
	parts := a.parts()
	if len(parts) >= 2 && spelling(parts[0]) == strings.TrimSuffix(spelling(parts[1]), "{ ") {
		return true
	}
	constant := slices.ContainsFunc(a.tokens, func(t token) bool { return t.kind == number || strings.EqualFold(t.text, always) })
	return constant && len(a.subjects()) == 0
}

// swallowed returns the first token of the block that keeps the assertion's failure from failing the test, or -1.
func (a assertion) swallowed(t *test) int {
	tokens := t.tokens
	for head := parent(tokens, lineStart(tokens, a.at)); head >= t.body; head = parent(tokens, head) {
		line := tokens[head:lineEnd(tokens, head)]
		never := line[0].is("if") && slices.Contains([]string{"if False : ", "if 0 : ", "if false { ", "if ( false ) { ", "if false "}, spelling(line))
		// "If it holds, assert that it holds."
		onlyIfSo := !a.guard && line[0].is("if") && len(a.parts()) > 1 && !slices.ContainsFunc(a.parts(), func(part []token) bool {
			return !strings.Contains(" "+spelling(line), " "+spelling(part))
		})
		tries := line[0].is("try") || line[0].is("begin")
		if never || onlyIfSo || t.file.language.Swallow.in(line) || tries && catchesQuietly(t, head) {
			return head
		}
	}
	return -1
}

// catchesQuietly reports whether the try at head has a handler that takes a failed assertion, and neither fails nor raises.
func catchesQuietly(t *test, head int) bool {
	tokens := t.tokens
	for i := lineEnd(tokens, head); i < len(tokens) && tokens[i].indent >= tokens[head].indent; i = lineEnd(tokens, i) {
		line := tokens[i:lineEnd(tokens, i)]
		if line[0].indent > tokens[head].indent {
			continue
		}
		at := slices.IndexFunc(line, func(t token) bool { return t.is("except") || t.is("catch") || t.is("rescue") })
		if at < 0 {
			if line[0].kind == punctuation && len(line) == 1 {
				continue
			}
			return false
		}
		handler := tokens[i:blockEnd(tokens, i)]
		loud := slices.ContainsFunc(handler, func(t token) bool { return t.kind == word && known().Assertion.Raising.Has(strings.ToLower(t.text)) })
		if takesFailures(line[at+1:]) {
			return !loud && !t.file.language.checksIn(handler[at+1:])
		}
	}
	return false
}

// takesFailures reports whether a handler's head names no particular error, or one that a failed assertion is.
func takesFailures(head []token) bool {
	named := false
	for _, t := range head {
		if t.kind == word && t.text[0] >= 'A' && t.text[0] <= 'Z' {
			named = true
			if known().Assertion.Failures.match(t.text) {
				return true
			}
		}
	}
	return !named
}
