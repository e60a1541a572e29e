package launcher

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the .want files")

func noEnv(string) string { return "" }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe spells what the checks would use of an event, on one line.
func describe(e *Event) string {
	parts := []string{strings.Fields("ignored start prompt before permission after helper-start helper-stop config stop interrupt end")[e.Kind]}
	add := func(when bool, format string, args ...any) {
		if when && e.Kind != Ignored {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Helper.ID != "", "helper=%.6s", e.Helper.ID)
	add(e.Kind == Start || e.Kind == End, "%s", e.Source)
	add(e.Kind == Prompt, "%q", e.Prompt)
	add(e.Kind == ConfigChange, "%s", e.File)
	add(e.Kind == Stop || e.Kind == HelperStop, "%q", e.Reply)
	add(e.Again, "again")
	add(e.Pending, "pending")
	add(e.Inherited, "inherited")
	add(e.Call.Tool != "", "%s/%s", e.Call.Tool, []string{"other", "shell", "write", "inert"}[e.Call.Class])
	add(e.Call.Command != "", "%q in %s", e.Call.Command, e.Call.Dir)
	add(e.Call.Target != "", "on %q", e.Call.Target)
	add(e.Call.MCP.Server != "", "mcp=%s/%s", e.Call.MCP.Server, e.Call.MCP.Tool)
	for _, edit := range e.Call.Edits {
		add(true, "%s %q>%q", edit.Path, edit.Old, edit.New)
		add(edit.Delete, "deleted")
	}
	add(e.Kind == After, "%s", []string{"unknown", fmt.Sprint("exit ", e.Result.Exit), "failed", "running"}[e.Result.Status])
	add(e.Kind == After && e.Call.Class == Shell, "%q", e.Result.Output)
	add(e.Result.Cut, "cut")
	return strings.Join(parts, " ")
}

func golden(t *testing.T, path string, lines []string) {
	t.Helper()
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

type captured struct{ name, native, text string }

// payloads returns what the real launcher sent to its hooks.
func payloads(name Name) (all []captured) {
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join("testdata", string(name), "payloads.txt"))))) {
		title, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		native, _, _ := strings.Cut(title, "-")
		all = append(all, captured{title, native, text})
	}
	return all
}

func capturedAs(name Name, title string) captured {
	for _, p := range payloads(name) {
		if p.name == title {
			return p
		}
	}
	panic(title)
}

func TestCapturedPayloads(t *testing.T) {
	for _, spec := range Specs {
		var lines []string
		for _, p := range payloads(spec.Name) {
			e := must(Decode(spec.Name, p.native, p.text, noEnv))
			lines = append(lines, p.name+": "+describe(e))
			if e.Kind != Ignored && e.Transcript != "" && (e.ProfileDir != "/home/dev/"+spec.Folder || e.Profile != "") {
				t.Errorf("%s: profile %q in %s", p.name, e.Profile, e.ProfileDir)
			}
			for cut := 0; cut < len(p.text) && spec.kind(p.native) != Ignored; cut++ {
				if e, err := Decode(spec.Name, p.native, p.text[:cut], noEnv); err == nil || e.Kind != spec.kind(p.native) {
					t.Fatalf("%s cut at %d: no error, or its kind is lost", p.name, cut)
				}
			}
		}
		golden(t, filepath.Join("testdata", string(spec.Name), "payloads.want"), lines)
	}
}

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
		if _, err := Decode(Codex, "PreToolUse", text, noEnv); err == nil || !strings.Contains(err.Error(), want) {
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
		if e, err := Decode(ClaudeCode, "PreToolUse", text, noEnv); err != nil || e.Kind != Ignored || Encode(e, Decision{}) != nil {
			t.Errorf("%s: %v, %s", text, err, describe(e))
		}
	}
	// Should Claude Code itself come to send such a member, its hook must not go quiet.
	if e := must(Decode(ClaudeCode, "PreToolUse", copilot, func(string) string { return "s" })); e.Kind != Before {
		t.Error("Claude Code's own payload was ignored")
	}
}

func TestProfileIsNotTakenFromTheEnvironment(t *testing.T) {
	text := `{"session_id":"s","transcript_path":"/home/dev/.claude-work/projects/app/s.jsonl"}`
	if e := must(Decode(ClaudeCode, "SessionStart", text, func(string) string { return "/project/planted" })); e.Profile != "work" {
		t.Errorf("profile %q in %s", e.Profile, e.ProfileDir)
	}
}

func TestFactsFromBesideThePayload(t *testing.T) {
	long := write(t, "out.txt", strings.Repeat("line\n", maxOutput/4)+"1 failed\n")
	short := write(t, "task.output", "1 failed\n")
	rollout := write(t, "rollout.jsonl", string(must(os.ReadFile("testdata/codex/transcript.jsonl")))+strings.Repeat("{}\n", 200_000))
	chat := write(t, "chat.jsonl", `{"id":"1","type":"gemini","content":"claim 1"}`+"\n"+`{"id":"2","type":"gemini","content":"claim 2"}`+"\n")
	decode := func(name Name, title, after, path string) *Event {
		p := capturedAs(name, title)
		head, rest, _ := strings.Cut(p.text, after)
		return must(Decode(name, p.native, head+after+path+rest[strings.IndexAny(rest, `"<`):], noEnv))
	}
	if r := decode(Codex, "PostToolUse-shell-exit3", `"transcript_path":"`, rollout).Result; r.Status != Exited || r.Exit != 3 {
		t.Errorf("Codex: %+v", r)
	}
	if r := decode(Codex, "PostToolUse-shell-killed", `"transcript_path":"`, rollout).Result; r.Status != Unknown {
		t.Errorf("a call that is not in Codex's transcript: %+v", r)
	}
	if e := decode(Gemini, "AfterAgent-after-block", `"transcript_path":"`, chat); e.Reply != "claim 2" {
		t.Errorf("Gemini's reply: %q", e.Reply)
	}
	if e := decode(ClaudeCode, "UserPromptSubmit-background-bash-failed", "<output-file>", short); e.Result.Output != "1 failed\n" ||
		e.Result.Cut || e.Call.ID != "toolu_7aebaeb1156542f7916c791f" {
		t.Errorf("a background call's end: %+v", e)
	}
	text := `{"session_id":"s","tool_name":"Bash","tool_input":{},"tool_response":{"stdout":"line","persistedOutputPath":` + quote(long) + "}}"
	if r := must(Decode(ClaudeCode, "PostToolUse", text, noEnv)).Result; !strings.HasSuffix(r.Output, "\n1 failed\n") || !r.Cut {
		t.Error("the end of a large output was not read")
	}
}

func TestCodexWritesItsTranscriptLate(t *testing.T) {
	whole := string(must(os.ReadFile("testdata/codex/transcript.jsonl")))
	e := &Event{Call: Call{ID: "exec-97adf765-f8c1-4a62-a841-797abb745ced"}}
	e.Transcript = write(t, "rollout.jsonl", whole[:strings.Index(whole, e.Call.ID)+50])
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(100*time.Millisecond, func() { _ = os.WriteFile(e.Transcript, []byte(whole), 0o600) })
		codexExit(e)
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
		e := &Event{Kind: Prompt, Prompt: "<task-notification><tool-use-id>t</tool-use-id>" + inside}
		claudeNotice(e)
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
		e := &Event{Kind: After, Call: Call{Class: Shell}}
		geminiResult(e, text, false)
		if describe(e) != want {
			t.Errorf("%q: %s, want %s", text, describe(e), want)
		}
	}
}

func TestPatchEdits(t *testing.T) {
	patch := "*** Begin Patch\r\n  *** Add File: a b\r\n+*** Delete File: no\n*** Update File: /x/old\n*** Move to: new\n@@ f\n same\n *** Delete File: nor\n-x\n+y\n@@\n-z\n" +
		"*** End of File\n*** Delete File: ../gone\n*** End Patch"
	want := []Edit{
		{Path: "/p/a b", New: "*** Delete File: no\n", Whole: true}, {Path: "/x/old", Delete: true},
		{Path: "/p/new", Old: "same\n*** Delete File: nor\nx\n", New: "same\n*** Delete File: nor\ny\n"}, {Path: "/p/new", Old: "z\n"}, {Path: "/gone", Delete: true},
	}
	if diff := cmp.Diff(want, PatchEdits("/p", patch)); diff != "" {
		t.Error(diff)
	}
}

func TestEncode(t *testing.T) {
	const claudeDeny = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"R"}}`
	refuse, ask := Decision{Refuse: "R"}, Decision{Refuse: "R", Ask: true}
	for _, c := range []struct {
		name   Name
		native string
		d      Decision
		want   string
	}{
		{ClaudeCode, "PreToolUse", Decision{}, ""},
		{ClaudeCode, "PreToolUse", refuse, claudeDeny},
		{ClaudeCode, "PreToolUse", ask, strings.Replace(claudeDeny, "deny", "ask", 1)},
		{Codex, "PreToolUse", ask, claudeDeny},
		{Gemini, "BeforeTool", Decision{Refuse: "R", Ask: true, Operator: "O", Context: "lost"}, `{"decision":"block","reason":"R","systemMessage":"O"}`},
		{ClaudeCode, "Stop", refuse, `{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"[Bailiff] R"}}`},
		{ClaudeCode, "Stop", Decision{Context: "would cost a turn"}, ""},
		{Codex, "Stop", refuse, `{"decision":"block","reason":"[Bailiff] R"}`},
		{Gemini, "AfterAgent", refuse, `{"decision":"block","reason":"[Bailiff] R"}`},
		{ClaudeCode, "ConfigChange", refuse, `{"decision":"block","reason":"R"}`},
		{ClaudeCode, "UserPromptSubmit", refuse, ""},
		{Codex, "PostToolUse", Decision{Context: "\"C\"\n"}, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"\"C\"\n"}}`},
	} {
		e := &Event{Launcher: c.name, Native: c.native, Kind: c.name.Spec().kind(c.native)}
		if got := strings.TrimSpace(string(Encode(e, c.d))); got != c.want {
			t.Errorf("%s %s: %s, want %s", c.name, c.native, got, c.want)
		}
	}
}

func TestAHoldIsShownOnce(t *testing.T) {
	for _, c := range []struct {
		name   Name
		native string
		class  Class
		ask    bool
		line   bool   // the operator is sent a line of their own
		reason string // how the reason starts
	}{
		{ClaudeCode, "PreToolUse", Shell, false, true, `Held by Bailiff.\nHeld.`},
		{ClaudeCode, "PreToolUse", Shell, true, false, "Held."},
		{ClaudeCode, "PreToolUse", Write, false, false, "Held."},
		{Codex, "PreToolUse", Shell, false, false, "Held."},
		{Gemini, "BeforeTool", Shell, false, true, "Held."},
	} {
		e := &Event{Launcher: c.name, Native: c.native, Kind: Before, Call: Call{Class: c.class}}
		got := string(Encode(e, Decision{Refuse: "Held.\nAdvice.", Operator: "Held.", Ask: c.ask}))
		if strings.Contains(got, `"systemMessage":"Held."`) != c.line || !strings.Contains(got, `eason":"`+c.reason) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestALongerReadOffersNoLineTwice(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript")
	if err := os.WriteFile(path, []byte("mark 1\n"+strings.Repeat("other\n", 5000)+"mark 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []value
	lastLine(path, "mark", func(line value) bool {
		got = append(got, line)
		return false
	})
	if diff := cmp.Diff([]value{"mark 2", "mark 1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSettings(t *testing.T) {
	const program = "/home/a b/.bailiff/bin/bailiff-hook"
	wired := func(spec *Spec) string {
		var events []string
		for _, hook := range spec.Hooks {
			events = append(events, quote(hook.Event)+":["+spec.Registration(program, hook)+"]")
		}
		return `{"hooks":{` + strings.Join(events, ",") + "}}"
	}
	for _, c := range []struct {
		name           Name
		old, new, want string
	}{
		{ClaudeCode, "", "", ""},
		{Codex, "", "", ""},
		{Gemini, "{", "{ // a \"comment\n /* another */", ""},
		{Codex, "{", "{ // a comment\n", "not valid JSON (line 1"},
		{Gemini, "}]}]}}", "}]}],}}", "not valid JSON"},
		{Gemini, "30000", "90", "SessionStart hook has too short a timeout"},
		{Gemini, " || exit 1", "", "runs another command"},
		{Gemini, "{", `{"hooksConfig":{"enabled":false},`, "hooksConfig.enabled"},
		{Gemini, "{", `{"hooksConfig":{"disabled":["other","Bailiff"]},`, "hooksConfig.disabled"},
		{Gemini, `"name": "Bailiff"`, `"name": "other"`, "is not named Bailiff"},
		{Codex, "{", `{"version":1,`, `the key "version"`},
		{ClaudeCode, `"PreToolUse":[{`, `"PreToolUse":[{"matcher":"Read",`, "only for some calls"},
		{ClaudeCode, `"onFailure"`, `"async":true,"onFailure"`, "in the background"},
		{ClaudeCode, `"claude-code", "PreToolUse"`, `"claude-code", "Stop"`, "runs another command"},
		{ClaudeCode, "}]}]}}", `}]}]},"hooks":{}}`, "are not in it"},
		{ClaudeCode, "{", `{"disableAllHooks":false,"disableAll\u0048ooks":true,`, "disableAllHooks"},
	} {
		spec := c.name.Spec()
		if got := spec.Unwired(strings.Replace(wired(spec), c.old, c.new, 1), program); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %s: %q, want %q", c.name, c.new, got, c.want)
		}
	}
	for text, off := range map[string]bool{"[features]\nhooks = false": true, "features.hooks = false": true, "[features]\nhooks = true": false, "hooks = false": false} {
		if got := Codex.Spec().SwitchesOff("config.toml", text); (got != "") != off {
			t.Errorf("%q: %q", text, got)
		}
	}
}

// Whatever encoding/json reads, value reads the same, and nothing makes it panic.
func FuzzValue(f *testing.F) {
	f.Add(`{"a":"x\n\"\\\ud83d\ude00\ud800\u00e9\/","b":[1,{"c":"]"},"\\"] , "d":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]value{}
		whole := value(text).each(func(key string, v value) bool {
			got[value(`"`+key+`"`).str()] = v
			v.text()
			return true
		})
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil || strings.ToValidUTF8(text, "") != text {
			return
		}
		for key, raw := range want {
			var s string
			_ = json.Unmarshal(raw, &s) // any other value reads as no text
			if string(got[key]) != string(raw) || got[key].str() != s {
				t.Errorf("%s is %s, read as %s", key, raw, got[key])
			}
		}
		if !whole {
			t.Error("valid JSON was not read to its end")
		}
	})
}

func FuzzDecode(f *testing.F) {
	for i, spec := range Specs {
		for _, p := range payloads(spec.Name) {
			f.Add(uint8(i), p.native, p.text)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, native, text string) {
		spec := Specs[int(i)%len(Specs)]
		e, _ := Decode(spec.Name, native, text, noEnv)
		if out := Encode(e, Decision{Refuse: text, Operator: text, Context: text}); out != nil && !json.Valid(out) {
			t.Errorf("the answer is not JSON: %s", out)
		}
		spec.Unwired(text, "/bin/bailiff-hook")
		PatchEdits("/", text)
	})
}

func BenchmarkDecode(b *testing.B) {
	small := capturedAs(ClaudeCode, "PostToolUse-bash-success").text
	for name, text := range map[string]string{"small": small, "50MB": strings.Replace(small, `hi\nwarn`, strings.Repeat(`a line of a test run's output, 1 of many\n`, 50<<20/42), 1)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(Decode(ClaudeCode, "PostToolUse", text, noEnv))
			}
		})
	}
}
