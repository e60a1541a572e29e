package task

import (
	"encoding/json"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
)

// Manifest is what package.json, composer.json and deno.json have in common.
type Manifest struct {
	Name           string
	Scripts, Tasks map[string]any
	Workspaces     any
}

// ParseManifest reads a manifest. One that cannot be read has no scripts.
func ParseManifest(text string) (m Manifest) {
	_ = json.Unmarshal([]byte(text), &m)
	return m
}

// Script returns the command line of a script, or "".
func (m Manifest) Script(name string) string {
	value := m.Scripts[name]
	if value == nil {
		value = m.Tasks[name]
	}
	return strings.Join(stringsIn(value, "command"), " && ")
}

// Run returns the line that runs a script with arguments, and, if hooks is set, those that npm runs before and after it.
func (m Manifest) Run(name string, args []string, hooks bool) string {
	steps := []string{"(" + m.Script(name) + " " + lex.Quote(args) + "\n)"}
	if before := m.Script("pre" + name); before != "" && hooks {
		steps = slices.Insert(steps, 0, "("+before+"\n)")
	}
	if after := m.Script("post" + name); after != "" && hooks {
		steps = append(steps, "("+after+"\n)")
	}
	return strings.Join(steps, " && ")
}

// WorkspacePatterns returns where a repository's packages may be, given its root manifest and its pnpm-workspace.yaml.
func WorkspacePatterns(root Manifest, pnpmWorkspace string) []string {
	patterns := append(stringsIn(root.Workspaces, "packages"), "packages/*", "apps/*")
	for line := range strings.Lines(pnpmWorkspace) {
		if pattern, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			patterns = append(patterns, strings.Trim(pattern, `'"`))
		}
	}
	return patterns
}

// stringsIn returns a JSON string, the strings of a list, or those under key in an object.
func stringsIn(value any, key string) (list []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		return stringsIn(value[key], key)
	case []any:
		for _, element := range value {
			list = append(list, stringsIn(element, key)...)
		}
	}
	return list
}
