package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// Complain brings a complaint that a person has worded, and takes the free steps that follow.
func (r *Runner) Complain(ctx context.Context, s *session.Session, complaint *procedure.Complaint) (*Case, error) {
	complaint.Writer = procedure.ByPerson
	c, err := r.bring(ctx, s, complaint)
	return c, r.follow(ctx, c, err)
}

// ComplainFrom brings the complaint in a file, which must be under the complaints root.
func (r *Runner) ComplainFrom(ctx context.Context, path string) (*Case, error) {
	name := path
	if abs, err := filepath.Abs(path); err == nil {
		if _, err := os.Lstat(abs); err == nil {
			name, _ = filepath.Rel(r.root(), abs) // one that leads out is refused below
		}
	}
	text, err := procedure.ReadComplaint(r.root(), name)
	if err != nil {
		return nil, err
	}
	complaint, s, err := r.checkText(text)
	if err != nil {
		return nil, err
	}
	c, err := r.bringFile(ctx, s, complaint, filepath.ToSlash(name), text)
	return c, r.follow(ctx, c, err)
}

// follow places a complaint that was brought by hand.
func (r *Runner) follow(ctx context.Context, c *Case, err error) error {
	if err == nil && !r.config.Runner.Manual {
		err = r.advance(ctx, c)
	}
	return errors.Join(err, r.publish())
}

// bring writes a complaint under the complaints root, and brings it.
func (r *Runner) bring(ctx context.Context, s *session.Session, complaint *procedure.Complaint) (*Case, error) {
	text := worded(s, complaint)
	complaint, _, err := r.checkText(text)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s.%.8s.md", s.ID.FileName(), record.Sum([]byte(text)))
	if err := r.writeUnderRoot(name, text); err != nil {
		return nil, err
	}
	return r.bringFile(ctx, s, complaint, name, text)
}

// worded returns the text of a complaint about a session.
func worded(s *session.Session, complaint *procedure.Complaint) string {
	start, _ := s.Start()
	complaint.Session, complaint.Mandate = s.ID.String(), start.Mandate
	if complaint.Writer == procedure.ByRule { // masked words can look like a credential again once they are cut and quoted
		return secret.Mask(complaint.Text())
	}
	return complaint.Text()
}

func (r *Runner) writeUnderRoot(name, text string) error {
	path := filepath.Join(r.root(), name)
	if r.config.Runner.ComplaintsRoot != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
	}
	return r.home.Into(path, func(path string) error { return files.Write(path, []byte(text), 0o600) })
}

// checkText reads a complaint, and holds it against the session's own record: its mandate, clauses, lines and quotes.
func (r *Runner) checkText(text string) (*procedure.Complaint, *session.Session, error) {
	complaint, err := procedure.ParseComplaint(text)
	if err != nil {
		return nil, nil, err
	} else if secret.Found(text) {
		return nil, nil, fmt.Errorf("the complaint: %w", procedure.ErrSecret)
	}
	s, err := r.session(complaint.Session)
	if err != nil {
		return nil, nil, err
	}
	if due := complaintDue(s, complaint.Known); r.now().After(due) || complaint.Known.After(r.now().Add(time.Hour)) {
		return nil, nil, fmt.Errorf("the time to complain ran out on %s; a \"Known:\" time in the past starts it from when you learnt of the breach",
			due.Format(time.DateTime))
	}
	mandateText, err := mandateOf(s)
	if err != nil {
		return nil, nil, err
	}
	bundle, err := r.prove(s, append(complaint.Cited(), 1))
	if err != nil {
		return nil, nil, err
	}
	lines := (&procedure.Paper{Evidence: bundle}).ProvedLines()
	err = complaint.Check(mandateText, func(seq int64) (record.Line, bool) { line, ok := lines[seq]; return line, ok })
	return complaint, s, errors.Join(err, r.checkQuotes(s, complaint))
}

func (r *Runner) checkQuotes(s *session.Session, complaint *procedure.Complaint) error {
	var quotes []string
	for _, p := range complaint.Particulars {
		quotes = append(quotes, p.Quotes...)
	}
	if len(quotes) == 0 || complaint.Reading != (record.Hash{}) { // a reading's were checked against what its writer was shown
		return nil
	}
	pin, err := draft.PinOf(s, complaint.Helper)
	if err != nil {
		return err
	}
	whole, err := draft.Load(s, pin, math.MaxInt32)
	if err != nil {
		return err
	}
	return draft.NewSource(whole.Text()).Check(quotes...)
}

func (r *Runner) bringFile(ctx context.Context, s *session.Session, complaint *procedure.Complaint, name, text string) (*Case, error) {
	respondent := s.Agent
	if complaint.Helper != "" {
		engaged, err := engagements(s)
		i := slices.IndexFunc(engaged, func(e engagement) bool { return e.ID == complaint.Helper })
		if i < 0 {
			return nil, errors.Join(fmt.Errorf("the session has no helper with the id %.80q", complaint.Helper), err)
		}
		respondent = engaged[i].Agent
	}
	agent, err := r.link.As(ctx, respondent)
	if err != nil {
		return nil, err
	}
	start, _ := s.Start()
	c, err := r.open(ctx, entry.Clerk, procedure.Opening{
		Kind: procedure.KindComplaint, Respondent: agent.Handle, Session: complaint.Session, Model: lastReply(s).model, Periods: start.Periods,
		Move: procedure.Move{Act: procedure.Bring, File: name, SHA256: record.Sum([]byte(text))},
	}, func(c *Case) { c.Agents[procedure.Respondent] = respondent })
	if err == nil && len(c.Steps) == 1 {
		r.note(Event{About: c.ID, Step: "complain", Note: complaint.Session + ": " + c.Headline()}, nil)
	}
	return c, err
}
