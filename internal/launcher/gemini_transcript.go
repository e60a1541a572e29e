package launcher

import (
	"cmp"
	"path/filepath"
	"strings"
)

func sniffGemini(t *Transcript, line value) bool {
	session := line.get("sessionId").str()
	if session == "" || line.get("projectHash") == "" && !line.get("messages").isArray() {
		return false
	}
	t.Launcher, t.Session, t.Started = Gemini, session, line.get("startTime").time()
	if parent := filepath.Base(filepath.Dir(t.Path)); line.get("kind").word() == "subagent" && parent != "chats" {
		t.Session, t.Helper = parent, Helper{ID: session, Transcript: t.Path}
	}
	return true
}

// geminiReader reads a format in which a message is written again each time it changes.
type geminiReader struct {
	*reader
	seen    map[string]bool // the prompts, calls and finished replies already reported
	copying bool            // after compaction, what is kept of the history is written again under new ids
}

func newGeminiReader(r *reader) *geminiReader {
	// The transcript does not say where it ran. A file above the chats folder does.
	above := filepath.Dir(filepath.Dir(r.Path))
	if r.Helper.ID != "" {
		above = filepath.Dir(above)
	}
	root, _, _ := tail(filepath.Join(above, ".project_root"), 4096)
	r.now.Cwd = strings.TrimSpace(root)
	return &geminiReader{reader: r, seen: map[string]bool{}}
}

func (r *geminiReader) first(id string) bool {
	seen := r.seen[id]
	r.seen[id] = true
	return !seen
}

func (r *geminiReader) line(text value) bool {
	var id, kind, content, model, calls, messages value
	whole := text.each(func(key string, v value) bool {
		switch key {
		case "id":
			id = v
		case "timestamp":
			r.stamp = v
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
	switch r.copying = r.copying && model == ""; {
	case r.copying:
	case kind.word() == "user":
		r.user(id.str(), geminiTyped(content.text()))
	case model == "" && content.text() == geminiCompacted:
		r.copying = true
		r.compacted()
	case kind.word() == "gemini":
		r.now.Model = cmp.Or(model.str(), r.now.Model)
		if said := content.text(); strings.TrimSpace(said) != "" && (r.first(id.str()) || r.reply != nil && r.reply.Key == id.word()) {
			r.say(said, id.str())
		}
		for c := range calls.items() {
			r.call(c)
		}
	}
	return true
}

// older reads the messages of a version that wrote the session as one value.
func (r *geminiReader) older(text, messages value) {
	counted := 0
	for message := range messages.items() {
		offset := counted + strings.Index(string(text[counted:]), string(message))
		r.now.Line, counted = r.now.Line+strings.Count(string(text[counted:offset]), "\n"), offset
		if message.get("messages") != "" || !r.line(message) {
			r.Damaged++
		}
	}
}

func (r *geminiReader) user(id, text string) {
	switch {
	case text == "" || !r.first(id) || strings.HasPrefix(text, "<session_context>") || strings.Contains(text, "<state_snapshot>"):
	case strings.HasPrefix(text, sentBack):
		r.flush()
		r.again = true
	default:
		r.prompt(text)
	}
}

func (r *geminiReader) call(m value) {
	id, args := m.get("id").str(), m.get("args")
	if r.first("call " + id) {
		c := Call{Tool: m.get("name").str(), Input: strings.Clone(string(args)), Dir: r.now.Cwd}
		geminiCall(&c, args)
		r.before(id, c)
		if answer := args.get("result"); c.Tool == "complete_task" && r.Helper.ID != "" {
			defer r.say(cmp.Or(answer.str(), answer.get("response").str()), id)
		}
	}
	if _, open := r.open[id]; !open {
		return
	}
	status := m.get("status").word()
	if status != "success" && status != "error" && status != "cancelled" {
		return
	}
	r.stamp = m.get("timestamp")
	e, _ := r.ending(id)
	var response value
	for part := range m.get("result").items() {
		response = cmp.Or(response, part.get("functionResponse", "response"))
	}
	text := cmp.Or(response.get("output"), response.get("error")).str()
	if status == "cancelled" || strings.HasPrefix(text, "Tool execution blocked") || strings.HasPrefix(text, "Tool execution denied") {
		return
	}
	if end := strings.LastIndex(text, "\n\n<hook_context>"); end >= 0 && strings.HasSuffix(text, "</hook_context>") {
		text = text[:end]
	}
	geminiResult(e, text, status == "error")
	r.after(e)
	if e.Call.Tool == "list_background_processes" {
		r.listed(text)
	}
}

// listed ends the background commands that a listing shows as over.
func (r *geminiReader) listed(text string) {
	for entry := range strings.SplitSeq("\n"+text, "\n- [PID ") {
		pid, rest, over := strings.Cut(entry, "] EXITED: ")
		c, known := r.running[pid]
		if !over || !known {
			continue
		}
		e := r.event(After)
		e.Call, e.Result = c, Result{Status: Failed, Task: pid, Cut: true}
		facts := rest[strings.LastIndexByte(rest, '`')+1:]
		if code, _, _ := strings.Cut(facts, ")"); !strings.Contains(facts, "Signal") {
			if exit, ok := numberAfter(code, " (Exit Code: "); ok {
				e.Result.Status, e.Result.Exit = Exited, exit
			} else {
				e.Result.Status = Unknown
			}
		}
		r.after(e)
	}
}
