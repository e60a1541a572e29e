package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/home"
)

// Matches reports whether name, as a person typed it, is the start of id or of its ref.
func Matches(id home.SessionID, name string) bool {
	return strings.HasPrefix(id.ID, name) || strings.HasPrefix(id.String(), name)
}

// Pick returns the one session among ids that name stands for.
func Pick(ids []home.SessionID, name string) (home.SessionID, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id home.SessionID) bool { return !Matches(id, name) })
	if exact := slices.IndexFunc(ids, func(id home.SessionID) bool { return id.ID == name || id.String() == name }); exact >= 0 {
		return ids[exact], nil
	}
	switch len(ids) {
	case 0:
		return home.SessionID{}, fmt.Errorf("%q: %w", name, ErrNone)
	case 1:
		return ids[0], nil
	}
	return home.SessionID{}, fmt.Errorf("%q matches %d sessions, such as %s and %s: give more of the id", name, len(ids), ids[0], ids[1])
}

// Resolve returns the session that a person means by name: an id, the start of
// one, or "" for the latest.
func Resolve(h home.Home, name string) (home.SessionID, error) {
	ids, err := h.Sessions()
	switch {
	case err != nil:
		return home.SessionID{}, err
	case !h.Exists():
		return home.SessionID{}, home.ErrMissing
	case name != "":
		return Pick(ids, name)
	case len(ids) == 0:
		return home.SessionID{}, errors.New("no session has been recorded yet")
	}
	var latest time.Time
	pick := ids[0]
	for _, id := range ids {
		if at := Modified(h, id); at.After(latest) {
			latest, pick = at, id
		}
	}
	return pick, nil
}

// Modified returns when a session's chain was last written, or the zero time if it has none.
func Modified(h home.Home, id home.SessionID) time.Time {
	info, err := os.Stat(filepath.Join(h.SessionDir(id), ChainFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Find opens the session that Resolve names.
func Find(h home.Home, name string) (*Session, error) {
	id, err := Resolve(h, name)
	if err != nil {
		return nil, err
	}
	return Open(h, id)
}
