package link

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"bailiff/internal/hook/company"
	"bailiff/internal/rule"
	"bailiff/internal/team/courtapi"
)

// Leave returns the machine to its embedded Court, and takes the company's
// rules away. The key of the Court that it leaves stays trusted. See TellOfLeaving.
func (l *Link) Leave() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A drain or a fetch under way would bring the rules back.
	unlock, err := l.Home.Lock(2 * time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	unlockRules, err := l.lockRules()
	if err != nil {
		return err
	}
	defer unlockRules()
	state, err := l.update(func(s *State) error {
		if s.Joined == nil {
			return nil
		}
		s.Joined.Left, s.Joined.Untold = l.Now().UTC(), true
		s.Joined, s.Former = nil, append(s.Former, *s.Joined)
		return errors.Join(rule.SaveCompany(l.Home, rule.Company{}, l.Now()), company.StopChecking(l.Home))
	})
	if err != nil {
		return err
	}
	return l.use(state)
}

// tellFor is how long the background goes on trying to tell a Court that the machine has left.
const tellFor = 7 * 24 * time.Hour

// TellOfLeaving tells each Court that the machine has left, and that has not heard so yet.
func (l *Link) TellOfLeaving(ctx context.Context) (failed error) {
	for _, former := range l.state.Former {
		if !former.Untold || l.Now().Sub(former.Left) > tellFor {
			continue
		}
		if err := l.sayLeft(ctx, former); err != nil {
			failed = errors.Join(failed, err)
			continue
		}
		_, err := l.update(func(s *State) error {
			for i := range s.Former {
				s.Former[i].Untold = s.Former[i].Untold && s.Former[i].Key != former.Key
			}
			return nil
		})
		failed = errors.Join(failed, err)
	}
	return failed
}

// sayLeft speaks as the first of the machine's agents that the Court still takes.
// A Court that takes none, or is too old to have the route, has nothing more to hear.
func (l *Link) sayLeft(ctx context.Context, m Membership) error {
	transport, err := courtapi.NewTransport(m.Certificates, m.Proxy)
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()
	for _, name := range slices.Sorted(maps.Keys(m.Agents)) {
		signer, err := l.Signer(name)
		if err != nil {
			return err
		}
		client := courtapi.Client{URL: m.URL, Transport: transport, CourtKey: m.Key, Signer: signer, Now: l.Now}
		switch err := client.Do(ctx, http.MethodPost, courtapi.LeavePath, nil, nil); {
		case courtapi.NoRoute(err):
			return nil
		case !keyRefused(err) && !courtapi.Refused(err):
			return err
		}
	}
	return nil
}
