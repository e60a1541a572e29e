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

	"bailiff/internal/core/files"
)

// Key signs notes, which Public verifies.
type Key struct {
	note.Signer
	Public string
}

// Load reads a key's file.
func Load(path string) (Key, error) {
	data, err := files.Read(path, 4096)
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
	return Key{}, fmt.Errorf("%s is not a signing key's file", path)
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
