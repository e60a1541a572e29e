// Package qwen is the adapter for Qwen Code, which has Claude Code's hooks and Gemini CLI's tools.
package qwen

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies Qwen Code.
const Name launcher.Name = "qwen-code"

type adapter struct{ launcher.Plain }

// Spec describes Qwen Code.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Qwen Code",
	Program:        "qwen",
	AgentVariables: []string{"QWEN_CODE_SESSION_ID"},

	Folder:   ".qwen",
	Variable: "QWEN_HOME",

	Hooks: []launcher.Hook{
		{Event: "SessionStart", Kind: launcher.Start},
		{Event: "UserPromptSubmit", Kind: launcher.Prompt},
		{Event: "PreToolUse", Kind: launcher.Before},
		{Event: "PermissionRequest", Kind: launcher.Permission},
		{Event: "PostToolUse", Kind: launcher.After},
		{Event: "PostToolUseFailure", Kind: launcher.After},
		{Event: "SubagentStart", Kind: launcher.HelperStart},
		{Event: "SubagentStop", Kind: launcher.HelperStop},
		{Event: "Stop", Kind: launcher.Stop},
		{Event: "StopFailure", Kind: launcher.Interrupt},
		{Event: "SessionEnd", Kind: launcher.End, Timeout: 10 * time.Second},
	},
	HooksFile:       "settings.json",
	Comments:        true,
	TimeUnit:        time.Second,
	Settings:        []string{"settings.json"},
	ProjectSettings: []string{".qwen/settings.json"},

	ProjectHooks: ".qwen/settings.json",
	Managed: launcher.Managed{
		Linux: "/etc/qwen-code", Mac: "/Library/Application Support/QwenCode", Windows: `C:\ProgramData\qwen-code`,
		File: "settings.json",
	},

	Instructions:        "QWEN.md",
	ProjectInstructions: []string{"QWEN.md", "AGENTS.md"},

	TranscriptsFolder: "projects",
	TranscriptDepth:   3,
}
