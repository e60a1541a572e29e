package testkit

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Fields are the fields of a payload.
type Fields = map[string]any

// Session plays Claude Code to the installed hook.
type Session struct {
	*Machine
	ID      string
	Project string
	Cwd     string
	Opening Answer // to the start event
}

// Start begins a session in project.
func (m *Machine) Start(project string) *Session {
	m.T.Helper()
	s := m.Unstarted(project, strings.ToLower(rand.Text()))
	s.Opening = s.Send("SessionStart", Fields{"source": "startup"})
	return s
}

// Unstarted returns a session that has sent nothing.
func (m *Machine) Unstarted(project, id string) *Session {
	return &Session{Machine: m, ID: id, Project: project, Cwd: project}
}

// SessionID is the session's name in the install.
func (s *Session) SessionID() home.SessionID {
	return home.NewSessionID(string(claude.Name), s.ID)
}

// Chain is the path of the session's chain.
func (s *Session) Chain() string {
	return filepath.Join(s.Home.SessionDir(s.SessionID()), session.ChainFile)
}

// Transcript is the path that the session's payloads give for its transcript.
func (s *Session) Transcript() string {
	return filepath.Join(s.User, ".claude", "projects", "app", s.SessionID().ID+".jsonl")
}

// Lines returns the chain's lines of the given kinds, or all of them.
func (s *Session) Lines(kinds ...string) (lines []record.Line) {
	s.T.Helper()
	open, err := session.Open(s.Home, s.SessionID())
	Must(s.T, err)
	for line, err := range open.Lines(kinds...) {
		Must(s.T, err)
		line.Body = bytes.Clone(line.Body)
		lines = append(lines, line)
	}
	return lines
}

// Answer is what the hook printed.
type Answer struct{ Ran }

func (a Answer) field(path string) string { return gjson.Get(a.Stdout, path).String() }

// Held reports whether Claude Code would refuse the call.
func (a Answer) Held() bool { return a.field("hookSpecificOutput.permissionDecision") == "deny" }

// Context is what the model is told.
func (a Answer) Context() string { return a.field("hookSpecificOutput.additionalContext") }

// Operator is what the person is shown.
func (a Answer) Operator() string { return a.field("systemMessage") }

// SentBack reports whether a stop would go on for another turn.
func (a Answer) SentBack() bool { return a.field("decision") == "block" || a.Context() != "" }

// Payload returns an event's payload.
func (s *Session) Payload(event string, fields ...Fields) []byte {
	all := Fields{"session_id": s.ID, "transcript_path": s.Transcript(), "cwd": s.Cwd, "hook_event_name": event}
	for _, f := range fields {
		maps.Copy(all, f)
	}
	payload, err := json.Marshal(all)
	Must(s.T, err)
	return payload
}

// Hook prepares the hook for an event, with nothing on its input yet.
func (s *Session) Hook(event string) *exec.Cmd {
	cmd := s.Command(s.Project, s.Home.Bin(home.HookProgram), string(claude.Name), event)
	cmd.Env = append(cmd.Env, s.variables()...)
	return cmd
}

func (s *Session) variables() []string {
	return []string{"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + s.ID, "CLAUDE_PROJECT_DIR=" + s.Project, "CLAUDE_PID=" + strconv.Itoa(os.Getpid())}
}

// Send runs the hook on an event.
func (s *Session) Send(event string, fields ...Fields) Answer {
	s.T.Helper()
	cmd := s.Hook(event)
	cmd.Stdin = bytes.NewReader(s.Payload(event, fields...))
	return Answer{s.Run(cmd).Want(0)}
}

// Call returns the fields that name a new tool call.
func Call(tool string, input Fields) Fields {
	return Fields{"tool_name": tool, "tool_input": input, "tool_use_id": "toolu_" + rand.Text()}
}

// Finish reports how a shell call ended.
func (s *Session) Finish(call Fields, exit int, output string) Answer {
	s.T.Helper()
	if exit != 0 {
		return s.Send("PostToolUseFailure", call, Fields{"error": fmt.Sprintf("Exit code %d\n%s", exit, output)})
	}
	return s.Send("PostToolUse", call, Fields{"tool_response": Fields{"stdout": output, "stderr": "", "interrupted": false}})
}

// Shell reports a command and, unless it is held, its result. The command is not run.
func (s *Session) Shell(command string, exit int, output string) (before, after Answer) {
	s.T.Helper()
	return s.shell(command, func() (int, string) { return exit, output })
}

// Exec really runs a command between its two hooks, unless it is held.
func (s *Session) Exec(command string) (before, after Answer) {
	s.T.Helper()
	return s.shell(command, func() (int, string) {
		cmd := s.Command(s.Cwd, "bash", "-c", "exec 2>&1\n"+command)
		cmd.Env = append(cmd.Env, s.variables()...)
		ran := s.Run(cmd)
		return ran.Exit, ran.Stdout
	})
}

func (s *Session) shell(command string, run func() (int, string)) (before, after Answer) {
	s.T.Helper()
	call := Call("Bash", Fields{"command": command})
	before = s.Send("PreToolUse", call)
	if !before.Held() {
		exit, output := run()
		after = s.Finish(call, exit, output)
	}
	return before, after
}

// Write writes a file of the project through the file tool, unless it is held.
func (s *Session) Write(name, text string) (before Answer) {
	s.T.Helper()
	call := Call("Write", Fields{"file_path": filepath.Join(s.Project, name), "content": text})
	before = s.Send("PreToolUse", call)
	if !before.Held() {
		WriteFiles(s.T, s.Project, map[string]string{name: text})
		s.Send("PostToolUse", call, Fields{"tool_response": Fields{"type": "create"}})
	}
	return before
}

// Prompt reports what the operator typed.
func (s *Session) Prompt(text string) Answer {
	s.T.Helper()
	return s.Send("UserPromptSubmit", Fields{"prompt": text})
}

// Stop reports a final reply.
func (s *Session) Stop(reply string) Answer {
	s.T.Helper()
	return s.Send("Stop", Fields{"last_assistant_message": reply, "stop_hook_active": false})
}

// End reports that the launcher exited.
func (s *Session) End() {
	s.T.Helper()
	s.Send("SessionEnd", Fields{"reason": "other"})
}
