package home

// AppsConfig is the [apps] section.
type AppsConfig struct{}
