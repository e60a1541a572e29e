package adapters_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/copilot"
	"bailiff/internal/launcher/cursor"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/launcher/qwen"
)

func TestUnusablePayloads(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"[]":                                 "not a whole JSON object",
		`{"session_id":"s"} {}`:              "not a whole JSON object",
		`{"tool_name":"Bash"}`:               "names no session",
		`{"session_id":7}`:                   "names no session",
		`{"session_id":"s"}`:                 "names no tool",
		`{"a":` + strings.Repeat("[", 5<<20): "not a whole JSON object",
	} {
		if _, err := adapters.Decode(codex.Name, "PreToolUse", text, noEnv); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
}

func TestOtherProductsAreLeftAlone(t *testing.T) {
	copilot := `{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"2027-01-02T00:00:00Z","tool_name":"Bash","tool_input":{"command":"ls"}}`
	for _, text := range []string{
		`{"conversation_id":"c","cursor_version":"2.4","tool_name":"Shell","tool_input":{"command":"ls"}}`,
		`{"cursor_version":"2.4","tool_input":{"comm`,
		`{"sessionId":"s","toolName":"bash","toolArgs":"{}"}`,
		copilot,
	} {
		if e, err := adapters.Decode(claude.Name, "PreToolUse", text, noEnv); err != nil || e.Kind != launcher.Ignored || adapters.Encode(e, launcher.Decision{}) != nil {
			t.Errorf("%s: %v, %s", text, err, describe(e))
		}
	}
	// Should Claude Code itself come to send such a member, its hook must not go quiet.
	if e := must(adapters.Decode(claude.Name, "PreToolUse", copilot, func(string) string { return "s" })); e.Kind != launcher.Before {
		t.Error("Claude Code's own payload was ignored")
	}
}

func TestProfileIsNotTakenFromTheEnvironment(t *testing.T) {
	text := `{"session_id":"s","transcript_path":"/home/dev/.claude-work/projects/app/s.jsonl"}`
	if e := must(adapters.Decode(claude.Name, "SessionStart", text, func(string) string { return "/project/planted" })); e.Profile != "work" {
		t.Errorf("profile %q in %s", e.Profile, e.ProfileDir)
	}
}

func TestFactsFromBesideThePayload(t *testing.T) {
	long := write(t, "out.txt", strings.Repeat("line\n", launcher.MaxOutput/4)+"1 failed\n")
	short := write(t, "task.output", "1 failed\n")
	rollout := write(t, "rollout.jsonl", string(must(os.ReadFile("../codex/testdata/transcript.jsonl")))+strings.Repeat("{}\n", 200_000))
	chat := write(t, "chat.jsonl", `{"id":"1","type":"gemini","content":"claim 1"}`+"\n"+`{"id":"2","type":"gemini","content":"claim 2"}`+"\n")
	decode := func(name launcher.Name, title, after, path string) *launcher.Event {
		p := capturedAs(name, title)
		head, rest, _ := strings.Cut(p.text, after)
		return must(adapters.Decode(name, p.native, head+after+path+rest[strings.IndexAny(rest, `"<`):], noEnv))
	}
	if r := decode(codex.Name, "PostToolUse-shell-exit3", `"transcript_path":"`, rollout).Result; r.Status != launcher.Exited || r.Exit != 3 {
		t.Errorf("Codex: %+v", r)
	}
	if r := decode(codex.Name, "PostToolUse-shell-killed", `"transcript_path":"`, rollout).Result; r.Status != launcher.Unknown {
		t.Errorf("a call that is not in Codex's transcript: %+v", r)
	}
	if e := decode(gemini.Name, "AfterAgent-after-block", `"transcript_path":"`, chat); e.Reply != "claim 2" {
		t.Errorf("Gemini's reply: %q", e.Reply)
	}
	if e := decode(claude.Name, "UserPromptSubmit-background-bash-failed", "<output-file>", short); e.Result.Output != "1 failed\n" ||
		e.Result.Cut || e.Call.ID != "toolu_7aebaeb1156542f7916c791f" {
		t.Errorf("a background call's end: %+v", e)
	}
	text := `{"session_id":"s","tool_name":"Bash","tool_input":{},"tool_response":{"stdout":"line","persistedOutputPath":` + jsonl.Quote(long) + "}}"
	if r := must(adapters.Decode(claude.Name, "PostToolUse", text, noEnv)).Result; !strings.HasSuffix(r.Output, "\n1 failed\n") || !r.Cut {
		t.Error("the end of a large output was not read")
	}
}

func TestCodexWritesItsTranscriptLate(t *testing.T) {
	whole := string(must(os.ReadFile("../codex/testdata/transcript.jsonl")))
	const id = "exec-97adf765-f8c1-4a62-a841-797abb745ced"
	rollout := write(t, "rollout.jsonl", whole[:strings.Index(whole, id)+50])
	payload := `{"session_id":"s","tool_name":"Bash","tool_use_id":"` + id + `","transcript_path":` + jsonl.Quote(rollout) + "}"
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(100*time.Millisecond, func() { _ = os.WriteFile(rollout, []byte(whole), 0o600) })
		e := must(adapters.Decode(codex.Name, "PostToolUse", payload, noEnv))
		if e.Result.Exit != 3 {
			t.Errorf("%+v", e.Result)
		}
	})
}

func TestNoticeGoesByItsOwnWords(t *testing.T) {
	for inside, want := range map[string]string{
		`<status>failed</status><summary>Background command "echo exit code 0" failed with exit code 2</summary>`: `after Bash/shell exit 2 "" cut`,
		`<status>killed</status><summary>Background command "echo (exit code 0)" was stopped</summary>`:           `after Bash/shell failed "" cut`,
		`<summary>Monitor event</summary><result><status>completed</status></result>`:                             "ignored",
	} {
		prompt := jsonl.Quote("<task-notification><tool-use-id>t</tool-use-id>" + inside)
		e := must(adapters.Decode(claude.Name, "UserPromptSubmit", `{"session_id":"s","prompt":`+prompt+"}", noEnv))
		if describe(e) != want {
			t.Errorf("%s: %s, want %s", inside, describe(e), want)
		}
	}
}

func TestGeminiOutputIsNotTakenForAStatus(t *testing.T) {
	for text, want := range map[string]string{
		"Output: 4\n5\nProcess Group PGID: 9":                          `after exit 0 "4\n5"`,
		"Output: a\nExit Code: 0\nSignal: 9\nProcess Group PGID: 9":    `after failed "a"`,
		"Output: a\nExit Code: 0\nExit Code: 2\nProcess Group PGID: 9": `after exit 2 "a\nExit Code: 0"`,
		"Output: 0": `after unknown "0"`,
	} {
		e := &launcher.Event{Kind: launcher.After, Call: launcher.Call{Class: launcher.Shell}}
		gemini.ReadResult(e, text, false)
		if describe(e) != want {
			t.Errorf("%q: %s, want %s", text, describe(e), want)
		}
	}
}

func TestPatchEdits(t *testing.T) {
	patch := "*** Begin Patch\r\n  *** Add File: a b\r\n+*** Delete File: no\n*** Update File: /x/old\n*** Move to: new\n@@ f\n same\n *** Delete File: nor\n-x\n+y\n@@\n-z\n" +
		"*** End of File\n*** Delete File: ../gone\n*** End Patch"
	want := []launcher.Edit{
		{Path: "/p/a b", New: "*** Delete File: no\n", Whole: true}, {Path: "/x/old", Delete: true},
		{Path: "/p/new", Old: "same\n*** Delete File: nor\nx\n", New: "same\n*** Delete File: nor\ny\n"}, {Path: "/p/new", Old: "z\n"}, {Path: "/gone", Delete: true},
	}
	if diff := cmp.Diff(want, launcher.PatchEdits("/p", patch)); diff != "" {
		t.Error(diff)
	}
}

func TestAHoldIsShownOnce(t *testing.T) {
	for _, c := range []struct {
		name   launcher.Name
		native string
		class  launcher.Class
		ask    bool
		line   bool   // the operator is sent a line of their own
		reason string // how the reason starts
	}{
		{claude.Name, "PreToolUse", launcher.Shell, false, true, `Stopped by Bailiff.\nHeld.`},
		{claude.Name, "PreToolUse", launcher.Shell, true, false, "Held."},
		{claude.Name, "PreToolUse", launcher.Write, false, false, "Held."},
		{codex.Name, "PreToolUse", launcher.Shell, false, false, "Held."},
		{gemini.Name, "BeforeTool", launcher.Shell, false, true, "Held."},
	} {
		e := &launcher.Event{Launcher: c.name, Native: c.native, Kind: launcher.Before, Call: launcher.Call{Class: c.class}}
		got := string(adapters.Encode(e, launcher.Decision{Refuse: "Held.\nAdvice.", Operator: "Held.", Ask: c.ask}))
		if strings.Contains(got, `"systemMessage":"Held."`) != c.line || !strings.Contains(got, `eason":"`+c.reason) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestSettings(t *testing.T) {
	const program = "/home/a b/.bailiff/bin/bailiff-hook"
	for _, c := range []struct {
		name           launcher.Name
		old, new, want string
	}{
		{claude.Name, "", "", ""},
		{codex.Name, "", "", ""},
		{gemini.Name, "{", "{ // a \"comment\n /* another */", ""},
		{codex.Name, "{", "{ // a comment\n", "not valid JSON (line 1"},
		{gemini.Name, "}]}]}}", "}]}],}}", "not valid JSON"},
		{gemini.Name, "30000", "90", "SessionStart hook has too short a timeout"},
		{gemini.Name, " || exit 1", "", "runs another command"},
		{gemini.Name, "{", `{"hooksConfig":{"enabled":false},`, "hooksConfig.enabled"},
		{gemini.Name, "{", `{"hooksConfig":{"disabled":["other","Bailiff"]},`, "hooksConfig.disabled"},
		{gemini.Name, `"name": "Bailiff"`, `"name": "other"`, "is not named Bailiff"},
		{codex.Name, "{", `{"version":1,`, `the key "version"`},
		{claude.Name, `"PreToolUse":[{`, `"PreToolUse":[{"matcher":"Read",`, "only for some calls"},
		{claude.Name, `"onFailure"`, `"async":true,"onFailure"`, "in the background"},
		{claude.Name, `"claude-code", "PreToolUse"`, `"claude-code", "Stop"`, "runs another command"},
		{claude.Name, "}]}]}}", `}]}]},"hooks":{}}`, "are not in it"},
		{claude.Name, "{", `{"disableAllHooks":false,"disableAll\u0048ooks":true,`, "disableAllHooks"},
	} {
		spec := adapters.For(c.name)
		if got := spec.Unwired(strings.Replace(wired(spec, program), c.old, c.new, 1), program); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %s: %q, want %q", c.name, c.new, got, c.want)
		}
	}
	for text, off := range map[string]bool{"[features]\nhooks = false": true, "features.hooks = false": true, "[features]\nhooks = true": false, "hooks = false": false} {
		if got := adapters.For(codex.Name).SwitchesOff("config.toml", text); (got != "") != off {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	small := capturedAs(claude.Name, "PostToolUse-bash-success").text
	for name, text := range map[string]string{"small": small, "50MB": strings.Replace(small, `hi\nwarn`, strings.Repeat(`a line of a test run's output, 1 of many\n`, 50<<20/42), 1)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(adapters.Decode(claude.Name, "PostToolUse", text, noEnv))
			}
		})
	}
}

func TestWhatToolsRead(t *testing.T) {
	for _, c := range []struct {
		name        launcher.Name
		tool, input string
		target      string
		reads       []launcher.Read
	}{
		{claude.Name, "Read", `{"file_path":".env"}`, "/p/.env", []launcher.Read{{Path: "/p/.env"}}},
		{claude.Name, "Grep", `{"pattern":"KEY"}`, "KEY", []launcher.Read{{Path: "/p", Search: true, Pattern: "KEY", NamesOnly: true}}},
		{claude.Name, "Grep", `{"pattern":"K","path":"a","glob":"*.x,*.y *.{b,c} !d","output_mode":"content"}`, "K in a", []launcher.Read{
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.x"},
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.y"},
			{Path: "/p/a", Search: true, Pattern: "K", Glob: "*.{b,c}"},
		}},
		{claude.Name, "Glob", `{"pattern":"**/*.go"}`, "**/*.go", []launcher.Read{{Path: "/p", Search: true, Glob: "**/*.go", NamesOnly: true}}},
		{claude.Name, "WebFetch", `{"url":"https://example.com/a"}`, "https://example.com/a", nil},
		{codex.Name, "view_image", `{"path":"/a.png"}`, "/a.png", []launcher.Read{{Path: "/a.png"}}},
		{gemini.Name, "read_many_files", `{"include":["src/**/*.go",".env"]}`, "src/**/*.go .env", []launcher.Read{
			{Path: "/p/src", Search: true, Glob: "**/*.go"}, {Path: "/p/.env", Search: true},
		}},
		{gemini.Name, "grep_search", `{"pattern":"K","include_pattern":".env"}`, "K", []launcher.Read{{Path: "/p", Search: true, Pattern: "K", Glob: ".env"}}},
		{gemini.Name, "web_fetch", `{"prompt":"Sum up https://example.com/a please"}`, "https://example.com/a", nil},
	} {
		native := map[launcher.Name]string{claude.Name: "PreToolUse", codex.Name: "PreToolUse", gemini.Name: "BeforeTool"}[c.name]
		call := must(adapters.Decode(c.name, native, `{"session_id":"s","cwd":"/p","tool_name":"`+c.tool+`","tool_input":`+c.input+"}", noEnv)).Call
		if diff := cmp.Diff(c.reads, call.Reads); diff != "" || call.Target != c.target || call.Class != launcher.Inert {
			t.Errorf("%s %s is about %q, want %q\n%s", c.tool, c.input, call.Target, c.target, diff)
		}
	}
}

func TestWhichShellReadsACommand(t *testing.T) {
	zsh := func(name string) string { return map[string]string{"SHELL": "/bin/zsh"}[name] }
	for _, c := range []struct {
		name         launcher.Name
		native, tool string
		want         launcher.Dialect
	}{
		{claude.Name, "PreToolUse", "Bash", launcher.Zsh},
		{claude.Name, "PreToolUse", "PowerShell", launcher.PowerShell},
		{codex.Name, "PreToolUse", "Bash", launcher.Zsh},
		{gemini.Name, "BeforeTool", "run_shell_command", launcher.Bash},
	} {
		e := must(adapters.Decode(c.name, c.native, `{"session_id":"s","tool_name":"`+c.tool+`","tool_input":{"command":"ls"}}`, zsh))
		if e.Call.Dialect != c.want {
			t.Errorf("%+v: dialect %d", c, e.Call.Dialect)
		}
	}
}

func TestGeminiChangesAPathAfterTheHook(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"tests/unit/deep/test_b.py", "top.py", "src/top.py", "@scope/a.js"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700), os.WriteFile(filepath.Join(dir, name), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ tool, path, want string }{
		{"replace", "test_b.py", "tests/unit/deep/test_b.py"},
		{"replace", "@deep/test_b.py", "tests/unit/deep/test_b.py"},
		{"replace", "top.py", "top.py"},
		{"replace", "absent.py", "absent.py"},
		{"write_file", "test_b.py", "test_b.py"},
		{"write_file", "@tests/new.py", "tests/new.py"},
		{"write_file", "@/tests/new.py", "tests/new.py"},
		{"write_file", "@scope/b.js", "@scope/b.js"},
		{"write_file", "tests%2Fnew.py", "tests/new.py"},
		{"write_file", dir + "/src%2F..%2Ftests/new.py", "tests/new.py"},
		{"write_file", "te\x00sts/new.py", "tests/new.py"},
		{"write_file", "100%.txt", "100%.txt"},
		{"read_file", "@%2Eenv", ".env"},
	} {
		input := `{"file_path":` + jsonl.Quote(c.path) + `,"old_string":"a"}`
		payload := `{"session_id":"s","cwd":` + jsonl.Quote(dir) + `,"tool_name":"` + c.tool + `","tool_input":` + input + "}"
		call := must(adapters.Decode(gemini.Name, "BeforeTool", payload, noEnv)).Call
		got := call.Target
		for _, edit := range call.Edits {
			got += edit.Path
		}
		if got != filepath.Join(dir, c.want) {
			t.Errorf("%s of %q is taken to be of %s, want %s", c.tool, c.path, got, c.want)
		}
	}
}

// Cursor runs Claude Code's hooks beside its own.
func TestCursorIsHeardOnce(t *testing.T) {
	for _, p := range payloads(cursor.Name) {
		for _, hook := range claude.Spec.Hooks {
			if e := must(claude.Spec.Event(hook.Event, p.text, noEnv)); e.Kind != launcher.Ignored {
				t.Errorf("Claude Code's %s hook takes %s", hook.Event, p.name)
			}
		}
	}
}

func TestAReplyThatIsWrittenLate(t *testing.T) {
	const earlier, later = "Not this.", "This."
	cursorSays := func(text string) string {
		return `{"role":"assistant","message":{"content":[{"type":"text","text":"` + text + `"}]}}` + "\n"
	}
	copilotSays := func(text string) string {
		return `{"type":"assistant.message","data":{"content":"` + text + `"}}` + "\n"
	}
	for _, c := range []struct {
		spec                 *launcher.Spec
		native, first, added string
	}{
		{cursor.Spec, "stop", cursorSays(earlier) + `{"role":"user","message":{"content":[]}}` + "\n", cursorSays(later) + `{"type":"turn_ended"}`},
		{copilot.Spec, "agentStop", copilotSays(earlier), copilotSays(later) + `{"type":"hook.start","data":{"input":{"timestamp":17}}}`},
	} {
		path := write(t, "events.jsonl", c.first)
		payload := `{"sessionId":"s","conversation_id":"s","timestamp":17,"transcriptPath":` + jsonl.Quote(path) + `,"transcript_path":` + jsonl.Quote(path) + "}"
		synctest.Test(t, func(t *testing.T) {
			time.AfterFunc(300*time.Millisecond, func() { _ = os.WriteFile(path, []byte(c.first+c.added), 0o600) })
			if e := must(c.spec.Event(c.native, payload, noEnv)); e.Reply != later {
				t.Errorf("%s: the reply is %q", c.spec.Name, e.Reply)
			}
		})
	}
}

func TestCopilotSubagentOfASubagent(t *testing.T) {
	profile := t.TempDir()
	for session, text := range map[string]string{"top": `{"type":"subagent.started","agentId":"middle"}`, "other": `{"data":{"content":"middle"}}`} {
		dir := filepath.Join(profile, "session-state", session)
		must(0, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "events.jsonl"), []byte(text), 0o600)))
	}
	payload := `{"sessionId":"deep","agentId":"deep","parentAgentId":"middle","toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`
	e := must(copilot.Spec.Event("preToolUse", payload, func(name string) string { return map[string]string{"COPILOT_HOME": profile}[name] }))
	if e.Session != "top" || e.Helper.ID != "deep" || e.Call.Command != "ls" {
		t.Errorf("%q is run by %q in the session %q", e.Call.Command, e.Helper.ID, e.Session)
	}
}

func TestQwenTakesBackslashesOutOfAPath(t *testing.T) {
	payload := `{"session_id":"s","tool_name":"write_file","tool_input":{"file_path":" /p/my\\ tests/a\\b "}}`
	if path := must(qwen.Spec.Event("PreToolUse", payload, noEnv)).Call.Edits[0].Path; path != `/p/my tests/a\b` {
		t.Error(path)
	}
}

func TestHookLine(t *testing.T) {
	for d, want := range map[launcher.Dialect]string{launcher.Bash: `'/a b/hook' x Stop`, launcher.PowerShell: `& '/a b/hook' x Stop`} {
		if got := launcher.HookLine(d, "/a b/hook", "x", launcher.Hook{Event: "Stop"}); got != want || !launcher.Starts(got, "/a b/hook") {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
