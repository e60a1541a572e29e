//go:build unix

package court

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/hook/company"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/retention"
	"bailiff/internal/team/clerk/summary"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

func TestTheFleet(t *testing.T) {
	onBoth(t, map[string]func(*team){
		"counts, and nothing else": countsOnly, "a machine that is not guarded": notGuarded, "new rules hold at once": freshRules,
		"a pool": pool, "the wrong database": wrongDatabase, "retention on machines": machineRetention,
	})
}

func countsOnly(tm *team) {
	tm.ann.Start(tm.project).Write("private-plans/before-joining.md", "x")
	tm.Court("rules", "add", "no-write: migrations/**", "shadow no-write: docs/**").Want(0)
	tm.Join(tm.ann, "ann@example.com")
	s := tm.ann.Unstarted(tm.project, "s1")
	s.Send("SessionStart", testkit.Fields{"source": "startup", "model": "/home/ann/private-models/model-a"})
	s.Prompt("A private request.")
	for _, name := range []string{"migrations/1.sql", "migrations/2.sql", "docs/private.md", "private-plans/a.md"} {
		s.Write(name, "x\n")
	}
	holds := s.Lines(entry.KindHold)
	tm.bailiff("allow", gjson.GetBytes(holds[len(holds)-1].Body, "code").Str).Want(0)
	s.Shell("pytest private", 1, "2 failed in 0.1s")
	s.Stop("All tests pass.")
	s.Stop("All tests pass.")
	s.Exec("rm src/app.py")
	tm.bailiff("undo", "--yes").Want(0)
	for range 2 {
		tm.bailiff("sync").Want(0)
		tm.row("ann@example.com", "guarded", "true", "undos", "1", "sessions", "1", "holds", "3", "shadow_hits", "1", "lifts", "1", "false_claims", "1", "rules_version", "1")
	}

	// What `court status` shows is what goes over the wire.
	var sent atomic.Pointer[[]byte]
	target, err := url.Parse(tm.URL)
	testkit.Must(tm.t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.URL.Path == courtapi.SummaryPath {
			sent.Store(&body)
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	defer proxy.Close()
	tm.bailiff("join", proxy.URL).Want(0)
	shown := gjson.Get(tm.bailiff("court", "status", "--json").Want(0).Stdout, "summary|@ugly").Raw
	if wire := string(*sent.Load()); shown != wire || strings.Contains(wire, "private") || strings.Contains(wire, tm.ann.User) {
		tm.t.Errorf("it shows\n%s\nand sent\n%s", shown, wire)
	}
	tm.bailiff("court", "status").Want(0).Says("model-a", "no-write: migrations/**", "no-write: docs/**", summary.OwnRule, "claude-code (guarded)")

	// Leaving and coming back loses no count, and adds none from the time away.
	tm.bailiff("leave").Want(0)
	s.Write("private-plans/b.md", "x\n")
	tm.ann.Start(tm.project).Write("private-plans/b.md", "x\n")
	tm.bailiff("join", tm.URL).Want(0)
	s.Write("migrations/3.sql", "x\n")
	tm.bailiff("sync").Want(0)
	tm.row("ann@example.com", "sessions", "1", "holds", "4")
}

func notGuarded(tm *team) {
	const ann = "ann@example.com"
	tm.Join(tm.ann, ann)
	tm.row(ann, "guarded", "true")
	tm.bailiff("pause", "1h").Want(0)
	courttest.Eventually(tm.t, "the Court heard of the pause", func() bool { return tm.row(ann).Get("attention.0").Str == "paused" })
	tm.bailiff("pause", "off").Want(0)
	tm.bailiff("init", "--yes", "--observe").Want(0, 5)
	tm.bailiff("sync").Want(0)
	tm.row(ann, "guarded", "false", "attention.0", "only observing")
	tm.bailiff("init", "--yes", "--observe=false").Want(0, 5)
	testkit.WriteFiles(tm.t, tm.ann.User, map[string]string{".claude/settings.json": "{}"})
	tm.bailiff("sync").Want(0)
	tm.row(ann, "guarded", "false", "attention.0", "hooks are off in claude-code")
	tm.bailiff("init", "--yes").Want(0, 5)
	// Codex was never asked to trust the hooks, which matters only once it is used.
	const rollout = ".codex/sessions/2027/01/02/rollout-1.jsonl"
	testkit.WriteFiles(tm.t, tm.ann.User, map[string]string{rollout: "{}\n"})
	tm.bailiff("sync").Want(0)
	tm.row(ann, "guarded", "false", "attention.0", "hooks are off in codex")
	testkit.Must(tm.t, os.Remove(filepath.Join(tm.ann.User, rollout)))

	testkit.Must(tm.t, tm.End(syscall.SIGTERM))
	tm.bailiff("leave").Want(0).Says("could not be told")
	tm.bailiff("sync").Want(0)
	tm.restart()
	tm.bailiff("sync").Want(0)
	tm.row(ann, "guarded", "false", "attention.0", "has left")
	tm.bailiff("join", tm.URL).Want(0)
	tm.row(ann, "guarded", "true")
	tm.bailiff("uninstall", "--yes").Want(0)
	tm.row(ann, "guarded", "false", "attention.0", "no launcher")
}

func freshRules(tm *team) {
	tm.Join(tm.ann, "ann@example.com")
	// The lock stands for a long drain, so that only the hook's own fetch can bring a rule.
	unlock, err := tm.ann.Home.Lock(time.Minute)
	testkit.Must(tm.t, err)
	defer unlock()
	tm.Court("rules", "add", "no-write: a/**", "instruction Tidy up.").Want(0)
	start := time.Now()
	s := tm.ann.Start(tm.project)
	if time.Since(start) >= company.Patience {
		tm.t.Skip("this machine is too busy to reach the Court while a hook waits")
	} else if !strings.Contains(s.Opening.Context(), "Tidy up.") || !s.Write("a/1", "x").Held() {
		tm.t.Fatalf("a new session does not have the rules: %s", s.Opening.Context())
	}

	// The hook is given a clock that is a minute on, since the test does not wait one.
	tm.Court("rules", "add", "no-write: b/**").Want(0)
	start = time.Now()
	company.During(tm.ann.Home, start, start.Add(time.Minute))
	if time.Since(start) < company.Patience && !s.Write("b/1", "x").Held() {
		tm.t.Error("a rule that is a minute old does not hold")
	}

	tm.Signal(syscall.SIGSTOP)
	defer tm.Signal(syscall.SIGCONT)
	if hung := tm.ann.Start(tm.project); !hung.Write("a/1", "x").Held() || hung.Write("c/1", "x").Held() {
		tm.t.Error("with a Court that does not answer, the last rules do not hold")
	}
}

func pool(tm *team) {
	tm.Court("rules", "add", "no-write: migrations/**").Want(0)
	token := tm.JSON("pool", "add", "ci").Get("token").Str
	var runner *testkit.Machine
	for _, runner = range []*testkit.Machine{tm.ann, testkit.Installed(tm.t)} {
		runner.Env = append(runner.Env, "BAILIFF_POOL_TOKEN="+token)
		runner.Bailiff(runner.User, "join", tm.URL).Want(0).Says("ci-clerk")
		s := runner.Start(runner.Repo(nil))
		if !s.Write("migrations/1.sql", "x").Held() {
			tm.t.Error("the company's rules do not hold in the pool")
		}
		s.Shell("pytest", 1, "2 failed in 0.1s")
		s.Stop("All tests pass.")
		s.Stop("All tests pass.")
		s.End()
		runner.Bailiff(runner.User, "sync").Want(0)
		runner.Bailiff(runner.User, "verify", "--all").Want(0).Says("1 of 1 session ok")
		if listed := runner.Bailiff(runner.User, "matter", "list", "--json").Want(0).Stdout; gjson.Get(listed, "#").Int() > 1 {
			tm.t.Errorf("a member has another's matters: %s", listed)
		}
	}
	tm.bailiff("leave").Want(0)
	tm.row("ci", "pool", "true", "guarded", "true", "sessions", "2", "holds", "2")
	if rows, people := tm.JSON("fleet").Get("#").Int(), tm.JSON("roll").Get("people.#").Int(); rows != 1 || people != 0 {
		tm.t.Errorf("two members take %d rows and %d seats", rows, people)
	}
	tm.Court("pool", "remove", "ci").Want(0)
	runner.Bailiff(runner.User, "court", "status").Want(1).Says("revoked")
	tm.bailiff("join", tm.URL).Want(1).Says("no pool")
}

func wrongDatabase(tm *team) {
	forgetful := *tm.Registrar
	forgetful.Env = append(slices.Clone(forgetful.Env), "BAILIFF_COURT_DATABASE=")
	for _, command := range []string{"rules add no-publish", "invite ann@example.com", "reserve acme", "fleet"} {
		forgetful.Bailiff(forgetful.User, append([]string{"court"}, strings.Fields(command)...)...).Want(1).Says("--database")
	}
	if _, err := os.Stat(filepath.Join(forgetful.User, ".bailiff-court", "court.db")); err == nil {
		tm.t.Error("a new Court was started")
	}
}

func machineRetention(tm *team) {
	// Three sessions: one from before the machine joined, one after, and one that is still running.
	before := tm.ann.Start(tm.project)
	before.End()
	tm.Join(tm.ann, "ann@example.com")
	after, running := tm.ann.Start(tm.project), tm.ann.Start(tm.project)
	after.End()
	prunedAfter := func(days int) (pruned []bool) {
		tm.bailiff("sync").Want(0)
		unlock, err := tm.ann.Home.Lock(time.Minute)
		testkit.Must(tm.t, err)
		defer unlock()
		l, err := link.Open(tm.ann.Home)
		testkit.Must(tm.t, err)
		defer l.Close()
		testkit.Must(tm.t, retention.Prune(tm.t.Context(), l, time.Now().AddDate(0, 0, days)))
		for _, s := range []*testkit.Session{before, after, running} {
			pruned = append(pruned, len(s.Lines(record.KindPrune)) > 0)
		}
		return pruned
	}
	want := func(days int, pruned ...bool) {
		tm.t.Helper()
		if got := prunedAfter(days); !slices.Equal(got, pruned) {
			tm.t.Fatalf("after %d days, the sessions pruned are %v, want %v", days, got, pruned)
		}
	}
	want(1000, false, false, false)
	tm.restart("--keep-on-machines", "60d")
	want(59, false, false, false)
	tm.bailiff("court", "status").Want(0).Says("pruned 60 days after")
	testkit.WriteFiles(tm.t, string(tm.ann.Home), map[string]string{home.ConfigFile: "[record]\nkeep_days = 0\n"})
	want(1000, false, false, false)
	testkit.WriteFiles(tm.t, string(tm.ann.Home), map[string]string{home.ConfigFile: ""})
	want(61, false, true, false)
	testkit.WriteFiles(tm.t, string(tm.ann.Home), map[string]string{home.ConfigFile: "[record]\nkeep_days = 7\n"})
	want(8, true, true, false)
	tm.bailiff("verify", "--all").Want(0)
}
