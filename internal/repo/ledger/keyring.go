package ledger

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// The roles. A sitting's keys have their role's name as id and principal.
const (
	Operator = "operator"
	Adviser  = "adviser"
	Member   = "member" // a person who builds, reviews and resolves
	Builder  = "builder"
	Reviewer = "reviewer"
	Auditor  = "auditor"
	Vizier   = "vizier"
	Resolver = "resolver"
	Docket   = "docket" // enters the issues that the operator labelled
	Judge    = "judge"
)

// Sitting lists the keys that only a sitting signs with.
var Sitting = []string{Builder, Reviewer, Auditor, Vizier, Resolver, Docket}

// RolePowers returns the powers of a role, or nil if there is no such role.
func RolePowers(role string) []string {
	if role == Operator {
		return Powers()
	}
	powers := map[string]string{
		Adviser:  "ask draft forecast work",
		Member:   "ask draft forecast pins resolution review void work",
		Builder:  "forecast run work",
		Reviewer: "forecast review run",
		Auditor:  "audit forecast run",
		Vizier:   "chore draft forecast run",
		Resolver: "ask bet draw merge pins resolution stop void",
		Docket:   "instruction repair withdrawal",
		Judge:    "verdict",
	}[role]
	if powers == "" {
		return nil
	}
	return strings.Fields(powers)
}

// reserved reports whether no agent may sign with this key: it is a sitting's
// or the judge's, or can do what is the operator's to do.
func (d Declaration) reserved() bool {
	return slices.Contains(Sitting, d.ID) || slices.ContainsFunc(d.Powers, func(power string) bool {
		return !slices.Contains(RolePowers(Member), power)
	})
}

// Keyring is the folders that hold private keys. New ones go in the first.
type Keyring []string

// KeyringOf returns a user's keyring. The ledger works without an install, so
// there is a second folder; with one, keys go where agents are kept out.
func KeyringOf(h home.Home) Keyring {
	ring := Keyring{h.Path("keys", "ledger"), filepath.Join(h.User(), ".config", "bailiff", "ledger-keys")}
	if !h.Exists() {
		slices.Reverse(ring)
	}
	return ring
}

// Generate makes a key, keeps its private half and returns the public one.
func (r Keyring) Generate() (string, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return "", err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err = errors.Join(err, os.MkdirAll(r[0], 0o700)); err != nil {
		return "", err
	}
	pubkey := hex.EncodeToString(public)
	return pubkey, files.Write(filepath.Join(r[0], pubkey+".pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), 0o600)
}

// Declare generates a key, and returns the declaration that would enter it.
func (r Keyring) Declare(id, principal string, powers []string) (Declaration, error) {
	pubkey, err := r.Generate()
	return Declaration{id, principal, powers, pubkey}, err
}

// Holds reports whether the private half of a key is here.
func (r Keyring) Holds(d Declaration) bool {
	_, err := r.load(d)
	return err == nil
}

// Signer returns the key that the ledger now declares as id.
func (r Keyring) Signer(l *Ledger, id string) (Signer, error) {
	d, ok := l.Key(id)
	if !ok {
		return Signer{}, fmt.Errorf("the ledger declares no key %q: `bailiff ledger key list` shows its keys", id)
	}
	return r.load(d)
}

// Choose returns the key that a command signs with. With no id, that is the
// person's own. An agent must name its key, and never gets the operator's.
func (r Keyring) Choose(l *Ledger, id string, byAgent bool) (Signer, error) {
	const hint = "the operator gives an agent a key of its own with `bailiff ledger key add NAME --role adviser`"
	if id == "" && byAgent {
		return Signer{}, errors.New("an agent must name its key with --as\nhint: " + hint)
	}
	if d, _ := l.Key(id); byAgent && d.reserved() {
		return Signer{}, fmt.Errorf("an agent may not sign as %s\nhint: %s", id, hint)
	} else if id != "" {
		return r.Signer(l, id)
	}
	held := slices.DeleteFunc(l.Keys(), func(d Declaration) bool {
		return len(d.Powers) == 0 || d.ID == Judge || slices.Contains(Sitting, d.ID) || !r.Holds(d)
	})
	if i := slices.IndexFunc(held, func(d Declaration) bool { return d.Can("key") }); i >= 0 || len(held) == 1 {
		return r.load(held[max(i, 0)])
	} else if len(held) > 1 {
		return Signer{}, errors.New("this machine has several of the ledger's keys: name one with --as")
	}
	return Signer{}, errors.New("this machine has none of the ledger's keys\n" +
		"hint: run `bailiff ledger key new`, and have the operator declare what it prints")
}

func (r Keyring) load(d Declaration) (Signer, error) {
	for _, dir := range r {
		path := filepath.Join(dir, d.Pubkey+".pem")
		data, err := files.Read(path, 1<<16)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return Signer{}, err
		}
		if block, _ := pem.Decode([]byte(files.Text(data))); block != nil {
			key, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
			if private, ok := key.(ed25519.PrivateKey); ok {
				return Signer{d.ID, private}, nil
			}
		}
		return Signer{}, fmt.Errorf("%s is not an Ed25519 private key", path)
	}
	return Signer{}, fmt.Errorf("the private key of %s is not on this machine: it would be %s", d.ID, filepath.Join(r[0], d.Pubkey+".pem"))
}
