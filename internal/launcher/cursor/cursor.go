// Package cursor is the adapter for Cursor. It follows Cursor's documentation and the
// payloads that others have published, since Cursor cannot run without an account.
package cursor

import (
	"errors"
	"path/filepath"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// Name identifies Cursor.
const Name launcher.Name = "cursor"

type adapter struct{ launcher.Plain }

// Spec describes Cursor.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Cursor",
	Program:        "cursor-agent",
	OnRequest:      "Bailiff follows Cursor's documentation, and has not been tested with Cursor itself",
	AgentVariables: []string{"CURSOR_AGENT"},

	Folder: ".cursor",

	// Cursor also has events for each kind of tool, which would report the same calls again.
	Hooks: []launcher.Hook{
		{Event: "sessionStart", Kind: launcher.Start},
		{Event: "beforeSubmitPrompt", Kind: launcher.Prompt},
		{Event: "preToolUse", Kind: launcher.Before},
		{Event: "postToolUse", Kind: launcher.After},
		{Event: "postToolUseFailure", Kind: launcher.After},
		{Event: "subagentStart", Kind: launcher.HelperStart},
		{Event: "subagentStop", Kind: launcher.HelperStop},
		{Event: "preCompact", Kind: launcher.Start},
		{Event: "stop", Kind: launcher.Stop},
		{Event: "sessionEnd", Kind: launcher.End, Timeout: 10 * time.Second},
	},
	HooksFile: "hooks.json",
	Layout:    launcher.Lists,
	TimeUnit:  time.Second,
	Settings:  []string{"hooks.json"},

	ProjectHooks: ".cursor/hooks.json",
	Managed: launcher.Managed{
		Linux: "/etc/cursor", Mac: "/Library/Application Support/Cursor", Windows: `C:\ProgramData\Cursor`,
		File: "hooks.json",
	},

	Instructions:        "bailiff.md", // Cursor keeps the user's own rules in no file
	ProjectInstructions: []string{"AGENTS.md"},
}

func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	line := launcher.HookLine(launcher.Bash.OrPowerShell(), program, Name, hook)
	return launcher.Handler{Line: line, JSON: `{"command": ` + jsonl.Quote(line) + `, "timeout": ` + Spec.Timeout(hook) + "}"}
}

// SwitchesOff is always empty, since Cursor documents no such setting.
func (adapter) SwitchesOff(_, _ string) string { return "" }

func (adapter) SystemSettings(m launcher.Machine) []string {
	return []string{filepath.Join(Spec.Managed.Folder(m), "hooks.json")}
}

// TranscriptPlaces lists none. Cursor's transcripts have no results, so every true claim in them would look unfounded.
func (adapter) TranscriptPlaces(launcher.Profile, string, launcher.Getenv) []string { return nil }

func (adapter) Sniff(*launcher.Transcript, jsonl.Value) bool { return false }

func (adapter) Replay(*launcher.Reader) func(jsonl.Value) bool {
	return func(jsonl.Value) bool { return true }
}

func (adapter) Headless(launcher.Job) (args, env []string, err error) {
	return nil, nil, errors.New("only you can start Cursor")
}

func (adapter) ReadRun([]byte) launcher.Outcome { return launcher.Outcome{} }
