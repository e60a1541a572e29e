package drain

import (
	"encoding/json"
	"io"
	"os"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/record"
)

const cursorFile = "sealed"

// cursor is how far a chain is lodged and sealed. It is a cache: without it the
// whole chain is read again, and lodging twice is harmless.
type cursor struct {
	Head record.Head
	Edge []tlog.Hash
	Time time.Time
}

func loadCursor(s *session.Session) (c cursor, ok bool) {
	data, ok := files.LoadCache(s.Path(cursorFile))
	if !ok || json.Unmarshal(data, &c) != nil {
		return cursor{}, false
	}
	return c, true
}

func saveCursor(s *session.Session, v record.Verified, now time.Time) error {
	edge, err := v.Tree.Edge()
	if err != nil {
		return err
	}
	data, err := json.Marshal(cursor{v.Head, edge, now})
	if err != nil {
		return err
	}
	return files.SaveCache(s.Path(cursorFile), data)
}

// unsealed is a chain that has been checked from its cursor on.
type unsealed struct {
	record.Verified
	from record.Head // where the lines that are not yet lodged begin
	old  int64       // the size last sealed
}

// endsAt reports whether c is the checkpoint of all these lines.
func (u unsealed) endsAt(c record.Checkpoint) bool {
	root, err := u.Tree.Root(u.Seq)
	return err == nil && c.Size == u.Seq && c.Root == root
}

// readOn checks the lines after the cursor. If they do not follow it, or there
// is none, it checks the whole chain against the session's seals.
func readOn(s *session.Session, chain *os.File) (unsealed, error) {
	if c, ok := loadCursor(s); ok {
		raw, end, _, lastErr := record.LastLine(prefix{chain, c.Head.Offset})
		if tree, err := record.Resume(c.Head.Seq, c.Edge); err == nil && lastErr == nil && end == c.Head.Offset && record.Sum(raw) == c.Head.Hash {
			v, err := record.VerifyFrom(io.NewSectionReader(chain, end, 1<<62), c.Head, tree)
			return unsealed{v, c.Head, c.Head.Seq}, err
		}
	}
	return readAll(s)
}

func readAll(s *session.Session) (unsealed, error) {
	v, err := evidence.Chain(s.Home, s.ID, ownSeals(s.Home, s.ID)...)
	return unsealed{Verified: v, old: v.Sealed}, err
}

// ownSeals returns the checkpoints of the seals in a session's folder, unchecked.
func ownSeals(h home.Home, id home.SessionID) (sealed []record.Sealed) {
	seals, _ := evidence.Seals(h, id) // the Court holds the last one in any case
	for _, seal := range seals {
		if c, err := record.PeekCheckpoint(seal.Checkpoint); err == nil {
			sealed = append(sealed, record.Sealed{Checkpoint: c, Prev: seal.Prev})
		}
	}
	return sealed
}

// prefix is a file as if it ended at size.
type prefix struct {
	*os.File
	size int64
}

func (p prefix) Seek(int64, int) (int64, error) { return p.size, nil }
