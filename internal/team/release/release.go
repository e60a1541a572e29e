// Package release is this release's version, and the signed manifest by which
// a team passes another one round. docs/teams/updates.md gives the format.
package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Version is this release. It is a constant and no linker flag, so that every build of one commit is the same.
const Version = "0.2.0"

// Platform is the system and processor that this program was built for.
const Platform = runtime.GOOS + "-" + runtime.GOARCH

// The Court's routes. A file's hash follows FilesPath.
const (
	ManifestPath = "/api/v1/releases/manifest"
	FilesPath    = "/api/v1/releases/files/"
)

// ManifestFile is a signed manifest's name, in a release's folder and beside installed programs.
const ManifestFile = "manifest"

// The limits, in bytes.
const (
	MaxManifest = 64 << 10
	MaxFile     = 256 << 20
)

const format = 1

// Manifest names every file of a release.
type Manifest struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	Files   []File `json:"files"`
}

// File is one program, built for one platform.
type File struct {
	Platform string      `json:"platform"`
	Program  string      `json:"program"`
	Size     int64       `json:"size"`
	SHA256   record.Hash `json:"sha256"`
}

// Name is the file's name on its platform.
func (f File) Name() string {
	if strings.HasPrefix(f.Platform, "windows-") {
		return f.Program + ".exe"
	}
	return f.Program
}

// Compare orders two versions as semantic versioning does.
func Compare(a, b string) int { return semver.Compare("v"+a, "v"+b) }

// For returns a platform's files.
func (m Manifest) For(platform string) []File {
	return slices.DeleteFunc(slices.Clone(m.Files), func(f File) bool { return f.Platform != platform })
}

// check refuses a manifest whose names could not be used safely in a path or a script, or that has half of a platform.
func (m Manifest) check() error {
	if semver.Canonical("v"+m.Version) != "v"+m.Version {
		return fmt.Errorf("%.40q is not a version such as 1.2.0", m.Version)
	} else if len(m.Files) == 0 {
		return errors.New("it names no files")
	}
	for _, f := range m.Files {
		system, processor, _ := strings.Cut(f.Platform, "-")
		if system == "" || processor == "" || strings.Trim(system+processor, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return fmt.Errorf("%.40q is not a platform such as linux-amd64", f.Platform)
		} else if f.Size < 1 || f.Size > MaxFile {
			return fmt.Errorf("%s/%.40s is empty, or larger than %d bytes", f.Platform, f.Program, MaxFile)
		}
		var programs []string
		for _, other := range m.For(f.Platform) {
			programs = append(programs, other.Program)
		}
		slices.Sort(programs)
		if !slices.Equal(programs, []string{"bailiff", "bailiff-hook"}) {
			return fmt.Errorf("%s must have bailiff and bailiff-hook, and nothing else", f.Platform)
		}
	}
	return nil
}

// Sign returns the manifest as a signed note.
func (m Manifest) Sign(signer note.Signer) ([]byte, error) {
	m.Format = format
	if err := m.check(); err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	return note.Sign(&note.Note{Text: string(text) + "\n"}, signer)
}

// CheckKey refuses text that is not a public release key.
func CheckKey(key string) error {
	if strings.HasPrefix(key, "PRIVATE") {
		return errors.New("that is the private release key, which should never leave its machine: give the public one")
	} else if _, err := note.NewVerifier(key); err != nil {
		return fmt.Errorf("%.100q is not a release key, as `bailiff release key` prints it", key)
	}
	return nil
}

// Open reads a manifest that key must have signed.
func Open(signed []byte, key string) (m Manifest, err error) {
	verifier, err := note.NewVerifier(key)
	if err != nil {
		return m, CheckKey(key)
	} else if len(signed) > MaxManifest {
		return m, fmt.Errorf("the manifest is larger than %d bytes", MaxManifest)
	}
	opened, err := note.Open(signed, note.VerifierList(verifier))
	if err != nil {
		return m, fmt.Errorf("the manifest is not signed by the release key: %w", err)
	}
	err = json.Unmarshal([]byte(opened.Text), &m)
	if m.Format > format {
		return Manifest{}, &record.NewerError{What: "the manifest", Version: m.Format}
	} else if err == nil {
		err = m.check()
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("the manifest: %w", err)
	}
	return m, nil
}

// HashFile returns the SHA-256 and size of a regular file of at most MaxFile bytes.
func HashFile(path string) (record.Hash, int64, error) { return files.Hash(path, MaxFile) }

// Is reports whether the file at path is f.
func (f File) Is(path string) bool {
	hash, _, err := HashFile(path)
	return err == nil && hash == f.SHA256
}
