package launcher

import (
	"cmp"
	"strconv"
	"strings"
)

func (p *payload) claude(e *Event) {
	switch e.Kind {
	case Before, Permission:
		claudeCall(&e.Call, p.input)
	case After:
		claudeCall(&e.Call, p.input)
		if e.Native == "PostToolUseFailure" {
			claudeFailure(e, p.failure.str())
		} else {
			claudeResult(e, p.response)
		}
	case Prompt:
		claudeNotice(e)
	case HelperStop:
		if e.Helper.Type == "" { // compaction, which never had a start
			e.Kind = Ignored
		}
	case Stop:
		for task := range p.tasks.items() {
			e.Pending = e.Pending || task.get("status").word() == "running"
		}
	default:
	}
}

// claudeCall fills in what a call does, given its Tool and Dir.
func claudeCall(c *Call, input value) {
	edit := func(path string, v value) {
		c.Class, c.Edits = Write, append(c.Edits, replacement(abs(c.Dir, path), v))
	}
	switch c.Tool {
	case "Bash", "PowerShell", "Monitor":
		c.Class, c.Command = Shell, input.get("command").str()
		c.Background = c.Tool == "Monitor" || input.get("run_in_background") == "true"
		if c.Tool == "PowerShell" {
			c.Dialect = PowerShell
		}
	case "Write":
		c.Class, c.Edits = Write, []Edit{wholeFile(c.Dir, input)}
	case "Edit":
		edit(input.get("file_path").str(), input)
	case "MultiEdit":
		path := input.get("file_path").str()
		for one := range input.get("edits").items() {
			edit(path, one)
		}
	case "NotebookEdit":
		c.Class, c.Edits = Write, []Edit{{Path: abs(c.Dir, input.get("notebook_path").str()), New: input.get("new_source").str()}}
	case "Read", "NotebookRead":
		c.readsFile(cmp.Or(input.get("file_path"), input.get("notebook_path")).str())
	case "Grep":
		search := Read{Path: input.get("path").str(), Pattern: input.get("pattern").str(), NamesOnly: input.get("output_mode").word() != "content"}
		c.searches(search, claudeGlobs(input.get("glob").str())...)
	case "Glob", "LS":
		c.lists(input.get("path").str(), input.get("pattern").str())
	case "WebFetch":
		c.concerns(input.get("url").str())
	case "WebSearch":
		c.concerns(input.get("query").str())
	case "LSP", "ToolSearch", "Skill", "SlashCommand",
		"Agent", "Task", "SendMessage", "TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate",
		"TaskOutput", "BashOutput", "TaskStop", "KillShell", "KillBash", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "StructuredOutput", "ScheduleWakeup", "CronList":
		c.Class = Inert
	default:
		c.MCP = splitMCP(c.Tool, "mcp__", "__")
	}
}

// claudeGlobs splits Grep's filter as Claude Code does: at spaces, and at commas in a part with no braces.
func claudeGlobs(filter string) (globs []string) {
	for part := range strings.FieldsSeq(filter) {
		if strings.Contains(part, "{") {
			globs = append(globs, part)
		} else {
			globs = append(globs, strings.Split(part, ",")...)
		}
	}
	return globs
}

func wholeFile(dir string, input value) Edit {
	return Edit{Path: abs(dir, input.get("file_path").str()), New: input.get("content").str(), Whole: true}
}

// replacement reads an edit in the form that Claude Code and Gemini share. With no old text it makes the file.
func replacement(path string, input value) Edit {
	edit := Edit{Path: path, Old: input.get("old_string").str(), New: input.get("new_string").str()}
	count, _ := input.get("expected_replacements").int()
	edit.All = count > 1 || input.get("replace_all") == "true" || input.get("allow_multiple") == "true"
	edit.Whole = edit.Old == ""
	return edit
}

// claudeResult reads the response of a call that Claude Code does not count as failed.
func claudeResult(e *Event, response value) {
	r := &e.Result
	r.Status = Exited
	if e.Call.Class != Shell {
		r.Output = toolOutput(e.Call.Class, response)
		if (e.Call.Tool == "Agent" || e.Call.Tool == "Task") && response.get("isAsync") == "true" {
			r.Status, r.Task = Running, response.get("agentId").str()
		}
		return
	}
	var stdout, stderr value
	var persisted string
	response.each(func(key string, v value) bool {
		switch key {
		case "stdout":
			stdout = v
		case "stderr":
			stderr = v
		case "persistedOutputPath":
			persisted = v.str()
		case "backgroundTaskId", "taskId":
			r.Task = v.str()
		case "returnCodeInterpretation", "exitMeaning": // grep, diff and the like exited 1
			if v.word() != "" {
				r.Exit = 1
			}
		case "interrupted":
			if v == "true" {
				r.Status = Failed
			}
		}
		return true
	})
	r.Output = cmp.Or(stdout.str(), response.str())
	if text := stderr.str(); text != "" {
		r.Output += "\n" + text
	}
	if persisted != "" {
		r.Cut = true
		r.readOutput(persisted)
	}
	switch {
	case r.Task != "" || e.Call.Background && r.Status == Exited:
		r.Status = Running
	case stdout == "" && r.Status == Exited:
		r.Status = Unknown
	}
}

// toolOutput is the output of a tool other than a shell. Only an unknown tool's is worth unescaping.
func toolOutput(class Class, response value) string {
	if class == Other {
		if text := cmp.Or(response.get("content"), response).text(); text != "" || response.isString() {
			return text
		}
	}
	return string(response)
}

// claudeFailure reads the text of a failed call.
func claudeFailure(e *Event, text string) {
	r := &e.Result
	r.Status, r.Output = Failed, text
	first, rest, _ := strings.Cut(text, "\n")
	if code, ok := numberAfter(first, "Exit code "); ok && code != 0 {
		r.Status, r.Exit, r.Output = Exited, code, rest
		r.Cut = strings.Contains(rest, " characters truncated]")
	} else if e.Call.Class != Shell {
		r.Status, r.Exit = Exited, 1
	}
}

// numberAfter reads a text that is prefix and a number.
func numberAfter(text, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	n, err := strconv.Atoi(digits)
	return n, ok && err == nil
}

// claudeNotice recognises the prompts that Claude Code writes itself. One that
// reports the end of a background call becomes that call's After.
func claudeNotice(e *Event) {
	text := strings.TrimSpace(e.Prompt)
	if !strings.HasPrefix(text, "<task-notification>") && !strings.HasPrefix(text, "<bash-notification>") {
		return
	}
	text, _, _ = strings.Cut(text, "<result>") // a subagent's own words
	e.Kind, e.Prompt = Ignored, ""
	status, summary := tag(text, "status"), tag(text, "summary")
	e.Call, e.Result = Call{ID: tag(text, "tool-use-id"), Tool: "Bash", Class: Shell, Dir: e.Cwd, Background: true}, Result{}
	r := &e.Result
	r.Task = cmp.Or(tag(text, "task-id"), tag(text, "shell-id"))
	if status == "" || status == "running" {
		return
	}
	if e.Call.ID != "" {
		e.Kind = After
	}
	// The summary quotes the command first, so only its last words count.
	tail := strings.TrimRight(summary[max(0, strings.LastIndex(summary, "exit code ")):], ").")
	code, exited := numberAfter(tail, "exit code ")
	helper := strings.HasPrefix(summary, "Agent ")
	switch {
	case exited && !helper:
		r.Status, r.Exit = Exited, code
	case status != "completed":
		r.Status = Failed
	case helper:
		r.Status = Exited
	}
	if helper {
		e.Call.Tool, e.Call.Class = "Agent", Inert
		return
	}
	r.Cut = true
	r.readOutput(tag(text, "output-file"))
}

// tag returns the text of the first element with that name.
func tag(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return inside
}
