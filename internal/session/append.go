package session

import (
	"crypto/rand"
	"errors"
	"os"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

const (
	lockWait = 5 * time.Second
	// A chain is sealed whenever it moves into a new period, which keeps checkpoints under 30 minutes apart.
	sealPeriod = 20 * time.Minute
)

// ErrMoved reports that another process wrote to the chain first.
var ErrMoved = errors.New("the session went on meanwhile")

// New returns a session that is not on disk until Create.
func New(h home.Home, id home.SessionID, agent, project string) *Session {
	return &Session{Home: h, ID: id, Dir: h.SessionDir(id), Agent: agent, Project: project, key: []byte(rand.Text())}
}

// Create writes the session's mandate and first lines, or fails with ErrMoved.
func (s *Session) Create(now time.Time, mandate []byte, bodies ...entry.Body) error {
	if err := s.Home.Mkdir(s.Dir); err != nil {
		return err
	}
	return s.append(now, bodies, func(chain *os.File) error {
		if err := endsAt(chain, 0); err != nil {
			return err
		}
		return errors.Join(
			os.WriteFile(s.Path(KeyFile), s.key, 0o600),
			os.WriteFile(s.Path(MandateFile), mandate, 0o600),
			s.Home.Live().Add(s.ID),
			chain.Truncate(0), // a torn first line: the start must come first
		)
	})
}

// Append adds lines to the chain, together and in order. If they give the
// background something to do, the session goes in the outbox.
func (s *Session) Append(now time.Time, bodies ...entry.Body) error {
	return s.append(now, bodies, nil)
}

// AppendNext is Append that fails with ErrMoved unless s.Last is still the chain's last line.
func (s *Session) AppendNext(now time.Time, bodies ...entry.Body) error {
	return s.append(now, bodies, func(chain *os.File) error { return endsAt(chain, s.Last.Seq) })
}

func endsAt(chain *os.File, seq int64) error {
	head, _, err := record.ReadHead(chain)
	if err == nil && head.Seq != seq {
		return ErrMoved
	}
	return err
}

// Due reports whether appending bodies at now gives the background something to do.
func (s *Session) Due(now time.Time, bodies ...entry.Body) bool {
	for _, body := range bodies {
		switch body := body.(type) {
		case entry.End, entry.Stop, entry.HelperEnd:
			return true
		case interface{ Lodgements() []entry.Lodgement }:
			if len(body.Lodgements()) > 0 {
				return true
			}
		}
	}
	return !now.Truncate(sealPeriod).Equal(s.Last.Time.Truncate(sealPeriod))
}

// Lock keeps every other writer off the chain.
func (s *Session) Lock() (unlock func(), err error) { return files.Lock(s.Path(LockFile), lockWait) }

func (s *Session) append(now time.Time, bodies []entry.Body, first func(*os.File) error) error {
	drafts := make([]record.Draft, len(bodies))
	for i, body := range bodies {
		var err error
		if drafts[i], err = entry.Encode(body); err != nil {
			return err
		}
	}
	due := s.Due(now, bodies...)
	head, err := s.write(now, drafts, first)
	if err != nil {
		return err
	}
	for i, d := range drafts {
		s.note(record.Line{Seq: head.Seq - int64(len(drafts)-1-i), Time: now, Kind: d.Kind, Body: d.Body})
	}
	if due {
		// If this fails the lines are still safe, and the background finds them through the list of live sessions.
		_ = s.Home.Outbox().Add(s.ID)
	}
	return nil
}

func (s *Session) write(now time.Time, drafts []record.Draft, first func(*os.File) error) (record.Head, error) {
	unlock, err := s.Lock()
	if err != nil {
		return record.Head{}, err
	}
	defer unlock()
	flag := os.O_RDWR
	if first != nil {
		flag |= os.O_CREATE
	}
	chain, err := files.Open(s.Path(ChainFile), flag)
	if err != nil {
		return record.Head{}, err
	}
	defer chain.Close()
	if first != nil {
		if err := first(chain); err != nil {
			return record.Head{}, err
		}
	}
	return record.Append(chain, now, drafts...)
}
