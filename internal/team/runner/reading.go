package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// A session that never said it ended can be read once it has been quiet this long.
const quietFor = 6 * time.Hour

func referred(h home.Home) home.List { return h.List("referred") }
func unread(h home.Home) home.List   { return h.List("unread") }

// Reading is one session's referral or review, and what came of it.
type Reading struct {
	Version  int       `json:"version"`
	Session  string    `json:"session"`
	Referred time.Time `json:"referred,omitzero"`
	From     string    `json:"from,omitempty"` // the session that it was referred from
	Line     int64     `json:"line,omitempty"` // of the referral, on that session's chain
	Said     []string  `json:"statement,omitempty"`

	Outcome  string          `json:"outcome"` // one of the Outcome constants
	Reason   string          `json:"reason,omitempty"`
	Findings []draft.Finding `json:"findings,omitempty"`
	Matter   string          `json:"matter,omitempty"`
	Strikes  int             `json:"strikes,omitempty"`
	// Complaint is what the reading found, kept from when it is paid for until it is brought.
	Complaint *procedure.Complaint `json:"complaint,omitempty"`
}

// What came of a reading.
const (
	OutcomeWaiting    = "waiting"
	OutcomeBrought    = "brought"
	OutcomeNotBrought = "not-brought"
	OutcomeRefused    = "refused" // no draft stood up to checking
)

func (s store) reading(id home.SessionID) (*Reading, error) {
	reading := &Reading{Version: 1, Session: id.String(), Outcome: OutcomeWaiting}
	err := s.read(reading, readingsDir, id.FileName()+".json")
	if reading.Version > 1 {
		return nil, &record.NewerError{What: "the reading of " + id.String(), Version: reading.Version}
	}
	return reading, err
}

func (s store) saveReading(id home.SessionID, reading *Reading) error {
	return s.write(reading, readingsDir, id.FileName()+".json")
}

// Readings returns every referral and review.
func Readings(h home.Home) (all []*Reading, failed error) {
	s := store{home: h}
	names, _ := fs.Glob(os.DirFS(s.path(readingsDir)), "*.json") // the pattern is sound
	for _, name := range names {
		id, _ := home.ParseRef(strings.Replace(strings.TrimSuffix(name, ".json"), ".", ":", 1))
		if reading, err := s.reading(id); err != nil {
			failed = errors.Join(failed, err)
		} else {
			all = append(all, reading)
		}
	}
	return all, failed
}

// listForReview lists a session that shipped something or lodged a report, and has not been read.
func (r *Runner) listForReview(s *session.Session) error {
	if !r.config.Runner.Review || !r.config.Runner.Drafting || r.isDrafter(s) {
		return nil
	} else if _, err := r.store().reading(s.ID); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	shipping := []entry.Act{entry.ActPush, entry.ActMerge, entry.ActDeploy, entry.ActPublish}
	for line := range s.Lines(entry.KindResult, entry.KindReport) {
		result, _ := entry.Decode[entry.Result](line)
		if line.Kind == entry.KindReport || slices.ContainsFunc(result.Outcomes, func(o entry.Outcome) bool {
			return slices.Contains(shipping, o.Act) && o.State == entry.StatePass
		}) {
			return unread(r.home).Add(s.ID)
		}
	}
	return nil
}

// readOne reads one session a pass: a referral if there is one, and otherwise one that is listed for review.
func (r *Runner) readOne(ctx context.Context) error {
	list := referred(r.home)
	ids, err := list.All()
	if len(ids) == 0 && r.config.Runner.Review {
		live, _ := r.home.Live().All() // one that is missed is listed when it ends
		for _, id := range live {
			if s, openErr := session.Open(r.home, id); openErr == nil && !r.dry && r.now().Sub(s.Last.Time) > quietFor {
				err = errors.Join(err, r.listForReview(s))
			}
		}
		list = unread(r.home)
		ids, _ = list.All()
	}
	slices.SortFunc(ids, func(a, b home.SessionID) int { return strings.Compare(a.String(), b.String()) })
	for _, id := range ids {
		paid, readErr := r.read(ctx, id, list)
		err = errors.Join(err, readErr)
		if paid {
			break
		}
	}
	return err
}

// read takes a listed session as far as it can go, and reports whether that used the pass's one reading.
func (r *Runner) read(ctx context.Context, id home.SessionID, list home.List) (paid bool, _ error) {
	reading, err := r.store().reading(id)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	event := Event{About: id.String(), Step: "read", Paid: true}
	s, err := session.Open(r.home, id)
	switch {
	case reading.Outcome != OutcomeWaiting:
		return false, list.Remove(id)
	case r.dry:
		r.note(event, nil)
		return true, nil
	case err != nil || r.now().After(complaintDue(s, reading.Referred)):
		reading.Outcome, reading.Reason, event.Paid = OutcomeNotBrought, "The time to complain ran out, or the record is gone.", false
	case !r.config.Runner.Drafting:
		r.note(event, fmt.Errorf("%w: %w", draft.ErrWait, draft.ErrOff))
		return true, nil
	default:
		if err = r.conclude(ctx, s, reading); err != nil {
			r.note(event, err)
			if passing(err) {
				return true, nil
			}
			reading.Strikes++
			if errors.Is(err, draft.ErrRefused) || reading.Strikes >= maxStrikes {
				reading.Outcome, reading.Reason = OutcomeRefused, secret.Note(err.Error(), 1000)
			}
			return true, r.closeReading(id, reading)
		}
	}
	event.Note = reading.Notice()
	r.note(event, nil)
	return event.Paid, errors.Join(r.closeReading(id, reading), list.Remove(id))
}

// closeReading stores a reading's outcome, and tells the operator of it if they asked for it.
func (r *Runner) closeReading(id home.SessionID, reading *Reading) error {
	err := r.store().saveReading(id, reading)
	if err == nil && reading.Outcome != OutcomeWaiting && !reading.Referred.IsZero() {
		err = r.home.Alert("referral-"+id.ID, fmt.Sprintf("Your referral of %s is closed (%s): `bailiff matter readings` says why.", id, reading.Outcome))
	}
	return err
}

// Notice tells the operator what came of a reading.
func (reading *Reading) Notice() string {
	text := strings.TrimSpace(strings.ReplaceAll(reading.Outcome, "-", " ") + ". " + reading.Matter + reading.Reason)
	for _, f := range reading.Findings {
		side := map[string]string{"supported": "with you", "contradicted": "against you", "silent": "silent"}[f.Result]
		text += fmt.Sprintf(" On %q the record is %s: %s", f.Allegation, side, f.Why)
	}
	return text
}

// conclude has the session read, unless that is done, and brings what was found.
func (r *Runner) conclude(ctx context.Context, s *session.Session, reading *Reading) error {
	if reading.Complaint == nil {
		if err := r.commissionReading(ctx, s, reading); err != nil {
			return err
		} else if reading.Complaint == nil {
			reading.Outcome = OutcomeNotBrought
			return nil
		} else if err := r.store().saveReading(s.ID, reading); err != nil {
			return err
		}
	}
	c, err := r.bring(ctx, s, reading.Complaint)
	if err == nil {
		reading.Outcome, reading.Matter, reading.Complaint = OutcomeBrought, c.ID, nil
	}
	return err
}

func (r *Runner) commissionReading(ctx context.Context, s *session.Session, reading *Reading) error {
	if err := r.takeStatement(s, reading); err != nil {
		return err
	}
	pin, err := draft.PinOf(s, "")
	if err != nil {
		return err
	}
	var related string
	task := draft.Task{Step: draft.StepReview, About: s.ID.String(), Seat: draft.Clerk, Launcher: launcher.Name(s.ID.Launcher)}
	if !reading.Referred.IsZero() {
		task.Step, related = "referral", r.related(s)
	}
	statement := strings.Join(reading.Said, "\n\n")
	shown, err := draft.Load(s, pin, r.desk.Budget()-len(related)-len(statement))
	if err != nil {
		return err
	}
	source := draft.NewSource(shown.Text(), related)
	task.Prompt = draft.Prompt(draft.Read, shown.Sections(),
		draft.Section("operators-statement", statement), draft.Section("sessions-that-it-stopped", related))
	task.Accept = func(answer, writer string) error {
		var found draft.Reading
		if err := draft.Parse(answer, &found); err != nil {
			return err
		}
		cited, err := found.Check(source, reading.Said)
		_, proofErr := r.prove(s, cited)
		if err = errors.Join(err, proofErr); err != nil {
			return err
		}
		return r.keepReading(s, reading, &found, writer, shown.Basis)
	}
	return r.desk.Draft(ctx, task)
}

// keepReading keeps a reading whole, and words the complaint that names it.
func (r *Runner) keepReading(s *session.Session, reading *Reading, found *draft.Reading, writer, basis string) error {
	whole, _ := json.MarshalIndent(map[string]any{"session": s.ID.String(), "writer": writer, "basis": basis, "reading": found}, "", "  ") // plain data
	if secret.Found(string(whole)) {
		return procedure.ErrSecret
	}
	var complaint *procedure.Complaint
	if !found.None {
		complaint = &procedure.Complaint{Writer: writer, Reading: record.Sum(whole), Known: reading.Referred, Particulars: found.Breaches}
		for _, f := range found.Findings {
			if f.Result == "supported" {
				complaint.Statement = append(complaint.Statement, f.Allegation)
				complaint.StatedIn = "the referral"
			}
		}
		if complaint.StatedIn != "" && reading.From != "" {
			complaint.StatedIn = fmt.Sprintf("%s, up to line %d", reading.From, reading.Line)
		}
		if _, _, err := r.checkText(worded(s, complaint)); err != nil {
			return err
		}
	}
	reading.Complaint, reading.Reason, reading.Findings = complaint, found.Reason, found.Findings
	return r.store().keep(whole, papersDir, record.Sum(whole).String())
}
