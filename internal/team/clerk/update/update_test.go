//go:build unix

package update

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/notekey"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/releases"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

const killVariable = "BAILIFF_TEST_KILL_AT"

// With killVariable set, the test program is an update that is killed at that step.
func TestMain(m *testing.M) {
	at := os.Getenv(killVariable)
	if at == "" {
		os.Exit(m.Run())
	}
	h, _ := home.Find()
	l, _ := link.Open(h)
	_, _ = Run(context.Background(), l, Options{Reached: func(step string) {
		if step == at {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			time.Sleep(time.Minute)
		}
	}})
}

// team is a served Court, a release key, and a joined machine that trusts it.
type team struct {
	*testkit.Machine
	court *courttest.Court
	url   string
	key   notekey.Key
	link  *link.Link
	// meddle, if set, answers in the Court's place for a release's files.
	meddle atomic.Pointer[http.HandlerFunc]
}

func newCourt(t *testing.T) *team {
	w := &team{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if meddle := w.meddle.Load(); meddle != nil && strings.HasPrefix(r.URL.Path, release.FilesPath) {
			(*meddle)(out, r)
		} else {
			w.court.ServeHTTP(out, r)
		}
	}))
	w.url = "http://" + server.Listener.Addr().String()
	w.court = courttest.Open(t, court.Options{Modules: modules.All(), URL: w.url})
	server.Start()
	t.Cleanup(server.Close)
	w.Machine = testkit.NewMachine(t)
	w.key = w.newKey()
	return w
}

func newTeam(t *testing.T) *team {
	w := newCourt(t)
	w.Bailiff(w.User, "init", "--yes", "--launchers", "claude-code,codex").Want(0, 5)
	w.Bailiff(w.User, "join", w.url, "--invite", w.court.Invite("ann@example.com", "acme")).Want(0)
	testkit.WriteFiles(t, string(w.Home), map[string]string{home.ConfigFile: "[clerk]\nmanual_updates = true\n"})
	var err error
	w.link, err = link.Open(w.Home)
	testkit.Must(t, errors.Join(err, Trust(w.Home, w.key.Public)))
	t.Cleanup(func() { _ = w.link.Close() })
	return w
}

func (w *team) newKey() notekey.Key {
	key, err := notekey.Ensure(filepath.Join(w.T.TempDir(), "key"), release.KeyName)
	testkit.Must(w.T, err)
	return key
}

// publish serves a release whose programs are scripts that run the built ones, and name their version.
func (w *team) publish(version string, key notekey.Key, prefix string) {
	dir := w.T.TempDir()
	for _, program := range []string{home.Program, home.HookProgram} {
		testkit.WriteFiles(w.T, dir, map[string]string{
			release.Platform + "/" + program: "#!/bin/sh\n# " + version + "\n" + prefix + "exec " + filepath.Join(testkit.Bin(w.T), program) + " \"$@\"\n",
		})
	}
	_, err := release.SignFolder(dir, version, key)
	testkit.Must(w.T, err)
	_, err = releases.Publish(w.T.Context(), w.court.DB, dir, key.Public)
	testkit.Must(w.T, err)
}

// runs returns the release in a folder, having checked that both programs are of it.
func (w *team) runs(folder string) string {
	var versions [2]string
	for i, program := range []string{home.Program, home.HookProgram} {
		data, err := os.ReadFile(w.Home.Path(folder, program))
		testkit.Must(w.T, err)
		if rest, ok := strings.CutPrefix(string(data), "#!/bin/sh\n# "); ok {
			versions[i], _, _ = strings.Cut(rest, "\n")
		}
	}
	if versions[0] != versions[1] {
		w.T.Fatalf("%s holds programs of two releases: %q", folder, versions)
	}
	return versions[0]
}

func (w *team) read(path string) string {
	data, err := os.ReadFile(path)
	testkit.Must(w.T, err)
	return string(data)
}

func TestKilledAtEachStep(t *testing.T) {
	w := newTeam(t)
	running := w.Start(w.Repo(nil, "no-write: tests/**"))
	unchanged := func() string {
		return w.read(filepath.Join(filepath.Dir(running.Chain()), "mandate.md")) + w.read(filepath.Join(w.User, ".codex", "hooks.json"))
	}
	before := unchanged()
	w.publish("1.0.0", w.key, "")
	var steps []string
	_, err := Run(t.Context(), w.link, Options{Reached: func(step string) { steps = append(steps, step) }})
	if err != nil || len(steps) < 8 {
		t.Fatal(err, steps)
	}
	self, err := os.Executable()
	testkit.Must(t, err)
	for i, step := range steps {
		old, next := w.runs(binDir), "1.0."+string(rune('1'+i))
		w.publish(next, w.key, "")
		cmd := w.Command(w.User, self)
		cmd.Env = append(cmd.Env, killVariable+"="+step)
		w.Run(cmd).Want(-1)
		if now := w.runs(binDir); now != old && now != next {
			t.Fatalf("killed at %q, it runs %q", step, now)
		}
		if held, _ := running.Shell("rm tests/test_a.py", 0, ""); !held.Held() {
			t.Errorf("killed at %q, the hook no longer guards", step)
		}
		w.Run(w.Command(w.User, w.Home.Bin(home.Program), "update")).Want(0)
		if w.runs(binDir) != next || w.runs(PreviousDir) != old {
			t.Errorf("killed at %q, the next try left %q, and kept %q", step, w.runs(binDir), w.runs(PreviousDir))
		}
	}
	if unchanged() != before {
		t.Error("an update changed a running session's mandate, or the hooks that Codex trusts")
	}
	w.Bailiff(w.User, "verify").Want(0)
}

func TestWhatIsNotAdopted(t *testing.T) {
	w := newTeam(t)
	w.publish("2.0.0", w.key, "")
	w.Bailiff(w.User, "update", "--check").Want(0).Says("2.0.0 is available")
	testkit.Must(t, os.Remove(w.Home.Path(home.ConfigFile)))
	clock := time.Now()
	w.link.Now = func() time.Time { return clock }
	background := func(after time.Duration) (notCurrent, alert string) {
		clock = clock.Add(after)
		testkit.Must(t, Background(t.Context(), w.link, nil))
		s, err := ReadState(w.Home)
		testkit.Must(t, err)
		return s.NotCurrent, strings.Join(w.Home.TakeAlerts(), " ")
	}
	meddle := func(with http.HandlerFunc) func() { return func() { w.meddle.Store(&with) } }
	background(0)
	if w.runs(binDir) != "2.0.0" {
		t.Fatal("the background did not adopt the release")
	}
	w.publish("3.0.0", w.key, "")
	background(30 * time.Minute)
	if w.runs(binDir) != "2.0.0" {
		t.Fatal("the background looked again within the hour")
	}
	for _, c := range []struct {
		name   string
		change func()
		want   string
	}{
		{"a failing server", meddle(func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusBadGateway) }), ""},
		{"a dropped connection", meddle(func(out http.ResponseWriter, _ *http.Request) { out.Header().Set("Content-Length", "99") }), ""},
		{"a wrong file", meddle(func(out http.ResponseWriter, _ *http.Request) { _, _ = out.Write([]byte("other")) }), "not the one that was signed"},
		{"another key", func() { w.publish("4.0.0", w.newKey(), "") }, "not signed by the release key"},
		{"a broken program", func() { w.publish("5.0.0", w.key, "exit 3\n") }, "does not run"},
		{"an older release", func() {
			testkit.Must(t, w.court.DB.Write(t.Context(), func(tx store.Tx) error {
				_, err := tx.Exec(t.Context(), `DELETE FROM release_current`) // as a restore from an old backup would
				return err
			}))
			w.publish("1.0.0", w.key, "")
		}, ""},
	} {
		w.meddle.Store(nil)
		c.change()
		notCurrent, alert := background(2 * time.Hour)
		if w.runs(binDir) != "2.0.0" || !strings.Contains(notCurrent, c.want) || !strings.Contains(alert, c.want) || (notCurrent+alert == "") != (c.want == "") {
			t.Errorf("%s: it runs %s, marked %q, and told %q", c.name, w.runs(binDir), notCurrent, alert)
		}
		if _, again := background(2 * time.Hour); again != "" {
			t.Errorf("%s: the operator was told twice", c.name)
		}
		if c.want != "" {
			w.Bailiff(w.User, "status").Says("NOT current")
		}
	}
	w.Bailiff(w.User, "update").Want(0).Says("older")
	w.Bailiff(w.User, "init", "--yes", "--launchers", "claude-code").Want(0)
	if w.runs(binDir) != "2.0.0" {
		t.Error("an older program's init undid the update")
	}
}

func TestReplacingEachProgram(t *testing.T) {
	w := &team{Machine: testkit.NewMachine(t)}
	for folder, version := range map[string]string{binDir: "1.0.0", nextDir: "2.0.0"} {
		text := "#!/bin/sh\n# " + version + "\n"
		testkit.WriteFiles(t, w.Home.Path(folder), map[string]string{home.Program: text, home.HookProgram: text, release.ManifestFile: version})
	}
	testkit.Must(t, (&adoption{home: w.Home}).replaceEach([]release.File{{Program: home.Program}, {Program: home.HookProgram}}))
	if w.runs(binDir) != "2.0.0" || w.runs(PreviousDir) != "1.0.0" {
		t.Errorf("it runs %s, and kept %s", w.runs(binDir), w.runs(PreviousDir))
	}
}

func TestInstallScript(t *testing.T) {
	_, err := exec.LookPath("curl")
	testkit.Need(t, err == nil, "curl is absent")
	w := newCourt(t)
	w.publish("1.0.0", w.key, "")
	install := func() testkit.Ran {
		script := "curl -fsSO " + w.url + "/install.sh && sh install.sh --yes --launchers claude-code --invite " + w.court.Invite("ann@example.com", "acme")
		return w.Run(w.Command(w.User, "sh", "-c", script))
	}
	wrong := http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) { _, _ = out.Write([]byte("#!/bin/sh\n")) })
	w.meddle.Store(&wrong)
	install().Want(1).Says("not the file that was published")
	if w.Home.Exists() {
		t.Error("a wrong file was installed")
	}
	w.meddle.Store(nil)
	install().Want(0).Says("Joined")
	if s, err := ReadState(w.Home); err != nil || s.Key != w.key.Public || w.runs(binDir) != "1.0.0" {
		t.Errorf("%+v, %v", s, err)
	}
	w.Run(w.Command(w.User, "curl", "-fsS", w.url+"/version.json", w.url+"/mandate.md")).Want(0).Says(`"version":"1.0.0"`, "This mandate is between")
}

func TestStoredStateOpens(t *testing.T) {
	h := home.Home(t.TempDir())
	testkit.WriteFiles(t, string(h), map[string]string{stateFile: `{"version":1,"key":"k","adopted":"7.0.0","checked":"2027-01-02T03:04:05Z"}` + "\n"})
	if s, err := ReadState(h); err != nil || s.Installed(h) != "7.0.0" || s.Checked.IsZero() {
		t.Errorf("%+v, %v", s, err)
	}
	testkit.WriteFiles(t, string(h), map[string]string{stateFile: `{"version":2}` + "\n"})
	if _, err := ReadState(h); !errors.As(err, new(*record.NewerError)) {
		t.Errorf("a newer state: %v", err)
	}
}
