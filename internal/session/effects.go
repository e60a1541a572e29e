package session

import (
	"strconv"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
)

// Effects returns what a call of any class would do. It fills in what the call says of world.
func Effects(call *launcher.Call, world shell.Options) *shell.Effects {
	world.Dir, world.Dialect = call.Dir, call.Dialect
	effects := new(shell.Effects)
	if call.Class == launcher.Shell {
		effects = shell.Analyze(call.Command, world)
	}
	for _, edit := range call.Edits {
		write := shell.File(edit.Path, world)
		if edit.Delete {
			write.Kind, write.Delete = shell.Remove, true
		}
		effects.Writes = append(effects.Writes, write)
	}
	for _, read := range call.Reads {
		for _, r := range shell.AnalyzeWords(reader(read), world).Reads {
			r.Command = -1
			effects.Reads = append(effects.Reads, r)
		}
	}
	// What an MCP tool does is only inferred, so it may do more.
	if call.Class == launcher.Other || call.MCP.Tool != "" && call.Class != launcher.Inert {
		effects.Opaque = append(effects.Opaque, call.Tool)
	}
	return effects
}

// reader returns the command that shows what a read or search tool would.
func reader(read launcher.Read) []string {
	if read.Lines != (launcher.Lines{}) {
		last := "$"
		if read.Lines.Last > 0 {
			last = strconv.Itoa(read.Lines.Last)
		}
		return []string{"sed", "-n", strconv.Itoa(max(read.Lines.First, 1)) + "," + last + "p", "--", read.Path}
	}
	if !read.Search && !read.NamesOnly {
		return []string{"cat", "--", read.Path}
	}
	command := []string{"rg", "--hidden", "-e", read.Pattern}
	if read.NamesOnly {
		command = append(command, "-l")
	}
	if read.Glob != "" {
		command = append(command, "--glob", read.Glob)
	}
	return append(command, "--", read.Path)
}
