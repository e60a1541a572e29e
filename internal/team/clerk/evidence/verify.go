// Package evidence checks a session's record against everything that was
// sealed, and proves single lines of it.
package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// The files in which the background keeps a session's seals and receipts, one a line.
const (
	SealsFile    = "seals.jsonl"
	ReceiptsFile = "receipts.jsonl"
)

// Seals returns the session's seals, oldest first.
func Seals(h home.Home, id home.SessionID) ([]record.Seal, error) {
	return files.ReadJSON[record.Seal](filepath.Join(h.SessionDir(id), SealsFile))
}

// Receipts returns the receipts for what the session lodged, its checkpoints aside.
func Receipts(h home.Home, id home.SessionID) ([]record.Receipt, error) {
	return files.ReadJSON[record.Receipt](filepath.Join(h.SessionDir(id), ReceiptsFile))
}

// Begun reports whether anything on this machine says that the session got its first
// line. A hook that was killed, or met a full disk, can leave a folder without one.
func Begun(h home.Home, id home.SessionID) bool {
	if _, err := os.Lstat(filepath.Join(h.SessionDir(id), SealsFile)); err == nil {
		return true
	}
	_, err := session.Open(h, id)
	return !errors.Is(err, session.ErrNone)
}

// ByChain sorts seals by the session that they say they are for.
func ByChain(seals []record.Seal) map[home.SessionID][]record.Seal {
	chains := map[home.SessionID][]record.Seal{}
	for _, seal := range seals {
		c, _ := record.PeekCheckpoint(seal.Checkpoint)
		if id, ok := home.ParseRef(strings.TrimPrefix(c.Origin, record.OriginPrefix)); ok && id.Origin() == c.Origin {
			chains[id] = append(chains[id], seal)
		}
	}
	return chains
}

// Report is the outcome of verifying a session.
type Report struct {
	Session string `json:"session"`
	OK      bool   `json:"ok"`
	Lines   int64  `json:"lines"`
	Sealed  int64  `json:"sealed"`           // lines after this one are not yet sealed
	Pruned  int64  `json:"pruned,omitempty"` // lines up to this one were pruned
	Line    int64  `json:"line,omitempty"`   // where the problem is, if it is on a line
	Problem string `json:"problem,omitempty"`
	Unknown string `json:"unknown,omitempty"` // why it is not OK, though no problem was found
	Note    string `json:"note,omitempty"`    // what else a reader should know of one that is OK
	// Diverged says that the chain agrees with the seals beside it, and not with a Court's, as after a restore of this machine.
	Diverged bool `json:"diverged,omitempty"`

	// On a machine with a Clerk, these come from its own record.
	Witnessed int64  `json:"witnessed,omitempty"` // lines under its copy of the checkpoint
	Witness   string `json:"witness,omitempty"`   // what it saw of the machinery
}

// Verify checks the session's chain against its own seals and those that others
// hold for it, the Clerk among them, then its mandate, documents and receipts.
func Verify(h home.Home, id home.SessionID, courtKeys []string, held ...record.Seal) Report {
	seen, silent := askClerk(h, id)
	v, err := verify(h, id, courtKeys, held, seen)
	report := Report{Session: id.String(), OK: err == nil && silent == nil, Lines: v.Seq, Sealed: v.Sealed, Pruned: v.Pruned}
	if _, newer := errors.AsType[*record.NewerError](err); newer {
		report.Unknown = err.Error()
	} else if err != nil {
		report.Problem = err.Error()
	} else if silent != nil {
		report.Unknown = "it agrees with its seals, but the Clerk's copy could not be read: " + silent.Error()
	}
	if seen != nil {
		report.Witnessed, report.Witness = seen.Sealed.Size, describe(seen)
	}
	if broken, ok := errors.AsType[*record.BrokenError](err); ok {
		report.Line = broken.Line
	}
	return report
}

func verify(h home.Home, id home.SessionID, courtKeys []string, held []record.Seal, seen *witness.Record) (record.Verified, error) {
	// Seals are read before the chain, which only grows, so a session that is running verifies too.
	own, sealsErr := Seals(h, id)
	var sealed []record.Sealed
	for _, seal := range append(own, held...) {
		c, err := seal.Open(courtKeys...)
		if err == nil && c.Origin != id.Origin() {
			err = fmt.Errorf("it is for %s", c.Origin)
		}
		if err != nil {
			return record.Verified{}, fmt.Errorf("a seal does not hold: %w", err)
		}
		sealed = append(sealed, record.Sealed{Checkpoint: c, Prev: seal.Prev})
	}
	if seen != nil {
		sealed = append(sealed, seen.Sealed)
	}
	v, err := Chain(h, id, sealed...)
	switch {
	case err != nil:
		return v, err
	case sealsErr != nil:
		return v, sealsErr
	case v.Seq == 0:
		return v, errors.New("the chain is missing or empty")
	}
	s, err := session.Open(h, id)
	if err != nil {
		return v, err
	}
	return v, errors.Join(checkMandate(s), checkDocuments(s), checkReceipts(s, courtKeys), checkWitness(s, seen))
}

// Chain verifies the session's chain against checkpoints. A missing chain is an empty one.
func Chain(h home.Home, id home.SessionID, sealed ...record.Sealed) (record.Verified, error) {
	var chain io.Reader = strings.NewReader("")
	if f, err := files.Open(filepath.Join(h.SessionDir(id), session.ChainFile), os.O_RDONLY); err == nil {
		defer f.Close()
		chain = f
	} else if !errors.Is(err, fs.ErrNotExist) {
		return record.Verified{}, err
	}
	return record.Verify(chain, sealed...)
}

func checkMandate(s *session.Session) error {
	start, _ := s.Start()
	if start.Session != s.ID.String() {
		return &record.BrokenError{Line: 1, Problem: "line 1 is not the start of this session"}
	}
	text, err := files.Read(s.Path(session.MandateFile), 64<<20)
	if err != nil {
		return fmt.Errorf("the mandate cannot be read: %w", err)
	}
	if record.Sum(text) != start.Mandate {
		return errors.New("the mandate was changed: " + session.MandateFile + " is not the one that line 1 names")
	}
	return nil
}

// checkDocuments checks every stored document, and that each reply that was lodged is among them.
func checkDocuments(s *session.Session) error {
	stored, _ := os.ReadDir(filepath.Dir(s.DocumentPath(record.Hash{}))) // a missing folder shows below
	sound := map[record.Hash]bool{}
	for _, file := range stored {
		if hash, err := record.ParseHash(file.Name()); err == nil {
			if _, err := s.Document(hash); err != nil {
				return err
			}
			sound[hash] = true
		}
	}
	for line, err := range s.Lines(entry.KindStop) {
		if err != nil {
			return err
		}
		for _, l := range entry.LodgedBy(line) {
			if _, err := os.Stat(s.DocumentPath(l.SHA256)); !sound[l.SHA256] && err != nil {
				return &record.BrokenError{Line: line.Seq, Problem: fmt.Sprintf("the reply that line %d lodged was deleted", line.Seq)}
			}
		}
	}
	return nil
}

func checkReceipts(s *session.Session, courtKeys []string) error {
	receipts, err := Receipts(s.Home, s.ID)
	for _, receipt := range receipts {
		if _, err := receipt.Verify(courtKeys...); err != nil {
			return err
		}
	}
	return err
}
