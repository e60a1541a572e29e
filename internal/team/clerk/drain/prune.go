package drain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/record"
)

// Prunable reports whether a session ended before the given time and has not been pruned since.
func Prunable(s *session.Session, before time.Time) bool {
	if s.Last.Kind == record.KindPrune { // an earlier prune may have stopped half way
		spare, _ := spareFiles(s)
		return len(spare) > 0
	}
	ends := s.Kept(entry.KindEnd)
	return s.Ended() && ends[len(ends)-1].Time.Before(before)
}

// spareFiles lists what a tombstone can do without.
func spareFiles(s *session.Session) (paths []string, _ error) {
	entries, err := os.ReadDir(s.Dir)
	for _, e := range entries {
		if !slices.Contains([]string{session.ChainFile, session.MandateFile, session.KeyFile, session.LockFile, evidence.SealsFile}, e.Name()) {
			paths = append(paths, s.Path(e.Name()))
		}
	}
	return paths, err
}

// Prune cuts a session down to a tombstone. It refuses one that does not verify,
// so that pruning never hides an edit. The caller holds the home's lock.
func Prune(ctx context.Context, l *link.Link, s *session.Session) error {
	held, err := l.Seals(ctx, s.ID.String())
	if err != nil {
		return err
	}
	keys, err := link.CourtKeys(s.Home)
	if err != nil {
		return err
	}
	if report := evidence.Verify(s.Home, s.ID, keys, evidence.ByChain(held)[s.ID]...); !report.OK {
		return errors.New(cmp.Or(report.Problem, report.Unknown))
	}
	if s.Last.Kind != record.KindPrune {
		// A torn line is repaired first, or its repair would come between the tombstone and the lines it stands for.
		if err := s.Append(l.Now()); err != nil {
			return err
		}
		if _, err := Session(ctx, l, s.ID); err != nil {
			return err
		}
		if err := appendTombstone(s, l.Now()); err != nil {
			return err
		}
	}
	if _, err := Session(ctx, l, s.ID); err != nil {
		return err
	}
	return cut(s)
}

// appendTombstone refuses a session that has been resumed since it was chosen.
func appendTombstone(chosen *session.Session, now time.Time) error {
	s, err := session.Open(chosen.Home, chosen.ID)
	if err != nil {
		return err
	}
	c, _ := loadCursor(s)
	if c.Head.Seq != s.Last.Seq || len(s.Kept(entry.KindResume)) != len(chosen.Kept(entry.KindResume)) {
		return session.ErrMoved
	}
	prune := entry.Prune{Tombstone: record.Tombstone{Edge: c.Edge}, Checks: lastChecks(s)}
	kept, size := s.AllKept(), 0
	for _, line := range kept {
		size += len(line.Body) + 200
	}
	for _, line := range kept {
		// Escaping can double a line's size, and a line has a limit.
		if size < record.MaxLine/4 || line.Kind == entry.KindStart || line.Kind == entry.KindAccept || line.Seq == kept[len(kept)-1].Seq {
			prune.Kept = append(prune.Kept, string(line.AppendTo(nil)))
		}
	}
	return s.AppendNext(now, prune)
}

// A tombstone remembers at most this many lines, and bytes, of a session's checks.
const maxChecks, maxCheckBytes = 40, 32 << 10

// lastChecks returns the session's last lines that ran a check or edited code, and how those calls ended.
func lastChecks(s *session.Session) (checks []string) {
	wanted := map[int64]bool{}
	for line := range s.Lines(record.KindPrune, entry.KindCall, entry.KindResult) {
		switch line.Kind {
		case record.KindPrune:
			earlier, _ := entry.Decode[entry.Prune](line)
			checks = earlier.Checks
		case entry.KindCall:
			call, _ := entry.Decode[entry.Call](line)
			if len(call.Edits) > 0 || slices.ContainsFunc(call.Runs, func(r entry.Run) bool { return len(r.Acts) > 0 }) {
				draft, _ := entry.Encode(entry.Call{ID: call.ID, Tool: call.Tool, Held: call.Held, Planned: call.Planned})
				line.Body, wanted[line.Seq] = draft.Body, true
				checks = append(checks, string(line.AppendTo(nil)))
			}
		case entry.KindResult:
			if result, _ := entry.Decode[entry.Result](line); wanted[result.Call] {
				checks = append(checks, string(line.AppendTo(nil)))
			}
		}
	}
	first, size := len(checks), 0
	for first > 0 && len(checks)-first < maxChecks && size+len(checks[first-1]) <= maxCheckBytes {
		first--
		size += len(checks[first])
	}
	return checks[first:]
}

// cut deletes all but the sealed prune line at the chain's end, and what is needed to verify and resume it.
func cut(s *session.Session) error {
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	chain, err := files.Open(s.Path(session.ChainFile), os.O_RDONLY)
	if err != nil {
		return err
	}
	raw, _, _, err := record.LastLine(chain)
	if err := errors.Join(err, chain.Close()); err != nil {
		return err
	}
	seals, err := evidence.Seals(s.Home, s.ID)
	if err != nil {
		return err
	}
	// What is to be left must verify on its own before anything is deleted.
	tombstone := append(raw, '\n')
	if v, err := record.Verify(bytes.NewReader(tombstone), record.Sealed{Checkpoint: lastSealed(s)}); err != nil || v.Pruned == 0 || len(seals) == 0 {
		return session.ErrMoved
	}
	if err := files.Write(s.Path(session.ChainFile), tombstone, 0o600); err != nil {
		return err
	}
	failed := files.WriteJSON(s.Path(evidence.SealsFile), seals[len(seals)-1])
	spare, err := spareFiles(s)
	for _, path := range append(spare, s.GapMarkers()...) {
		failed = errors.Join(failed, os.RemoveAll(path))
	}
	return errors.Join(failed, err, s.Home.Outbox().Remove(s.ID), os.RemoveAll(s.Home.Index()))
}

// Size is the number of bytes in a session's files.
func Size(s *session.Session) (size int64) {
	_ = filepath.WalkDir(s.Dir, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if info, err := d.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
