package pwsh

import (
	"strings"
	"unicode"
)

// blockUntil reads a script up to its closing character.
func (p *parser) blockUntil(closing rune) *Block {
	b, start := &Block{}, p.at
	b.Parameters = p.parameterClause()
	for p.section(b) {
	}
	b.Body = append(b.Body, p.statementsUntil(closing)...)
	if p.err == nil && closing != end {
		b.Source = string(p.text[start : p.at-1])
	}
	return b
}

// parameterClause reads the param(…) that a script may start with.
func (p *parser) parameterClause() []Parameter {
	start := p.at
	for p.skipLines(); p.peek() == '['; p.skipLines() { // such as [CmdletBinding()]
		p.typeName()
	}
	if p.takesKeyword("param") {
		return p.parameters()
	}
	p.at = start
	return nil
}

func (p *parser) parameters() (list []Parameter) {
	p.expect("(")
	for p.skipLines(); p.peek() != ')' && p.peek() != end; p.skipLines() {
		var one Parameter
		for ; p.peek() == '['; p.skipLines() {
			one.Switch = p.typeName() == "switch" || one.Switch
		}
		one.Name = p.variable().Name
		p.skipLines()
		if p.takes("=") {
			one.Default = p.expression(withoutCommas)
		}
		list = append(list, one)
		p.skipLines()
		p.takes(",")
	}
	p.expect(")")
	return list
}

// section reads one of a block's named parts, if one comes next.
func (p *parser) section(b *Block) bool {
	start := p.at
	p.skipSeparators()
	name := p.keyword()
	p.skipLines()
	switch {
	case p.peek() != '{':
	case name == "begin":
		b.Body = p.braces()
		return true
	case name == "process":
		b.Process = p.braces()
		return true
	case name == "end" || name == "clean":
		b.End = append(b.End, p.braces()...)
		return true
	}
	p.at = start
	return false
}

// statementsUntil reads statements, and the character that closes them.
func (p *parser) statementsUntil(closing rune) (list []Node) {
	for p.skipSeparators(); p.peek() != closing && p.peek() != end; p.skipSeparators() {
		list = append(list, p.statement())
	}
	if closing != end {
		p.expect(string(closing))
	}
	return list
}

func (p *parser) braces() []Node {
	p.expect("{")
	return p.statementsUntil('}')
}

func (p *parser) parentheses() *Group {
	p.expect("(")
	return &Group{Body: p.statementsUntil(')')}
}

func (p *parser) statement() Node {
	p.descend()
	defer p.ascend()
	p.skipLines()
	if p.peek() == ':' && isNameRune(p.ahead(1)) { // a loop's label
		p.at++
		p.while(isNameRune)
		p.skipLines()
	}
	start := p.at
	if n := p.keywordStatement(p.keyword()); n != nil {
		return n
	}
	p.at = start
	return p.chain()
}

// keywordStatement reads the rest of the statement that a keyword starts. It returns nil for any other word.
func (p *parser) keywordStatement(word string) Node {
	switch word {
	case "if":
		return p.ifStatement()
	case "foreach":
		return p.forEach()
	case "while":
		condition := p.parentheses()
		return &Loop{Body: []Node{&If{Condition: condition, Then: p.braces()}}}
	case "for":
		return p.forLoop()
	case "do":
		return p.doLoop()
	case "switch":
		return p.switchStatement()
	case "try":
		return p.try()
	case "trap":
		return &Try{Catches: [][]Node{p.catch()}}
	case "function", "filter":
		return p.function(word == "filter")
	case "class", "enum":
		p.while(func(c rune) bool { return c != '{' })
		p.skipBrackets('{', '}')
		return &Unread{What: "a class"}
	case "exit", "return", "throw", "break", "continue":
		return p.leave(word)
	}
	return nil
}

func (p *parser) ifStatement() Node {
	p.descend()
	defer p.ascend()
	n := &If{Condition: p.parentheses()}
	n.Then = p.braces()
	if p.takesKeyword("elseif") {
		n.Else = []Node{p.ifStatement()}
	} else if p.takesKeyword("else") {
		n.Else = p.braces()
	}
	return n
}

func (p *parser) forEach() Node {
	p.expect("(")
	p.skipLines()
	n := &ForEach{Variable: p.variable().Name}
	if !p.takesKeyword("in") {
		p.fail("in")
	}
	n.In = &Group{Body: p.statementsUntil(')')}
	n.Body = p.braces()
	return n
}

func (p *parser) forLoop() Node {
	p.expect("(")
	var parts [3][]Node // the start, the condition and the step
	for i := range parts {
		p.skipLines()
		if !oneOf(p.peek(), ";)") {
			parts[i] = []Node{p.statement()}
		}
		p.skipSpace()
		p.takes(";")
	}
	p.expect(")")
	body := append(p.braces(), parts[2]...)
	if parts[1] != nil {
		body = []Node{&If{Condition: &Group{Body: parts[1]}, Then: body}}
	}
	return &Loop{Start: parts[0], Body: body}
}

func (p *parser) doLoop() Node {
	body := p.braces()
	if !p.takesKeyword("while") && !p.takesKeyword("until") {
		p.fail("while or until")
	}
	return &Loop{Body: append(body, &If{Condition: p.parentheses()})}
}

func (p *parser) switchStatement() Node {
	n := &Switch{Operator: "eq"}
	for p.skipSpace(); p.takes("-"); p.skipSpace() {
		switch flag := strings.ToLower(p.while(unicode.IsLetter)); {
		case strings.HasPrefix(flag, "r"):
			n.Operator = "match"
		case strings.HasPrefix(flag, "w"):
			n.Operator = "like"
		case strings.HasPrefix(flag, "f"):
			p.skipSpace()
			lines := &Command{Name: &Text{Value: "Get-Content"}, Arguments: []Argument{{Value: p.argumentValue()}}}
			n.Subject = &Group{Body: []Node{single(lines)}}
		}
	}
	if n.Subject == nil {
		n.Subject = p.parentheses()
	}
	p.expect("{")
	for p.skipSeparators(); p.peek() != '}' && p.peek() != end; p.skipSeparators() {
		if p.takesKeyword("default") {
			n.Default = p.braces()
			continue
		}
		pattern := p.argumentValue()
		n.Cases = append(n.Cases, Case{pattern, p.braces()})
	}
	p.expect("}")
	return n
}

func (p *parser) try() Node {
	n := &Try{Body: p.braces()}
	for p.takesKeyword("catch") {
		n.Catches = append(n.Catches, p.catch())
	}
	if p.takesKeyword("finally") {
		n.Finally = p.braces()
	}
	return n
}

// catch reads the kinds of error that a handler is for, and returns its statements.
func (p *parser) catch() []Node {
	for p.skipLines(); p.peek() == '['; p.skipLines() {
		p.typeName()
		p.skipSpace()
		p.takes(",")
	}
	return p.braces()
}

func (p *parser) function(isFilter bool) Node {
	p.skipLines()
	name := strings.ToLower(p.while(func(c rune) bool { return !endsWord(c) }))
	n := &Function{Name: name[strings.IndexByte(name, ':')+1:]} // without its scope
	var parameters []Parameter
	p.skipLines()
	if p.peek() == '(' {
		parameters = p.parameters()
	}
	p.expect("{")
	n.Block = p.blockUntil('}')
	n.Block.Parameters = append(n.Block.Parameters, parameters...)
	if isFilter {
		n.Block.Body, n.Block.Process = nil, n.Block.Body
	}
	return n
}

func (p *parser) leave(keyword string) Node {
	n := &Leave{Keyword: keyword}
	p.skipSpace()
	switch {
	case endsCommand(p.peek()):
	case keyword == "break" || keyword == "continue":
		p.argumentValue() // a label
	default:
		n.Value = &Group{Body: []Node{p.pipeline()}}
	}
	return n
}

// single returns the statement that is just one command or expression.
func single(n Node) *Pipeline { return &Pipeline{Stages: []Stage{{Node: n}}} }
