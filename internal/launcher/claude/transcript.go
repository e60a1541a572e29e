package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/secret"
)

func (adapter) TranscriptPlaces(p launcher.Profile, _ string, _ launcher.Getenv) []string {
	return []string{p.Path("projects")}
}

func (adapter) Sniff(t *launcher.Transcript, line jsonl.Value) (enough bool) {
	kind := line.Get("type").Word()
	speaks := (kind == "user" || kind == "assistant") && line.Get("message").IsObject()
	session := line.Get("sessionId").Str()
	if speaks && line.Get("message", "parts") != "" { // Qwen Code's lines are otherwise alike
		return false
	}
	if !speaks && (kind == "" || session == "") && kind != "summary" && kind != "file-history-snapshot" {
		return false
	}
	t.Launcher, t.Session = Name, cmp.Or(session, t.Session)
	if !speaks {
		return false
	}
	t.Started = line.Get("timestamp").Time()
	if line.Get("isSidechain") == "true" {
		t.Helper = launcher.Helper{ID: line.Get("agentId").Str(), Transcript: t.Path}
	}
	return true
}

type reader struct {
	*launcher.Reader
	saying   string          // the id of the message that the reply is from
	final    bool            // that message says that it ends the turn
	progress bool            // subagents have no files here, so their calls are read from the parent's progress lines
	rooted   bool            // the first line of the conversation has been read
	seen     map[string]bool // calls, since a resumed session can repeat its history
}

func (adapter) Replay(shared *launcher.Reader) func(jsonl.Value) bool {
	_, err := os.Stat(filepath.Join(strings.TrimSuffix(shared.Path, ".jsonl"), "subagents"))
	r := &reader{Reader: shared, progress: err != nil, seen: map[string]bool{}}
	return r.line
}

// entry is the members of a line that matter.
type entry struct {
	kind, subtype                             string
	message, result, attachment, data         jsonl.Value
	uuid, cwd, agent                          jsonl.Value
	sidechain, meta, forked, denied, apiError bool
}

func (r *reader) line(text jsonl.Value) bool {
	if !r.rooted { // each line names the one before it, so the first of a whole session names none
		parent := text.Get("parentUuid")
		r.rooted, r.Midway = parent != "", r.Midway || parent.Given()
	}
	var l entry
	wanted := true
	whole := text.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "type":
			l.kind = v.Word()
			wanted = l.kind == "user" || l.kind == "assistant" || l.kind == "system" || l.kind == "attachment" || l.kind == "progress" && r.progress
		case "attachment":
			l.attachment, wanted = v, v.Get("type").Word() == "queued_command"
		case "subtype":
			l.subtype = v.Word()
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
			r.Stamp = v
		case "isSidechain":
			l.sidechain = v == "true"
		case "isMeta", "isCompactSummary":
			l.meta = l.meta || v == "true"
		case "forkedFrom":
			l.forked = v.Given()
		case "toolDenialKind":
			l.denied = v.Given()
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

func (r *reader) handle(l *entry) {
	if l.cwd != "" && l.cwd.Word() != r.Now.Cwd {
		r.Now.Cwd = l.cwd.Str()
	}
	if l.kind == "progress" {
		inner := l.data.Get("message")
		if !inner.IsObject() {
			return
		}
		l.kind, l.message, l.result = inner.Get("type").Word(), inner.Get("message"), inner.Get("toolUseResult")
		l.agent, l.sidechain = l.data.Get("agentId"), true
	}
	// Older versions keep a subagent's lines among the session's own.
	inline := l.sidechain && r.Helper.ID == ""
	r.Now.Helper, r.Now.Inherited = r.Helper, l.forked
	if inline {
		r.Now.Helper = launcher.Helper{ID: cmp.Or(l.agent.Str(), "sidechain")}
	}
	switch {
	case l.kind == "assistant":
		r.assistant(l, inline)
	case l.kind == "user":
		r.user(l, inline)
	case inline:
	case l.kind == "attachment":
		r.typed(l.attachment.Get("prompt").Text(), false)
	case l.subtype == "compact_boundary":
		r.Compacted()
	case l.subtype == "stop_hook_summary" || l.subtype == "turn_duration":
		r.Flush()
	}
}

func (r *reader) assistant(l *entry, inline bool) {
	var id, model, content, stop jsonl.Value
	l.message.Each(func(key string, v jsonl.Value) bool {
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
	if l.apiError || model.Word() == "<synthetic>" { // the launcher's words, not the model's
		return
	}
	if !inline && r.final && id.Word() != r.saying {
		r.Flush()
	}
	if !inline && model.Word() != r.Now.Model {
		r.Now.Model = model.Str()
	}
	if !inline && stop.Word() != "tool_use" {
		if text := content.Text(); strings.TrimSpace(text) != "" {
			if r.Reply != nil && id.Word() == r.saying {
				text = r.Reply.Reply + "\n" + text
			}
			r.saying, r.final = id.Str(), stop.Word() == "end_turn"
			r.Say(text, l.uuid.Str())
		}
	}
	r.calls(l, content)
}

func (r *reader) calls(l *entry, content jsonl.Value) {
	for block := range content.Items() {
		if block.Get("type").Word() != "tool_use" {
			continue
		}
		input := block.Get("input")
		c := launcher.Call{ID: block.Get("id").Str(), Tool: block.Get("name").Str(), Input: strings.Clone(string(input)), Dir: r.Now.Cwd}
		if key := c.ID + string(l.uuid); l.uuid == "" || !r.seen[key] {
			r.seen[key] = true
			describe(&c, input)
			r.Before(c.ID, c)
		}
	}
}

func (r *reader) user(l *entry, inline bool) {
	content, results := l.message.Get("content"), false
	for block := range content.Items() {
		var id, output jsonl.Value
		failed := false
		block.Each(func(key string, v jsonl.Value) bool {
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
			r.result(l, id.Word(), output, failed)
		}
	}
	if !results && !inline {
		r.typed(content.Text(), l.meta)
	}
}

// typed handles text in the operator's place, much of which Claude Code writes itself.
func (r *reader) typed(text string, meta bool) {
	notice := r.Event(launcher.Prompt)
	notice.Prompt = text
	readNotice(notice)
	switch {
	case notice.Kind != launcher.Prompt:
		r.Flush()
		if c, ok := r.Running[notice.Result.Task]; ok && notice.Result.Status != launcher.Unknown {
			notice.Kind, notice.Call = launcher.After, c
		}
		if notice.Kind == launcher.After {
			r.After(notice)
		}
	case strings.HasPrefix(text, "[Request interrupted"):
		if r.final {
			r.Flush()
		}
		r.Interrupt()
	case strings.HasPrefix(text, "Stop hook feedback"):
		r.Flush()
		r.Again = true
	case meta || text == "":
	case strings.HasPrefix(text, "<local-command-") || strings.HasPrefix(text, "<bash-std"):
		r.Flush()
	default:
		r.Prompt(text)
	}
}

// refusals start the result of a call that never ran, for which no hook hears an end.
var refusals = []string{
	"The user doesn't want", "Permission for ", "Permission to use", "Claude requested permissions", "PreToolUse:", "Hook PreToolUse",
	"<tool_use_error>", "This command requires approval", "[Request interrupted",
}

func (r *reader) result(l *entry, id string, output jsonl.Value, failed bool) {
	e, ok := r.Ending(id)
	switch {
	case !ok || l.denied:
		return
	case failed:
		text := output.Text()
		for _, refusal := range refusals {
			if strings.HasPrefix(text, refusal) {
				return
			}
		}
		readFailure(e, strings.TrimPrefix(text, "Error: "))
	case e.Call.Class == launcher.Shell && !l.result.IsObject(): // a subagent's line may have only what the model saw
		e.Result = launcher.Result{Status: launcher.Exited, Output: output.Text()}
		if _, rest, moved := strings.Cut(launcher.FirstLine(e.Result.Output), "background with ID: "); moved || e.Call.Background {
			e.Result.Status = launcher.Running
			e.Result.Task, _, _ = strings.Cut(rest, ".")
		}
	case e.Call.Class == launcher.Shell:
		readResult(e, l.result)
	case e.Call.Tool == "Agent" || e.Call.Tool == "Task":
		readResult(e, l.result)
		e.Result.Output = cmp.Or(l.result.Get("content"), output).Text()
	case e.Call.Class == launcher.Other, len(e.Call.Reads) == 1 && secret.FileKind(e.Call.Reads[0].Path) != secret.OtherFile:
		e.Result = launcher.Result{Status: launcher.Exited, Output: output.Text()}
	case e.Call.Tool == "Write":
		edit := e.Call.Edits[0] // the Before keeps its own
		edit.Old = l.result.Get("originalFile").Str()
		e.Call.Edits, e.Result.Status = []launcher.Edit{edit}, launcher.Exited
	case e.Call.Class == launcher.Write:
		result := l.result
		e.Original, e.Result.Status = func() string { return result.Get("originalFile").Str() }, launcher.Exited
	default:
		e.Result.Status = launcher.Exited
	}
	r.After(e)
	if e.Call.Tool == "TaskOutput" || e.Call.Tool == "BashOutput" {
		r.polled(cmp.Or(l.result.Get("task"), l.result))
	}
}

// polled ends a background call whose end the agent asked about.
func (r *reader) polled(task jsonl.Value) {
	if exit, ended := task.Get("exitCode").Int(); ended {
		output := cmp.Or(task.Get("output"), task.Get("stdout")).Str() + task.Get("stderr").Str()
		r.EndTask(cmp.Or(task.Get("task_id"), task.Get("shellId")).Str(), launcher.Result{Status: launcher.Exited, Exit: exit, Output: output})
	}
}
