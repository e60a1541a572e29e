package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

const (
	stateFile    = "court.json"
	stateVersion = 1
)

// State is which Courts the machine has joined.
type State struct {
	Version int          `json:"version"`
	Joined  *Membership  `json:"joined,omitempty"`
	Former  []Membership `json:"former,omitempty"` // kept so that their receipts stay verifiable
}

// Membership is the machine's place at a team's Court.
type Membership struct {
	URL          string            `json:"url"`
	Key          string            `json:"key"`            // pinned when it joined; it names the Court on this machine for good
	Keys         []string          `json:"keys,omitempty"` // all that the Court has had, oldest first, once it has rotated its key
	Certificates string            `json:"certificates,omitempty"`
	Proxy        string            `json:"proxy,omitempty"` // the background has no environment to find it in
	Account      string            `json:"account"`
	Email        string            `json:"email"`
	Approval     string            `json:"approval,omitempty"`
	Since        time.Time         `json:"since"`
	Left         time.Time         `json:"left,omitzero"`
	Before       []Span            `json:"before,omitempty"`    // the earlier times when this machine belonged to the same Court
	Untold       bool              `json:"untold,omitempty"`    // the Court has yet to hear that the machine left
	Member       string            `json:"member,omitempty"`    // the machine's random name within a pool; empty if it is in none
	KeepDays     int               `json:"keep_days,omitempty"` // as the Court last gave it; see courtapi.Me
	Agents       map[string]Filing `json:"agents"`              // by local name
}

// Span is a time during which the machine was joined.
type Span struct {
	Since time.Time `json:"since"`
	Left  time.Time `json:"left"`
}

// Covers reports whether the machine belonged to the Court at a time, which a chain gives to the millisecond.
func (m *Membership) Covers(t time.Time) bool {
	within := func(s Span) bool {
		return !t.Before(s.Since.Truncate(time.Millisecond)) && (s.Left.IsZero() || t.Before(s.Left))
	}
	return within(Span{Since: m.Since}) || slices.ContainsFunc(m.Before, within)
}

// AllKeys returns the Court's keys, oldest first.
func (m *Membership) AllKeys() []string {
	if len(m.Keys) == 0 {
		return []string{m.Key}
	}
	return m.Keys
}

// NewestKey is the key that the Court signs with now, as far as the machine knows.
func (m *Membership) NewestKey() string {
	keys := m.AllKeys()
	return keys[len(keys)-1]
}

// InPool reports whether the machine is one of a pool's members.
func (m *Membership) InPool() bool { return m != nil && m.Member != "" }

// Filing is how a Court knows one of the machine's agents.
type Filing struct {
	ID            int64    `json:"id"`
	Key           string   `json:"key"`
	Handle        string   `json:"handle"`
	FormerHandles []string `json:"former_handles,omitempty"`
}

func (s State) all() []Membership {
	if s.Joined == nil {
		return s.Former
	}
	return append(slices.Clone(s.Former), *s.Joined)
}

// ReadState reads the machine's state. One that never joined has none.
func ReadState(h home.Home) (s State, err error) {
	path := h.Path(stateFile)
	data, err := files.Read(path, 16<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	} else if err != nil {
		return State{}, err
	}
	err = json.Unmarshal([]byte(files.Text(data)), &s)
	if s.Version > stateVersion {
		return State{}, &record.NewerError{What: path, Version: s.Version}
	} else if err != nil {
		return State{}, fmt.Errorf("%s, which names the Court this machine joined, is damaged: %w", path, err)
	}
	return s, nil
}

// update changes the state on disk, as it is now and not as the link first read it.
func (l *Link) update(change func(*State) error) (State, error) {
	unlock, err := files.Lock(l.Home.Path(stateFile+".lock"), time.Minute)
	if err != nil {
		return State{}, err
	}
	defer unlock()
	s, err := ReadState(l.Home)
	if err != nil {
		return s, err
	}
	if err := change(&s); err != nil {
		return s, err
	}
	s.Version = stateVersion
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return s, err
	}
	return s, files.Write(l.Home.Path(stateFile), append(data, '\n'), 0o600)
}

// amend changes the machine's membership, here and on disk, unless it has meanwhile left that Court.
func (l *Link) amend(change func(*Membership)) error {
	m := l.state.Joined
	change(m)
	_, err := l.update(func(s *State) error {
		if s.Joined != nil && s.Joined.Key == m.Key {
			change(s.Joined)
		}
		return nil
	})
	return err
}

// file records how the joined Court knows an agent, if that is news.
func (l *Link) file(name string, f Filing) error {
	m := l.state.Joined
	if m == nil || m.Agents[name].ID == f.ID && m.Agents[name].Key == f.Key && m.Agents[name].Handle == f.Handle {
		return nil
	}
	return l.amend(func(m *Membership) {
		if m.Agents == nil {
			m.Agents = map[string]Filing{}
		}
		m.Agents[name] = f
	})
}
