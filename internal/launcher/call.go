package launcher

import (
	"cmp"
	"runtime"
	"strings"
)

// concerns marks a call that changes nothing and reads no file, such as a web search.
func (c *Call) concerns(target string) { c.Class, c.Target = Inert, target }

// readsFile marks a call that shows the model one file.
func (c *Call) readsFile(path string) {
	c.concerns(abs(c.Dir, path))
	if path != "" {
		c.Reads = append(c.Reads, Read{Path: c.Target})
	}
}

// readsMatching marks a call that shows the model a file, a folder's files, or the files that fit a pattern.
func (c *Call) readsMatching(pattern string) {
	c.concerns(strings.TrimSpace(c.Target + " " + pattern))
	read := Read{Path: pattern, Search: true}
	if wild := strings.IndexAny(pattern, "*?[{"); wild >= 0 {
		folder := strings.LastIndexByte(pattern[:wild], '/') + 1
		read.Path, read.Glob = pattern[:folder], pattern[folder:]
	}
	read.Path = cmp.Or(abs(c.Dir, read.Path), c.Dir)
	c.Reads = append(c.Reads, read)
}

// searches marks a call that looks for a pattern in the files that fit any of the globs.
func (c *Call) searches(search Read, globs ...string) {
	c.concerns(search.Pattern)
	if search.Path != "" {
		c.Target += " in " + search.Path
	}
	search.Path, search.Search = cmp.Or(abs(c.Dir, search.Path), c.Dir), true
	for _, glob := range globs {
		if glob != "" && glob[0] != '!' { // leaving some files out still searches the rest
			search.Glob = glob
			c.Reads = append(c.Reads, search)
		}
	}
	if len(c.Reads) == 0 {
		c.Reads = []Read{search}
	}
}

// lists marks a call that shows the names under a folder.
func (c *Call) lists(dir, glob string) {
	read := Read{Path: cmp.Or(abs(c.Dir, dir), c.Dir), Search: true, Glob: glob, NamesOnly: true}
	c.concerns(cmp.Or(glob, read.Path))
	c.Reads = append(c.Reads, read)
}

// firstURL returns the first web address in a text, or else the text.
func firstURL(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://") {
			return word
		}
	}
	return text
}

// splitMCP reads a tool's name that is a prefix, a server, a separator and the server's own name for the tool.
func splitMCP(name, prefix, separator string) MCPTool {
	rest, prefixed := strings.CutPrefix(name, prefix)
	server, tool, separated := strings.Cut(rest, separator)
	if !prefixed || !separated {
		return MCPTool{}
	}
	return MCPTool{server, tool}
}

// DialectOf tells a shell's language from the path of its program.
func DialectOf(program string) Dialect {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	switch strings.TrimSuffix(strings.ToLower(name), ".exe") {
	case "bash":
		return Bash
	case "zsh":
		return Zsh
	case "pwsh", "powershell":
		return PowerShell
	}
	return UnknownShell
}

// dialectHere is the shell that a launcher gives commands to on this machine.
func dialectHere(name Name, getenv func(string) string) Dialect {
	windows := runtime.GOOS == "windows"
	switch {
	case windows && name != ClaudeCode:
		return PowerShell
	case windows, name == Gemini:
		return Bash
	case name == ClaudeCode && getenv("CLAUDE_CODE_SHELL") != "":
		return DialectOf(getenv("CLAUDE_CODE_SHELL"))
	}
	return DialectOf(getenv("SHELL"))
}
