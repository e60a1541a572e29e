package home

// RunnerConfig is the [runner] section.
type RunnerConfig struct{}
