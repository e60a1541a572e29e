package home

import (
	"os"
	"time"

	"bailiff/internal/sys/files"
)

// The pause ends at this empty file's modification time, so that pausing needs no free disk space.
const pauseFile = "paused"

// Paused reports whether the operator has suspended the holds, and until when.
func (h Home) Paused(now time.Time) (until time.Time, paused bool) {
	info, err := os.Stat(h.Path(pauseFile))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), now.Before(info.ModTime())
}

// Pause suspends the holds until the given time. A time already past ends a pause.
func (h Home) Pause(until time.Time) error {
	if err := files.Touch(h.Path(pauseFile)); err != nil {
		return err
	}
	if until.IsZero() {
		until = time.Unix(0, 0)
	}
	return os.Chtimes(h.Path(pauseFile), until, until)
}
