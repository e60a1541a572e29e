package opencode

import (
	_ "embed" // for the plugin
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// plugin is compared with the installed file, so after any change to it `bailiff doctor` asks each user to run init again.
//
//go:embed plugin.js
var plugin string

func (adapter) Script(program string) string {
	return strings.Replace(plugin, `"bailiff-hook"`, jsonl.Quote(program), 1)
}

// Handler is empty: the plugin starts the program, with no shell.
func (adapter) Handler(string, launcher.Hook) launcher.Handler { return launcher.Handler{} }

// SwitchesOff is always empty, since no setting keeps a plugin in the user's folder from loading.
func (adapter) SwitchesOff(_, _ string) string { return "" }

func (adapter) Obstacles(m launcher.Machine, _ launcher.Profile) []launcher.Obstacle {
	return append(m.Variables(Spec.Title, "OPENCODE_PURE"), m.Aliases(Spec.Program, launcher.AnyFlag("--pure"))...)
}
