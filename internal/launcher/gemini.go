package launcher

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

func (p *payload) gemini(e *Event) {
	e.Call.MCP = MCPTool{p.mcp.get("server_name").str(), p.mcp.get("tool_name").str()}
	switch e.Kind {
	case Start:
		if e.Native != "PreCompress" {
			return
		}
		e.Source = "compact"
		if !geminiJustCompacted(e.Transcript) {
			e.Kind = Ignored
		}
	case Prompt:
		e.Prompt = geminiTyped(e.Prompt)
		if strings.HasPrefix(e.Prompt, sentBack) {
			e.Kind = Ignored
		}
	case Before:
		geminiCall(&e.Call, p.input)
	case After:
		geminiCall(&e.Call, p.input)
		geminiResult(e, p.response.get("llmContent").text(), p.response.get("error").given())
	case Stop:
		// The payload runs together all that was said in the turn, even a reply already sent back.
		e.Prompt, e.Cumulative = "", true
		lastLine(e.Transcript, `"type":"gemini"`, func(line value) bool {
			if line.get("type").word() != "gemini" {
				return false
			}
			e.Model = line.get("model").str()
			if last := strings.TrimSpace(line.get("content").text()); last != "" && strings.HasSuffix(squeeze(e.Reply), squeeze(last)) {
				e.Reply, e.Cumulative = last, false
			}
			return true
		})
	default:
	}
}

// geminiCompacted is what Gemini has the model say to a summary of the history.
const geminiCompacted = "Got it. Thanks for the additional context!"

// geminiJustCompacted reports whether the history was compressed for the model's
// last answer. PreCompress fires before every request, whether or not that follows.
func geminiJustCompacted(transcript string) (just bool) {
	var last value
	lastLine(transcript, `"type":"gemini"`, func(line value) bool {
		if line.get("type").word() != "gemini" {
			return false
		}
		if line.get("model") == "" { // not an answer, but part of a rewritten history
			just = last != "" && line.get("content").text() == geminiCompacted
			return just
		}
		last = cmp.Or(last, line.get("id"))
		return line.get("id") != last
	})
	return just
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// geminiTyped returns a prompt without the context that hooks put around it.
func geminiTyped(prompt string) string {
	for {
		before, rest, opened := strings.Cut(prompt, "<hook_context>")
		_, after, closed := strings.Cut(rest, "</hook_context>")
		if !opened || !closed {
			return strings.TrimSpace(prompt)
		}
		if strings.TrimSpace(before) != "" {
			return strings.TrimSpace(before)
		}
		prompt = after
	}
}

// geminiCall fills in what a call does, given its Tool and Dir.
func geminiCall(c *Call, input value) {
	switch c.Tool {
	case "run_shell_command":
		c.Class, c.Command, c.Background = Shell, input.get("command").str(), input.get("is_background") == "true"
		c.Dir = cmp.Or(abs(c.Dir, cmp.Or(input.get("dir_path"), input.get("directory")).str()), c.Dir)
		c.ID = geminiID(c.Tool, c.Command)
		return
	case "write_file":
		c.Class, c.Edits = Write, []Edit{wholeFile(c.Dir, input)}
	case "replace":
		c.Class, c.Edits = Write, []Edit{replacement(abs(c.Dir, input.get("file_path").str()), input)}
	case "read_file":
		c.readsFile(cmp.Or(input.get("file_path"), input.get("absolute_path")).str())
	case "read_many_files":
		c.Class = Inert
		for _, list := range []string{"include", "paths"} {
			for pattern := range input.get(list).items() {
				c.readsMatching(pattern.str())
			}
		}
	case "grep_search", "search_file_content":
		dir := cmp.Or(input.get("dir_path"), input.get("path")).str()
		search := Read{Path: dir, Pattern: input.get("pattern").str(), NamesOnly: input.get("names_only") == "true"}
		c.searches(search, cmp.Or(input.get("include_pattern"), input.get("include")).str())
	case "glob", "list_directory":
		c.lists(cmp.Or(input.get("dir_path"), input.get("path")).str(), input.get("pattern").str())
	case "google_web_search":
		c.concerns(input.get("query").str())
	case "web_fetch":
		c.concerns(cmp.Or(input.get("url").str(), firstURL(input.get("prompt").str())))
	case "write_todos", "ask_user", "activate_skill", "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic",
		"invoke_agent", "complete_task", "list_background_processes", "read_background_output", "list_mcp_resources", "read_mcp_resource":
		c.Class = Inert
	default: // only a payload says for sure where the server's name ends
		c.MCP = cmp.Or(c.MCP, splitMCP(c.Tool, "mcp_", "_"))
	}
	if c.Class == Write { // the operator may change the content while approving it
		c.ID = geminiID(c.Tool, c.Edits[0].Path)
	} else {
		c.ID = geminiID(c.Tool, string(input))
	}
}

// geminiID stands in for the call id that Gemini does not give to hooks.
func geminiID(tool, subject string) string {
	sum := sha256.Sum256([]byte(tool + "\x00" + subject))
	return "g" + hex.EncodeToString(sum[:10])
}

// geminiResult reads the text that the model was given for a call.
func geminiResult(e *Event, text string, toolError bool) {
	r := &e.Result
	text = strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
	r.Status, r.Output, r.toolError = Exited, text, toolError
	if e.Call.Class != Shell {
		if toolError {
			r.Exit = 1
		}
		return
	}
	// The facts follow the output, each optional and in a fixed order, so read from the end.
	fact := func(label string) (string, bool) {
		start := strings.LastIndexByte(text, '\n')
		fact, ok := strings.CutPrefix(text[start+1:], label+": ")
		if !ok {
			return "", false
		}
		text = text[:max(0, start)]
		return fact, fact != "(none)"
	}
	ran := strings.HasPrefix(text, "Output: ") || strings.HasPrefix(text, "Command: ")
	_, grouped := fact("Process Group PGID")
	fact("Background PIDs")
	_, signalled := fact("Signal")
	code, _ := fact("Exit Code")
	exit, exited := numberAfter(code, "")
	switch {
	case !ran && (strings.HasPrefix(text, "Command moved to background") || strings.HasPrefix(text, "Command is running in background")):
		_, pid, _ := strings.Cut(text, "PID: ")
		r.Status, r.Task = Running, pid[:len(pid)-len(strings.TrimLeft(pid, "0123456789"))]
		return
	case !ran && (toolError || strings.HasPrefix(text, "Command was ")): // cancelled
		r.Status = Failed
		return
	case exited && (exit != 0 || !signalled && !toolError): // output can imitate a zero
		r.Exit = exit
	case signalled || toolError:
		r.Status = Failed
	case !grouped:
		r.Status = Unknown
	}
	if strings.HasPrefix(text, "Command: ") { // older versions repeat the call first
		text = strings.TrimSuffix(text[strings.Index(text, "\nOutput: ")+1:], "\nError: (none)")
	}
	r.Output = strings.TrimPrefix(text, "Output: ")
	if r.Output == "(empty)" {
		r.Output = ""
	}
}
