package setup

import (
	"time"

	"github.com/dustin/go-humanize"

	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
)

// saved is the part of the status about the copies that are kept for undo.
func (m *Machine) saved() ([]string, any, error) {
	config, _ := m.Home.Config() // the line about the mode names a mistake
	store := tree.Open(m.Home, config.Undo)
	data := struct {
		On    bool  `json:"on"`
		Bytes int64 `json:"bytes"`
		Limit int64 `json:"limit_bytes"`
		Days  int   `json:"keep_days"`
	}{store.Limits.Enabled, store.Size(), store.Limits.Store, int(store.Limits.Keep / (24 * time.Hour))}
	size := humanize.IBytes(uint64(data.Bytes))
	line := size + " of at most " + humanize.IBytes(uint64(data.Limit)) + " saved, kept for " + plain.Count(data.Days, "day")
	switch {
	case !data.On:
		line = "saving is off; " + size + " kept"
	case !store.HasRoom():
		line = "NOT saving: the disk is down to its last 5%; " + size + " kept"
	}
	return []string{line}, data, nil
}
