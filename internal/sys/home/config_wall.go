package home

// WallConfig is the [wall] section.
type WallConfig struct {
	Observe  bool     `toml:"observe"`  // record what would be held, and stop nothing
	Wrappers []string `toml:"wrappers"` // more programs that run their arguments
}
