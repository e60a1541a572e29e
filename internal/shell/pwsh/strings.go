package pwsh

import (
	"strconv"
	"strings"
	"unicode"

	"bailiff/internal/shell/lex"
)

// pieces gathers the parts of a string.
type pieces struct {
	parts []Node
	text  strings.Builder
}

func (s *pieces) add(n Node) {
	if s.text.Len() > 0 {
		s.parts = append(s.parts, &Text{Value: s.text.String()})
		s.text.Reset()
	}
	s.parts = append(s.parts, n)
}

func (s *pieces) node() Node {
	last := &Text{Value: s.text.String()}
	if s.parts == nil {
		return last
	}
	return &Template{Parts: append(s.parts, last)}
}

// word reads a word of a command that does not start with a quote.
func (p *parser) word() Node {
	var s pieces
	for !endsWord(p.peek()) && !p.sees("`\n") && !p.sees("`\r") {
		if oneOf(p.peek(), `'"`) {
			p.quoted(&s)
		} else {
			p.expanding(&s)
		}
	}
	return s.node()
}

// quoted reads from a quote to its partner. A doubled quote stands for itself.
func (p *parser) quoted(s *pieces) {
	quote := p.peek()
	p.at++
	for {
		switch c := p.peek(); {
		case c == end:
			p.fail("a closing quote")
			return
		case c == quote && p.ahead(1) != quote:
			p.at++
			return
		case c == quote:
			p.at++
			s.text.WriteRune(p.next())
		case quote == '"':
			p.expanding(s)
		default:
			s.text.WriteRune(p.next())
		}
	}
}

// hereString reads from @' or @" to the line that starts with the same two, the other way round.
func (p *parser) hereString() Node {
	var s pieces
	quote := p.ahead(1)
	closing := "\n" + string(quote) + "@"
	p.at += 2
	p.while(func(c rune) bool { return c != '\n' && unicode.IsSpace(c) })
	if p.takes(closing) {
		return s.node()
	}
	if !p.takes("\n") {
		p.fail("the end of the line")
	}
	for !p.takes(closing) && !p.takes("\r"+closing) {
		switch {
		case p.peek() == end:
			p.fail("the end of the here-string")
			return s.node()
		case quote == '"':
			p.expanding(&s)
		default:
			s.text.WriteRune(p.next())
		}
	}
	return s.node()
}

// expanding reads one character, escape, variable or $(…) of a string in which those have a meaning.
func (p *parser) expanding(s *pieces) {
	switch {
	case p.takes("`"):
		s.text.WriteString(p.escape())
	case p.sees("$("):
		s.add(p.primary())
	case p.startsVariable():
		s.add(p.variable())
	default:
		s.text.WriteRune(p.next())
	}
}

// escape reads what follows a backtick.
func (p *parser) escape() string {
	if p.takes("u{") {
		code, _ := strconv.ParseUint(p.while(isNameRune), 16, 21) // PowerShell refuses a bad one, and then nothing runs
		p.expect("}")
		return string(rune(code))
	}
	const letters, meanings = "0abefnrtv", lex.Separator + "\a\b\x1b\f\n\r\t\v"
	c := p.next()
	if c == end {
		return "`"
	}
	if i := strings.IndexRune(letters, c); i >= 0 {
		return meanings[i : i+1]
	}
	return string(c)
}

func (p *parser) startsVariable() bool {
	return p.peek() == '$' && (isNameRune(p.ahead(1)) || oneOf(p.ahead(1), "{?$^"))
}

func (p *parser) variable() *Variable {
	if !p.startsVariable() {
		p.fail("a variable")
		return &Variable{}
	}
	p.at++
	var name string
	switch {
	case p.takes("{"):
		name = p.while(func(c rune) bool { return c != '}' })
		p.expect("}")
	case !isNameRune(p.peek()):
		name = string(p.next())
	default:
		name = p.while(isNameRune)
		if p.peek() == ':' && isNameRune(p.ahead(1)) {
			p.at++
			name += ":" + p.while(isNameRune)
		}
	}
	return &Variable{Name: strings.ToLower(name)}
}

// Split returns the arguments that a Windows program makes of its command line.
func Split(line string) []string {
	var words []string
	var word strings.Builder
	quoted, started := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case strings.HasPrefix(line[i:], `\"`):
			i++
			word.WriteByte('"')
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ' ' || c == '\t'):
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteByte(c)
		}
		started = true
	}
	if started {
		words = append(words, word.String())
	}
	return words
}
