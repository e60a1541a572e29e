package session

import (
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
)

// NoteLimit is the length of a line's note, in bytes.
const NoteLimit = 200

// NewCall returns the line for a call, before the checks add their facts.
func (s *Session) NewCall(e *launcher.Event, effects *shell.Effects) *entry.Call {
	call := &entry.Call{
		ID:     home.SafeName(e.Call.ID),
		Tool:   secret.Note(e.Call.Tool, NoteLimit),
		Note:   secret.Note(withoutHeredoc(e.Call.Command), NoteLimit),
		Input:  s.Keyed(e.Call.Input),
		Opaque: len(effects.Opaque) > 0 || len(effects.Writes) > entry.MaxWrites,
	}
	if e.Helper.ID != "" {
		call.Helper = home.SafeName(e.Helper.ID)
	}
	if e.Call.Class == launcher.Write {
		call.Note = "" // a patch is file content
	}
	if call.Note == "" && e.Call.Class != launcher.Write {
		call.Target = s.target(&e.Call)
	}
	if e.Call.Dir != s.Project && e.Call.Class == launcher.Shell {
		call.Dir = s.stored(e.Call.Dir)
	}
	for _, write := range effects.Writes[:min(len(effects.Writes), entry.MaxWrites)] {
		if path := s.stored(write.Path); path != "" && !slices.Contains(call.Writes, path) {
			call.Writes = append(call.Writes, path)
		}
	}
	for _, command := range effects.Commands {
		if verb, ok := Verb(command); ok && len(call.Verbs) < 10 {
			call.Verbs = append(call.Verbs, verb)
		}
	}
	return call
}

// targetFields are the arguments that most often say what an MCP tool is asked about, the most telling first.
var targetFields = [...]string{"url", "uri", "path", "file_path", "query", "pattern", "repo", "name"}

// target returns what a call with no command is about, as the record stores it.
func (s *Session) target(c *launcher.Call) string {
	target := c.Target
	if c.MCP.Tool != "" {
		for i := 0; target == "" && i < len(targetFields); i++ {
			target = jsonl.Value(c.Input).Get(targetFields[i]).Str()
		}
	}
	return secret.Note(s.Rel(target), NoteLimit)
}

// withoutHeredoc cuts a command where the text of a file may begin.
func withoutHeredoc(command string) string {
	if at := strings.Index(command, "<<"); at >= 0 {
		if end := strings.IndexByte(command[at:], '\n'); end >= 0 {
			return command[:at+end] + " …"
		}
	}
	return command
}

func (s *Session) stored(path string) string { return secret.Path(s.Rel(path)) }

// Verb returns the verb of a `bailiff agent VERB` command.
func Verb(c shell.Command) (string, bool) {
	if c.Program != home.Program || len(c.Args) < 2 || c.Args[0] != "agent" {
		return "", false
	}
	return home.SafeName(c.Args[1]), true
}

// OnlyRequests reports whether the call does nothing but run `bailiff agent`, which is never held.
func (s *Step) OnlyRequests() bool {
	return len(s.Call.Verbs) > 0 && len(s.Call.Verbs) == len(s.Effects.Commands) && len(s.Effects.Writes) == 0
}

// NewResult returns the line for the end of the call on line seq, before the checks add their facts.
func (s *Session) NewResult(e *launcher.Event, seq int64) *entry.Result {
	r := &entry.Result{
		ID: home.SafeName(e.Call.ID), Call: seq, Status: entry.StatusUnknown,
		Millis: e.Result.Duration.Milliseconds(), Output: s.Keyed(e.Result.Output),
	}
	switch e.Result.Status {
	case launcher.Exited:
		r.Exit, r.Status = &e.Result.Exit, entry.StatusFailed
		if e.Result.Exit == 0 {
			r.Status = entry.StatusOK
		}
	case launcher.Failed:
		r.Status = entry.StatusFailed
	case launcher.Running:
		r.Status = entry.StatusRunning
	case launcher.Unknown:
	}
	return r
}
