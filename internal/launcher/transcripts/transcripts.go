// Package transcripts finds and opens the records that launchers keep of their sessions.
package transcripts

import "bailiff/internal/launcher"

// These work for any launcher.
var (
	Open             = launcher.OpenTranscript
	Find             = launcher.FindTranscripts
	Dirs             = launcher.TranscriptDirs
	Merge            = launcher.Merge
	ErrUnknownFormat = launcher.ErrUnknownFormat
)
