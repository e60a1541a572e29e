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
		p := passageReader{text: text, yield: yield, now: stretch{indent: -1}}
		for l := range lines(text) {
			if p.stopped {
				return
			}
			p.read(l)
		}
		p.flush()
	}
}

// A passageReader gathers lines into passages.
type passageReader struct {
	text    string
	yield   func(passage) bool
	stopped bool // the caller wants no more

	heading    stretch
	leads      []stretch // the paragraph and the items that the current one stands under
	now        stretch
	start, end int  // of now, in text
	hidden     bool // it is in an HTML comment
}

func (p *passageReader) read(l line) {
	bare := strings.TrimLeft(l.text, " \t>")
	p.hidden = p.hidden || strings.HasPrefix(bare, "<!--")
	marker, _, _ := strings.Cut(bare, " ")
	switch {
	case l.fenced || p.hidden || bare == "" || bare[0] == '|':
		p.flush()
		p.hidden, p.start = p.hidden && !strings.Contains(bare, "-->"), l.end
	case bare[0] == '#':
		p.flush()
		p.heading, p.leads, p.start = stretch{bare, l.number, -1, orders(bare)}, nil, l.end
	case isBullet(marker):
		p.flush()
		p.now.line, p.now.indent = l.number, len(l.text)-len(bare)
	case p.now.line == 0 || p.now.indent < 0 && (bare[0] == '*' || bare[0] > unicode.MaxASCII): // it starts in bold, or with a sign
		p.flush()
		p.now.line = l.number
	}
	p.end = l.end
}

// flush ends the current passage, and yields it if it or what it stands under gives an order.
func (p *passageReader) flush() {
	now := p.now
	now.text = p.text[p.start:p.end]
	p.start, p.now = p.end, stretch{indent: -1}
	if now.line == 0 || p.stopped {
		return
	}
	for len(p.leads) > 0 && p.leads[len(p.leads)-1].indent >= now.indent {
		p.leads = p.leads[:len(p.leads)-1]
	}
	var lead stretch
	if len(p.leads) > 0 {
		lead = p.leads[len(p.leads)-1]
	}
	now.orders = orders(now.text)
	if now.orders || now.indent >= 0 && (lead.orders || lead.line == 0 && p.heading.orders) {
		top := !strings.HasPrefix(p.heading.text, "##")
		p.stopped = !p.yield(passage{now.tokens(), now.indent >= 0, p.heading.tokens(), top, lead.tokens()})
	}
	p.leads = append(p.leads, now)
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
