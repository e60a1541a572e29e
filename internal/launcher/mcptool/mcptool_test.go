package mcptool

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
)

func event(name, input string) *launcher.Event {
	server, tool, _ := strings.Cut(name, " ")
	return &launcher.Event{Kind: launcher.Before, Cwd: "/app", Call: launcher.Call{Tool: name, Input: input, MCP: launcher.MCPTool{Server: server, Tool: tool}}}
}

func does(c launcher.Call) (text string) {
	if c.Class == launcher.Shell {
		text = c.Dir + "$ " + c.Command
	}
	for _, edit := range c.Edits {
		text += fmt.Sprintf("edit %s %q>%q;", edit.Path, edit.Old, edit.New)
	}
	for _, read := range c.Reads {
		text += fmt.Sprintf("read %s names=%v;", read.Path, read.NamesOnly)
	}
	return text
}

func TestShapes(t *testing.T) {
	named := []home.Tool{{Name: "mcp__box__*", Runs: "job.line"}, {Name: "mcp__docs", Reads: "from", Writes: "to"}}
	for _, c := range [][3]string{
		{"desk start_process", `{"command":"rm a","timeout_ms":5}`, "/app$ rm a"},
		{"acp Bash", `{"command":"make"}`, "/app$ make"},
		{"ide executeTerminalCommand", `{"command":"make","workingDirectory":"web"}`, "/app/web$ make"},
		{"sh shell_execute", `{"command":["rm","a b"],"directory":"/x"}`, "/x$ rm 'a b'"},
		{"ctx batch_execute", `{"commands":[{"label":"a","command":"cd x"},{"command":"ls"}]}`, "/app$ (\ncd x\n)\n(\nls\n)"},
		{"ctx execute", `{"language":"shell","code":"ls"}`, "/app$ ls"},
		{"ctx execute", `{"language":"python","code":"print(1)"}`, "/app$ python3 -c 'print(1)'"},
		{"ssh exec", `{"host":"db","command":"rm a"}`, "/app$ ssh db 'rm a'"},
		{"git git_commit", `{"repo_path":"/r","message":"x"}`, "/r$ git commit --message=x"},
		{"git git_push", `{"branch":"main","force":true}`, "/app$ git push --force origin main"},
		{"supabase execute_sql", `{"project_id":"p","query":"drop table a"}`, "/app$ psql -c 'drop table a'"},
		{"fs write_file", `{"path":"a","content":"x"}`, `edit /app/a "">"x";`},
		{"fs edit_file", `{"path":"/a","edits":[{"oldText":"x","newText":"y"}]}`, `edit /a "x">"y";`},
		{"fs edit_file", `{"path":"/a","edits":[],"dryRun":true}`, ""},
		{"code replace_symbol_body", `{"relative_path":"a.py","body":"x"}`, `edit /app/a.py "\x00">"";`},
		{"code delete_lines", `{"relative_path":"a.py"}`, `edit /app/a.py "\x00">"";`},
		{"fs move_file", `{"source":"a","destination":"b"}`, "/app$ mv -- a b"},
		{"fs delete_file", `{"path":"a"}`, "/app$ rm -rf -- /app/a"},
		{"fs read_multiple_files", `{"paths":["a","/b"]}`, "read /app/a names=false;read /b names=false;"},
		{"fs search_files", `{"path":".","pattern":"x"}`, "read /app names=true;"},
		{"github push_files", `{"owner":"a","repo":"b","branch":"dev","message":"x","files":[]}`, "/app$ git push https://github.com/a/b HEAD:dev"},
		{"github merge_pull_request", `{"owner":"a","repo":"b","pullNumber":3}`, "/app$ gh pr merge 3 --repo github.com/a/b"},
		{"gitlab create_merge_request", `{"project_id":"a/b","title":"t","description":"d"}`, "/app$ gh pr create --repo gitlab.com/a/b --title=t --body=d"},
		{"box anything", `{"job":{"line":"make"}}`, "/app$ make"},
		{"docs convert", `{"from":"a","to":"b"}`, `edit /app/b "\x00">"";read /app/a names=false;`},

		{"github get_file_contents", `{"owner":"a","repo":"b","path":".env"}`, ""},
		{"gitlab get_merge_request", `{"project_id":"a/b"}`, ""},
		{"vault write_secret", `{"path":"tests/a"}`, ""},
		{"s3 delete_file", `{"bucket":"b","path":"tests/a"}`, ""},
		{"tracker create_issue", `{"title":"rm a","command":"rm a"}`, ""},
		{"browser run_code", `{"code":"await page.goto('/')"}`, ""},
		{"supabase search_docs", `{"query":"drop table"}`, ""},
	} {
		e := event(c[0], c[1])
		Recognise(e, named)
		if got := does(e.Call); got != c[2] {
			t.Errorf("%s %s:\n got %q\nwant %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAToolThatWorkedIsNotACommandThatPassed(t *testing.T) {
	for output, want := range map[string]launcher.Result{
		`[{"type":"text","text":"1 failed"}]`:                 {Status: launcher.Unknown, Output: "1 failed"},
		`{"content":[{"type":"text","text":"Exit code: 2"}]}`: {Status: launcher.Exited, Exit: 2, Output: "Exit code: 2"},
		`{"stdout":"ok","stderr":"","return_code":0}`:         {Status: launcher.Exited, Output: "ok"},
	} {
		e := event("acp Bash", `{"command":"pytest"}`)
		e.Kind, e.Result = launcher.After, launcher.Result{Status: launcher.Exited, Output: output}
		Recognise(e, nil)
		if e.Result != want {
			t.Errorf("%s: %+v", output, e.Result)
		}
	}
}

// Any input is recognised or left alone, and a text that goes into a command stays one word of it.
func FuzzRecognise(f *testing.F) {
	f.Add("ssh exec", `{"host":"db","command":["rm","a b"],"commands":[{"command":"ls"}]}`, "it's $(x); y")
	f.Add("github push_files", `{"owner":"a","repo":"b","branch":"c","files":[{"path":"d"}],"edits":[{}]}`, "\r0")
	f.Fuzz(func(t *testing.T, name, input, text string) {
		Recognise(event(name, input), nil)
		message, _ := json.Marshal(map[string]string{"message": text})
		e := event("git git_commit", string(message))
		Recognise(e, nil)
		parsed, err := syntax.NewParser().Parse(strings.NewReader(e.Call.Command), "")
		if strings.Contains(text, "\x00") {
			return // no command can hold it
		}
		if err != nil || len(parsed.Stmts) != 1 {
			t.Fatalf("%q: %v", e.Call.Command, err)
		}
		if call, ok := parsed.Stmts[0].Cmd.(*syntax.CallExpr); !ok || len(call.Args) > 3 {
			t.Errorf("%q is more than one commit", e.Call.Command)
		}
	})
}
