package gemini

import (
	"cmp"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Project = cmp.Or(getenv("GEMINI_PROJECT_DIR"), e.Cwd)
	switch e.Native {
	case "PreCompress":
		e.Source = "compact"
		if !justCompacted(e.Transcript) {
			e.Kind = launcher.Ignored
		}
	case "BeforeAgent":
		e.Prompt = typedPart(e.Prompt)
		if strings.HasPrefix(e.Prompt, launcher.SentBack) {
			e.Kind = launcher.Ignored
		}
	case "BeforeTool", "AfterTool":
		server := p.Get("mcp_context")
		e.Call.MCP = launcher.MCPTool{Server: server.Get("server_name").Str(), Tool: server.Get("tool_name").Str()}
		describe(&e.Call, jsonl.Value(e.Call.Input))
		e.Call.Dialect = launcher.Bash.OrPowerShell()
		followPaths(&e.Call)
		if e.Kind == launcher.After {
			response := p.Get("tool_response")
			ReadResult(e, response.Get("llmContent").Text(), response.Get("error").Given())
		}
	case "AfterAgent":
		e.Prompt, e.Reply = "", p.Get("prompt_response").Str()
		narrowReply(e)
	}
}

// narrowReply finds the last message in the transcript. The payload runs
// together all that was said in the turn, even a reply already sent back.
func narrowReply(e *launcher.Event) {
	e.Cumulative = true
	jsonl.Last(e.Transcript, `"type":"gemini"`, func(line jsonl.Value) bool {
		if line.Get("type").Word() != "gemini" {
			return false
		}
		e.Model = line.Get("model").Str()
		if last := strings.TrimSpace(line.Get("content").Text()); last != "" && strings.HasSuffix(squeeze(e.Reply), squeeze(last)) {
			e.Reply, e.Cumulative = last, false
		}
		return true
	})
}

// Encode blocks a call as it does a reply, since Gemini ignores Claude Code's way to deny one.
func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var top launcher.Answer
	if e.Kind == launcher.Before || e.Kind == launcher.Stop {
		top = top.Block(d.Refuse)
	}
	return top.With("systemMessage", d.Operator).Specific(e, launcher.Answer{}.With("additionalContext", d.Context))
}

func (adapter) Hears(e *launcher.Event) bool {
	switch e.Native {
	case "SessionStart": // the terminal drops it after /clear, and when it restores a history
		return e.Source == "startup"
	case "AfterTool":
		return !e.Result.ToolError
	}
	return e.Native == "BeforeAgent"
}

// Asks is false because a question ends a headless run with no answer.
func (adapter) Asks(*launcher.Event) bool { return false }

// summaryAccepted is what Gemini has the model say to a summary of the history.
const summaryAccepted = "Got it. Thanks for the additional context!"

// justCompacted reports whether the history was compressed for the model's
// last answer. PreCompress fires before every request, whether or not that follows.
func justCompacted(transcript string) (just bool) {
	var last jsonl.Value
	jsonl.Last(transcript, `"type":"gemini"`, func(line jsonl.Value) bool {
		if line.Get("type").Word() != "gemini" {
			return false
		}
		if line.Get("model") == "" { // not an answer, but part of a rewritten history
			just = last != "" && line.Get("content").Text() == summaryAccepted
			return just
		}
		last = cmp.Or(last, line.Get("id"))
		return line.Get("id") != last
	})
	return just
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// typedPart returns a prompt without the context that hooks put around it.
func typedPart(prompt string) string {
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

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	switch c.Tool {
	case "run_shell_command":
		c.Runs(input.Get("command").Str(), cmp.Or(input.Get("dir_path"), input.Get("directory")).Str())
		c.Background = input.Get("is_background") == "true"
	case "write_file":
		c.Writes(launcher.Edit{Path: input.Get("file_path").Str(), New: input.Get("content").Str(), Whole: true})
	case "replace":
		edit := launcher.Replacement(input.Get("file_path").Str(), input)
		edit.Echo = 5
		c.Writes(edit)
	case "invoke_agent":
		c.HandsOver()
	case "read_file":
		c.ReadsFile(cmp.Or(input.Get("file_path"), input.Get("absolute_path")).Str())
	case "read_many_files":
		c.Class = launcher.Inert
		for _, list := range []string{"include", "paths"} {
			for pattern := range input.Get(list).Items() {
				c.ReadsMatching(pattern.Str())
			}
		}
	case "grep_search", "search_file_content":
		dir := cmp.Or(input.Get("dir_path"), input.Get("path")).Str()
		search := launcher.Read{Path: dir, Pattern: input.Get("pattern").Str(), NamesOnly: input.Get("names_only") == "true"}
		c.Searches(search, cmp.Or(input.Get("include_pattern"), input.Get("include")).Str())
	case "glob", "list_directory":
		c.Lists(cmp.Or(input.Get("dir_path"), input.Get("path")).Str(), input.Get("pattern").Str())
	case "google_web_search":
		c.Concerns(input.Get("query").Str())
	case "web_fetch":
		c.Concerns(cmp.Or(input.Get("url").Str(), launcher.FirstURL(input.Get("prompt").Str())))
	case "write_todos", "ask_user", "activate_skill", "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic",
		"complete_task", "list_background_processes", "read_background_output", "list_mcp_resources", "read_mcp_resource":
		c.Class = launcher.Inert
	default: // only a payload says for sure where the server's name ends
		c.MCP = cmp.Or(c.MCP, launcher.SplitMCP(c.Tool, "mcp_", "_"))
	}
	c.DeriveID()
}
