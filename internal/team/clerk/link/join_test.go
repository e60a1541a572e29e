package link_test

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// team is a Court on loopback, whose answers a test can replace.
type team struct {
	*courttest.Court
	server  *httptest.Server
	mu      sync.Mutex
	handler http.Handler
}

func newTeam(t *testing.T) *team {
	tm := &team{Court: courttest.Open(t, court.Options{KeyFile: filepath.Join(t.TempDir(), "court.key")})}
	tm.handler = tm.Court
	tm.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tm.mu.Lock()
		handler := tm.handler
		tm.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	tm.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	tm.server.StartTLS()
	t.Cleanup(tm.server.Close)
	return tm
}

func (tm *team) answerWith(handler http.Handler) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.handler = handler
}

// alter has the Court answer with one text in place of another.
func (tm *team) alter(old, replacement string) {
	tm.answerWith(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		honest := httptest.NewRecorder()
		tm.ServeHTTP(honest, r)
		w.WriteHeader(honest.Code)
		_, _ = w.Write(bytes.ReplaceAll(honest.Body.Bytes(), []byte(old), []byte(replacement)))
	}))
}

func (tm *team) application(token string) link.Application {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: tm.server.Certificate().Raw})
	return link.Application{URL: tm.server.URL, Certificates: string(authority), Invite: token}
}

func (tm *team) joined(t *testing.T) (home.Home, *link.Link) {
	h := newHome(t)
	testkit.Must(t, open(t, h).Join(t.Context(), tm.application(tm.Invite("ann@example.com", ""))))
	return h, open(t, h)
}

func (tm *team) setRules(t *testing.T, base int, lines ...string) {
	_, err := tm.Roll.SetRules(t.Context(), roll.DefaultAccount, base, lines, "", "")
	testkit.Must(t, err)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error that says %q", err, words)
	}
}

func TestJoinKeepsEarlierRecords(t *testing.T) {
	ctx, tm, h := t.Context(), newTeam(t), newHome(t)
	l := open(t, h)
	local := lodge(t, as(t, l, "codex"), "before")
	_, err := seal(t, as(t, l, "codex"), "codex:s1", "abc", 0)
	testkit.Must(t, err)

	wantError(t, l.Join(ctx, tm.application("wrong")), "no such invitation")
	if l.Joined() != nil || as(t, l, "codex").Handle != "codex" {
		t.Fatal("a failed join changed the Court in use")
	}
	testkit.Must(t, l.Join(ctx, tm.application(tm.Invite("ann@example.com", ""))))
	codex := as(t, open(t, h), "codex")
	_, err = seal(t, codex, "codex:s1", "abcde", 3)
	if mismatch, ok := courtapi.Coded(err, courtapi.CodeSize); !ok || mismatch.Size != 0 || codex.Handle != "ann-codex" {
		t.Fatalf("%s sealing a session from before: %v", codex.Handle, err)
	}
	_, err = seal(t, codex, "codex:s1", "abcde", 0)
	testkit.Must(t, err)
	seals, err := open(t, h).Seals(ctx, "s1")
	if err != nil || len(seals) != 2 {
		t.Fatalf("Seals = %v, %v", seals, err)
	}

	testkit.Must(t, l.Leave())
	keys, err := link.CourtKeys(h)
	testkit.Must(t, err)
	_, err = local.Verify(keys...)
	testkit.Must(t, err)
	for _, s := range seals {
		_, err := s.Open(keys...)
		testkit.Must(t, err)
	}
	if after := lodge(t, as(t, l, "codex"), "after"); after.Leaf.Agent != "codex" {
		t.Errorf("after leaving, it lodges as %s", after.Leaf.Agent)
	}
	testkit.Must(t, l.Join(ctx, tm.application("")))
	testkit.Must(t, l.Join(ctx, tm.application(tm.Invite("bo@example.com", "other"))))
	if m := l.Joined(); m.Account != "other" || as(t, l, "codex").Handle != "bo-codex" {
		t.Errorf("invited as someone else, the machine is %+v", m)
	}
}

func TestJoinPins(t *testing.T) {
	ctx, tm, other := t.Context(), newTeam(t), newTeam(t)
	l := open(t, newHome(t))
	err := l.Join(ctx, link.Application{URL: tm.server.URL})
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); !ok {
		t.Errorf("an unknown certificate: %v", err)
	}
	a := tm.application(tm.Invite("ann@example.com", ""))
	a.CourtKey = other.PublicKey()
	wantError(t, l.Join(ctx, a), "not the expected")
	if err := l.Join(ctx, tm.application("")); !errors.Is(err, link.ErrNoWayIn) {
		t.Errorf("with no invitation: %v", err)
	}

	_, l = tm.joined(t)
	wantError(t, l.Join(ctx, other.application("")), "bailiff leave")
	codex := as(t, l, "codex")
	tm.answerWith(other.Court)
	_, err = codex.Checkpoint(ctx)
	wantError(t, err, "not signed by a known key")
	testkit.Must(t, l.Leave())
	wantError(t, l.Join(ctx, tm.application(other.Invite("ann@example.com", ""))), "not the expected")
}

func TestJoinOnApproval(t *testing.T) {
	tm, l := newTeam(t), open(t, newHome(t))
	a := tm.application("")
	a.Approve = func(asked courtapi.Approval) {
		_, err := tm.Roll.Approve(t.Context(), asked.Code, roll.Consent{Email: "ann@example.com", Lines: []string{"push: *"}})
		testkit.Must(t, err)
	}
	testkit.Must(t, l.Join(t.Context(), a))
	if approval, err := l.Approval(t.Context()); err != nil || approval.Lines[0] != "push: *" || l.Joined().Email != "ann@example.com" {
		t.Errorf("Approval = %+v, %v", approval, err)
	}
}

func TestAnswersAreChecked(t *testing.T) {
	tm := newTeam(t)
	_, l := tm.joined(t)
	codex := as(t, l, "codex")
	for _, change := range [][2]string{{"codex:s1", "codex:s2"}, {`"agent":"ann`, `"agent":"bo`}, {`"index":0`, `"index":1`}, {`\n1\n`, `\n2\n`}, {"receipts", "other"}, {"{", "<"}} {
		tm.alter(change[0], change[1])
		if _, err := codex.Lodge(t.Context(), courttest.Document("a")); err == nil || courtapi.Refused(err) {
			t.Errorf("an answer with %s for %s: %v", change[1], change[0], err)
		}
	}
	// What stands between a machine and its Court cannot make it give a record up, or send it elsewhere.
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests, http.StatusBadGateway} {
		tm.answerWith(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "7")
			http.Redirect(w, r, "/elsewhere", status)
			if r.URL.Path == "/elsewhere" {
				t.Error("a redirect was followed")
			}
		}))
		if _, err := codex.Lodge(t.Context(), courttest.Document("a")); courtapi.Refused(err) || courtapi.RetryAfter(err) != 7*time.Second {
			t.Errorf("a proxy's %d: %v", status, err)
		}
	}
}

func TestRollbackAndForkAreKept(t *testing.T) {
	for words, others := range map[string][]string{"rolled back from 3 entries to 2": nil, "rewritten": {"x", "y"}} {
		ctx, tm := t.Context(), newTeam(t)
		h, l := tm.joined(t)
		codex := as(t, l, "codex")
		lodge(t, codex, "a")
		backup := filepath.Join(t.TempDir(), "backup.db")
		_, err := court.Backup(ctx, tm.DB, backup, nil)
		testkit.Must(t, err)
		lodge(t, codex, "b")
		gemini := as(t, l, "gemini") // which the backup does not have
		lodge(t, gemini, "c")

		restored := courttest.Open(t, court.Options{Database: backup, KeyFile: tm.KeyFile})
		for _, text := range others {
			_, err := restored.Machine("bo@example.com", "").Lodge(ctx, courttest.Document(text))
			testkit.Must(t, err)
		}
		tm.answerWith(restored)
		lodge(t, codex, "d")
		lodge(t, gemini, "e")
		forks, err := link.Forks(h)
		if err != nil || len(forks) != 1 || !strings.Contains(forks[0].String(), words) || forks[0].CourtKey != tm.PublicKey() {
			t.Fatalf("Forks = %v, %v; want one that says %q", forks, err, words)
		}
		if told := h.TakeAlerts(); len(told) != 1 || !strings.Contains(told[0], words) {
			t.Errorf("the operator is told %q", told)
		}
		testkit.Must(t, forks[0].Acknowledge())
		if left, _ := link.Forks(h); len(left) > 0 {
			t.Error("an acknowledged fork is still reported")
		}
		_, err = os.Stat(forks[0].Path)
		testkit.Must(t, err)
	}
}

func TestRefreshRules(t *testing.T) {
	ctx, tm := t.Context(), newTeam(t)
	h, l := tm.joined(t)
	l.Now = tm.Now
	held := func(want string) {
		t.Helper()
		if c, err := rule.LoadCompany(h); err != nil || strings.Join(c.Rules, ",") != want {
			t.Fatalf("the machine holds %q (%v), want %q", c.Rules, err, want)
		}
	}
	tm.setRules(t, 0, "no-publish")
	testkit.Must(t, l.Refresh(ctx, false))
	tm.setRules(t, 1, "no-write: a/**")
	testkit.Must(t, l.Refresh(ctx, false))
	held("no-publish")

	tm.Advance(2 * time.Minute)
	tm.alter("a/**", "b/**")
	wantError(t, l.Refresh(ctx, false), "do not match their hash")
	tm.answerWith(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }))
	wantError(t, l.Refresh(ctx, false), "as a Court does")
	tm.answerWith(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	wantError(t, l.Refresh(ctx, false), "not reached")
	held("no-publish")
	tm.answerWith(tm.Court)
	testkit.Must(t, l.Refresh(ctx, false))
	held("no-write: a/**")

	tm.setRules(t, 2)
	testkit.Must(t, l.Refresh(ctx, true))
	held("")
	tm.setRules(t, 3, "no-publish")
	testkit.Must(t, l.Refresh(ctx, true))
	testkit.Must(t, l.Leave())
	held("")
}

func TestRefreshLaw(t *testing.T) {
	ctx, tm := t.Context(), newTeam(t)
	h, l := tm.joined(t)
	now := time.Now()
	title := func(at time.Time) string {
		book, err := link.Law(h)
		testkit.Must(t, err)
		i, err := book.At("register", at)
		testkit.Must(t, err)
		return i.Title
	}
	testkit.Must(t, l.Refresh(ctx, true))
	first, later := title(now), now.Add(2*time.Hour)
	_, err := law.Publish(ctx, tm.DB, "register", "# Amended\n\n1. Words.\n", now.Add(time.Hour), now)
	testkit.Must(t, err)
	tm.alter("Words", "Other")
	wantError(t, l.Refresh(ctx, true), "not the text that its index signs for")
	if title(later) != first {
		t.Error("an altered text was adopted")
	}
	tm.answerWith(tm.Court)
	testkit.Must(t, l.Refresh(ctx, true))
	if told := h.TakeAlerts(); len(told) != 1 || !strings.Contains(told[0], "version 2 of Amended") {
		t.Errorf("the operator is told %q", told)
	}
	tm.answerWith(courttest.Open(t, court.Options{KeyFile: tm.KeyFile}))
	wantError(t, l.Refresh(ctx, true), "lacks version 2")
	if title(now) != first || title(later) != "Amended" {
		t.Errorf("the law is %q now and %q later", title(now), title(later))
	}
}

func TestRotationRenameAndRevocation(t *testing.T) {
	ctx, tm := t.Context(), newTeam(t)
	h, l := tm.joined(t)
	old := as(t, l, "codex")
	_, err := seal(t, old, "codex:s1", "ab", 0)
	testkit.Must(t, err)
	// The Court takes the new key, and its answer is lost.
	tm.answerWith(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		tm.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}))
	wantError(t, l.Rotate(ctx, "codex"), "not reached")
	tm.answerWith(tm.Court)
	l = open(t, h)
	codex := as(t, l, "codex")
	if _, err := old.Me(ctx); !courtapi.Is(err, courtapi.CodeRevoked) || codex.ID != old.ID {
		t.Fatalf("after rotation, the old key gets %v and the agent is %d", err, codex.ID)
	}
	_, err = seal(t, codex, "codex:s1", "abc", 2)
	testkit.Must(t, err)

	_, err = tm.Roll.Rename(ctx, roll.Any, "ann-codex", "ann-reviewer")
	testkit.Must(t, err)
	testkit.Must(t, l.Refresh(ctx, true))
	if handle := as(t, open(t, h), "codex").Handle; handle != "ann-reviewer" {
		t.Errorf("after a rename, the handle is %s", handle)
	}

	testkit.Must(t, tm.Roll.Revoke(ctx, roll.Any, "ann-reviewer"))
	testkit.Must(t, l.Refresh(ctx, true))
	if _, err := as(t, l, "codex").Lodge(ctx, courttest.Document("a")); !courtapi.Refused(err) {
		t.Errorf("a revoked agent lodging: %v", err)
	}
	lodge(t, as(t, l, "gemini"), "a")
	testkit.Must(t, l.Join(ctx, tm.application("")))
	lodge(t, as(t, l, "codex"), "a")
}
