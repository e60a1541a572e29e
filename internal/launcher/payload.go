package launcher

import (
	"errors"
	"strings"

	"bailiff/internal/launcher/jsonl"
)

// Payload is the members of a hook's input. They are split once, since some are very long.
type Payload []member

type member struct {
	key   string
	value jsonl.Value
}

// Get returns the first of the named members that the payload has, or nothing.
func (p Payload) Get(keys ...string) jsonl.Value {
	for _, key := range keys {
		for _, m := range p {
			if m.key == key {
				return m.value
			}
		}
	}
	return ""
}

// Event reads the payload of the hook that the launcher runs for its event native.
// With an error it still returns what kind of event that is.
func (s *Spec) Event(native, text string, getenv Getenv) (*Event, error) {
	e := &Event{Launcher: s.Name, Native: native, Kind: s.KindOf(native)}
	if e.Kind == Ignored {
		return e, nil
	}
	p := make(Payload, 0, 16)
	whole := jsonl.Value(strings.TrimPrefix(text, "\ufeff")).Each(func(key string, v jsonl.Value) bool {
		p = append(p, member{key, v})
		e.take(key, v)
		return true
	})
	switch {
	case e.canary != "" || !s.Owns(e, p, getenv):
		e.Kind = Ignored
		return e, nil
	case !whole && strings.TrimSpace(text) == "":
		return e, errors.New("the launcher sent an empty payload")
	case !whole:
		return e, errors.New("the launcher's payload is not a whole JSON object")
	}
	s.Decode(e, p, getenv)
	switch {
	case e.Session == "":
		return e, errors.New("the launcher's payload names no session")
	case e.Kind == Before && (e.Call.Tool == "" || !jsonl.Value(e.Call.Input).Given()):
		return e, errors.New("the launcher's payload names no tool and input")
	}
	profile := s.ProfileOf(e.Transcript, getenv)
	e.Profile, e.ProfileDir = profile.Name, profile.Dir
	return e, nil
}

// take files a member that has Claude Code's name, which most launchers have copied.
func (e *Event) take(key string, v jsonl.Value) {
	switch key {
	case "session_id":
		e.Session = v.Str()
	case "transcript_path":
		e.Transcript = v.Str()
	case "cwd":
		e.Cwd = v.Str()
		e.Call.Dir = e.Cwd
	case "model":
		e.Model = v.Str()
	case "source", "reason":
		e.Source = v.Str()
	case "file_path":
		e.File = v.Str()
	case "agent_id":
		e.Helper.ID = v.Str()
	case "agent_type":
		e.Helper.Type = v.Str()
	case "agent_transcript_path":
		e.Helper.Transcript = v.Str()
	case "prompt":
		e.Prompt = v.Str()
	case "last_assistant_message":
		e.Reply = v.Str()
	case "stop_hook_active":
		e.Again = v == "true"
	case "tool_name":
		e.Call.Tool = v.Str()
	case "tool_use_id":
		e.Call.ID = v.Str()
	case "parent_tool_use_id":
		e.Call.Parent = v.Str()
	case "tool_input":
		e.Call.Input = string(v)
	case "duration_ms":
		e.Result.Duration = v.Millis()
	case canaryKey:
		e.canary = v.Str()
	}
}

const canaryKey = "bailiff_canary"

// Canary returns a payload that any of our hooks answers by printing it back,
// and records nowhere. No launcher sends one, and an agent cannot.
func Canary(token string) string { return `{"` + canaryKey + `":` + jsonl.Quote(token) + "}\n" }
