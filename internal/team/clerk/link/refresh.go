package link

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/courtapi"
)

// How long a successful fetch is held.
const (
	rulesFresh  = time.Minute // between sessions; during one, the hook asks for them sooner
	rosterFresh = 30 * time.Minute
	lawFresh    = time.Hour
)

// Refresh fetches whichever of the company's rules, the Court's keys, the agents'
// handles and the law is due, or with force all of them, and checks the register against the last
// checkpoint seen. What fails leaves the machine with what it had, and is due
// again at once. A machine that has not joined has nothing to fetch.
func (l *Link) Refresh(ctx context.Context, force bool) (failed error) {
	m := l.state.Joined
	if m == nil {
		return nil
	}
	for _, part := range []struct {
		name  string
		fresh time.Duration
		fetch func(context.Context) error
	}{
		{"rules", rulesFresh, l.refreshRules},
		{"keys", lawFresh, keyring{l}.Update},
		{"handles", rosterFresh, l.refreshRoster},
		{"law", lawFresh, l.refreshLaw},
	} {
		marker := filepath.Join(courtDir(l.Home, m.Key), part.name+".fetched")
		if info, err := os.Stat(marker); err == nil && !force && l.Now().Sub(info.ModTime()).Abs() < part.fresh {
			continue
		}
		err := part.fetch(ctx)
		if err == nil {
			err = errors.Join(l.Home.Into(marker, files.Touch), os.Chtimes(marker, l.Now(), l.Now()))
		}
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("fetching the Court's %s: %w", part.name, err))
		}
		if down, ok := courtapi.Coded(err, courtapi.CodeUnavailable); ok && down.Status == 0 {
			break
		}
	}
	return failed
}

func (l *Link) refreshRules(ctx context.Context) error {
	if err := l.FetchRules(ctx); err != nil {
		return err
	}
	_, err := l.remote(nil).Checkpoint(ctx)
	return err
}

// refreshRoster brings the machine's agents to the names that the Court now has for them.
func (l *Link) refreshRoster(ctx context.Context) error {
	for _, name := range l.filedNow() {
		if err := l.refile(ctx, name); err != nil && !courtapi.Is(err, courtapi.CodeRevoked) {
			return err
		}
	}
	return nil
}

func (l *Link) refile(ctx context.Context, name string) error {
	a, err := l.As(ctx, name)
	if err != nil {
		return err
	}
	me, err := a.Me(ctx)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.agents, name)
	return l.file(name, Filing{me.ID, courtapi.KeyID(a.Signer.Public()), me.Handle, me.FormerHandles})
}
