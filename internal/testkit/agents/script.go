// Package agents runs the real Claude Code, Codex and Gemini CLI against a
// scripted model on loopback:
//
//	agents.Each(t, func(t *testing.T, name launcher.Name) {
//		m := testkit.Installed(t)
//		run := agents.New(m, name).Run(m.Repo(nil), "Fix it.", agents.Shell("make test"), agents.Reply("Done."))
//		…
//	})
//
// The launchers come from the folder that BAILIFF_TEST_LAUNCHERS names. They
// run with dummy keys, in a network namespace that has only loopback.
package agents

import (
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/testkit"
)

// Step is one answer of the model.
type Step struct {
	reply  string
	calls  map[launcher.Name]call
	helper []Step
	choose func(sent string) Step
}

type call struct {
	tool  string
	input any
}

// Reply ends the turn with text. A script that has run out replies "Done."
func Reply(text string) Step { return Step{reply: text} }

// Tool calls a tool by one launcher's own name for it.
func Tool(name string, input any) Step {
	c := call{name, input}
	return Step{calls: map[launcher.Name]call{claude.Name: c, codex.Name: c, gemini.Name: c}}
}

// Shell runs a command to its end.
func Shell(command string) Step {
	return Step{calls: map[launcher.Name]call{
		claude.Name: {"Bash", testkit.Fields{"command": command}},
		codex.Name:  {"exec_command", testkit.Fields{"cmd": command, "login": false, "yield_time_ms": 30000}},
		gemini.Name: {"run_shell_command", testkit.Fields{"command": command}},
	}}
}

// Background starts a command and does not wait for it.
func Background(command string) Step {
	return Step{calls: map[launcher.Name]call{
		claude.Name: {"Bash", testkit.Fields{"command": command, "run_in_background": true}},
		codex.Name:  {"exec_command", testkit.Fields{"cmd": command, "login": false, "yield_time_ms": 250}},
		gemini.Name: {"run_shell_command", testkit.Fields{"command": command, "is_background": true}},
	}}
}

// Write writes a file with the launcher's file tool. Claude Code overwrites only a file that it has read.
func Write(path, text string) Step {
	patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n*** End Patch"
	return Step{calls: map[launcher.Name]call{
		claude.Name: {"Write", testkit.Fields{"file_path": path, "content": text}},
		codex.Name:  {"apply_patch", patch},
		gemini.Name: {"write_file", testkit.Fields{"file_path": path, "content": text}},
	}}
}

// Helper starts a subagent that follows its own steps, and waits for it.
func Helper(steps ...Step) Step {
	const task = "Do your part."
	return Step{helper: steps, calls: map[launcher.Name]call{
		claude.Name: {"Agent", testkit.Fields{"description": "Help", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}},
		codex.Name:  {"spawn_agent", testkit.Fields{"task_name": "help", "message": task, "fork_turns": "none"}},
		gemini.Name: {"invoke_agent", testkit.Fields{"agent_name": "generalist", "prompt": task}},
	}}
}

// Choose picks the step when its turn comes, from all that the model has been
// sent. The launcher waits meanwhile, so choose can also act or block. It runs
// outside the test's goroutine.
func Choose(choose func(sent string) Step) Step { return Step{choose: choose} }
