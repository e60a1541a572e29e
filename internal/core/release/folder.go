package release

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/core/files"
)

// Key is a release key. Its file has two lines: the private key and the public one, as signed notes spell them.
type Key struct {
	note.Signer
	Public string
}

// LoadKey reads a key file. With create, it first makes one if there is none.
func LoadKey(path string, create bool) (Key, error) {
	data, err := files.Read(path, 4096)
	if errors.Is(err, fs.ErrNotExist) && create {
		var private, public string
		if private, public, err = note.GenerateKey(rand.Reader, "bailiff-release"); err == nil {
			data = []byte(private + "\n" + public + "\n")
			err = files.Write(path, data, 0o600)
		}
	}
	if err != nil {
		return Key{}, err
	}
	if lines := strings.Fields(files.Text(data)); len(lines) == 2 {
		signer, err := note.NewSigner(lines[0])
		verifier, verifierErr := note.NewVerifier(lines[1])
		if err == nil && verifierErr == nil && signer.KeyHash() == verifier.KeyHash() {
			return Key{signer, lines[1]}, nil
		}
	}
	return Key{}, fmt.Errorf("%s is not a release key's file", path)
}

// SignFolder writes the signed manifest of a release whose programs are in
// dir, in a folder for each platform. Other files, such as the licence, are left out.
func SignFolder(dir, version string, key Key) (Manifest, error) {
	m := Manifest{Format: format, Version: strings.TrimPrefix(version, "v")}
	platforms, err := os.ReadDir(dir)
	if err != nil {
		return m, err
	}
	for _, platform := range platforms {
		for _, program := range []string{"bailiff", "bailiff-hook"} {
			f := File{Platform: platform.Name(), Program: program}
			if f.SHA256, f.Size, err = HashFile(filepath.Join(dir, f.Platform, f.Name())); err == nil {
				m.Files = append(m.Files, f)
			} else if platform.IsDir() && !errors.Is(err, fs.ErrNotExist) {
				return m, err
			}
		}
	}
	if len(m.Files) == 0 {
		return m, fmt.Errorf("%s holds no programs: put bailiff and bailiff-hook in a folder named for their platform, such as %s", dir, filepath.Join(dir, Platform))
	}
	signed, err := m.Sign(key)
	if err != nil {
		return m, err
	}
	return m, files.Write(filepath.Join(dir, ManifestFile), signed, 0o644)
}
