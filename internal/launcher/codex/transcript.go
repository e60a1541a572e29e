package codex

import (
	"cmp"
	"net/url"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"

	"bailiff/internal/sys/plain"
)

func (adapter) TranscriptPlaces(p launcher.Profile, _ string, _ launcher.Getenv) []string {
	return []string{p.Path("sessions"), p.Path("archived_sessions")}
}

func (adapter) Sniff(t *launcher.Transcript, line jsonl.Value) bool {
	kind, meta := line.Get("type").Word(), line.Get("payload")
	switch {
	case kind == "session_meta":
	case meta.IsObject() && (kind == "response_item" || kind == "event_msg" || kind == "turn_context"):
		meta = ""
	case kind == "" && line.Get("id") != "" && line.Get("timestamp") != "" && line.Get("instructions") != "": // before lines had an envelope
		meta = line
	default:
		return false
	}
	id, spawn := meta.Get("id").Str(), meta.Get("source", "subagent", "thread_spawn")
	t.Launcher, t.Started = Name, line.Get("timestamp").Time()
	t.Session = id
	if spawn != "" {
		t.Session = cmp.Or(meta.Get("session_id"), spawn.Get("parent_thread_id")).Str()
		t.Helper = launcher.Helper{ID: id, Type: spawn.Get("agent_role").Str(), Transcript: t.Path}
	}
	return true
}

type reader struct {
	*launcher.Reader
	forked string            // the thread's own id, if it began as a copy of another
	turn   string            // its id
	typed  bool              // the file marks what the operator typed
	seen   map[string]bool   // calls, which can be recorded in two ways
	polls  map[string]string // the task that an open write_stdin is for
	output map[string]string // of a running task, so far
}

func (adapter) Replay(shared *launcher.Reader) func(jsonl.Value) bool {
	r := &reader{Reader: shared, seen: map[string]bool{}, polls: map[string]string{}, output: map[string]string{}}
	return r.line
}

// noise are the types of most of a transcript's lines, none of which says anything to us.
var noise = []string{`"payload":{"type":"token_count"`, `"payload":{"type":"reasoning"`, `"payload":{"type":"agent_reasoning"`}

func (r *reader) line(text jsonl.Value) bool {
	if i := strings.Index(string(text[:min(len(text), 120)]), `"payload":`); i >= 0 && text[0] == '{' {
		for _, noise := range noise {
			if strings.HasPrefix(string(text[i:]), noise) {
				return true
			}
		}
	}
	var kind string
	var body jsonl.Value
	whole := text.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "timestamp":
			r.Stamp = v
		case "type":
			kind = v.Word()
			return kind != "compacted" && kind != "token_usage_record" && kind != "world_state"
		case "payload":
			body = v
		}
		return true
	})
	r.typed = r.typed || body != ""
	if !whole {
		return false
	}
	switch kind {
	case "session_meta":
		if r.Now.Cwd == "" {
			r.Now.Cwd = body.Get("cwd").Str()
			if body.Get("forked_from_id").IsString() {
				r.forked = body.Get("id").Str()
			}
		}
	case "turn_context":
		r.Now.Cwd, r.Now.Model = cmp.Or(body.Get("cwd").Str(), r.Now.Cwd), cmp.Or(body.Get("model").Str(), r.Now.Model)
	case "compacted":
		r.Compacted()
	case "event_msg":
		r.message(body)
	case "response_item":
		r.item(body)
	default:
		if !r.typed {
			r.item(text)
		}
	}
	return true
}

// message handles what Codex tells its own interface.
func (r *reader) message(m jsonl.Value) {
	kind := m.Get("type").Word()
	if kind == "item_completed" {
		m = m.Get("item")
		kind = m.Get("type").Word()
	}
	switch kind {
	case "task_started":
		r.Flush()
		// Ids sort by time, so a turn older than its thread was copied into it.
		r.turn = m.Get("turn_id").Str()
		r.Now.Inherited = r.turn != "" && r.turn < r.forked
	case "user_message", "UserMessage":
		r.Prompt(cmp.Or(m.Get("message"), m.Get("content")).Text())
	case "agent_message":
		r.spoke(m, m.Get("message"))
	case "task_complete", "turn_complete":
		if text := m.Get("last_agent_message").Str(); text != "" && (r.Reply == nil || r.Reply.Reply != text) {
			r.Say(text, r.key())
		}
		r.Flush()
	case "turn_aborted":
		r.Interrupt()
	case "exec_command_end", "CommandExecution":
		r.executed(m)
	case "patch_apply_end", "FileChange":
		c := launcher.Call{Tool: "apply_patch", Class: launcher.Write, Dir: r.Now.Cwd}
		r.nested(m, c, m.Get("success") == "true" || m.Get("status").Word() == "completed")
	case "McpToolCall":
		tool := launcher.MCPTool{Server: m.Get("server").Str(), Tool: m.Get("tool").Str()}
		c := launcher.Call{Tool: "mcp__" + tool.Server + "__" + tool.Tool, MCP: tool, Input: strings.Clone(string(m.Get("arguments"))), Dir: r.Now.Cwd}
		r.nested(m, c, m.Get("status").Word() == "completed")
	}
}

func (r *reader) key() string {
	if r.Again && r.turn != "" {
		return r.turn + "+"
	}
	return r.turn
}

func (r *reader) spoke(m, content jsonl.Value) {
	if m.Get("phase").Word() != "commentary" {
		r.Say(content.Text(), r.key())
	}
}

// callID is the id of a finished call, under either name that versions give it.
func callID(m jsonl.Value) (id string) {
	m.Each(func(key string, v jsonl.Value) bool {
		if key == "call_id" || key == "id" {
			id = v.Str()
		}
		return id == ""
	})
	return id
}

// nested reports a call that was made from inside a script, and so has no line until it ends.
func (r *reader) nested(m jsonl.Value, c launcher.Call, succeeded bool) {
	c.ID = callID(m)
	if r.seen[c.ID] {
		return
	}
	m.Get("changes").Each(func(key string, change jsonl.Value) bool {
		kind := change.Get("type").Word()
		edit := launcher.Edit{Path: launcher.Abs(c.Dir, jsonl.Value(`"`+key+`"`).Str()), Whole: kind == "add", Delete: kind == "delete"}
		if edit.Whole {
			edit.New = change.Get("content").Str()
		}
		if to := change.Get("move_path").Str(); to != "" {
			c.Edits = append(c.Edits, launcher.Edit{Path: edit.Path, Delete: true})
			edit.Path = launcher.Abs(c.Dir, to)
		}
		if diff := change.Get("unified_diff").Str(); diff != "" {
			c.Edits = append(c.Edits, launcher.PatchEdits(c.Dir, "*** Update File: "+edit.Path+"\n"+diff)...)
		} else {
			c.Edits = append(c.Edits, edit)
		}
		return true
	})
	r.start(c)
	e, _ := r.Ending(c.ID)
	e.Result = (launcher.Result{Status: launcher.Exited, Output: cmp.Or(m.Get("stdout"), m.Get("result", "content")).Text()})
	if !succeeded {
		e.Result.Exit = 1
	}
	r.After(e)
}

func (r *reader) start(c launcher.Call) {
	r.seen[c.ID] = true
	r.Before(c.ID, c)
}

func (r *reader) executed(m jsonl.Value) {
	id := callID(m)
	if !r.seen[id] {
		if source := m.Get("source").Word(); source == "user_shell" || source == "unified_exec_interaction" {
			return
		}
		dir := m.Get("cwd").Str()
		if rest, ok := strings.CutPrefix(dir, "file://"); ok {
			dir, _ = url.PathUnescape(rest)
		}
		// It may end long after it began, when the agent has already spoken.
		reply := r.Reply
		r.start(shellCall(id, cmp.Or(dir, r.Now.Cwd), m.Get("command")))
		r.Reply = reply
	}
	e, open := r.Ending(id)
	for task, c := range r.Running {
		if c.ID == id {
			e.Call, e.Result.Task, open = c, task, true
		}
	}
	if open {
		readExecution(&e.Result, m)
		r.finish(e)
	}
}

func (r *reader) finish(e *launcher.Event) {
	if e.Result.Status != launcher.Running {
		delete(r.output, e.Result.Task)
	}
	r.After(e)
}

// shellCall makes a call from a command line, or from the words of one.
func shellCall(id, dir string, command jsonl.Value) launcher.Call {
	c := launcher.Call{ID: id, Tool: "Bash", Class: launcher.Shell, Dir: dir, Command: command.Str()}
	var words []string
	for word := range command.Items() {
		words = append(words, word.Str())
	}
	switch n := len(words); {
	case n >= 3 && (words[n-2] == "-lc" || words[n-2] == "-c" && strings.HasSuffix(words[0], "sh") || words[n-2] == "-Command"):
		c.Command, c.Dialect = words[n-1], launcher.DialectOf(words[0])
	case n == 2 && words[0] == "apply_patch":
		c.Tool, c.Class, c.Edits = words[0], launcher.Write, launcher.PatchEdits(dir, words[1])
	default:
		for i, word := range words {
			words[i] = plain.ShellWord(word)
		}
		c.Command += strings.Join(words, " ")
	}
	c.Input = `{"command":` + jsonl.Quote(c.Command) + "}"
	return c
}

// item handles what passes between Codex and the model.
func (r *reader) item(m jsonl.Value) {
	switch m.Get("type").Word() {
	case "message":
		switch m.Get("role").Word() {
		case "assistant":
			r.spoke(m, m.Get("content"))
		case "user":
			r.told(m.Get("content"))
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		r.called(m)
	case "function_call_output", "custom_tool_call_output":
		r.returned(m.Get("call_id").Word(), m)
	}
}

func (r *reader) told(content jsonl.Value) {
	r.Flush()
	if strings.Contains(string(content[:min(len(content), 100)]), "<hook_prompt") {
		r.Again = true
	} else if !r.typed {
		if text := content.Text(); !strings.HasPrefix(text, "<") {
			r.Prompt(text)
		}
	}
}

func (r *reader) called(m jsonl.Value) {
	var id, name, space string
	var args, input jsonl.Value
	m.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "call_id":
			id = v.Str()
		case "name":
			name = v.Str()
		case "namespace":
			space = v.Str()
		case "arguments":
			args = jsonl.Value(v.Str())
		case "action":
			args = v
		case "input":
			input = v
		}
		return true
	})
	r.Reply = nil
	switch dir := cmp.Or(launcher.Abs(r.Now.Cwd, args.Get("workdir").Str()), r.Now.Cwd); name {
	case "exec", "wait": // a script: the calls that it makes have lines of their own
	case "write_stdin":
		r.polls[id] = strings.Trim(string(args.Get("session_id")), `"`)
	case "exec_command", "shell", "shell_command", "container.exec", "":
		r.start(shellCall(id, dir, cmp.Or(args.Get("cmd"), args.Get("command"))))
	default:
		if strings.HasPrefix(space, "mcp__") && !strings.HasSuffix(space, "__") {
			name = space + "__" + name
		} else if !strings.HasPrefix(space, "multi_agent") {
			name = space + name
		}
		input = cmp.Or(input, args.Get("input"))
		c := launcher.Call{ID: id, Tool: name, Dir: dir, Input: cmp.Or(string(args), `{"command":`+string(input)+"}")}
		describe(&c, args, input.Str())
		r.start(c)
	}
}

func (r *reader) returned(id string, m jsonl.Value) {
	task, polled := r.polls[id]
	if _, open := r.Open[id]; !open && !polled {
		return
	}
	delete(r.polls, id)
	e, _ := r.Ending(id)
	if polled {
		var open bool
		e.Call, open = r.Running[task]
		if !open {
			return
		}
	}
	output := m.Get("output")
	e.Result = readOutput(cmp.Or(output.Get("content"), output).Text())
	result := &e.Result
	switch {
	case result.Status == launcher.Unknown && polled: // the poll itself failed
		return
	case result.Status == launcher.Unknown && e.Call.Class == launcher.Shell && neverRan(result.Output):
		return
	case result.Status == launcher.Unknown && strings.HasPrefix(result.Output, "aborted by user"):
		result.Status = launcher.Failed
	case result.Status == launcher.Unknown && e.Call.Class == launcher.Write:
		result.Status, result.Exit = launcher.Exited, 1
	case result.Status == launcher.Unknown && e.Call.Class != launcher.Shell:
		result.Status = launcher.Exited
	}
	if polled {
		result.Task, result.Output = task, r.output[task]+result.Output
	}
	if result.Status == launcher.Running {
		r.output[result.Task] = result.Output[max(0, len(result.Output)-launcher.MaxOutput/16):]
		if polled {
			return
		}
	}
	r.finish(e)
}
