package task

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/shell/lex"
)

// TOML returns the lines of a task that runner keeps in a table of a TOML file, given the task's name and arguments.
func TOML(runner, text, table string, words []string) []string {
	needs, lines := tomlRecipe(text, table, words[0])
	if last := len(lines) - 1; last >= 0 {
		lines[last] = strings.TrimSpace(lines[last]) + " " + lex.Quote(words[1:])
	}
	for i, need := range needs {
		needs[i] = runner + " run " + need
	}
	return slices.Concat(needs, lines)
}

// tomlRecipe finds a task that is a key of the table, or a table of its own under it.
func tomlRecipe(text, table, name string) (needs, lines []string) {
	var tasks map[string]any
	_ = toml.Unmarshal([]byte(text), &tasks) // one that cannot be read has no tasks, which makes them opaque
	for key := range strings.SplitSeq(table, ".") {
		tasks, _ = tasks[key].(map[string]any)
	}
	fields, isTable := tasks[name].(map[string]any)
	if !isTable {
		return nil, stringsIn(tasks[name], "cmd")
	}
	for key := range strings.FieldsSeq("depends depends-on deps sequence composite") {
		needs = append(needs, stringsIn(fields[key], "task")...)
	}
	for key := range strings.FieldsSeq("run cmd shell") {
		lines = append(lines, stringsIn(fields[key], "cmd")...)
	}
	return needs, lines
}
