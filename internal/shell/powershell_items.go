package shell

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
)

// This file finds the files that cmdlets work on, and follows them through a pipeline.

// windowsPath returns a path with forward slashes. Away from Windows, a drive is where WSL puts it.
func windowsPath(name string) string {
	name = strings.TrimPrefix(pwsh.Slashed(name), "//?/")
	if _, rest, ok := strings.Cut(name, "FileSystem::"); ok {
		name = rest
	}
	if drive := pwsh.Drive(name); len(drive) == 1 && runtime.GOOS != "windows" && (len(name) == 2 || name[2] == '/') {
		return "/mnt/" + strings.ToLower(drive) + name[2:]
	}
	return name
}

// paths returns the files that a value names. What is on a drive such as env: or HKCU: is no file.
func (p *powerShell) paths(o object, wildcards bool) (paths []string) {
	for _, name := range o.Texts() {
		if name == "" || len(pwsh.Drive(name)) > 1 {
			continue
		}
		isFile := p.files[name]
		if _, isSearch := p.searches[name]; !isSearch {
			name = p.tilde(windowsPath(name))
		}
		if wildcards && !isFile && hasWildcard(name) && Known(name) && !p.noDisk {
			paths = append(paths, p.matching(name, true)...)
		} else {
			paths = append(paths, name)
		}
	}
	p.noteOrigins(object{unset: o.unset}, paths)
	return paths
}

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?[") }

// matching returns the paths that fit a pattern in any case. If none does, it returns the pattern as bash does.
// dotted says whether a name that starts with a dot may fit, as it does on Windows.
func (p *powerShell) matching(pattern string, dotted bool) []string {
	elements := strings.Split(pattern, "/")
	for i, element := range elements {
		if strings.ContainsAny(element, "*?") && !strings.Contains(element, "[") {
			elements[i] = inAnyCase(element)
		}
	}
	saved := p.sh.dotglob
	p.sh.dotglob = dotted
	found := p.glob(strings.Join(elements, "/"), false)
	p.sh.dotglob = saved
	if len(found) == 0 {
		return []string{pattern}
	}
	return found
}

func inAnyCase(pattern string) string {
	var b strings.Builder
	for _, c := range pattern {
		if lower, upper := unicode.ToLower(c), unicode.ToUpper(c); lower != upper {
			b.WriteString("[" + string(lower) + string(upper) + "]")
		} else {
			b.WriteRune(c)
		}
	}
	return b.String()
}

// asFiles returns the files at some paths.
func (p *powerShell) asFiles(paths []string) object {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = path
		if _, isSearch := p.searches[path]; !isSearch {
			full[i] = filepath.Clean(p.abs(path))
		}
		p.files[full[i]] = true
	}
	return listOf(full)
}

// takesPipedPaths reports whether the cmdlet's input names the files that it works on.
func (c cmdletCall) takesPipedPaths() bool {
	_, named := c.given["Path"]
	_, literal := c.given["LiteralPath"]
	if c.at.in == nil || named || literal || !strings.Contains(string(c.Positional), "Path") || c.Name == "Tee-Object" {
		return false
	}
	return c.Name != "Select-String" || c.isFile(c.piped())
}

// pathsOf returns the paths in a parameter that takes no wildcards.
func (c cmdletCall) pathsOf(parameter string) []string { return c.paths(c.given[parameter], false) }

// named returns the paths that the cmdlet is given, by a parameter or through the pipeline.
func (c cmdletCall) named(wildcards bool) []string {
	if c.takesPipedPaths() {
		return c.paths(object{Value: c.piped().Value}, wildcards)
	}
	return append(c.pathsOf("LiteralPath"), c.paths(c.given["Path"], wildcards)...)
}

// items returns the files that the cmdlet works on.
func (c cmdletCall) items() []string {
	if c.Name == "Remove-Item" && len(pwsh.Drive(c.text("Path"))) > 1 {
		c.setItem(object{})
	}
	paths := c.named(true)
	if hasWildcard(c.text("Path")) && !c.has("Force") {
		paths = slices.DeleteFunc(paths, func(path string) bool { return lex.Base(path) == ".git" })
	}
	if !c.has("Include") && !c.has("Exclude") && !c.has("Filter") {
		return paths
	}
	var found []string
	for _, path := range paths {
		fits, searches := c.fitsName(lex.Base(path)), c.has("Recurse") && (c.isFolder(path) || c.noDisk)
		if fits || !Known(path) {
			found = append(found, path)
		} else if searches && !c.matchesAny("Exclude", lex.Base(path)) {
			found = append(found, c.below(path, "*", maxPath)...)
		}
	}
	return found
}

func (c cmdletCall) matchesAny(parameter, name string) bool {
	return slices.ContainsFunc(c.given[parameter].Texts(), func(pattern string) bool { return pwsh.Like(pattern, name) })
}

// fitsName applies -Filter, -Include and -Exclude.
func (c cmdletCall) fitsName(name string) bool {
	return (!c.has("Filter") || c.matchesAny("Filter", name)) && (!c.has("Include") || c.matchesAny("Include", name)) && !c.matchesAny("Exclude", name)
}

// below returns what the cmdlet picks under a folder, down to a depth, of the names that fit a pattern.
// If that is too much to list, it returns one name that stands for it all.
func (c cmdletCall) below(root, pattern string, depth int) []string {
	if !c.given["Filter"].with(c.given["Include"]).with(c.given["Exclude"]).Known() || c.has("Attributes") || c.has("Hidden") || c.has("ReadOnly") {
		return []string{lex.Join(root, Unknown)}
	}
	visible := func(rel string) bool { return lex.Base(rel) != ".git" || c.has("Force") }
	picks := func(rel string, kind nodeKind) bool {
		name := lex.Base(rel)
		return visible(rel) && pwsh.Like(pattern, name) && c.fitsName(name) && !(c.has("File") && kind == folder) && !(c.has("Directory") && kind == regular)
	}
	var found []string
	whole := c.walk(root, maxSearched, func(rel string, kind nodeKind) bool {
		if picks(rel, kind) {
			found = append(found, lex.Join(root, rel))
		}
		return visible(rel) && strings.Count(rel, "/") < depth
	})
	if !c.settled() {
		c.opaque(c.Name)
	}
	if whole && len(found) <= maxFound {
		return found
	}
	return []string{c.deferSearch(filepath.ToSlash(c.abs(root)), func(rel string) bool {
		parts := strings.Split(rel, "/")
		for i := range min(len(parts), depth+1) {
			if !visible(parts[i]) {
				return false
			}
			if i < len(parts)-1 && picks(parts[i], folder) || i == len(parts)-1 && picks(parts[i], regular) {
				return true
			}
		}
		return false
	})}
}

// listItems follows Get-ChildItem.
func (c cmdletCall) listItems() {
	if strings.EqualFold(pwsh.Drive(c.text("Path")), "env") {
		c.listEnvironment()
		return
	}
	if !c.heard() {
		return
	}
	depth := 0
	if c.has("Recurse") {
		depth = maxPath
	}
	if c.has("Depth") {
		depth, _ = strconv.Atoi(c.text("Depth")) // an unknown depth is taken for the least
	}
	paths := c.named(false)
	if !c.has("Path") {
		paths = []string{"."}
	}
	var found []string
	for _, path := range paths {
		found = append(found, c.children(path, depth)...)
	}
	if !c.has("Name") {
		c.output(c.asFiles(found))
	} else if depth == 0 {
		c.output(c.property(c.asFiles(found), "name"))
	}
}

// children returns what Get-ChildItem lists for one path.
func (c cmdletCall) children(path string, depth int) (found []string) {
	isPattern := hasWildcard(path) && !c.has("LiteralPath") && !c.files[path]
	switch {
	case !Known(path):
		return []string{lex.Join(path, Unknown)}
	case !isPattern && (c.isFolder(path) || c.noDisk && depth == 0 || c.noDisk && !strings.Contains(lex.Base(path)[1:], ".")):
		return c.below(path, "*", depth)
	case depth > 0: // the last part is looked for at every depth
		for _, root := range c.paths(textObject(cmp.Or(pwsh.Parent(path), ".")), isPattern) {
			found = append(found, c.below(root, lex.Base(path), depth)...)
		}
		if !isPattern || lex.Base(path) == "*" {
			return found
		}
	}
	for _, match := range c.paths(textObject(path), isPattern) {
		isFolder := c.isFolder(match)
		switch {
		case isFolder && depth > 0:
			found = append(found, c.below(match, "*", depth)...)
		case c.stat(match).kind == missing && c.settled() || lex.Base(match) == ".git" && !c.has("Force") || slices.Contains(found, match):
		case c.fitsName(lex.Base(match)) && !(c.has("File") && isFolder) && !(c.has("Directory") && !isFolder):
			found = append(found, match)
		}
	}
	return found
}

func (c cmdletCall) listEnvironment() {
	name := strings.TrimLeft(c.text("Path")[len("env:"):], `\/`)
	if name == "" || hasWildcard(name) {
		c.unix("env")
	} else {
		c.unix("printenv", strings.ToUpper(name))
	}
}

// nameItems follows Get-Item and Resolve-Path.
func (c cmdletCall) nameItems() {
	if strings.EqualFold(pwsh.Drive(c.text("Path")), "env") {
		c.listEnvironment()
	} else if c.heard() {
		c.output(c.asFiles(c.items()))
	}
}

// exists follows Test-Path.
func (c cmdletCall) exists() truth {
	if !c.heard() {
		return maybe
	}
	paths := c.named(true)
	if len(paths) != 1 || !Known(paths[0]) || !c.settled() || c.has("IsValid") || c.has("OlderThan") || c.has("NewerThan") {
		return maybe
	}
	switch kind := c.stat(paths[0]).kind; strings.ToLower(c.text("PathType")) {
	case "leaf":
		return truthOf(kind == regular)
	case "container":
		return truthOf(kind == folder)
	default:
		return truthOf(kind != missing)
	}
}

func (c cmdletCall) joinPaths() {
	parents, child := c.piped().with(c.given["Path"]), c.given["ChildPath"].with(c.given["AdditionalChildPath"])
	var joined []string
	for _, parent := range parents.Texts() {
		joined = append(joined, strings.TrimRight(parent, `\/`)+"/"+strings.TrimLeft(pwsh.Join(child.Texts(), "/"), `\/`))
	}
	c.output(listOf(joined))
}

func (c cmdletCall) splitPaths() {
	property := "directoryname"
	for _, part := range [...][2]string{{"Leaf", "name"}, {"LeafBase", "basename"}, {"Extension", "extension"}, {"Qualifier"}, {"NoQualifier"}} {
		if c.has(part[0]) {
			property = part[1]
		}
	}
	var parts []string
	for _, path := range c.named(false) {
		parts = append(parts, pwsh.FileProperty(path, property))
	}
	c.output(listOf(parts))
}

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
		if verdict == yes {
			p.output(p.part(items, item))
		} else if verdict == maybe {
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

// skipping returns the lines that "Select-Object -Skip" leaves for its -First.
func skipping(skip, first string) filter.Filter {
	skipped, err1 := strconv.ParseUint(skip, 10, 30)
	kept, err2 := strconv.ParseUint(first, 10, 30)
	if err1 != nil || err2 != nil {
		return filter.Filter{}
	}
	return filter.Head(int(skipped + kept)).Then(filter.Tail(int(kept)))
}
