// Package link is this machine's connection to its Court: the embedded one,
// called in-process on ~/.bailiff/court.db, or the team's that it joined.
package link

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"sync"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

const (
	// DatabaseFile is the embedded Court's, within the home.
	DatabaseFile = "court.db"
	keysDir      = "keys"
	// No agent's key can have this name, which is not a plain one.
	courtKeyFile = "embedded.court.key"
)

// Link is an open connection. It opens no database and no socket until it must.
// Set its fields before the first call.
type Link struct {
	Home home.Home
	Now  func() time.Time
	// Clerk holds the Clerk's key, if that is not the file under keys/.
	Clerk courtapi.Signer
	// Witness is the Clerk's daemon, if one is installed.
	Witness *witness.Clerk
	// Eager is set when a person is waiting, so nothing is put off for having been done lately.
	Eager bool

	rekeying  sync.Mutex // guards the joined Court's keys
	mu        sync.Mutex
	state     State
	transport *http.Transport
	agents    map[string]*Agent

	opening  sync.Mutex
	embedded *court.Court
}

// Open reads which Court the machine uses.
func Open(h home.Home) (*Link, error) {
	if !h.Exists() {
		return nil, home.ErrMissing
	}
	state, err := ReadState(h)
	if err != nil {
		return nil, err
	}
	l := &Link{Home: h, Now: time.Now}
	if l.Witness, err = witness.Find(h); err != nil {
		return nil, err
	} else if l.Witness != nil {
		if l.Clerk, err = newDaemonKey(l.Witness); err != nil {
			return nil, err
		}
	}
	return l, l.use(state)
}

// use switches the link to the Court that state names.
func (l *Link) use(state State) (err error) {
	if l.transport != nil {
		l.transport.CloseIdleConnections()
	}
	l.state, l.agents = state, map[string]*Agent{}
	if state.Joined != nil {
		l.transport, err = courtapi.NewTransport(state.Joined.Certificates, state.Joined.Proxy)
	}
	return err
}

// Close releases whatever the link opened.
func (l *Link) Close() error {
	if l.transport != nil {
		l.transport.CloseIdleConnections()
	}
	if l.embedded == nil {
		return nil
	}
	return l.embedded.Close()
}

// Joined returns the team's Court that the machine uses, or nil.
func (l *Link) Joined() *Membership { return l.state.Joined }

// Embedded opens the machine's own Court, making it on first use. It stays
// readable after the machine joins another.
func (l *Link) Embedded(ctx context.Context) (*court.Court, error) {
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.embedded != nil {
		return l.embedded, nil
	}
	path := l.Home.Path(keysDir, courtKeyFile)
	// The key is made before the register, so a register with no key has lost it.
	var err error
	if !l.hasEmbedded() {
		_, err = l.loadKey(path)
	} else if _, err = os.Lstat(path); err != nil {
		err = fmt.Errorf("the register in %s cannot be used without its key: restore that, or move the register aside to start a new one: %w",
			DatabaseFile, err)
	}
	if err != nil {
		return nil, err
	}
	l.embedded, err = court.Open(ctx, court.Options{
		Database: l.Home.Path(DatabaseFile), Dir: string(l.Home), KeyFile: path, Modules: modules.All(), Embedded: true,
		Now: func() time.Time { return l.Now() },
	})
	return l.embedded, err
}

func (l *Link) hasEmbedded() bool {
	_, err := os.Lstat(l.Home.Path(DatabaseFile))
	return err == nil
}

func (l *Link) loadKey(path string) (key courtapi.Key, err error) {
	err = l.Home.Into(path, func(path string) error {
		key, err = courtapi.LoadKey(path)
		return err
	})
	return key, err
}

// Client returns a client of the Court in use. With no signer, it can call only public routes.
func (l *Link) Client(ctx context.Context, signer courtapi.Signer) (*courtapi.Client, error) {
	if l.state.Joined != nil {
		return l.remote(signer), nil
	}
	embedded, err := l.Embedded(ctx)
	if err != nil {
		return nil, err
	}
	client := embedded.Client(signer)
	client.Memory = l.memory(embedded.PublicKey())
	return client, nil
}

func (l *Link) remote(signer courtapi.Signer) *courtapi.Client {
	m := l.state.Joined
	return &courtapi.Client{
		URL: m.URL, Transport: l.transport, CourtKey: m.Key, Keyring: keyring{l}, Signer: signer, Now: l.Now, Memory: l.memory(m.Key),
	}
}

// Seals returns the latest seal that the embedded Court holds, and then the
// latest that the joined one holds, for each chain whose ref or session id
// starts with prefix. If one cannot be read, it returns the other's with the error.
func (l *Link) Seals(ctx context.Context, prefix string) ([]record.Seal, error) {
	seals, err := l.embeddedSeals(ctx, prefix)
	if l.state.Joined == nil {
		return seals, err
	}
	held, joinedErr := l.joinedSeals(ctx, prefix)
	return append(seals, held...), errors.Join(err, joinedErr)
}

// SealedSince returns the refs of the chains that were sealed at or after a time, far sooner than Seals would.
// A joined Court cannot be asked that, and an error is for Seals to report: in both cases known is false.
func (l *Link) SealedSince(ctx context.Context, since time.Time) (refs []string, known bool) {
	if l.state.Joined != nil || !l.hasEmbedded() {
		return nil, false
	}
	embedded, err := l.Embedded(ctx)
	if err == nil {
		refs, err = embedded.Register.SealedSince(ctx, roll.LocalMachine, since)
	}
	return refs, err == nil
}

// SealsInUse is Seals for the Court in use alone.
func (l *Link) SealsInUse(ctx context.Context, prefix string) ([]record.Seal, error) {
	if l.state.Joined == nil {
		return l.embeddedSeals(ctx, prefix)
	}
	return l.joinedSeals(ctx, prefix)
}

func (l *Link) joinedSeals(ctx context.Context, prefix string) (seals []record.Seal, err error) {
	prefixes := []string{prefix}
	if l.state.Joined.InPool() { // most of a pool's chains are other members'
		ids, err := l.Home.Sessions()
		if err != nil {
			return nil, err
		}
		prefixes = nil
		for _, id := range ids {
			if session.Matches(id, prefix) {
				prefixes = append(prefixes, id.String())
			}
		}
	}
	err = l.AsAny(ctx, func(a *Agent) error {
		for _, prefix := range prefixes {
			held, err := a.Seals(ctx, prefix)
			if err != nil {
				return err
			}
			seals = append(seals, held...)
		}
		return nil
	})
	if err == nil && len(seals) > 0 && seals[0].Receipt != nil {
		// The caller opens them with CourtKeys, which must have the key that they are under. If it cannot, that is the caller's to report.
		_ = l.remote(nil).WithNewestKey(ctx, func(key string) error {
			_, err := seals[0].Receipt.Verify(key)
			return err
		})
	}
	return seals, err
}

// Conflicts returns this machine's checkpoints that the joined Court refused, or took in place of another.
func (l *Link) Conflicts(ctx context.Context) (conflicts []courtapi.Conflict, err error) {
	if l.state.Joined == nil {
		return nil, nil
	}
	err = l.AsAny(ctx, func(a *Agent) error {
		return a.Do(ctx, http.MethodGet, courtapi.V1+"/chains/conflicts", nil, &conflicts)
	})
	return conflicts, err
}

func (l *Link) embeddedSeals(ctx context.Context, prefix string) (seals []record.Seal, err error) {
	if !l.hasEmbedded() {
		return nil, nil
	}
	embedded, err := l.Embedded(ctx)
	if err != nil {
		return nil, err
	}
	for page := (courtapi.Seals{}); ; {
		if page, err = embedded.Register.Seals(ctx, roll.LocalMachine, prefix, page.Next); err != nil {
			return seals, err
		}
		seals = append(seals, page.Seals...)
		if page.Next == "" {
			return seals, nil
		}
	}
}

// Find returns the verified receipts for a document's hash, from the embedded
// Court and the joined one. If one cannot be read, it returns the other's with the error.
func (l *Link) Find(ctx context.Context, document record.Hash) (receipts []record.Receipt, err error) {
	ask := func(client *courtapi.Client) {
		found, findErr := client.Find(ctx, document)
		receipts = append(receipts, found...)
		if !courtapi.Is(findErr, courtapi.CodeNotFound) {
			err = errors.Join(err, findErr)
		}
	}
	if l.hasEmbedded() {
		var embedded *court.Court
		if embedded, err = l.Embedded(ctx); err == nil {
			ask(embedded.Client(nil))
		}
	}
	if l.state.Joined != nil {
		ask(l.remote(nil))
	}
	if err == nil && len(receipts) == 0 {
		err = courtapi.NotFound("nothing with the hash %s is on the register", document)
	}
	return receipts, err
}

// CourtKeys returns the keys of the embedded Court and of every Court that the
// machine has joined. It opens no database.
func CourtKeys(h home.Home) ([]string, error) {
	state, err := ReadState(h)
	if err != nil {
		return nil, err
	}
	var keys []string
	if key, err := courtapi.ReadKey(h.Path(keysDir, courtKeyFile)); err == nil {
		_, public, err := key.AsCourt()
		if err != nil {
			return nil, err
		}
		keys = append(keys, public)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, m := range state.all() {
		keys = append(keys, m.AllKeys()...)
	}
	return keys, nil
}
