package pwsh

import (
	"strings"
	"unicode"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Whether a comma makes a list, or ends the expression as it does between a method's arguments.
const (
	withCommas    = true
	withoutCommas = false
)

// comparisons may each have "c" or "i" in front, to heed or ignore case.
const comparisons words.Set = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin replace split"

// strength says how tightly an operator binds. It is 0 for anything else.
func strength(operator string) int {
	if len(operator) > 2 && (operator[0] == 'c' || operator[0] == 'i') && comparisons.Has(operator[1:]) {
		operator = operator[1:]
	}
	for i, level := range [...]words.Set{"and or xor", "band bor bxor", comparisons + " join is isnot as shl shr", "??", "+ -", "* / %", "f", ".."} {
		if level.Has(operator) {
			return i + 1
		}
	}
	return 0
}

func (p *parser) expression(commas bool) Node {
	p.descend()
	defer p.ascend()
	condition := p.binary(1, commas)
	if !p.takes("?") {
		return condition
	}
	then := p.expression(commas)
	p.expect(":")
	return &Group{Body: []Node{&If{Condition: condition, Then: []Node{single(then)}, Else: []Node{single(p.expression(commas))}}}}
}

// binary reads operands, and the operators between them that are at least so strong.
func (p *parser) binary(least int, commas bool) Node {
	left := p.list(commas)
	for {
		p.skipSpace()
		start := p.at
		operator := p.operator()
		if strength(operator) < least {
			p.at = start
			return left
		}
		left = &Operation{Operator: operator, Left: left, Right: p.binary(strength(operator)+1, commas)}
	}
}

// operator moves past what may be an operator between two operands.
func (p *parser) operator() string {
	switch c := p.peek(); {
	case c == '-' && unicode.IsLetter(p.ahead(1)):
		p.at++
		return strings.ToLower(p.while(unicode.IsLetter))
	case p.takes(".."):
		return ".."
	case !p.sees("??=") && p.takes("??"):
		return "??"
	case oneOf(c, "+-*/%") && !oneOf(p.ahead(1), "=>"):
		p.at++
		return string(c)
	}
	return ""
}

func (p *parser) list(commas bool) Node {
	items := []Node{p.unary()}
	for p.skipSpace(); commas && p.takes(","); p.skipSpace() {
		items = append(items, p.unary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return &List{Items: items}
}

func (p *parser) unary() Node {
	p.descend()
	defer p.ascend()
	p.skipLines()
	switch c := p.peek(); {
	case p.takes("++") || p.takes("--"):
		return counted(p.unary())
	case p.takes("!"):
		return &Operation{Operator: "not", Right: p.unary()}
	case p.takes(","):
		return &List{Items: []Node{p.unary()}}
	case c == '-' || c == '+':
		operator := p.operator()
		if !words.Set("- + not bnot join split").Has(operator) {
			p.fail("a value")
		}
		return &Operation{Operator: operator, Right: p.unary()}
	case c == '[':
		return p.typed()
	}
	n := p.postfix(p.primary())
	p.skipSpace()
	if (p.sees("++") || p.sees("--")) && endsWord(p.ahead(2)) {
		p.at += 2
		return counted(n)
	}
	return n
}

// counted is "x++" or "x--". Counting is not followed.
func counted(target Node) Node {
	return &Assign{Target: target, Operator: "=", Value: single(&Text{Value: lex.Unknown})}
}

// typed reads a type, and the value that is cast to it if there is one.
func (p *parser) typed() Node {
	t := &Type{Name: p.typeName()}
	if p.sees("::") || p.peek() == '.' {
		return p.postfix(t)
	}
	p.skipSpace()
	if oneOf(p.peek(), `$(@'"[{`) || unicode.IsDigit(p.peek()) {
		return &Operation{Operator: "[" + t.Name + "]", Right: p.unary()}
	}
	return t
}

// typeName reads a type or an attribute in brackets.
func (p *parser) typeName() string {
	start := p.at
	p.skipBrackets('[', ']')
	if p.err != nil {
		return ""
	}
	return TypeName(string(p.text[start+1 : p.at-1]))
}

// TypeName returns the spelling that a [Type] has.
func TypeName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "system.")
}

// skipBrackets moves from an opening bracket to just after its partner.
func (p *parser) skipBrackets(opening, closing rune) {
	for open := 0; ; {
		switch p.peek() {
		case end:
			p.fail(string(closing))
			return
		case '\'', '"':
			p.quoted(&pieces{})
			continue
		case opening:
			open++
		case closing:
			open--
		}
		p.at++
		if open == 0 {
			return
		}
	}
}

func (p *parser) primary() Node {
	p.descend()
	defer p.ascend()
	switch c := p.peek(); {
	case p.takes("(") || p.takes("$(") || p.takes("@("):
		return &Group{Body: p.statementsUntil(')'), List: c == '@'}
	case p.takes("@{"):
		return p.table()
	case p.takes("{"):
		return p.blockUntil('}')
	case p.sees("@'") || p.sees(`@"`):
		return p.hereString()
	case c == '\'' || c == '"':
		var s pieces
		p.quoted(&s)
		return s.node()
	case unicode.IsDigit(c) || c == '.' && unicode.IsDigit(p.ahead(1)):
		return &Text{Value: p.number()}
	}
	return p.variable()
}

// number reads a number, with its unit if it has one.
func (p *parser) number() string {
	start := p.at
	if p.takes("0x") {
		p.while(isNameRune)
	}
	p.while(unicode.IsDigit)
	if p.peek() == '.' && unicode.IsDigit(p.ahead(1)) {
		p.at++
		p.while(unicode.IsDigit)
	}
	digits := p.at
	if unit := strings.ToLower(p.while(isNameRune)); !words.Set("kb mb gb tb l d e3 e6 e9").Has(unit) {
		p.at = digits
	}
	return string(p.text[start:p.at])
}

func (p *parser) table() Node {
	t := &Table{}
	for p.skipSeparators(); p.peek() != '}' && p.peek() != end; p.skipSeparators() {
		if isNameRune(p.peek()) {
			t.Keys = append(t.Keys, &Text{Value: p.while(func(c rune) bool { return isNameRune(c) || c == '-' || c == '.' })})
		} else {
			t.Keys = append(t.Keys, p.unary())
		}
		p.expect("=")
		t.Values = append(t.Values, &Group{Body: []Node{p.statement()}})
	}
	p.expect("}")
	return t
}

func (p *parser) startsPostfix() bool {
	return p.peek() == '[' || p.sees("::") || p.peek() == '.' && (isNameRune(p.ahead(1)) || oneOf(p.ahead(1), `$('"`))
}

// postfix reads the members and indexes that follow a value with no space between.
func (p *parser) postfix(n Node) Node {
	for {
		switch {
		case p.takes("["):
			n = &Index{Of: n, At: p.expression(withCommas)}
			p.expect("]")
		case p.takes("::") || p.takes("?.") || p.startsPostfix() && p.takes("."):
			n = p.member(n)
		default:
			return n
		}
	}
}

func (p *parser) member(of Node) Node {
	m := &Member{Of: of, Name: strings.ToLower(p.while(isNameRune))}
	if m.Name == "" {
		name := p.primary()
		if text, ok := name.(*Text); ok {
			m.Name = strings.ToLower(text.Value)
		} else {
			m.Name, m.Arguments = lex.Unknown, []Node{name} // so that what it runs is seen
		}
	}
	switch {
	case p.peek() == '{' && (m.Name == "where" || m.Name == "foreach"):
		m.Call, m.Arguments = true, []Node{p.primary()}
	case p.takes("("):
		m.Call = true
		for p.skipLines(); p.peek() != ')' && p.peek() != end; p.skipLines() {
			m.Arguments = append(m.Arguments, p.expression(withoutCommas))
			p.skipLines()
			p.takes(",")
		}
		p.expect(")")
	}
	return m
}
