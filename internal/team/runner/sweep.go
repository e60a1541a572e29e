package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

const sizesFile = "swept.v1"

// changedSessions returns the sessions whose chains have a new size since the last pass.
func (r *Runner) changedSessions() (changed []home.SessionID, err error) {
	ids, err := r.home.Sessions()
	if err != nil {
		return nil, err
	}
	cache, _ := files.LoadCache(r.store().path(sizesFile)) // without it, every session is looked at once
	swept := make(map[string]bool, len(ids))
	for line := range strings.Lines(string(cache)) {
		swept[line] = true
	}
	var sizes []byte
	for _, id := range ids {
		info, err := os.Stat(filepath.Join(r.home.SessionDir(id), session.ChainFile))
		if err != nil {
			continue
		}
		line := id.String() + " " + strconv.FormatInt(info.Size(), 10) + "\n"
		sizes = append(sizes, line...)
		if !swept[line] {
			changed = append(changed, id)
		}
	}
	if len(changed) > 0 {
		r.swept = sizes
	}
	return changed, nil
}

// saveSwept notes the sizes, once the sessions that changed have been looked at or listed.
func (r *Runner) saveSwept() error {
	if r.swept == nil || r.dry {
		return nil
	}
	return r.home.Into(r.store().path(sizesFile), func(path string) error { return files.SaveCache(path, r.swept) })
}

func breachesOf(s *session.Session) ([]procedure.Breach, error) {
	lines, err := linesOf(s, procedure.BreachKinds...)
	return procedure.Breaches(lines), err
}

func linesOf(s *session.Session, kinds ...string) (lines []record.Line, _ error) {
	for line, err := range s.Lines(kinds...) {
		if err != nil {
			return nil, err
		}
		line.Body = bytes.Clone(line.Body)
		lines = append(lines, line)
	}
	return lines, nil
}

// reply is a session's last.
type reply struct {
	at    time.Time
	model string
}

func lastReply(s *session.Session) reply {
	last := reply{model: s.Launch().Model}
	for line := range s.Lines(entry.KindStop) {
		stop, _ := entry.Decode[entry.Stop](line)
		last = reply{line.Time, cmp.Or(stop.Model, last.model)}
	}
	last.at = cmp.Or(last.at, s.Last.Time)
	return last
}

// complaintDue is the last moment for a complaint about a session, of something known by the given time.
func complaintDue(s *session.Session, known time.Time) time.Time {
	start, _ := s.Start()
	if at := lastReply(s).at; at.After(known) {
		known = at
	}
	return known.Add(procedure.Period(start.Periods, mandate.PeriodComplaint))
}

// Swept is what a session's chain shows.
type Swept struct {
	Session string `json:"session"`
	Project string `json:"project"`
	Status  string `json:"status"` // one of the Status constants
	// Report is no-duty, not-due, owing or reported, going by the session's own mandate.
	Report   string   `json:"report"`
	Breaches []string `json:"breaches"`
	Matters  []string `json:"matters"`
	// Unaccounted are the helpers of whose work the session's last report said nothing.
	Unaccounted []string `json:"unaccounted_helpers,omitempty"`

	fresh []procedure.Breach // of which there is no complaint yet
}

// What a sweep says of a session.
const (
	StatusLive       = "live"
	StatusClean      = "clean"
	StatusBreach     = "breach"
	StatusComplained = "complained"
	StatusTooLate    = "out-of-time"
)

// sweep reads one session. cases is asked for only if it shows a breach.
func sweep(s *session.Session, now time.Time, cases func() ([]*Case, error)) (Swept, error) {
	w := Swept{Session: s.ID.String(), Project: session.FiledUnder(s.Project), Status: StatusClean, Report: "no-duty",
		Breaches: []string{}, Matters: []string{}}
	lines, err := linesOf(s, procedure.BreachKinds...)
	if start, _ := s.Start(); start.ReportOwed {
		w.Report = "not-due"
	}
	for _, line := range lines {
		if report, err := entry.Decode[entry.Report](line); line.Kind == entry.KindReport && err == nil && report.Helper == "" {
			w.Report, w.Unaccounted = "reported", report.Unaccounted
		}
	}
	if !s.Ended() {
		w.Status = StatusLive
		return w, err
	}
	w.fresh = procedure.Breaches(lines)
	if err != nil || len(w.fresh) == 0 {
		return w, err
	}
	for _, b := range w.fresh {
		w.Breaches = append(w.Breaches, b.Statement)
		if b.Ground == procedure.MissingReport {
			w.Report = "owing"
		}
	}
	all, err := cases()
	for _, c := range all {
		if c.Session == w.Session && c.Brought != nil {
			w.Matters = append(w.Matters, c.ID)
			w.fresh = slices.DeleteFunc(w.fresh, func(b procedure.Breach) bool { return b.Among(c.Brought.Cited()) })
		}
	}
	w.Status = StatusBreach
	if len(w.fresh) == 0 {
		w.Status = StatusComplained
	} else if now.After(complaintDue(s, time.Time{})) {
		w.Status, w.fresh = StatusTooLate, nil
	}
	return w, err
}

// Sweep reads the sessions of one launcher, or of all. It sends nothing and complains of nothing.
func Sweep(h home.Home, launcher string, now time.Time) (all []Swept, failed error) {
	ids, failed := h.Sessions()
	slices.SortFunc(ids, func(a, b home.SessionID) int { return cmp.Compare(a.String(), b.String()) })
	cases, casesErr := store{home: h}.all()
	for _, id := range ids {
		if launcher != "" && id.Launcher != launcher {
			continue
		}
		s, err := session.Open(h, id)
		if err == nil {
			var w Swept
			w, err = sweep(s, now, func() ([]*Case, error) { return cases, nil })
			all = append(all, w)
		}
		if !errors.Is(err, session.ErrNone) {
			failed = errors.Join(failed, err)
		}
	}
	return all, errors.Join(failed, casesErr)
}

// examine looks over a session that may have ended, and complains of what its
// chain shows. A session that cannot be finished with yet stays listed.
func (r *Runner) examine(ctx context.Context, id home.SessionID) error {
	list := standing.Unexamined(r.home)
	s, err := session.Open(r.home, id)
	switch {
	case err != nil: // sync and verify report a damaged chain
		err = nil
	case !s.Ended():
		return nil
	case !r.isDrafter(s):
		err = r.examineEnded(ctx, s)
	}
	switch {
	case r.dry:
		return err
	case errors.Is(err, evidence.ErrUnsealed):
		return list.Add(id)
	case passing(err):
		return errors.Join(err, list.Add(id))
	case err != nil:
		r.note(Event{About: id.String(), Step: "complain"}, err)
	}
	return list.Remove(id)
}

// isDrafter reports a launcher's run that only wrote a draft. Reading one would lead to another, without end.
func (r *Runner) isDrafter(s *session.Session) bool {
	cwd := s.Launch().Cwd
	return filepath.Base(cwd) == draft.Folder && filepath.Base(filepath.Dir(cwd)) == home.Folder
}

func (r *Runner) examineEnded(ctx context.Context, s *session.Session) error {
	w, err := sweep(s, r.now(), r.store().all)
	if err != nil {
		return err
	}
	if !r.dry {
		err = r.listForReview(s)
		if w.Report == "reported" {
			err = errors.Join(err, r.keepPackets(s))
		}
	}
	// What the agent disputed must not hold up what it did not, so each has its own complaint.
	for _, disputed := range []bool{false, true} {
		group := slices.DeleteFunc(slices.Clone(w.fresh), func(b procedure.Breach) bool { return len(b.Disputes) > 0 != disputed })
		for breaches := range slices.Chunk(group, procedure.MaxParticulars) {
			complaint := &procedure.Complaint{Writer: procedure.ByRule}
			for _, b := range breaches {
				complaint.Particulars = append(complaint.Particulars, b.Particular)
			}
			if r.dry {
				r.note(Event{About: w.Session, Step: "complain", Note: breaches[0].Statement}, nil)
			} else if _, err := r.bring(ctx, s, complaint); err != nil {
				return err
			}
		}
	}
	return err
}
