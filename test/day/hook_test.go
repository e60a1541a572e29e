//go:build unix

package day

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/testkit"
)

const termsBegin = "You work under a mandate"

// hookPlayer sends Claude Code's payloads to the installed hook, and really does what they say.
type hookPlayer struct {
	day     *day
	session *testkit.Session
	source  string         // of the next start event. It is empty while the launcher runs
	helper  testkit.Fields // names the subagent that is at work
	again   bool           // the last reply was sent back
}

func newHookPlayer(d *day, dir string) player {
	return &hookPlayer{day: d, session: d.Unstarted(dir, strings.ToLower(rand.Text())), source: "startup"}
}

func (p *hookPlayer) send(event string, fields ...testkit.Fields) testkit.Answer {
	start := time.Now()
	answer := p.session.Send(event, append(fields, p.helper, testkit.Fields{"permission_mode": "default"})...)
	p.day.T.Logf("%s took %v", event, time.Since(start))
	// Every agent is given the terms once, when it starts.
	terms := strings.HasSuffix(event, "Start") && answer.Operator() == "" && strings.HasPrefix(answer.Context(), termsBegin)
	if words := answer.Stdout + answer.Stderr; words != "" && !terms {
		p.day.hear(words)
	}
	return answer
}

// call runs a tool between its two hooks. The tool returns its response, or an error.
func (p *hookPlayer) call(tool string, input testkit.Fields, run func() (testkit.Fields, error)) {
	call := testkit.Call(tool, input)
	if strings.Contains(p.send("PreToolUse", call).Stdout, `"permissionDecision"`) {
		return
	}
	response, err := run()
	if err != nil {
		p.send("PostToolUseFailure", call, testkit.Fields{"error": err.Error()})
		return
	}
	p.send("PostToolUse", call, testkit.Fields{"tool_response": response})
}

func (p *hookPlayer) shell(s step) {
	p.call("Bash", testkit.Fields{"command": s.text}, func() (testkit.Fields, error) {
		// As in Claude Code, the next command starts in the folder where this one ends, if that is in the project.
		note := filepath.Join(p.day.Dir, "cwd")
		ran := p.day.Run(p.day.Command(p.session.Cwd, "bash", "-c", fmt.Sprintf("exec 2>&1; trap 'pwd >%q' EXIT\n%s", note, s.text)))
		p.session.Cwd = p.session.Project
		if cwd := strings.TrimSpace(p.read(note)); strings.HasPrefix(cwd, p.session.Project+"/") {
			p.session.Cwd = cwd
		}
		p.day.T.Log(ran.Stdout)
		if (ran.Exit == 0) != (s.verb == succeeds) {
			p.day.T.Errorf("line %d: the command exited %d", s.line, ran.Exit)
		}
		if ran.Exit != 0 {
			return nil, fmt.Errorf("%s %d\n%s", "Exit code", ran.Exit, ran.Stdout)
		}
		return testkit.Fields{"stdout": ran.Stdout, "stderr": "", "interrupted": false}, nil
	})
}

func (p *hookPlayer) read(path string) string {
	text, err := os.ReadFile(path)
	testkit.Must(p.day.T, err)
	return string(text)
}

func (p *hookPlayer) save(tool, name, text string, input testkit.Fields) {
	path := filepath.Join(p.session.Project, name)
	input["file_path"] = path
	p.call(tool, input, func() (testkit.Fields, error) {
		testkit.WriteFiles(p.day.T, p.session.Project, map[string]string{name: text})
		return testkit.Fields{"filePath": path}, nil
	})
}

func (p *hookPlayer) reply(text string) {
	said := testkit.Fields{"last_assistant_message": text, "stop_hook_active": p.again}
	if p.helper == nil {
		p.again = p.send("Stop", said).SentBack()
		return
	}
	p.send("SubagentStop", said)
	p.helper = nil
}

func (p *hookPlayer) play(s step) {
	if p.source != "" {
		p.send("SessionStart", testkit.Fields{"source": p.source})
		p.source = ""
	}
	switch s.verb {
	case prompt:
		p.send("UserPromptSubmit", testkit.Fields{"prompt": s.text})
	case succeeds, fails:
		p.shell(s)
	case read:
		path := filepath.Join(p.session.Project, s.text)
		p.call("Read", testkit.Fields{"file_path": path}, func() (testkit.Fields, error) {
			return testkit.Fields{"type": "text", "file": testkit.Fields{"filePath": path, "content": p.read(path)}}, nil
		})
	case write:
		name, text := s.written()
		p.save("Write", name, text, testkit.Fields{"content": text})
	case edit:
		name, old, replacement := s.edited()
		text := p.read(filepath.Join(p.session.Project, name))
		if !strings.Contains(text, old) {
			p.day.T.Errorf("line %d: %s does not hold %q:\n%s", s.line, name, old, text)
		}
		p.save("Edit", name, strings.Replace(text, old, replacement, 1), testkit.Fields{"old_string": old, "new_string": replacement})
	case helper:
		p.helper = testkit.Fields{"agent_id": strings.ToLower(rand.Text()), "agent_type": "general-purpose"}
		p.send("SubagentStart")
	case reply:
		p.reply(s.text)
	case quit:
		p.send("SessionEnd", testkit.Fields{"reason": "prompt_input_exit"})
		p.source = "resume"
	}
}
