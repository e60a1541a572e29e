package update

import (
	"fmt"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
	"bailiff/record"
)

const (
	stateFile    = "update.json"
	stateVersion = 1
)

// State is what the machine knows of its team's releases.
type State struct {
	Version int       `json:"version"`
	Key     string    `json:"key,omitempty"`     // the release key that the operator trusts
	Adopted string    `json:"adopted,omitempty"` // the highest release so far
	Checked time.Time `json:"checked,omitzero"`  // when the Court last gave an answer
	// NotCurrent says why the last release that was offered was not adopted.
	NotCurrent string `json:"not_current,omitempty"`
}

// ReadState reads the state. A machine that has never checked has none.
func ReadState(h home.Home) (State, error) {
	stored, err := files.ReadJSON[State](h.Path(stateFile))
	switch {
	case err != nil:
		return State{}, fmt.Errorf("delete this file, and trust the release key again: %w", err)
	case len(stored) == 0:
		return State{}, nil
	case stored[0].Version > stateVersion:
		return State{}, &record.NewerError{What: h.Path(stateFile), Version: stored[0].Version}
	}
	return stored[0], nil
}

func (s State) save(h home.Home) error {
	s.Version = stateVersion
	return files.WriteJSON(h.Path(stateFile), s)
}

// Installed is the release below which the machine does not go. The programs'
// own manifest counts too, since an update can be cut short before it is noted here.
func (s State) Installed(h home.Home) string {
	signed, _ := files.Read(h.Path(binDir, release.ManifestFile), release.MaxManifest)
	beside, _ := release.Open(signed, s.Key) // programs that init copied have none
	return slices.MaxFunc([]string{release.Version, s.Adopted, beside.Version}, release.Compare)
}

// Newer reports whether the installed programs are a signed release above this program's own, which init must not undo.
func Newer(h home.Home) bool {
	s, _ := ReadState(h) // with no key, nothing is signed
	signed, _ := files.Read(h.Path(binDir, release.ManifestFile), release.MaxManifest)
	m, err := release.Open(signed, s.Key)
	return err == nil && release.Compare(m.Version, release.Version) > 0 && installed(h, m.For(release.Platform))
}

func installed(h home.Home, wanted []release.File) bool {
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(f release.File) bool { return !f.Is(h.Path(binDir, f.Name())) })
}

// Trust makes key the one whose releases the machine adopts. The caller holds the home's lock.
func Trust(h home.Home, key string) error {
	if err := release.CheckKey(key); err != nil {
		return err
	}
	s, err := ReadState(h)
	if err != nil {
		return err
	}
	s.Key, s.Checked = key, time.Time{}
	return s.save(h)
}
