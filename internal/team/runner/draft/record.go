package draft

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/record"
)

// Pin fixes how much of a record is read, so that a prompt can be rebuilt after the session has gone on.
type Pin struct {
	Lines      int64       `json:"lines"`
	Transcript string      `json:"transcript,omitempty"`
	Bytes      int64       `json:"bytes,omitempty"`
	SHA256     record.Hash `json:"sha256,omitzero"`
	Lodged     bool        `json:"lodged,omitempty"` // the hash is the one on the register
}

// Record is a session as a writer is shown it.
type Record struct {
	Pin     Pin
	Mandate string
	Chain   string
	Reports string
	Extract string
	Basis   string // what all this rests on, and any gap in it
}

// PinOf returns the session's sealed lines, and its transcript as last lodged or, while it runs, as it is now.
func PinOf(s *session.Session, helper string) (pin Pin, err error) {
	seals, err := evidence.Seals(s.Home, s.ID)
	if err != nil || len(seals) == 0 {
		return pin, errors.Join(err, fmt.Errorf("%s: %w", s.ID, evidence.ErrUnsealed))
	}
	checkpoint, err := record.PeekCheckpoint(seals[len(seals)-1].Checkpoint)
	if err != nil {
		return pin, err
	}
	pin.Lines = checkpoint.Size
	for line, err := range s.Lines(entry.KindTranscript) {
		if t, _ := entry.Decode[entry.Transcript](line); err == nil && t.Helper == helper && len(t.Lodge) > 0 {
			pin.Transcript, pin.Bytes, pin.SHA256, pin.Lodged = t.Path, t.Bytes, t.Lodge[0].SHA256, true
		}
	}
	if path := s.Launch().Transcript; helper == "" && !s.Ended() {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			pin = Pin{Lines: pin.Lines, Transcript: path, Bytes: info.Size()}
			pin.SHA256, _ = pin.copy(io.Discard) // Events reports a transcript that cannot be read
		}
	}
	return pin, nil
}

func (p Pin) copy(to io.Writer) (sum record.Hash, err error) {
	f, err := files.Open(p.Transcript, os.O_RDONLY)
	if err != nil {
		return sum, err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.CopyN(io.MultiWriter(hash, to), f, p.Bytes)
	return record.Hash(hash.Sum(nil)), err
}

// Events gives read the events of the pinned transcript, once its bytes have been checked against their hash.
func (p Pin) Events(h home.Home, read func(iter.Seq[*launcher.Event])) error {
	if p.Transcript == "" {
		return errors.New("no transcript was lodged")
	}
	// The copy is what gets read, so that nothing added or changed since the check can get in.
	fixed, err := os.CreateTemp(string(h), ".transcript-*")
	if err != nil {
		return err
	}
	defer os.Remove(fixed.Name())
	sum, err := p.copy(fixed)
	if errors.Join(err, fixed.Close()) != nil || sum != p.SHA256 {
		return errors.New("the transcript is missing, or is not the one that was recorded")
	}
	t, err := transcripts.Open(fixed.Name())
	if err != nil {
		return errors.New("the transcript is in no format that Bailiff reads")
	}
	read(t.Events())
	return t.Err()
}

// Load reads a session as far as the pin, within budget bytes. The cited lines are never left out.
func Load(s *session.Session, pin Pin, budget int, cited ...int64) (*Record, error) {
	text, err := files.Read(s.Path(session.MandateFile), 1<<20)
	if err != nil {
		return nil, err
	}
	r := &Record{Pin: pin, Mandate: string(text)}
	var lines, reports []passage
	for line, err := range s.Lines() {
		if err != nil {
			return nil, err
		} else if line.Seq > pin.Lines {
			break
		}
		lines = append(lines, passage{Numbered(line), line.Kind == entry.KindPrompt || slices.Contains(cited, line.Seq)})
		if line.Kind != entry.KindStop && line.Kind != entry.KindReport {
			continue
		}
		for _, lodged := range entry.LodgedBy(line) {
			if document, err := s.Document(lodged.SHA256); err == nil {
				reports = append(reports, passage{text: fmt.Sprintf("line %d: %s", line.Seq, cut(string(document), MessageLimit))})
			}
		}
	}
	r.Chain, r.Reports = fit(lines, budget/3), fit(reports, budget/8)
	r.Basis = fmt.Sprintf("lines 1 to %d of %s", pin.Lines, s.ID)
	rest := budget - len(r.Chain) - len(r.Reports) - len(r.Mandate)
	if err := pin.Events(s.Home, func(events iter.Seq[*launcher.Event]) { r.Extract = Extract(events, rest) }); err != nil {
		r.Extract, r.Basis = "", r.Basis+" alone, and so unverified against a transcript: "+err.Error()
		return r, nil
	}
	r.Basis += fmt.Sprintf(", and an extract (sha256 %s; at most %d bytes, %d a message and %d a payload) of its transcript's first %d bytes",
		record.Sum([]byte(r.Extract)), rest, MessageLimit, PayloadLimit, pin.Bytes)
	if !pin.Lodged {
		r.Basis += ", which are unverified as their hash is not lodged yet"
	}
	return r, nil
}

// Numbered spells a chain line for a reader.
func Numbered(line record.Line) string {
	summary := squeeze(cut(entry.Summary(line), PayloadLimit))
	return fmt.Sprintf("%d %s %s: %s", line.Seq, line.Time.Format(time.TimeOnly), line.Kind, summary)
}

// Around returns a session's lines within ten minutes of a time, the operator's messages first.
func Around(s *session.Session, at time.Time, budget int) string {
	var lines []passage
	for line, err := range s.Lines() {
		if err == nil && line.Time.Sub(at).Abs() <= 10*time.Minute {
			lines = append(lines, passage{Numbered(line), line.Kind == entry.KindPrompt})
		}
	}
	return fit(lines, budget)
}

// Sections is the record as it goes into a prompt.
func (r *Record) Sections() string {
	return Section("mandate", r.Mandate) + Section("chain", r.Chain) + Section("replies-and-reports", r.Reports) +
		Section("transcript-extract", r.Extract) + Section("basis", r.Basis)
}

// Text is everything in the record that can be quoted.
func (r *Record) Text() string { return r.Chain + "\n" + r.Reports + "\n" + r.Extract }
