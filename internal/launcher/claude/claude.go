// Package claude is the adapter for Claude Code.
package claude

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies Claude Code.
const Name launcher.Name = "claude-code"

type adapter struct{ launcher.Plain }

// Spec describes Claude Code.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Claude Code",
	Program:        "claude",
	AgentVariables: []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID"},
	OffCommands:    []string{"claude config set *disableAllHooks*", "claude plugin disable bailiff*", "claude plugin uninstall bailiff*"},

	Folder:   ".claude",
	Variable: "CLAUDE_CONFIG_DIR",

	Hooks: []launcher.Hook{
		{Event: "SessionStart", Kind: launcher.Start},
		{Event: "UserPromptSubmit", Kind: launcher.Prompt},
		{Event: "PreToolUse", Kind: launcher.Before},
		{Event: "PreSkillShellCommand", Kind: launcher.Before},
		{Event: "PermissionRequest", Kind: launcher.Permission},
		{Event: "PostToolUse", Kind: launcher.After},
		{Event: "PostToolUseFailure", Kind: launcher.After},
		{Event: "SubagentStart", Kind: launcher.HelperStart},
		{Event: "SubagentStop", Kind: launcher.HelperStop},
		{Event: "ConfigChange", Kind: launcher.ConfigChange},
		{Event: "Stop", Kind: launcher.Stop},
		{Event: "StopFailure", Kind: launcher.Interrupt},
		{Event: "Interrupt", Kind: launcher.Interrupt},
		{Event: "SessionEnd", Kind: launcher.End, Timeout: 10 * time.Second},
	},
	HooksFile:       "settings.json",
	TimeUnit:        time.Second,
	Settings:        []string{"settings.json"},
	ProjectSettings: []string{".claude/settings.json", ".claude/settings.local.json"},

	ProjectHooks:   ".claude/settings.json",
	PluginVariable: "CLAUDE_PLUGIN_ROOT",
	Managed: launcher.Managed{
		Linux: "/etc/claude-code", Mac: "/Library/Application Support/ClaudeCode", Windows: `C:\Program Files\ClaudeCode`,
		File: "managed-settings.d/bailiff.json", Firm: true,
	},

	Instructions:        "CLAUDE.md",
	MoreInstructions:    []string{"rules/"},
	ProjectInstructions: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/"},

	TranscriptsFolder: "projects",
	TranscriptDepth:   2,

	CallKey:      "claudecode/toolUseId",
	WorkerModel:  "sonnet",
	AuditorModel: "opus",
}
