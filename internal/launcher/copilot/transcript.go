package copilot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) TranscriptPlaces(p launcher.Profile, _ string, _ launcher.Getenv) []string {
	return launcher.InEach(p.Path(Spec.TranscriptsFolder), transcriptName) // beside it, a session keeps files of the agent's own
}

func (adapter) Sniff(t *launcher.Transcript, line jsonl.Value) bool {
	session := line.Get("data", "sessionId").Str()
	if line.Get("type").Word() != "session.start" || session == "" {
		return false
	}
	t.Launcher, t.Session, t.Started = Name, session, line.Get("timestamp").Time()
	return true
}

// reader reads a format in which subagents' lines lie among the session's own.
type reader struct {
	*launcher.Reader
	ended map[string]int    // by shell id, the exit codes of background commands whose output is still to be read
	said  map[string]string // by subagent, its latest words
}

func (adapter) Replay(shared *launcher.Reader) func(jsonl.Value) bool {
	r := &reader{Reader: shared, ended: map[string]int{}, said: map[string]string{}}
	return r.line
}

func (r *reader) line(text jsonl.Value) bool {
	var kind, data, id, agent jsonl.Value
	isHooks := false // half of a guarded session's lines are, and each repeats a payload
	whole := text.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "type":
			kind, isHooks = v, strings.HasPrefix(v.Word(), "hook.")
		case "data":
			data = v
		case "id":
			id = v
		case "agentId":
			agent = v
		case "timestamp":
			r.Stamp = v
		}
		return !isHooks
	})
	if whole && !isHooks {
		r.Now.Helper = launcher.Helper{ID: agent.Str()}
		r.handle(kind.Word(), data, id)
	}
	return whole
}

func (r *reader) handle(kind string, data, id jsonl.Value) {
	helper := r.Now.Helper.ID
	switch kind {
	case "session.start", "session.resume", "session.context_changed":
		r.Now.Cwd = cmp.Or(data.Get("context", "cwd").Str(), data.Get("cwd").Str(), r.Now.Cwd)
	case "user.message":
		if text := data.Get("content").Str(); helper == "" && isTyped(text) {
			r.Prompt(text)
		}
	case "assistant.message":
		r.spoke(data, id)
	case "session.task_complete":
		r.Say(data.Get("summary").Str(), id.Str())
	case "tool.execution_start":
		r.started(data)
	case "tool.execution_complete":
		r.completed(data)
	case "system.notification":
		r.notified(data.Get("kind"))
	case "assistant.turn_start":
		r.endUnread()
	case "subagent.started":
		r.Report(launcher.HelperStart, "")
	case "subagent.completed", "subagent.failed":
		r.Report(launcher.HelperStop, r.said[helper])
		delete(r.said, helper)
	case "session.compaction_complete":
		if data.Get("success") != "false" {
			r.Compacted()
		}
	case "abort":
		r.Interrupt()
	}
}

func (r *reader) spoke(data, id jsonl.Value) {
	text := data.Get("content").Str()
	switch {
	case strings.TrimSpace(text) == "":
	case r.Now.Helper.ID != "":
		r.said[r.Now.Helper.ID] = text
	default:
		r.Now.Model = cmp.Or(data.Get("model").Str(), r.Now.Model)
		r.Say(text, id.Str())
	}
}

func (r *reader) started(data jsonl.Value) {
	c := launcher.Call{Tool: data.Get("toolName").Str(), Dir: r.Now.Cwd}
	describe(&c, data.Get("arguments"))
	if server := data.Get("mcpServerName").Str(); server != "" {
		c.MCP = launcher.MCPTool{Server: server, Tool: data.Get("mcpToolName").Str()}
	}
	r.Before(data.Get("toolCallId").Str(), c)
}

func (r *reader) completed(data jsonl.Value) {
	e, open := r.Ending(data.Get("toolCallId").Word())
	code := data.Get("error", "code").Word()
	if !open || code == "denied" || code == "rejected" { // it never ran
		return
	}
	text := cmp.Or(data.Get("result", "content"), data.Get("error", "message")).Str()
	readResult(e, text, data.Get("success") == "true")
	r.After(e)
	task := jsonl.Value(e.Call.Input).Get("shellId").Str()
	switch e.Call.Tool {
	case "read_bash", "read_powershell":
		if result := shellResult(text, true); result.Status == launcher.Exited {
			r.end(task, result)
		}
	case "stop_bash", "stop_powershell":
		r.end(task, launcher.Result{Status: launcher.Failed})
	}
}

// notified notes the end of a background command. Copilot then reads its output itself, with no hook.
func (r *reader) notified(notice jsonl.Value) {
	if r.Now.Helper.ID == "" {
		r.Flush()
	}
	if exit, ok := notice.Get("exitCode").Int(); ok {
		r.ended[notice.Get("shellId").Str()] = exit
	}
}

// endUnread ends the background commands whose output was never read.
func (r *reader) endUnread() {
	for _, task := range slices.Sorted(maps.Keys(r.ended)) {
		r.end(task, launcher.Result{Status: launcher.Exited, Exit: r.ended[task], Cut: true})
	}
}

func (r *reader) end(task string, result launcher.Result) {
	delete(r.ended, task)
	r.EndTask(task, result)
}
