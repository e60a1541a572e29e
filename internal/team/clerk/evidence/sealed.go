package evidence

import (
	"encoding/json"
	"os"
	"path/filepath"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// SealedTo returns the last line that the session's latest seal says it covers,
// or zero. It reads that seal alone, and checks nothing.
func SealedTo(h home.Home, id home.SessionID) int64 {
	f, err := files.Open(filepath.Join(h.SessionDir(id), SealsFile), os.O_RDONLY)
	if err != nil {
		return 0
	}
	defer f.Close()
	var seal record.Seal
	if raw, _, _, err := record.LastLine(f); err != nil || json.Unmarshal(raw, &seal) != nil {
		return 0
	}
	checkpoint, _ := record.PeekCheckpoint(seal.Checkpoint)
	return checkpoint.Size
}
