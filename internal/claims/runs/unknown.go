package runs

import (
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/session/entry"
)

// MayDo reports whether a command that is not known to do an act may do it all the same, because nothing says what it does.
// That is so of an unknown program, of a script or a task whose name tells nothing, and of what runs in a container or on another machine.
func MayDo(command string, act entry.Act) bool {
	fields := strings.Fields(command)
	if len(fields) == 0 || reads(command) || slices.Contains(fields, "--version") {
		return false
	}
	program, known := catalog.Find(fields[0], nil, (*catalog.Program).Exists)
	args := fields[1:]
	if !known { // the paths and messages that it is given say nothing of what it does
		args = slices.DeleteFunc(slices.Clone(args[:min(len(args), 1)]), func(arg string) bool { return strings.Contains(arg, "/") })
	}
	c, _ := classify(fields[0], args)
	switch {
	case known && program.Role != catalog.Interpreter && !c.task && slices.Contains(fields, "exec"):
		return true
	case act.Check() && scripted(program, fields):
		return true
	case c.does == 0 && c.may == build: // it builds a program and runs it
		return act == entry.ActTests
	case c.does|c.may != 0:
		return false
	case c.task, !known && Language(fields[0]) == "":
		return true
	case known && program.Role != catalog.Interpreter:
		return set("run exec ssh test check build").Any(fields[:min(len(fields), 4)])
	case set("sh zsh").Has(languageOf(program)):
		return true
	}
	// A program in the project's own language shows that the code loads. It may well be a test, unless it only imports,
	// and hardly ever commits or deploys.
	return act == entry.ActBuild || act == entry.ActTests && (!slices.Contains(fields, "-c") || strings.ContainsAny(command, "(…"))
}

// scripted reports whether a program that is made for a person is run on a script, as an editor is for its plugins' tests.
func scripted(program catalog.Call, fields []string) bool {
	if set("--headless --batch -batch").Any(fields) {
		return true
	}
	_, orders, _ := strings.Cut(strings.Join(fields, " "), " -c ")
	return program.Program != nil && program.Role == catalog.Editor && (set("-l -S").Any(fields) || named([]string{orders + " "}).does&tests != 0)
}

// TriesOut reports whether a command may have put the work to some test, as a client or an editor may. Fetching packages does not.
func TriesOut(command string) bool {
	fields := strings.Fields(command)
	if len(fields) == 0 || set("install i ci add sync tidy get --version --help").Any(fields) {
		return false
	}
	program, known := catalog.Find(fields[0], nil, (*catalog.Program).Exists)
	c, _ := classify(fields[0], fields[1:])
	return known && program.Role != catalog.Interpreter && program.Role != catalog.Formatter && !c.task && c.does|c.may == 0
}

// Lingers reports whether a command that is left running goes on doing things: a watcher, or a shell that waits for more commands.
// What such a shell will run is not known, and is spelled "…".
func Lingers(command string) bool {
	fields := strings.Fields(command)
	return len(fields) > 0 && (set("ssh …").Has(fields[0]) || set("sh bash zsh fish pwsh irb ipython iex sbt").Has(fields[len(fields)-1]) ||
		set("watch watchexec ptw guard bacon").Any(nameParts(command+" ")))
}

func languageOf(call catalog.Call) string {
	if call.Program == nil {
		return ""
	}
	return call.Language
}
