//go:build unix

package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bailiff/internal/hook"
	"bailiff/internal/hook/witnessed"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/notekey"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

// world is an install with stand-ins for its programs, and a Clerk in this process.
type world struct {
	*Daemon
	t       testing.TB
	profile launcher.Profile
}

func newWorld(t testing.TB) *world {
	base, err := os.MkdirTemp("", "c") // a socket's path is short
	testkit.Must(t, err)
	witness.Base = base
	t.Cleanup(func() { witness.Base, _ = "", os.RemoveAll(base) })
	h := home.Home(filepath.Join(t.TempDir(), home.Folder))
	spec := claude.Spec
	w := &world{t: t, profile: spec.Profile(filepath.Join(h.User(), spec.Folder))}
	var hooks []string
	for _, registered := range spec.Hooks {
		hooks = append(hooks, strconv.Quote(registered.Event)+": ["+spec.Registration(h.Bin(home.HookProgram), registered)+"]")
	}
	testkit.WriteFiles(t, h.User(), map[string]string{
		".bailiff/bin/bailiff": "#!one", ".bailiff/bin/bailiff-hook": "#!two", ".claude/settings.json": `{"hooks": {` + strings.Join(hooks, ",") + "}}",
	})
	c := &witness.Clerk{Place: witness.PlaceOf(h), Config: witness.Config{
		Home: h, Operator: strconv.Itoa(os.Getuid()), Release: "1.0.0", Profiles: []launcher.Profile{w.profile}, Complaints: h.Path("complaints"),
		Programs: map[string]record.Hash{home.Program: record.Sum([]byte("#!one")), home.HookProgram: record.Sum([]byte("#!two"))},
	}}
	testkit.Must(t, furnish(c, func(string, bool) error { return nil }))
	w.Daemon, err = Open(c, slog.New(slog.DiscardHandler))
	testkit.Must(t, err)
	return w
}

func (w *world) serve() {
	ctx, stop := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan error, 1)
	go func() { done <- w.Serve(ctx, func() { close(ready) }) }()
	select {
	case <-ready:
		w.t.Cleanup(func() { stop(); <-done })
	case err := <-done:
		stop()
		w.t.Fatal(err)
	}
}

func (w *world) faults(ref string) string {
	a, err := w.attest(witness.Subject{Session: ref, Profile: w.profile.Dir})
	testkit.Must(w.t, err)
	return strings.Join(a.Faults, "; ")
}

func (w *world) edit(path, old, replacement string) {
	text, err := os.ReadFile(path)
	testkit.Must(w.t, errors.Join(err, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600)))
}

func TestInspection(t *testing.T) {
	for _, c := range []struct{ file, old, replacement, want string }{
		{".claude/settings.json", "{", `{"theme": "dark",`, ""},
		{".claude/settings.json", `"Stop"`, `"Other"`, "the Stop hook is missing"},
		{".claude/settings.json", `"timeout": 30`, `"timeout": 1`, "too short a timeout"},
		{".claude/settings.json", "{", `{"disableAllHooks": true,`, "disableAllHooks"},
		{".claude/settings.json", "{", "", "not valid JSON"},
		{".bailiff/bin/bailiff", "one", "won", "bailiff was changed"},
		{".bailiff/bin/bailiff-hook", "two", "too", "bailiff-hook was changed"},
	} {
		t.Run(c.want, func(t *testing.T) {
			w := newWorld(t)
			if got := w.faults("claude-code:a"); got != "" {
				t.Fatal(got)
			}
			w.edit(filepath.Join(w.Home.User(), c.file), c.old, c.replacement)
			if got := w.faults("claude-code:b"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("found %q", got)
			}
		})
	}
}

func TestAProgramIsHashedAgainOnlyWhenItChanges(t *testing.T) {
	w := newWorld(t)
	path := w.Home.Bin(home.Program)
	time.Sleep(settled + 100*time.Millisecond)
	w.faults("claude-code:a")
	known := w.hashes[path]
	w.hashes[path] = hashed{known.stamp, record.Hash{1}}
	if w.faults("claude-code:b") == "" {
		t.Error("an unchanged program was read again")
	}
	w.hashes[path] = known
	info, err := os.Stat(path)
	w.edit(path, "one", "won")
	testkit.Must(t, errors.Join(err, os.Chtimes(path, info.ModTime(), info.ModTime())))
	if w.faults("claude-code:c") == "" {
		t.Error("a change that kept the size and modification time was missed")
	}
}

func post(path string, body any) courtapi.Step {
	data, _ := json.Marshal(body)
	return courtapi.Step{Request: &courtapi.Request{Method: http.MethodPost, Path: path, Body: data, Court: "c", Nonce: "n", Created: time.Now().Unix()}}
}

func TestItSignsOnlyItsOwnSteps(t *testing.T) {
	w := newWorld(t)
	w.Presence = filepath.Join(t.TempDir(), "absent")
	testkit.WriteFiles(t, w.Home.User(), map[string]string{".bailiff/complaints/a.md": "text", "outside.md": "text"})
	a, err := w.attest(witness.Subject{Session: "claude-code:a", Profile: w.profile.Dir})
	testkit.Must(t, err)
	lodge := func(kind, ref, document string) courtapi.Step {
		return post(courtapi.V1+"/notarise", courtapi.LodgeRequest{Lodgements: []courtapi.Lodgement{{Kind: kind, Ref: ref, SHA256: record.Sum([]byte(document))}}})
	}
	complain := func(file, text string) courtapi.Step {
		o := procedure.Opening{Kind: procedure.KindComplaint}
		o.Act, o.File, o.SHA256 = procedure.Bring, file, record.Sum([]byte(text))
		return post(procedure.MattersPath, o)
	}
	vary := func(step courtapi.Step, change func(*courtapi.Request)) courtapi.Step {
		change(step.Request)
		return step
	}
	for _, c := range []struct {
		name  string
		step  courtapi.Step
		signs bool
	}{
		{"a witnessed session's mandate", lodge("order", "claude-code:a", "mandate"), true},
		{"the same again", lodge("order", "claude-code:a", "mandate"), true},
		{"a second mandate", lodge("order", "claude-code:a", "other"), false},
		{"an unwitnessed session's", lodge("order", "claude-code:b", "mandate"), false},
		{"its attestation", lodge("attestation", "claude-code:a:witness", string(a.Bytes())), true},
		{"another attestation", lodge("attestation", "claude-code:a:witness", "other"), false},
		{"a report", lodge("delivery", "claude-code:a:report", "report"), false},
		{"its enrolment", post(courtapi.V1+"/enrol", courtapi.Enrolment{Name: "clerk"}), true},
		{"another's enrolment", post(courtapi.V1+"/enrol", courtapi.Enrolment{Name: "codex"}), false},
		{"a new key", post(courtapi.V1+"/agents/me/key", nil), false},
		{"withdrawal with no presence", post(courtapi.V1+"/agents/me/revoke", nil), false},
		{"a complaint on disk", complain("a.md", "text"), true},
		{"a complaint of other text", complain("a.md", "other"), false},
		{"a complaint outside its root", complain("../../outside.md", "text"), false},
		{"a reply", post(procedure.StepsPath("m-1"), procedure.Move{Act: procedure.Reply}), true},
		{"a judgment", post(procedure.StepsPath("m-1"), procedure.Move{Act: procedure.Decide}), false},
		{"a step dated later", vary(complain("a.md", "text"), func(r *courtapi.Request) { r.Created += 3600 }), false},
		{"a line break in a field", vary(complain("a.md", "text"), func(r *courtapi.Request) { r.Query = "a\nb" }), false},
		{"a note", courtapi.Step{Note: "anything\n"}, false},
	} {
		raw, _ := json.Marshal(c.step)
		reply := w.Answer(witness.Request{Sign: raw})
		want, _ := w.key.Sign(t.Context(), c.step)
		if slices.Equal(reply.Signature, want) != c.signs || (reply.Error == nil) != c.signs {
			t.Errorf("%s: %v", c.name, reply.Error)
		}
	}
}

func TestItKeepsOnlyACheckpointThatExtendsItsOwn(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		lines string
		old   int64
		want  string
	}{
		{"abc", 0, ""}, {"abc", 0, ""}, {"abcde", 0, witness.CodeSize}, {"abcde", 3, ""},
		{"abcd", 3, witness.CodeConflict}, {"abcdX", 5, witness.CodeConflict}, {"aXcdef", 5, witness.CodeConflict}, {"abcdef", 5, ""},
	} {
		var tree record.Tree
		for _, line := range []byte(c.lines) {
			testkit.Must(t, tree.Add([]byte{line}))
		}
		root, _ := tree.Root(tree.Size())
		proof, _ := tree.ProveGrowth(tree.Size(), c.old)
		sealed := record.Sealed{Checkpoint: record.Checkpoint{Origin: record.OriginPrefix + "codex:a", Size: tree.Size(), Root: root}}
		if e := w.Answer(witness.Request{Keep: &witness.Offer{Sealed: sealed, Old: c.old, Proof: proof}}).Error; (e == nil) != (c.want == "") || e != nil && e.Code != c.want {
			t.Errorf("%s from %d: %v", c.lines, c.old, e)
		}
	}
}

func TestASilentClerkLeavesWitnessingPending(t *testing.T) {
	w := newWorld(t)
	deaf, err := net.Listen("unix", w.Address())
	testkit.Must(t, err)
	event := launcher.Event{Kind: launcher.Start, Launcher: claude.Name, Session: "a", Cwd: t.TempDir(), ProfileDir: w.profile.Dir}
	hook.Handle(w.Home, &event, time.Now())
	testkit.Must(t, deaf.Close())
	id := home.NewSessionID("claude-code", "a")
	state := func() string {
		s, err := session.Open(w.Home, id)
		testkit.Must(t, err)
		return witnessed.Last(s).State
	}
	verify := func() evidence.Report {
		keys, err := link.CourtKeys(w.Home)
		testkit.Must(t, err)
		return evidence.Verify(w.Home, id, keys)
	}
	sum, err := drain.Run(t.Context(), w.Home, drain.Options{Now: time.Now})
	if r := verify(); state() != entry.WitnessPending || !errors.Is(err, witness.ErrSilent) || sum.Sealed != 1 || sum.Waiting != 1 || r.OK || r.Unknown == "" {
		t.Fatalf("with the Clerk down: %s, %v, %+v, %+v", state(), err, sum, r)
	}

	w.serve()
	sum, err = drain.Run(t.Context(), w.Home, drain.Options{Now: time.Now})
	if r := verify(); state() != entry.Witnessed || err != nil || sum.Waiting+len(sum.Parked) != 0 || !r.OK || r.Witnessed != r.Lines {
		t.Fatalf("with the Clerk back: %s, %v, %+v, %+v", state(), err, sum, r)
	}
	receipts, err := evidence.Receipts(w.Home, id)
	for _, kind := range []string{entry.LeafAttestation, entry.LeafOrder} {
		if !slices.ContainsFunc(receipts, func(r record.Receipt) bool { return r.Leaf.Kind == kind && r.Leaf.Agent == entry.Clerk }) {
			t.Errorf("the Clerk lodged no %s: %v", kind, err)
		}
	}
}

func TestTheRecordGrowsNoFasterWhileTheClerkIsAway(t *testing.T) {
	const turns = 5
	w, id := newWorld(t), home.NewSessionID("claude-code", "a")
	for turn := range turns {
		event := launcher.Event{Kind: launcher.Stop, Launcher: claude.Name, Session: id.ID, Cwd: t.TempDir(), ProfileDir: w.profile.Dir, Reply: strconv.Itoa(turn)}
		hook.Handle(w.Home, &event, time.Now())
		for range 2 {
			if _, err := drain.Run(t.Context(), w.Home, drain.Options{Now: time.Now}); !errors.Is(err, witness.ErrSilent) {
				t.Fatal(err)
			}
		}
	}
	receipts, _ := evidence.Receipts(w.Home, id)
	replies := slices.DeleteFunc(receipts, func(r record.Receipt) bool { return r.Leaf.Kind != entry.LeafDelivery })
	if seals, _ := evidence.Seals(w.Home, id); len(seals) != turns || len(replies) != turns {
		t.Errorf("%d turns left %d seals and %d receipts", turns, len(seals), len(replies))
	}
}

func TestItTakesOverOnAJoinedMachine(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	team := courttest.Open(t, court.Options{})
	server := httptest.NewServer(team)
	defer server.Close()
	clerk := func(join bool) *link.Agent {
		l, err := link.Open(w.Home)
		testkit.Must(t, err)
		defer l.Close()
		if join {
			testkit.Must(t, l.Join(ctx, link.Application{URL: server.URL, Invite: team.Invite("ann@example.com", "acme")}))
		}
		agent, err := l.As(ctx, entry.Clerk)
		testkit.Must(t, err)
		return agent
	}
	start := func(id string) {
		hook.Handle(w.Home, &launcher.Event{Kind: launcher.Start, Launcher: claude.Name, Session: id, Cwd: t.TempDir(), ProfileDir: w.profile.Dir}, time.Now())
	}
	installed := witness.Base
	witness.Base = filepath.Join(installed, "absent")
	before := clerk(true)
	start("earlier")
	witness.Base = installed
	w.serve()
	start("later")

	sum, err := drain.Run(ctx, w.Home, drain.Options{Now: time.Now})
	if err != nil || sum.Sealed != 2 || len(sum.Parked) > 0 {
		t.Fatalf("%+v, %v", sum, err)
	}
	if _, err := before.Me(ctx); !courtapi.Is(err, courtapi.CodeRevoked) || clerk(false).ID != before.ID {
		t.Errorf("the daemon did not take the old key's place: %v", err)
	}
	if marked, err := court.Unwitnessed(ctx, team.DB, 0); len(marked) != 1 || marked[0].Session != "claude-code:earlier" {
		t.Errorf("%+v, %v", marked, err)
	}
}

func TestItFollowsOnlyASignedAndNewerRelease(t *testing.T) {
	w := newWorld(t)
	key, err := notekey.Ensure(filepath.Join(t.TempDir(), "key"), release.KeyName)
	other, otherErr := notekey.Ensure(filepath.Join(t.TempDir(), "key"), release.KeyName)
	testkit.Must(t, errors.Join(err, otherErr))
	w.ReleaseKey = key.Public
	for i, c := range []struct {
		version string
		key     notekey.Key
		want    string
	}{{"2.0.0", other, "1.0.0"}, {"0.9.0", key, "1.0.0"}, {"2.0.0", key, "2.0.0"}, {"1.5.0", key, "2.0.0"}} {
		dir, text := t.TempDir(), "#!"+strconv.Itoa(i)
		testkit.WriteFiles(t, dir, map[string]string{release.Platform + "/bailiff": text, release.Platform + "/bailiff-hook": text})
		_, err := release.SignFolder(dir, c.version, c.key)
		signed, readErr := os.ReadFile(filepath.Join(dir, release.ManifestFile))
		testkit.Must(t, errors.Join(err, readErr))
		testkit.WriteFiles(t, w.Home.Path("bin"), map[string]string{"bailiff": text, "bailiff-hook": text, release.ManifestFile: string(signed)})
		status := w.status()
		if status.Release != c.want || trustOf(w.Clerk).release != c.want || (len(status.Faults) == 0) != (i == 2) {
			t.Errorf("offered %s: %+v", c.version, status)
		}
	}
}

// These are the files as the first release wrote them.
func TestStoredFormatsOpen(t *testing.T) {
	w := newWorld(t)
	zero := strings.Repeat("0", 63)
	stored := `{"version":1,"session":"codex:a","attestation":{"version":1,"session":"codex:a","time":"2027-01-02T03:04:05Z","release":"0.1.0",` +
		`"programs":{"bailiff":"` + zero + `1"},"settings":"/home/ann/.codex/hooks.json","hooks":10},"mandate":"` + zero + `2",` +
		`"sealed":{"Origin":"bailiff/chain/codex:a","Size":7,"Root":"CsUYapGGPo4dkMgIAUqom/Xajj7h2fB2MPA3j2jxq2I=","Prev":"` + zero + `3"},"kept":"2027-01-02T03:04:06Z"}`
	testkit.WriteFiles(t, w.Path(stateDir, sessionsDir), map[string]string{"codex.a": stored + "\n", "codex.b": `{"version":2}` + "\n"})
	r, err := w.record(home.NewSessionID("codex", "a"))
	if again, _ := json.Marshal(r); err != nil || string(again) != stored {
		t.Errorf("%v\n%s", err, again)
	}
	if _, err := w.record(home.NewSessionID("codex", "b")); !errors.As(err, new(*record.NewerError)) {
		t.Errorf("a newer record: %v", err)
	}
}

func FuzzAnswer(f *testing.F) {
	w := newWorld(f)
	for _, seed := range []string{`{}`, `{"record":"../x"}`, `{"keep":{"sealed":{"Origin":"bailiff/chain/a:b","Size":-1}}}`, `{"sign":{"note":"a\n"}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r witness.Request
		var step courtapi.Step
		if json.Unmarshal(data, &r) == nil && w.Answer(r).Signature != nil && (json.Unmarshal(r.Sign, &step) != nil || step.Request == nil && step.Vouch == nil) {
			t.Errorf("it signed %q", data)
		}
	})
}

// BenchmarkAttest is what a session's start pays for the Clerk.
func BenchmarkAttest(b *testing.B) {
	w := newWorld(b)
	w.serve()
	for i := 0; b.Loop(); i++ {
		_, err := w.Attest(home.NewSessionID("claude-code", strconv.Itoa(i)), w.profile.Dir, time.Now().Add(witness.Patience))
		testkit.Must(b, err)
	}
}
