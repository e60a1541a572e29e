package evidence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// LastSeal returns the session's latest seal, or the zero one. It reads that seal alone, and checks nothing.
func LastSeal(h home.Home, id home.SessionID) (seal record.Seal) {
	f, err := files.Open(filepath.Join(h.SessionDir(id), SealsFile), os.O_RDONLY)
	if err != nil {
		return record.Seal{}
	}
	defer f.Close()
	if raw, _, _, err := record.LastLine(f); err != nil || json.Unmarshal(raw, &seal) != nil {
		return record.Seal{}
	}
	return seal
}

// SealedTo returns the last line that the session's latest seal says it covers, or zero.
func SealedTo(h home.Home, id home.SessionID) int64 { return sizeOf(LastSeal(h, id)) }

func sizeOf(seal record.Seal) int64 {
	checkpoint, _ := record.PeekCheckpoint(seal.Checkpoint)
	return checkpoint.Size
}

// Lost reports whether the register with the given origin once took the session's
// latest seal and has it no more, and how many lines it still has. held are the seals that it serves.
func Lost(h home.Home, id home.SessionID, origin string, held []record.Seal) (kept int64, lost bool) {
	isFrom := func(seal record.Seal) bool {
		return seal.Receipt != nil && strings.HasPrefix(seal.Receipt.Checkpoint, origin+"\n")
	}
	for _, seal := range held {
		if isFrom(seal) {
			kept = max(kept, sizeOf(seal))
		}
	}
	last := LastSeal(h, id)
	return kept, isFrom(last) && kept < sizeOf(last)
}
