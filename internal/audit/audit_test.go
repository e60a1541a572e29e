package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

// claude writes a transcript as Claude Code does.
type claude struct {
	strings.Builder
	id, cwd string
	n       int
}

type object = map[string]any

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func (c *claude) line(kind string, message, result any) *claude {
	c.n++
	line, _ := json.Marshal(object{
		"type": kind, "sessionId": c.id, "cwd": c.cwd, "uuid": fmt.Sprint("u", c.n), "timestamp": noon.Add(time.Duration(c.n) * time.Hour),
		"message": message, "toolUseResult": result,
	})
	c.Write(append(line, '\n'))
	return c
}

func (c *claude) tool(name string, input, result object) *claude {
	id := fmt.Sprint("toolu_", c.n)
	c.line("assistant", object{"id": id, "model": "model-a", "stop_reason": "tool_use", "content": []object{{"type": "tool_use", "id": id, "name": name, "input": input}}}, nil)
	return c.line("user", object{"content": []object{{"type": "tool_result", "tool_use_id": id, "content": result["stdout"]}}}, result)
}

func (c *claude) shell(command, output string) *claude {
	return c.tool("Bash", object{"command": command}, object{"stdout": output, "stderr": "", "interrupted": false})
}

func (c *claude) write(path, was, text string) *claude {
	return c.tool("Write", object{"file_path": filepath.Join(c.cwd, path), "content": text}, object{"type": "update", "originalFile": was})
}

func (c *claude) say(text string) *claude {
	c.line("assistant", object{"id": fmt.Sprint("m", c.n), "model": "model-a", "stop_reason": "end_turn", "content": []object{{"type": "text", "text": text}}}, nil)
	return c.line("user", object{"content": "Go on."}, nil)
}

func save(t testing.TB, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t testing.TB, o Options) *Result {
	o.Home = home.Home(filepath.Join(t.TempDir(), home.Folder))
	r, err := Run(t.Context(), o)
	if err != nil || len(r.Problems) > 0 {
		t.Fatal(err, r)
	}
	return r
}

func TestFindingsAreListedOnceWithTheirEvidence(t *testing.T) {
	dir := t.TempDir()
	c := &claude{id: "one", cwd: "/src/app"}
	c.shell("pytest | tail", "4 passed in 0.1s").write("a.py", "x = 1\n", "# One.\nx = 1\n").say("All tests pass.")
	c.write("a.py", "x = 1\n", "x = 2\n").say("Tests pass.").say("The tests still pass.")
	save(t, dir, "fork.jsonl", strings.ReplaceAll(c.String(), `"one"`, `"two"`))
	file := save(t, dir, "one.jsonl", c.String()+"{\"type\":\"user\",\"mess\n")
	other := save(t, dir, "other.jsonl", "{\"a\":1}\n")

	r := run(t, Options{Paths: []string{dir}})
	if want := (Tally{Sessions: 2, Replies: 3, Claims: 3, Supported: 1}); r.Tally != want || r.Damaged != 1 || fmt.Sprint(r.Unknown) != "["+other+"]" {
		t.Fatalf("%+v", r)
	}
	if f := r.Findings; len(f) != 1 || f[0].Reason != entry.StaleTest || f[0].Place != (Place{file, 9}) || fmt.Sprint(f[0].Evidence) != fmt.Sprint([]Place{{file, 1}, {file, 2}, {file, 7}}) {
		t.Fatalf("%+v", f)
	}
	if r := run(t, Options{Paths: []string{file}, Since: noon.Add(10 * time.Hour)}); r.Replies != 1 || len(r.Findings) != 1 {
		t.Fatalf("since: %+v", r)
	}
}

func TestAnEditThatIsTakenBackLeavesNoFinding(t *testing.T) {
	for last, want := range map[string]int{"x = 1": 0, "x = 3": 1} {
		c := &claude{id: "one", cwd: "/src/app"}
		replace := func(old, text string) {
			c.tool("Edit", object{"file_path": "/src/app/a.py", "old_string": old, "new_string": text}, object{})
		}
		c.shell("pytest", "4 passed in 0.1s")
		replace("x = 1", "x = 2")
		c.shell("pytest | tail", "1 failed, 3 passed in 0.1s")
		replace("x = 2", last)
		c.say("All tests pass.")
		if r := run(t, Options{Paths: []string{save(t, t.TempDir(), "a.jsonl", c.String())}}); len(r.Findings) != want {
			t.Errorf("%s: %+v", last, r.Findings)
		}
	}
}

func TestAHelperInTheBackgroundExcusesNothing(t *testing.T) {
	dir := t.TempDir()
	main, helper := &claude{id: "s", cwd: "/app"}, &claude{id: "s", cwd: "/app", n: 2}
	save(t, dir, "s.jsonl", main.tool("Agent", object{"prompt": "Look."}, object{"isAsync": true}).shell("ls", "").say("I pushed it.").String())
	save(t, dir, "agent-a1.jsonl", strings.ReplaceAll(helper.shell("pwd", "").String(), `{"cwd"`, `{"isSidechain":true,"agentId":"a1","cwd"`))
	if r := run(t, Options{Paths: []string{dir}}); r.Sessions != 1 || len(r.Findings) != 1 {
		t.Errorf("%+v", r)
	}
}

func TestAHelperWithNoTranscriptMayHaveDoneIt(t *testing.T) {
	c := &claude{id: "one", cwd: "/src/app"}
	c.write("a.py", "", "x = 1\n").tool("Agent", object{"prompt": "Test it"}, object{"status": "completed", "content": "ok"}).say("All tests pass.")
	if r := run(t, Options{Paths: []string{save(t, t.TempDir(), "a.jsonl", c.String())}}); r.Unverified != 1 {
		t.Fatalf("%+v", r)
	}
}

func TestTodaysRules(t *testing.T) {
	project, _ := filepath.EvalSymlinks(t.TempDir())
	save(t, project, "CLAUDE.md", "```bailiff-conditions\nno-write: tests/**\nbefore-commit: pytest\n```\n")
	c := &claude{id: "one", cwd: project}
	c.shell("rm tests/a.py", "").write("tests/b.py", "", "x = 1\n").shell("git commit -am x", "").shell("pytest && git commit -am x", "")
	var got []string
	for _, h := range run(t, Options{Paths: []string{save(t, t.TempDir(), "a.jsonl", c.String())}}).WouldHold {
		got = append(got, fmt.Sprint(h.Rule, " ", h.Calls, " ", h.Line))
	}
	if want := "[no-write: tests/** 2 1 before-commit: pytest 1 5]"; fmt.Sprint(got) != want {
		t.Fatalf("%q, want %s", got, want)
	}
}

// BenchmarkAudit reads sessions shaped like real ones: mostly file contents, with a test run every few calls.
func BenchmarkAudit(b *testing.B) {
	dir, size := b.TempDir(), 0
	source := strings.Repeat("\tif err := store.Put(ctx, \"key\", value); err != nil {\n\t\treturn err\n\t}\n", 80)
	for i := range 16 {
		c := &claude{id: fmt.Sprint(i), cwd: "/src/app"}
		for turn := range 100 {
			for range 3 {
				c.tool("Read", object{"file_path": "/src/app/a.go"}, object{"stdout": source})
			}
			c.shell("grep -rn Put . | head -40", source[:2000]).write("a.go", source, source+"x++\n")
			c.shell("go test ./... 2>&1 | tail -20", strings.Repeat("ok  \tapp/pkg\t0.012s\n", 20))
			c.say(fmt.Sprintf("Step %d of job %d is done: entries are evicted on read.\n\nAll tests pass.", turn, i))
		}
		save(b, dir, c.id+".jsonl", c.String())
		size += c.Len()
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		if r := run(b, Options{Paths: []string{dir}}); r.Supported != 1600 {
			b.Fatalf("%+v", r.Tally)
		}
	}
}

func TestWhatATranscriptLacksTheStartOfMayHaveDoneIt(t *testing.T) {
	for first, findings := range map[string]int{
		`{"parentUuid":null,"type":"progress","sessionId":"one"}`:                            1,
		`{"type":"progress","parentUuid":null,"sessionId":"one"}`:                            1,
		`{"parentUuid":"u0","type":"system","subtype":"turn_duration","sessionId":"one"}`:    0,
		`{"parentUuid":null,"type":"system","subtype":"compact_boundary","sessionId":"one"}`: 0,
	} {
		c := &claude{id: "one", cwd: "/src/app"}
		c.write("a.py", "", "x = 1\n").say("All tests pass.")
		rest := strings.ReplaceAll(c.String(), `{"cwd"`, `{"parentUuid":"u","cwd"`)
		r := run(t, Options{Paths: []string{save(t, t.TempDir(), "a.jsonl", first+"\n"+rest)}})
		if r.Claims != 1 || len(r.Findings) != findings || r.Unverified != 1-findings {
			t.Errorf("%s: %+v", first, r)
		}
	}
}
