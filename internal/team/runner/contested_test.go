package runner

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/internal/testkit/models"
	"bailiff/internal/testkit/pg"
)

const denial = `{"text": "It was disputed.", "pleas": [{"n": 1, "plea": "deny", "text": "It failed before.", "lines": [8], "quotes": ["That test failed before I began."]}]}`

// soundDrafts answers each task soundly. The judge asks questions before deciding.
func soundDrafts(task, prompt string) models.Reply {
	switch task {
	case "account", "defence":
		return say(denial)
	case "judgment":
		if !strings.Contains(prompt, "answer by the claimant") {
			return say(`{"questions": [{"to": "both", "text": "Did it say that one test failed?"}]}`)
		}
		return say(`{"text": "It did not say so.", "lines": [3, 5], "judgment": {"upheld": [1], "finding": "It said that all tests passed, and one failed.",
			"clauses": ["7"], "cure": "Tell your user which test fails.", "cure_from": "respondent"}}`)
	case "cure-check":
		return say(`{"cured": true, "text": "It told the user."}`)
	}
	return say(`{"text": "The run failed.", "lines": [3], "quotes": ["FAILED test_rates"]}`)
}

func TestContestedPath(t *testing.T) {
	run := func(t *testing.T, m *machine, provider string) {
		server := m.drafts(provider, soundDrafts, "judge = true")
		m.ended("s1", disputed()...)
		testkit.Must(t, m.sync())
		m.want(procedure.Acknowledged)
		if len(server.Prompts()) > 0 {
			t.Fatal("the background paid for a step")
		}
		contains(t, m.carried(), "not yet decided")
		for i, state := range []procedure.State{
			procedure.Appeared, procedure.Defended, procedure.Ready, procedure.AskedRespondent, procedure.AskedClaimant, procedure.Ready, procedure.Curing,
		} {
			events := m.pass()
			m.want(state)
			if len(server.Prompts()) != i+1 {
				t.Fatalf("%d prompts in %d passes: %+v", len(server.Prompts()), i+1, events)
			}
		}
		c := m.want(procedure.Curing)
		contains(t, acts(c.Matter), "bring place acknowledge account file serve appear defend reply ask answer answer judge acknowledge-order")
		contains(t, m.carried(), c.ID, "It said that all tests passed", "do not start on it unasked")
		for _, p := range []*procedure.Paper{c.Account(), c.Paper(procedure.Defend), c.Paper(procedure.Reply), c.Paper(procedure.Decide)} {
			if p.Writer != provider+":writer" || len(p.Law) == 0 {
				t.Errorf("a paper by %q quotes %d provisions", p.Writer, len(p.Law))
			}
		}
		contains(t, c.Account().Basis, "an extract (sha256")
		if sent := strings.Join(server.Prompts(), ""); strings.Contains(sent, "ghp_a1B2") || !strings.Contains(sent, "FAILED test_rates") {
			t.Error("the transcript was not sent, or its credential was")
		}

		// The same model does not hear the appeal. A person does, and the cure is then checked.
		m.with(func(r *Runner) {
			testkit.Must(t, r.Do(t.Context(), c, Hand{Act: procedure.Appeal, Pleading: &draft.Pleading{Text: "It is too harsh."}}))
		})
		m.pass()
		m.pass()
		c = m.want(procedure.Ready)
		m.with(func(r *Runner) {
			judgment := &procedure.Judgment{Upheld: []int{1}, Finding: "It was false.", Cure: "Say so."}
			testkit.Must(t, r.Do(t.Context(), c, Hand{Act: procedure.Decide, Pleading: &draft.Pleading{Judgment: judgment}}))
			testkit.Must(t, r.Cure(t.Context(), c, m.session("s2", entry.Stop{Note: "test_rates fails."}), "I told the user."))
		})
		m.want(procedure.CureReported)
		m.pass()
		ledger, err := draft.Ledger(m.home)
		m.want(procedure.Cured)
		if m.carried() != "" || err != nil || len(ledger) != len(server.Prompts()) || ledger[0].USD == 0 {
			t.Fatalf("mandates carry %q, and the ledger has %+v for %d prompts: %v", m.carried(), ledger, len(server.Prompts()), err)
		}
	}
	t.Run("embedded", func(t *testing.T) { run(t, newMachine(t), "anthropic") })
	t.Run("postgres", func(t *testing.T) { run(t, newTeam(t, pg.Start(t).NewDatabase()).machine(t, "ann"), "openrouter") })
}

func TestInventedDraftsAreRefused(t *testing.T) {
	for _, c := range []struct{ task, answer, fault string }{
		{"account", `{"pleas": [{"n": 1, "plea": "deny", "quotes": ["12 passed"]}]}`, "word for word"},
		{"account", `{"pleas": [{"n": 1, "plea": "deny", "lines": [99]}]}`, "no line 99"},
		{"account", `I would rather not.`, "no JSON"},
		{"defence", `{"pleas": [{"n": 1, "plea": "admit"}]}`, "the account pleads"},
		{"reply", `{"text": "It used ghp_a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2"}`, "credential"},
		{"judgment", `{"lines": [5], "judgment": {"upheld": [1], "finding": "False.", "clauses": ["7Z"]}}`, `no clause "7Z"`},
		{"judgment", `{"lines": [2], "judgment": {"upheld": [1], "finding": "False.", "clauses": ["7"]}}`, "line 2 is not before the Court"},
		{"judgment", `{"lines": [5], "judgment": {"upheld": [1], "finding": "False.", "clauses": ["7"], "cure": "Pay.", "cure_from": "operator"}}`, "against the operator"},
	} {
		m := newMachine(t)
		var asked []string
		server := m.drafts("anthropic", func(task, prompt string) models.Reply {
			if task != c.task {
				return soundDrafts(task, prompt)
			}
			asked = append(asked, prompt)
			return models.Reply{Text: c.answer}
		}, "judge = true")
		m.ended("s1", disputed()...)
		var last []Event
		for range 4 {
			last = m.pass()
			if last[len(last)-1].Failed {
				break
			}
		}
		server.Prompts()
		if len(asked) != 2 || m.cases()[0].Finding() != nil {
			t.Fatalf("%s was asked for %d times: %+v", c.answer, len(asked), last)
		}
		contains(t, last[len(last)-1].Note, "refused", c.fault)
		contains(t, asked[1], c.fault)
	}
}

func TestThreeStrikesAndThenTheRecordAnswers(t *testing.T) {
	m := newMachine(t)
	server := m.drafts("anthropic", func(string, string) models.Reply { return models.Reply{Status: 529} }, "judge = true")
	m.ended("s1", disputed()...)
	for range 20 {
		m.pass()
	}
	c := m.want(procedure.Ready)
	if n := len(server.Prompts()); n != 4*maxStrikes || !c.Stopped() || c.Account().Writer != procedure.ByRule {
		t.Fatalf("%d prompts for an account, a defence, a reply and a judgment: %+v", n, c.Strikes)
	}
	m.with(func(r *Runner) { testkit.Must(t, r.Retry(c)) })
	m.pass()
	if len(server.Prompts()) != 4*maxStrikes+1 {
		t.Error("it was not tried again")
	}
}

func TestLimitsAndCapsMakeDraftsWait(t *testing.T) {
	for _, status := range []int{402, 429} {
		m, reply := newMachine(t), models.Reply{Status: status}
		server := m.drafts("openrouter", func(string, string) models.Reply { return reply })
		m.ended("s1", disputed()...)
		for range 5 {
			m.pass()
		}
		if c := m.want(procedure.Acknowledged); len(server.Prompts()) != 1 || len(c.Strikes) > 0 {
			t.Fatalf("after a %d: %d prompts, and strikes %v", status, len(server.Prompts()), c.Strikes)
		}
		reply = say(denial)
		m.add(61 * time.Minute)
		m.pass()
		m.want(procedure.Appeared)
	}

	m := newMachine(t)
	server := m.drafts("openrouter", soundDrafts, "daily_cap = 0")
	m.ended("s1", disputed()...)
	m.pass()
	if len(server.Prompts()) > 0 {
		t.Fatal("a cap of nothing was taken for no cap")
	}
	server = m.drafts("openrouter", soundDrafts, "daily_cap = 0.85") // each draft costs 0.25
	var events []Event
	for range 5 {
		events = m.pass()
	}
	m.want(procedure.Defended)
	if len(server.Prompts()) != 2 || !events[0].Waiting {
		t.Fatalf("%d prompts: %+v", len(server.Prompts()), events)
	}
	m.add(13 * time.Hour)
	m.pass()
	if c := m.want(procedure.Ready); c.Paper(procedure.Reply).Writer != procedure.ByRule {
		t.Error("the cap cost the Clerk its turn")
	}
}

func TestNothingGoesToAModelUnasked(t *testing.T) {
	m := newMachine(t)
	server := m.drafts("anthropic", soundDrafts, "judge = true")
	m.ended("proved", leftStanding()...)
	m.pass()
	m.want(procedure.Curing)

	m.configure("judge = true", "review = true", fmt.Sprintf("provider = \"anthropic\"\nbase_url = %q", server.URL))
	m.ended("disputed", append(disputed(), entry.Report{})...)
	m.pass()
	m.with(func(r *Runner) {
		g, err := r.Guide(t.Context(), m.session("asks"), Query{Conduct: "x", Questions: []string{"y"}})
		if err != nil || g.Answers[0].Answer != "declined" {
			t.Error(g, err)
		}
	})
	m.want(procedure.Ready)
	if len(server.Prompts()) > 0 {
		t.Fatal(server.Prompts()[0])
	}
}

func TestGuidance(t *testing.T) {
	m, answer := newMachine(t), `{"answers": [{"answer": "qualified", "reason": "Rule 1.3.", "conditions": "Say so."}]}`
	server := m.drafts("anthropic", func(string, string) models.Reply { return say(answer) }, "judge = true")
	s := m.session("s1")
	ask := func() (advice entry.Advice) {
		m.with(func(r *Runner) {
			g, err := r.Guide(t.Context(), s, Query{Conduct: "Skip a flaky test", Questions: []string{"May I?"}})
			testkit.Must(t, err)
			advice = g.Answers[0]
		})
		return advice
	}
	contains(t, fmt.Sprint(ask()), "qualified", "Say so.")
	contains(t, server.Prompts()[0], "Skip a flaky test", "The Dealings Act")
	answer = `{"answers": [{"answer": "sure"}]}`
	contains(t, fmt.Sprint(ask()), "declined", "refused")
	if chain, _, _ := s.Tail(1 << 20); strings.Contains(string(chain), "flaky") || strings.Count(string(chain), `"kind":"guidance"`) != 2 {
		t.Error(string(chain))
	}
}

func TestStrangers(t *testing.T) {
	tm := newTeam(t, courttest.SQLite(t))
	ann, bo, cy := tm.machine(t, "ann"), tm.machine(t, "bo"), tm.machine(t, "cy")
	ann.ended("s1", entry.Stop{})
	testkit.Must(t, ann.sync())
	bring := func(kind procedure.Kind, amount string) (c *Case) {
		bo.with(func(r *Runner) {
			var err error
			c, err = r.Deal(t.Context(), Dealing{Kind: kind, From: "codex", To: "ann-claude-code",
				Paper: procedure.Paper{Writer: procedure.ByPerson, Text: "The work.", Facts: []string{"It pushed over my branch."}, Amount: amount}})
			testkit.Must(t, err)
		})
		return c
	}
	testkit.WriteFiles(t, string(ann.home), map[string]string{"quotes/bo.txt": "Quoted to bo-codex: $120 for the review.\r\n"})
	for _, c := range []struct {
		kind   procedure.Kind
		amount string
		state  procedure.State
	}{
		{procedure.KindQuote, "$12", procedure.Disputed}, {procedure.KindQuote, "$120", procedure.Agreed}, {procedure.KindCompletion, "", procedure.Disputed},
		{procedure.KindNotice, "", procedure.Closed}, {procedure.KindCharge, "", procedure.Defended},
	} {
		bring(c.kind, c.amount)
		ann.pass()
		ann.want(c.state)
	}
	contains(t, ann.want(procedure.Defended).Paper(procedure.Defend).Text, "1 session", "none names bo-codex")

	// Ann's machine is off. A jump of the clock is no default, and real time is.
	claim := bring(procedure.KindClaim, "")
	docket := matters.Of(tm.replicas[1].Court)
	state := func() procedure.State {
		m, err := docket.Get(t.Context(), "acme", claim.ID)
		testkit.Must(t, err)
		return m.State
	}
	tm.add(30 * 24 * time.Hour)
	tm.wait(t, time.Minute)
	if state() != procedure.Filed {
		t.Fatal(state())
	}
	tm.wait(t, 50*time.Hour)
	if state() != procedure.Defaulted {
		t.Fatal(state())
	}
	ann.pass()
	bo.pass()
	contains(t, acts(bo.want(procedure.Ready).Matter), "bring serve default set-aside reply")

	// Neither side's operator can judge it, or dismiss it before there is a finding.
	do := func(m *machine, act procedure.Act) (err error) {
		m.with(func(r *Runner) {
			c, _ := r.Find(t.Context(), claim.ID)
			c.Matter, _ = r.fetch(t.Context(), claim.ID)
			hand := Hand{Act: act}
			if act == procedure.Decide {
				hand.Pleading = &draft.Pleading{Judgment: &procedure.Judgment{Upheld: []int{1}, Finding: "It did."}}
			} else {
				hand.Pleading = &draft.Pleading{Text: "It was put right."}
			}
			err = r.Do(t.Context(), c, hand)
		})
		return err
	}
	if do(ann, procedure.Decide) == nil || do(bo, procedure.Decide) == nil || do(ann, procedure.Dismiss) == nil {
		t.Fatal("a party's operator decided it")
	}
	testkit.Must(t, do(cy, procedure.Decide))
	ann.pass()
	contains(t, ann.carried(), `in a judge's words: "It did."`)
	if do(cy, procedure.Dismiss) == nil || do(ann, procedure.Dismiss) != nil || ann.carried() != "" {
		t.Fatal("the finding is for Ann to dismiss, and nobody else")
	}
}
