package ledger

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gowebpki/jcs"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// MaxText is the most that one text in an entry keeps, in bytes.
const MaxText = 16 << 10

// Signer is a declared key and its private half.
type Signer struct {
	ID      string
	Private ed25519.PrivateKey
}

// Chain is one file of a ledger, open for appending in memory. After an error,
// neither it nor its ledger may be used again.
type Chain struct {
	Name   string // empty until a run file has its first entry
	ledger *Ledger
	last   *candidate
}

// New returns a ledger that declares these keys, one of which is by.
func New(by Signer, clock time.Time, keys ...Declaration) (*Ledger, error) {
	l := newLedger(Files{})
	_, err := l.KeyChain().Append(by, clock, Genesis{Version, keys})
	return l, err
}

// KeyChain returns the key file.
func (l *Ledger) KeyChain() *Chain { return &Chain{KeyFile, l, l.lastKey} }

// NewChain starts a run file, under the keys as they now stand.
func (l *Ledger) NewChain() *Chain { return &Chain{ledger: l} }

// Bytes is the file's content.
func (c *Chain) Bytes() []byte { return c.ledger.Files[c.Name] }

// Append signs an entry and puts it to every test of the checker.
func (c *Chain) Append(by Signer, clock time.Time, body Body) (*Entry, error) {
	l := c.ledger
	e := envelope{By: by.ID, Kind: body.Kind(), Seq: 1, Time: Stamp(l.Now(clock))}
	if c.last != nil {
		e.Seq, e.Prev = c.last.line+1, c.last.Hash
	} else if l.lastKey != nil {
		e.Prev = l.lastKey.Hash
	}
	var err error
	if e.Body, err = members(body); err != nil {
		return nil, err
	}
	next := &candidate{line: e.Seq}
	if next.Raw, err = sign(e, by.Private); err != nil {
		return nil, err
	}
	next.parse()
	if c.Name == "" {
		c.Name = next.fileName()
	}
	next.File = c.Name
	failure := l.place(next, c.last)
	next.verify()
	if next.unsigned {
		failure = next.fail(BadSignature, "the key on this machine is not the one declared as %s", by.ID)
	} else if failure == nil {
		failure = l.link(next)
	}
	if failure != nil {
		return nil, refusal{e.Kind, failure}
	}
	c.last, l.Files[c.Name] = next, slices.Concat(c.Bytes(), next.Raw, []byte("\n"))
	l.Entries, l.byKind[e.Kind] = append(l.Entries, &next.Entry), append(l.byKind[e.Kind], &next.Entry)
	return &next.Entry, nil
}

// refusal is a Failure of an entry that was never written, and so has no place to name.
type refusal struct {
	kind string
	*Failure
}

func (r refusal) Error() string {
	return fmt.Sprintf("the %s is refused: %s (%s)", r.kind, r.Detail, r.Reason)
}

func (r refusal) Unwrap() error { return r.Failure }

// members returns a body as it is stored: no nulls, and no credentials in its text.
func members(body Body) (object map[string]any, err error) {
	raw, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	err = d.Decode(&object)
	safe := func(text any) any { return plain.Cut(secret.Mask(as[string](text)), MaxText) }
	for _, m := range schema().kinds[body.Kind()] {
		value, present := object[m.name]
		list, isList := value.([]any)
		switch {
		case !present:
		case value == nil && m.test([]any{}):
			object[m.name] = []any{}
		case value == nil:
			object[m.name] = map[string]any{}
		case m.prose && isList:
			for i := range list {
				list[i] = safe(list[i])
			}
		case m.prose:
			object[m.name] = safe(value)
		}
	}
	return object, err
}

func sign(e envelope, key ed25519.PrivateKey) ([]byte, error) {
	unsigned, err := canonical(e)
	if err != nil {
		return nil, err
	}
	e.Sig = hex.EncodeToString(ed25519.Sign(key, append([]byte(domain), unsigned...)))
	return canonical(e)
}

func canonical(v any) ([]byte, error) {
	raw, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(raw)
}

// Save writes the file into the work tree at root.
func (c *Chain) Save(root string) error {
	dir := filepath.Join(root, Dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, c.Name), c.Bytes(), 0o644)
}

// Init starts a ledger in the work tree at root. It has the operator's key, held
// by principal, and keys for the two signers that are code: the resolver and the judge.
func Init(root string, ring Keyring, principal string, clock time.Time) (*Ledger, error) {
	if _, err := os.Lstat(filepath.Join(root, Dir, KeyFile)); err == nil {
		return nil, errors.New("this repository already has a ledger")
	}
	var keys []Declaration
	for _, key := range [][2]string{{Operator, principal}, {Resolver, Resolver}, {Judge, Judge}} {
		d, err := ring.Declare(key[0], key[1], RolePowers(key[0]))
		if err != nil {
			return nil, err
		}
		keys = append(keys, d)
	}
	signer, err := ring.load(keys[0])
	if err != nil {
		return nil, err
	}
	l, err := New(signer, clock, keys...)
	if err == nil {
		err = l.KeyChain().Save(root)
	}
	if err != nil {
		return nil, err
	}
	// A checkout that converts line ends would break every hash.
	return l, files.Write(filepath.Join(root, Dir, ".gitattributes"), []byte("* -text\n"), 0o644)
}

// Record adds entries, signed by the key id, to the ledger of the work tree at
// root, and returns the last. It does not commit. With no ledger the error is [ErrMissing].
func Record(root string, ring Keyring, id string, clock time.Time, bodies ...Body) (e *Entry, err error) {
	l, err := Open(root)
	if err != nil {
		return nil, err
	}
	signer, err := ring.Signer(l, id)
	if err != nil {
		return nil, err
	}
	chain := l.NewChain()
	for _, body := range bodies {
		if e, err = chain.Append(signer, clock, body); err != nil {
			return nil, err
		}
	}
	return e, chain.Save(root)
}
