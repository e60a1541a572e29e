package session

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

var now = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T) *Session {
	s := New(home.Home(t.TempDir()), home.NewSessionID("codex", "abc"), "codex", "/app")
	must(t, s.Create(now, []byte("terms"), entry.Start{Version: record.Version, Agent: "codex", Project: "/app"}))
	return s
}

func reopen(t *testing.T, s *Session) *Session {
	t.Helper()
	again, err := Open(s.Home, s.ID)
	must(t, err)
	return again
}

// addCalls writes enough for the summary to be saved.
func addCalls(t *testing.T, s *Session, count int) {
	for i := range count {
		must(t, s.Append(now, entry.Call{ID: "call" + strconv.Itoa(i), Note: strings.Repeat("x", 100)}))
	}
}

func TestASessionIsCreatedOnce(t *testing.T) {
	s := create(t)
	rival := New(s.Home, s.ID, "other", "/other")
	if err := rival.Create(now, nil, entry.Start{}); !errors.Is(err, ErrMoved) {
		t.Errorf("a second start: %v", err)
	}
	if again := reopen(t, s); again.Project != "/app" || again.Keyed("x") != s.Keyed("x") || again.Keyed("x") == rival.Keyed("x") {
		t.Errorf("%+v", again)
	}
	if _, err := Open(s.Home, home.NewSessionID("codex", "none")); !errors.Is(err, ErrNone) {
		t.Errorf("a session that never was: %v", err)
	}
}

func TestTheSummaryIsOnlyACache(t *testing.T) {
	s := create(t)
	must(t, s.Append(now, entry.Allow{Code: "early"}))
	addCalls(t, s, 50)
	reopen(t, s)
	short, err := os.ReadFile(s.Path(ChainFile))
	must(t, err)
	must(t, s.Append(now, entry.Allow{Code: "late"}))
	addCalls(t, s, 50)

	allows := func() int { return len(Bodies[entry.Allow](reopen(t, s))) }
	if got := allows(); got != 2 {
		t.Errorf("%d lifts from the summary and what followed it", got)
	}
	must(t, os.WriteFile(s.Path(ChainFile), short, 0o600))
	if got := allows(); got != 1 {
		t.Errorf("%d lifts once the chain is an earlier one", got)
	}
	must(t, os.WriteFile(s.Path("summary"), []byte("damaged"), 0o600))
	if got := allows(); got != 1 {
		t.Errorf("%d lifts with a damaged summary", got)
	}
}

type callCount struct{ Calls int }

func (c *callCount) Apply(line record.Line) {
	if line.Kind == entry.KindCall {
		c.Calls++
	}
}

func TestAFoldSeesEachLineOnce(t *testing.T) {
	s, total := create(t), 0
	for _, more := range []int{1, 60, 0, 2, 60} {
		addCalls(t, s, more)
		total += more
		if state, err := Fold[callCount](s, "count"); err != nil || state.Calls != total {
			t.Fatalf("%+v, want %d: %v", state, total, err)
		}
	}
}

func TestWritersAtOnceKeepOneChain(t *testing.T) {
	s := create(t)
	var writers sync.WaitGroup
	for range 8 {
		own := reopen(t, s)
		writers.Go(func() {
			for range 20 {
				if err := own.Append(now, entry.Call{ID: "a"}, entry.Result{ID: "a"}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	seq := int64(0)
	for line, err := range s.Lines() {
		must(t, err)
		seq++
		if line.Seq != seq || seq%2 == 0 && line.Kind != entry.KindCall {
			t.Fatalf("line %d is %s, numbered %d", seq, line.Kind, line.Seq)
		}
	}
	if seq != 321 {
		t.Errorf("%d lines", seq)
	}
	if err := s.AppendNext(now, entry.End{}); !errors.Is(err, ErrMoved) {
		t.Errorf("appending after a stale last line: %v", err)
	}
}

func TestACallIsFoundFarBack(t *testing.T) {
	s := create(t)
	addCalls(t, s, 300)
	if line, ok := s.FindCall("call1"); !ok || line.Seq != 3 {
		t.Errorf("%+v", line)
	}
	if line, ok := s.FindCall("call"); ok {
		t.Errorf("the start of an id found %+v", line)
	}
}

func TestEndingAndResuming(t *testing.T) {
	s := create(t)
	must(t, s.Append(now, entry.End{}))
	if waiting, _ := s.Home.Outbox().All(); !reopen(t, s).Ended() || len(waiting) != 1 {
		t.Errorf("after its end, the outbox has %v", waiting)
	}
	must(t, s.Append(now, entry.Resume{}))
	if reopen(t, s).Ended() {
		t.Error("a resumed session is still over")
	}
}

func TestAChangedDocumentIsRefused(t *testing.T) {
	s := create(t)
	hash, err := s.Keep([]byte("a reply"))
	must(t, err)
	if text, err := s.Document(hash); err != nil || string(text) != "a reply" {
		t.Errorf("%q, %v", text, err)
	}
	must(t, os.WriteFile(s.DocumentPath(hash), []byte("another"), 0o600))
	if _, err := s.Document(hash); err == nil {
		t.Error("no error")
	}
}

func TestPathsAndNames(t *testing.T) {
	s := create(t)
	for _, path := range []string{"/app", "/app/a/b", "/apple/a"} {
		if got := s.Abs(s.Rel(filepath.FromSlash(path))); got != filepath.FromSlash(path) {
			t.Errorf("%s comes back as %s", path, got)
		}
	}
	ids := []home.SessionID{s.ID, home.NewSessionID("codex", "abcd"), home.NewSessionID("codex", "abce")}
	if id, err := Pick(ids, "abc"); err != nil || id != s.ID {
		t.Errorf("a whole id: %v, %v", id, err)
	}
	if _, err := Pick(ids, "ab"); err == nil || !strings.Contains(err.Error(), "3 sessions") {
		t.Errorf("the start of three: %v", err)
	}
}
