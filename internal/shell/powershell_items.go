package shell

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bailiff/internal/shell/lex"
	"bailiff/internal/shell/pwsh"
	"bailiff/internal/sys/plain"
)

// This file finds the files that cmdlets work on.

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
			if c.has("Destination") { // the files keep their folders there
				c.opaque(c.Name)
			}
		}
	}
	return found
}

func (c cmdletCall) matchesAny(parameter, name string) bool {
	return slices.ContainsFunc(c.given[parameter].Texts(), func(pattern string) bool { return pwsh.Like(pattern, name) })
}

// fitsName applies -Filter, -Include and -Exclude.
func (c cmdletCall) fitsName(name string) bool {
	passes := func(parameter string) bool { return !c.has(parameter) || c.matchesAny(parameter, name) }
	return passes("Filter") && passes("Include") && !c.matchesAny("Exclude", name)
}

// fitsKind applies -File and -Directory.
func (c cmdletCall) fitsKind(isFolder bool) bool {
	if isFolder {
		return !c.has("File")
	}
	return !c.has("Directory")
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
		return visible(rel) && pwsh.Like(pattern, name) && c.fitsName(name) && c.fitsKind(kind == folder)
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
	case !isPattern && (c.isFolder(path) || c.noDisk && (depth == 0 || strings.LastIndexByte(lex.Base(path), '.') < 1)):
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
		case c.fitsName(lex.Base(match)) && c.fitsKind(isFolder):
			found = append(found, match)
		}
	}
	return found
}

func (c cmdletCall) listEnvironment() {
	name := strings.TrimLeft(c.text("Path")[len("env:"):], `\/`)
	switch {
	case c.has("Name"): // it lists no values
	case name == "":
		c.unix("env")
	case hasWildcard(name):
		c.pass(c.inheritedWhere(func(variable string) bool {
			fits := strings.ContainsAny(name, "?[") || plain.Wildcard(strings.ToUpper(name), strings.ToUpper(variable))
			return fits && c.fitsName(variable)
		}))
	default:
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
