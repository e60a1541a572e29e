package home

// ClerkConfig is the [clerk] section.
type ClerkConfig struct{}
