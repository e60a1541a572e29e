package home

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// SessionID names a session. Both parts are safe as folder names and in refs.
type SessionID struct{ Launcher, ID string }

// NewSessionID names the session that a launcher calls id. An id that is not
// a plain name is replaced by its hash.
func NewSessionID(launcher, id string) SessionID { return SessionID{SafeName(launcher), SafeName(id)} }

// SafeName returns name if it is plain, and otherwise a plain name that stands for it.
func SafeName(name string) string {
	odd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	if name == "" || len(name) > 100 || strings.ContainsFunc(name, odd) {
		return "x" + record.Sum([]byte(name)).String()[:32]
	}
	return name
}

// ParseRef reads the session at the start of a ref, such as codex:01a2:report.
func ParseRef(ref string) (SessionID, bool) {
	launcher, id, ok := strings.Cut(ref, ":")
	if end := strings.IndexAny(id, ":/"); end >= 0 {
		id = id[:end]
	}
	s := SessionID{launcher, id}
	return s, ok && s == NewSessionID(launcher, id)
}

// String is the session's ref.
func (s SessionID) String() string { return s.Launcher + ":" + s.ID }

// Origin is the first line of the session's checkpoints.
func (s SessionID) Origin() string { return record.OriginPrefix + s.String() }

// FileName stands for the session in a folder that lists sessions.
func (s SessionID) FileName() string { return s.Launcher + "." + s.ID }

// SessionDir is the session's folder.
func (h Home) SessionDir(s SessionID) string { return h.Path("sessions", s.Launcher, s.ID) }

// Sessions lists every session that has a folder.
func (h Home) Sessions() ([]SessionID, error) {
	launchers, err := names(h.Path("sessions"))
	var all []SessionID
	for _, launcher := range launchers {
		ids, listErr := names(h.Path("sessions", launcher))
		err = errors.Join(err, listErr)
		for _, id := range ids {
			all = append(all, SessionID{launcher, id})
		}
	}
	return all, err
}

// List is a set of sessions, kept as empty files in a folder.
type List struct {
	home Home
	dir  string
}

// Outbox lists the sessions whose chains hold something to sign or send. What
// that is comes from the chain, so listing a session twice is harmless.
func (h Home) Outbox() List { return h.List("outbox") }

// Live lists the sessions not yet known to be over, so that nothing has to walk the finished ones.
func (h Home) Live() List { return h.List("live") }

// List returns the list kept in the named folder of the home.
func (h Home) List(name string) List { return List{h, h.Path(name)} }

// Add puts s on the list.
func (l List) Add(s SessionID) error { return l.home.Into(l.path(s), files.Touch) }

// Remove takes s off the list.
func (l List) Remove(s SessionID) error {
	if err := os.Remove(l.path(s)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Has reports whether s is on the list.
func (l List) Has(s SessionID) bool {
	_, err := os.Lstat(l.path(s))
	return err == nil
}

// All returns the list, in no order.
func (l List) All() ([]SessionID, error) {
	found, err := names(l.dir)
	var all []SessionID
	for _, name := range found {
		if s, ok := ParseRef(strings.Replace(name, ".", ":", 1)); ok {
			all = append(all, s)
		}
	}
	return all, err
}

func (l List) path(s SessionID) string { return l.dir + string(os.PathSeparator) + s.FileName() }

// names lists a folder without its hidden files. A missing folder is empty.
func names(dir string) ([]string, error) {
	d, err := files.Open(dir, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer d.Close()
	all, err := d.Readdirnames(-1)
	shown := all[:0]
	for _, name := range all {
		if name[0] != '.' {
			shown = append(shown, name)
		}
	}
	return shown, err
}
