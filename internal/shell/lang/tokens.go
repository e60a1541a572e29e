package lang

import (
	"strings"

	"bailiff/internal/shell/lex"
)

// language is what is needed to split a program into tokens.
type language struct {
	comment string // starts one that runs to the end of the line
	quotes  string
	fill    string // opens an expression inside a string
	fills   string // the quotes in which it does
	sigils  bool   // variables start with "$", and "." joins strings
}

var (
	python      = language{comment: "#", quotes: `'"`, fill: "{"}
	javaScript  = language{comment: "//", quotes: "'\"`", fill: "${", fills: "`"}
	ruby        = language{comment: "#", quotes: "'\"`", fill: "#{", fills: "\"`"}
	perl        = language{comment: "#", quotes: "'\"`", fill: "$", fills: "\"`", sigils: true}
	php         = language{comment: "//", quotes: "'\"`", fill: "$", fills: "\"`", sigils: true}
	lua         = language{comment: "--", quotes: `'"`}
	awkLanguage = language{comment: "#", quotes: `"`}
)

func languageOf(name string) *language {
	switch name {
	case "python":
		return &python
	case "javascript":
		return &javaScript
	case "ruby":
		return &ruby
	case "perl":
		return &perl
	case "php":
		return &php
	case "lua":
		return &lua
	}
	return nil
}

type tokenKind uint8

const (
	mark tokenKind = iota // punctuation, one character at a time
	identifier
	literal
)

type token struct {
	kind   tokenKind
	quote  byte
	filled bool // a string with expressions in it
	indent int32
	text   string
}

// scanner splits code into tokens.
type scanner struct {
	l      *language
	code   string
	i      int
	tokens []token
	indent int32
	fresh  bool   // nothing but space has come on this line
	open   []byte // the brackets that are not yet closed
}

// tokenize splits code, leaving out comments, and line ends inside round and square brackets.
func tokenize(l *language, code string) []token {
	s := scanner{l: l, code: code, tokens: make([]token, 0, len(code)/5), fresh: true}
	for s.i < len(code) {
		if !s.skipBlank() {
			t := s.token()
			t.indent = s.indent
			s.tokens, s.fresh = append(s.tokens, t), false
		}
	}
	return s.tokens
}

// skipBlank passes over a space, a comment or a line end, and reports whether there was one.
func (s *scanner) skipBlank() bool {
	switch rest := s.code[s.i:]; {
	case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
		s.i++
		if s.fresh {
			s.indent++
		}
	case strings.HasPrefix(rest, "\\\n"):
		s.i += 2
	case strings.HasPrefix(rest, s.l.comment):
		s.i += lex.LineLength(rest)
	case s.l.comment == "//" && strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[1:], "*/")
		s.i = len(s.code) - len(after)
	case rest[0] == '\n':
		s.i++
		if len(s.open) == 0 || s.open[len(s.open)-1] == '{' {
			s.tokens = append(s.tokens, token{text: "\n", indent: s.indent})
			s.indent, s.fresh = 0, true
		}
	default:
		return false
	}
	return true
}

func (s *scanner) token() token {
	c, start := s.code[s.i], s.i
	switch {
	case strings.IndexByte(s.l.quotes, c) >= 0:
		return s.literal()
	case c == '/' && s.l != &python && s.l != &php && startsPattern(s.tokens):
		_, s.i = quotedText(s.code, start, true)
		return token{kind: identifier, text: "/pattern/"}
	case lex.NameByte(c):
		for s.i < len(s.code) && lex.NameByte(s.code[s.i]) {
			s.i++
		}
		return token{kind: identifier, text: s.code[start:s.i]}
	case c == '(' || c == '[' || c == '{':
		s.open = append(s.open, c)
	case (c == ')' || c == ']' || c == '}') && len(s.open) > 0:
		s.open = s.open[:len(s.open)-1]
	}
	s.i++
	return token{text: s.code[start:s.i]}
}

func (s *scanner) literal() token {
	t, prefix := token{kind: literal, quote: s.code[s.i]}, s.takePrefix()
	t.text, s.i = quotedText(s.code, s.i, s.l == &python || s.l == &javaScript && t.quote != '`')
	t.filled = strings.Contains(prefix, "f") || strings.IndexByte(s.l.fills, t.quote) >= 0
	if !strings.Contains(prefix, "r") {
		t.text = lex.Unescape(t.text)
	}
	return t
}

// takePrefix takes back the token before a string if it is one of Python's prefixes, such as the f of f"…".
func (s *scanner) takePrefix() string {
	last := len(s.tokens) - 1
	if s.l != &python || last < 0 || !lex.NameByte(s.code[s.i-1]) {
		return ""
	}
	prefix := strings.ToLower(s.tokens[last].text)
	if len(prefix) > 2 || strings.Trim(prefix, "rbfu") != "" {
		return ""
	}
	s.tokens = s.tokens[:last]
	return prefix
}

// startsPattern reports whether a slash after these tokens opens a regular expression.
func startsPattern(tokens []token) bool {
	last := len(tokens) - 1
	return last < 0 || tokens[last].kind == mark && !strings.Contains(")]<", tokens[last].text)
}

// quotedText returns the string that opens at code[start], and where it ends.
func quotedText(code string, start int, oneLine bool) (text string, end int) {
	quote := code[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code[start:], triple) {
		quote, oneLine = triple, false
	}
	start += len(quote)
	for i := start; i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], quote):
			return code[start:i], i + len(quote)
		case code[i] == '\n' && oneLine:
			return code[start:i], i
		}
	}
	return code[start:], len(code)
}
