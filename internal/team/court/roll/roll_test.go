package roll_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestRoll(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, *courttest.Court){
			"invitations": testInvitations, "capacity under a race": testCapacityRace, "handles": testHandles, "reserved names": testReserved,
			"open enrolment": testOpen, "vouching": testVouching, "approvals": testApprovals, "rotation and revocation": testKeys,
			"company rules": testRules, "sign-in": testSignIn, "accounts": testAccounts,
			"what an invitation grants": testGrants, "an address in two accounts": testTwoAccounts, "a flood of requests": testFlood,
			"edits at the same time": testConcurrentEdits, "single sign-on": testIdentities, "pools": testPools,
		} {
			t.Run(name, func(t *testing.T) { test(t, courttest.Open(t, court.Options{Database: newDatabase()})) })
		}
	})
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want a refusal that says %q", err, words)
	}
}

// enrol enrols a new key, with a header if one is named.
func enrol(t *testing.T, c *courttest.Court, header, value string, e courtapi.Enrolment) (courtapi.Agent, error) {
	client := c.Client(courtapi.NewKey())
	if header != "" {
		client = client.With(header, value)
	}
	if e.Name == "" {
		e.Name = "clerk"
	}
	return client.Enrol(t.Context(), e)
}

func invited(t *testing.T, c *courttest.Court, token string) error {
	_, err := enrol(t, c, courtapi.HeaderInvite, token, courtapi.Enrolment{})
	return err
}

func testInvitations(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	_, err := enrol(t, c, "", "", courtapi.Enrolment{Email: "ann@example.com"})
	refused(t, err, "by invitation")
	refused(t, invited(t, c, "guess"), "no such invitation")

	one, err := c.Roll.Invite(ctx, roll.Invite{Email: "Ann <Ann.Lee@Example.com>", Capacity: 1})
	testkit.Must(t, err)
	if one.Email != "ann.lee@example.com" || one.Prefix != "ann-lee" || one.Account != roll.DefaultAccount {
		t.Errorf("the invitation is %+v", one)
	}
	_, err = enrol(t, c, courtapi.HeaderInvite, one.Token, courtapi.Enrolment{Handle: "bo-clerk"})
	refused(t, err, `begin with "ann-lee-"`)
	client := c.Client(courtapi.NewKey()).With(courtapi.HeaderInvite, strings.ToUpper(one.Token))
	for range 2 { // neither the refusal nor the retry spends it
		_, err = client.Enrol(ctx, courtapi.Enrolment{Name: "clerk"})
		testkit.Must(t, err)
	}
	refused(t, invited(t, c, one.Token), "is full")

	token := c.Invite("bo@example.com", "")
	testkit.Must(t, c.Roll.Withdraw(ctx, roll.Any, "Bo@example.com"))
	refused(t, invited(t, c, token), "is withdrawn")
	token = c.Invite("bo@example.com", "")
	c.Advance(roll.DefaultLapse)
	refused(t, invited(t, c, token), "is lapsed")

	_, err = c.Roll.Invite(ctx, roll.Invite{Email: "cy@example.com", Prefix: "bo"})
	refused(t, err, "already on the roll")
	if other, err := c.Roll.Invite(ctx, roll.Invite{Email: "bo@example.org"}); err != nil || other.Prefix != "bo2" {
		t.Errorf("a second Bo has the prefix %q (%v)", other.Prefix, err)
	}
	_, err = c.Roll.Invite(ctx, roll.Invite{Email: "bo@example.com\r\nBcc: x@example.com"})
	refused(t, err, "not an email address")
}

func testCapacityRace(t *testing.T, c *courttest.Court) {
	token := c.Invite("ann@example.com", "")
	var all sync.WaitGroup
	var joined atomic.Int64
	for range 8 {
		all.Go(func() {
			if invited(t, c, token) == nil {
				joined.Add(1)
			}
		})
	}
	all.Wait()
	if joined.Load() != roll.DefaultCapacity {
		t.Errorf("%d machines joined on an invitation for %d", joined.Load(), roll.DefaultCapacity)
	}
}

func testHandles(t *testing.T, c *courttest.Court) {
	var handles []string
	for range 3 {
		clerk := c.Machine("ann@example.com", "")
		handles = append(handles, clerk.Handle, c.Vouched(clerk, "codex").Handle)
	}
	want := []string{"ann-clerk", "ann-codex", "ann-laptop-clerk", "ann-codex-laptop", "ann-laptop-2-clerk", "ann-codex-laptop-2"}
	if !slices.Equal(handles, want) {
		t.Fatalf("three computers took %v, want %v", handles, want)
	}
	gemini := c.Vouched(c.Machine("bo@example.com", ""), "gemini")
	rename := func(handle string) error {
		return gemini.Do(t.Context(), http.MethodPost, courtapi.V1+"/agents/me/handle", courtapi.Rename{Handle: handle}, nil)
	}
	testkit.Must(t, rename("bo-reviewer"))
	refused(t, rename("bo-gemini"), "already enrolled")
	refused(t, rename("ann-gemini"), "begin with")
	refused(t, rename("bo-Ｘ"), "cannot be a handle")
	if me, err := gemini.Me(t.Context()); err != nil || me.Handle != "bo-reviewer" || !slices.Equal(me.FormerHandles, []string{"bo-gemini"}) {
		t.Errorf("after the rename: %+v, %v", me, err)
	}
	if found, err := c.Roll.Agent(t.Context(), roll.Any, "bo-gemini"); err != nil || found.ID != gemini.ID {
		t.Errorf("the old handle finds %+v, %v", found, err)
	}
	testkit.Must(t, c.Roll.Revoke(t.Context(), roll.Any, "bo-reviewer"))
	if again := c.Vouched(c.Machine("bo@example.com", ""), "reviewer"); again.Handle == "bo-reviewer" {
		t.Error("a revoked agent's handle was issued again")
	}
}

func testReserved(t *testing.T, c *courttest.Court) {
	c.OpenEnrolment = true
	testkit.Must(t, c.Roll.Reserve(t.Context(), "acme", "acme"))
	refused(t, c.Roll.Reserve(t.Context(), "acme-labs", "other"), "reserved")
	for _, email := range []string{"acme@example.com", "acme.ops@example.com", "registrar@example.com"} {
		_, err := enrol(t, c, "", "", courtapi.Enrolment{Email: email})
		refused(t, err, "reserved")
	}
	_, err := c.Roll.Invite(t.Context(), roll.Invite{Email: "ann@example.com", Prefix: "acme", Account: "other"})
	refused(t, err, "reserved")
	if agent := c.Vouched(c.Machine("acme@example.com", "acme"), "codex"); agent.Handle != "acme-codex" {
		t.Errorf("the name's holder got %s", agent.Handle)
	}
	c.Machine("acmes@example.com", "other")
}

func testOpen(t *testing.T, c *courttest.Court) {
	c.OpenEnrolment = true
	ann := c.Machine("ann@example.com", "")
	claimed, err := enrol(t, c, "", "", courtapi.Enrolment{Email: "ann@example.com"})
	testkit.Must(t, err)
	if claimed.Account == ann.Account || claimed.Operator == ann.Operator || claimed.Handle != "ann2-clerk" {
		t.Errorf("claiming an address led to %+v", claimed)
	}
	_, err = enrol(t, c, "", "", courtapi.Enrolment{Email: "bo@example.com"})
	testkit.Must(t, err)
	_, err = c.Roll.SignInLink(t.Context(), roll.Any, "bo@example.com")
	refused(t, err, "not on the roll")
}

func testVouching(t *testing.T, c *courttest.Court) {
	clerk, stranger := c.Machine("ann@example.com", ""), c.Machine("bo@example.com", "")
	codex := c.Vouched(clerk, "codex")
	if codex.Machine != clerk.Machine || codex.Sponsor != clerk.ID {
		t.Errorf("the vouched agent is %+v", codex.Agent)
	}
	_, err := enrol(t, c, courtapi.HeaderSponsor, c.Vouch(clerk.Signer, codex.Signer), courtapi.Enrolment{})
	refused(t, err, "does not verify")

	vouch := func(by courttest.Agent) error {
		return clerk.With(courtapi.HeaderSponsor, c.Vouch(by.Signer, clerk.Signer)).Do(t.Context(), http.MethodPost, courtapi.V1+"/agents/sponsor", nil, nil)
	}
	refused(t, vouch(stranger), "own operator's")
	refused(t, vouch(clerk), "own operator's")
	testkit.Must(t, vouch(codex))
	refused(t, vouch(codex), "ten minutes")
	c.Advance(10 * time.Minute)
	testkit.Must(t, vouch(codex))
}

func testApprovals(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	ask := func() (*courtapi.Client, courtapi.Enrolment) {
		var asked courtapi.Approval
		client := c.Client(courtapi.NewKey())
		testkit.Must(t, client.Do(ctx, http.MethodPost, courtapi.V1+"/install-approvals", courtapi.ApprovalRequest{Computer: "Ann's Mac", Email: "ann@example.com"}, &asked))
		return client, courtapi.Enrolment{Name: "clerk", Approval: asked.Code}
	}
	client, e := ask()
	if _, err := client.Enrol(ctx, e); !courtapi.Is(err, courtapi.CodePending) || courtapi.Refused(err) {
		t.Fatalf("before approval: %v", err)
	}
	_, err := c.Roll.Approve(ctx, e.Approval, roll.Consent{Lines: []string{"anything"}})
	refused(t, err, "not a permission")
	_, err = c.Roll.Approve(ctx, strings.ToLower(strings.ReplaceAll(e.Approval, "-", " ")), roll.Consent{Lines: []string{"push: example.com/acme/*"}})
	testkit.Must(t, err)
	_, err = enrol(t, c, "", "", e)
	refused(t, err, "no install is waiting")
	_, err = client.Enrol(ctx, e)
	testkit.Must(t, err)

	denied, deniedEnrolment := ask()
	testkit.Must(t, c.Roll.Deny(ctx, deniedEnrolment.Approval, ""))
	_, err = denied.Enrol(ctx, deniedEnrolment)
	refused(t, err, "not approved")
	_, late := ask()
	c.Advance(2 * time.Hour)
	_, err = c.Roll.Approve(ctx, late.Approval, roll.Consent{})
	refused(t, err, "no install is waiting")

	var record courtapi.Approval
	testkit.Must(t, c.Tick(ctx))
	testkit.Must(t, client.Do(ctx, http.MethodGet, courtapi.V1+"/agents/me/install-approvals/"+e.Approval, nil, &record))
	if record.Computer != "ann-s-mac" || !slices.Equal(record.Lines, []string{"push: example.com/acme/*"}) {
		t.Errorf("the approval's record is %+v", record)
	}
}

func testKeys(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	clerk, bo := c.Machine("ann@example.com", ""), c.Machine("bo@example.com", "")
	codex, next := c.Vouched(clerk, "codex"), courtapi.NewKey()
	rotate := func(to courtapi.Signer) error {
		return codex.Do(ctx, http.MethodPost, courtapi.V1+"/agents/me/key", courtapi.Rotation{Proof: c.Vouch(to, codex.Signer)}, nil)
	}
	refused(t, rotate(bo.Signer), "used before")
	testkit.Must(t, rotate(next))
	_, err := codex.Me(ctx)
	refused(t, err, "revoked or replaced")
	if me, err := c.Client(next).Me(ctx); err != nil || me.ID != codex.ID {
		t.Fatalf("the new key is %+v, %v", me, err)
	}

	testkit.Must(t, c.Roll.RevokeMachine(ctx, roll.Any, clerk.Machine))
	for _, key := range []courtapi.Signer{clerk.Signer, next} {
		newcomer := courtapi.NewKey()
		_, err = c.Client(newcomer).With(courtapi.HeaderSponsor, c.Vouch(key, newcomer)).Enrol(ctx, courtapi.Enrolment{Name: "gemini"})
		refused(t, err, "revoked")
	}
	token := c.Invite("bo@example.com", "")
	testkit.Must(t, c.Roll.Remove(ctx, roll.Any, "bo@example.com"))
	_, err = bo.Me(ctx)
	refused(t, err, "revoked")
	refused(t, invited(t, c, token), "withdrawn")
}

func testRules(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	ann, other := c.Machine("ann@example.com", "acme"), c.Machine("bo@example.com", "other")
	lines := []string{"no-write: tests/**", "", "shadow in example.com/acme/* no-publish", "instruction Tidy <up> & go"}
	for range 2 {
		if set, err := c.Roll.SetRules(ctx, "acme", 0, lines, "first", ""); err != nil || set.Version != 1 {
			t.Fatalf("SetRules = %+v, %v", set, err)
		}
	}
	_, err := c.Roll.SetRules(ctx, "acme", 1, []string{"no-publish", "no-write: a/[b"}, "", "")
	refused(t, err, "line 2")
	_, err = c.Roll.SetRules(ctx, "acme", 1, []string{"", "no-publish", " ", "no-wirte: a"}, "", "")
	refused(t, err, "line 4")
	if me, err := ann.Me(ctx); err != nil || me.CompanyRules.Verify() != nil || len(me.CompanyRules.Rules) != 3 {
		t.Errorf("Ann is told %+v, %v", me.CompanyRules, err)
	}
	if me, err := other.Me(ctx); err != nil || me.CompanyRules != nil {
		t.Errorf("another account is told %+v, %v", me.CompanyRules, err)
	}
	_, err = c.Roll.SetRules(ctx, "acme", 1, nil, "", "")
	testkit.Must(t, err)
	if history, err := c.Roll.RulesHistory(ctx, "acme"); err != nil || len(history) != 2 || len(history[0].Rules) != 0 || history[1].Note != "first" {
		t.Errorf("the history is %+v, %v", history, err)
	}
}

func testSignIn(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	c.Invite("ann@example.com", "")
	newLink := func() string {
		link, err := c.Roll.SignInLink(ctx, roll.Any, "Ann@example.com")
		testkit.Must(t, err)
		return link
	}
	link := newLink()
	_, err := c.Roll.SignedIn(ctx, link)
	refused(t, err, "not signed in")
	session, err := c.Roll.SignIn(ctx, link)
	testkit.Must(t, err)
	_, err = c.Roll.SignIn(ctx, link)
	refused(t, err, "has been used")
	late := newLink()
	c.Advance(roll.LinkLapse)
	_, err = c.Roll.SignIn(ctx, late)
	refused(t, err, "lapsed")
	if p, err := c.Roll.SignedIn(ctx, session); err != nil || p.Email != "ann@example.com" {
		t.Errorf("the session is %+v, %v", p, err)
	}
	testkit.Must(t, c.Roll.SignOut(ctx, session))
	_, err = c.Roll.SignedIn(ctx, session)
	refused(t, err, "not signed in")

	session, err = c.Roll.SignIn(ctx, newLink())
	testkit.Must(t, err)
	testkit.Must(t, c.Roll.Remove(ctx, roll.Any, "ann@example.com"))
	_, err = c.Roll.SignedIn(ctx, session)
	refused(t, err, "not signed in")
}

// testAccounts has one account try each step on another's.
func testAccounts(t *testing.T, c *courttest.Court) {
	ctx, r := t.Context(), c.Roll
	ann := c.Machine("ann@example.com", "acme")
	c.Machine("bo@example.com", "other")
	_, rename := r.Rename(ctx, "other", ann.Handle, "ann-x")
	for name, err := range map[string]error{
		"rename": rename, "revoke": r.Revoke(ctx, "other", ann.Handle), "revoke a machine": r.RevokeMachine(ctx, "other", ann.Machine),
		"remove": r.Remove(ctx, "other", ann.Email), "withdraw": r.Withdraw(ctx, "other", ann.Email), "promote": r.SetAdmin(ctx, "other", ann.Email, true),
	} {
		if !courtapi.Refused(err) {
			t.Errorf("another account could %s: %v", name, err)
		}
	}
	people, _ := r.People(ctx, "other")
	machines, _ := r.Machines(ctx, "other")
	agents, _ := r.Agents(ctx, "other")
	invitations, _ := r.Invitations(ctx, "other")
	if got := []int{len(people), len(machines), len(agents), len(invitations)}; !slices.Equal(got, []int{1, 1, 1, 1}) {
		t.Errorf("the account sees %v people, machines, agents and invitations", got)
	}
}
