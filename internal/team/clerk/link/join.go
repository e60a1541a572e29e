package link

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/courtapi"
)

const approvalPoll = time.Second

// Application is how a machine asks to join. With neither Invite nor Approve,
// the Court must be open, or must already know the machine.
type Application struct {
	URL          string
	CourtKey     string // the key that the Court must have; without it, the first one seen is pinned
	Certificates string // PEM, for a private certificate authority
	Invite       string
	// Approve asks for the install to be approved. It is shown the request, and Join then waits.
	Approve     func(courtapi.Approval)
	Name, Email string
	// AsNew joins as a machine that the Court has not seen, as the copy of another's home must.
	AsNew bool
}

// ErrNoWayIn reports an application that gives the Court no ground to enrol the machine.
var ErrNoWayIn = errors.New("this machine is not on the Court's roll")

// Join makes a team's Court the one that the machine uses, and pins its key.
// If it fails, the machine stays with the Court it had. It is safe to repeat.
func (l *Link) Join(ctx context.Context, a Application) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.state
	defer func() {
		if err != nil {
			err = errors.Join(err, l.use(before))
		}
	}()
	m, info, err := l.meet(ctx, a)
	if err != nil {
		return err
	}
	known, stale, err := l.recognise(ctx, a)
	if err != nil {
		return err
	}
	if len(known) == 0 && a.Invite == "" && a.Approve == nil && (!info.Open || a.Email == "") {
		return ErrNoWayIn
	}
	if len(known) == 0 {
		m.Since, m.Member, m.Before = l.Now().UTC(), "", nil // whatever came before was another machine's to report
	}
	// A refused key is never taken again, so its agent starts afresh.
	for _, name := range stale {
		if name == entry.Clerk && l.Clerk != nil {
			return errors.New("the Court no longer takes the key in the Clerk's daemon: uninstall the Clerk, join, and install it again")
		}
		if err := os.Rename(l.keyPath(name), fmt.Sprintf("%s.retired-%d", l.keyPath(name), l.Now().Unix())); err != nil {
			return err
		}
	}
	if len(known) == 0 {
		clerk, err := l.enrolClerk(ctx, a, m)
		if err != nil {
			return err
		}
		known[entry.Clerk] = clerk
	}
	for name, agent := range known {
		signer, err := l.Signer(name)
		if err != nil {
			return err
		}
		m.Agents[name] = Filing{ID: agent.ID, Key: courtapi.KeyID(signer.Public()), Handle: agent.Handle}
		m.Account, m.Email = agent.Account, agent.Email
		if agent.Pool {
			m.Member = cmp.Or(m.Member, strings.ToLower(rand.Text()))
		} else {
			m.Member = ""
		}
	}
	l.state, err = l.update(func(s *State) error {
		s.Joined, s.Former = m, slices.DeleteFunc(s.Former, func(former Membership) bool { return former.Key == m.Key })
		return nil
	})
	return err
}

// meet asks the Court for its key, holds that against any pinned for its
// address, and points the link at it without yet saving that.
func (l *Link) meet(ctx context.Context, a Application) (m *Membership, info courtapi.Info, err error) {
	m = &Membership{Certificates: a.Certificates, Since: l.Now().UTC(), Agents: map[string]Filing{}}
	if m.URL, err = courtapi.ParseURL(a.URL); err != nil {
		return nil, info, err
	}
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, m.URL, nil)
	if err != nil {
		return nil, info, err
	}
	if proxy, _ := http.ProxyFromEnvironment(probe); proxy != nil {
		m.Proxy = proxy.String()
	}
	before, pinned := l.state, a.CourtKey
	for _, earlier := range before.all() {
		if earlier.URL == m.URL && a.CourtKey == "" {
			pinned = earlier.NewestKey()
		}
		if earlier.URL == m.URL && a.Certificates == "" {
			m.Certificates = earlier.Certificates
		}
	}
	if err := l.use(State{Joined: m}); err != nil {
		return nil, info, err
	}
	info, keys, err := l.askKeys(ctx, m.URL)
	if err != nil {
		return nil, info, err
	} else if pinned != "" && !slices.Contains(keys, pinned) {
		return nil, info, wrongKey(m.URL, info.Key, pinned)
	}
	m.Key = info.Key
	for _, earlier := range before.all() {
		if slices.Contains(keys, earlier.Key) {
			m.Key, m.Member, m.Before = earlier.Key, earlier.Member, earlier.Before
			if !earlier.Left.IsZero() {
				m.Before = append(m.Before, Span{earlier.Since, earlier.Left})
			}
		}
	}
	if len(keys) > 1 {
		m.Keys = keys
	}
	switch joined := before.Joined; {
	case joined != nil && joined.Key != m.Key:
		return nil, info, fmt.Errorf("this machine belongs to another Court, at %s: run `bailiff leave` first", joined.URL)
	case joined != nil:
		m.Since, m.Approval = joined.Since, joined.Approval
	}
	return m, info, nil
}

// recognise sorts the machine's keys into those that the Court has on its roll
// and those that cannot be used there: revoked, or enrolled as someone other than the person now invited.
func (l *Link) recognise(ctx context.Context, a Application) (known map[string]courtapi.Agent, stale []string, err error) {
	names, err := l.Names()
	if err != nil {
		return nil, nil, err
	}
	if l.Clerk != nil && !slices.Contains(names, entry.Clerk) {
		names = append(names, entry.Clerk)
	}
	client := l.remote(nil)
	var invited courtapi.Invitation
	var badInvite error
	if a.Invite != "" {
		badInvite = client.With(courtapi.HeaderInvite, a.Invite).Do(ctx, http.MethodGet, courtapi.V1+"/invitations/particulars", nil, &invited)
	}
	known = map[string]courtapi.Agent{}
	for _, name := range names {
		if client.Signer, err = l.Signer(name); err != nil {
			return nil, nil, err
		}
		me, err := client.Me(ctx)
		anothers := a.AsNew || invited.ID != "" && (me.Email != invited.Email || me.Account != invited.Account)
		switch {
		case courtapi.Is(err, courtapi.CodeRevoked), err == nil && anothers:
			stale = append(stale, name)
		case err == nil:
			known[name] = me.Agent
		case !courtapi.Is(err, courtapi.CodeUnknownKey):
			return nil, nil, err
		}
	}
	if len(known) > 0 {
		badInvite = nil // this machine may be what filled it
	}
	return known, stale, badInvite
}

// enrolClerk enrols the machine's first agent, which vouches for the rest as they are used.
func (l *Link) enrolClerk(ctx context.Context, a Application, m *Membership) (agent courtapi.Agent, err error) {
	signer, err := l.Signer(entry.Clerk)
	if err != nil {
		return agent, err
	}
	client := l.remote(signer)
	computer, _ := os.Hostname() // the Court has a name for a computer with none
	e := courtapi.Enrolment{Name: entry.Clerk, Computer: computer, Operator: a.Name, Email: a.Email}
	if a.Invite != "" {
		return client.With(courtapi.HeaderInvite, a.Invite).Enrol(ctx, e)
	} else if a.Approve == nil {
		return client.Enrol(ctx, e)
	}
	var asked courtapi.Approval
	request := courtapi.ApprovalRequest{Computer: computer, Email: a.Email}
	// Behind one address, others' requests may have used up the allowance for a moment.
	overAllowance := func(err error) bool { return courtapi.Is(err, courtapi.CodeAllowance) && courtapi.RetryAfter(err) > 0 }
	err = repeatWhile(ctx, overAllowance, func() error {
		return client.Do(ctx, http.MethodPost, courtapi.V1+"/install-approvals", request, &asked)
	})
	if err != nil {
		return agent, err
	}
	a.Approve(asked)
	e.Approval, m.Approval = asked.Code, asked.Code
	undecided := func(err error) bool { return !courtapi.Refused(err) }
	err = repeatWhile(ctx, undecided, func() (err error) {
		agent, err = client.Enrol(ctx, e)
		return err
	})
	return agent, err
}

// repeatWhile tries until it succeeds, or fails in a way that is not worth waiting out.
func repeatWhile(ctx context.Context, worthWaiting func(error) bool, try func() error) error {
	for {
		err := try()
		if err == nil || !worthWaiting(err) {
			return err
		}
		select {
		case <-time.After(max(approvalPoll, courtapi.RetryAfter(err))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Approval reads the joined Court's record of the approval that the machine joined on.
func (l *Link) Approval(ctx context.Context) (approval courtapi.Approval, err error) {
	err = l.AsAny(ctx, func(a *Agent) error {
		return a.Do(ctx, http.MethodGet, courtapi.V1+"/agents/me/install-approvals/"+l.state.Joined.Approval, nil, &approval)
	})
	return approval, err
}
