// Package mcptool recognises what an MCP tool does from its name and its input.
// Servers are too many to list, but those that run a shell, work on files or talk
// to a forge are much alike. A call that is recognised becomes the shell command
// or the edits that do the same, so that every check sees it as it sees those.
package mcptool

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// shapes are tried in order, until one fits the tool and fills in the call.
var shapes = [...]func(tool) bool{forge, shell, code, gitCommand, database, moveFile, deleteFile, editFile, readFiles}

// Recognise fills in what the event's call does, if it is to an MCP tool that it can tell about.
// named are the tools that the operator has described.
func Recognise(e *launcher.Event, named []home.Tool) {
	if e.Call.MCP.Tool == "" || e.Call.Class != launcher.Other {
		return
	}
	if e.Call.Dir == "" {
		e.Call.Dir = e.Cwd
	}
	t := tool{Call: &e.Call, input: gjson.Parse(e.Call.Input), name: wordsOf(e.Call.MCP.Tool)}
	known := t.described(named)
	for _, fits := range shapes {
		known = known || fits(t)
	}
	if e.Call.Class == launcher.Shell && e.Kind == launcher.After {
		readResult(&e.Result)
	}
}

// Name is the tool's name as a rule or config.toml spells it, under every launcher.
func Name(c *launcher.Call) string {
	if c.MCP.Tool == "" {
		return c.Tool
	}
	return "mcp__" + c.MCP.Server + "__" + c.MCP.Tool
}

// Matches reports whether a pattern names the call's tool. A server's name alone stands for all its tools.
func Matches(pattern string, c *launcher.Call) bool {
	if c.MCP.Tool == "" || !strings.HasPrefix(pattern, "mcp_") {
		return pattern == c.Tool
	}
	return plain.Wildcard(pattern, Name(c)) || plain.Wildcard(pattern, c.Tool) || plain.Wildcard(pattern, "mcp__"+c.MCP.Server)
}

// A tool is a call that is being recognised.
type tool struct {
	*launcher.Call
	input gjson.Result
	name  []string // the words of the tool's own name, in lower case
}

// wordsOf splits run_command, run-command and runCommand alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// says reports whether the tool's name has one of the words.
func (t tool) says(one words.Set) bool { return one.Any(t.name) }

// field returns the first of the input's fields whose name, in lower case with no separators, is one of names.
func (t tool) field(names words.Set) gjson.Result { return fieldOf(t.input, names) }

func fieldOf(object gjson.Result, names words.Set) (found gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if value.Type != gjson.Null && names.Has(strings.Join(wordsOf(key.Str), "")) {
			found = value
		}
		return !found.Exists()
	})
	return found
}

// texts returns a field that is one text or a list of them.
func texts(field gjson.Result) (list []string) {
	for _, item := range field.Array() {
		if item.Str != "" {
			list = append(list, item.Str)
		}
	}
	return list
}

// absolute places a path that the tool was given. One in the user's folder is left for the shell reader.
func (t tool) absolute(path string) string {
	path = strings.TrimPrefix(path, "file://")
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~/") {
		return filepath.Clean(path)
	}
	return filepath.Join(t.Dir, path)
}

// runs makes the call the command that has these words. Empty words are left out.
func (t tool) runs(command ...string) bool {
	t.Class, t.Command = launcher.Shell, quoted(slices.DeleteFunc(command, func(word string) bool { return word == "" }))
	return true
}

func quoted(command []string) string {
	line := make([]string, len(command))
	for i, word := range command {
		line[i] = plain.ShellWord(word)
	}
	return strings.Join(line, " ")
}

// described applies the operator's description of the tool, if there is one.
func (t tool) described(named []home.Tool) bool {
	i := slices.IndexFunc(named, func(d home.Tool) bool { return Matches(d.Name, t.Call) })
	if i < 0 {
		return false
	}
	description := named[i]
	for _, path := range texts(t.input.Get(description.Reads)) {
		t.Reads = append(t.Reads, launcher.Read{Path: t.absolute(path), Search: true})
	}
	for _, path := range texts(t.input.Get(description.Writes)) {
		t.Class, t.Edits = launcher.Write, append(t.Edits, unknownEdit(t.absolute(path)))
	}
	if command := commandIn(t.input.Get(description.Runs)); command != "" {
		t.Class, t.Command = launcher.Shell, command
	}
	return true
}
