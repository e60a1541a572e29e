package session

import (
	"os"

	"bailiff/internal/session/entry"
	"bailiff/record"
)

// GapMarker is an empty file that exists while lost events have yet to be noted
// on the chain. It is outside the session's folder, since making that may be what failed.
func (s *Session) GapMarker() string { return s.Home.Path(GapPrefix + s.ID.FileName()) }

// GapPrefix starts the name of every GapMarker.
const GapPrefix = "gap."

// NoteGap adds a line about any events that were lost, and returns what to do once it is saved.
func (s *Session) NoteGap(lines []entry.Body) (all []entry.Body, saved func()) {
	marker := s.GapMarker()
	info, err := os.Lstat(marker)
	if err != nil {
		return lines, func() {}
	}
	gap := entry.Gap{Since: info.ModTime().UTC().Format(record.TimeFormat)}
	return append([]entry.Body{gap}, lines...), func() { _ = os.Remove(marker) }
}
