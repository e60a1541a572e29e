// Package launchers tests Bailiff inside the real Claude Code, Codex and Gemini
// CLI, at the versions that package.json pins.
package launchers
