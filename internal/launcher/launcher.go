package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"bailiff/internal/sys/plain"
)

// payload is the members of a hook's input that have no place in an Event as they are.
type payload struct {
	input, response, failure, duration, tasks, mcp value
	foreign                                        bool // it has a member that only another product sends
	unusual                                        bool // it has a member that Claude Code is not known to send
}

// Decode reads the payload of the hook that name runs for its event native.
// With an error it still returns what those two names tell.
func Decode(name Name, native, text string, getenv func(string) string) (*Event, error) {
	spec := name.Spec()
	if spec == nil {
		return nil, fmt.Errorf("there is no launcher %q", name)
	}
	e := &Event{Launcher: name, Native: native, Kind: spec.kind(native)}
	if e.Kind == Ignored {
		return e, nil
	}
	var p payload
	whole := value(strings.TrimPrefix(text, "\ufeff")).each(func(key string, v value) bool {
		p.take(e, key, v)
		return true
	})
	switch {
	case e.canary != "":
		e.Kind = Ignored
		return e, nil
	case name == ClaudeCode && (p.foreign || p.unusual && getenv("CLAUDE_CODE_SESSION_ID") != e.Session):
		e.Kind = Ignored // Cursor and Copilot run Claude Code's hooks too
		return e, nil
	case !whole && strings.TrimSpace(text) == "":
		return e, errors.New("the launcher sent an empty payload")
	case !whole:
		return e, errors.New("the launcher's payload is not a whole JSON object")
	case e.Session == "":
		return e, errors.New("the launcher's payload names no session")
	case e.Kind == Before && (e.Call.Tool == "" || !p.input.given()):
		return e, errors.New("the launcher's payload names no tool and input")
	}
	profile := spec.profileOf(e.Transcript, getenv)
	e.Profile, e.ProfileDir = profile.Name, profile.Dir
	e.Call.Input, e.Call.Dir, e.Result.Duration = string(p.input), e.Cwd, p.duration.millis()
	switch name {
	case ClaudeCode:
		e.Project = getenv("CLAUDE_PROJECT_DIR")
		e.PID, _ = strconv.Atoi(getenv("CLAUDE_PID"))
		p.claude(e)
	case Codex:
		p.codex(e)
	case Gemini:
		e.Project = cmp.Or(getenv("GEMINI_PROJECT_DIR"), e.Cwd)
		p.gemini(e)
	}
	if e.Call.Class == Shell && e.Call.Dialect == UnknownShell {
		e.Call.Dialect = dialectHere(name, getenv)
	}
	return e, nil
}

// take files one member. The launchers agree on most names, and clash on none.
func (p *payload) take(e *Event, key string, v value) {
	switch key {
	case "session_id":
		e.Session = v.str()
	case "transcript_path":
		e.Transcript = v.str()
	case "cwd":
		e.Cwd = v.str()
	case "model":
		e.Model = v.str()
	case "source", "reason":
		e.Source = v.str()
	case "file_path":
		e.File = v.str()
	case "agent_id":
		e.Helper.ID = v.str()
	case "agent_type":
		e.Helper.Type = v.str()
	case "agent_transcript_path":
		e.Helper.Transcript = v.str()
	case "prompt":
		e.Prompt = v.str()
	case "last_assistant_message", "prompt_response":
		e.Reply = v.str()
	case "stop_hook_active":
		e.Again = v == "true"
	case "tool_name":
		e.Call.Tool = v.str()
	case "tool_use_id":
		e.Call.ID = v.str()
	case "parent_tool_use_id":
		e.Call.Parent = v.str()
	case "tool_input":
		p.input = v
	case "tool_response":
		p.response = v
	case "error":
		p.failure = v
	case "duration_ms":
		p.duration = v
	case "background_tasks":
		p.tasks = v
	case "mcp_context":
		p.mcp = v
	case canaryKey:
		e.canary = v.str()
	case "cursor_version", "sessionId":
		p.foreign = true
	case "timestamp", "tool_result", "turn_id", "conversation_id":
		p.unusual = true
	}
}

// abs resolves a path that a tool was given. No path stays no path.
func abs(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// maxContext keeps context under the size at which launchers swap it for a preview.
const maxContext = 9900

// sentBack starts the reason for which a reply is sent back, since no launcher
// says which hook gave it. Gemini replays the reason as a prompt, and this also
// tells it from the operator's own.
const sentBack = "[Bailiff] "

// sayOnce keeps the operator from reading a hold twice: in their own line, and in the reason that the launcher shows.
func sayOnce(e *Event, d Decision) Decision {
	switch {
	case e.Native != "PreToolUse" || d.Operator == "" || !strings.HasPrefix(d.Refuse, d.Operator):
	case e.Launcher == Codex || d.Ask || e.Call.Class == Write:
		d.Operator = ""
	default: // Claude Code shows the first line of other calls' reasons, and none when it groups several
		d.Refuse = "Held by Bailiff.\n" + d.Refuse
	}
	return d
}

// Encode returns what the hook prints for d. It is empty for the zero Decision.
// It never says "allow", which would skip the operator's own permission prompt.
func Encode(e *Event, d Decision) []byte {
	var top, specific []string
	add := func(to *[]string, key, text string) {
		if text != "" {
			*to = append(*to, `"`+key+`":`+quote(text))
		}
	}
	block := func(reason string) {
		add(&top, "decision", "block")
		add(&top, "reason", reason)
	}
	context := ""
	if Hears(e) {
		context = d.Context
	}
	switch d = sayOnce(e, d); {
	case d.Refuse == "":
	case e.Launcher == ClaudeCode && e.Kind == Stop:
		context = sentBack + d.Refuse // it continues the turn, without the alarm that a block shows
	case e.Kind == Stop:
		block(sentBack + d.Refuse)
	case e.Kind == Before && e.Native == "PreToolUse":
		decision := "deny"
		if d.Ask && Asks(e) {
			decision = "ask"
		}
		add(&specific, "permissionDecision", decision)
		add(&specific, "permissionDecisionReason", d.Refuse)
	case e.Kind == Before, e.Kind == HelperStop, e.Kind == ConfigChange:
		block(d.Refuse)
	}
	add(&specific, "additionalContext", plain.Cut(context, maxContext))
	add(&top, "systemMessage", d.Operator)
	add(&top, canaryKey, e.canary)
	if len(specific) > 0 {
		top = append(top, `"hookSpecificOutput":{"hookEventName":`+quote(e.Native)+","+strings.Join(specific, ",")+"}")
	}
	if len(top) == 0 {
		return nil
	}
	return []byte("{" + strings.Join(top, ",") + "}\n")
}

const canaryKey = "bailiff_canary"

// Canary returns a payload that any of our hooks answers by printing it back,
// and records nowhere. No launcher sends one, and an agent cannot.
func Canary(token string) string { return `{"` + canaryKey + `":` + quote(token) + "}\n" }

// Hears reports whether Decision.Context reaches the model from this event.
func Hears(e *Event) bool {
	switch e.Native {
	case "SessionStart": // Gemini's terminal drops it after /clear, and when it restores a history
		return e.Launcher != Gemini || e.Source == "startup"
	case "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStart", "BeforeAgent":
		return true
	case "AfterTool":
		return !e.Result.toolError
	}
	return false
}

// Asks reports whether the launcher can put this call to the operator. Where
// it cannot, Decision.Ask is a refusal.
func Asks(e *Event) bool { return e.Launcher == ClaudeCode && e.Native == "PreToolUse" }
