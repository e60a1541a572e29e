package pwsh

import (
	"strings"
	"unicode"
)

func (p *parser) chain() Node {
	n := &Chain{First: p.pipeline()}
	for p.skipSpace(); p.sees("&&") || p.sees("||"); p.skipSpace() {
		and := p.peek() == '&'
		p.at += 2
		p.skipLines()
		n.Links = append(n.Links, Link{and, p.pipeline()})
	}
	if n.Links == nil {
		return n.First
	}
	return n
}

// pipeline reads a pipeline or an assignment.
func (p *parser) pipeline() Node {
	var first Stage
	if p.startsExpression() {
		first.Node = p.expression(withCommas)
		if operator := p.assignment(); operator != "" {
			return &Assign{Target: first.Node, Operator: operator, Value: p.statement()}
		}
		for p.redirect(&first) {
			p.skipSpace()
		}
	} else {
		first = p.command()
	}
	n := &Pipeline{Stages: []Stage{first}}
	for p.takesBar() {
		n.Stages = append(n.Stages, p.command())
	}
	n.Background = !p.sees("&&") && p.takes("&")
	if !n.Background && !endsCommand(p.peek()) {
		p.fail("the end of the statement")
	}
	return n
}

// takesBar moves past a "|", which may start the next line.
func (p *parser) takesBar() bool {
	p.skipSpace()
	start := p.at
	p.skipLines()
	if p.sees("||") || !p.takes("|") {
		p.at = start
		return false
	}
	p.skipLines()
	return true
}

func (p *parser) assignment() string {
	p.skipSpace()
	for _, operator := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.takes(operator) {
			return operator
		}
	}
	return ""
}

// startsExpression reports whether a statement is an expression and not a command, which its first characters decide.
func (p *parser) startsExpression() bool {
	if !unicode.IsDigit(p.peek()) {
		return oneOf(p.peek(), `$(@'"[{!,+-`)
	}
	start := p.at
	p.number()
	isNumber := endsWord(p.peek()) || oneOf(p.peek(), "+-*/%]") || p.sees("..") // "7z" is a program
	p.at = start
	return isNumber
}

func (p *parser) command() Stage {
	c := &Command{}
	c.Dot = p.peek() == '.' && (unicode.IsSpace(p.ahead(1)) || oneOf(p.ahead(1), `$({'"`))
	if c.Dot || p.peek() == '&' {
		p.at++
		p.skipSpace()
	}
	c.Name = p.argumentValue()
	stage := Stage{Node: c}
	for p.skipSpace(); !endsCommand(p.peek()); p.skipSpace() {
		switch {
		case p.redirect(&stage):
		case p.takes("--% "): // the rest of the line goes to the program as it is
			for _, word := range Split(p.while(func(c rune) bool { return !isLineEnd(c) && c != '|' })) {
				c.Arguments = append(c.Arguments, Argument{Value: percentTemplate(word)})
			}
		default:
			c.Arguments = append(c.Arguments, p.argument())
		}
	}
	return stage
}

// redirect reads a redirection, if one comes next.
func (p *parser) redirect(stage *Stage) bool {
	stream := '1'
	switch {
	case oneOf(p.peek(), "123456*") && p.ahead(1) == '>':
		stream = p.next()
	case p.peek() == '<':
		p.fail(`something other than "<"`)
		return false
	case p.peek() != '>':
		return false
	}
	p.at++
	if p.takes("&1") || p.takes("&2") {
		return true
	}
	r := Redirect{Output: stream == '1' || stream == '*', Append: p.takes(">")}
	p.skipSpace()
	r.File = p.argumentValue()
	stage.Redirects = append(stage.Redirects, r)
	return true
}

func (p *parser) argument() Argument {
	start := p.at
	switch {
	case p.peek() == '-' && (unicode.IsLetter(p.ahead(1)) || p.ahead(1) == '?'):
		p.at++
		name := p.while(func(c rune) bool { return isNameRune(c) || c == '-' || c == '?' })
		if p.takes(":") {
			p.skipSpace()
			return Argument{Name: name, Value: p.argumentList()}
		}
		if endsWord(p.peek()) && p.peek() != ',' {
			return Argument{Name: name}
		}
	case p.peek() == '@' && isNameRune(p.ahead(1)):
		p.at++
		name := p.while(isNameRune)
		if endsWord(p.peek()) {
			return Argument{Value: &Variable{Name: strings.ToLower(name)}, Splat: true}
		}
	}
	p.at = start
	value := p.argumentList()
	return Argument{Value: value, Bare: !strings.ContainsAny(string(p.text[start:p.at]), `'"`)}
}

// argumentList reads a value, or several with commas between them.
func (p *parser) argumentList() Node {
	items := []Node{p.argumentValue()}
	for {
		start := p.at
		p.skipSpace()
		if !p.takes(",") {
			p.at = start
			break
		}
		p.skipLines()
		items = append(items, p.argumentValue())
	}
	if len(items) == 1 {
		return items[0]
	}
	return &List{Items: items}
}

// argumentValue reads one value of a command. It ends with its closing quote or bracket, if it starts with one.
func (p *parser) argumentValue() Node {
	if oneOf(p.peek(), `({'"`) || p.sees("$(") || p.peek() == '@' && oneOf(p.ahead(1), `({'"`) {
		return p.postfix(p.primary())
	}
	start := p.at
	if p.startsVariable() {
		v := p.variable()
		if endsWord(p.peek()) || p.startsPostfix() {
			return p.postfix(v)
		}
		p.at = start // it only starts a word, as in $dir\file
	}
	word := p.word()
	if p.at == start {
		p.fail("a word")
	}
	return word
}
