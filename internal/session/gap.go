package session

import (
	"os"
	"path/filepath"

	"bailiff/internal/session/entry"
	"bailiff/record"
)

// GapPrefix starts the name of every gap marker.
const GapPrefix = "gap."

// GapMarkers are the places for an empty file that exists while lost events have yet to be noted on the chain.
// Both are outside the session's folder, since making that may be what failed. The second is for a home that is read-only.
func (s *Session) GapMarkers() []string {
	name := GapPrefix + s.ID.FileName()
	return []string{s.Home.Path(name), filepath.Join(os.TempDir(), "bailiff-"+name)}
}

// NoteGap adds a line about any events that were lost, and returns what to do once it is saved.
func (s *Session) NoteGap(lines []entry.Body) (all []entry.Body, saved func()) {
	for _, marker := range s.GapMarkers() {
		info, err := os.Lstat(marker)
		if err == nil {
			gap := entry.Gap{Since: info.ModTime().UTC().Format(record.TimeFormat)}
			return append([]entry.Body{gap}, lines...), func() { _ = os.Remove(marker) }
		}
	}
	return lines, func() {}
}
