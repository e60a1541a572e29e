package drain

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
)

// No write is still under way after this long.
const abandonedAfter = time.Hour

// Tidy removes what killed programs and full disks left behind: half-written
// files, and the traces of sessions that never got a first line. The caller holds the home's lock.
func Tidy(h home.Home, now time.Time) error {
	remove := func(path string) error {
		if info, err := os.Lstat(path); err == nil && now.Sub(info.ModTime()) >= abandonedAfter {
			return os.RemoveAll(path)
		}
		return nil
	}
	ids, failed := h.Sessions()
	for _, id := range ids {
		if !evidence.Begun(h, id) {
			failed = errors.Join(failed, remove(h.SessionDir(id)))
		}
	}
	_ = filepath.WalkDir(string(h), func(path string, _ fs.DirEntry, _ error) error {
		name := filepath.Base(path)
		marked, isGap := strings.CutPrefix(name, session.GapPrefix)
		if id, ok := home.ParseRef(strings.Replace(marked, ".", ":", 1)); strings.HasPrefix(name, files.TempPrefix) ||
			isGap && ok && path == h.Path(name) && !evidence.Begun(h, id) {
			failed = errors.Join(failed, remove(path))
		}
		return nil // a folder that cannot be read is passed over
	})
	return failed
}
