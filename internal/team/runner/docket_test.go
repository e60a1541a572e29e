package runner

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

// The Court takes nothing on the runner's word.
func TestTheCourtChecksWhatIsFiled(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		tm := newTeam(t, newDatabase())
		m := tm.machine(t, "ann")
		m.configure("manual = true")
		s, other := m.ended("s1", leftStanding()...), m.ended("s2", leftStanding()...)
		testkit.Must(t, m.sync())
		m.with(func(r *Runner) {
			ctx := t.Context()
			breaches, _ := breachesOf(s)
			c, err := r.Complain(ctx, s, &procedure.Complaint{Particulars: []procedure.Particular{breaches[0].Particular}})
			testkit.Must(t, err)
			post := func(as string, move procedure.Move) string {
				agent, err := r.link.As(ctx, as)
				testkit.Must(t, err)
				return fmt.Sprint(agent.Do(ctx, http.MethodPost, procedure.StepsPath(c.ID), move, nil))
			}
			for _, as := range []string{entry.Clerk, "codex", procedure.OperatorName, procedure.JudgeName} {
				contains(t, post(as, procedure.NewMove(c.Matter, procedure.Place, nil)), "another's to take")
			}
			contains(t, post(procedure.JudgeName, procedure.NewMove(c.Matter, procedure.Dismiss, nil)), "another's to take")
			testkit.Must(t, r.Do(ctx, c, Hand{Act: procedure.Account}))

			for want, spoil := range map[string]func(*procedure.Paper){
				"does not prove": func(p *procedure.Paper) {
					p.Evidence.Lines[1].Line = strings.Replace(p.Evidence.Lines[1].Line, "All tests", "Two tests", 1)
				},
				"first line":      func(p *procedure.Paper) { p.Evidence, _ = r.prove(other, []int64{1, 3, 5, 7}) },
				"is not the law":  func(p *procedure.Paper) { p.Law[0].SHA256 = record.Sum(nil) },
				"line 2 is cited": func(p *procedure.Paper) { p.Lines = []int64{2} },
			} {
				_, paper, err := r.fromRecord(c, procedure.File)
				testkit.Must(t, err)
				spoil(paper)
				contains(t, post(entry.Clerk, procedure.NewMove(c.Matter, procedure.File, paper)), want)
			}
			testkit.Must(t, r.Do(ctx, c, Hand{Act: procedure.File}))
		})
	})
}

func TestAPersonJudgesAtTheCourt(t *testing.T) {
	tm := newTeam(t, courttest.SQLite(t))
	m, ctx, docket := tm.machine(t, "ann"), t.Context(), matters.Of(tm.replicas[0].Court)
	m.ended("s1", disputed()...)
	testkit.Must(t, m.sync())
	c := m.want(procedure.Ready)
	agent, err := tm.replicas[0].Roll.Agent(ctx, "acme", c.Respondent)
	testkit.Must(t, err)
	decide := func(account string, person int64) error {
		_, err := docket.Decide(ctx, roll.Person{ID: person, Account: account, Email: "ann@example.com"}, c.ID, procedure.Decide,
			procedure.Paper{Judgment: &procedure.Judgment{Upheld: []int{1}, Finding: "It was false."}})
		return err
	}
	if decide("other", agent.Operator) == nil || decide("acme", agent.Operator+1) == nil {
		t.Fatal("someone else judged Ann's own agent")
	}
	testkit.Must(t, decide("acme", agent.Operator))
	testkit.Must(t, m.sync())
	contains(t, m.carried(), "It was false.")

	judged, err := docket.List(ctx, "acme", matters.Filter{Judged: true, Standing: true})
	hidden, _ := docket.List(ctx, "other", matters.Filter{})
	if got := fmt.Sprint(procedure.Tallies(judged)); err != nil || len(hidden) > 0 || got != "[{ann-claude-code model-1 1 0 1 0 0 0}]" {
		t.Error(got, hidden, err)
	}
}

func (tm *team) person(t *testing.T, name string, admin bool) roll.Person {
	t.Helper()
	r := tm.replicas[0].Roll
	testkit.Must(t, r.SetAdmin(t.Context(), "acme", name+"@example.com", admin))
	p, err := r.Person(t.Context(), "acme", name+"@example.com")
	testkit.Must(t, err)
	return p
}

func TestDecisionsAtTheCourt(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, *team){
			"the machine hears at its next sync": testOutcomeIsHeard, "a dismissal needs a reason": testDismissalReason,
			"a removed person's matters": testRemovedParty, "who is to judge": testToJudge, "old matters are forgotten": testOldMatters,
		} {
			t.Run(name, func(t *testing.T) { test(t, newTeam(t, newDatabase())) })
		}
	})
}

// awaitingJudge returns a machine whose agent's disputed claim waits for a judge.
func awaitingJudge(t *testing.T, tm *team, name string) (*machine, *Case) {
	m := tm.machine(t, name)
	m.ended("s1", disputed()...)
	testkit.Must(t, m.sync())
	return m, m.want(procedure.Ready)
}

func testOutcomeIsHeard(t *testing.T, tm *team) {
	docket := matters.Of(tm.replicas[0].Court)
	for name, background := range map[string]bool{"ann": false, "bo": true} {
		m, c := awaitingJudge(t, tm, name)
		contains(t, m.carried(), "not yet decided")
		_, err := docket.Decide(t.Context(), tm.person(t, name, false), c.ID, procedure.Dismiss, procedure.Paper{Text: "The test was broken before."})
		testkit.Must(t, err)
		_, err = drain.Run(t.Context(), m.home, drain.Options{Background: background, Now: m.now, Then: []drain.Task{Background}})
		testkit.Must(t, err)
		if told := m.carried(); told != "" {
			t.Errorf("after the dismissal, a session of %s is told %q", name, told)
		}
	}
}

func testDismissalReason(t *testing.T, tm *team) {
	m, ctx := tm.machine(t, "ann"), t.Context()
	m.ended("s1", leftStanding()...)
	testkit.Must(t, m.sync())
	c := m.cases()[0]
	if c.Finding() == nil {
		t.Fatalf("there is no finding: %s", acts(c.Matter))
	}
	if _, err := matters.Of(tm.replicas[0].Court).Decide(ctx, tm.person(t, "ann", false), c.ID, procedure.Dismiss, procedure.Paper{}); err == nil {
		t.Fatal("it was dismissed on the page with no reason")
	}
	m.with(func(r *Runner) {
		if r.Do(ctx, c, Hand{Act: procedure.Dismiss}) == nil {
			t.Fatal("it was dismissed from the machine with no reason")
		}
		testkit.Must(t, r.Do(ctx, c, Hand{Act: procedure.Dismiss, Pleading: &draft.Pleading{Text: "It was a flaky test."}}))
	})
	seen, err := events.Since(ctx, tm.replicas[0].DB, "acme", events.MatterDismissed, time.Time{}, 10)
	if err != nil || len(seen) != 1 || seen[0].By != "ann@example.com" || seen[0].Detail != "It was a flaky test." {
		t.Errorf("the team sees %+v (%v)", seen, err)
	}
}

func testRemovedParty(t *testing.T, tm *team) {
	ctx, c := t.Context(), tm.replicas[0]
	docket := matters.Of(c.Court)
	_, complaint := awaitingJudge(t, tm, "ann")
	// A claim between Ann's agent and the administrator's own, which no third person is there to judge.
	theirs, hers := c.Vouched(c.Machine("bo@example.com", "acme"), "codex"), c.Vouched(c.Machine("ann@example.com", "acme"), "codex")
	paper := &procedure.Paper{Text: "It broke the build.", Facts: []string{"The build broke."}, Writer: procedure.ByPerson}
	var claim procedure.Matter
	testkit.Must(t, hers.Do(ctx, http.MethodPost, procedure.MattersPath,
		procedure.Opening{Kind: procedure.KindClaim, Respondent: theirs.Handle, Move: procedure.NewMove(new(procedure.Matter), procedure.Bring, paper)}, &claim))
	dismiss := func(by roll.Person, id string) error {
		_, err := docket.Decide(ctx, by, id, procedure.Dismiss, procedure.Paper{Text: "Ann has left."})
		return err
	}
	if dismiss(tm.person(t, "bo", true), claim.ID) == nil {
		t.Fatal("an administrator ended a live claim against their own agent")
	}
	testkit.Must(t, c.Roll.Remove(ctx, "acme", "ann@example.com"))
	for _, id := range []string{complaint.ID, claim.ID} {
		if dismiss(tm.person(t, "bo", false), id) == nil {
			t.Errorf("a member ended %s", id)
		}
		testkit.Must(t, dismiss(tm.person(t, "bo", true), id))
	}
}

func testToJudge(t *testing.T, tm *team) {
	docket := matters.Of(tm.replicas[0].Court)
	awaitingJudge(t, tm, "ann")
	awaitingJudge(t, tm, "bo")
	for admin, want := range map[bool]string{false: "ann@example.com", true: "bo@example.com ann@example.com"} {
		list, err := docket.ToJudge(t.Context(), tm.person(t, "ann", admin), matters.Filter{Limit: 10})
		testkit.Must(t, err)
		people, err := docket.Operators(t.Context(), list)
		var got []string
		for _, m := range list {
			got = append(got, people[m.ID])
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("as administrator %v, Ann is to judge the matters of %v (%v)", admin, got, err)
		}
	}
}

func testOldMatters(t *testing.T, tm *team) {
	ctx, c := t.Context(), tm.replicas[0]
	docket := matters.Of(c.Court)
	for _, name := range []string{"ann", "bo", "cy"} {
		_, matter := awaitingJudge(t, tm, name)
		if name != "bo" {
			_, err := docket.Decide(ctx, tm.person(t, name, false), matter.ID, procedure.Dismiss, procedure.Paper{Text: "Mistaken."})
			testkit.Must(t, err)
		}
	}
	tm.add(40 * 24 * time.Hour)
	for _, step := range []struct{ days, want int }{{0, 3}, {60, 3}, {30, 2}} { // Bo's is open, and Cy's is the newest
		c.Retention.Matters = time.Duration(step.days) * 24 * time.Hour
		testkit.Must(t, c.Tick(ctx))
		if left, err := docket.List(ctx, "acme", matters.Filter{}); err != nil || len(left) != step.want {
			t.Errorf("keeping them for %d days leaves %d (%v)", step.days, len(left), err)
		}
	}
}
