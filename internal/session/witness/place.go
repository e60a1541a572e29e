// Package witness is how the operator's programs find and ask the Clerk, the
// daemon that runs under an account of its own. The hook links it, so it
// reaches the socket without package net.
package witness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// ConfigVersion is the format of a Config, and of what the Clerk stores.
const ConfigVersion = 1

// Base replaces the system's folder of Clerks, for tests that run one in their
// own process. No variable or setting moves it, as the operator's account could set those.
var Base string

// Place is the folder of one install's Clerk. Only an administrator can make or remove it.
type Place string

// PlaceOf returns where the Clerk of an install is, or would be.
func PlaceOf(h home.Home) Place {
	user, err := filepath.EvalSymlinks(h.User())
	if err != nil {
		user = h.User()
	}
	return Place(filepath.Join(cmp.Or(Base, systemBase()), record.Sum([]byte(user)).String()[:12]))
}

// Path joins names onto the place.
func (p Place) Path(names ...string) string {
	return filepath.Join(append([]string{string(p)}, names...)...)
}

// Name is that of the Clerk's service.
func (p Place) Name() string { return "bailiff-clerk-" + filepath.Base(string(p)) }

// Bin is the path of the administrator's copy of a program.
func (p Place) Bin(program string) string { return home.Home(p).Bin(program) }

// ConfigPath is where the Config is kept.
func (p Place) ConfigPath() string { return p.Path("clerk.json") }

// Config is what the administrator fixed when installing the Clerk.
type Config struct {
	Version  int       `json:"version"`
	Since    time.Time `json:"since"`
	Home     home.Home `json:"home"`
	Operator string    `json:"operator"` // the only caller admitted: a uid, or on Windows a SID
	Account  string    `json:"account"`  // the Clerk's own, by name
	Key      string    `json:"key"`      // the Clerk's public key

	Release    string                 `json:"release"`
	Programs   map[string]record.Hash `json:"programs"`
	ReleaseKey string                 `json:"release_key,omitempty"` // vouches for later programs
	Profiles   []launcher.Profile     `json:"profiles"`              // watched between sessions
	Complaints string                 `json:"complaints"`
	Presence   string                 `json:"presence,omitempty"` // must exist for the enrolment to be withdrawn
}

// Clerk is an installed Clerk, which may or may not be running.
type Clerk struct {
	Place
	Config
}

// Find returns the Clerk of an install, or nil if it has none. On a machine
// with no Clerk it costs one failed stat.
func Find(h home.Home) (*Clerk, error) {
	if _, err := os.Stat(cmp.Or(Base, systemBase())); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	c, err := PlaceOf(h).Open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return c, err
}

// Open reads the place's Config.
func (p Place) Open() (*Clerk, error) {
	data, err := files.Read(p.ConfigPath(), 1<<20)
	if err != nil {
		return nil, err
	}
	c := &Clerk{Place: p}
	err = json.Unmarshal(data, &c.Config)
	if c.Version > ConfigVersion {
		return nil, &record.NewerError{What: p.ConfigPath(), Version: c.Version}
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged, and `bailiff clerk install` writes it again: %w", p.ConfigPath(), err)
	}
	return c, nil
}

// Programs names the programs that the Clerk inspects.
func Programs() []string { return []string{home.Program, home.HookProgram} }
