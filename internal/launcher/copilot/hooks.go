package copilot

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/files"
)

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Project = cmp.Or(getenv("COPILOT_PROJECT_DIR"), e.Cwd)
	identify(e, p, getenv)
	isHelper := e.Helper.ID != ""
	switch e.Kind {
	case launcher.Start:
		e.Source = sourceOf(e)
		ignoreIf(e, isHelper)
	case launcher.Prompt:
		ignoreIf(e, isHelper || !isTyped(e.Prompt) || strings.HasPrefix(e.Prompt, launcher.SentBack))
	case launcher.Before, launcher.After:
		e.Call.Tool = p.Get("toolName").Str()
		describe(&e.Call, p.Get("toolArgs"))
		if e.Kind == launcher.After {
			result := p.Get("toolResult")
			text := cmp.Or(result.Get("textResultForLlm"), p.Get("error")).Str()
			readResult(e, text, result.Get("resultType").Word() == "success")
		}
	case launcher.HelperStop:
		e.Reply = p.Get("response").Str()
	case launcher.Stop:
		ignoreIf(e, isHelper) // subagentStop follows
		if !isHelper {
			awaitReply(e, p.Get("timestamp"))
		}
	default:
	}
}

func ignoreIf(e *launcher.Event, ignore bool) {
	if ignore {
		e.Kind = launcher.Ignored
	}
}

func sourceOf(e *launcher.Event) string {
	switch {
	case e.Native == "preCompact":
		return "compact"
	case e.Source == "new":
		return "startup"
	}
	return e.Source
}

// isTyped tells a prompt from the notice that a background command or subagent has ended.
func isTyped(prompt string) bool { return !strings.HasPrefix(prompt, "<system_notification>") }

const transcriptName = "events.jsonl"

// identify finds the session and its transcript. A subagent's events have an id of their own in place of the session's.
func identify(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Session, e.Transcript = p.Get("sessionId").Str(), p.Get("transcriptPath").Str()
	e.Helper = launcher.Helper{ID: p.Get("agentId").Str(), Type: p.Get("agentType").Str()}
	sessions := Spec.ProfileOf(e.Transcript, getenv).Path(Spec.TranscriptsFolder)
	if parent := p.Get("parentAgentId").Str(); parent != "" {
		e.Session = sessionOf(sessions, parent)
	}
	if e.Transcript == "" && filepath.IsLocal(e.Session) {
		e.Transcript = filepath.Join(sessions, e.Session, transcriptName)
	}
}

// maxLive is how many of the latest sessions are searched for a subagent.
const maxLive = 16

// sessionOf returns the session that an agent belongs to. A session has a folder. A subagent,
// which can start subagents of its own, is named in the transcript of one that is at work.
func sessionOf(sessions, agent string) string {
	if files.Stat(filepath.Join(sessions, agent)).Exists() {
		return agent
	}
	modified := map[string]time.Time{}
	paths := launcher.InEach(sessions, transcriptName)
	for _, path := range paths {
		modified[path] = files.Stat(path).Modified()
	}
	slices.SortFunc(paths, func(a, b string) int { return modified[b].Compare(modified[a]) })
	for _, path := range paths[:min(len(paths), maxLive)] {
		found := false
		jsonl.Last(path, jsonl.Quote(agent), func(line jsonl.Value) bool {
			found = line.Get("agentId").Str() == agent
			return found
		})
		if found {
			return filepath.Base(filepath.Dir(path))
		}
	}
	return agent
}

// awaitReply reads the turn's reply from the transcript, since the payload has none. Copilot writes
// that file a moment later, in order, so the reply is there once the start of this very hook is.
func awaitReply(e *launcher.Event, started jsonl.Value) {
	launcher.Await(func() bool {
		recent, _, err := jsonl.Tail(e.Transcript, 16<<10)
		if errors.Is(err, fs.ErrNotExist) && e.Transcript != "" {
			return false // early in a session, not even the first lines have been written
		}
		return err != nil || strings.Contains(recent, `"timestamp":`+string(started))
	})
	jsonl.Last(e.Transcript, `"type":`, func(line jsonl.Value) bool {
		kind, data := line.Get("type").Word(), line.Get("data")
		if line.Get("agentId") != "" {
			return false
		}
		switch kind {
		case "assistant.message":
			e.Reply, e.Model = data.Get("content").Str(), data.Get("model").Str()
		case "session.task_complete":
			e.Reply = data.Get("summary").Str()
		}
		return e.Reply != "" || kind == "assistant.message" || kind == "user.message"
	})
}

func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var answer launcher.Answer
	switch e.Kind {
	case launcher.Before:
		answer = answer.Permission(d)
	case launcher.Stop, launcher.HelperStop:
		answer = answer.Block(d.Refuse)
	default:
	}
	if d.Repeats() {
		d.Operator = ""
	}
	return answer.With("additionalContext", d.Context).With("systemMessage", d.Operator)
}

func (adapter) Hears(e *launcher.Event) bool {
	switch e.Native {
	case "sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "subagentStart":
		return true
	}
	return false
}

// Asks is true even with nobody at the terminal, where Copilot takes a question for a refusal.
func (adapter) Asks(e *launcher.Event) bool { return e.Kind == launcher.Before }
