package weakened

import (
	"strings"

	"bailiff/internal/sys/plain"
)

// syntax is as much of a language as it takes to tell code from comments and strings.
type syntax struct {
	Comments []string    // to the end of the line
	Blocks   [][2]string // comments with an end
	Quotes   string      // each opens a string that ends on its line
	Long     [][2]string // strings that may cross lines
	Raw      [][2]string // and those in which a backslash is itself
	Heredocs []string
	Regexps  bool   // there are /literals/
	InWords  string // what a word may hold beyond letters, digits, _ and $
}

type tokenKind uint8

const (
	word tokenKind = iota
	number
	stringLiteral // a string, without its quotes
	punctuation
)

type token struct {
	text       string
	start, end int32 // in the file
	line       int32
	indent     int32 // of its line
	depth      int32 // how many brackets are open around it
	kind       tokenKind
	first      bool // on its line
}

func (t *token) is(text string) bool { return t.text == text && t.kind != stringLiteral }
func (t *token) literal() bool       { return t.kind == number || t.kind == stringLiteral }
func (t *token) closes() bool        { return t.is(")") || t.is("]") || t.is("}") || t.is("end") }

type comment struct {
	text string
	line int32
	next int // the index of the token after it
}

// source is a file as tokens, so that layout, quotes and comments make no difference to what is compared.
type source struct {
	text     string
	tokens   []token
	comments []comment
}

// quote returns the code from one token to another as it is written, on one line.
func (s *source) quote(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	code := s.text[tokens[0].start:tokens[len(tokens)-1].end]
	return plain.Line(code[:min(len(code), 2000)], maxQuote)
}

// lineAround returns the tokens of the line that holds the token at i.
func (s *source) lineAround(i int) []token {
	start := lineStart(s.tokens, i)
	return s.tokens[start:lineEnd(s.tokens, i)]
}

type lexer struct {
	*syntax
	source
	at, line, indent, depth int
	fresh                   bool      // no token has been read on this line
	opens                   [256]bool // the bytes that may begin a comment or a string
	inWord                  [256]bool
}

func lex(code string, s *syntax) *source { return lexInto(make([]token, 0, len(code)/8), code, 1, s) }

// lexInto is lex with room for the tokens that is no longer in use.
func lexInto(room []token, code string, firstLine int, s *syntax) *source {
	l := &lexer{syntax: s, source: source{text: code, tokens: room[:0]}, line: firstLine, fresh: true}
	l.learnBytes()
	for l.at < len(code) {
		switch c := code[l.at]; {
		case c == '\n':
			l.at, l.line, l.indent, l.fresh = l.at+1, l.line+1, 0, true
		case c == ' ' || c == '\t' || c == '\r':
			l.at++
			if l.fresh {
				l.indent++
			}
		case l.opens[c] && (l.comment() || l.string()):
		case l.inWord[c]:
			l.word()
		default:
			l.punctuation()
		}
	}
	return &l.source
}

func (l *lexer) learnBytes() {
	for c := range l.inWord {
		l.inWord[c] = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
	}
	for _, c := range []byte(l.InWords) {
		l.inWord[c] = true
	}
	for _, c := range []byte(l.Quotes + "'/") {
		l.opens[c] = true
	}
	for _, list := range [][]string{l.Comments, l.Heredocs} {
		for _, opener := range list {
			l.opens[opener[0]] = true
		}
	}
	for _, list := range [][][2]string{l.Blocks, l.Long, l.Raw} {
		for _, pair := range list {
			l.opens[pair[0][0]] = true
		}
	}
}

// emit adds a token that takes up the next size bytes.
func (l *lexer) emit(kind tokenKind, text string, size int) {
	l.tokens = append(l.tokens, token{text, int32(l.at), int32(l.at + size), int32(l.line), int32(l.indent), int32(l.depth), kind, l.fresh})
	l.fresh = false
	if kind == stringLiteral {
		l.line += strings.Count(l.text[l.at:l.at+size], "\n")
	}
	l.at += size
}

func (l *lexer) word() {
	rest := l.text[l.at:]
	kind, size := word, 1
	if rest[0] >= '0' && rest[0] <= '9' {
		kind = number
	}
	for size < len(rest) && (l.inWord[rest[size]] || kind == number && rest[size] == '.') {
		size++
	}
	l.emit(kind, rest[:size], size)
}

func (l *lexer) punctuation() {
	rest := l.text[l.at:]
	size := 1
	if len(rest) > 1 && strings.IndexByte("=&|>:~", rest[1]) >= 0 {
		for _, operator := range [...]string{"===", "!==", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::", ":=", "=~"} {
			if strings.HasPrefix(rest, operator) {
				size = len(operator)
				break
			}
		}
	}
	switch rest[0] {
	case '(', '[', '{':
		l.emit(punctuation, rest[:1], 1)
		l.depth++
	case ')', ']', '}':
		l.depth--
		l.emit(punctuation, rest[:1], 1)
	default:
		l.emit(punctuation, rest[:size], size)
	}
}

func (l *lexer) comment() bool {
	rest := l.text[l.at:]
	for _, opener := range l.Comments {
		if strings.HasPrefix(rest, opener) {
			l.skipComment(opener, "\n", 0)
			return true
		}
	}
	for _, pair := range l.Blocks {
		if strings.HasPrefix(rest, pair[0]) {
			l.skipComment(pair[0], pair[1], len(pair[1]))
			return true
		}
	}
	return false
}

func (l *lexer) skipComment(opener, closer string, closerSize int) {
	body, _, _ := strings.Cut(l.text[l.at+len(opener):], closer)
	l.comments = append(l.comments, comment{body, int32(l.line), len(l.tokens)})
	l.line += strings.Count(body, "\n")
	l.at += len(opener) + len(body) + closerSize
}

func (l *lexer) string() bool {
	rest := l.text[l.at:]
	for _, pair := range l.Raw {
		if strings.HasPrefix(rest, pair[0]) {
			body, _, _ := strings.Cut(rest[len(pair[0]):], pair[1])
			l.emit(stringLiteral, body, min(len(rest), len(pair[0])+len(body)+len(pair[1])))
			return true
		}
	}
	for _, pair := range l.Long {
		if strings.HasPrefix(rest, pair[0]) {
			return l.quoted(rest, pair[0], pair[1], true)
		}
	}
	for _, opener := range l.Heredocs {
		if strings.HasPrefix(rest, opener) {
			return l.heredoc(rest, len(opener))
		}
	}
	switch {
	case strings.IndexByte(l.Quotes, rest[0]) >= 0, rest[0] == '/' && l.Regexps && l.wantsValue():
		return l.quoted(rest[:min(len(rest), maxString)], rest[:1], rest[:1], false)
	case rest[0] == '\'': // a character, unless it is a lifetime or a prime
		return l.quoted(rest[:min(len(rest), len(`'\n'`))], "'", "'", false)
	}
	return false
}

// maxString bounds the search for the end of a string on one line.
const maxString = 4096

// wantsValue reports whether a slash here would open a regular expression, and not divide.
func (l *lexer) wantsValue() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == punctuation && strings.Contains("( , = : =~ && || [ ! ?", last.text)
}

// quoted reads a string with backslash escapes. A quote that is not closed on its line is only punctuation.
func (l *lexer) quoted(rest, opener, closer string, long bool) bool {
	for i := len(opener); i < len(rest); i++ {
		switch {
		case rest[i] == '\\':
			i++
		case rest[i] == '\n' && !long:
			return false
		case rest[i] == closer[0] && strings.HasPrefix(rest[i:], closer):
			l.emit(stringLiteral, rest[len(opener):i], i+len(closer))
			return true
		}
	}
	if long {
		l.emit(stringLiteral, rest[len(opener):], len(rest))
	}
	return long
}

// heredoc reads up to the line that repeats the opener's word. The rest of the opener's own line goes with it.
func (l *lexer) heredoc(rest string, size int) bool {
	head, body, _ := strings.Cut(rest[size:], "\n")
	name := strings.TrimLeft(head, `'" `)
	name = name[:len(name)-len(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"))]
	if name == "" {
		return false
	}
	end := 0
	for line := range strings.Lines(body) {
		if strings.TrimRight(strings.TrimSpace(line), ";,)") == name {
			end += strings.Index(line, name) + len(name)
			break
		}
		end += len(line)
	}
	l.emit(stringLiteral, body[:end], min(len(rest), size+len(head)+1+end))
	l.depth += strings.Count(head, "(") - strings.Count(head, ")")
	return true
}
