package qwen

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) TranscriptPlaces(p launcher.Profile, _ string, getenv launcher.Getenv) []string {
	projects := filepath.Join(cmp.Or(getenv("QWEN_RUNTIME_DIR"), p.Dir), Spec.TranscriptsFolder)
	return append(launcher.InEach(projects, "chats"), launcher.InEach(projects, "subagents")...)
}

func (adapter) Sniff(t *launcher.Transcript, line jsonl.Value) bool {
	session := line.Get("sessionId").Str()
	if session == "" || !line.Get("message", "parts").IsArray() && line.Get("provenance") == "" {
		return false
	}
	t.Launcher, t.Session, t.Started = Name, session, line.Get("timestamp").Time()
	if line.Get("isSidechain") == "true" {
		t.Helper = launcher.Helper{ID: line.Get("agentId").Str(), Type: line.Get("agentName").Str(), Transcript: t.Path}
	}
	return true
}

type reader struct {
	*launcher.Reader
	endings []ending // of the background commands that are running as of this line, and have since ended
}

// ending is how a background command ended, as the status file beside its output says.
type ending struct {
	task   string
	at     time.Time
	result launcher.Result
}

func (adapter) Replay(shared *launcher.Reader) func(jsonl.Value) bool {
	r := &reader{Reader: shared}
	return r.line
}

func (r *reader) line(text jsonl.Value) bool {
	var kind, subtype, uuid, parts, outcome, typed jsonl.Value
	whole := text.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "type":
			kind = v
		case "subtype":
			subtype = v
		case "uuid":
			uuid = v
		case "timestamp":
			r.Stamp = v
		case "cwd":
			r.Now.Cwd = v.Str()
		case "model":
			r.Now.Model = v.Str()
		case "message":
			parts = v.Get("parts")
		case "toolCallResult":
			outcome = v
		case "systemPayload":
			typed = v.Get("displayText")
		}
		return true
	})
	if !whole {
		return false
	}
	r.endBackground()
	switch kind.Word() + " " + subtype.Word() {
	case "user ", "user mid_turn_user_message":
		r.Prompt(cmp.Or(typed.Str(), parts.Text()))
	case "user notification":
		r.notified(parts.Text())
	case "assistant ":
		r.assistant(parts, uuid.Str())
	case "tool_result ":
		r.results(parts, outcome)
	case "system chat_compression":
		r.Compacted()
	}
	return true
}

func (r *reader) assistant(parts jsonl.Value, key string) {
	var said strings.Builder
	var calls []jsonl.Value
	for part := range parts.Items() {
		if call := part.Get("functionCall"); call != "" {
			calls = append(calls, call)
		} else if part.Get("thought") != "true" {
			said.WriteString(part.Get("text").Str())
		}
	}
	// Words with no call end the turn. What sent them back, if anything did, is not always written down.
	if r.Reply != nil {
		r.Flush()
		r.Again = true
	}
	if len(calls) == 0 && strings.TrimSpace(said.String()) != "" {
		r.Say(said.String(), key)
	}
	for _, call := range calls {
		tool, input := call.Get("name"), call.Get("args")
		if tool.Word() == "tool_call" { // a wrapper for tools that the model had to look up. Hooks see only what is inside
			tool, input = input.Get("name"), input.Get("arguments")
		}
		c := launcher.Call{ID: call.Get("id").Str(), Tool: tool.Str(), Input: strings.Clone(string(input)), Dir: r.Now.Cwd}
		describe(&c, input)
		r.Before(c.ID, c)
	}
}

func (r *reader) results(parts, outcome jsonl.Value) {
	for part := range parts.Items() {
		answer := part.Get("functionResponse")
		e, open := r.Ending(answer.Get("id").Word())
		if !open || outcome.Get("executionStatus").Word() == "not_started" {
			continue
		}
		failure := answer.Get("response", "error")
		text := cmp.Or(failure, answer.Get("response", "output")).Str()
		readResult(e, text, failure.Given())
		r.After(e)
		if e.Result.Status == launcher.Running {
			r.expect(e.Result.Task, text)
		}
	}
}

// expect looks up how a background command will end. With nobody at the terminal, the transcript never says.
func (r *reader) expect(task, started string) {
	text, _, _ := jsonl.Tail(launcher.Between(started, "\nstatus file: ", "\n"), 64<<10)
	status := jsonl.Value(strings.TrimSpace(text))
	at := status.Get("endTime").Time()
	if at.IsZero() || status.Get("id").Str() != task {
		return
	}
	result := resultOf(status.Get("status").Str(), cmp.Or(string(status.Get("exitCode")), status.Get("error").Str()))
	result.ReadOutput(launcher.Between(started, "\noutput file: ", "\n"))
	r.endings = append(r.endings, ending{task, at, result})
}

// resultOf reads a background command's status, and its exit code as a number or in words.
func resultOf(status, code string) launcher.Result {
	exit, err := strconv.Atoi(strings.TrimPrefix(code, "exited with code "))
	if err != nil && status != "completed" {
		return launcher.Result{Status: launcher.Failed, Cut: true}
	}
	return launcher.Result{Status: launcher.Exited, Exit: exit, Cut: true}
}

// endBackground reports the background commands that had ended when this line was written.
func (r *reader) endBackground() {
	if len(r.endings) == 0 {
		return
	}
	now := r.Stamp.Time()
	r.endings = slices.DeleteFunc(r.endings, func(e ending) bool {
		over := !now.Before(e.at)
		if over {
			r.EndTask(e.task, e.result)
		}
		return over
	})
}

// notified reads the notice that a background command or subagent has ended, which starts a turn.
func (r *reader) notified(text string) {
	r.Flush()
	tag := func(name string) string { return launcher.Between(text, "<"+name+">", "</"+name+">") }
	result := resultOf(tag("status"), cmp.Or(tag("exit-code"), tag("result")))
	result.ReadOutput(tag("output-file"))
	r.EndTask(tag("task-id"), result)
}
