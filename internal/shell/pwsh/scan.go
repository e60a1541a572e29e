package pwsh

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// maxDepth bounds how far constructs may lie within one another.
const maxDepth = 600

// ErrDeep says that the text is nested too deeply to read.
var ErrDeep = errors.New("the command is nested too deeply to read")

// end is what the parser sees past the last character.
const end rune = -1

// parser reads text from left to right. What a character means depends on
// whether it is in a command or an expression, so there is no separate list of tokens.
// After an error it sees only the end of the text, and so every loop finishes.
type parser struct {
	text  []rune
	at    int
	depth int
	err   error
}

// Parse reads a PowerShell script.
func Parse(text string) (*Block, error) {
	p := &parser{text: []rune(strings.TrimPrefix(text, "\ufeff"))}
	block := p.blockUntil(end)
	return block, p.err
}

// fail notes the first thing that is not as it should be.
func (p *parser) fail(wanted string) {
	if p.err == nil {
		p.err = fmt.Errorf("expected %s at character %d", wanted, p.at+1)
	}
	p.at = len(p.text)
}

// descend enters one more level, which the caller leaves with ascend.
func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth && p.err == nil {
		p.err, p.at = ErrDeep, len(p.text)
	}
}

func (p *parser) ascend() { p.depth-- }

// ahead returns the character n places on. PowerShell takes a word processor's quotes and dashes for plain ones.
func (p *parser) ahead(n int) rune {
	if p.at+n >= len(p.text) || p.err != nil {
		return end
	}
	switch c := p.text[p.at+n]; c {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„':
		return '"'
	case '–', '—', '―':
		return '-'
	default:
		return c
	}
}

func (p *parser) peek() rune { return p.ahead(0) }

// next returns the next character as it is written, and moves past it.
func (p *parser) next() rune {
	if p.peek() == end {
		return end
	}
	p.at++
	return p.text[p.at-1]
}

// sees reports whether s, which is ASCII, comes next.
func (p *parser) sees(s string) bool {
	for i := range len(s) {
		if p.ahead(i) != rune(s[i]) {
			return false
		}
	}
	return true
}

// takes moves past s if it comes next.
func (p *parser) takes(s string) bool {
	if !p.sees(s) {
		return false
	}
	p.at += len(s)
	return true
}

// expect moves past s, which may be on a later line.
func (p *parser) expect(s string) {
	p.skipLines()
	if !p.takes(s) {
		p.fail(s)
	}
}

// while returns the characters that come next and fit.
func (p *parser) while(fits func(rune) bool) string {
	start := p.at
	for p.peek() != end && fits(p.peek()) {
		p.at++
	}
	return string(p.text[start:p.at])
}

// skipSpace moves past spaces, comments and escaped line ends.
func (p *parser) skipSpace() {
	for {
		switch c := p.peek(); {
		case c != end && !isLineEnd(c) && unicode.IsSpace(c):
			p.at++
		case p.takes("`\r\n") || p.takes("`\n"):
		case p.takes("<#"):
			for p.peek() != end && !p.takes("#>") {
				p.at++
			}
		case c == '#':
			p.while(func(c rune) bool { return !isLineEnd(c) })
		default:
			return
		}
	}
}

// skipLines is skipSpace for where a statement may go on on another line.
func (p *parser) skipLines() {
	for p.skipSpace(); isLineEnd(p.peek()); p.skipSpace() {
		p.at++
	}
}

// skipSeparators moves to the start of the next statement.
func (p *parser) skipSeparators() {
	for p.skipLines(); p.takes(";"); {
		p.skipLines()
	}
}

// takesKeyword moves past a word, in any case, if it comes next on this line or a later one.
func (p *parser) takesKeyword(word string) bool {
	start := p.at
	p.skipLines()
	if p.keyword() == word {
		return true
	}
	p.at = start
	return false
}

// keyword moves past a word of letters, and returns it in lower case. It returns "" if the word goes on with something else.
func (p *parser) keyword() string {
	word := p.while(unicode.IsLetter)
	if !endsWord(p.peek()) && !oneOf(p.peek(), `[$"'`) {
		return ""
	}
	return strings.ToLower(word)
}

func oneOf(c rune, set string) bool { return c != end && strings.ContainsRune(set, c) }

func isLineEnd(c rune) bool { return c == '\n' || c == '\r' }

func isNameRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// endsWord reports whether c ends a word of a command. A ">" within a word does not.
func endsWord(c rune) bool { return c == end || unicode.IsSpace(c) || oneOf(c, ";|&(){},") }

// endsCommand reports whether c ends a command's arguments.
func endsCommand(c rune) bool { return c == end || isLineEnd(c) || oneOf(c, ";|&)}") }
