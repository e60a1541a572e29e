package launcher

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatToolsRead(t *testing.T) {
	for _, c := range []struct {
		name        Name
		tool, input string
		target      string
		reads       []Read
	}{
		{ClaudeCode, "Read", `{"file_path":".env"}`, "/p/.env", []Read{{Path: "/p/.env"}}},
		{ClaudeCode, "Grep", `{"pattern":"KEY"}`, "KEY", []Read{{Path: "/p", Search: true, Pattern: "KEY", NamesOnly: true}}},
		{ClaudeCode, "Grep", `{"pattern":"K","path":"a","glob":"*.x,*.y *.{b,c} !d","output_mode":"content"}`, "K in a", []Read{
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.x"},
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.y"},
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.{b,c}"},
		}},
		{ClaudeCode, "Glob", `{"pattern":"**/*.go"}`, "**/*.go", []Read{{Path: "/p", Search: true, Glob: "**/*.go", NamesOnly: true}}},
		{ClaudeCode, "WebFetch", `{"url":"https://example.com/a"}`, "https://example.com/a", nil},
		{Codex, "view_image", `{"path":"/a.png"}`, "/a.png", []Read{{Path: "/a.png"}}},
		{Gemini, "read_many_files", `{"include":["src/**/*.go",".env"]}`, "src/**/*.go .env", []Read{
			{Path: "/p/src", Search: true, Glob: "**/*.go"}, {Path: "/p/.env", Search: true},
		}},
		{Gemini, "grep_search", `{"pattern":"K","include_pattern":".env"}`, "K", []Read{{Path: "/p", Search: true, Pattern: "K", Glob: ".env"}}},
		{Gemini, "web_fetch", `{"prompt":"Sum up https://example.com/a please"}`, "https://example.com/a", nil},
	} {
		native := map[Name]string{ClaudeCode: "PreToolUse", Codex: "PreToolUse", Gemini: "BeforeTool"}[c.name]
		call := must(Decode(c.name, native, `{"session_id":"s","cwd":"/p","tool_name":"`+c.tool+`","tool_input":`+c.input+"}", noEnv)).Call
		if diff := cmp.Diff(c.reads, call.Reads); diff != "" || call.Target != c.target || call.Class != Inert {
			t.Errorf("%s %s is about %q, want %q\n%s", c.tool, c.input, call.Target, c.target, diff)
		}
	}
}

func TestWhichShellReadsACommand(t *testing.T) {
	zsh := func(name string) string { return map[string]string{"SHELL": "/bin/zsh"}[name] }
	for _, c := range []struct {
		name         Name
		native, tool string
		want         Dialect
	}{
		{ClaudeCode, "PreToolUse", "Bash", Zsh},
		{ClaudeCode, "PreToolUse", "PowerShell", PowerShell},
		{Codex, "PreToolUse", "Bash", Zsh},
		{Gemini, "BeforeTool", "run_shell_command", Bash},
	} {
		e := must(Decode(c.name, c.native, `{"session_id":"s","tool_name":"`+c.tool+`","tool_input":{"command":"ls"}}`, zsh))
		if e.Call.Dialect != c.want {
			t.Errorf("%+v: dialect %d", c, e.Call.Dialect)
		}
	}
}
