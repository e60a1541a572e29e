package pwsh

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// ParseCmd reads a line or a batch file for cmd.exe. Its own commands become the cmdlets that do the same.
func ParseCmd(text string) (*Block, error) {
	p := &cmdParser{parser{text: []rune(strings.TrimPrefix(text, "\ufeff"))}}
	return &Block{Body: p.lines(false)}, p.err
}

type cmdParser struct{ parser }

// lines reads commands up to the end of the text, or of the brackets that they are in.
func (p *cmdParser) lines(inBrackets bool) (list []Node) {
	p.descend()
	defer p.ascend()
	for {
		p.while(func(c rune) bool { return oneOf(c, " \t\r\n&|@") })
		if p.peek() == end || inBrackets && p.takes(")") {
			return list
		}
		list = append(list, p.chain(inBrackets))
	}
}

func (p *cmdParser) blanks() { p.while(func(c rune) bool { return oneOf(c, " \t") }) }

func (p *cmdParser) chain(inBrackets bool) Node {
	n := &Chain{First: p.pipeline(inBrackets)}
	for p.sees("&&") || p.sees("||") {
		and := p.peek() == '&'
		p.at += 2
		n.Links = append(n.Links, Link{and, p.pipeline(inBrackets)})
	}
	return n
}

func (p *cmdParser) pipeline(inBrackets bool) Node {
	n := &Pipeline{Stages: []Stage{p.stage(inBrackets)}}
	for !p.sees("||") && p.takes("|") {
		n.Stages = append(n.Stages, p.stage(inBrackets))
	}
	return n
}

func (p *cmdParser) stage(inBrackets bool) (stage Stage) {
	p.descend()
	defer p.ascend()
	p.while(func(c rune) bool { return oneOf(c, " \t@") })
	start := p.at
	switch first := strings.ToLower(p.while(isNameRune)); {
	case first == "" && p.takes("("):
		stage.Node = &Try{Body: p.lines(true)}
		p.words(&stage, inBrackets)
	case first == "rem" || first == "" && p.peek() == ':': // a comment or a label
		p.while(func(c rune) bool { return c != '\n' })
		stage.Node = &Try{}
	case first == "if":
		stage.Node = p.ifCommand(inBrackets)
	case first == "for":
		stage.Node = p.forCommand(inBrackets)
	default:
		p.at = start
		stage.Node = cmdCommand(p.words(&stage, inBrackets))
	}
	return stage
}

func (p *cmdParser) ifCommand(inBrackets bool) Node {
	n := &If{Condition: &Text{Value: lex.Unknown}}
	test, negated := strings.ToLower(p.word(false)), false
	for test == "/i" || test == "not" {
		negated = negated || test == "not"
		test = strings.ToLower(p.word(false))
	}
	switch {
	case test == "exist":
		n.Condition = &Group{Body: []Node{single(cmdlet("Test-Path", Argument{Value: percentTemplate(p.word(false))}))}}
	case test == "errorlevel" || test == "defined":
		p.word(false)
	case !strings.Contains(test, "=="): // a comparison in three words
		p.word(false)
		p.word(false)
	}
	if negated {
		n.Condition = &Operation{Operator: "not", Right: n.Condition}
	}
	p.blanks()
	if !p.takes("(") {
		n.Then = []Node{p.chain(inBrackets)}
		return n
	}
	n.Then = p.lines(true)
	start := p.at
	if strings.EqualFold(p.word(inBrackets), "else") {
		n.Else = []Node{p.chain(inBrackets)}
	} else {
		p.at = start
	}
	return n
}

// forCommand reads the command of a "for", whose variable stays unknown.
func (p *cmdParser) forCommand(inBrackets bool) Node {
	p.while(func(c rune) bool { return c != ')' })
	p.takes(")")
	p.word(false) // do
	return &Loop{Start: []Node{&Unread{What: "a loop of cmd"}}, Body: []Node{p.chain(inBrackets)}}
}

// words reads the words of a command, and adds its redirections to stage.
func (p *cmdParser) words(stage *Stage, inBrackets bool) (list []string) {
	for p.blanks(); p.peek() != end && !oneOf(p.peek(), "&|\r\n") && (!inBrackets || p.peek() != ')'); p.blanks() {
		r := Redirect{Output: !p.sees("2>")}
		switch {
		case p.takes("2>&1") || p.takes("1>&2") || p.takes(">&2"):
			continue
		case p.takes("<"):
			r = Redirect{Input: true}
		case p.takes(">") || p.takes("1>") || p.takes("2>"):
			r.Append = p.takes(">")
		default:
			list = append(list, p.word(inBrackets))
			continue
		}
		r.File = percentTemplate(p.word(inBrackets))
		stage.Redirects = append(stage.Redirects, r)
	}
	return list
}

func (p *cmdParser) word(inBrackets bool) string {
	var word strings.Builder
	p.blanks()
	for quoted := false; p.peek() != end && !isLineEnd(p.peek()); {
		if !quoted && (oneOf(p.peek(), " \t&|<>") || inBrackets && p.peek() == ')') {
			break
		}
		switch c := p.next(); {
		case c == '"':
			quoted = !quoted
		case c != '^' || quoted:
			word.WriteRune(c)
		case !p.takes("\r\n") && !p.takes("\n") && p.peek() != end:
			word.WriteRune(p.next())
		}
	}
	return word.String()
}

// percentTemplate reads the variables of a word of cmd: %NAME%, and %1 or %f, which are not known.
func percentTemplate(word string) Node {
	var s pieces
	for {
		before, rest, found := strings.Cut(word, "%")
		s.text.WriteString(before)
		name, after, closed := strings.Cut(rest, "%")
		switch {
		case !found:
			return s.node()
		case strings.HasPrefix(rest, "~dp0"):
			s.add(&Variable{Name: "psscriptroot"})
			word = `\` + rest[len("~dp0"):]
		case !closed || name == "":
			s.text.WriteString(lex.Unknown)
			return s.node()
		case strings.EqualFold(name, "cd"):
			s.add(&Variable{Name: "pwd"})
			word = after
		default:
			s.add(&Variable{Name: "env:" + strings.ToLower(name)})
			word = after
		}
	}
}

func cmdlet(name string, arguments ...Argument) *Command {
	return &Command{Name: &Text{Value: name}, Arguments: arguments}
}

// cmdCall is one of cmd's own commands.
type cmdCall struct {
	name     string
	switches []string // in lower case, without their slashes
	operands []Node
}

const (
	cmdFileCommands words.Set = "del erase rd rmdir copy move ren rename md mkdir type cd chdir pushd popd dir mklink"
	cmdHarmless     words.Set = "cls title color ver vol pause setlocal endlocal chcp date time path shift"
)

// cmdCommand returns the statement that does what a command of cmd does.
func cmdCommand(list []string) Node {
	if len(list) == 0 {
		return &Try{}
	}
	name, attached, _ := strings.Cut(strings.ToLower(list[0]), "/") // rd/s/q
	switch {
	case cmdFileCommands.Has(name):
		return newCmdCall(name, append([]string{"/" + attached}, list[1:]...)).statement()
	case cmdHarmless.Has(name):
		return &Try{}
	case name == "call":
		return cmdCommand(list[1:])
	case name == "start":
		isOwn := func(word string) bool { return word == "" || words.Set("/b /wait /min").Has(strings.ToLower(word)) }
		return cmdCommand(slices.DeleteFunc(list[1:], isOwn))
	case name == "echo" || name == "echo.":
		return percentTemplate(strings.Join(list[1:], " "))
	case name == "set":
		variable, value, _ := strings.Cut(strings.Join(list[1:], " "), "=")
		return &Assign{Target: &Variable{Name: "env:" + strings.ToLower(variable)}, Operator: "=", Value: single(percentTemplate(value))}
	case name == "goto" || name == "exit": // what follows may be reached by a label
		return &Unread{What: "a jump of cmd"}
	}
	// With its ending, a name such as "sort" or "where" is not taken for PowerShell's alias.
	program := list[0]
	if Find(program) != nil {
		program += ".exe"
	}
	c := &Command{Name: percentTemplate(program)}
	for _, word := range list[1:] {
		c.Arguments = append(c.Arguments, Argument{Value: percentTemplate(word)})
	}
	return c
}

func newCmdCall(name string, list []string) cmdCall {
	c := cmdCall{name: name}
	for _, word := range list {
		parts := strings.Split(strings.ToLower(word), "/")
		isSwitch := len(parts) > 1 && parts[0] == "" && !slices.ContainsFunc(parts, func(s string) bool { return len(s) > 2 && s[1] != ':' })
		if isSwitch {
			c.switches = append(c.switches, parts[1:]...)
		} else {
			c.operands = append(c.operands, percentTemplate(word))
		}
	}
	return c
}

func (c cmdCall) statement() Node {
	all, force := Argument{Value: &List{Items: c.operands}}, Argument{Name: "Force"}
	var recurse []Argument
	if slices.Contains(c.switches, "s") {
		recurse = []Argument{{Name: "Recurse"}}
	}
	if len(c.operands) == 0 && c.name != "popd" {
		return &Text{Value: lex.Unknown} // it only prints
	}
	switch c.name {
	case "del", "erase":
		files := cmdlet("Get-ChildItem", append(recurse, all, force, Argument{Name: "File"})...)
		return &Pipeline{Stages: []Stage{{Node: files}, {Node: cmdlet("Remove-Item", force)}}}
	case "rd", "rmdir":
		return cmdlet("Remove-Item", append(recurse, all, force)...)
	case "copy", "move", "ren", "rename":
		return cmdlet(strings.Replace(c.name, "rename", "ren", 1), c.operand(0), c.operand(1), force)
	case "mklink":
		return cmdlet("New-Item", c.operand(0), Argument{Name: "ItemType", Value: &Text{Value: "SymbolicLink"}}, Argument{Name: "Value"}, c.operand(1))
	case "dir":
		return cmdlet("Get-ChildItem", append(recurse, all)...)
	case "popd":
		return cmdlet(c.name)
	}
	return cmdlet(c.name, all) // PowerShell has an alias of that name
}

// operand returns an operand, or the working folder if it is left out.
func (c cmdCall) operand(i int) Argument {
	if i < len(c.operands) {
		return Argument{Value: c.operands[i]}
	}
	return Argument{Value: &Text{Value: "."}}
}
