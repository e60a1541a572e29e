package rule

import (
	"iter"
	"strings"
	"unicode"

	"bailiff/internal/sys/words"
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

// A stretch is the lines of a passage before they are taken apart, which most never need to be.
type stretch struct {
	text   string
	line   int
	indent int  // of a list item; -1 for a paragraph
	orders bool // it has the words for a rule
}

// maxStretch is the size in bytes past which a passage is taken for data, and not read.
const maxStretch = 8 << 10

func (s stretch) tokens() (tokens []token) {
	if len(s.text) > maxStretch {
		return nil
	}
	for i, text := range strings.Split(s.text, "\n") {
		tokens = append(tokens, tokenize(tidy(strings.TrimLeft(text, " \t>#")), s.line+i)...)
	}
	return tokens
}

// passages yields the running text of a Markdown file that may state a rule, leaving out code, tables and comments.
func passages(text string) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		if !orders(text) {
			return
		}
		var heading stretch
		var leads []stretch
		going, hidden, start, end, now := true, false, 0, 0, stretch{indent: -1}
		flush := func() {
			now.text = text[start:end]
			if now.line > 0 && going {
				for len(leads) > 0 && leads[len(leads)-1].indent >= now.indent {
					leads = leads[:len(leads)-1]
				}
				var lead stretch
				if len(leads) > 0 {
					lead = leads[len(leads)-1]
				}
				now.orders = orders(now.text)
				if now.orders || now.indent >= 0 && (lead.orders || lead.line == 0 && heading.orders) {
					going = yield(passage{now.tokens(), now.indent >= 0, heading.tokens(), !strings.HasPrefix(heading.text, "##"), lead.tokens()})
				}
				leads = append(leads, now)
			}
			start, now = end, stretch{indent: -1}
		}
		for l := range lines(text) {
			bare := strings.TrimLeft(l.text, " \t>")
			hidden = hidden || strings.HasPrefix(bare, "<!--")
			marker, _, _ := strings.Cut(bare, " ")
			switch {
			case !going:
				return
			case l.fenced || hidden || bare == "" || bare[0] == '|':
				flush()
				hidden, start = hidden && !strings.Contains(bare, "-->"), l.end
			case bare[0] == '#':
				flush()
				heading, leads, start = stretch{bare, l.number, -1, orders(bare)}, nil, l.end
			case isBullet(marker):
				flush()
				now.line, now.indent = l.number, len(l.text)-len(bare)
			case now.line == 0 || now.indent < 0 && (bare[0] == '*' || bare[0] > unicode.MaxASCII): // it starts in bold, or with a sign
				flush()
				now.line = l.number
			}
			end = l.end
		}
		flush()
	}
}

// orders reports whether text has a word that forbids or limits, and soon after it a verb that a rule could be about.
func orders(text string) bool {
	for i := 0; i+4 < len(text); i++ {
		// Setting the bit that tells small letters from capitals is enough for ASCII words.
		switch uint32(text[i])<<16 | uint32(text[i+1])<<8 | uint32(text[i+2]) | 0x202020 {
		case 'n'<<16 | 'o'<<8 | 't', 'n'<<16 | 'e'<<8 | 'v', 'o'<<16 | 'n'<<8 | 'l', 'd'<<16 | 'o'<<8 | 'n':
		default:
			continue
		}
		if i > 0 && unicode.IsLetter(rune(text[i-1])) || text[i+3] == 'e' && text[i+1]|0x20 == 'o' { // another, note, done
			continue
		}
		near := strings.ToLower(text[i:min(len(text), i+70)])
		for _, verb := range []string{"modif", "edit", "chang", "touch", "alter", "writ", "updat",
			"delet", "remov", "creat", "fabricat", "stub", "mock", "vendor"} {
			if strings.Contains(near, verb) {
				return true
			}
		}
	}
	return false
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
			_, after, _ = strings.Cut(after, ")")
			if !ok {
				break
			}
			part = before + after
		}
		for _, mark := range [][2]string{{"—", " - "}, {"–", " - "}, {"→", " - "}, {" -- ", " - "}, {"(", " ( "}, {")", " ) "}} {
			part = strings.ReplaceAll(part, mark[0], mark[1])
		}
		for word := range strings.FieldsSeq(part) {
			if word == "-" || word == "(" || word == ")" || word == "&" || word == "/" {
				add(word)
				continue
			}
			body := strings.TrimRight(word, `.,:;!?*_"']`)
			marks := strings.Trim(word[len(body):], `*_"']`)
			if strings.HasSuffix(body, "/") && strings.HasPrefix(word[len(body):], "*") && word[0] != '*' {
				body += "**" // the stars were a glob, not emphasis
			}
			body = strings.TrimLeft(body, `*["'`)
			if strings.ContainsFunc(body, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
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

func among(word string, list words.Set) bool { return list.Has(word) }

// has reports whether any of the tokens is in the list.
func has(tokens []token, list words.Set) bool {
	for _, t := range tokens {
		if among(t.word, list) {
			return true
		}
	}
	return false
}

// skip returns what follows the leading tokens that are in the list.
func skip(tokens []token, list words.Set) []token {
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
