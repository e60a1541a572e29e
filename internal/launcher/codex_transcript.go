package launcher

import (
	"cmp"
	"net/url"
	"strings"

	"bailiff/internal/sys/plain"
)

func sniffCodex(t *Transcript, line value) bool {
	kind, meta := line.get("type").word(), line.get("payload")
	switch {
	case kind == "session_meta":
	case meta.isObject() && (kind == "response_item" || kind == "event_msg" || kind == "turn_context"):
		meta = ""
	case kind == "" && line.get("id") != "" && line.get("timestamp") != "" && line.get("instructions") != "": // before lines had an envelope
		meta = line
	default:
		return false
	}
	id, spawn := meta.get("id").str(), meta.get("source", "subagent", "thread_spawn")
	t.Launcher, t.Started = Codex, line.get("timestamp").time()
	t.Session = id
	if spawn != "" {
		t.Session = cmp.Or(meta.get("session_id"), spawn.get("parent_thread_id")).str()
		t.Helper = Helper{ID: id, Type: spawn.get("agent_role").str(), Transcript: t.Path}
	}
	return true
}

type codexReader struct {
	*reader
	forked string            // the thread's own id, if it began as a copy of another
	turn   string            // its id
	typed  bool              // the file marks what the operator typed
	seen   map[string]bool   // calls, which can be recorded in two ways
	polls  map[string]string // the task that an open write_stdin is for
	output map[string]string // of a running task, so far
}

func newCodexReader(r *reader) *codexReader {
	return &codexReader{reader: r, seen: map[string]bool{}, polls: map[string]string{}, output: map[string]string{}}
}

// codexNoise are the types of most of a transcript's lines, none of which says anything to us.
var codexNoise = []string{`"payload":{"type":"token_count"`, `"payload":{"type":"reasoning"`, `"payload":{"type":"agent_reasoning"`}

func (r *codexReader) line(text value) bool {
	if i := strings.Index(string(text[:min(len(text), 120)]), `"payload":`); i >= 0 && text[0] == '{' {
		for _, noise := range codexNoise {
			if strings.HasPrefix(string(text[i:]), noise) {
				return true
			}
		}
	}
	var kind string
	var body value
	whole := text.each(func(key string, v value) bool {
		switch key {
		case "timestamp":
			r.stamp = v
		case "type":
			kind = v.word()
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
		if r.now.Cwd == "" {
			r.now.Cwd = body.get("cwd").str()
			if body.get("forked_from_id").isString() {
				r.forked = body.get("id").str()
			}
		}
	case "turn_context":
		r.now.Cwd, r.now.Model = cmp.Or(body.get("cwd").str(), r.now.Cwd), cmp.Or(body.get("model").str(), r.now.Model)
	case "compacted":
		r.compacted()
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
func (r *codexReader) message(m value) {
	kind := m.get("type").word()
	if kind == "item_completed" {
		m = m.get("item")
		kind = m.get("type").word()
	}
	switch kind {
	case "task_started":
		r.flush()
		// Ids sort by time, so a turn older than its thread was copied into it.
		r.turn = m.get("turn_id").str()
		r.now.Inherited = r.turn != "" && r.turn < r.forked
	case "user_message", "UserMessage":
		r.prompt(cmp.Or(m.get("message"), m.get("content")).text())
	case "agent_message":
		r.spoke(m, m.get("message"))
	case "task_complete", "turn_complete":
		if text := m.get("last_agent_message").str(); text != "" && (r.reply == nil || r.reply.Reply != text) {
			r.say(text, r.key())
		}
		r.flush()
	case "turn_aborted":
		r.interrupt()
	case "exec_command_end", "CommandExecution":
		r.executed(m)
	case "patch_apply_end", "FileChange":
		c := Call{Tool: "apply_patch", Class: Write, Dir: r.now.Cwd}
		r.nested(m, c, m.get("success") == "true" || m.get("status").word() == "completed")
	case "McpToolCall":
		c := Call{Tool: "mcp__" + m.get("server").str() + "__" + m.get("tool").str(), Input: strings.Clone(string(m.get("arguments"))), Dir: r.now.Cwd}
		c.MCP = MCPTool{m.get("server").str(), m.get("tool").str()}
		r.nested(m, c, m.get("status").word() == "completed")
	}
}

func (r *codexReader) key() string {
	if r.again && r.turn != "" {
		return r.turn + "+"
	}
	return r.turn
}

func (r *codexReader) spoke(m, content value) {
	if m.get("phase").word() != "commentary" {
		r.say(content.text(), r.key())
	}
}

// codexID is the id of a finished call, under either name that versions give it.
func codexID(m value) (id string) {
	m.each(func(key string, v value) bool {
		if key == "call_id" || key == "id" {
			id = v.str()
		}
		return id == ""
	})
	return id
}

// nested reports a call that was made from inside a script, and so has no line until it ends.
func (r *codexReader) nested(m value, c Call, succeeded bool) {
	c.ID = codexID(m)
	if r.seen[c.ID] {
		return
	}
	m.get("changes").each(func(key string, change value) bool {
		kind := change.get("type").word()
		edit := Edit{Path: abs(c.Dir, value(`"`+key+`"`).str()), Whole: kind == "add", Delete: kind == "delete"}
		if edit.Whole {
			edit.New = change.get("content").str()
		}
		if to := change.get("move_path").str(); to != "" {
			c.Edits = append(c.Edits, Edit{Path: edit.Path, Delete: true})
			edit.Path = abs(c.Dir, to)
		}
		if diff := change.get("unified_diff").str(); diff != "" {
			c.Edits = append(c.Edits, PatchEdits(c.Dir, "*** Update File: "+edit.Path+"\n"+diff)...)
		} else {
			c.Edits = append(c.Edits, edit)
		}
		return true
	})
	r.start(c)
	e, _ := r.ending(c.ID)
	e.Result = (Result{Status: Exited, Output: cmp.Or(m.get("stdout"), m.get("result", "content")).text()})
	if !succeeded {
		e.Result.Exit = 1
	}
	r.after(e)
}

func (r *codexReader) start(c Call) {
	r.seen[c.ID] = true
	r.before(c.ID, c)
}

func (r *codexReader) executed(m value) {
	id := codexID(m)
	if !r.seen[id] {
		if source := m.get("source").word(); source == "user_shell" || source == "unified_exec_interaction" {
			return
		}
		dir := m.get("cwd").str()
		if rest, ok := strings.CutPrefix(dir, "file://"); ok {
			dir, _ = url.PathUnescape(rest)
		}
		// It may end long after it began, when the agent has already spoken.
		reply := r.reply
		r.start(shellCall(id, cmp.Or(dir, r.now.Cwd), m.get("command")))
		r.reply = reply
	}
	e, open := r.ending(id)
	for task, c := range r.running {
		if c.ID == id {
			e.Call, e.Result.Task, open = c, task, true
		}
	}
	if open {
		codexExecution(&e.Result, m)
		r.finish(e)
	}
}

func (r *codexReader) finish(e *Event) {
	if e.Result.Status != Running {
		delete(r.output, e.Result.Task)
	}
	r.after(e)
}

// shellCall makes a call from a command line, or from the words of one.
func shellCall(id, dir string, command value) Call {
	c := Call{ID: id, Tool: "Bash", Class: Shell, Dir: dir, Command: command.str()}
	var words []string
	for word := range command.items() {
		words = append(words, word.str())
	}
	switch n := len(words); {
	case n >= 3 && (words[n-2] == "-lc" || words[n-2] == "-c" && strings.HasSuffix(words[0], "sh") || words[n-2] == "-Command"):
		c.Command, c.Dialect = words[n-1], DialectOf(words[0])
	case n == 2 && words[0] == "apply_patch":
		c.Tool, c.Class, c.Edits = words[0], Write, PatchEdits(dir, words[1])
	default:
		for i, word := range words {
			words[i] = plain.ShellWord(word)
		}
		c.Command += strings.Join(words, " ")
	}
	c.Input = `{"command":` + quote(c.Command) + "}"
	return c
}

// item handles what passes between Codex and the model.
func (r *codexReader) item(m value) {
	switch m.get("type").word() {
	case "message":
		switch m.get("role").word() {
		case "assistant":
			r.spoke(m, m.get("content"))
		case "user":
			r.told(m.get("content"))
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		r.called(m)
	case "function_call_output", "custom_tool_call_output":
		r.returned(m.get("call_id").word(), m)
	}
}

func (r *codexReader) told(content value) {
	r.flush()
	if strings.Contains(string(content[:min(len(content), 100)]), "<hook_prompt") {
		r.again = true
	} else if !r.typed {
		if text := content.text(); !strings.HasPrefix(text, "<") {
			r.prompt(text)
		}
	}
}

func (r *codexReader) called(m value) {
	var id, name, space string
	var args, input value
	m.each(func(key string, v value) bool {
		switch key {
		case "call_id":
			id = v.str()
		case "name":
			name = v.str()
		case "namespace":
			space = v.str()
		case "arguments":
			args = value(v.str())
		case "action":
			args = v
		case "input":
			input = v
		}
		return true
	})
	r.reply = nil
	switch dir := cmp.Or(abs(r.now.Cwd, args.get("workdir").str()), r.now.Cwd); name {
	case "exec", "wait": // a script: the calls that it makes have lines of their own
	case "write_stdin":
		r.polls[id] = strings.Trim(string(args.get("session_id")), `"`)
	case "exec_command", "shell", "shell_command", "container.exec", "":
		r.start(shellCall(id, dir, cmp.Or(args.get("cmd"), args.get("command"))))
	default:
		if strings.HasPrefix(space, "mcp__") && !strings.HasSuffix(space, "__") {
			name = space + "__" + name
		} else if !strings.HasPrefix(space, "multi_agent") {
			name = space + name
		}
		input = cmp.Or(input, args.get("input"))
		c := Call{ID: id, Tool: name, Dir: dir, Input: cmp.Or(string(args), `{"command":`+string(input)+"}")}
		codexCall(&c, args, input.str())
		r.start(c)
	}
}

func (r *codexReader) returned(id string, m value) {
	task, polled := r.polls[id]
	if _, open := r.open[id]; !open && !polled {
		return
	}
	delete(r.polls, id)
	e, _ := r.ending(id)
	if polled {
		var open bool
		e.Call, open = r.running[task]
		if !open {
			return
		}
	}
	output := m.get("output")
	e.Result = codexOutput(cmp.Or(output.get("content"), output).text())
	result := &e.Result
	switch {
	case result.Status == Unknown && polled: // the poll itself failed
		return
	case result.Status == Unknown && e.Call.Class == Shell && codexRefused(result.Output):
		return
	case result.Status == Unknown && strings.HasPrefix(result.Output, "aborted by user"):
		result.Status = Failed
	case result.Status == Unknown && e.Call.Class == Write:
		result.Status, result.Exit = Exited, 1
	case result.Status == Unknown && e.Call.Class != Shell:
		result.Status = Exited
	}
	if polled {
		result.Task, result.Output = task, r.output[task]+result.Output
	}
	if result.Status == Running {
		r.output[result.Task] = result.Output[max(0, len(result.Output)-maxOutput/16):]
		if polled {
			return
		}
	}
	r.finish(e)
}

// codexRefused reports whether a command's result says that it never ran.
func codexRefused(output string) bool {
	first := firstLine(output)
	return strings.Contains(first, "rejected by user") || strings.Contains(first, "blocked by PreToolUse") ||
		strings.HasPrefix(first, "failed to parse") || strings.HasPrefix(first, "exec_command failed")
}

// codexOutput reads a result as the model saw it: in JSON, or under a header of facts.
func codexOutput(text string) Result {
	if exit, ok := value(text).get("metadata", "exit_code").int(); ok {
		return Result{Status: Exited, Exit: exit, Output: value(text).get("output").str()}
	}
	// A header may begin by repeating the command, which can say anything.
	start := 0
	if strings.HasPrefix(text, "Command: ") {
		start = max(0, strings.Index(text, "\nChunk ID: "))
	}
	header, output, ok := strings.Cut(text[start:], "\nOutput:\n")
	r := Result{Output: text}
	for line := range strings.SplitSeq(header, "\n") {
		exit, exited := numberAfter(strings.Replace(line, "Process exited with code ", "Exit code: ", 1), "Exit code: ")
		task, running := strings.CutPrefix(line, "Process running with session ID ")
		switch {
		case ok && exited && exit >= 0:
			r = Result{Status: Exited, Exit: exit, Output: output}
		case ok && exited:
			r = Result{Status: Failed, Output: output}
		case ok && running:
			r = Result{Status: Running, Task: strings.Clone(task), Output: output}
		}
	}
	r.Cut = codexCut(r.Output)
	return r
}
