package drain

import (
	"maps"
	"math"
	"slices"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// transcripts returns a line for each of the transcripts at paths that can be
// read and has changed since it was last lodged.
func transcripts(s *session.Session, paths map[string]string) (lines []entry.Body) {
	if len(paths) == 0 {
		return nil
	}
	lodged := map[string]record.Hash{}
	for line := range s.Lines(entry.KindTranscript) {
		if t, _ := entry.Decode[entry.Transcript](line); len(t.Lodge) > 0 {
			lodged[t.Helper] = t.Lodge[0].SHA256
		}
	}
	for _, helper := range slices.Sorted(maps.Keys(paths)) {
		hash, size, err := files.Hash(paths[helper], math.MaxInt64)
		if err != nil || hash == lodged[helper] {
			continue
		}
		ref := ":end"
		if helper != "" {
			ref = "/" + helper + ref
		}
		lines = append(lines, entry.Transcript{Helper: helper, Path: paths[helper], Bytes: size, Lodges: entry.Lodge(entry.LeafOutput, ref, hash)})
	}
	return lines
}
