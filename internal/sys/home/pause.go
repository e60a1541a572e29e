package home

import (
	"os"
	"time"

	"bailiff/internal/sys/files"
)

// The pause ends at this empty file's modification time, so that pausing needs no free disk space.
const pauseFile = "paused"

// MaxPause is the longest pause.
const MaxPause = 7 * 24 * time.Hour

// clockSlack allows for a disk whose clock is not quite the machine's.
const clockSlack = 5 * time.Minute

// Paused reports whether the operator has paused Bailiff, and until when.
// A pause that a change of the clock has made longer than it was meant to be is over.
func (h Home) Paused(now time.Time) (until time.Time, paused bool) {
	info := files.Stat(h.Path(pauseFile))
	if !info.Exists() {
		return time.Time{}, false
	}
	until, began := info.Modified(), info.Changed()
	if began.Equal(until) { // this system does not say when the file was changed
		began = now
	}
	stretched := now.Before(began.Add(-clockSlack)) || until.Sub(began) > MaxPause+clockSlack
	return until, now.Before(until) && !stretched
}

// Pause lets every call through until the given time. A time already past ends a pause.
func (h Home) Pause(until time.Time) error {
	if err := files.Touch(h.Path(pauseFile)); err != nil {
		return err
	}
	if until.IsZero() {
		until = time.Unix(0, 0)
	}
	return os.Chtimes(h.Path(pauseFile), until, until)
}
