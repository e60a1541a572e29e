package launcher

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"runtime"
	"strings"

	"bailiff/internal/launcher/jsonl"
)

// Abs resolves a path that a tool was given. No path stays no path.
func Abs(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Runs marks a call that runs a command, in dir if that is given.
func (c *Call) Runs(command, dir string) {
	c.Class, c.Command, c.Dir = Shell, command, cmp.Or(Abs(c.Dir, dir), c.Dir)
}

// Writes marks a call that makes an edit. The edit's path may be relative.
func (c *Call) Writes(edit Edit) {
	edit.Path = Abs(c.Dir, edit.Path)
	c.Class, c.Edits = Write, append(c.Edits, edit)
}

// Patches marks a call that applies a patch. One that cannot be read stays a call that may do anything.
func (c *Call) Patches(text string) {
	for _, edit := range PatchEdits(c.Dir, text) {
		c.Writes(edit)
	}
}

// Replacement reads an edit in the form that Claude Code, Gemini CLI and their followers share.
// With no old text it makes the file.
func Replacement(path string, input jsonl.Value) Edit {
	edit := Edit{Path: path, Old: input.Get("old_string").Str(), New: input.Get("new_string").Str()}
	count, _ := input.Get("expected_replacements").Int()
	edit.All = count > 1 || input.Get("replace_all") == "true" || input.Get("allow_multiple") == "true"
	edit.Whole = edit.Old == ""
	return edit
}

// HandsOver marks a call that starts a subagent, or waits for one.
func (c *Call) HandsOver() { c.Class, c.Delegates = Inert, true }

// DeriveID stands in for the id that some launchers do not give to hooks. Calls that are alike get the same one.
func (c *Call) DeriveID() {
	subject := c.Input
	switch c.Class {
	case Shell:
		subject = c.Command
	case Write: // the operator may change the content while approving it
		subject = c.Edits[0].Path
	default:
	}
	sum := sha256.Sum256([]byte(c.Tool + "\x00" + subject))
	c.ID = "g" + hex.EncodeToString(sum[:10])
}

// Concerns marks a call that changes nothing and reads no file, such as a web search.
func (c *Call) Concerns(target string) { c.Class, c.Target = Inert, target }

// ReadsFile marks a call that shows the model one file.
func (c *Call) ReadsFile(path string) {
	c.Concerns(Abs(c.Dir, path))
	if path != "" {
		c.Reads = append(c.Reads, Read{Path: c.Target})
	}
}

// ReadsLines marks a call that shows the model part of one file.
func (c *Call) ReadsLines(path string, lines Lines) {
	c.ReadsFile(path)
	if path != "" {
		c.Reads[len(c.Reads)-1].Lines = lines
	}
}

// LinesBetween reads the numbers of a first and a last line, of which either may be left out. What makes no sense means the whole file.
func LinesBetween(first, last jsonl.Value) Lines {
	from, isNumber := first.Int()
	to, _ := last.Int()
	if first.Given() && !isNumber || from < 0 {
		return Lines{}
	}
	if to < from {
		to = 0
	}
	return Lines{from, to}
}

// LinesFrom reads a tool's offset and limit. base is the offset of a file's first line.
func LinesFrom(input jsonl.Value, base int) Lines {
	offset, isNumber := input.Get("offset").Int()
	limit, _ := input.Get("limit").Int()
	if input.Get("offset").Given() && !isNumber || offset < 0 {
		return Lines{}
	}
	first := max(offset+1-base, 1)
	switch {
	case limit > 0:
		return Lines{first, first + limit - 1}
	case first > 1:
		return Lines{First: first}
	}
	return Lines{}
}

// ReadsMatching marks a call that shows the model a file, a folder's files, or the files that fit a pattern.
func (c *Call) ReadsMatching(pattern string) {
	c.Concerns(strings.TrimSpace(c.Target + " " + pattern))
	read := Read{Path: pattern, Search: true}
	if wild := strings.IndexAny(pattern, "*?[{"); wild >= 0 {
		folder := strings.LastIndexByte(pattern[:wild], '/') + 1
		read.Path, read.Glob = pattern[:folder], pattern[folder:]
	}
	read.Path = cmp.Or(Abs(c.Dir, read.Path), c.Dir)
	c.Reads = append(c.Reads, read)
}

// Searches marks a call that looks for a pattern in the files that fit any of the globs.
func (c *Call) Searches(search Read, globs ...string) {
	c.Concerns(search.Pattern)
	if search.Path != "" {
		c.Target += " in " + search.Path
	}
	search.Path, search.Search = cmp.Or(Abs(c.Dir, search.Path), c.Dir), true
	had := len(c.Reads)
	for _, glob := range globs {
		if glob != "" && glob[0] != '!' { // leaving some files out still searches the rest
			search.Glob = glob
			c.Reads = append(c.Reads, search)
		}
	}
	if len(c.Reads) == had {
		c.Reads = append(c.Reads, search)
	}
}

// SplitGlobs splits a search's filter at spaces, and at commas in a part with no braces.
func SplitGlobs(filter string) (globs []string) {
	for part := range strings.FieldsSeq(filter) {
		if strings.Contains(part, "{") {
			globs = append(globs, part)
		} else {
			globs = append(globs, strings.Split(part, ",")...)
		}
	}
	return globs
}

// Lists marks a call that shows the names under a folder.
func (c *Call) Lists(dir, glob string) {
	read := Read{Path: cmp.Or(Abs(c.Dir, dir), c.Dir), Search: true, Glob: glob, NamesOnly: true}
	c.Concerns(cmp.Or(glob, read.Path))
	c.Reads = append(c.Reads, read)
}

// FirstURL returns the first web address in a text, or else the text.
func FirstURL(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://") {
			return word
		}
	}
	return text
}

// SplitMCP reads a tool's name that is a prefix, a server, a separator and the server's own name for the tool.
func SplitMCP(name, prefix, separator string) MCPTool {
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

// OrPowerShell is the dialect of a launcher that uses PowerShell on Windows, and d elsewhere.
func (d Dialect) OrPowerShell() Dialect {
	if runtime.GOOS == "windows" {
		return PowerShell
	}
	return d
}
