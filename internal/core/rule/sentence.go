package rule

import (
	"iter"
	"strings"
	"unicode"
)

// A token is a word, a mark or a piece of inline code.
type token struct {
	text string // as written
	word string // in lower case; empty for code
	line int
}

// A passage is a paragraph, a list item or a heading, with what stands over it.
type passage struct {
	tokens  []token
	item    bool
	heading []token // the nearest one
	top     bool    // it is under no heading, or only the title
	lead    []token // for a list item, the paragraph or item that introduces the list
}

// passages splits Markdown into running text, leaving out code, tables and comments.
func passages(text string) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		p := passage{top: true}
		type parent struct {
			indent int
			tokens []token
		}
		var parents []parent
		indent, going, hidden := -1, true, false
		flush := func() {
			if len(p.tokens) > 0 && going {
				for len(parents) > 0 && parents[len(parents)-1].indent >= indent {
					parents = parents[:len(parents)-1]
				}
				if p.lead = nil; len(parents) > 0 {
					p.lead = parents[len(parents)-1].tokens
				}
				going, parents = yield(p), append(parents, parent{indent, p.tokens})
			}
			p.tokens, p.item, indent = nil, false, -1
		}
		for l := range lines(text) {
			bare := strings.TrimLeft(l.text, " \t>")
			hidden = hidden || strings.HasPrefix(bare, "<!--")
			switch rest := tidy(bare); {
			case !going:
				return
			case l.fenced || hidden || bare == "" || bare[0] == '|':
				flush()
				hidden = hidden && !strings.Contains(bare, "-->")
			case bare[0] == '#':
				flush()
				p.heading, p.top, parents = tokenize(strings.TrimLeft(bare, "#"), l.number), !strings.HasPrefix(bare, "##"), nil
			case strings.IndexByte("-*+0123456789", bare[0]) >= 0 && !strings.HasPrefix(rest, bare[:1]) || strings.HasPrefix(bare, "* "):
				flush()
				p.item, indent, p.tokens = true, len(l.text)-len(bare), tokenize(rest, l.number)
			default:
				if first := []rune(bare)[0]; !p.item && len(p.tokens) > 0 && (first == '*' || first > unicode.MaxLatin1) {
					flush() // a line of its own that starts in bold or with a sign
				}
				p.tokens = append(p.tokens, tokenize(rest, l.number)...)
			}
		}
		flush()
	}
}

func tokenize(text string, line int) (tokens []token) {
	add := func(text string) { tokens = append(tokens, token{text, strings.ToLower(text), line}) }
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			tokens = append(tokens, token{text: strings.TrimSpace(part), line: line})
			continue
		}
		for { // a link counts as its text
			before, after, ok := strings.Cut(part, "](")
			if _, after, _ = strings.Cut(after, ")"); !ok {
				break
			}
			part = before + after
		}
		for word := range strings.FieldsSeq(strings.NewReplacer("—", " - ", "–", " - ", "→", " - ", " -- ", " - ", "(", " ( ", ")", " ) ").Replace(part)) {
			if word == "-" || word == "(" || word == ")" || word == "&" || word == "/" {
				add(word)
				continue
			}
			body := strings.TrimRight(word, `.,:;!?*_"']`)
			marks := strings.Trim(word[len(body):], `*_"']`)
			if strings.HasSuffix(body, "/") && strings.HasPrefix(word[len(body):], "*") && word[0] != '*' {
				body += "**" // the stars were a glob, not emphasis
			}
			if body = strings.TrimLeft(body, `*["'`); strings.ContainsFunc(body, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				add(body)
			}
			if marks != "" {
				add(marks[len(marks)-1:])
			}
		}
	}
	return tokens
}

// sentences splits a passage where a full stop ends one.
func sentences(tokens []token) (all [][]token) {
	start := 0
	for i, t := range tokens {
		abbreviated := i > 0 && among(tokens[i-1].word, "e.g i.e etc vs")
		if (t.word == "." || t.word == "!" || t.word == "?") && !abbreviated {
			all, start = append(all, tokens[start:i+1]), i+1
		}
	}
	if start < len(tokens) {
		all = append(all, tokens[start:])
	}
	return all
}

// among reports whether word is in a list of words separated by spaces.
func among(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for one := range strings.SplitSeq(list, " ") {
		if one == word {
			return true
		}
	}
	return false
}

// has reports whether any of the tokens is in the list.
func has(tokens []token, list string) bool {
	for _, t := range tokens {
		if among(t.word, list) {
			return true
		}
	}
	return false
}

// skip returns what follows the leading tokens that are in the list.
func skip(tokens []token, list string) []token {
	for len(tokens) > 0 && among(tokens[0].word, list) {
		tokens = tokens[1:]
	}
	return tokens
}

// opens returns what follows the first of the phrases that tokens start with.
func opens(tokens []token, phrases ...string) ([]token, bool) {
next:
	for _, phrase := range phrases {
		rest := tokens
		for word := range strings.SplitSeq(phrase, " ") {
			if len(rest) == 0 || rest[0].word != word {
				continue next
			}
			rest = rest[1:]
		}
		return rest, true
	}
	return tokens, false
}
