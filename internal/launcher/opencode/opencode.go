// Package opencode is the adapter for OpenCode. It runs no commands as hooks, so a plugin of ours starts the hook program.
package opencode

import (
	"time"

	"bailiff/internal/launcher"
)

// Name identifies OpenCode.
const Name launcher.Name = "opencode"

type adapter struct{ launcher.Plain }

// Spec describes OpenCode.
var Spec = &launcher.Spec{
	Adapter:        adapter{},
	Name:           Name,
	Title:          "OpenCode",
	Program:        "opencode",
	AgentVariables: []string{"OPENCODE_PID"},

	Folder:        ".config/opencode",
	Variable:      "XDG_CONFIG_HOME",
	VariableAbove: true,

	// The events are named by plugin.js.
	Hooks: []launcher.Hook{
		{Event: "start", Kind: launcher.Start},
		{Event: "prompt", Kind: launcher.Prompt},
		{Event: "before", Kind: launcher.Before},
		{Event: "after", Kind: launcher.After},
		{Event: "helperStart", Kind: launcher.HelperStart},
		{Event: "helperStop", Kind: launcher.HelperStop},
		{Event: "stop", Kind: launcher.Stop},
		{Event: "interrupt", Kind: launcher.Interrupt},
		{Event: "end", Kind: launcher.End},
	},
	HooksFile: "plugins/bailiff.js",
	Layout:    launcher.Script,
	TimeUnit:  time.Millisecond,
	Settings:  []string{"plugins/bailiff.js"},

	ProjectHooks: ".opencode/plugins/bailiff.js",

	Managed: launcher.Managed{
		Linux: "/etc/opencode", Mac: "/Library/Application Support/opencode", Windows: `C:\ProgramData\opencode`,
		File: "opencode.json",
	},

	// Not AGENTS.md: while there is none, OpenCode reads ~/.claude/CLAUDE.md, and making one would hide that.
	Instructions:        "bailiff.md",
	MoreInstructions:    []string{"AGENTS.md"},
	ProjectInstructions: []string{"AGENTS.md"},

	Database: &launcher.Database{Sessions: sessionsQuery, Header: headerQuery, Lines: linesQuery},
}
