package courtapi

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Signer holds an agent's key. It is shown the whole step, not just bytes, so
// that a signer in another process can refuse what is not its to sign.
type Signer interface {
	Public() ed25519.PublicKey
	// Sign signs step.Message(Public()).
	Sign(ctx context.Context, step Step) ([]byte, error)
}

// Step is something to sign. Exactly one field is set.
type Step struct {
	Request *Request `json:"request,omitempty"`
	Vouch   *Vouch   `json:"vouch,omitempty"`
	Note    string   `json:"note,omitempty"` // the text of a signed note
}

// Message returns the bytes that key signs for the step.
func (s Step) Message(key ed25519.PublicKey) []byte {
	switch {
	case s.Request != nil:
		return s.Request.base(key)
	case s.Vouch != nil:
		// With no final newline, it cannot be taken for a note.
		return []byte("bailiff vouch v1\n" + s.Vouch.Court + "\n" + s.Vouch.Key)
	}
	return []byte(s.Note)
}

// Vouch is one key's word for another, at one Court.
type Vouch struct {
	Court string `json:"court"` // its Origin
	Key   string `json:"key"`   // as KeyID spells it
}

// Sign returns the vouch as it travels: the signer's key id, a colon and the signature.
func (v Vouch) Sign(ctx context.Context, by Signer) (string, error) {
	signature, err := by.Sign(ctx, Step{Vouch: &v})
	return KeyID(by.Public()) + ":" + base64.RawURLEncoding.EncodeToString(signature), err
}

// Verify checks what Sign returned, and returns the id of the key that vouched.
func (v Vouch) Verify(signed string) (string, error) {
	id, encoded, _ := strings.Cut(signed, ":")
	key, err := ParseKeyID(id)
	signature, _ := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || !ed25519.Verify(key, Step{Vouch: &v}.Message(key), signature) {
		return "", Forbidden("the vouching signature does not verify")
	}
	return id, nil
}

// KeyID spells a public key, in unpadded URL-safe base64.
func KeyID(key ed25519.PublicKey) string { return base64.RawURLEncoding.EncodeToString(key) }

// ParseKeyID reads what KeyID wrote, and no other spelling.
func ParseKeyID(id string) (ed25519.PublicKey, error) {
	key, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(key) != ed25519.PublicKeySize || KeyID(key) != id {
		return nil, fmt.Errorf("%.60q is not an Ed25519 public key", id)
	}
	return key, nil
}

// Origin returns the name in a signed-note verifier key. A Court's is the first
// line of its checkpoints, and the tag of every request signed for it.
func Origin(verifierKey string) string {
	name, _, _ := strings.Cut(verifierKey, "+")
	return name
}

// SameKey reports whether a signed-note verifier key is the key with the given id.
func SameKey(verifierKey, id string) bool {
	key, err := ParseKeyID(id)
	if err != nil {
		return false
	}
	same, err := note.NewEd25519VerifierKey(Origin(verifierKey), key)
	return err == nil && same == verifierKey
}

// NoteSigner returns a signer of notes under the given name, and its verifier key.
func NoteSigner(ctx context.Context, name string, by Signer) (note.Signer, string, error) {
	key, err := note.NewEd25519VerifierKey(name, by.Public())
	if err != nil {
		return nil, "", err
	}
	verifier, err := note.NewVerifier(key)
	return noteSigner{verifier, func(text []byte) ([]byte, error) { return by.Sign(ctx, Step{Note: string(text)}) }}, key, err
}

type noteSigner struct {
	note.Verifier
	sign func([]byte) ([]byte, error)
}

func (n noteSigner) Sign(text []byte) ([]byte, error) { return n.sign(text) }

// Key is a private key in this process.
type Key ed25519.PrivateKey

// NewKey makes a key.
func NewKey() Key {
	seed := make([]byte, ed25519.SeedSize)
	_, _ = rand.Read(seed) // it cannot fail
	return Key(ed25519.NewKeyFromSeed(seed))
}

// Public implements Signer.
func (k Key) Public() ed25519.PublicKey { return ed25519.PublicKey(k[ed25519.SeedSize:]) }

// Sign implements Signer.
func (k Key) Sign(_ context.Context, step Step) ([]byte, error) {
	return ed25519.Sign(ed25519.PrivateKey(k), step.Message(k.Public())), nil
}

// AsCourt returns the key as a Court uses it, named after itself so that no two Courts share a name.
func (k Key) AsCourt() (note.Signer, string, error) {
	return NoteSigner(context.Background(), "bailiff/court/"+record.Sum(k.Public()).String()[:16], k)
}

// AsCourtNamed is AsCourt for a key that may follow another, and so keep the name that the first gave.
func (k Key) AsCourtNamed(name string) (note.Signer, string, error) {
	return NoteSigner(context.Background(), name, k)
}

const keyFormat = "bailiff-private-key-v%d %s\n"

// Text is the key as it is stored.
func (k Key) Text() string {
	return fmt.Sprintf(keyFormat, 1, base64.StdEncoding.EncodeToString(k[:ed25519.SeedSize]))
}

// ParseKey reads what Text wrote. where names it in an error.
func ParseKey(where, text string) (Key, error) {
	var version int
	var encoded string
	_, _ = fmt.Sscanf(strings.TrimSpace(text)+"\n", keyFormat, &version, &encoded) // a failure leaves no seed
	if version > 1 {
		return nil, &record.NewerError{What: where, Version: version}
	}
	seed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("%s is not a Bailiff private key", where)
	}
	return Key(ed25519.NewKeyFromSeed(seed)), nil
}

// ReadKey reads a key file.
func ReadKey(path string) (Key, error) {
	data, err := files.Read(path, 4096)
	if err != nil {
		return nil, err
	}
	return ParseKey(path, files.Text(data))
}

// LoadKey reads a key file, making it first if its folder has none. Processes
// that race to make it all get the same key.
func LoadKey(path string) (Key, error) {
	key, err := ReadKey(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	unlock, err := files.Lock(filepath.Join(filepath.Dir(path), ".keys.lock"), time.Minute)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := os.Lstat(path); err == nil {
		return ReadKey(path)
	}
	key = NewKey()
	return key, files.Write(path, []byte(key.Text()), 0o600)
}
