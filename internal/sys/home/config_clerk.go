package home

// ClerkConfig is the [clerk] section.
type ClerkConfig struct {
	ManualUpdates bool `toml:"manual_updates"` // only `bailiff update` adopts a release
}
