package shell

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// This file has the cmdlets that pick from a pipeline, or run code for each of its items.

// keep passes on the items that a test wants. One that it cannot decide goes on as something unknown beside it.
func (p *powerShell) keep(items object, wanted func() truth) {
	p.emit("")
	p.at.in = nil
	var doubtful []string
	for _, item := range items.Items {
		verdict := maybe
		if p.spend(1) {
			p.setVariable("_", p.part(items, item))
			verdict = wanted()
		}
		switch verdict {
		case yes:
			p.output(p.part(items, item))
		case maybe:
			doubtful = append(doubtful, pwsh.Slashed(pwsh.ItemText(item)))
		}
	}
	if doubtful != nil {
		some := object{Value: pwsh.One(commonFolder(doubtful) + Unknown), contents: items.contents}
		p.files[some.Items[0]] = p.isFile(items)
		p.output(some)
	}
}

// wanted applies Where-Object's test to $_: a block, or words such as "Name -like *.log".
func (c cmdletCall) wanted() truth {
	var operands []object
	operator := ""
	for _, arg := range c.arguments {
		name := strings.ToLower(arg.Name)
		if block := c.blockOf(arg.object); block != nil {
			return c.valueOf(block.Body).truth()
		}
		if name == "" {
			operands = append(operands, arg.object)
		} else if !listed("property value filterscript", name) {
			operator = name
		}
	}
	if len(operands) == 0 {
		return maybe
	}
	subject := c.property(c.variableNamed("_"), strings.ToLower(operands[0].Text()))
	switch {
	case len(operands) == 2 && operator != "":
		return c.operate(operator, subject, operands[1]).truth()
	case operator == "":
		return subject.truth()
	}
	return maybe
}

// repeatForEach follows ForEach-Object, which takes blocks or the name of a member.
func (c cmdletCall) repeatForEach() {
	items := c.piped()
	c.emit("")
	c.at.in = nil
	var begin, process, end []*pwsh.Block
	for i, arg := range c.arguments {
		block, name := c.blockOf(arg.object), ""
		if i > 0 && !c.arguments[i-1].HasValue {
			name = strings.ToLower(c.arguments[i-1].Name)
		}
		switch {
		case block == nil:
		case strings.HasPrefix(name, "b"):
			begin = append(begin, block)
		case strings.HasPrefix(name, "e"):
			end = append(end, block)
		default:
			process = append(process, block)
		}
	}
	if len(process) == 0 {
		c.eachMember(items)
	}
	for _, block := range begin {
		c.turn(block.Body)
	}
	for _, block := range process {
		c.current().Wrapper = true
		c.forEach(items, "_", func() { c.turn(block.Body) })
	}
	for _, block := range end {
		c.turn(block.Body)
	}
}

// eachMember follows "ForEach-Object FullName" and "ForEach-Object Delete".
func (c cmdletCall) eachMember(items object) {
	words := slices.DeleteFunc(nativeWords(c.arguments), func(word string) bool { return strings.HasPrefix(word, "-") })
	name := strings.ToLower(lex.At(words, 0))
	if len(words) == 1 && pwsh.FindMethod("."+name) == nil && !pwsh.Harmless("."+name) {
		c.output(c.property(items, name))
		return
	}
	var arguments []object
	for _, word := range lex.From(words, 1) {
		arguments = append(arguments, textObject(word))
	}
	c.output(c.method("."+name, items, arguments))
}

// selectItems follows Select-Object.
func (c cmdletCall) selectItems() result {
	isVariable := func(one content) bool { return one.Path == Environment }
	switch {
	case strings.EqualFold(c.text("Property")+c.text("ExpandProperty"), "Name") && slices.ContainsFunc(c.incoming(), isVariable):
		c.pass(c.incoming().reduced(Names))
		return result{}
	case c.has("ExpandProperty") && !c.has("First") && !c.has("Last") && !c.has("Skip"):
		c.output(c.property(c.piped(), strings.ToLower(c.text("ExpandProperty"))))
		return result{}
	case c.has("Property") && c.isFile(c.piped()):
		return result{}
	case c.has("Skip") || c.has("SkipLast") || c.has("Index") || c.has("ExpandProperty") || c.has("Property"):
		// Which items pass, and in what shape, is not worked out.
		items := c.piped()
		c.at.in = &input{text: commonFolder(items.Texts()) + Unknown + "\n", contents: items.contents}
		if c.has("Skip") && c.has("First") {
			c.at.in.contents = items.contents.through(skipping(c.text("Skip"), c.text("First")))
		}
	}
	return c.asUnix()
}

// skipping returns the lines that "Select-Object -Skip" leaves for its -First.
func skipping(skip, first string) filter.Filter {
	skipped, err1 := strconv.ParseUint(skip, 10, 30)
	kept, err2 := strconv.ParseUint(first, 10, 30)
	if err1 != nil || err2 != nil {
		return filter.Filter{}
	}
	return filter.Head(int(skipped + kept)).Then(filter.Tail(int(kept)))
}
