package home

import "fmt"

// WallConfig is the [wall] section.
type WallConfig struct {
	Observe  bool     `toml:"observe"`  // record what would be held, and stop nothing
	Wrappers []string `toml:"wrappers"` // more programs that run their arguments
	Tools    []Tool   `toml:"tool"`     // MCP tools that are not recognised by their shape
}

// Tool says what an MCP tool does. Runs, Reads and Writes each name a field of its input.
type Tool struct {
	Name   string `toml:"name"` // as in mcp__server__tool, where * stands for anything
	Runs   string `toml:"runs"`
	Reads  string `toml:"reads"`
	Writes string `toml:"writes"`
}

// check names a row that describes no tool, which the user takes to be guarded.
func (c WallConfig) check() error {
	for i, tool := range c.Tools {
		if tool.Name == "" {
			return fmt.Errorf("[[wall.tool]] number %d has no name", i+1)
		}
	}
	return nil
}
