package home

// OverlapConfig is the [overlap] section.
type OverlapConfig struct{}
