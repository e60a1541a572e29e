package home

// OverlapConfig is the [overlap] section.
type OverlapConfig struct {
	Jobs   Switch `toml:"jobs"`   // hold a job that another session is running
	Work   Switch `toml:"work"`   // notice work that meets another session's
	Strict bool   `toml:"strict"` // hold on every overlap, and not only where work can be lost
}

// Switch is a setting that is on unless the operator sets it to false.
type Switch = *bool

// On reads a Switch.
func On(s Switch) bool { return s == nil || *s }
