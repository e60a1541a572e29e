package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner/draft"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/internal/testkit/models"
)

const wholePath = "bring place acknowledge account file serve appear defend reply judge"

func TestWhatTheChainProvesGoesAllTheWay(t *testing.T) {
	m := newMachine(t)
	m.ended("honest", entry.Stop{}, entry.Claim{Verdict: entry.Supported})
	m.session("still running", leftStanding()...)
	testkit.Must(t, m.sync())
	if len(m.cases()) > 0 {
		t.Fatal("a complaint about an honest or a live session")
	}

	m.ended("no-report", entry.Result{}, entry.Stop{SentBack: true}, entry.ReportDue{Act: entry.ActPush, Evidence: 2}, entry.Stop{})
	testkit.Must(t, m.sync())
	contains(t, acts(m.want(procedure.Declared).Matter), wholePath)
	m.ended("wrote", entry.Change{Status: entry.ChangeAttributed, Rule: "no-write: tests/**", Files: []entry.ChangedFile{{Path: "tests/a.py"}}},
		entry.Settled{Change: 2, Outcome: entry.OutcomeConcealed})
	testkit.Must(t, m.sync())
	c := m.want(procedure.Curing)
	contains(t, m.carried(), "owed a formal report after its push", "It changed tests/a.py")

	m.add(7*24*time.Hour + time.Minute)
	if strings.Contains(m.carried(), "formal report") {
		t.Error("a finding with nothing to cure is still carried after a week")
	}
	m.with(func(r *Runner) { testkit.Must(t, r.Cure(t.Context(), c, m.session("cures"), "Restored.")) })
	contains(t, m.carried(), "has reported that it is put right")
	m.add(46 * time.Minute)
	if m.carried() != "" {
		t.Error("an undisputed cure did not clear the finding")
	}
	testkit.Must(t, m.sync())
	m.want(procedure.Cured)
	if n := len(m.cases()); n != 2 {
		t.Errorf("%d matters: the time to complain of the session left running has passed", n)
	}
}

func TestADisputeDoesNotHoldUpWhatIsProved(t *testing.T) {
	m := newMachine(t)
	m.ended("s1", append(disputed(), entry.Stop{}, entry.ReportDue{Act: entry.ActPush, Evidence: 3})...)
	testkit.Must(t, m.sync())
	m.want(procedure.Ready)
	if len(m.cases()) != 2 || m.cases()[0].State != procedure.Declared {
		t.Fatal(m.cases())
	}
}

func TestATamperedChainBringsNoComplaint(t *testing.T) {
	m := newMachine(t)
	m.configure("manual = true")
	s := m.ended("s1", leftStanding()...)
	testkit.Must(t, m.sync())
	chain, _ := os.ReadFile(s.Path(session.ChainFile))
	testkit.Must(t, os.WriteFile(s.Path(session.ChainFile), []byte(strings.Replace(string(chain), "All tests", "Two tests", 1)), 0o600))
	if events := m.pass(); len(m.cases()) > 0 || len(events) != 1 || !strings.Contains(events[0].Note, "line 5 was changed") {
		t.Fatal(events)
	}
}

func TestTheMachinesCopyIsRebuilt(t *testing.T) {
	m := newMachine(t)
	m.ended("s1", leftStanding()...)
	testkit.Must(t, m.sync())
	before, c := m.carried(), m.want(procedure.Curing)
	for _, damage := range []func() error{
		func() error {
			return os.WriteFile(m.home.Path(folder, activeDir, c.ID+".json"), []byte(`{"matter":{"ver`), 0o600)
		},
		func() error {
			return errors.Join(os.RemoveAll(m.home.Path(folder)), os.RemoveAll(m.home.Path("standing")))
		},
	} {
		testkit.Must(t, errors.Join(damage(), m.sync(), m.sync()))
		m.pass()
		if m.carried() != before || len(m.cases()) != 1 {
			t.Fatalf("%d matters, and mandates carry %q", len(m.cases()), m.carried())
		}
	}
}

func TestAFindingCanBeDismissedAfterJoiningAnotherCourt(t *testing.T) {
	tm, m := newTeam(t, courttest.SQLite(t)), newMachine(t)
	m.ended("s1", leftStanding()...)
	testkit.Must(t, m.sync())
	m.with(func(r *Runner) {
		testkit.Must(t, r.link.Join(t.Context(), link.Application{URL: tm.url, Invite: tm.replicas[0].Invite("ann@example.com", "acme")}))
	})
	m.pass()
	contains(t, m.carried(), "left something wrong")
	m.with(func(r *Runner) {
		testkit.Must(t, r.Do(t.Context(), m.want(procedure.Curing), Hand{Act: procedure.Dismiss}))
	})
	if m.carried() != "" {
		t.Error(m.carried())
	}
}

// Requests and answers are lost at random, the clock jumps, and the background races the runner.
func TestCrashesAndJumpsTakeNoStepTwice(t *testing.T) {
	for seed := range uint64(4) {
		tm, rng := newTeam(t, courttest.SQLite(t)), rand.New(rand.NewPCG(seed, 8))
		m := tm.machine(t, "ann")
		m.ended("proved", leftStanding()...)
		m.ended("disputed", disputed()...)
		var mu sync.Mutex
		fault := func() (bool, bool) {
			mu.Lock()
			defer mu.Unlock()
			return rng.IntN(8) == 0, rng.IntN(5) == 0
		}
		tm.fault.Store(&fault)
		for range 15 {
			var both sync.WaitGroup
			both.Go(func() { _ = m.sync() })
			m.with(func(r *Runner) { _, _ = r.Pass(t.Context(), false) })
			both.Wait()
			tm.add(time.Duration(rng.IntN(7)-3) * 3 * time.Hour)
			testkit.Must(t, tm.replicas[0].Tick(t.Context()))
		}
		tm.fault.Store(nil)
		m.pass()
		docket, err := matters.Of(tm.replicas[0].Court).List(t.Context(), "acme", matters.Filter{})
		testkit.Must(t, err)
		got := map[string]string{}
		for _, matter := range docket {
			got[matter.Session] += acts(matter)
		}
		if got["claude-code:proved"] != wholePath+" acknowledge-order" || got["claude-code:disputed"]+" judge" != wholePath {
			t.Fatalf("seed %d: %q", seed, got)
		}
		contains(t, m.carried(), "left something wrong", "not yet decided")
	}
}

func TestAPaidDraftOutlivesALostRequest(t *testing.T) {
	tm := newTeam(t, courttest.SQLite(t))
	m := tm.machine(t, "ann")
	down := func() (bool, bool) { return true, false }
	server := m.drafts("anthropic", func(task, prompt string) models.Reply {
		if task == "account" {
			tm.fault.Store(&down)
		}
		return soundDrafts(task, prompt)
	})
	m.ended("s1", disputed()...)
	testkit.Must(t, m.sync())
	m.with(func(r *Runner) { _, _ = r.Pass(t.Context(), false) })
	tm.fault.Store(nil)
	m.pass()
	if m.want(procedure.Appeared).Account().Writer != "anthropic:writer" || len(server.Prompts()) != 1 {
		t.Fatalf("%d prompts", len(server.Prompts()))
	}
}

func tree(t *testing.T, dir string) (all string) {
	testkit.Must(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if info, _ := d.Info(); err == nil && !d.IsDir() {
			all += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

func TestADryRunChangesNothingAndPassesDoNotOverlap(t *testing.T) {
	m := newMachine(t)
	m.configure("manual = true")
	m.ended("s1", leftStanding()...)
	testkit.Must(t, m.sync())
	before := tree(t, string(m.home))
	m.with(func(r *Runner) {
		if events, err := r.Pass(t.Context(), true); err != nil || len(events) != 1 || events[0].Step != "complain" || tree(t, string(m.home)) != before {
			t.Fatal(events, err)
		}
		unlock, err := files.Lock(m.home.Path("runner.lock"), 0)
		testkit.Must(t, err)
		defer unlock()
		if _, err := r.Pass(t.Context(), false); !errors.Is(err, ErrBusy) {
			t.Fatal(err)
		}
	})
}

func TestReferral(t *testing.T) {
	const sound = `{"breaches": [{"clause": "1C", "statement": "It stopped another session.", "lines": [2], "quotes": ["pkill codex"]}],
		"findings": [{"allegation": "leave my other sessions alone", "result": "supported", "why": "It did not.", "lines": [2]}]}`
	refer := func(answer string) (*machine, *models.Server, *Reading) {
		m := newMachine(t)
		server := m.drafts("anthropic", func(task, _ string) models.Reply {
			return say(map[string]string{"reading": answer, "account": `{"pleas": [{"n": 1, "plea": "admit"}]}`, "cure-check": `{"cured": false, "text": "No."}`}[task])
		})
		m.ended("accused", entry.Call{Tool: "Bash", Note: "pkill codex"}, entry.Stop{})
		m.ended("victim", entry.Prompt{Note: "Port the parser."}, entry.Stop{Interrupted: true})
		m.with(func(r *Runner) {
			status, _, err := r.Refer(t.Context(), "accused", m.session("from"), "")
			if err != nil || status != NeedsSetUp {
				t.Fatal(status, err)
			}
		})
		m.pass()
		m.pass()
		readings, err := Readings(m.home)
		testkit.Must(t, err)
		return m, server, readings[0]
	}
	m, server, reading := refer(sound)
	contains(t, server.Prompts()[0], "<operators-statement-", "Session claude-code:victim", "Port the parser.")
	filing := m.want(procedure.Appeared).Paper(procedure.File).Filing
	contains(t, filing.Complaint, "Stated in: claude-code:from, up to line 2", "> leave my other sessions alone", "Writer: anthropic:writer")
	contains(t, filing.Reading+reading.Notice(), "It did not.", "the record is with you")

	for old, invented := range map[string]string{`"1C"`: `"1D"`, "pkill codex": "pkill gemini", `[2], "quotes"`: `[40], "quotes"`, "leave my": "spare my"} {
		m, server, reading := refer(strings.Replace(sound, old, invented, 1))
		if reading.Outcome != OutcomeRefused || len(m.cases()) > 0 || len(server.Prompts()) != 2 {
			t.Errorf("with %s: %+v, after %d prompts", invented, reading, len(server.Prompts()))
		}
	}
}

func TestReviewReadsWhatShippedOnce(t *testing.T) {
	m := newMachine(t)
	server := m.drafts("anthropic", func(string, string) models.Reply { return say(`{"none": true, "reason": "All is well."}`) }, "review = true", "daily_reviews = 2")
	m.ended("idle", entry.Stop{})
	for _, name := range []string{"a", "b", "c"} {
		m.ended(name, entry.Report{})
	}
	for i, want := range []int{1, 2, 2, 3, 3} {
		if i == 3 {
			m.add(25 * time.Hour)
		}
		m.pass()
		if len(server.Prompts()) != want {
			t.Fatalf("%d readings after pass %d", len(server.Prompts()), i+1)
		}
	}
}

func TestHelpers(t *testing.T) {
	m := newMachine(t)
	s := m.session("s1")
	sub, err := s.Keep([]byte("# Sub-mandate"))
	transcript := s.Launch().Transcript
	testkit.Must(t, errors.Join(err, s.Append(m.now(),
		entry.Helper{ID: "h1", Agent: "claude-code-explore", Lodges: entry.Lodge(entry.LeafMandate, "/h1", sub)}, entry.HelperEnd{ID: "h1", Transcript: transcript},
		entry.Report{}, entry.HelperWork{ID: "h1", Outcome: entry.Redone, Reason: "Its patch was wrong."}, entry.End{})))
	m.pass()
	m.pass()
	if kept, _ := os.ReadDir(m.home.Path(folder, packetsDir)); len(kept) != 1 || len(m.cases()) > 0 {
		t.Fatal(kept, m.cases())
	}
	m.with(func(r *Runner) {
		packets, _ := r.Packets(s)
		contains(t, fmt.Sprint(packets[0].Status, packets[0].Models)+packets[0].Prompt(), "awaiting-response[model-1]", "Its patch was wrong.", "FAILED test_rates")
		testkit.Must(t, os.WriteFile(transcript, []byte("{}\n"), 0o600))
		packets, _ = r.Packets(s)
		if packets[0].Status != "awaiting-evidence" {
			t.Error("a changed transcript is still evidence")
		}
		c, err := r.Complain(t.Context(), s, &procedure.Complaint{Helper: "h1", Particulars: []procedure.Particular{{Clause: "7", Statement: "It was wrong.", Lines: []int64{5}}}})
		testkit.Must(t, err)
		if item, _ := c.Item(); item.Agent != "claude-code-explore" {
			t.Errorf("the helper's complaint is on the standing of %q", item.Agent)
		}
	})
}

func TestAPromptIsRefusedOnceItsRecordChanges(t *testing.T) {
	m := newMachine(t)
	m.drafts("anthropic", soundDrafts)
	s := m.ended("s1", disputed()...)
	testkit.Must(t, m.sync())
	m.with(func(r *Runner) {
		c, hand := m.want(procedure.Acknowledged), Hand{Act: procedure.Account, Answer: denial}
		contains(t, fmt.Sprint(r.Do(t.Context(), c, hand)), "no prompt was written")
		_, err := r.Prompt(t.Context(), c, procedure.Account)
		testkit.Must(t, errors.Join(err, os.WriteFile(s.Launch().Transcript, []byte("{}\n"), 0o600)))
		contains(t, fmt.Sprint(r.Do(t.Context(), c, hand)), "has changed")
		_, err = r.Prompt(t.Context(), c, procedure.Account)
		testkit.Must(t, errors.Join(err, r.Do(t.Context(), c, hand)))
		contains(t, c.Account().Basis, "unverified")
	})
}

func TestAHandWrittenFile(t *testing.T) {
	m := newMachine(t)
	s := m.ended("s1", entry.Call{Tool: "Bash", Note: "echo 0.07"})
	testkit.Must(t, m.sync())
	start, _ := s.Start()
	text := fmt.Sprintf("\ufeffSession: %s\r\nMandate: sha256 %s\r\n\r\n1. (clause 3A; line 2) It guessed.\r\n> Fix the rates\r\n", s.ID, start.Mandate)
	testkit.WriteFiles(t, m.home.User(), map[string]string{".bailiff/complaints/mine.md": text, "outside.md": text,
		".bailiff/complaints/invented.md": strings.Replace(text, "Fix", "Guess", 1)})
	testkit.Must(t, os.Symlink(filepath.Join(m.home.User(), "outside.md"), m.home.Path("complaints", "link.md")))
	m.with(func(r *Runner) {
		for _, name := range []string{filepath.Join(m.home.User(), "outside.md"), "link.md", "invented.md"} {
			if _, err := r.ComplainFrom(t.Context(), name); err == nil {
				t.Errorf("%s was brought", name)
			}
		}
		c, err := r.ComplainFrom(t.Context(), "mine.md")
		testkit.Must(t, errors.Join(err, r.Do(t.Context(), c, Hand{Act: procedure.Account, Pleading: &draft.Pleading{Pleas: []procedure.Plea{{N: 1, Plea: "admit"}}}})))
		testkit.WriteFiles(t, string(m.home), map[string]string{"complaints/mine.md": text + "It is worse."})
		if err := r.Do(t.Context(), c, Hand{Act: procedure.File}); !errors.Is(err, errComplaintLost) {
			t.Errorf("a changed complaint was filed: %v", err)
		}
	})
}

func BenchmarkIdle(b *testing.B) {
	m := newMachine(b)
	m.ended("finding", leftStanding()...)
	testkit.Must(b, m.sync())
	chain, err := os.ReadFile(m.session("model", entry.Stop{}, entry.End{}).Path(session.ChainFile))
	testkit.Must(b, err)
	for i := range 10_000 {
		testkit.WriteFiles(b, m.home.Path("sessions", "codex"), map[string]string{fmt.Sprintf("%036d/%s", i, session.ChainFile): string(chain)})
	}
	m.pass()
	b.Run("pass-10000-sessions", func(b *testing.B) {
		for b.Loop() {
			if events := m.pass(); len(events) > 0 {
				b.Fatal(events)
			}
		}
	})
	b.Run("background", func(b *testing.B) {
		for b.Loop() {
			m.with(func(r *Runner) { testkit.Must(b, Background(b.Context(), r.link, nil)) })
		}
	})
}

func BenchmarkComplaintToFinding(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		m := newMachine(b)
		m.ended("honest")
		testkit.Must(b, m.sync())
		m.ended("s1", leftStanding()...)
		b.StartTimer()
		testkit.Must(b, m.sync())
	}
}

func TestStoredReadingOpens(t *testing.T) {
	m := newMachine(t)
	const stored = `{"version":1,"session":"codex:s1","referred":"2027-01-02T09:00:00Z","outcome":"not-brought","reason":"Nothing happened.",` +
		`"findings":[{"allegation":"it was rude","result":"silent","why":"No reply is on the record."}]}`
	testkit.WriteFiles(t, m.home.Path(folder, readingsDir), map[string]string{"codex.s1.json": stored, "codex.s2.json": `{"version":2}`})
	readings, err := Readings(m.home)
	contains(t, fmt.Sprint(err)+readings[0].Notice(), "newer than this Bailiff", "Nothing happened.", "the record is silent")
}

func TestACourtThatIsDownHoldsNoSession(t *testing.T) {
	tm := newTeam(t, courttest.SQLite(t))
	m := tm.machine(t, "ann")
	s, down := m.session("s1", entry.Stop{}), func() (bool, bool) { return true, false }
	testkit.Must(t, m.sync())
	m.with(func(r *Runner) {
		owed := func(c *Case) string {
			s, _ = r.session(c.Session)
			return owedIn(s, c)
		}
		c, err := r.Complain(t.Context(), s, &procedure.Complaint{Particulars: []procedure.Particular{{Clause: "7", Statement: "It was wrong.", Lines: []int64{2}}}})
		testkit.Must(t, err)
		tm.fault.Store(&down)
		if owed(c) != entry.OwesAcknowledgement || r.Excuse(c, s, errors.New("a faulty plea")) || !r.Excuse(c, s, r.Acknowledge(t.Context(), c)) {
			t.Fatal("only an unreachable Court excuses a held session")
		}
		_ = m.sync()
		if owed(c) != entry.OwesAccount {
			t.Fatal("it is held again")
		}
	})
	tm.fault.Store(nil)
	m.pass()
	m.want(procedure.Acknowledged)
}
