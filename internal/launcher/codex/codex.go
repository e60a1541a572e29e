// Package codex is the adapter for Codex.
package codex

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies Codex.
const Name launcher.Name = "codex"

type adapter struct{ launcher.Plain }

// Spec describes Codex.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Codex",
	Program:        "codex",
	AgentVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
	OffCommands:    []string{"codex features disable *hooks"},

	Folder:   ".codex",
	Variable: "CODEX_HOME",

	Hooks: []launcher.Hook{
		{Event: "SessionStart", Kind: launcher.Start},
		{Event: "UserPromptSubmit", Kind: launcher.Prompt},
		{Event: "PreToolUse", Kind: launcher.Before},
		{Event: "PermissionRequest", Kind: launcher.Permission},
		{Event: "PostToolUse", Kind: launcher.After},
		{Event: "SubagentStart", Kind: launcher.HelperStart},
		{Event: "SubagentStop", Kind: launcher.HelperStop},
		{Event: "Stop", Kind: launcher.Stop},
		// Codex warns at every start if the last two ask for longer.
		{Event: "Interrupt", Kind: launcher.Interrupt, Timeout: 3 * time.Second},
		{Event: "SessionEnd", Kind: launcher.End, Timeout: 3 * time.Second},
	},
	HooksFile:       "hooks.json",
	TimeUnit:        time.Second,
	Settings:        []string{"hooks.json", "config.toml"},
	ProjectSettings: []string{".codex/config.toml"},

	ProjectHooks: ".codex/hooks.json",
	Managed: launcher.Managed{
		Linux: "/etc/codex", Mac: "/etc/codex", Windows: `C:\ProgramData\OpenAI\Codex`,
		File: "hooks.json", Firm: true, Switch: "requirements.toml",
	},

	Instructions:        "AGENTS.md",
	MoreInstructions:    []string{"AGENTS.override.md"},
	ProjectInstructions: []string{"AGENTS.md", "AGENTS.override.md"},

	TranscriptsFolder: "sessions",
	TranscriptDepth:   4,
}
