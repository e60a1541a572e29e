package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/pwsh"
)

// object is a value, with what is known of it besides its text.
type object struct {
	pwsh.Value
	contents contents // what it holds of files
	// status holds the commands that it tells the outcome of. They passed if it is 0 or false, or with trueIfPassed if it is true.
	status       *passed
	trueIfPassed bool
	unset        string // the variable that its one unknown part comes from, if the line never sets that
}

const (
	lastExitCode = "lastexitcode"
	blockMark    = pwsh.Mark + "block "
	tableMark    = pwsh.Mark + "table "
)

func textObject(text string) object { return object{Value: pwsh.One(text)} }

func listOf(items []string) object { return object{Value: pwsh.Many(items)} }

func truthObject(t truth) object {
	if t == maybe {
		return textObject(Unknown)
	}
	return object{Value: pwsh.Bool(t == yes)}
}

func (o object) truth() truth {
	is, known := o.Truth()
	if !known {
		return maybe
	}
	return truthOf(is)
}

func (o object) lines() string { return pwsh.Join(o.Items, "\n") }

// with returns the list of o's items and then other's.
func (o object) with(other object) object {
	o.List = true
	o.Value = pwsh.Operate("+", o.Value, other.Value)
	return o.alsoFrom(other)
}

// alsoFrom notes that a value was made with another.
func (o object) alsoFrom(other object) object {
	if len(other.contents) > 0 && len(o.contents) < maxOrigins {
		o.contents = append(slices.Clip(o.contents), other.contents...)
	}
	o.unset = cmp.Or(o.unset, other.unset)
	if o.status == nil && !other.trueIfPassed {
		o.status = other.status
	}
	return o
}

// part returns one item of a list, which gives away only itself of the files that the list came from.
func (p *powerShell) part(list object, item string) object {
	o := textObject(item)
	o.contents = p.contentsOf(&binding{contents: list.contents}, item)
	return o
}

func (p *powerShell) evaluate(n pwsh.Node) object {
	if !p.deeper() {
		return textObject(Unknown)
	}
	o := p.expression(n)
	p.work += 1 + len(o.Items)>>4
	p.nesting--
	return o
}

func (p *powerShell) expression(n pwsh.Node) (o object) {
	switch n := n.(type) {
	case *pwsh.Text:
		return textObject(n.Value)
	case *pwsh.Template:
		return p.template(n.Parts)
	case *pwsh.Variable:
		return p.variableNamed(n.Name)
	case *pwsh.List:
		return p.commaList(n.Items)
	case *pwsh.Table:
		return p.table(n)
	case *pwsh.Group:
		o = p.valueOf(n.Body)
		o.List = o.List || n.List
	case *pwsh.Block:
		p.blocks = append(p.blocks, n)
		return textObject(blockMark + strconv.Itoa(len(p.blocks)-1))
	case *pwsh.Type:
		return textObject(Unknown)
	case *pwsh.Operation:
		return p.operation(n)
	case *pwsh.Member:
		return p.member(n)
	case *pwsh.Index:
		return p.index(p.evaluate(n.Of), p.evaluate(n.At))
	default:
		o, _ = p.captured(func() result { return p.statement(n) })
	}
	return o
}

func (p *powerShell) template(parts []pwsh.Node) (o object) {
	var texts []string
	for _, part := range parts {
		value := p.evaluate(part)
		text := value.Text()
		p.work += len(text) >> 8
		if p.work > 2*budget && len(text) > maxPath {
			text = Unknown
		}
		o, texts = o.alsoFrom(value), append(texts, text)
	}
	o.Value = pwsh.One(pwsh.Join(texts, ""))
	return o
}

func (p *powerShell) commaList(items []pwsh.Node) (o object) {
	for _, item := range items {
		value := p.evaluate(item)
		o = o.alsoFrom(value)
		o.Items = append(o.Items, value.Items...)
		if len(o.Items) > 4*maxWords {
			o.Items = []string{Unknown}
		}
	}
	o.List = true
	return o
}

// valueOf returns what statements give.
func (p *powerShell) valueOf(list []pwsh.Node) object {
	o, _ := p.outcomeOf(list)
	return o
}

func (p *powerShell) outcomeOf(list []pwsh.Node) (object, result) {
	if len(list) == 1 {
		if n := pwsh.Expression(list[0]); n != nil {
			return p.evaluate(n), result{}
		}
		if n, ok := list[0].(*pwsh.Assign); ok {
			return p.assignment(n)
		}
	}
	return p.captured(func() result { return p.statements(list) })
}

func (p *powerShell) table(n *pwsh.Table) object {
	entries, o := map[string]object{}, object{}
	for i, key := range n.Keys {
		name, value := strings.ToLower(p.evaluate(key).Text()), p.evaluate(n.Values[i])
		entries[name] = value
		o.contents = o.alsoFrom(value).contents
	}
	p.tables = append(p.tables, entries)
	o.Value = pwsh.One(tableMark + strconv.Itoa(len(p.tables)-1))
	return o
}

// marked returns the number after a mark, if o is just that and it is below count.
func marked(o object, mark string, count int) (int, bool) {
	if len(o.Items) != 1 || !strings.HasPrefix(o.Items[0], mark) {
		return 0, false
	}
	i, err := strconv.Atoi(o.Items[0][len(mark):])
	return i, err == nil && i >= 0 && i < count
}

func (p *powerShell) blockOf(o object) *pwsh.Block {
	if i, ok := marked(o, blockMark, len(p.blocks)); ok {
		return p.blocks[i]
	}
	return nil
}

func (p *powerShell) tableOf(o object) map[string]object {
	if i, ok := marked(o, tableMark, len(p.tables)); ok {
		return p.tables[i]
	}
	return nil
}

func (p *powerShell) operation(n *pwsh.Operation) object {
	if n.Left == nil {
		return p.unary(n.Operator, p.evaluate(n.Right))
	}
	left := p.evaluate(n.Left)
	if n.Operator != "and" && n.Operator != "or" {
		return p.operate(n.Operator, left, p.evaluate(n.Right))
	}
	decisive := truthOf(n.Operator == "or")
	if left.truth() == decisive {
		return truthObject(decisive)
	}
	right := p.evaluate(n.Right).truth()
	if n.Operator == "or" {
		return truthObject(max(left.truth(), right))
	}
	return truthObject(min(left.truth(), right))
}

func (p *powerShell) unary(operator string, o object) object {
	switch operator {
	case "not":
		return object{Value: truthObject(-o.truth()).Value, status: o.status, trueIfPassed: !o.trueIfPassed}
	case "-":
		return textObject("-" + o.Text())
	case "join":
		return p.operate(operator, o, object{})
	case "[bool]":
		return object{Value: pwsh.Unknown()}
	case "[void]":
		return object{}
	case "[io.fileinfo]", "[io.directoryinfo]":
		return p.asFiles([]string{windowsPath(o.Text())})
	case "[string]", "[int]", "[string[]]", "[array]", "[ordered]", "[pscustomobject]", "[hashtable]":
		return o
	}
	return object{Value: pwsh.Unknown(), contents: o.contents}
}

func (p *powerShell) operate(operator string, left, right object) object {
	if left.status != nil && !left.trueIfPassed && right.Text() == "0" && listed("eq ne", operator) {
		return object{Value: pwsh.Unknown(), status: left.status, trueIfPassed: operator == "eq"}
	}
	if !p.spend(operatorCost(operator) + (len(left.lines())+len(right.lines()))>>7) {
		return textObject(Unknown)
	}
	o := object{Value: pwsh.Operate(operator, left.Value, right.Value)}
	switch {
	case listed("+ join f replace creplace ireplace split", operator):
		o = o.alsoFrom(left).alsoFrom(right)
	case left.List && o.Known():
		o.contents = left.contents.through(filter.Only(o.lines()))
	case left.List:
		o.contents = left.contents
	}
	return o
}

// operatorCost is higher for the operators that compile a regular expression.
func operatorCost(operator string) int {
	if strings.HasSuffix(operator, "match") || strings.HasSuffix(operator, "replace") || strings.HasSuffix(operator, "split") {
		return 10
	}
	return 1
}

func (p *powerShell) index(of, at object) object {
	if table := p.tableOf(of); table != nil {
		return p.property(of, strings.ToLower(at.Text()))
	}
	o := object{Value: pwsh.Value{List: at.List}}
	for _, text := range at.Texts() {
		i, err := strconv.Atoi(text)
		if err != nil || !of.List || !of.Known() {
			return object{Value: pwsh.Unknown(), contents: of.contents}
		}
		if i < 0 {
			i += len(of.Items)
		}
		if i >= 0 && i < len(of.Items) {
			o.Items = append(o.Items, of.Items[i])
		}
	}
	o.contents = of.contents.through(filter.Only(o.lines()))
	return o
}
