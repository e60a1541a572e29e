package shell

import (
	"strings"

	"bailiff/internal/catalog"
)

// language is what is needed to split a program into tokens.
type language struct {
	name    string
	comment string // starts one that runs to the end of the line
	quotes  string
	fill    string // opens an expression inside a string
	fills   string // the quotes in which it does
	sigils  bool   // variables start with "$", and "." joins strings
}

var (
	python      = language{name: "python", comment: "#", quotes: `'"`, fill: "{"}
	javaScript  = language{name: "node", comment: "//", quotes: "'\"`", fill: "${", fills: "`"}
	ruby        = language{name: "ruby", comment: "#", quotes: "'\"`", fill: "#{", fills: "\"`"}
	perl        = language{name: "perl", comment: "#", quotes: "'\"`", fill: "$", fills: "\"`", sigils: true}
	php         = language{name: "php", comment: "//", quotes: "'\"`", fill: "$", fills: "\"`", sigils: true}
	lua         = language{name: "lua", comment: "--", quotes: `'"`}
	awkLanguage = language{name: "awk", comment: "#", quotes: `"`}
)

func languageOf(program string) *language {
	switch catalog.Lookup(program).Language {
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

func nameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// tokenize splits code, leaving out comments, and line ends inside round and square brackets.
func tokenize(l *language, code string) []token {
	tokens := make([]token, 0, len(code)/5)
	var indent int32
	var open []byte
	for i, fresh := 0, true; i < len(code); {
		c, start := code[i], i
		t := token{indent: indent}
		switch i++; {
		case c == ' ' || c == '\t' || c == '\r':
			if fresh {
				indent++
			}
			continue
		case c == '\\' && strings.HasPrefix(code[i:], "\n"):
			i++
			continue
		case strings.HasPrefix(code[start:], l.comment):
			i = start + lineLength(code[start:])
			continue
		case l.comment == "//" && strings.HasPrefix(code[start:], "/*"):
			_, rest, _ := strings.Cut(code[i:], "*/")
			i = len(code) - len(rest)
			continue
		case c == '\n':
			if len(open) == 0 || open[len(open)-1] == '{' {
				tokens, indent, fresh = append(tokens, token{text: "\n", indent: indent}), 0, true
			}
			continue
		case strings.IndexByte(l.quotes, c) >= 0:
			prefix := ""
			if last := len(tokens) - 1; l == &python && start > 0 && nameByte(code[start-1]) && last >= 0 && len(tokens[last].text) <= 2 && strings.Trim(tokens[last].text, "rbfuRBF") == "" {
				prefix, tokens = strings.ToLower(tokens[last].text), tokens[:last]
			}
			t.text, i = quotedText(code, start, l == &python || l == &javaScript && c != '`')
			t.kind, t.quote, t.filled = literal, c, strings.Contains(prefix, "f") || strings.IndexByte(l.fills, c) >= 0
			if !strings.Contains(prefix, "r") {
				t.text = unescape(t.text)
			}
		case c == '/' && l != &python && l != &php && startsPattern(tokens):
			_, i = quotedText(code, start, true)
			t.kind, t.text = identifier, "/pattern/"
		case nameByte(c):
			for i < len(code) && nameByte(code[i]) {
				i++
			}
			t.kind, t.text = identifier, code[start:i]
		default:
			t.text = code[start:i]
			if c == '(' || c == '[' || c == '{' {
				open = append(open, c)
			} else if (c == ')' || c == ']' || c == '}') && len(open) > 0 {
				open = open[:len(open)-1]
			}
		}
		tokens, fresh = append(tokens, t), false
	}
	return tokens
}

func lineLength(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i
	}
	return len(s)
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
