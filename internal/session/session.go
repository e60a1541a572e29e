// Package session is one session's folder and chain, and the Step through
// which the hook's checks see an event and answer it.
package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// The files of a session's folder that are not caches.
const (
	ChainFile   = "chain.jsonl"
	MandateFile = "mandate.md"
	KeyFile     = "key"
	LockFile    = "lock"
	documents   = "documents"
)

// ErrNone reports a session that has no chain.
var ErrNone = errors.New("there is no record of this session")

// Session is a session as its chain stood when it was opened, with what was appended through it since.
type Session struct {
	Home    home.Home
	ID      home.SessionID
	Dir     string
	Agent   string // see entry.Start
	Project string
	Last    record.Line // the last line, without its body

	key  []byte // nil until it is needed, which for a listing is never
	kept []record.Line
}

// Open loads a session. It reads the summary and the few lines since, never the whole chain.
func Open(h home.Home, id home.SessionID) (*Session, error) {
	s := &Session{Home: h, ID: id, Dir: h.SessionDir(id)}
	if err := s.load(); errors.Is(err, fs.ErrNotExist) || err == nil && s.Last.Seq == 0 {
		return nil, fmt.Errorf("%s: %w", id, ErrNone)
	} else if err != nil {
		return nil, err
	}
	if starts := s.Kept(entry.KindStart); len(starts) > 0 {
		start := string(starts[0].Body)
		if version := int(gjson.Get(start, "version").Int()); version > record.Version {
			return nil, &record.NewerError{What: s.Path(ChainFile), Version: version}
		}
		s.Agent, s.Project = gjson.Get(start, "agent").Str, gjson.Get(start, "project").Str
	}
	return s, nil
}

// Path is the path of a file in the session's folder.
func (s *Session) Path(name string) string { return s.Dir + string(filepath.Separator) + name }

// Kept returns the session's lines of one kind for which entry.Kept holds, oldest first.
func (s *Session) Kept(kind string) (lines []record.Line) {
	for _, line := range s.kept {
		if line.Kind == kind {
			lines = append(lines, line)
		}
	}
	return lines
}

// AllKept returns the kept lines of every kind.
func (s *Session) AllKept() []record.Line { return s.kept }

// Bodies decodes the kept lines of B's kind, leaving out any that are damaged.
func Bodies[B entry.Body](s *Session) (bodies []B) {
	var zero B
	for _, line := range s.Kept(zero.Kind()) {
		if body, err := entry.Decode[B](line); err == nil {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// Start returns the first line's body and time. They are zero if it is damaged.
func (s *Session) Start() (entry.Start, time.Time) {
	if lines := s.Kept(entry.KindStart); len(lines) > 0 {
		start, _ := entry.Decode[entry.Start](lines[0])
		return start, lines[0].Time
	}
	return entry.Start{}, time.Time{}
}

// Launch returns the latest run of the launcher on this session.
func (s *Session) Launch() entry.Launch {
	if resumes := Bodies[entry.Resume](s); len(resumes) > 0 {
		return resumes[len(resumes)-1].Launch
	}
	start, _ := s.Start()
	return start.Launch
}

// Accepted reports whether the mandate has been accepted.
func (s *Session) Accepted() bool { return len(s.Kept(entry.KindAccept)) > 0 }

// Ended reports whether the session has ended and not been resumed.
func (s *Session) Ended() (ended bool) {
	for _, line := range s.kept {
		ended = line.Kind == entry.KindEnd || ended && line.Kind != entry.KindResume
	}
	return ended
}

// Keyed hashes text under the session's own key, so that someone who is shown
// a line cannot test guesses at what was typed or printed.
func (s *Session) Keyed(text string) string {
	if s.key == nil {
		s.key = s.readKey()
	}
	mac := hmac.New(sha256.New, s.key)
	_, _ = mac.Write(unsafe.Slice(unsafe.StringData(text), len(text))) // a hash only reads it, and output can be 50 MB
	return hex.EncodeToString(mac.Sum(nil))
}

// Token is what an agent gives to accept the mandate.
func (s *Session) Token() string { return s.Keyed("acceptance")[:12] }

// Rel spells path as lines do: relative to the project with forward slashes, or else whole.
func (s *Session) Rel(path string) string {
	if path == s.Project {
		return "."
	}
	if rel, ok := strings.CutPrefix(path, s.Project+string(filepath.Separator)); ok {
		return filepath.ToSlash(rel)
	}
	return path
}

// Abs undoes Rel.
func (s *Session) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Project, filepath.FromSlash(path))
}

// UntoldFile holds context for the agent that waits for an event which can pass it on.
const UntoldFile = "untold"

// TellLater gives the agent context at its next event.
func (s *Session) TellLater(text string) error {
	f, err := files.Open(s.Path(UntoldFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n" + text)
	return errors.Join(err, f.Close())
}

// Keep stores a document that a line is about to lodge, and returns its hash.
// The caller has masked it.
func (s *Session) Keep(document []byte) (record.Hash, error) {
	hash := record.Sum(document)
	return hash, s.Home.Into(s.DocumentPath(hash), func(path string) error {
		if info, err := os.Stat(path); err == nil && info.Size() == int64(len(document)) {
			return nil
		}
		return files.Replace(path, document)
	})
}

// DocumentPath is where Keep stores the document with this hash.
func (s *Session) DocumentPath(hash record.Hash) string {
	return filepath.Join(s.Dir, documents, hash.String())
}

// Document returns what Keep stored, having checked it against its hash.
func (s *Session) Document(hash record.Hash) ([]byte, error) {
	f, err := files.Open(s.DocumentPath(hash), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	document, err := io.ReadAll(f)
	if err == nil && record.Sum(document) != hash {
		err = fmt.Errorf("%s was changed after it was recorded", f.Name())
	}
	return document, err
}
