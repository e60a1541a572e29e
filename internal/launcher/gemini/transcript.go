package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// TranscriptPlaces lists each project's chats. Beside them Gemini keeps much else.
func (adapter) TranscriptPlaces(p launcher.Profile, _ string, _ launcher.Getenv) []string {
	return launcher.InEach(p.Path("tmp"), "chats")
}

func (adapter) Sniff(t *launcher.Transcript, line jsonl.Value) bool {
	session := line.Get("sessionId").Str()
	if session == "" || line.Get("projectHash") == "" && !line.Get("messages").IsArray() {
		return false
	}
	t.Launcher, t.Session, t.Started = Name, session, line.Get("startTime").Time()
	if parent := filepath.Base(filepath.Dir(t.Path)); line.Get("kind").Word() == "subagent" && parent != "chats" {
		t.Session, t.Helper = parent, launcher.Helper{ID: session, Transcript: t.Path}
	}
	return true
}

// reader reads a format in which a message is written again each time it changes.
type reader struct {
	*launcher.Reader
	seen    map[string]bool // the prompts, calls and finished replies already reported
	copying bool            // after compaction, what is kept of the history is written again under new ids
}

func (adapter) Replay(r *launcher.Reader) func(jsonl.Value) bool {
	// The transcript does not say where it ran. A file above the chats folder does.
	above := filepath.Dir(filepath.Dir(r.Path))
	if r.Helper.ID != "" {
		above = filepath.Dir(above)
	}
	root, _, _ := jsonl.Tail(filepath.Join(above, ".project_root"), 4096)
	r.Now.Cwd = strings.TrimSpace(root)
	own := &reader{Reader: r, seen: map[string]bool{}}
	return own.line
}

func (r *reader) first(id string) bool {
	seen := r.seen[id]
	r.seen[id] = true
	return !seen
}

func (r *reader) line(text jsonl.Value) bool {
	var id, kind, content, model, calls, messages jsonl.Value
	whole := text.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "id":
			id = v
		case "timestamp":
			r.Stamp = v
		case "type":
			kind = v
		case "content":
			content = v
		case "model":
			model = v
		case "toolCalls":
			calls = v
		case "$patch":
			r.copying = false
		case "messages":
			messages = v
		}
		return true
	})
	if !whole {
		return false
	}
	r.older(text, messages)
	r.copying = r.copying && model == ""
	switch {
	case r.copying:
	case kind.Word() == "user":
		r.user(id.Str(), typedPart(content.Text()))
	case model == "" && content.Text() == summaryAccepted:
		r.copying = true
		r.Compacted()
	case kind.Word() == "gemini":
		r.Now.Model = cmp.Or(model.Str(), r.Now.Model)
		if said := content.Text(); strings.TrimSpace(said) != "" && (r.first(id.Str()) || r.Reply != nil && r.Reply.Key == id.Word()) {
			r.Say(said, id.Str())
		}
		for c := range calls.Items() {
			r.call(c)
		}
	}
	return true
}

// older reads the messages of a version that wrote the session as one value.
func (r *reader) older(text, messages jsonl.Value) {
	counted := 0
	for message := range messages.Items() {
		offset := counted + strings.Index(string(text[counted:]), string(message))
		r.Now.Line, counted = r.Now.Line+strings.Count(string(text[counted:offset]), "\n"), offset
		if message.Get("messages") != "" || !r.line(message) {
			r.Damaged++
		}
	}
}

func (r *reader) user(id, text string) {
	if text != "" && r.first(id) && !strings.HasPrefix(text, "<session_context>") && !strings.Contains(text, "<state_snapshot>") {
		r.Prompt(text)
	}
}

func (r *reader) call(m jsonl.Value) {
	id, args := m.Get("id").Str(), m.Get("args")
	if r.first("call " + id) {
		c := launcher.Call{Tool: m.Get("name").Str(), Input: strings.Clone(string(args)), Dir: r.Now.Cwd}
		describe(&c, args)
		r.Before(id, c)
		if answer := args.Get("result"); c.Tool == "complete_task" && r.Helper.ID != "" {
			defer r.Say(cmp.Or(answer.Str(), answer.Get("response").Str()), id)
		}
	}
	if _, open := r.Open[id]; !open {
		return
	}
	status := m.Get("status").Word()
	if status != "success" && status != "error" && status != "cancelled" {
		return
	}
	r.Stamp = m.Get("timestamp")
	e, _ := r.Ending(id)
	var response jsonl.Value
	for part := range m.Get("result").Items() {
		response = cmp.Or(response, part.Get("functionResponse", "response"))
	}
	text := cmp.Or(response.Get("output"), response.Get("error")).Str()
	if status == "cancelled" || strings.HasPrefix(text, "Tool execution blocked") || strings.HasPrefix(text, "Tool execution denied") {
		return
	}
	if end := strings.LastIndex(text, "\n\n<hook_context>"); end >= 0 && strings.HasSuffix(text, "</hook_context>") {
		text = text[:end]
	}
	ReadResult(e, text, status == "error")
	r.After(e)
	if e.Call.Tool == "list_background_processes" {
		r.listed(text)
	}
}

// listed ends the background commands that a listing shows as over.
func (r *reader) listed(text string) {
	for entry := range strings.SplitSeq("\n"+text, "\n- [PID ") {
		pid, rest, over := strings.Cut(entry, "] EXITED: ")
		if !over {
			continue
		}
		facts := rest[strings.LastIndexByte(rest, '`')+1:]
		code, _, _ := strings.Cut(facts, ")")
		exit, exited := launcher.NumberAfter(code, " (Exit Code: ")
		result := launcher.Result{Cut: true}
		switch {
		case strings.Contains(facts, "Signal"):
			result.Status = launcher.Failed
		case exited:
			result.Status, result.Exit = launcher.Exited, exit
		}
		r.EndTask(pid, result)
	}
}
