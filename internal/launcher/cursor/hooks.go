package cursor

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	identify(e, p, getenv)
	switch e.Kind {
	case launcher.Start:
		e.Source = "startup"
		if e.Native == "preCompact" {
			e.Source = "compact"
		}
	case launcher.Prompt:
		if strings.HasPrefix(e.Prompt, launcher.SentBack) {
			e.Kind = launcher.Ignored
		}
	case launcher.Before, launcher.After:
		describe(&e.Call, unwrap(jsonl.Value(e.Call.Input)))
		e.Call.Dialect = launcher.DialectOf(getenv("SHELL")).OrPowerShell()
		if e.Kind == launcher.After {
			readResult(e, p)
		}
	case launcher.HelperStop:
		e.Reply = p.Get("summary").Str()
	case launcher.Stop:
		followUps, _ := p.Get("loop_count").Int()
		e.Again = followUps > 0
		if status := p.Get("status").Word(); status == "aborted" || status == "error" {
			e.Kind = launcher.Interrupt
		} else {
			awaitReply(e)
		}
	default:
	}
}

// identify finds the session and its folder. A user's hooks run in ~/.cursor, and cwd is often empty.
func identify(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Session = cmp.Or(p.Get("parent_conversation_id", "conversation_id").Str(), e.Session)
	e.Helper.ID, e.Helper.Type = p.Get("subagent_id").Str(), p.Get("subagent_type").Str()
	// A subagent's calls are in a conversation of their own, which is kept within its parent's folder.
	if dir := filepath.Dir(e.Transcript); filepath.Base(dir) == "subagents" && e.Helper.ID == "" {
		e.Session, e.Helper.ID = filepath.Base(filepath.Dir(dir)), e.Session
	}
	root := launcher.FirstLine(p.Get("workspace_roots").Text())
	if len(root) > 2 && root[0] == '/' && root[2] == ':' { // such as /C:/work
		root = filepath.FromSlash(root[1:])
	}
	e.Project = cmp.Or(root, getenv("CURSOR_PROJECT_DIR"))
	e.Cwd = cmp.Or(e.Cwd, e.Project)
	e.Call.Dir = e.Cwd
}

// unwrap returns the JSON that Cursor sometimes sends within a string.
func unwrap(v jsonl.Value) jsonl.Value {
	if v.IsString() {
		return jsonl.Value(v.Str())
	}
	return v
}

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	c.Input = string(input)
	path := cmp.Or(input.Get("file_path"), input.Get("path"), input.Get("target_directory")).Str()
	switch c.Tool {
	case "Shell":
		c.Runs(input.Get("command").Str(), cmp.Or(input.Get("working_directory").Str(), input.Get("cwd").Str()))
	case "Write", "Edit", "StrReplace":
		if content := cmp.Or(input.Get("content"), input.Get("contents")); content != "" {
			c.Writes(launcher.Edit{Path: path, New: content.Str(), Whole: true})
		} else {
			c.Writes(launcher.Replacement(path, input))
		}
	case "Delete":
		c.Writes(launcher.Edit{Path: path, Delete: true})
	case "Read":
		c.ReadsFile(path)
	case "Grep":
		mode := input.Get("output_mode").Word()
		search := launcher.Read{Path: path, Pattern: input.Get("pattern").Str(), NamesOnly: mode != "" && mode != "content"}
		c.Searches(search, input.Get("glob").Str())
	case "Glob", "List", "LS":
		c.Lists(path, input.Get("glob_pattern").Str())
	case "WebFetch", "WebSearch":
		c.Concerns(cmp.Or(input.Get("url"), input.Get("search_term")).Str())
	case "Task":
		c.HandsOver()
	case "ReadLints", "TodoWrite", "AskQuestion", "SemanticSearch":
		c.Class = launcher.Inert
	default:
		if tool, isMCP := strings.CutPrefix(c.Tool, "MCP:"); isMCP { // some versions leave the server out
			c.MCP = cmp.Or(launcher.SplitMCP(tool, "", ":"), launcher.MCPTool{Server: "MCP", Tool: tool})
		}
	}
}

func readResult(e *launcher.Event, p launcher.Payload) {
	r, output := &e.Result, unwrap(p.Get("tool_output"))
	milliseconds, _ := strconv.ParseFloat(string(p.Get("duration")), 64)
	r.Duration = time.Duration(milliseconds * float64(time.Millisecond))
	failed, isShell := e.Native == "postToolUseFailure", e.Call.Class == launcher.Shell
	exit, exited := output.Get("exitCode").Int()
	switch {
	case p.Get("failure_type").Word() == "permission_denied": // it never ran
		e.Kind = launcher.Ignored
	case failed && isShell:
		r.Status, r.Output = launcher.Failed, p.Get("error_message").Str()
	case failed:
		r.Status, r.Exit, r.Output = launcher.Exited, 1, p.Get("error_message").Str()
	case !isShell:
		r.Status, r.Output = launcher.Exited, launcher.ToolOutput(e.Call.Class, output)
	case exited:
		r.Status, r.Exit, r.Output = launcher.Exited, exit, cmp.Or(output.Get("output"), output.Get("stdout")).Str()
	}
}

// awaitReply reads the turn's reply from the transcript, since the payload has none.
// It is there once the last message is the agent's and calls no tool.
func awaitReply(e *launcher.Event) {
	launcher.Await(func() bool {
		var last jsonl.Value
		jsonl.Last(e.Transcript, `"role":`, func(line jsonl.Value) bool {
			last = line
			return true
		})
		content := last.Get("message", "content")
		for block := range content.Items() {
			if block.Get("type").Word() == "tool_use" {
				return false
			}
		}
		if last.Get("role").Word() == "assistant" {
			e.Reply = content.Text()
		}
		return last.Get("role").Word() != "user"
	})
}

// Encode gives the reason to the person too, since in some versions only that message reaches the agent.
func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var answer launcher.Answer
	switch {
	case d.Refuse == "":
	case e.Kind == launcher.Before:
		answer = answer.With("permission", "deny").With("user_message", d.Refuse).With("agent_message", d.Refuse)
	case e.Kind == launcher.Stop || e.Kind == launcher.HelperStop:
		answer = answer.With("followup_message", d.Refuse)
	}
	return answer.With("additional_context", d.Context)
}

func (adapter) Hears(e *launcher.Event) bool {
	return e.Native == "sessionStart" || e.Native == "postToolUse"
}

// Asks is false because Cursor accepts a question and then does not put it.
func (adapter) Asks(*launcher.Event) bool { return false }
