// Package courttest opens Courts for tests, on each database, with a clock that the test moves.
package courttest

import (
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/pg"
	"bailiff/record"
)

// OnBoth runs test on SQLite and then on a real PostgreSQL. Each call of newDatabase names an empty database.
func OnBoth(t *testing.T, test func(t *testing.T, newDatabase func() string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, func() string { return SQLite(t) }) })
	t.Run("postgres", func(t *testing.T) { test(t, pg.Start(t).NewDatabase) })
}

// SQLite names an empty database.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "court.db") }

// Court is an open Court whose clock runs ahead of the real one by whatever the test has added.
type Court struct {
	*court.Court
	t     testing.TB
	ahead atomic.Int64
}

// Open opens a Court that closes with the test. With no database, it takes a new SQLite one.
func Open(t testing.TB, o court.Options) *Court {
	t.Helper()
	c := &Court{t: t}
	if o.Database == "" {
		o.Database = SQLite(t)
	}
	if o.Now == nil {
		o.Now = func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }
	}
	var err error
	c.Court, err = court.Open(t.Context(), o)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// Advance moves the clock.
func (c *Court) Advance(d time.Duration) { c.ahead.Add(int64(d)) }

// Agent is an enrolled agent, with an in-process client.
type Agent struct {
	*courtapi.Client
	courtapi.Agent
}

// Invite returns the token of a new invitation.
func (c *Court) Invite(email, account string) string {
	c.t.Helper()
	invitation, err := c.Roll.Invite(c.t.Context(), roll.Invite{Email: email, Account: account})
	testkit.Must(c.t, err)
	return invitation.Token
}

// Machine enrols a new machine for a person, and returns its Clerk.
func (c *Court) Machine(email, account string) Agent {
	c.t.Helper()
	return c.Member(c.Invite(email, account))
}

// Member enrols a Clerk with the token of a pool or an invitation.
func (c *Court) Member(token string) Agent {
	c.t.Helper()
	client := c.Client(courtapi.NewKey())
	agent, err := client.With(courtapi.HeaderInvite, token).Enrol(c.t.Context(), courtapi.Enrolment{Name: "clerk", Computer: "laptop"})
	testkit.Must(c.t, err)
	return Agent{client, agent}
}

// Vouched enrols another agent on a sponsor's machine.
func (c *Court) Vouched(sponsor Agent, name string) Agent {
	c.t.Helper()
	client := c.Client(courtapi.NewKey())
	agent, err := client.With(courtapi.HeaderSponsor, c.Vouch(sponsor.Signer, client.Signer)).Enrol(c.t.Context(), courtapi.Enrolment{Name: name})
	testkit.Must(c.t, err)
	return Agent{client, agent}
}

// Vouch returns one key's word for another.
func (c *Court) Vouch(by, subject courtapi.Signer) string {
	c.t.Helper()
	vouch, err := courtapi.Vouch{Court: c.Origin, Key: courtapi.KeyID(subject.Public())}.Sign(c.t.Context(), by)
	testkit.Must(c.t, err)
	return vouch
}

// Chain returns a request to seal a chain with one line for each letter of
// lines, signed by signer and proved from the size old.
func Chain(t testing.TB, signer courtapi.Signer, ref, lines string, old int64) courtapi.SealRequest {
	t.Helper()
	var tree record.Tree
	for _, line := range []byte(lines) {
		testkit.Must(t, tree.Add([]byte{line}))
	}
	root, err := tree.Root(tree.Size())
	testkit.Must(t, err)
	notes, key, err := courtapi.NoteSigner(t.Context(), "agent", signer)
	testkit.Must(t, err)
	signed, err := record.Checkpoint{Origin: record.OriginPrefix + ref, Size: tree.Size(), Root: root}.Sign(notes)
	testkit.Must(t, err)
	proof, err := tree.ProveGrowth(tree.Size(), old)
	testkit.Must(t, err)
	return courtapi.SealRequest{Checkpoint: signed, Key: key, Old: old, Proof: proof}
}

// Document returns a lodgement of the given text.
func Document(text string) courtapi.Lodgement {
	return courtapi.Lodgement{Kind: "order", Ref: "codex:s1", SHA256: record.Sum([]byte(text))}
}
