package home

import "errors"

// UndoConfig is the [undo] section.
type UndoConfig struct {
	Save      Switch `toml:"save"`        // keep the contents of files, so that a call can be undone
	KeepDays  int    `toml:"keep_days"`   // how long a call can be undone
	MaxMB     int64  `toml:"max_mb"`      // the most that the saved files take up
	MaxFileMB int64  `toml:"max_file_mb"` // the largest file that is saved when a call does not name it
}

// DefaultUndo returns the limits that apply unless the operator sets others.
func DefaultUndo() UndoConfig { return UndoConfig{KeepDays: 14, MaxMB: 2048, MaxFileMB: 20} }

// check refuses a limit of zero or less, by which one person means "none" and another "no limit".
func (c UndoConfig) check() error {
	if min(int64(c.KeepDays), c.MaxMB, c.MaxFileMB) < 1 {
		return errors.New("under [undo], each limit must be 1 or more: give a large number for no limit, or set save = false to save nothing")
	}
	return nil
}
