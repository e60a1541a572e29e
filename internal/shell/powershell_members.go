package shell

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// member follows a property or a call of a .NET method.
func (p *powerShell) member(n *pwsh.Member) object {
	var of object
	var arguments []object
	name := "." + n.Name
	if t, static := n.Of.(*pwsh.Type); static {
		of, name = textObject(Unknown), t.Name+"::"+n.Name
	} else {
		of = p.evaluate(n.Of)
	}
	for _, argument := range n.Arguments {
		arguments = append(arguments, p.evaluate(argument))
	}
	if !n.Call {
		return p.property(of, n.Name)
	}
	o := p.method(name, of, arguments)
	if !pwsh.Harmless(name) && name[0] == '.' && !listed(".where .foreach", name) && !p.isFile(of) {
		p.assignTo(n.Of, object{Value: pwsh.Unknown(), contents: of.contents}) // it may have changed, as a list does by Add
	}
	return o
}

func (p *powerShell) isFile(o object) bool { return len(o.Items) > 0 && p.files[o.Items[0]] }

func (p *powerShell) property(of object, name string) object {
	if table := p.tableOf(of); table != nil {
		if entry, ok := table[name]; ok {
			return entry
		}
		return object{Value: pwsh.Unknown(), contents: of.contents}
	}
	o := object{Value: pwsh.Value{List: of.List}, contents: of.contents.through(filter.JSON("." + name))}
	if name == "count" || name == "length" {
		o = object{Value: pwsh.Unknown(), contents: of.contents.reduced(Summary)}
		if of.Known() && (of.List || name == "count") {
			o.Value = pwsh.One(strconv.Itoa(len(of.Items)))
		}
		return o
	}
	for _, item := range of.Items {
		o.Items = append(o.Items, p.itemProperty(item, name))
	}
	return o
}

func (p *powerShell) itemProperty(item, name string) string {
	switch {
	case name == "path" && p.isFolder(item): // of $PWD or Get-Location
		return item
	case !p.files[item]:
		return Unknown
	case name == "psiscontainer" && Known(item):
		return pwsh.Bool(p.isFolder(item)).Items[0]
	}
	value := pwsh.FileProperty(item, name)
	if name == "directory" || name == "parent" {
		p.files[value] = true
	}
	return value
}

// method returns what a method gives, which is named as in [pwsh.Method].
func (p *powerShell) method(name string, of object, arguments []object) object {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = argument.Text()
	}
	first := lex.At(texts, 0)
	switch method := pwsh.FindMethod(name); {
	case method != nil && name[0] == '.':
		return p.asCmdlet(method, append([]object{of}, arguments...))
	case method != nil:
		return p.asCmdlet(method, arguments)
	case name == "environment::setenvironmentvariable" && len(arguments) > 1:
		p.setVariable("env:"+first, arguments[1])
		return object{}
	case name == "environment::getenvironmentvariable":
		return p.environment(strings.ToUpper(first))
	case name == "environment::getfolderpath" && strings.EqualFold(first, "UserProfile"):
		return p.variableNamed("home")
	case name == "io.directory::setcurrentdirectory":
		p.startDir = p.folder(windowsPath(first))
		return object{}
	case name == "scriptblock::create":
		if block := p.parsed(first, pwsh.Parse); block != nil {
			return p.evaluate(block)
		}
	case name == ".invoke" && p.blockOf(of) != nil:
		o, _ := p.captured(func() result { return p.invoke(p.blockOf(of), argumentsOf(texts), false) })
		return o
	case (name == ".where" || name == ".foreach") && len(arguments) == 1 && p.blockOf(arguments[0]) != nil:
		return p.eachWith(name, of, p.blockOf(arguments[0]))
	case pwsh.Harmless(name) && p.spend(len(of.lines())>>7):
		o := object{Value: pwsh.Call(name, of.Value, texts), contents: of.contents}
		for _, argument := range arguments {
			o = o.alsoFrom(argument)
		}
		o.contents = leftBy(name, texts, o.contents)
		return o
	}
	p.opaque("the method " + name[:min(len(name), 80)])
	return textObject(Unknown)
}

// leftBy returns what the result of a harmless method still holds of files.
func leftBy(method string, arguments []string, held contents) contents {
	const questions = "string::isnullorempty string::isnullorwhitespace .startswith .endswith .contains .equals .indexof"
	length, err := strconv.ParseUint(lex.At(arguments, 1), 10, 30)
	switch {
	case listed(questions, method):
		return held.reduced(Summary)
	case method == ".substring" && err == nil && arguments[0] == "0":
		return held.through(filter.Bytes(int(length)))
	}
	return held
}

// eachWith follows the methods Where and ForEach of a list.
func (p *powerShell) eachWith(method string, list object, block *pwsh.Block) object {
	o, _ := p.captured(func() result {
		if method == ".where" {
			p.keep(list, func() truth { return p.valueOf(block.Body).truth() })
		} else {
			p.forEach(list, "_", func() { p.turn(block.Body) })
		}
		return result{}
	})
	return o
}

// asCmdlet follows a method by the cmdlet that does the same.
func (p *powerShell) asCmdlet(method *pwsh.Method, values []object) object {
	call := cmdletCall{powerShell: p, Cmdlet: pwsh.Find(method.Cmdlet), given: map[string]object{"NoNewline": truthObject(yes)}}
	words := []string{method.Cmdlet}
	for i, parameter := range slices.Collect(method.Parameters.All()) {
		if i < len(values) {
			call.given[parameter] = values[i]
			words = append(words, "-"+parameter, values[i].Text())
		}
	}
	if call.given["Value"].List {
		delete(call.given, "NoNewline")
	}
	if method.Names.Has("io.file::readalltext") {
		call.given["Raw"] = truthObject(yes)
	}
	dir, in := p.sh.dir, p.at.in
	p.sh.dir, p.at.in = p.startDir, nil
	o, _ := p.captured(func() result { return p.enter(words, nil, call.run) })
	p.sh.dir, p.at.in = dir, in
	return o
}
