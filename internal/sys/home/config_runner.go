package home

import "path/filepath"

// RunnerConfig is the [runner] section. docs/teams/matters.md gives each default.
// A setting is a pointer where zero is a choice, as in a cap of nothing.
type RunnerConfig struct {
	Manual         bool   `toml:"manual"` // the background takes no step in a matter
	ComplaintsRoot string `toml:"complaints_root"`

	// Drafting lets records go to a model. Nothing below has any effect without it.
	Drafting    bool     `toml:"drafting"`
	Judge       bool     `toml:"judge"`  // a model also judges and gives guidance
	Review      bool     `toml:"review"` // a model reads finished sessions that nobody referred
	DailyCap    *float64 `toml:"daily_cap"`
	DailyDrafts *int     `toml:"daily_drafts"`
	DailyReads  *int     `toml:"daily_reviews"`

	Provider    string   `toml:"provider"`
	Command     []string `toml:"command"`
	Launcher    string   `toml:"launcher"`
	BaseURL     string   `toml:"base_url"`
	Model       string   `toml:"model"`
	ClerkModel  string   `toml:"clerk_model"`
	JudgeModel  string   `toml:"judge_model"`
	InputPrice  *float64 `toml:"input_price"` // US dollars a million tokens, where a provider reports no cost
	OutputPrice *float64 `toml:"output_price"`
	Timeout     int      `toml:"timeout_seconds"`
	PromptBytes int      `toml:"prompt_bytes"`
}

// ComplaintsRoot is the only folder from which the Clerk brings a complaint.
func (h Home) ComplaintsRoot(c Config) string {
	switch root := c.Runner.ComplaintsRoot; {
	case root == "":
		return h.Path("complaints")
	case filepath.IsAbs(root):
		return filepath.Clean(root)
	case len(root) > 1 && root[:2] == "~/":
		return filepath.Join(h.User(), root[2:])
	default:
		return h.Path(root)
	}
}
