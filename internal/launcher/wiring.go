package launcher

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/plain"
)

// Layout is how a HooksFile is laid out.
type Layout uint8

// The layouts.
const (
	Groups Layout = iota // {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}
	Lists                // {"version": 1, "hooks": {EVENT: [HANDLER]}}
	Script               // a program of ours, which starts the hook: see Adapter.Script
)

// Handler is one registration of the hook program. It is the same in a user's,
// a project's and an administrator's settings, but for the program's path.
type Handler struct {
	JSON string
	Line string // the command line that the launcher gives to a shell; empty if it starts the program itself
	// POSIX says that the line is for a POSIX shell even on Windows.
	POSIX bool
}

// Permit lets agents run `bailiff agent` unasked: by a file of our own within the profile, or by an
// entry in the list permissions.allow of the HooksFile. It is zero where that is not needed or cannot be done.
type Permit struct{ File, Text, Allow string }

// PermitHeader starts a Permit's own file.
const PermitHeader = "# Written by `bailiff init`. The command only checks and prints a request.\n"

// HookLine is the command line that runs the hook, for a shell of that dialect.
func HookLine(d Dialect, program string, name Name, hook Hook) string {
	return programWord(d, program) + " " + string(name) + " " + hook.Event
}

func programWord(d Dialect, program string) string {
	path := filepath.ToSlash(program)
	if d != PowerShell {
		return plain.ShellWord(path)
	}
	if !plain.NeedsPowerShellQuotes(path) {
		return path
	}
	for _, quote := range plain.PowerShellQuotes {
		path = strings.ReplaceAll(path, string(quote), string(quote)+string(quote))
	}
	return "& '" + path + "'" // without the &, a quoted path is only a string
}

// Starts reports whether a handler's command is the program, or a line that starts it in any shell.
func Starts(command, program string) bool {
	return command == program ||
		strings.HasPrefix(command, programWord(Bash, program)+" ") || strings.HasPrefix(command, programWord(PowerShell, program)+" ")
}

// Timeout is a hook's timeout as the launcher's settings have it.
func (s *Spec) Timeout(hook Hook) string { return strconv.Itoa(int(hook.Wait() / s.TimeUnit)) }

// CommandHandler is the usual Handler for a command line. Any more members are given as JSON, each after a comma.
func (s *Spec) CommandHandler(line string, hook Hook, more string) Handler {
	return Handler{Line: line, JSON: `{"type": "command", "command": ` + jsonl.Quote(line) + more + `, "timeout": ` + s.Timeout(hook) + "}"}
}

// Registration is the JSON to add to an event's list in the HooksFile.
func (s *Spec) Registration(program string, hook Hook) string {
	if s.Layout == Groups {
		return `{"hooks": [` + s.Handler(program, hook).JSON + "]}"
	}
	return s.Handler(program, hook).JSON
}

// CommandOf returns the command line or program of a handler's JSON.
func CommandOf(handler jsonl.Value) string {
	return cmp.Or(handler.Last("command"), handler.Last("exec"), handler.Last("bash")).Str()
}

// hookProgram is the name by which any install's registration is known.
const hookProgram = "bailiff-hook"

// IsOurs reports whether a handler's command runs the hook of any Bailiff install for this launcher.
func (s *Spec) IsOurs(command string) bool {
	at := strings.LastIndex(command, hookProgram) // a folder above it can have the name too
	if at < 0 {
		return false
	}
	after := strings.TrimLeft(strings.TrimPrefix(command[at+len(hookProgram):], ".exe"), `'"`)
	words := strings.Fields(after)
	return len(words) == 0 || after[0] == ' ' && words[0] == string(s.Name)
}

// Parse returns a JSON settings file as a plain object, or why the launcher would not read it.
func (s *Spec) Parse(text string) (jsonl.Value, error) { return jsonl.Settings(text, s.Comments) }

// Registered is one of our hooks as a settings file has it.
type Registered struct {
	Hook
	Group, Index int    // its position among the event's hooks
	Written      int    // the timeout as written; 0 if there is none
	Fault        string // why it would not do its job; empty if it would
}

const (
	missing     = "is missing"
	runsAnother = "runs another command"
)

// Registered finds each of our hooks in the text of a profile's HooksFile. It
// is pure. program is the path of the installed hook.
func (s *Spec) Registered(text, program string) ([]Registered, error) {
	var all []Registered
	if s.Layout == Script {
		fault := s.scriptFault(text, program)
		for _, hook := range s.Hooks {
			all = append(all, Registered{Hook: hook, Fault: fault})
		}
		return all, nil
	}
	settings, err := s.Parse(text)
	if err != nil {
		return nil, err
	}
	hooks := settings.Last("hooks")
	for _, hook := range s.Hooks {
		all = append(all, s.find(hook, hooks.Last(hook.Event), program))
	}
	return all, nil
}

func (s *Spec) scriptFault(text, program string) string {
	switch {
	case !strings.Contains(text, hookProgram):
		return missing
	case strings.ReplaceAll(text, "\r\n", "\n") != s.Script(program):
		return "is not as this version writes it"
	}
	return ""
}

// find returns the first of our handlers in an event's list that works, or else the last that does not.
func (s *Spec) find(hook Hook, list jsonl.Value, program string) Registered {
	found := Registered{Hook: hook, Fault: missing}
	want := jsonl.Value(s.Handler(program, hook).JSON)
	for g, group := range slices.Collect(list.Items()) {
		handlers := []jsonl.Value{group}
		if s.Layout == Groups {
			handlers = slices.Collect(group.Last("hooks").Items())
		}
		for i, handler := range handlers {
			if found.Fault != "" && s.IsOurs(CommandOf(handler)) {
				written, _ := timeoutOf(handler).Int()
				found = Registered{hook, g, i, written, s.fault(hook, group, handler, want)}
			}
		}
	}
	return found
}

func timeoutOf(handler jsonl.Value) jsonl.Value {
	return cmp.Or(handler.Last("timeoutSec"), handler.Last("timeout"))
}

func (s *Spec) fault(hook Hook, group, handler, want jsonl.Value) string {
	differs := func(key string) bool { return want.Get(key) != "" && handler.Last(key).Text() != want.Get(key).Text() }
	timeout := timeoutOf(handler)
	written, _ := timeout.Int()
	matcher := group.Last("matcher").Str()
	switch {
	case differs("type") || differs("command") || differs("exec") || differs("bash") || differs("powershell") || differs("args"):
		return runsAnother
	case differs("name"):
		return "is not named " + want.Get("name").Str()
	case matcher != "" && matcher != "*" && matcher != ".*", handler.Last("if").Given(), handler.Last("once") == "true":
		return "runs only for some calls"
	case handler.Last("async") == "true" || handler.Last("asyncRewake") == "true":
		return "runs in the background, where it can refuse nothing"
	case timeout != "" && time.Duration(min(written, 1<<30))*s.TimeUnit < min(hook.Wait(), 5*time.Second):
		return "has too short a timeout"
	}
	return ""
}

// Unwired says why the text of a profile's HooksFile does not run all of our
// hooks; empty if it does. It is pure. program is the path of the installed hook.
func (s *Spec) Unwired(text, program string) string {
	all, err := s.Registered(text, program)
	if err != nil {
		return err.Error()
	}
	all = slices.DeleteFunc(all, func(r Registered) bool { return r.Fault == "" })
	switch {
	case len(all) == 0:
		return s.SwitchesOff(s.HooksFile, text)
	case len(all) == len(s.Hooks) && all[0].Fault == missing:
		return "Bailiff's hooks are not in it"
	case len(all) == 1:
		return "the " + all[0].Event + " hook " + all[0].Fault
	}
	return fmt.Sprintf("the %s hook %s, and %d more would not work", all[0].Event, all[0].Fault, len(all)-1)
}
