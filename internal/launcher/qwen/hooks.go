package qwen

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Project = cmp.Or(getenv("QWEN_PROJECT_DIR"), e.Cwd)
	if e.Helper.ID != "" { // the payload gives the session's own file as the subagent's
		e.Helper.Transcript = helperTranscript(e)
	}
	switch e.Kind {
	case launcher.Prompt:
		// The event also fires after each round of tools and each reply that is sent back. Only what was typed has this member.
		e.Prompt = p.Get("submitted_prompt").Str()
		if e.Prompt == "" || e.Helper.ID != "" {
			e.Kind = launcher.Ignored
		}
	case launcher.Before, launcher.Permission, launcher.After:
		e.Call.ID = cmp.Or(p.Get("tool_call_id").Str(), e.Call.ID) // the one that the transcript has too
		describe(&e.Call, jsonl.Value(e.Call.Input))
		e.Call.Dialect = launcher.Bash.OrPowerShell()
	case launcher.Stop:
		e.Pending = launcher.AnyRunning(p.Get("background_tasks"))
	default:
	}
	switch e.Native {
	case "PostToolUse":
		readResult(e, p.Get("tool_response").Get("llmContent").Text(), false)
	case "PostToolUseFailure":
		readResult(e, p.Get("error").Str(), true)
	}
}

func helperTranscript(e *launcher.Event) string {
	if e.Transcript == "" {
		return ""
	}
	project := filepath.Dir(filepath.Dir(e.Transcript))
	return filepath.Join(project, "subagents", filepath.Base(e.Session), filepath.Base("agent-"+e.Helper.ID+".jsonl"))
}

func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var top, specific launcher.Answer
	switch e.Kind {
	case launcher.Before:
		specific = specific.Permission(d)
		if d.Repeats() { // Qwen shows the reason as the call's result
			d.Operator = ""
		}
	case launcher.Stop, launcher.HelperStop:
		top = top.Block(d.Refuse)
	default:
	}
	return top.With("systemMessage", d.Operator).Specific(e, specific.With("additionalContext", d.Context))
}

func (adapter) Hears(e *launcher.Event) bool {
	switch e.Native {
	case "SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure":
		return true
	}
	return false
}

// Asks is true even with nobody at the terminal, where Qwen takes a question for a refusal.
func (adapter) Asks(e *launcher.Event) bool { return e.Kind == launcher.Before }

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	path := cmp.Or(input.Get("file_path"), input.Get("absolute_path"), input.Get("path")).Str()
	switch c.Tool {
	case "run_shell_command", "monitor":
		c.Runs(input.Get("command").Str(), input.Get("directory").Str())
		c.Background = c.Tool == "monitor" || input.Get("is_background") == "true"
	case "write_file":
		c.Writes(launcher.Edit{Path: unescape(path), New: input.Get("content").Str(), Whole: true})
	case "edit", "replace":
		edit := launcher.Replacement(unescape(path), input)
		edit.Echo = 4
		c.Writes(edit)
	case "notebook_edit":
		c.Writes(launcher.Edit{Path: unescape(input.Get("notebook_path").Str()), New: input.Get("new_source").Str()})
	case "read_file":
		c.ReadsLines(unescape(path), launcher.LinesFrom(input, 0))
	case "grep_search":
		c.Searches(launcher.Read{Path: path, Pattern: input.Get("pattern").Str()}, input.Get("glob").Str())
	case "glob", "list_directory":
		c.Lists(path, input.Get("pattern").Str())
	case "web_fetch", "web_search":
		c.Concerns(cmp.Or(input.Get("url"), input.Get("query")).Str())
	case "agent", "task":
		c.HandsOver()
	case "todo_write", "skill", "tool_search", "lsp", "ask_user_question", "enter_plan_mode", "exit_plan_mode", "zoom_image", "list_agents",
		"send_message", "task_create", "task_update", "task_list", "task_stop", "get_goal", "update_goal", "cron_list", "loop_wakeup",
		"structured_output", "report_findings", "read_mcp_resource":
		c.Class = launcher.Inert
	default:
		c.MCP = launcher.SplitMCP(c.Tool, "mcp__", "__")
	}
}

// unescape gives the path that a file tool will use. Qwen trims it, and takes out a shell's backslashes.
func unescape(path string) string {
	path = strings.TrimSpace(path)
	if runtime.GOOS == "windows" || !strings.Contains(path, `\`) {
		return path
	}
	var plain strings.Builder
	for i := range len(path) {
		if path[i] != '\\' || i+1 == len(path) || !strings.ContainsRune(" \t()[]{};|*?$`'\"#&<>!~,", rune(path[i+1])) {
			plain.WriteByte(path[i])
		}
	}
	return plain.String()
}

// readResult reads the text that the model was given for a call.
func readResult(e *launcher.Event, text string, failed bool) {
	const lastFact = "\nProcess Group PGID: "
	isShell := e.Call.Class == launcher.Shell
	if isShell && strings.HasPrefix(text, "Background shell started.") {
		e.Result.Status, e.Result.Task, e.Result.Output = launcher.Running, launcher.Between(text, "\nid: ", "\n"), text
		return
	}
	// A note may come before the facts, when they are long, and others after them.
	start := strings.Index(text, "\nCommand: ")
	shortened := isShell && start >= 0 && strings.HasPrefix(text, "Tool output was too large")
	if shortened {
		text = text[start+1:]
	}
	if end := strings.LastIndex(text, lastFact); isShell && end >= 0 {
		text = text[:end+1] + launcher.FirstLine(text[end+1:])
	}
	gemini.ReadResult(e, text, failed)
	e.Result.Cut = shortened
}
