package drain

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

const (
	overdue = 20 * time.Minute
	// A session is not closed on the evidence of a process alone while its chain is still moving.
	goneAfter = 2 * time.Minute
	idleAfter = 24 * time.Hour
)

// sweep looks at the live sessions: it ends those that are over without having
// said so, and lists for sending those with lines that should be sealed by now.
func sweep(h home.Home, o Options) error {
	ids, failed := h.Live().All()
	for _, id := range ids {
		failed = errors.Join(failed, sweepOne(h, id, o))
	}
	if !o.Background {
		parked, err := h.List(parkedDir).All()
		for _, id := range parked {
			err = errors.Join(err, sending(h).Add(id))
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

func sweepOne(h home.Home, id home.SessionID, o Options) error {
	now := o.Now()
	if info, err := os.Stat(filepath.Join(h.SessionDir(id), cursorFile)); err == nil && o.Background && !h.Outbox().Has(id) &&
		now.Sub(info.ModTime()).Abs() < goneAfter {
		return nil // sealed a moment ago, so neither overdue nor long silent
	}
	s, err := session.Open(h, id)
	if errors.Is(err, session.ErrNone) {
		if info, err := os.Stat(h.SessionDir(id)); err == nil && now.Sub(info.ModTime()) < goneAfter {
			return nil // it is being created
		}
		return h.Live().Remove(id)
	} else if err != nil {
		return sending(h).Add(id) // which parks it with the cause
	}
	if reason := over(s, now); reason != "" {
		lines, saved := s.NoteGap([]entry.Body{entry.End{Reason: reason}})
		if err := s.AppendNext(now, lines...); errors.Is(err, session.ErrMoved) {
			return nil // it is not over after all
		} else if err != nil {
			return err
		}
		saved()
	}
	c, _ := loadCursor(s)
	if c.Head.Seq != s.Last.Seq && (!o.Background || s.Ended() || now.Sub(c.Time).Abs() >= overdue) {
		if err := sending(h).Add(id); err != nil {
			return err
		}
	}
	if !s.Ended() {
		return nil
	}
	// A hook that resumes the session appends first and lists it second, so one of us lists it.
	err = h.Live().Remove(id)
	if again, openErr := session.Open(h, id); openErr == nil && !again.Ended() {
		return h.Live().Add(id)
	}
	return err
}

// over gives the reason for ending a session that never said it ended, or "".
func over(s *session.Session, now time.Time) string {
	switch quiet := now.Sub(s.Last.Time).Abs(); { // a line dated in the future must not keep it open until then
	case s.Ended() || s.Last.Time.IsZero():
		return ""
	case quiet >= idleAfter:
		return "idle"
	case quiet >= goneAfter && s.Launch().Process.Gone():
		return "gone"
	}
	return ""
}
