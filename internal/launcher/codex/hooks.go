package codex

import (
	"cmp"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	if e.Helper.ID != "" && e.Helper.Transcript == "" {
		e.Helper.Transcript = e.Transcript
	}
	if e.Call.Tool == "" {
		return
	}
	input := jsonl.Value(e.Call.Input)
	describe(&e.Call, input, input.Get("command").Str())
	e.Call.Dialect = launcher.DialectOf(getenv("SHELL")).OrPowerShell()
	if e.Kind != launcher.After {
		return
	}
	e.Result.Output = launcher.ToolOutput(launcher.Other, p.Get("tool_response"))
	if e.Call.Class != launcher.Shell {
		e.Result.Status = launcher.Exited // a tool that fails has no after-hook
		return
	}
	// The payload has no exit status, and may have only the last of the output.
	e.Result.Cut = isCut(e.Result.Output)
	awaitExit(e)
}

// Encode adds no member that Codex does not know, since it would then ignore a refusal.
func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	var top, specific launcher.Answer
	switch e.Kind {
	case launcher.Before:
		specific = specific.Permission(d)
		if d.Repeats() { // Codex shows the reason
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
	case "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart":
		return true
	}
	return false
}

// Asks is false because Codex runs a call that a hook asks about.
func (adapter) Asks(*launcher.Event) bool { return false }

// awaitExit reads how a command ended from the transcript, and waits for that if the transcript is of the kind that will have it.
func awaitExit(e *launcher.Event) {
	launcher.Await(func() bool {
		found := false
		jsonl.Last(e.Transcript, jsonl.Quote(e.Call.ID), func(line jsonl.Value) bool {
			item := line.Get("payload")
			item = cmp.Or(item.Get("item"), item)
			found = callID(item) == e.Call.ID && readExecution(&e.Result, item)
			return found
		})
		if found {
			return true
		}
		recent, _, _ := jsonl.Tail(e.Transcript, 64<<10)
		return !strings.Contains(recent, `"ordinal":`)
	})
}

// describe fills in what a call does, given its Tool and Dir. The text is a command or a patch.
func describe(c *launcher.Call, input jsonl.Value, text string) {
	switch c.Tool {
	case "Bash":
		c.Runs(text, "")
	case "apply_patch":
		c.Patches(text)
	case "spawn_agent", "wait_agent", "collaborationspawn_agent", "collaborationwait_agent":
		c.HandsOver()
	case "view_image":
		c.ReadsFile(input.Get("path").Str())
	case "web_search":
		c.Concerns(input.Get("query").Str())
	case "update_plan", "tool_search", "request_user_input", "clocksleep",
		"send_input", "close_agent", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource":
		c.Class = launcher.Inert
	default:
		c.MCP = launcher.SplitMCP(c.Tool, "mcp__", "__")
		if strings.HasPrefix(c.Tool, "collaboration") {
			c.Class = launcher.Inert
		}
	}
}
