package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// cmdletCall is one run of a cmdlet.
type cmdletCall struct {
	*powerShell
	*pwsh.Cmdlet
	given     map[string]object // by the full names of its parameters
	arguments []argument
}

// bindCall gives each argument to its parameter. It reports false if one does not fit.
func (p *powerShell) bindCall(cmdlet *pwsh.Cmdlet, arguments []argument) (cmdletCall, bool) {
	c := cmdletCall{p, cmdlet, map[string]object{}, arguments}
	if cmdlet.Positional == "" { // the table leaves out parameters that make no difference
		return c, true
	}
	to, fits := cmdlet.Bind(shapesOf(arguments))
	for i, name := range to {
		value := arguments[i].object
		if arguments[i].Name != "" && !arguments[i].HasValue {
			value = truthObject(yes)
		}
		if earlier, again := c.given[name]; again {
			value = earlier.with(value)
		}
		c.given[name] = value
	}
	return c, fits
}

func (p *powerShell) cmdlet(cmdlet *pwsh.Cmdlet, arguments []argument) result {
	c, fits := p.bindCall(cmdlet, arguments)
	if !fits && cmdlet.Does != pwsh.Prints {
		p.opaque(cmdlet.Name)
	}
	run := c.run
	if c.changesFiles() && slices.ContainsFunc(c.given[""].Items, isBlock) {
		// In `Remove-Item .\{a,b}` the braces are an argument too many, so nothing happens to `.\`.
		run = func() result { return result{} }
	}
	r := p.enter(append([]string{cmdlet.Name}, nativeWords(arguments)...), nil, run)
	for _, parameter := range [...]string{"OutVariable", "ErrorVariable", "PipelineVariable", "Variable"} {
		if c.has(parameter) {
			p.setVariable(strings.ToLower(c.text(parameter)), textObject(Unknown))
		}
	}
	return result{ok: r.ok}
}

func isBlock(item string) bool { return strings.HasPrefix(item, blockMark) }

// has reports whether a parameter is given, and is not a switch that is turned off.
func (c cmdletCall) has(parameter string) bool {
	if parameter == "Path" && (c.has("LiteralPath") || c.takesPipedPaths()) {
		return true
	}
	value, given := c.given[parameter]
	return given && (len(value.Items) != 1 || value.Items[0] != pwsh.False)
}

func (c cmdletCall) text(parameter string) string { return c.given[parameter].Text() }

// run works out what the cmdlet does, as the running command.
func (c cmdletCall) run() result {
	if c.Like != "" || c.Does == pwsh.Prints || c.Does == pwsh.Passes {
		c.current().Role = catalog.Editor // as echo and cat are, for what is redirected to a file
	}
	_, decided := c.given["WhatIf"]
	if c.given["WhatIf"].truth() == yes || !decided && c.Like != "" && c.changesFiles() && c.variableNamed("whatifpreference").truth() == yes {
		return result{}
	}
	if block := c.blockOf(c.given["NewName"].with(c.given["Destination"])); block != nil {
		return c.forEachPiped(block)
	}
	switch c.Does {
	case pwsh.Stores:
		return c.store()
	case pwsh.Discards:
		return c.storeIn("", func() result { return result{} })
	case pwsh.Prints:
		return c.say()
	case pwsh.Makes:
		return c.make()
	case pwsh.Renames:
		return c.renameItem()
	case pwsh.Selects:
		return c.selectItems()
	case pwsh.Evaluates:
		return c.evaluateText()
	case pwsh.Starts:
		return c.start()
	case pwsh.AsLike:
		r := c.asUnix()
		if out := c.at.out; out != nil && (c.Name == "Get-Content" && c.has("Raw") || c.Name == "Out-String" && len(c.arguments) == 0) {
			c.whole = wholeText{out.String(), out.String()}
		}
		return r
	}
	c.runSilently()
	return result{}
}

func (c cmdletCall) changesFiles() bool {
	return strings.HasSuffix(c.Name, "-Item") || c.Does == pwsh.Stores
}

// runSilently follows the cmdlets that run no Unix command, and whose status says nothing.
func (c cmdletCall) runSilently() {
	switch c.Does {
	case pwsh.Passes:
		passed := c.piped()
		for _, arg := range c.arguments {
			passed = passed.alsoFrom(arg.object)
		}
		c.output(object{Value: pwsh.Unknown(), contents: passed.contents})
	case pwsh.Lists:
		c.listItems()
	case pwsh.Names:
		c.nameItems()
	case pwsh.Tests:
		c.output(truthObject(c.exists()))
	case pwsh.Joins:
		c.joinPaths()
	case pwsh.Splits:
		c.splitPaths()
	case pwsh.Filters:
		c.keep(c.piped(), c.wanted)
	case pwsh.Repeats:
		c.repeatForEach()
	case pwsh.RunsBlocks:
		c.runBlocks()
	case pwsh.SetsItem:
		c.setItem(c.given["Value"])
	case pwsh.SetsVariable:
		c.setVariable(strings.ToLower(c.text("Name")), c.given["Value"])
	case pwsh.SetsAlias:
		c.setVariable("alias:"+strings.ToLower(c.text("Name")), c.given["Value"])
	case pwsh.Constructs:
		c.construct()
	}
}

// asUnix runs the Unix command that the table gives.
func (c cmdletCall) asUnix() result {
	if c.Like == "" {
		return result{}
	}
	if !c.has("Path") {
		return c.onPaths(nil)
	}
	paths := c.items()
	if len(paths) == 0 {
		c.emit("")
	}
	// Several files may go to a name that is no folder, one after the other.
	together := max(len(paths), 1)
	if c.has("Destination") && !c.isFolder(c.target("Destination")) && !c.noDisk {
		together = 1
	}
	var r result
	for some := range slices.Chunk(paths, together) {
		r = c.onPaths(some)
	}
	return r
}

// target returns the one path that a parameter names.
func (c cmdletCall) target(parameter string) string {
	path := cmp.Or(lex.At(c.pathsOf(parameter), 0), Unknown)
	if strings.ContainsAny(path, "*?") { // some cmdlets match it, and some take it as it is
		c.opaque(c.Name)
	}
	return path
}

func (c cmdletCall) onPaths(paths []string) result {
	return c.unix(c.Unix(c.has, func(parameter string) []string {
		value, given := c.given[parameter]
		switch {
		case parameter == "Path":
			return paths
		case !given:
			return nil
		case listed("Destination DestinationPath OutFile InFile", parameter):
			return []string{c.target(parameter)}
		case parameter == "Pattern":
			return []string{pwsh.Join(value.Texts(), "|")}
		case parameter == "Method" || parameter == "CustomMethod":
			return []string{strings.ToUpper(value.Text())}
		case parameter == "Context":
			return []string{lex.At(value.Texts(), len(value.Items)-1)}
		}
		c.noteOrigins(value, []string{value.Text()})
		return []string{value.Text()}
	})...)
}

// unix runs a Unix command on behalf of the running cmdlet.
func (p *powerShell) unix(words ...string) result {
	p.current().Wrapper = true
	return p.run(words, nil)
}

// store follows Set-Content and its kin.
func (c cmdletCall) store() result {
	value, given := c.given["Value"]
	if !given {
		value, given = c.given["InputObject"]
	}
	if !given {
		value = c.piped()
	}
	text := pwsh.Join(value.Texts(), "\n") + "\n"
	switch {
	case !given && c.at.in == nil || strings.HasPrefix(c.Name, "Export-") || c.isFile(value):
		text = Unknown
	case c.has("NoNewline") || len(value.Items) == 0:
		text = pwsh.Join(value.Texts(), "")
	}
	return c.storeIn(windowsPath(c.given["Path"].with(c.given["LiteralPath"]).Text()), func() result {
		if !given || !c.takesPipedPaths() {
			c.at.in = &input{text: text, contents: value.contents}
		}
		return c.asUnix()
	})
}

// say follows Write-Output and Write-Host.
func (c cmdletCall) say() result {
	said := c.piped()
	for _, parameter := range [...]string{"InputObject", "Object", "Message"} {
		said = said.with(c.given[parameter])
	}
	c.emit("")
	text := said.lines()
	if c.Name != "Write-Output" { // it goes to the screen, and not down the pipeline
		c.at.out, c.at.outlet, c.at.redirected, text = nil, nil, false, said.Text()
	}
	c.noteOrigins(object{contents: said.contents}, []string{text})
	c.status = said.status
	return c.unix("echo", text)
}

// make follows New-Item and mkdir.
func (c cmdletCall) make() (r result) {
	if len(pwsh.Drive(c.text("Path"))) > 1 {
		c.setItem(c.given["Value"])
		return r
	}
	paths := c.paths(c.given["Path"], c.has("Name"))
	if c.has("Name") {
		paths = slices.Clone(orHere(paths))
		for i, dir := range paths {
			paths[i] = dir + "/" + windowsPath(c.text("Name"))
		}
	}
	kind := strings.ToLower(cmp.Or(c.text("ItemType"), "file"))
	out := c.at.out
	for _, path := range paths {
		c.at.out = nil
		switch target := windowsPath(c.text("Value")); {
		case c.Name == "mkdir" || kind[0] == 'd' || kind[0] == 'c':
			r = c.unix("mkdir", "-p", "--", path)
		case kind[0] == 's' || kind[0] == 'j':
			r = c.unix("ln", "-s", "-f", "-T", "--", target, path)
		case kind[0] == 'h':
			r = c.unix("ln", "-f", "-T", "--", target, path)
		case c.has("Force") || c.stat(path).kind == missing || !c.settled(): // otherwise it fails
			r = c.makeFile(path)
		}
	}
	c.at.out = out
	c.output(c.asFiles(paths))
	return r
}

func (c cmdletCall) makeFile(path string) result {
	if folder := pwsh.Parent(path); c.has("Force") && folder != "" && !c.isFolder(folder) {
		c.makeFolders(folder)
	}
	value, outer := c.piped().with(c.given["Value"]), c.at
	c.at.in, c.at.outlet = &input{text: value.lines(), contents: value.contents}, &outlet{}
	r := c.unix("tee", "--", path)
	c.at = outer
	return r
}

func (c cmdletCall) renameItem() (r result) {
	for _, path := range c.items() {
		r = c.unix("mv", "-T", "--", path, lex.Join(pwsh.Parent(path), lex.Base(c.text("NewName"))))
	}
	return r
}

// forEachPiped runs the cmdlet for each file that is piped in, with a block that works out the file's new name.
func (c cmdletCall) forEachPiped(block *pwsh.Block) result {
	files := c.piped()
	c.at.in = nil
	c.forEach(files, "_", func() {
		name := textObject(c.valueOf(block.Body).Text())
		c.given["LiteralPath"], c.given["NewName"], c.given["Destination"] = c.variableNamed("_"), name, name
		c.run()
	})
	return result{}
}

// setItem sets a variable of the environment, or whatever else the path names.
func (c cmdletCall) setItem(value object) {
	path := c.given["Path"].with(c.given["LiteralPath"]).Text()
	drive := pwsh.Drive(path)
	if !listed("env variable alias function", strings.ToLower(drive)) {
		c.opaque(c.Name)
		return
	}
	c.setVariable(strings.ToLower(drive+":"+strings.TrimLeft(path[len(drive)+1:], `\/`)), value)
	c.emit("")
}

// evaluateText follows Invoke-Expression, whose status is a success whatever the code's was.
func (c cmdletCall) evaluateText() result {
	code := c.piped().with(c.given["Command"])
	c.at.in = nil
	c.nested("", func() result { return c.code(pwsh.Join(code.Texts(), "\n"), pwsh.Parse) })
	return result{}
}

func (c cmdletCall) runBlocks() {
	c.current().Wrapper = true
	c.at.background = strings.HasSuffix(c.Name, "Job")
	if slices.ContainsFunc(c.arguments, func(arg argument) bool { return listed("computername cn session hostname", strings.ToLower(arg.Name)) }) {
		c.opaque(c.Name) // the code runs on another machine
		return
	}
	found := false
	for _, arg := range c.arguments {
		if block := c.blockOf(arg.object); block != nil {
			found = true
			c.invoke(block, argumentsOf([]string{Unknown, Unknown, Unknown}), false)
		}
	}
	if !found {
		c.opaque(c.Name)
	}
}

// construct follows New-Object, which is another way to write [Type]::new(…).
func (c cmdletCall) construct() {
	var values []object
	for _, arg := range c.arguments {
		for _, item := range arg.Items {
			values = append(values, textObject(item))
		}
	}
	if len(values) > 0 {
		c.output(c.method(pwsh.TypeName(values[0].Text())+"::new", textObject(Unknown), values[1:]))
	}
}
