package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

const (
	manifestFile    = "setup.json"
	manifestVersion = 1
)

// manifest is what init has done outside the home, so that uninstall can undo exactly that.
type manifest struct {
	Version  int             `json:"version"`
	Profiles []wired         `json:"profiles"`
	Files    map[string]undo `json:"files"`             // by real path
	Folders  []string        `json:"folders,omitempty"` // that init made
}

type wired struct {
	launcher.Profile
	Since time.Time `json:"since"`
}

// undo turns a file as init left it back into the file that it found. It holds
// positions and none of the text, since settings can hold credentials.
type undo struct {
	SHA256  record.Hash `json:"sha256"`
	Cuts    [][2]int    `json:"cuts"` // the ranges of bytes that were added
	Created bool        `json:"created,omitempty"`
}

// newUndo finds the cuts that turn after into before. If there are none, it matches no file.
func newUndo(before, after string, created bool) undo {
	u, kept := undo{Created: created}, 0
	for i := range len(after) {
		switch last := len(u.Cuts) - 1; {
		case kept < len(before) && after[i] == before[kept]:
			kept++
		case last >= 0 && u.Cuts[last][1] == i:
			u.Cuts[last][1]++
		default:
			u.Cuts = append(u.Cuts, [2]int{i, i + 1})
		}
	}
	if kept < len(before) {
		return undo{Created: created}
	}
	u.SHA256 = record.Sum([]byte(after))
	return u
}

// apply reports false if the file has changed since.
func (u undo) apply(text string) (string, bool) {
	if record.Sum([]byte(text)) != u.SHA256 {
		return "", false
	}
	var b strings.Builder
	from := 0
	for _, cut := range u.Cuts {
		if cut[0] < from || cut[1] < cut[0] || cut[1] > len(text) {
			return "", false
		}
		b.WriteString(text[from:cut[0]])
		from = cut[1]
	}
	return b.String() + text[from:], true
}

// loadManifest returns an empty manifest if there is none or it is damaged:
// without it, our entries are still found by what they say.
func loadManifest(h home.Home) (*manifest, error) {
	m := new(manifest)
	data, err := files.Read(h.Path(manifestFile), launcher.MaxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = json.Unmarshal(data, m)
	if m.Version > manifestVersion {
		return nil, &record.NewerError{What: h.Path(manifestFile), Version: m.Version}
	}
	if err != nil || m.Files == nil {
		m = &manifest{Files: map[string]undo{}}
	}
	m.Version = manifestVersion
	m.Profiles = slices.DeleteFunc(m.Profiles, func(w wired) bool { return adapters.For(w.Launcher) == nil })
	return m, nil
}

func (m *manifest) save(h home.Home) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return files.Write(h.Path(manifestFile), append(data, '\n'), 0o600)
}

// since is when init first wired the profile; zero if it has not.
func (m *manifest) since(p launcher.Profile) time.Time {
	if i := slices.IndexFunc(m.Profiles, func(w wired) bool { return w.Profile == p }); i >= 0 {
		return m.Profiles[i].Since
	}
	return time.Time{}
}

// without returns the file's text without what the edit added.
func (m *manifest) without(f *file, e edit) (string, error) {
	u, touched := m.Files[f.real]
	if text, ok := u.apply(f.text); ok {
		return text, nil
	}
	if !touched && e.operators {
		return f.text, nil
	}
	return e.remove(f.text)
}

// file is somebody else's file, read through any links.
type file struct {
	real, text string
	mode       fs.FileMode
	exists     bool
}

func readFile(path string) (*file, error) {
	f := &file{real: files.Resolve(path), mode: 0o600}
	data, err := files.Read(f.real, launcher.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	info, err := os.Stat(f.real)
	if err != nil {
		return nil, err
	}
	f.text, f.mode, f.exists = string(data), info.Mode().Perm(), true
	return f, nil
}

// missingFolders lists the folders above the file that do not exist.
func (f *file) missingFolders() (dirs []string) {
	for dir := filepath.Dir(f.real); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func (f *file) write(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.real), 0o700); err != nil {
		return err
	}
	if err := files.Write(f.real, []byte(text), f.mode); err != nil {
		return fmt.Errorf("it cannot be written: %w", err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
