package roll_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// access says what an address gets by asking for a link now: nothing, member or admin.
func access(t *testing.T, c *courttest.Court, account, email string) string {
	t.Helper()
	link, err := c.Roll.SignInLink(t.Context(), account, email)
	if courtapi.Refused(err) {
		return "nothing"
	}
	testkit.Must(t, err)
	session, err := c.Roll.SignIn(t.Context(), link)
	testkit.Must(t, err)
	return accessOf(t, c, session)
}

func accessOf(t *testing.T, c *courttest.Court, session string) string {
	t.Helper()
	switch p, err := c.Roll.SignedIn(t.Context(), session); {
	case err != nil:
		return "nothing"
	case p.Admin:
		return "admin"
	}
	return "member"
}

func testGrants(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	for n, story := range []struct{ steps, want string }{
		{"invite-admin", "admin"},
		{"invite-admin withdraw", "nothing"},
		{"invite-admin lapse", "nothing"},
		{"invite-admin sign-in withdraw", "nothing"},
		{"invite-admin sign-in lapse", "admin"},
		{"invite-admin join withdraw", "admin"},
		{"invite-admin withdraw invite", "member"},
		{"invite-admin lapse invite", "member"},
		{"invite invite-admin withdraw", "member"},
		{"invite-admin invite withdraw-first", "member"},
		{"invite-admin invite-admin withdraw-first", "admin"},
		{"invite-admin invite-admin withdraw-all", "nothing"},
		{"invite join invite-admin withdraw", "member"},
		{"invite join invite-admin invite-admin withdraw-all", "member"},
		{"invite join invite-admin promote withdraw", "admin"},
		{"invite-admin sign-in lapse invite withdraw", "admin"},
		{"invite-admin sign-in lapse invite-admin withdraw-all", "admin"},
		{"invite-admin join remove", "nothing"},
		{"invite-admin join remove invite", "member"},
		{"invite join remove invite-admin sign-in withdraw", "nothing"},
	} {
		email := fmt.Sprintf("p%d@example.com", n)
		var issued []courtapi.Invitation
		var session string
		for step := range strings.FieldsSeq(story.steps) {
			var err error
			switch step {
			case "invite", "invite-admin":
				issued = append(issued, courtapi.Invitation{})
				issued[len(issued)-1], err = c.Roll.Invite(ctx, roll.Invite{Email: email, Admin: step == "invite-admin"})
			case "withdraw":
				err = c.Roll.Withdraw(ctx, roll.Any, issued[len(issued)-1].ID)
			case "withdraw-first":
				err = c.Roll.Withdraw(ctx, roll.Any, issued[0].ID)
			case "withdraw-all":
				err = c.Roll.Withdraw(ctx, roll.Any, email)
			case "lapse":
				c.Advance(roll.DefaultLapse)
			case "join":
				err = invited(t, c, issued[len(issued)-1].Token)
			case "promote":
				err = c.Roll.SetAdmin(ctx, roll.Any, email, true)
			case "remove":
				err = c.Roll.Remove(ctx, roll.Any, email)
			case "sign-in":
				link, _ := c.Roll.SignInLink(ctx, roll.Any, email)
				session, err = c.Roll.SignIn(ctx, link)
			}
			testkit.Must(t, err)
		}
		if session != "" && accessOf(t, c, session) != story.want {
			t.Errorf("%s: the earlier session has %s, want %s", story.steps, accessOf(t, c, session), story.want)
		}
		if got := access(t, c, roll.Any, email); got != story.want {
			t.Errorf("%s: %s, want %s", story.steps, got, story.want)
		}
	}

	c.Invite("typo@example.com", "")
	link, err := c.Roll.SignInLink(ctx, roll.Any, "typo@example.com")
	testkit.Must(t, err)
	testkit.Must(t, c.Roll.Withdraw(ctx, roll.Any, "typo@example.com"))
	_, err = c.Roll.SignIn(ctx, link)
	refused(t, err, "lapsed")
}

func testTwoAccounts(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	ann := c.Machine("ann@example.com", "acme")
	// The other account learns nothing by inviting her, or by using the invitation itself.
	i, err := c.Roll.Invite(ctx, roll.Invite{Email: ann.Email, Account: "other", Admin: true})
	testkit.Must(t, err)
	there, err := enrol(t, c, courtapi.HeaderInvite, i.Token, courtapi.Enrolment{})
	if err != nil || there.Account != "other" || there.Operator == ann.Operator {
		t.Fatalf("the invitation led to %+v (%v)", there, err)
	}
	if here, there := access(t, c, "acme", ann.Email), access(t, c, "other", ann.Email); here != "member" || there != "admin" {
		t.Errorf("she is %s in her own account, and %s in the other", here, there)
	}
	if links, err := c.Roll.SignInLinks(ctx, ann.Email); err != nil || len(links) != 2 {
		t.Errorf("her letter has the links %v (%v)", links, err)
	}
	refused(t, c.Roll.SetAdmin(ctx, roll.Any, ann.Email, true), "--account")
	testkit.Must(t, c.Roll.Remove(ctx, "other", ann.Email))
	if _, err := ann.Me(ctx); err != nil {
		t.Errorf("the other account removed her from her own: %v", err)
	}

	c.Invite("bo@example.com", "other")
	if bo := c.Machine("bo@example.com", "acme"); bo.Account != "acme" {
		t.Errorf("an invitation kept Bo for %s", bo.Account)
	}
}

func testFlood(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	ask := func(source string) courtapi.Approval {
		asked, err := c.Roll.Ask(ctx, rand.Text(), source, courtapi.ApprovalRequest{Email: "ann@example.com"})
		testkit.Must(t, err)
		return asked
	}
	before := ask("192.0.2.1")
	for range 2100 {
		ask("198.51.100.1")
	}
	for _, real := range []courtapi.Approval{before, ask("192.0.2.1"), ask("198.51.100.1")} {
		_, err := c.Roll.Approve(ctx, real.Code, roll.Consent{})
		testkit.Must(t, err)
	}
	if waiting, err := c.Roll.AllWaiting(ctx); err != nil || len(waiting) > 2000 {
		t.Errorf("%d requests are kept (%v)", len(waiting), err)
	}
}

func testConcurrentEdits(t *testing.T, c *courttest.Court) {
	lines := func(letters string) (lines []string) {
		for _, letter := range letters {
			lines = append(lines, "no-write: "+string(letter))
		}
		return lines
	}
	for n, edit := range []struct{ base, first, second, want string }{
		{"", "a", "b", "ab"}, {"a", "ab", "ac", "abc"}, {"ab", "a", "abc", "ac"}, {"ab", "abc", "b", "bc"},
		{"a", "ab", "ab", "ab"}, {"a", "b", "c", "bc"}, {"ab", "abc", "ab", "abc"}, {"ab", "abc", "", "c"},
	} {
		save := func(base int, letters string) courtapi.CompanyRules {
			saved, err := c.Roll.SetRules(t.Context(), fmt.Sprint("account", n), base, lines(letters), "", "")
			testkit.Must(t, err)
			return saved
		}
		base := save(0, edit.base).Version
		save(base, edit.first)
		for range 2 {
			if got := save(base, edit.second).Rules; !slices.Equal(got, lines(edit.want)) {
				t.Errorf("%+v gives %q", edit, got)
			}
		}
	}
}

func testIdentities(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	signIn := func(id roll.Identity) string {
		session, err := c.Roll.SignInAs(ctx, id)
		if !courtapi.Refused(err) {
			testkit.Must(t, err)
		}
		return accessOf(t, c, session)
	}
	want := func(id roll.Identity, want string) {
		t.Helper()
		if got := signIn(id); got != want {
			t.Errorf("%+v gets %s, want %s", id, got, want)
		}
	}
	want(roll.Identity{Subject: "1", Email: "ann@example.com"}, "nothing")
	want(roll.Identity{Subject: "1", Email: "ann@example.com", Account: "acme", Admin: new(true)}, "admin")
	want(roll.Identity{Subject: "1", Email: "Ann@example.com"}, "admin")
	want(roll.Identity{Subject: "1", Email: "ann@example.com", Admin: new(false)}, "member")
	want(roll.Identity{Subject: "2", Email: "ann@example.com", Account: "acme"}, "nothing")
	testkit.Must(t, c.Roll.Remove(ctx, "acme", "ann@example.com"))
	want(roll.Identity{Subject: "1", Email: "ann@example.com", Account: "acme"}, "nothing")
	c.Invite("ann@example.com", "acme")
	want(roll.Identity{Subject: "2", Email: "ann@example.com"}, "member")

	// An invitation that was withdrawn gives nothing to someone who has since come in on it.
	_, err := c.Roll.Invite(ctx, roll.Invite{Email: "bo@example.com", Account: "acme", Admin: true})
	testkit.Must(t, err)
	want(roll.Identity{Subject: "3", Email: "bo@example.com"}, "admin")
	testkit.Must(t, c.Roll.Withdraw(ctx, "acme", "bo@example.com"))
	want(roll.Identity{Subject: "3", Email: "bo@example.com"}, "nothing")
	want(roll.Identity{Subject: "3", Email: "bo@example.com", Account: "acme"}, "member")

	session, err := c.Roll.SignInAs(ctx, roll.Identity{Subject: "2", Email: "ann@example.com"})
	testkit.Must(t, err)
	c.Advance(roll.ProviderSessionLapse)
	if got := accessOf(t, c, session); got != "nothing" {
		t.Errorf("the next day, the session has %s", got)
	}
}

func testPools(t *testing.T, c *courttest.Court) {
	ctx := t.Context()
	ann := c.Machine("ann@example.com", "acme")
	pool, err := c.Roll.IssuePoolToken(ctx, "acme", "ci", 30*24*time.Hour)
	testkit.Must(t, err)
	var members []courttest.Agent
	for range 3 {
		members = append(members, c.Vouched(c.Member(pool.Token), "codex"))
	}
	people, _ := c.Roll.People(ctx, "acme")
	machines, _ := c.Roll.Machines(ctx, "acme")
	agents, _ := c.Roll.Agents(ctx, "acme")
	if got := []int{len(people), len(machines), len(agents)}; !slices.Equal(got, []int{1, 2, 3}) || members[2].Handle != "ci-codex" {
		t.Errorf("the account has %v people, machines and agents, and a member is %+v", got, members[2].Agent)
	}
	for _, request := range []string{"GET /agents", "GET /agents/" + ann.Handle, "POST /agents/me/revoke", "POST /agents/me/key", "POST /agents/me/handle"} {
		method, path, _ := strings.Cut(request, " ")
		refused(t, members[0].Do(ctx, method, courtapi.V1+path, struct{}{}, nil), "member of a pool")
	}

	replaced, err := c.Roll.IssuePoolToken(ctx, "acme", "ci", 30*24*time.Hour)
	testkit.Must(t, err)
	refused(t, invited(t, c, pool.Token), "no pool")
	c.Advance(roll.MemberLapse - time.Hour)
	late, fresh := c.Vouched(members[0], "gemini"), c.Member(replaced.Token)
	c.Advance(2 * time.Hour)
	testkit.Must(t, c.Tick(ctx))
	for _, lapsed := range []courttest.Agent{members[0], late} {
		_, err = lapsed.Me(ctx)
		refused(t, err, "not enrolled")
	}
	for _, kept := range []courttest.Agent{fresh, ann} {
		_, err = kept.Me(ctx)
		testkit.Must(t, err)
	}
	testkit.Must(t, c.Roll.RemovePool(ctx, "acme", "ci"))
	_, err = fresh.Me(ctx)
	refused(t, err, "revoked")
	refused(t, invited(t, c, replaced.Token), "no pool")
	again, err := c.Roll.IssuePoolToken(ctx, "acme", "ci", time.Hour)
	testkit.Must(t, err)
	c.Member(again.Token)
	c.Advance(time.Hour)
	refused(t, invited(t, c, again.Token), "lapsed")
}
