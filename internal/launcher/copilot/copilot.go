// Package copilot is the adapter for GitHub Copilot CLI.
package copilot

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies GitHub Copilot CLI.
const Name launcher.Name = "copilot"

type adapter struct{ launcher.Plain }

// Spec describes GitHub Copilot CLI.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Copilot CLI",
	Program:        "copilot",
	AgentVariables: []string{"COPILOT_AGENT_SESSION_ID"},
	OffCommands:    []string{"copilot config *disableAllHooks*", "copilot config *disabledHooks*"},

	Folder:   ".copilot",
	Variable: "COPILOT_HOME",

	Hooks: []launcher.Hook{
		{Event: "sessionStart", Kind: launcher.Start},
		{Event: "userPromptSubmitted", Kind: launcher.Prompt},
		{Event: "preToolUse", Kind: launcher.Before},
		{Event: "postToolUse", Kind: launcher.After},
		{Event: "postToolUseFailure", Kind: launcher.After},
		{Event: "subagentStart", Kind: launcher.HelperStart},
		{Event: "subagentStop", Kind: launcher.HelperStop},
		{Event: "preCompact", Kind: launcher.Start},
		{Event: "agentStop", Kind: launcher.Stop},
		{Event: "sessionEnd", Kind: launcher.End, Timeout: 10 * time.Second},
	},
	HooksFile:       "hooks/bailiff.json",
	Layout:          launcher.Lists,
	TimeUnit:        time.Second,
	Settings:        []string{"hooks/bailiff.json", "settings.json", "config.json"},
	ProjectSettings: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"},

	ProjectHooks: ".github/hooks/bailiff.json",
	Managed: launcher.Managed{
		Linux: "/etc/github-copilot", Mac: "/etc/github-copilot", Windows: `C:\ProgramData\GitHub\Copilot`,
		File: "policy.d/bailiff.json", Firm: true,
	},

	Instructions:        "copilot-instructions.md",
	ProjectInstructions: []string{"AGENTS.md", ".github/copilot-instructions.md"},

	TranscriptsFolder: "session-state",
	TranscriptDepth:   2,
}
