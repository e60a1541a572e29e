package launcher

import (
	"strings"
	"time"
)

func (p *payload) codex(e *Event) {
	if e.Helper.ID != "" && e.Helper.Transcript == "" {
		e.Helper.Transcript = e.Transcript
	}
	switch e.Kind {
	case Before, Permission:
		codexCall(&e.Call, p.input, p.input.get("command").str())
	case After:
		codexCall(&e.Call, p.input, p.input.get("command").str())
		e.Result.Output = toolOutput(Other, p.response)
		if e.Call.Class != Shell {
			e.Result.Status = Exited // a tool that fails has no after-hook
			return
		}
		// The payload has no exit status, and may have only the last of the output.
		e.Result.Cut = codexCut(e.Result.Output)
		codexExit(e)
	default:
	}
}

// codexExit reads how a command ended from the transcript. Codex writes that
// in another thread, and on a busy machine the hook can get there first, so a
// transcript of the kind that will have it is given about a second.
func codexExit(e *Event) {
	for wait := 2 * time.Millisecond; ; wait *= 2 {
		found := false
		lastLine(e.Transcript, quote(e.Call.ID), func(line value) bool {
			item := line.get("payload")
			if inner := item.get("item"); inner != "" {
				item = inner
			}
			found = codexID(item) == e.Call.ID && codexExecution(&e.Result, item)
			return found
		})
		if found || wait > time.Second {
			return
		}
		if recent, _, _ := tail(e.Transcript, 64<<10); !strings.Contains(recent, `"ordinal":`) {
			return
		}
		time.Sleep(wait)
	}
}

// codexCut reports whether Codex took the middle out. The rare character makes the usual answer quick.
func codexCut(output string) bool {
	return strings.Contains(output, "…") && strings.Contains(output, " truncated…")
}

// codexCall fills in what a call does, given its Tool and Dir. The text is a command or a patch.
func codexCall(c *Call, input value, text string) {
	switch c.Tool {
	case "Bash":
		c.Class, c.Command = Shell, text
	case "apply_patch":
		c.Edits = PatchEdits(c.Dir, text)
		if len(c.Edits) > 0 {
			c.Class = Write
		}
	case "view_image":
		c.readsFile(input.get("path").str())
	case "web_search":
		c.concerns(input.get("query").str())
	case "update_plan", "tool_search", "request_user_input", "clocksleep", "spawn_agent", "wait_agent",
		"send_input", "close_agent", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource":
		c.Class = Inert
	default:
		c.MCP = splitMCP(c.Tool, "mcp__", "__")
		if strings.HasPrefix(c.Tool, "collaboration") {
			c.Class = Inert
		}
	}
}

// codexExecution reads a transcript's record of a finished command, and reports whether item is one.
func codexExecution(r *Result, item value) bool {
	var kind, code, output, duration value
	item.each(func(key string, v value) bool {
		switch key {
		case "type":
			kind = v
		case "exit_code":
			code = v
		case "aggregated_output":
			output = v
		case "duration":
			duration = v
		}
		return true
	})
	if kind.word() != "CommandExecution" && kind.word() != "exec_command_end" {
		return false
	}
	if exit, ok := code.int(); ok && exit >= 0 {
		r.Status, r.Exit = Exited, exit
	} else if ok {
		r.Status = Failed
	}
	if len(output) > len(`""`) {
		r.Output, r.Cut = output.str(), false
	}
	secs, _ := duration.get("secs").int()
	nanos, _ := duration.get("nanos").int()
	r.Duration = time.Duration(secs)*time.Second + time.Duration(nanos)
	return true
}

// PatchEdits returns the changes in the text of a Codex patch, one for each
// hunk. A move deletes the old path and edits the new one.
func PatchEdits(dir, patch string) []Edit {
	var edits []Edit
	var was, now strings.Builder
	flush := func() {
		if len(edits) > 0 {
			edits[len(edits)-1].Old, edits[len(edits)-1].New = was.String(), now.String()
		}
		was.Reset()
		now.Reset()
	}
	updating := false
	for line := range strings.Lines(patch) {
		// Codex trims a header, except among a hunk's lines, where a leading space marks context.
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		var verb, path string
		if isHeader {
			verb, path, _ = strings.Cut(header, ": ")
			path = abs(dir, strings.TrimSpace(path))
		}
		switch isHeader = isHeader && (!updating || line[0] != ' ' || was.Len()+now.Len() == 0); {
		case isHeader && (verb == "Add File" || verb == "Update File" || verb == "Delete File"):
			flush()
			updating = verb == "Update File"
			edits = append(edits, Edit{Path: path, Whole: verb == "Add File", Delete: verb == "Delete File"})
		case len(edits) == 0:
		case isHeader && verb == "Move to":
			edits[len(edits)-1].Delete = true
			edits = append(edits, Edit{Path: path})
		case isHeader:
		case strings.HasPrefix(line, "@@"):
			if was.Len()+now.Len() > 0 {
				flush()
				edits = append(edits, Edit{Path: edits[len(edits)-1].Path})
			}
		case line[0] == '+':
			now.WriteString(line[1:])
		case line[0] == '-':
			was.WriteString(line[1:])
		default:
			was.WriteString(strings.TrimPrefix(line, " "))
			now.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	flush()
	return edits
}
