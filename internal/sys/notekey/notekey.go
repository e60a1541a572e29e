// Package notekey keeps a key that signs notes in a file of two lines: the
// private key and the public one, as signed notes spell them.
package notekey

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/sys/files"
)

// Key signs notes, which Public verifies.
type Key struct {
	note.Signer
	Public string
}

func read(path string) (private, public string, err error) {
	data, err := files.Read(path, 4096)
	private, public, _ = strings.Cut(strings.TrimSpace(files.Text(data)), "\n")
	return strings.TrimSpace(private), strings.TrimSpace(public), err
}

// Public returns the key that verifies. The file's private line need not hold a key.
func Public(path string) (string, error) {
	_, public, err := read(path)
	return public, err
}

// Load reads a key's file.
func Load(path string) (Key, error) {
	private, public, err := read(path)
	if err != nil {
		return Key{}, err
	}
	signer, err := note.NewSigner(private)
	verifier, verifierErr := note.NewVerifier(public)
	if err != nil || verifierErr != nil || signer.KeyHash() != verifier.KeyHash() {
		return Key{}, fmt.Errorf("%s is not a signing key's file", path)
	}
	return Key{signer, public}, nil
}

// Ensure is Load, having first made a key of that name if there is no file.
func Ensure(path, name string) (Key, error) {
	if key, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	private, public, err := note.GenerateKey(rand.Reader, name)
	if err == nil {
		err = files.Write(path, []byte(private+"\n"+public+"\n"), 0o600)
	}
	if err != nil {
		return Key{}, err
	}
	return Load(path)
}
