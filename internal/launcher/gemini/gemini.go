// Package gemini is the adapter for Gemini CLI.
package gemini

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies Gemini CLI.
const Name launcher.Name = "gemini"

type adapter struct{ launcher.Plain }

// Spec describes Gemini CLI.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "Gemini CLI",
	Program:        "gemini",
	AgentVariables: []string{"GEMINI_CLI"},
	OffCommands:    []string{"gemini hooks disable*", "gemini extensions disable bailiff", "gemini extensions uninstall bailiff"},

	Folder:        ".gemini",
	Variable:      "GEMINI_CLI_HOME",
	VariableAbove: true,

	Hooks: []launcher.Hook{
		{Event: "SessionStart", Kind: launcher.Start},
		{Event: "BeforeAgent", Kind: launcher.Prompt},
		{Event: "BeforeTool", Kind: launcher.Before},
		{Event: "AfterTool", Kind: launcher.After},
		{Event: "Notification", Kind: launcher.Permission},
		{Event: "PreCompress", Kind: launcher.Start},
		{Event: "AfterAgent", Kind: launcher.Stop},
		{Event: "SessionEnd", Kind: launcher.End, Timeout: 10 * time.Second},
	},
	HooksFile:       "settings.json",
	Comments:        true,
	TimeUnit:        time.Millisecond,
	Settings:        []string{"settings.json"},
	ProjectSettings: []string{".gemini/settings.json"},
	TrustsFolders:   true,

	ProjectHooks: ".gemini/settings.json",
	Managed: launcher.Managed{
		Linux: "/etc/gemini-cli", Mac: "/Library/Application Support/GeminiCli", Windows: `C:\ProgramData\gemini-cli`,
		File: "settings.json",
	},

	Instructions:        "GEMINI.md",
	ProjectInstructions: []string{"GEMINI.md"},

	TranscriptsFolder: "tmp",
	TranscriptDepth:   3,
}
