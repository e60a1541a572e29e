package opencode

import (
	"cmp"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// Decode reads what plugin.js sends, which has Claude Code's names where it can.
func (adapter) Decode(e *launcher.Event, p launcher.Payload, getenv launcher.Getenv) {
	e.Project = e.Cwd
	e.PID, _ = p.Get("pid").Int()
	switch e.Kind {
	case launcher.Prompt:
		e.Prompt = unquote(e.Prompt)
	case launcher.Before, launcher.After:
		describe(&e.Call, jsonl.Value(e.Call.Input))
		e.Call.Dialect = cmp.Or(launcher.DialectOf(getenv("SHELL")), launcher.UnknownShell.OrPowerShell())
		if e.Kind == launcher.After {
			readResult(e, p.Get("tool_response"), p.Get("error"))
		}
	default:
	}
}

// unquote takes off the quotes that `opencode run` puts around a prompt with spaces.
func unquote(prompt string) string {
	inside, opens := strings.CutPrefix(prompt, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return prompt
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func (adapter) Encode(e *launcher.Event, d launcher.Decision) launcher.Answer {
	if e.Kind != launcher.Before && e.Kind != launcher.Stop && e.Kind != launcher.HelperStop {
		d.Refuse = ""
	}
	return launcher.Answer{}.With("refuse", d.Refuse).With("context", d.Context).With("operator", d.Operator)
}

func (adapter) Hears(e *launcher.Event) bool {
	switch e.Kind {
	case launcher.Start, launcher.HelperStart, launcher.Prompt:
		return true
	default:
		return e.Kind == launcher.After && !e.Result.ToolError
	}
}

// Asks is false because a plugin can only let a call run or refuse it.
func (adapter) Asks(*launcher.Event) bool { return false }

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	path := cmp.Or(input.Get("filePath"), input.Get("path")).Str()
	switch c.Tool {
	case "bash", "shell":
		c.Runs(input.Get("command").Str(), input.Get("workdir").Str())
	case "write":
		c.Writes(launcher.Edit{Path: path, New: input.Get("content").Str(), Whole: true})
	case "edit":
		c.Writes(replacement(path, input))
	case "multiedit":
		for one := range input.Get("edits").Items() {
			c.Writes(replacement(path, one))
		}
	case "apply_patch", "patch":
		c.Patches(input.Get("patchText").Str())
	case "read":
		c.ReadsLines(path, launcher.LinesFrom(input, 1))
	case "grep":
		c.Searches(launcher.Read{Path: path, Pattern: input.Get("pattern").Str()}, input.Get("include").Str())
	case "glob", "list":
		c.Lists(path, input.Get("pattern").Str())
	case "webfetch", "websearch", "codesearch":
		c.Concerns(cmp.Or(input.Get("url"), input.Get("query")).Str())
	case "task":
		c.HandsOver()
	case "todowrite", "todoread", "skill", "question", "lsp", "plan_enter", "plan_exit", "invalid":
		c.Class = launcher.Inert
	default:
		c.MCP = launcher.SplitMCP(c.Tool, "", "_")
	}
}

func replacement(path string, input jsonl.Value) launcher.Edit {
	old := input.Get("oldString").Str()
	return launcher.Edit{Path: path, Old: old, New: input.Get("newString").Str(), All: input.Get("replaceAll") == "true", Whole: old == ""}
}

// readResult reads how a call ended: its output and metadata, or the error that it threw.
func readResult(e *launcher.Event, result, failure jsonl.Value) {
	r, metadata := &e.Result, result.Get("metadata")
	r.Output, r.Cut, r.ToolError = cmp.Or(failure, result.Get("output")).Text(), metadata.Get("truncated") == "true", failure.Given()
	if r.Output == "(no output)" {
		r.Output = ""
	}
	exit, exited := metadata.Get("exit").Int()
	switch {
	case e.Call.Class != launcher.Shell && r.ToolError:
		r.Status, r.Exit = launcher.Exited, 1
	case e.Call.Class != launcher.Shell || exited:
		r.Status, r.Exit = launcher.Exited, exit
	case r.ToolError || metadata.Get("exit") == "null": // it timed out, or was stopped
		r.Status = launcher.Failed
	}
}
