package shell

import (
	"maps"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// argument is one argument of a command, worked out.
type argument struct {
	pwsh.Shape
	object
	bare   bool // it has no quotes
	commas bool // it is a list that is spelled out
}

// argumentsOf sorts words that another program hands to PowerShell.
func argumentsOf(words []string) []argument {
	arguments := make([]argument, len(words))
	for i, word := range words {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(word, "-"), ":")
		switch {
		case len(word) < 2 || word[0] != '-':
			arguments[i].object = textObject(word)
		case strings.EqualFold(value, "$false"):
			arguments[i] = argument{Shape: pwsh.Shape{Name: name, HasValue: true}, object: truthObject(no)}
		default:
			arguments[i] = argument{Shape: pwsh.Shape{Name: name, HasValue: hasValue}, object: textObject(value)}
		}
	}
	return arguments
}

func (p *powerShell) arguments(list []pwsh.Argument) (arguments []argument) {
	for _, n := range list {
		one := argument{Shape: pwsh.Shape{Name: n.Name, HasValue: n.Value != nil}, bare: n.Bare}
		if n.Value != nil {
			one.object = p.evaluate(n.Value)
			_, one.commas = n.Value.(*pwsh.List)
		}
		if n.Splat {
			arguments = append(arguments, p.splat(one.object)...)
		} else {
			arguments = append(arguments, one)
		}
	}
	return arguments
}

// splat returns the arguments that "@name" stands for.
func (p *powerShell) splat(o object) (arguments []argument) {
	table := p.tableOf(o)
	if table == nil {
		if !o.Known() {
			p.opaque("arguments that are not known in advance")
		}
		return argumentsOf(o.Texts())
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		arguments = append(arguments, argument{Shape: pwsh.Shape{Name: name, HasValue: true}, object: table[name]})
	}
	return arguments
}

// words returns what a program is given for an argument.
func (arg argument) words() []string {
	switch {
	case arg.Name != "" && arg.HasValue:
		return []string{"-" + arg.Name + ":" + pwsh.Join(arg.Texts(), ",")}
	case arg.Name != "":
		return []string{"-" + arg.Name}
	case arg.commas && arg.bare:
		return []string{pwsh.Join(arg.Texts(), ",")}
	}
	return arg.Texts()
}

func nativeWords(arguments []argument) (words []string) {
	for _, arg := range arguments {
		words = append(words, arg.words()...)
	}
	return words
}

func (p *powerShell) commandOf(n *pwsh.Command) result {
	first, in := len(p.e.Commands), p.at.in
	p.at.in = nil // the input is not for the commands within its arguments
	target := p.evaluate(n.Name)
	arguments := p.arguments(n.Arguments)
	p.at.in, p.at.substituted, p.at.origins = in, span{first, len(p.e.Commands)}, nil
	return p.byName(target, arguments, n.Dot)
}

// byName finds a command in PowerShell's order: an alias, a function, a cmdlet, and then a file.
func (p *powerShell) byName(target object, arguments []argument, dot bool) result {
	name := target.Text()
	if alias := p.variable(p.prefix + "alias:" + strings.ToLower(name)); alias != "" {
		name = alias
	}
	if function := p.lookup(p.prefix + "function:" + strings.ToLower(name)); function != nil && !slices.Equal(function.values, []string{Unknown}) {
		target = listOf(function.values)
	}
	if block := p.blockOf(target); block != nil {
		return p.invoke(block, arguments, dot)
	}
	switch cmdlet := pwsh.Find(name); {
	case cmdlet == nil:
	case cmdlet.Does == pwsh.Unseen:
		return p.run(append([]string{cmdlet.Name}, nativeWords(arguments)...), nil)
	case !meansProgram(name, cmdlet, arguments):
		return p.cmdlet(cmdlet, arguments)
	}
	r := p.file(name, arguments, dot)
	p.noteExitCode(r.ok)
	return r
}

// invoke runs a function or a script block. Its status is a success whatever its last command's was.
func (p *powerShell) invoke(block *pwsh.Block, arguments []argument, dot bool) result {
	if p.running[block] > 1 || !p.spend(commandCost) && p.running[block] != 0 {
		p.opaque("a function that calls itself")
		return result{}
	}
	p.running[block]++
	r := p.callBlock(block, arguments, dot)
	if p.work <= budget { // past it, each is read only once
		p.running[block]--
	}
	if p.sh.flow == exited {
		return r
	}
	return result{}
}

// meansProgram reports whether a name such as "rm" is used as the Unix program and not as the alias.
func meansProgram(name string, cmdlet *pwsh.Cmdlet, arguments []argument) bool {
	if !pwsh.AlsoAProgram(name) {
		return false
	}
	isDownload := cmdlet.Name == "Invoke-WebRequest"
	if slices.ContainsFunc(arguments, func(arg argument) bool {
		return strings.HasPrefix(arg.Text(), "--") || isDownload && arg.Name != "" && len(arg.Name) < 3
	}) {
		return true
	}
	if cmdlet.Positional == "" { // sort, whose own arguments name no file
		return slices.ContainsFunc(arguments, func(arg argument) bool { return len(arg.Name) == 1 })
	}
	_, fits := cmdlet.Bind(shapesOf(arguments))
	return !fits
}

func shapesOf(arguments []argument) []pwsh.Shape {
	shapes := make([]pwsh.Shape, len(arguments))
	for i, arg := range arguments {
		shapes[i] = arg.Shape
	}
	return shapes
}

// file runs a script or a program.
func (p *powerShell) file(name string, arguments []argument, dot bool) result {
	path := p.tilde(windowsPath(name))
	program := programName(path)
	words := append([]string{path}, p.programWords(program, arguments)...)
	isBatch := (hasExtension(path, ".bat") || hasExtension(path, ".cmd")) && p.stat(path).kind == regular && !p.installed(path)
	switch {
	case strings.EqualFold(program, "activate.ps1") || program == "activate": // what it does is known, and long
		return p.enter(words, nil, func() result { return result{} })
	case hasExtension(path, ".ps1") || isBatch:
		return p.enter(words, nil, func() result { return p.scriptFile(path, arguments, dot) })
	case listed("cd pushd popd exit set source eval read test", program): // bash's own, which PowerShell lacks
		return p.subshell(func() result { return p.run(words, nil) })
	}
	if unix := pwsh.AsUnix(strings.ToLower(program), nativeWords(arguments)); unix != nil {
		return p.enter(words, nil, func() result { return p.wrap(unix) })
	}
	r := p.run(words, nil)
	return result{ok: r.ok}
}

// programWords returns a program's arguments, with the paths among them as the catalogue expects.
func (p *powerShell) programWords(program string, arguments []argument) (words []string) {
	isShell := listed("cmd powershell pwsh", strings.ToLower(program))
	for _, arg := range arguments {
		if block := p.blockOf(arg.object); block != nil {
			words = append(words, blockWord(block, isShell))
			continue
		}
		for _, word := range arg.words() {
			found := []string{word}
			if !isShell {
				found = p.programPaths(word, arg.bare)
			}
			p.noteOrigins(arg.object, found)
			words = append(words, found...)
		}
	}
	return words
}

// blockWord returns the argument that a script block is: code for another PowerShell, and its text for any other program.
func blockWord(block *pwsh.Block, isShell bool) string {
	if isShell {
		return block.Source
	}
	return "{" + block.Source + "}"
}

// programPaths returns what a program makes of an argument that may be a path. Code and patterns stay as they are.
func (p *powerShell) programPaths(word string, bare bool) []string {
	anchored := len(pwsh.Drive(word)) == 1 && strings.HasPrefix(pwsh.Slashed(word[2:]), "/") || strings.HasPrefix(word, `.\`)
	if !anchored && (strings.ContainsAny(word, " \n|()[]{}^$+'\"") || strings.HasPrefix(word, `\`) || strings.Contains(word, `\.`) && !bare) {
		return []string{word}
	}
	if anchored || len(pwsh.Drive(word)) != 1 {
		word = windowsPath(word)
	}
	if !bare {
		return []string{word}
	}
	word = p.tilde(word)
	if strings.ContainsAny(word, "*?") && Known(word) {
		return p.matching(word, false)
	}
	return []string{word}
}

// noteOrigins keeps what is known of the running command's words, which come from o, besides their text.
func (p *powerShell) noteOrigins(o object, words []string) {
	if len(o.contents) == 0 && o.unset == "" {
		return
	}
	for _, word := range words[:min(len(words), max(maxOrigins-len(p.at.origins), 0))] {
		from := origin{word: word, contents: o.contents}
		if o.unset != "" && strings.Count(word, Unknown) == 1 {
			from.unset, from.ifUnset = o.unset, strings.ReplaceAll(word, Unknown, "")
		}
		p.at.origins = append(slices.Clip(p.at.origins), from)
	}
}

// start follows Start-Process.
func (c cmdletCall) start() result {
	words := append([]string{c.tilde(windowsPath(c.text("FilePath")))}, pwsh.Split(c.text("ArgumentList"))...)
	for _, file := range slices.Concat(c.pathsOf("RedirectStandardOutput"), c.pathsOf("RedirectStandardError")) {
		c.modify(file)
	}
	c.at.background, c.at.redirected, c.at.out = !c.has("Wait"), true, nil
	c.current().Wrapper = true
	c.subshell(func() result {
		return c.in(lex.At(c.pathsOf("WorkingDirectory"), 0), func() result { return c.file(words[0], argumentsOf(words[1:]), false) })
	})
	return result{}
}
