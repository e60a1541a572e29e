package link

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
)

const (
	keySuffix  = ".key"
	nextSuffix = ".next" // a key that is to replace the one beside it
)

// Agent is one of the machine's agents, enrolled with the Court in use.
type Agent struct {
	*courtapi.Client
	ID      int64
	Name    string // on this machine
	Handle  string // at the Court
	Notes   note.Signer
	NoteKey string // verifies what Notes signs
}

func (l *Link) keyPath(name string) string { return l.Home.Path(keysDir, name+keySuffix) }

// Signer returns the key of a local agent, making it on first use. It asks no Court.
func (l *Link) Signer(name string) (courtapi.Signer, error) {
	if name == entry.Clerk && l.Clerk != nil {
		return l.Clerk, nil
	}
	return l.loadKey(l.keyPath(home.SafeName(name)))
}

// As returns a local agent, such as "codex" or "clerk", making and enrolling its key on first use.
func (l *Link) As(ctx context.Context, name string) (*Agent, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.as(ctx, home.SafeName(name))
}

func (l *Link) as(ctx context.Context, name string) (*Agent, error) {
	if a := l.agents[name]; a != nil {
		return a, nil
	}
	if err := l.finishRotation(ctx, name); err != nil {
		return nil, err
	}
	signer, err := l.Signer(name)
	if err != nil {
		return nil, err
	}
	a := &Agent{Name: name}
	if a.Client, err = l.Client(ctx, signer); err != nil {
		return nil, err
	}
	// The note outlives this call, and is named as the agent is here, which no Court can change.
	if a.Notes, a.NoteKey, err = courtapi.NoteSigner(context.WithoutCancel(ctx), name, signer); err != nil {
		return nil, err
	}
	filing, err := l.enrolled(ctx, a)
	if err != nil {
		return nil, err
	}
	// A Court that was restored from a backup has lost the agents enrolled since.
	plain := *a.Client
	a.Reenrol = func(ctx context.Context) error {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.agents, name)
		agent, err := l.enrol(ctx, &plain, name)
		if err != nil {
			return err
		}
		return l.file(name, Filing{ID: agent.ID, Key: courtapi.KeyID(signer.Public()), Handle: agent.Handle})
	}
	a.ID, a.Handle, l.agents[name] = filing.ID, filing.Handle, a
	return a, nil
}

// enrolled returns how the Court knows an agent, enrolling it if it does not.
func (l *Link) enrolled(ctx context.Context, a *Agent) (Filing, error) {
	key := courtapi.KeyID(a.Signer.Public())
	if m := l.state.Joined; m != nil && m.Agents[a.Name].Key == key {
		return m.Agents[a.Name], nil
	}
	me, err := a.Me(ctx)
	if courtapi.Is(err, courtapi.CodeUnknownKey) {
		me.Agent, err = l.enrol(ctx, a.Client, a.Name)
	}
	if err != nil {
		return Filing{}, err
	}
	filing := Filing{me.ID, key, me.Handle, me.FormerHandles}
	return filing, l.file(a.Name, filing)
}

// enrol has the machine's enrolled agents vouch for a new one, each in turn until the Court takes one's word.
func (l *Link) enrol(ctx context.Context, client *courtapi.Client, name string) (agent courtapi.Agent, err error) {
	if l.state.Joined == nil {
		return client.Enrol(ctx, courtapi.Enrolment{Name: name})
	}
	err = courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeUnknownKey, "the Court has no agent of this machine on its roll")
	for _, sponsor := range l.filed() {
		signer, keyErr := l.Signer(sponsor)
		if keyErr != nil || sponsor == name {
			continue
		} else if err := l.finishRotation(ctx, sponsor); err != nil { // or the Court would not know the key that vouches
			return agent, err
		}
		vouch, signErr := courtapi.Vouch{Court: courtapi.Origin(client.CourtKey), Key: courtapi.KeyID(client.Signer.Public())}.Sign(ctx, signer)
		if signErr != nil {
			continue
		}
		agent, err = client.With(courtapi.HeaderSponsor, vouch).Enrol(ctx, courtapi.Enrolment{Name: name})
		if !keyRefused(err) {
			return agent, err
		}
	}
	return agent, fmt.Errorf("no agent here can vouch for %s, so run `bailiff join` with a new invitation: %w", name, err)
}

func keyRefused(err error) bool {
	return courtapi.Is(err, courtapi.CodeRevoked) || courtapi.Is(err, courtapi.CodeUnknownKey)
}

// filed lists the agents enrolled with the joined Court. The Clerk comes last, as its key may be in another process.
func (l *Link) filed() []string {
	names := slices.Sorted(maps.Keys(l.state.Joined.Agents))
	if i := slices.Index(names, entry.Clerk); i >= 0 {
		return append(slices.Delete(names, i, i+1), entry.Clerk)
	}
	return names
}

// filedNow is filed, for a caller that does not hold the link's lock.
func (l *Link) filedNow() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.filed()
}

// AsAny makes a call that any of the joined machine's agents may make, as the first that the Court still takes.
func (l *Link) AsAny(ctx context.Context, call func(*Agent) error) error {
	err := errors.New("no agent of this machine is on the Court's roll: join again")
	for _, name := range l.filedNow() {
		var a *Agent
		if a, err = l.As(ctx, name); err == nil {
			err = call(a)
		}
		if !keyRefused(err) {
			break
		}
	}
	return err
}

// Names lists the local agents that have a key file.
func (l *Link) Names() ([]string, error) {
	entries, err := os.ReadDir(l.Home.Path(keysDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), keySuffix); ok && home.SafeName(name) == name {
			names = append(names, name)
		}
	}
	return names, err
}

// Rotate gives a local agent a new key, and has the Court retire the old one.
// If it is interrupted, the next use of the agent finishes it.
func (l *Link) Rotate(ctx context.Context, name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state.Joined.InPool() {
		return errors.New("the keys of a pool's member lapse by themselves, and are not rotated")
	} else if name == entry.Clerk && l.Clerk != nil {
		return errors.New("the Clerk's key is held by its daemon, and cannot be replaced from here")
	}
	if _, err := l.as(ctx, name); err != nil {
		return err
	}
	delete(l.agents, name)
	if _, err := l.loadKey(l.keyPath(name) + nextSuffix); err != nil {
		return err
	}
	_, err := l.as(ctx, name)
	return err
}

func (l *Link) finishRotation(ctx context.Context, name string) error {
	path := l.keyPath(name)
	if name == entry.Clerk && l.Clerk != nil {
		return l.handOver(ctx, path)
	}
	next, err := courtapi.ReadKey(path + nextSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	old, err := courtapi.ReadKey(path)
	if err != nil {
		return err
	}
	if err := l.retire(ctx, old, next); err != nil {
		return err
	}
	if err := os.Rename(path+nextSuffix, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return files.SyncDir(l.Home.Path(keysDir))
}

// retire has the Court take next in place of old.
func (l *Link) retire(ctx context.Context, old, next courtapi.Signer) error {
	client, err := l.Client(ctx, old)
	if err != nil {
		return err
	}
	proof, err := courtapi.Vouch{Court: courtapi.Origin(client.CourtKey), Key: courtapi.KeyID(old.Public())}.Sign(ctx, next)
	if err != nil {
		return err
	}
	// If the old key is refused, an earlier try got through, or there is nothing left to retire.
	if err := client.Do(ctx, http.MethodPost, courtapi.V1+"/agents/me/key", courtapi.Rotation{Proof: proof}, nil); !keyRefused(err) {
		return err
	}
	return nil
}
