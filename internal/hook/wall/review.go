package wall

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Shadow is a rule that would have held calls, and did not.
type Shadow struct {
	Rule   string    `json:"rule"`
	Source string    `json:"source"`
	Mode   string    `json:"mode"` // shadow, observe or paused
	Calls  int       `json:"calls"`
	Last   time.Time `json:"last"`
	Reason string    `json:"reason"`          // of the last
	Would  string    `json:"would,omitempty"` // what the last would do
}

// Shadowed returns what would have been held since a time, in every session, the most frequent first.
func Shadowed(h home.Home, since time.Time) ([]Shadow, error) {
	ids, err := h.Sessions()
	var all []Shadow
	for _, id := range ids {
		s := &session.Session{Home: h, ID: id, Dir: h.SessionDir(id)}
		if files.Stat(filepath.Join(s.Dir, session.ChainFile)).Changed().Before(since) {
			continue
		}
		for line, readErr := range s.Lines(entry.KindHold) {
			err = errors.Join(err, readErr)
			hold, decodeErr := entry.Decode[entry.Hold](line)
			if decodeErr != nil || hold.Stops() || hold.Rule == "" || line.Time.Before(since) {
				continue
			}
			i := slices.IndexFunc(all, func(s Shadow) bool { return s.Rule == hold.Rule && s.Source == hold.Source && s.Mode == hold.Mode })
			if i < 0 {
				i, all = len(all), append(all, Shadow{Rule: hold.Rule, Source: hold.Source, Mode: hold.Mode})
			}
			all[i].Calls++
			if !line.Time.Before(all[i].Last) {
				all[i].Last, all[i].Reason, all[i].Would = line.Time, hold.Reason, hold.Would
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Shadow) int { return cmp.Compare(b.Calls, a.Calls) })
	return all, err
}

// pausesFile lists every pause, since one can be made while no session runs.
const pausesFile = "pauses.jsonl"

// RecordPause notes a pause, or with a zero until its end, in the home and on the chain of each running session.
func RecordPause(h home.Home, now, until time.Time) error {
	var line entry.Pause
	if !until.IsZero() {
		line.Until = until.UTC().Format(record.TimeFormat)
	}
	live, err := h.Live().All()
	errs := []error{err, files.AppendJSON(h.Path(pausesFile),
		map[string]any{"version": 1, "time": now.UTC().Format(record.TimeFormat), "until": line.Until})}
	for _, id := range live {
		if s, err := session.Open(h, id); err == nil && !s.Ended() {
			errs = append(errs, s.Append(now, line))
		}
	}
	return errors.Join(errs...)
}
