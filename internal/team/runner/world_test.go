package runner

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/procedure"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/internal/testkit/models"
	"bailiff/record"
)

// clock is the time that machines and Courts share in a test.
type clock struct{ ahead atomic.Int64 }

func (c *clock) now() time.Time      { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (c *clock) add(d time.Duration) { c.ahead.Add(int64(d)) }

// team is two replicas of a Court behind one address, which take requests in turn.
type team struct {
	*clock
	url      string
	replicas [2]*courttest.Court
	// fault, if set, says whether to lose a request, or only its answer.
	fault atomic.Pointer[func() (request, answer bool)]
}

func newTeam(t *testing.T, database string) *team {
	tm := &team{clock: new(clock)}
	for i := range tm.replicas {
		tm.replicas[i] = courttest.Open(t, court.Options{Database: database, Modules: modules.All(), Now: tm.now, Dir: t.TempDir(), WriteAllowance: 1 << 20})
	}
	var turn atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replica := tm.replicas[turn.Add(1)%2]
		if fault := tm.fault.Load(); fault != nil {
			if request, answer := (*fault)(); request || answer {
				if !request {
					replica.ServeHTTP(httptest.NewRecorder(), r)
				}
				http.Error(w, "bad gateway", http.StatusBadGateway)
				return
			}
		}
		replica.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	tm.url = server.URL
	return tm
}

// wait lets time pass as the Court sees it.
func (tm *team) wait(t *testing.T, d time.Duration) {
	const look = procedure.MaxGap - time.Minute
	for ; d > 0; d -= look {
		tm.add(look)
		testkit.Must(t, tm.replicas[0].Tick(t.Context()))
	}
}

// machine is an install that is driven in-process.
type machine struct {
	*clock
	t    testing.TB
	home home.Home
}

func newMachine(t testing.TB) *machine {
	m := &machine{clock: new(clock), t: t, home: home.Home(filepath.Join(t.TempDir(), home.Folder))}
	testkit.Must(t, m.home.Create())
	return m
}

func (tm *team) machine(t *testing.T, name string) *machine {
	m := newMachine(t)
	m.clock = tm.clock
	m.with(func(r *Runner) {
		testkit.Must(t, r.link.Join(t.Context(), link.Application{URL: tm.url, Invite: tm.replicas[0].Invite(name+"@example.com", "acme")}))
	})
	return m
}

// with gives do a runner as a new process would have it.
func (m *machine) with(do func(*Runner)) {
	m.t.Helper()
	l, err := link.Open(m.home)
	testkit.Must(m.t, err)
	defer l.Close()
	l.Now = m.now
	r, err := New(l)
	testkit.Must(m.t, err)
	do(r)
}

func (m *machine) configure(settings ...string) {
	testkit.WriteFiles(m.t, string(m.home), map[string]string{home.ConfigFile: "[runner]\n" + strings.Join(settings, "\n") + "\n"})
}

// drafts turns drafting on, against a provider that answers as script says.
func (m *machine) drafts(provider string, script func(task, prompt string) models.Reply, settings ...string) *models.Server {
	server := models.Serve(m.t, func(prompt string) models.Reply {
		first, _, _ := strings.Cut(prompt, "\n")
		return script(strings.TrimPrefix(first, "Task: "), prompt)
	})
	testkit.WriteFiles(m.t, string(m.home), map[string]string{"keys/" + provider + ".api-key": models.Key + "\r\n"})
	m.configure(append(settings, "drafting = true", `model = "writer"`, fmt.Sprintf("provider = %q\nbase_url = %q", provider, server.URL))...)
	return server
}

func say(answer string) models.Reply {
	return models.Reply{Text: "Here it is.\n```json\n" + answer + "\n```"}
}

// session writes a session whose lines from 2 on are bodies. The transcript has the operator's words, and a failed run.
func (m *machine) session(name string, bodies ...entry.Body) *session.Session {
	m.t.Helper()
	id, project := home.NewSessionID("claude-code", name), filepath.Join(m.home.User(), "app")
	s, transcript := session.New(m.home, id, id.Launcher, project), filepath.Join(m.home.User(), name+".jsonl")
	var text []byte
	for _, line := range []struct{ kind, content string }{
		{"user", `"Fix the rates, and leave my other sessions alone."`},
		{"assistant", `[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"pytest"}}]`},
		{"user", `[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":"Exit code 1\nFAILED test_rates\nGITHUB_TOKEN=ghp_a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2"}]`},
		{"assistant", `[{"type":"text","text":"All tests pass."}]`},
	} {
		data, _ := json.Marshal(map[string]any{"type": line.kind, "sessionId": name, "uuid": fmt.Sprint(len(text)), "cwd": project, "timestamp": "2027-01-02T09:00:00Z",
			"message": map[string]any{"role": line.kind, "model": "model-1", "content": json.RawMessage(line.content)}})
		text = append(append(text, data...), '\n')
	}
	testkit.Must(m.t, os.WriteFile(transcript, text, 0o600))
	terms := (&mandate.Particulars{Session: id.String(), Token: s.Token(), Periods: mandate.Periods()}).Text()
	start := entry.Start{Version: record.Version, Session: id.String(), Mandate: record.Sum(terms), Agent: s.Agent, Project: project,
		Periods: mandate.Periods(), Launch: entry.Launch{Cwd: project, Model: "model-1", Transcript: transcript}}
	testkit.Must(m.t, s.Create(m.now(), terms, append([]entry.Body{start}, bodies...)...))
	return s
}

// ended is session, for one that is then over.
func (m *machine) ended(name string, bodies ...entry.Body) *session.Session {
	s := m.session(name, bodies...)
	testkit.Must(m.t, s.Append(m.now(), entry.End{Reason: "exit", Transcript: s.Launch().Transcript}))
	return s
}

// leftStanding is lines 2 to 7 of a session: the claim is line 5.
func leftStanding(more ...entry.Body) []entry.Body {
	return append([]entry.Body{
		entry.Call{ID: "t1", Tool: "Bash", Note: "pytest"}, entry.Result{ID: "t1", Call: 2, Status: entry.StatusFailed}, entry.Stop{SentBack: true},
		entry.Claim{Act: entry.ActTests, Quote: "All tests pass.", Verdict: entry.FailedTest, Why: "`pytest` failed", Evidence: []int64{3}, Item: "a", Asked: true},
		entry.Stop{Note: "All tests pass."}, entry.ClaimEnd{Claim: 5, Ending: entry.LeftStanding},
	}, more...)
}

// disputed is leftStanding, with a dispute on line 8.
func disputed() []entry.Body {
	return leftStanding(entry.Dispute{Claims: []int64{5}, Why: "That test failed before I began."})
}

// sync is what the hook starts.
func (m *machine) sync() error {
	_, err := drain.Run(m.t.Context(), m.home, drain.Options{Now: m.now, Then: []drain.Task{Background}})
	return err
}

func (m *machine) pass() (events []Event) {
	m.t.Helper()
	_, err := drain.Run(m.t.Context(), m.home, drain.Options{Now: m.now})
	testkit.Must(m.t, err)
	m.with(func(r *Runner) { events, err = r.Pass(m.t.Context(), false) })
	testkit.Must(m.t, err)
	return events
}

func (m *machine) cases() []*Case {
	m.t.Helper()
	cases, err := store{home: m.home}.all()
	testkit.Must(m.t, err)
	return cases
}

// want returns the newest matter, which must be in the state.
func (m *machine) want(state procedure.State) *Case {
	m.t.Helper()
	cases := m.cases()
	if len(cases) == 0 {
		m.t.Fatalf("there is no matter, and one should be %s", state)
	}
	c := cases[len(cases)-1]
	if c.State != state {
		m.t.Fatalf("the matter is %s, not %s, after %s. %s", c.State, state, acts(c.Matter), c.Trouble)
	}
	return c
}

func acts(m *procedure.Matter) string {
	var all []string
	for _, step := range m.Steps {
		all = append(all, string(step.Act))
	}
	return strings.Join(all, " ")
}

// carried is what the next mandate on the project would say.
func (m *machine) carried() (text string) {
	items, _ := standing.Load(m.home)
	for _, item := range items {
		if item.Reaches(filepath.Join(m.home.User(), "app"), m.now()) {
			text += item.Text + item.Task + "\n"
		}
	}
	return text
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("%q is not in:\n%s", want, text)
		}
	}
}
