package link

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/core/files"
	"bailiff/internal/core/rule"
	"bailiff/internal/drivers/courtapi"
)

// How long a successful fetch is held.
const (
	rulesFresh  = time.Minute
	rosterFresh = 30 * time.Minute
	lawFresh    = time.Hour
)

// Refresh fetches whichever of the company's rules, the agents' handles and the
// law is due, or with force all three, and checks the register against the last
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
	}{{"rules", rulesFresh, l.refreshRules}, {"handles", rosterFresh, l.refreshRoster}, {"law", lawFresh, l.refreshLaw}} {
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
	return l.asAny(ctx, func(a *Agent) error {
		me, err := a.Me(ctx)
		if err != nil {
			return err
		}
		var company rule.Company
		if me.CompanyRules != nil {
			company = me.CompanyRules.Company
		}
		if err := rule.SaveCompany(l.Home, company, l.Now()); err != nil {
			return err
		}
		_, err = a.Checkpoint(ctx)
		return err
	})
}

// refreshRoster brings the machine's agents to the names that the Court now has
// for them. One that the Court has lost, as in a restore from backup, is enrolled again.
func (l *Link) refreshRoster(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range l.filed() {
		a, err := l.as(ctx, name)
		var me courtapi.Me
		if err == nil {
			me, err = a.Me(ctx)
		}
		if a != nil && courtapi.Is(err, courtapi.CodeUnknownKey) {
			me.Agent, err = l.enrol(ctx, a.Client, name)
		}
		if courtapi.Is(err, courtapi.CodeRevoked) {
			continue
		} else if err != nil {
			return err
		}
		delete(l.agents, name)
		if err := l.file(name, Filing{me.ID, courtapi.KeyID(a.Signer.Public()), me.Handle, me.FormerHandles}); err != nil {
			return err
		}
	}
	return nil
}
