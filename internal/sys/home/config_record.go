package home

// RecordConfig is the [record] section.
type RecordConfig struct {
	// KeepDays has the background prune a session this long after it ends. Zero keeps it
	// for ever. Without the setting, a joined Court decides for the sessions since the machine joined.
	KeepDays *int `toml:"keep_days"`
}
