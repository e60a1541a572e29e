package daemon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// trust is the programs that the operator is meant to be running.
type trust struct {
	release  string
	programs map[string]record.Hash
	copies   string // the folder with the Clerk's own copies
}

// trustOf returns the programs that the administrator installed, or the newest
// that the Clerk has adopted since. Those are checked afresh against the release key.
func trustOf(c *witness.Clerk) trust {
	best := trust{c.Release, c.Programs, c.Path("bin")}
	dirs, _ := os.ReadDir(c.Path(adoptedDir)) // with none, nothing was adopted
	for _, dir := range dirs {
		if t, _, err := signedFor(c, c.Path(adoptedDir, dir.Name())); err == nil && release.Compare(t.release, best.release) >= 0 {
			best = t
		}
	}
	return best
}

// signedFor reads the manifest in dir, and checks the programs beside it.
func signedFor(c *witness.Clerk, dir string) (t trust, signed []byte, err error) {
	if signed, err = files.Read(filepath.Join(dir, release.ManifestFile), release.MaxManifest); err != nil {
		return t, nil, err
	}
	m, err := release.Open(signed, c.ReleaseKey)
	if err != nil {
		return t, nil, err
	}
	t = trust{m.Version, map[string]record.Hash{}, dir}
	for _, f := range m.For(release.Platform) {
		t.programs[f.Program] = f.SHA256
		if !f.Is(filepath.Join(dir, f.Name())) {
			return t, nil, fmt.Errorf("%s is not the one that release %s names", f.Name(), m.Version)
		}
	}
	if len(t.programs) == 0 {
		err = errors.New("the release has no programs for " + release.Platform)
	}
	return t, signed, err
}

// Program is the newest copy of `bailiff` that the Clerk trusts, which is the one that it should run as.
func Program(c *witness.Clerk) string {
	return filepath.Join(trustOf(c).copies, filepath.Base(c.Bin(home.Program)))
}

// adopt follows the operator's programs to a release that the release key
// signed, unless it is an older one. It reports whether it did.
func (d *Daemon) adopt() bool {
	if d.ReleaseKey == "" {
		return false
	}
	theirs, signed, err := signedFor(d.Clerk, d.Home.Path("bin"))
	if err != nil || release.Compare(theirs.release, d.trusted.release) < 0 {
		return false
	}
	dir := d.Path(adoptedDir, theirs.release)
	err = errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755))
	for _, program := range witness.Programs() {
		from := d.Home.Bin(program)
		data, readErr := files.Read(from, release.MaxFile)
		if record.Sum(data) != theirs.programs[program] { // it can change between two looks
			return false
		}
		err = errors.Join(err, readErr, files.Write(filepath.Join(dir, filepath.Base(from)), data, 0o755))
	}
	// Without its manifest a folder counts for nothing, so that goes last.
	if err == nil {
		err = files.Write(filepath.Join(dir, release.ManifestFile), signed, 0o644)
	}
	if err != nil {
		d.Log.Error("the release was not adopted", "release", theirs.release, "error", err)
		return false
	}
	older, _ := os.ReadDir(d.Path(adoptedDir))
	for _, e := range older {
		if path := d.Path(adoptedDir, e.Name()); path != dir && path != d.trusted.copies {
			_ = os.RemoveAll(path) // it only takes up room
		}
	}
	d.Log.Info("adopted", "release", theirs.release)
	d.trusted = trust{theirs.release, theirs.programs, dir}
	select {
	case d.adopted <- struct{}{}:
	default:
	}
	return true
}
