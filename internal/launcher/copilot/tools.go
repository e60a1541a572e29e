package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// describe fills in what a call does, given its Tool and Dir.
func describe(c *launcher.Call, input jsonl.Value) {
	if input.IsString() && c.Tool != "apply_patch" { // older versions send the arguments as text
		input = jsonl.Value(input.Str())
	}
	c.Input = strings.Clone(string(input))
	tool, path := c.Tool, input.Get("path").Str()
	if tool == "str_replace_editor" {
		tool = input.Get("command").Str()
	}
	switch tool {
	case "bash", "powershell":
		c.Runs(input.Get("command").Str(), "")
		c.Dialect, c.Background = launcher.DialectOf(tool), input.Get("mode").Word() == "async"
	case "create":
		c.Writes(launcher.Edit{Path: path, New: input.Get("file_text").Str(), Whole: true})
	case "edit", "str_replace", "insert":
		c.Writes(launcher.Edit{Path: path, Old: input.Get("old_str").Str(), New: input.Get("new_str").Str()})
	case "apply_patch":
		c.Patches(cmp.Or(input.Get("input"), input.Get("patch"), input).Str())
	case "view":
		ends := append(slices.Collect(input.Get("view_range").Items()), "", "")
		c.ReadsLines(path, launcher.LinesBetween(ends[0], ends[1]))
	case "grep", "rg":
		search := launcher.Read{Pattern: input.Get("pattern").Str(), NamesOnly: input.Get("output_mode").Word() != "content"}
		for _, search.Path = range paths(input) {
			c.Searches(search, launcher.SplitGlobs(input.Get("glob").Text())...)
		}
	case "glob":
		for _, dir := range paths(input) {
			c.Lists(dir, input.Get("pattern").Str())
		}
	case "web_fetch", "web_search":
		c.Concerns(cmp.Or(input.Get("url"), input.Get("query")).Str())
	case "task", "read_agent":
		c.HandsOver()
	case "read_bash", "list_bash", "stop_bash", "read_powershell", "list_powershell", "stop_powershell", "list_agents", "write_agent", "skill",
		"sql", "session_store_sql", "ask_user", "report_intent", "update_todo", "task_complete", "exit_plan_mode", "fetch_copilot_cli_documentation":
		c.Class = launcher.Inert
	default:
		c.MCP = splitMCP(c.Tool)
	}
	c.DeriveID()
}

// paths lists where a search looks. With none given, that is one empty path.
func paths(input jsonl.Value) []string {
	return strings.Split(cmp.Or(input.Get("paths"), input.Get("path")).Text(), "\n")
}

// splitMCP reads a name such as github-mcp-server-create_branch. A hyphen joins the server to the
// tool, and either may have more. Tools' names mostly have underscores instead, and servers' do not.
func splitMCP(name string) launcher.MCPTool {
	joint := strings.IndexByte(name, '-')
	if before, _, found := strings.Cut(name, "_"); found {
		joint = max(joint, strings.LastIndexByte(before, '-'))
	}
	if joint < 0 {
		return launcher.MCPTool{}
	}
	return launcher.MCPTool{Server: name[:joint], Tool: name[joint+1:]}
}

// readResult reads the text that the model was given for a call.
func readResult(e *launcher.Event, text string, succeeded bool) {
	switch {
	case e.Call.Class == launcher.Shell:
		e.Result = shellResult(text, succeeded)
	case succeeded:
		e.Result = launcher.Result{Status: launcher.Exited, Output: text}
	default:
		e.Result = launcher.Result{Status: launcher.Exited, Exit: 1, Output: text}
	}
}

// shellResult reads a command's output. Copilot adds a last line that says how it stands.
func shellResult(text string, succeeded bool) launcher.Result {
	start := strings.LastIndexByte(text, '\n')
	last := strings.TrimSuffix(text[start+1:], ">")
	r := launcher.Result{Output: text[:max(0, start)]}
	_, afterID, hasID := strings.Cut(last, "shellId: ")
	task, _, _ := strings.Cut(afterID, " ")
	exit, exited := launcher.NumberAfter(last[max(0, strings.LastIndex(last, "exit code ")):], "exit code ")
	switch {
	case strings.HasPrefix(last, "<") && exited:
		r.Status, r.Exit = launcher.Exited, exit
	case strings.HasPrefix(last, "<command ") && hasID:
		r.Status, r.Task = launcher.Running, task
	case succeeded:
		r.Output = text
	default:
		r.Status, r.Output = launcher.Failed, text
	}
	if saved, large := strings.CutPrefix(launcher.FirstLine(text), "Output too large to read at once"); large {
		_, path, _ := strings.Cut(saved, "Saved to: ")
		r.Cut = true
		if strings.Contains(filepath.Base(path), "copilot-tool-output") { // a command can print such a line too
			r.ReadOutput(path)
		}
	}
	return r
}
