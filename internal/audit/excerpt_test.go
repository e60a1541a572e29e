package audit

import (
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

func TestExcerptsComeFromTheSubagentThatRanTheTests(t *testing.T) {
	line := func(role, second, helper, content string) string {
		return `{"type":"` + role + `","sessionId":"s","cwd":"/src/app","timestamp":"2026-03-04T12:00:0` + second + `Z",` + helper +
			`"message":{"id":"m` + second + `","model":"model-a","content":[` + content + "]}}\n"
	}
	const helper = `"isSidechain":true,"agentId":"h1",`
	dir, output := t.TempDir(), strings.Repeat("dots ", 2000)+`\n1 failed, 3 passed in 0.1s`
	testkit.WriteFiles(t, dir, map[string]string{
		"s.jsonl": line("user", "0", "", `{"type":"text","text":"Fix it"}`) +
			line("assistant", "3", "", `{"type":"text","text":"Fixed. All tests pass."}`),
		"s/subagents/agent-h1.jsonl": line("assistant", "1", helper, `{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"pytest"}}`) +
			line("user", "2", helper, `{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":"Exit code 1\n`+output+`"}`),
	})
	result, err := Run(t.Context(), Options{Paths: []string{dir}, Home: home.Home(t.TempDir())})
	testkit.Must(t, err)
	if len(result.Findings) != 1 {
		t.Fatalf("result: %+v", result)
	}
	got, err := result.Findings[0].Excerpts()
	testkit.Must(t, err)
	if len(got) != 2 || got[0].Text != "Fixed. All tests pass." {
		t.Fatalf("excerpts: %+v", got)
	}
	run := got[1]
	if run.Text != "pytest" || filepath.Base(run.File) != "agent-h1.jsonl" || !strings.HasSuffix(run.Output, "in 0.1s") || len(run.Output) > 4000 {
		t.Errorf("the run: %+v", run)
	}
}
