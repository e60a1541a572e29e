package home

// UndoConfig is the [undo] section. A limit of zero or less is the default.
type UndoConfig struct {
	Save      Switch `toml:"save"`        // keep the contents of files, so that a call can be undone
	KeepDays  int    `toml:"keep_days"`   // how long a call can be undone
	MaxMB     int64  `toml:"max_mb"`      // the most that the saved files take up
	MaxFileMB int64  `toml:"max_file_mb"` // the largest file that is saved when a call does not name it
}
