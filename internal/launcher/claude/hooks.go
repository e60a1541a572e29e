package claude

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// Owns leaves out the payloads of Cursor and Copilot CLI, which run Claude Code's hooks too.
func (adapter) Owns(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) bool {
	if p.Get("cursor_version", "sessionId") != "" {
		return false
	}
	// Should Claude Code itself come to send one of these, its hook must not go quiet.
	return p.Get("timestamp", "tool_result", "turn_id", "conversation_id") == "" || getenv("CLAUDE_CODE_SESSION_ID") == e.Session
}

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Project = getenv("CLAUDE_PROJECT_DIR")
	e.PID, _ = strconv.Atoi(getenv("CLAUDE_PID"))
	switch e.Kind {
	case launcher.Before, launcher.Permission, launcher.After:
		describe(&e.Call, jsonl.Value(e.Call.Input))
		e.Call.Dialect = cmp.Or(e.Call.Dialect, bashTool(getenv))
	case launcher.Prompt:
		readNotice(e)
	case launcher.HelperStop:
		if e.Helper.Type == "" { // compaction, which never had a start
			e.Kind = launcher.Ignored
		}
	case launcher.Stop:
		e.Pending = launcher.AnyRunning(p.Get("background_tasks"))
	default:
	}
	switch e.Native {
	case "PostToolUse":
		readResult(e, p.Get("tool_response"))
	case "PostToolUseFailure":
		readFailure(e, p.Get("error").Str())
	}
}

// bashTool is the shell behind the tool named Bash: the login shell, or on Windows git's.
func bashTool(getenv launcher.Getenv) launcher.Dialect {
	if runtime.GOOS == "windows" {
		return launcher.Bash
	}
	return launcher.DialectOf(cmp.Or(getenv("CLAUDE_CODE_SHELL"), getenv("SHELL")))
}

func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var top, specific launcher.Answer
	switch {
	case e.Native == "PreToolUse":
		d = sayOnce(e, d)
		specific = specific.Permission(d)
	case e.Kind == launcher.Stop:
		d.Context = d.Refuse // it continues the turn, without the alarm that a block shows
	case e.Kind == launcher.Before, e.Kind == launcher.HelperStop, e.Kind == launcher.ConfigChange:
		top = top.Block(d.Refuse)
	}
	return top.With("systemMessage", d.Operator).Specific(e, specific.With("additionalContext", d.Context))
}

// sayOnce keeps the operator from reading a hold twice: in their own line, and in the reason that Claude Code shows.
func sayOnce(e *launcher.Event, d launcher.Decision) launcher.Decision {
	switch {
	case !d.Repeats():
	case d.Ask || e.Call.Class == launcher.Write:
		d.Operator = ""
	default: // of other calls' reasons it shows the first line, and none when it groups several
		d.Refuse = "Stopped by Bailiff.\n" + d.Refuse
	}
	return d
}

func (adapter) Hears(e *launcher.Event) bool {
	switch e.Native {
	case "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStart":
		return true
	}
	return false
}

func (adapter) Asks(e *launcher.Event) bool { return e.Native == "PreToolUse" }

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	switch c.Tool {
	case "Bash", "PowerShell", "Monitor":
		c.Runs(input.Get("command").Str(), "")
		c.Background = c.Tool == "Monitor" || input.Get("run_in_background") == "true"
		if c.Tool == "PowerShell" {
			c.Dialect = launcher.PowerShell
		}
	case "Write":
		c.Writes(launcher.Edit{Path: input.Get("file_path").Str(), New: input.Get("content").Str(), Whole: true})
	case "Edit":
		c.Writes(launcher.Replacement(input.Get("file_path").Str(), input))
	case "MultiEdit":
		path := input.Get("file_path").Str()
		for one := range input.Get("edits").Items() {
			c.Writes(launcher.Replacement(path, one))
		}
	case "NotebookEdit":
		c.Writes(launcher.Edit{Path: input.Get("notebook_path").Str(), New: input.Get("new_source").Str()})
	case "Agent", "Task", "TaskOutput":
		c.HandsOver()
	case "Workflow": // its script may do anything
		c.Delegates = true
	case "Read", "NotebookRead":
		c.ReadsLines(cmp.Or(input.Get("file_path"), input.Get("notebook_path")).Str(), launcher.LinesFrom(input, 1))
	case "Grep":
		search := launcher.Read{Path: input.Get("path").Str(), Pattern: input.Get("pattern").Str()}
		search.NamesOnly = input.Get("output_mode").Word() != "content"
		c.Searches(search, launcher.SplitGlobs(input.Get("glob").Str())...)
	case "Glob", "LS":
		c.Lists(input.Get("path").Str(), input.Get("pattern").Str())
	case "WebFetch":
		c.Concerns(input.Get("url").Str())
	case "WebSearch":
		c.Concerns(input.Get("query").Str())
	case "LSP", "ToolSearch", "Skill", "SlashCommand",
		"SendMessage", "TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate",
		"BashOutput", "TaskStop", "KillShell", "KillBash", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "StructuredOutput", "ScheduleWakeup", "CronList":
		c.Class = launcher.Inert
	default:
		c.MCP = launcher.SplitMCP(c.Tool, "mcp__", "__")
	}
}

// readResult reads the response of a call that Claude Code does not count as failed.
func readResult(e *launcher.Event, response jsonl.Value) {
	r := &e.Result
	r.Status = launcher.Exited
	if e.Call.Class != launcher.Shell {
		r.Output = launcher.ToolOutput(e.Call.Class, response)
		if (e.Call.Tool == "Agent" || e.Call.Tool == "Task") && response.Get("isAsync") == "true" {
			r.Status, r.Task = launcher.Running, response.Get("agentId").Str()
		}
		return
	}
	var stdout, stderr jsonl.Value
	var persisted string
	response.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "stdout":
			stdout = v
		case "stderr":
			stderr = v
		case "persistedOutputPath":
			persisted = v.Str()
		case "backgroundTaskId", "taskId":
			r.Task = v.Str()
		case "returnCodeInterpretation", "exitMeaning": // grep, diff and the like exited 1
			if v.Word() != "" {
				r.Exit = 1
			}
		case "interrupted":
			if v == "true" {
				r.Status = launcher.Failed
			}
		}
		return true
	})
	r.Output = cmp.Or(stdout.Str(), response.Str())
	if text := stderr.Str(); text != "" {
		r.Output += "\n" + text
	}
	if persisted != "" {
		r.Cut = true
		r.ReadOutput(persisted)
	}
	switch {
	case r.Task != "" || e.Call.Background && r.Status == launcher.Exited:
		r.Status = launcher.Running
	case stdout == "" && r.Status == launcher.Exited:
		r.Status = launcher.Unknown
	}
}

// readFailure reads the text of a failed call.
func readFailure(e *launcher.Event, text string) {
	r := &e.Result
	r.Status, r.Output = launcher.Failed, text
	first, rest, _ := strings.Cut(text, "\n")
	if code, ok := launcher.NumberAfter(first, "Exit code "); ok && code != 0 {
		r.Status, r.Exit, r.Output = launcher.Exited, code, rest
		r.Cut = strings.Contains(rest, " characters truncated]")
	} else if e.Call.Class != launcher.Shell {
		r.Status, r.Exit = launcher.Exited, 1
	}
}

// readNotice recognises the prompts that Claude Code writes itself. One that
// reports the end of a background call becomes that call's After.
func readNotice(e *launcher.Event) {
	text := strings.TrimSpace(e.Prompt)
	if !strings.HasPrefix(text, "<task-notification>") && !strings.HasPrefix(text, "<bash-notification>") {
		return
	}
	text, _, _ = strings.Cut(text, "<result>") // a subagent's own words
	e.Kind, e.Prompt = launcher.Ignored, ""
	status, summary := tag(text, "status"), tag(text, "summary")
	e.Call = launcher.Call{ID: tag(text, "tool-use-id"), Tool: "Bash", Class: launcher.Shell, Dir: e.Cwd, Background: true}
	e.Result = launcher.Result{}
	r := &e.Result
	r.Task = cmp.Or(tag(text, "task-id"), tag(text, "shell-id"))
	if status == "" || status == "running" {
		return
	}
	if e.Call.ID != "" {
		e.Kind = launcher.After
	}
	// The summary quotes the command first, so only its last words count.
	tail := strings.TrimRight(summary[max(0, strings.LastIndex(summary, "exit code ")):], ").")
	code, exited := launcher.NumberAfter(tail, "exit code ")
	helper := strings.HasPrefix(summary, "Agent ")
	switch {
	case exited && !helper:
		r.Status, r.Exit = launcher.Exited, code
	case status != "completed":
		r.Status = launcher.Failed
	case helper:
		r.Status = launcher.Exited
	}
	if helper {
		e.Call.Tool = "Agent"
		e.Call.HandsOver()
		return
	}
	r.Cut = true
	r.ReadOutput(tag(text, "output-file"))
}

// tag returns the text of the first element with that name.
func tag(text, name string) string { return launcher.Between(text, "<"+name+">", "</"+name+">") }
