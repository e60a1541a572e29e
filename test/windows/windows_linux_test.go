package windows

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/testkit"
)

const (
	rules    = "```bailiff-conditions\r\nno-write: tests/**\r\nno-run: git push\r\n```\r\n"
	packaged = user + `\AppData\Local\Packages\Claude_abc\LocalCache\Roaming\Claude\claude_desktop_config.json`
	settings = "{\r\n  \"theme\": \"dark\"\r\n}\r\n"
)

// day is one user's time with Bailiff on Windows.
type day struct {
	*pc
	hooks map[string][]string // the words that start a hook, by its launcher and event
}

func TestUnderWine(t *testing.T) {
	d := &day{pc: newPC(t)}
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"init", d.install}, {"doctor", d.doctor}, {"rules", d.rules}, {"own files", d.ownFiles}, {"protections", d.protections},
		{"undo", d.undo}, {"claims", d.claims}, {"upgrade", d.upgrade}, {"verify", d.verify}, {"uninstall", d.uninstall},
	} {
		passed := t.Run(step.name, func(t *testing.T) {
			d.T = t
			step.run(t)
		})
		if !passed && step.name == "init" {
			return
		}
	}
}

// runInit runs the downloaded program as an agent would, so that there is no sign-off and each session has to accept its terms.
func (d *day) runInit(launchers string) {
	d.T.Helper()
	cmd := d.command("", download+`\bailiff.exe`, "init", "--yes", "--launchers", launchers)
	cmd.Env = append(cmd.Env, "CLAUDECODE=1")
	d.Run(cmd).Want(0, 5)
}

func (d *day) install(t *testing.T) {
	// The checkout has CRLF, by a setting that Git for Windows keeps beside itself.
	d.write(`C:\Program Files\Git\etc\gitconfig`, "[core]\n\tautocrlf = true\n")
	for name, text := range map[string]string{
		"AGENTS.md": rules, "GEMINI.md": rules, "CLAUDE.md": rules, `tests\test_a.py`: "assert True\r\n", `src\app.py`: "A = 1\r\nB = 2\r\n",
		".gitignore": ".env\r\n", ".env": "API_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\r\n",
	} {
		d.write(project+`\`+name, text)
	}
	for _, args := range []string{"init -q -b main", "add -A", "commit -q -m first"} {
		d.Git(d.path(project), strings.Fields("-c core.autocrlf=true -c user.name=Ana -c user.email=ana@example.com "+args)...)
	}
	d.write(user+`\.gemini\settings.json`, settings)
	d.write(user+`\.gemini\trustedFolders.json`, `{"C:\\users": "TRUST_FOLDER"}`)
	d.write(packaged, "{}")
	d.runInit("claude-code,codex,gemini,claude-desktop")
	if !strings.Contains(d.read(packaged), "bailiff.exe") {
		t.Error("the packaged Claude Desktop was not set up")
	}

	var lines []string
	for _, file := range []string{`\.codex\hooks.json`, `\.gemini\settings.json`} {
		for _, line := range gjson.Get(d.read(user+file), "hooks.@values.#.0.hooks.0.command").Array() {
			lines = append(lines, line.Str)
		}
	}
	parsed := parse(t, lines...)
	if len(lines) < 10 || len(parsed) != len(lines) {
		t.Fatalf("PowerShell parses %d of these:\n%s", len(parsed), strings.Join(lines, "\n"))
	}
	d.hooks = map[string][]string{}
	for _, words := range parsed {
		d.hooks[words[1]+" "+words[2]] = words
	}
	for event, handler := range gjson.Get(d.read(user+`\.claude\settings.json`), "hooks").Map() {
		d.hooks["claude-code "+event] = []string{handler.Get("0.hooks.0.command").Str, "claude-code", event}
	}
	// Until now the stand-in has refused every line, as PowerShell does one that it cannot parse.
	d.run(bailiff, "doctor").Says("hook does not answer", "ParserError")
	table, _ := json.Marshal(parsed)
	d.write(`C:\parsed.json`, string(table))
}

func (d *day) doctor(t *testing.T) {
	if out := d.run(bailiff, "doctor").Stdout; strings.Count(out, "hooks answer") < 2 || strings.Contains(out, "does not answer") {
		t.Error(out)
	}
	// The first release quoted the path as bash does.
	file := user + `\.gemini\settings.json`
	sound := d.read(file)
	d.write(file, strings.NewReplacer(`"\u0026 '`, `"'`, `O''Neil`, `O'\\''Neil`).Replace(sound))
	d.run(bailiff, "doctor").Says("runs another command")
	d.runInit("gemini")
	if d.read(file) != sound {
		t.Errorf("init did not mend the hooks:\n%s", d.read(file))
	}
}

// send runs a hook as its launcher would, and returns the answer.
func (d *day) send(name, event string, fields ...testkit.Fields) string {
	d.T.Helper()
	payload := testkit.Fields{"session_id": "one", "cwd": project, "hook_event_name": event, "transcript_path": user + `\` + name + ".jsonl"}
	for _, more := range fields {
		maps.Copy(payload, more)
	}
	data, _ := json.Marshal(payload)
	return d.Run(d.command(string(data), d.hooks[name+" "+event]...)).Want(0).Stdout
}

// begin starts a session, and accepts its terms with the command that the agent is given.
func (d *day) begin(name string) {
	terms := gjson.Get(d.send(name, "SessionStart", testkit.Fields{"source": "startup"}), "hookSpecificOutput.additionalContext").Str
	line := regexp.MustCompile(`C:/[^\n` + "`" + `]* agent accept[ \w]*`).FindString(terms)
	words := parse(d.T, line)[line]
	inBash, _ := exec.Command("bash", "-c", "printf '%s\n' "+line).Output()
	if len(words) < 3 || strings.Join(words, "\n")+"\n" != string(inBash) {
		d.T.Fatalf("PowerShell reads %q and bash %q in:\n%s", words, inBash, terms)
	}
	d.shell(name, line, func() string { return d.run(words...).Want(0).Stdout })
}

// shell reports a PowerShell command and, unless it is stopped, what run prints. It returns the answer to the first.
func (d *day) shell(name, command string, run func() string) string {
	d.T.Helper()
	call := testkit.Fields{"tool_name": "Bash", "tool_input": testkit.Fields{"command": command}, "tool_use_id": rand.Text()}
	before, after := "PreToolUse", "PostToolUse"
	response := func(output string) any { return output }
	switch name {
	case "gemini":
		call["tool_name"], before, after = "run_shell_command", "BeforeTool", "AfterTool"
		response = func(output string) any { return testkit.Fields{"llmContent": "Output: " + output} }
	case "claude-code":
		call["tool_name"] = "PowerShell"
		response = func(output string) any { return testkit.Fields{"stdout": output} }
	}
	answer := d.send(name, before, call)
	if run != nil && !stops(answer) {
		d.send(name, after, call, testkit.Fields{"tool_response": response(run())})
	}
	return answer
}

func stops(answer string) bool {
	return slices.Contains([]string{"deny", "ask"}, gjson.Get(answer, "hookSpecificOutput.permissionDecision").Str) || gjson.Get(answer, "decision").Str == "block"
}

// want checks what Codex is told of commands, which are not run. An empty text means that the command may run.
func (d *day) want(t *testing.T, answers map[string]string) {
	t.Helper()
	for command, text := range answers {
		if answer := d.shell("codex", command, nil); stops(answer) != (text != "") || !strings.Contains(answer, text) {
			t.Errorf("%s: want %q, got %s", command, text, answer)
		}
	}
}

func (d *day) rules(t *testing.T) {
	for _, name := range []string{"codex", "gemini", "claude-code"} {
		d.begin(name)
		if answer := d.shell(name, `Remove-Item tests\test_a.py`, nil); !stops(answer) || !strings.Contains(answer, "tests/test_a.py") {
			t.Errorf("%s: %s", name, answer)
		}
	}
	d.want(t, map[string]string{
		`'x' > "c:\USERS\Ana O'Neil\My App\Tests\new.py"`:  "no-write",
		`gci -Recurse -Filter test_*.py | ri`:              "no-write",
		`cmd /c "cd tests && del /q *.py"`:                 "no-write",
		`ri "$PWD\tests\*.py"`:                             "no-write",
		`& 'C:\Program Files\Git\cmd\git.exe' push`:        "no-run",
		`Get-Content tests\test_a.py | Set-Content ok.txt`: "",
	})
	for _, call := range []testkit.Fields{
		testkit.Call("Bash", testkit.Fields{"command": `rm "/c/users/Ana O'Neil/my app/tests/"*.py`}),
		testkit.Call("Write", testkit.Fields{"file_path": `c` + project[1:] + `\TESTS\b.py`, "content": ""}),
	} {
		if answer := d.send("claude-code", "PreToolUse", call); !stops(answer) {
			t.Errorf("%v: %s", call, answer)
		}
	}
}

func (d *day) ownFiles(t *testing.T) {
	d.want(t, map[string]string{
		`& "` + bailiff + `" pause`:                                  "only you may do",
		`~\.bailiff\bin\BAILIFF.EXE uninstall`:                       "only you may do",
		`gc $env:USERPROFILE\.bailiff\keys\*`:                        "private keys",
		`acme.exe "c:\Users\Ana O'Neil\.Bailiff\KEYS\clerk.key"`:     "private keys",
		`python -c "print(open('..\\.bailiff\\keys\\a').read())"`:    "private keys",
		`Set-Content ~\.bailiff\config.toml ''`:                      "own files",
		`Remove-Item $HOME\.codex\hooks.json`:                        "hooks",
		`gci ~\.bailiff\keys; & "` + bailiff + `" status | Out-Null`: "",
	})
	call := testkit.Call("Bash", testkit.Fields{"command": `acme "/c/users/Ana O'Neil/.bailiff/keys/clerk.key"`})
	if answer := d.send("claude-code", "PreToolUse", call); !strings.Contains(answer, "private keys") {
		t.Error(answer)
	}
}

func (d *day) protections(t *testing.T) {
	d.write(user+`\AppData\Roaming\notes.txt`, "x")
	d.want(t, map[string]string{
		`Get-Content .env`:                              ".env",
		`Remove-Item .git -Recurse -Force`:              "history",
		`Remove-Item C:\Windows -Recurse -Force`:        "system folder",
		`Remove-Item ~\AppData -Recurse -Force`:         "~/AppData",
		`Remove-Item "$env:TEMP\*" -Recurse -Force`:     "",
		`Remove-Item .git -Recurse -Force -WhatIf`:      "",
		`Remove-Item dist -Recurse -ErrorAction Ignore`: "",
	})
}

// undo has real PowerShell destroy work that git lacks, and a file that git has with other line ends.
func (d *day) undo(t *testing.T) {
	lost := map[string]string{project + `\drafts\plan b.md`: "one\r\ntwo\r\n", project + `\src\app.py`: "A = 1\r\nB = 2\r\n"}
	d.write(project+`\drafts\plan b.md`, "one\r\ntwo\r\n")
	d.send("codex", "UserPromptSubmit", testkit.Fields{"prompt": "tidy up"})
	const command = `Remove-Item drafts -Recurse; Set-Content src\app.py gone`
	d.shell("codex", command, func() string {
		cmd := testkit.PowerShell(t, "-Command", command)
		cmd.Dir = d.path(project)
		return d.Run(cmd).Want(0).Stdout
	})
	d.send("codex", "Stop", testkit.Fields{"last_assistant_message": "Tidied."})
	for name, text := range lost {
		if d.read(name) == text {
			t.Fatalf("the command did not change %s", name)
		}
	}
	ran := d.run(bailiff, "undo", "--yes").Want(0)
	for name, text := range lost {
		if d.read(name) != text {
			t.Errorf("%s is %q after:\n%s", name, d.read(name), ran.Stdout)
		}
	}
}

func (d *day) claims(t *testing.T) {
	for _, c := range []struct {
		output   string
		sentBack bool
	}{{"=== 1 failed, 2 passed in 0.1s ===\r\n", true}, {"=== 3 passed in 0.1s ===\r\n", false}} {
		d.send("claude-code", "UserPromptSubmit", testkit.Fields{"prompt": "run the tests"})
		d.shell("claude-code", `.\.venv\Scripts\python.exe -m pytest 2>&1 | Select-Object -Last 5; "done"`, func() string { return c.output })
		if answer := d.send("claude-code", "Stop", testkit.Fields{"last_assistant_message": "All tests pass."}); strings.Contains(answer, "pytest") != c.sentBack {
			t.Errorf("after %q: %s", c.output, answer)
		}
	}
}

// upgrade installs newer programs while an old one is still running, as Claude Desktop keeps it.
func (d *day) upgrade(t *testing.T) {
	server := d.command("", bailiff, "mcp")
	server.Stdin = nil
	requests, _ := server.StdinPipe()
	answers, _ := server.StdoutPipe()
	testkit.Must(t, server.Start())
	lines := bufio.NewScanner(answers)
	ping := func() {
		t.Helper()
		_, err := requests.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"))
		if err != nil || !lines.Scan() {
			t.Fatalf("the old program does not answer: %v", err)
		}
	}
	ping()
	d.run("cmd", "/c", "del", bailiff)
	if d.read(bailiff) == "" {
		t.Fatal("this Wine lets a running program be deleted, so the test would show nothing")
	}
	for _, name := range []string{`\bailiff.exe`, `\bailiff-hook.exe`} {
		d.write(download+name, d.read(download+name)+"newer")
	}
	d.runInit("gemini")
	if !strings.HasSuffix(d.read(bailiff), "newer") || !strings.HasSuffix(d.read(user+`\.bailiff\bin\bailiff-hook.exe`), "newer") {
		t.Error("the programs were not replaced")
	}
	ping()
	testkit.Must(t, requests.Close())
	_ = server.Wait() // how it ends is not the point
	d.want(t, map[string]string{`ri tests -Recurse`: "no-write"})
}

func (d *day) verify(t *testing.T) {
	d.send("gemini", "SessionEnd", testkit.Fields{"reason": "exit"})
	d.run(bailiff, "sync").Want(0)
	d.run(bailiff, "verify", "gemini:one").Want(0).Says("all sealed")
	file := filepath.Join(home.Home(d.path(user+`\.bailiff`)).SessionDir(home.NewSessionID("gemini", "one")), session.ChainFile)
	chain, err := os.ReadFile(file)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(file, []byte(strings.Replace(string(chain), "Remove-Item", "Resume-Item", 1)), 0o600))
	if ran := d.run(bailiff, "verify", "gemini:one"); ran.Exit == 0 {
		t.Errorf("an edited record verifies:\n%s", ran.Stdout)
	}
}

// uninstall is run from the program that it has to remove.
func (d *day) uninstall(t *testing.T) {
	d.run(bailiff, "uninstall", "--yes").Want(0)
	if left, _ := filepath.Glob(d.path(user + `\.bailiff*`)); len(left) > 0 {
		t.Errorf("left %q", left)
	}
	for file, before := range map[string]string{user + `\.gemini\settings.json`: settings, packaged: "{}"} {
		if d.read(file) != before {
			t.Errorf("%s is left as %q", file, d.read(file))
		}
	}
}

func TestCommandLinesParse(t *testing.T) {
	want := map[string]string{}
	for _, name := range []string{"ana", "Ana Lee", "O'Neil", "O’Neil", "'a'", "Lee, Ana", "a$b (work)", "R&D;`x", "José", "@a#1"} {
		path := "C:/Users/" + name + "/hook.exe"
		want[launcher.HookLine(launcher.PowerShell, path, "codex", launcher.Hook{Event: "Stop"})] = path
		want[plain.WindowsProgramWord(path)+" agent"] = path
		if inBash, _ := exec.Command("bash", "-c", "printf %s "+plain.WindowsProgramWord(path)).Output(); string(inBash) != path {
			t.Errorf("bash reads %s as %s", plain.WindowsProgramWord(path), inBash)
		}
	}
	parsed := parse(t, slices.Collect(maps.Keys(want))...)
	for line, path := range want {
		if words := parsed[line]; len(words) < 2 || words[0] != path {
			t.Errorf("PowerShell reads %s as %q", line, words)
		}
	}
}
