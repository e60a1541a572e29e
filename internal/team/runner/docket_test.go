package runner

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/court/courttest"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/internal/testkit"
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
		_, err := docket.Decide(ctx, account, c.ID, matters.Person{ID: person, Email: "ann@example.com"}, procedure.Decide,
			procedure.Paper{Judgment: &procedure.Judgment{Upheld: []int{1}, Finding: "It was false."}})
		return err
	}
	if decide("other", agent.Operator) == nil || decide("acme", agent.Operator+1) == nil {
		t.Fatal("someone else judged Ann's own agent")
	}
	testkit.Must(t, decide("acme", agent.Operator))
	m.add(inboxEvery)
	testkit.Must(t, m.sync())
	contains(t, m.carried(), "It was false.")

	judged, err := docket.List(ctx, "acme", matters.Filter{Judged: true, Standing: true})
	hidden, _ := docket.List(ctx, "other", matters.Filter{})
	if got := fmt.Sprint(procedure.Tallies(judged)); err != nil || len(hidden) > 0 || got != "[{ann-claude-code model-1 1 0 1 0 0 0}]" {
		t.Error(got, hidden, err)
	}
}
