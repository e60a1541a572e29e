package launcher

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

func sniffClaude(t *Transcript, line value) (enough bool) {
	kind := line.get("type").word()
	speaks := (kind == "user" || kind == "assistant") && line.get("message").isObject()
	session := line.get("sessionId").str()
	if !speaks && (kind == "" || session == "") && kind != "summary" && kind != "file-history-snapshot" {
		return false
	}
	t.Launcher, t.Session = ClaudeCode, cmp.Or(session, t.Session)
	if !speaks {
		return false
	}
	t.Started = line.get("timestamp").time()
	if line.get("isSidechain") == "true" {
		t.Helper = Helper{ID: line.get("agentId").str(), Transcript: t.Path}
	}
	return true
}

type claudeReader struct {
	*reader
	saying   string          // the id of the message that the reply is from
	final    bool            // that message says that it ends the turn
	progress bool            // subagents have no files here, so their calls are read from the parent's progress lines
	seen     map[string]bool // calls, since a resumed session can repeat its history
}

func newClaudeReader(r *reader) *claudeReader {
	_, err := os.Stat(filepath.Join(strings.TrimSuffix(r.Path, ".jsonl"), "subagents"))
	return &claudeReader{reader: r, progress: err != nil, seen: map[string]bool{}}
}

// claudeLine is the members of a line that matter.
type claudeLine struct {
	kind, subtype                             string
	message, result, attachment, data         value
	uuid, cwd, agent                          value
	sidechain, meta, forked, denied, apiError bool
}

func (r *claudeReader) line(text value) bool {
	var l claudeLine
	wanted := true
	whole := text.each(func(key string, v value) bool {
		switch key {
		case "type":
			l.kind = v.word()
			wanted = l.kind == "user" || l.kind == "assistant" || l.kind == "system" || l.kind == "attachment" || l.kind == "progress" && r.progress
		case "attachment":
			l.attachment, wanted = v, v.get("type").word() == "queued_command"
		case "subtype":
			l.subtype = v.word()
		case "message":
			l.message = v
		case "toolUseResult":
			l.result = v
		case "data":
			l.data = v
		case "uuid":
			l.uuid = v
		case "cwd":
			l.cwd = v
		case "agentId":
			l.agent = v
		case "timestamp":
			r.stamp = v
		case "isSidechain":
			l.sidechain = v == "true"
		case "isMeta", "isCompactSummary":
			l.meta = l.meta || v == "true"
		case "forkedFrom":
			l.forked = v.given()
		case "toolDenialKind":
			l.denied = v.given()
		case "isApiErrorMessage":
			l.apiError = v == "true"
		}
		return wanted
	})
	if whole && wanted {
		r.handle(&l)
	}
	return whole
}

func (r *claudeReader) handle(l *claudeLine) {
	if l.cwd != "" && l.cwd.word() != r.now.Cwd {
		r.now.Cwd = l.cwd.str()
	}
	if l.kind == "progress" {
		inner := l.data.get("message")
		if !inner.isObject() {
			return
		}
		l.kind, l.message, l.result = inner.get("type").word(), inner.get("message"), inner.get("toolUseResult")
		l.agent, l.sidechain = l.data.get("agentId"), true
	}
	// Older versions keep a subagent's lines among the session's own.
	inline := l.sidechain && r.Helper.ID == ""
	r.now.Helper, r.now.Inherited = r.Helper, l.forked
	if inline {
		r.now.Helper = Helper{ID: cmp.Or(l.agent.str(), "sidechain")}
	}
	switch {
	case l.kind == "assistant":
		r.assistant(l, inline)
	case l.kind == "user":
		r.user(l, inline)
	case inline:
	case l.kind == "attachment":
		r.typed(l.attachment.get("prompt").text(), false)
	case l.subtype == "compact_boundary":
		r.compacted()
	case l.subtype == "stop_hook_summary" || l.subtype == "turn_duration":
		r.flush()
	}
}

func (r *claudeReader) assistant(l *claudeLine, inline bool) {
	var id, model, content, stop value
	l.message.each(func(key string, v value) bool {
		switch key {
		case "id":
			id = v
		case "model":
			model = v
		case "content":
			content = v
		case "stop_reason":
			stop = v
		}
		return key != "usage" || content == "" || stop == "" || id == "" || model == ""
	})
	if l.apiError || model.word() == "<synthetic>" { // the launcher's words, not the model's
		return
	}
	if !inline && r.final && id.word() != r.saying {
		r.flush()
	}
	if !inline && model.word() != r.now.Model {
		r.now.Model = model.str()
	}
	if !inline && stop.word() != "tool_use" {
		if text := content.text(); strings.TrimSpace(text) != "" {
			if r.reply != nil && id.word() == r.saying {
				text = r.reply.Reply + "\n" + text
			}
			r.saying, r.final = id.str(), stop.word() == "end_turn"
			r.say(text, l.uuid.str())
		}
	}
	for block := range content.items() {
		if block.get("type").word() != "tool_use" {
			continue
		}
		input := block.get("input")
		c := Call{ID: block.get("id").str(), Tool: block.get("name").str(), Input: strings.Clone(string(input)), Dir: r.now.Cwd}
		if key := c.ID + string(l.uuid); l.uuid == "" || !r.seen[key] {
			r.seen[key] = true
			claudeCall(&c, input)
			r.before(c.ID, c)
		}
	}
}

func (r *claudeReader) user(l *claudeLine, inline bool) {
	content, results := l.message.get("content"), false
	for block := range content.items() {
		var id, output value
		failed := false
		block.each(func(key string, v value) bool {
			switch key {
			case "tool_use_id":
				id = v
			case "content":
				output = v
			case "is_error":
				failed = v == "true"
			}
			return true
		})
		if id != "" {
			results = true
			r.result(l, id.word(), output, failed)
		}
	}
	if !results && !inline {
		r.typed(content.text(), l.meta)
	}
}

// typed handles text in the operator's place, much of which Claude Code writes itself.
func (r *claudeReader) typed(text string, meta bool) {
	notice := r.event(Prompt)
	notice.Prompt = text
	switch claudeNotice(notice); {
	case notice.Kind != Prompt:
		r.flush()
		if c, ok := r.running[notice.Result.Task]; ok && notice.Result.Status != Unknown {
			notice.Kind, notice.Call = After, c
		}
		if notice.Kind == After {
			r.after(notice)
		}
	case strings.HasPrefix(text, "[Request interrupted"):
		if r.final {
			r.flush()
		}
		r.interrupt()
	case strings.HasPrefix(text, "Stop hook feedback"):
		r.flush()
		r.again = true
	case meta || text == "":
	case strings.HasPrefix(text, "<local-command-") || strings.HasPrefix(text, "<bash-std"):
		r.flush()
	default:
		r.prompt(text)
	}
}

// claudeRefusals start the result of a call that never ran, for which no hook hears an end.
var claudeRefusals = []string{
	"The user doesn't want", "Permission for ", "Permission to use", "Claude requested permissions", "PreToolUse:", "Hook PreToolUse",
	"<tool_use_error>", "This command requires approval", "[Request interrupted",
}

func (r *claudeReader) result(l *claudeLine, id string, output value, failed bool) {
	e, ok := r.ending(id)
	switch {
	case !ok || l.denied:
		return
	case failed:
		text := output.text()
		for _, refusal := range claudeRefusals {
			if strings.HasPrefix(text, refusal) {
				return
			}
		}
		claudeFailure(e, strings.TrimPrefix(text, "Error: "))
	case e.Call.Class == Shell && !l.result.isObject(): // a subagent's line may have only what the model saw
		e.Result = Result{Status: Exited, Output: output.text()}
		if _, rest, moved := strings.Cut(firstLine(e.Result.Output), "background with ID: "); moved || e.Call.Background {
			e.Result.Status = Running
			e.Result.Task, _, _ = strings.Cut(rest, ".")
		}
	case e.Call.Class == Shell:
		claudeResult(e, l.result)
	case e.Call.Tool == "Agent" || e.Call.Tool == "Task":
		claudeResult(e, l.result)
		e.Result.Output = cmp.Or(l.result.get("content"), output).text()
	case e.Call.Class == Other:
		e.Result = Result{Status: Exited, Output: output.text()}
	case e.Call.Tool == "Write":
		edit := e.Call.Edits[0] // the Before keeps its own
		edit.Old = l.result.get("originalFile").str()
		e.Call.Edits, e.Result.Status = []Edit{edit}, Exited
	default:
		e.Result.Status = Exited
	}
	r.after(e)
	if e.Call.Tool == "TaskOutput" || e.Call.Tool == "BashOutput" {
		r.polled(cmp.Or(l.result.get("task"), l.result))
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// polled ends a background call whose end the agent asked about.
func (r *claudeReader) polled(task value) {
	e := r.event(After)
	e.Result.Task = cmp.Or(task.get("task_id"), task.get("shellId")).str()
	c, known := r.running[e.Result.Task]
	if exit, ended := task.get("exitCode").int(); known && ended {
		e.Call, e.Result.Status, e.Result.Exit = c, Exited, exit
		e.Result.Output = cmp.Or(task.get("output"), task.get("stdout")).str() + task.get("stderr").str()
		r.after(e)
	}
}
