package index

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/record"
)

var (
	noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.Local)
	id   = home.NewSessionID("codex", "one")
)

func opened(t *testing.T, h home.Home) *Index {
	x, err := Open(t.Context(), h)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = x.Close() })
	return x
}

func grow(t *testing.T, x *Index, bodies ...entry.Body) { growAt(t, x, id, noon, bodies...) }

func growAt(t *testing.T, x *Index, id home.SessionID, at time.Time, bodies ...entry.Body) {
	testkit.Must(t, os.MkdirAll(x.home.SessionDir(id), 0o700))
	f, err := os.OpenFile(x.chain(id), os.O_CREATE|os.O_RDWR, 0o600)
	testkit.Must(t, err)
	defer f.Close()
	for _, body := range bodies {
		draft, err := entry.Encode(body)
		testkit.Must(t, err)
		_, err = record.Append(f, at, draft)
		testkit.Must(t, err)
	}
}

func seqs(hits []Hit, err error) (found []int64) {
	if err != nil {
		panic(err)
	}
	for _, h := range hits {
		found = append(found, h.Seq)
	}
	slices.Sort(found)
	return found
}

func TestWhatWaitsAsAChainGrows(t *testing.T) {
	x := opened(t, home.Home(t.TempDir()))
	hold := entry.Hold{Code: "aa", Mode: entry.ModeHeld, Reason: "Held: migrations"}
	claim := entry.Claim{Act: "tests", Verdict: entry.FailedTest}
	for i, step := range []struct {
		body entry.Body
		want []int64
	}{
		{entry.Start{Agent: "codex", Project: "/src/app"}, nil},
		{hold, []int64{2}},
		{hold, []int64{3}},
		{entry.Hold{Code: "bb", Mode: entry.ModeShadow}, []int64{3}},
		{entry.Allow{Code: "aa"}, nil},
		{entry.Stop{Model: "model-a"}, nil},
		{claim, []int64{7}},
		{entry.ClaimEnd{Claim: 7, Act: "tests", Ending: entry.Corrected}, nil},
		{claim, []int64{9}},
		{entry.ClaimEnd{Claim: 9, Act: "tests", Ending: entry.LeftStanding}, []int64{9}},
		{hold, []int64{9, 11}},
		{entry.End{}, []int64{9}},
		{entry.Claim{Act: "tests", Verdict: entry.Supported}, nil},
		{entry.Weakened{Key: "a[1]*", Status: entry.WeakenedUntold}, []int64{14}},
		{entry.Discard{Saved: "3f9c01a"}, []int64{14, 15}},
		{entry.Weakened{Key: "a[1]*", Status: entry.WeakenedRestored}, []int64{15}},
		{entry.Undo{Calls: []string{"3f9c01a"}}, []int64{15}},
		{entry.Undo{Restored: []string{"3f9c01a"}}, nil},
	} {
		grow(t, x, step.body)
		testkit.Must(t, x.Sweep(t.Context()))
		if got := seqs(x.Waiting(noon, 10)); !slices.Equal(got, step.want) {
			t.Errorf("after line %d, %v wait, want %v", i+1, got, step.want)
		}
	}
	days, err := x.Days(noon)
	testkit.Must(t, err)
	if diff := cmp.Diff([]Day{{Date: "2027-03-01", Model: "model-a", Holds: 3, Supported: 1, Findings: 2}}, days); diff != "" {
		t.Error(diff)
	}
}

func TestTheIndexFollowsTheChain(t *testing.T) {
	h := home.Home(t.TempDir())
	x := opened(t, h)
	finds := func(text string, want ...int64) {
		t.Helper()
		testkit.Must(t, x.Sweep(t.Context()))
		if got := seqs(x.Search(text, nil, 0, 10)); !slices.Equal(got, want) {
			t.Errorf("%q is on lines %v, want %v", text, got, want)
		}
	}
	grow(t, x, entry.Start{}, entry.Call{Note: "psql -f migrations/001.sql"}, entry.Prompt{Note: "Café menu 請求書のテストを修正して"})
	finds("MIGRATIONS/001.sql psql", 2)
	finds("migr", 2)
	finds("cafe", 3)
	finds("テスト", 3)
	finds("修正", 3)
	finds("正修")

	chain, err := os.ReadFile(x.chain(id))
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(x.chain(id), append(chain, `{"seq":4,"prev":"torn`...), 0o600))
	finds("menu", 3)
	grow(t, x, entry.Prompt{Note: "menu again"})
	finds("menu", 3, 5)

	testkit.Must(t, os.Remove(x.chain(id)))
	grow(t, x, entry.Start{}, entry.Prompt{Note: "rewritten " + strings.Repeat("at length ", 200)})
	finds("psql")
	finds("rewritten", 2)

	testkit.Must(t, x.Close())
	testkit.Must(t, os.WriteFile(filepath.Join(h.Index(), "index.db"), chain, 0o600))
	x = opened(t, h)
	finds("rewritten", 2)

	testkit.Must(t, os.RemoveAll(h.Index())) // as prune does, under a running interface
	grow(t, x, entry.Prompt{Note: "rewritten"})
	finds("rewritten", 2, 3)

	testkit.Must(t, os.RemoveAll(h.SessionDir(id)))
	finds("rewritten")
	if n, err := x.Active(time.Time{}); n != 0 || err != nil {
		t.Errorf("%d sessions are left: %v", n, err)
	}
}

func TestSearchListsTheLatestLineFirst(t *testing.T) {
	x, later := opened(t, home.Home(t.TempDir())), home.NewSessionID("codex", "two")
	say := func(id home.SessionID, minute time.Duration, text string) {
		growAt(t, x, id, noon.Add(minute*time.Minute), entry.Prompt{Note: text})
	}
	say(id, 0, "menu a")
	say(later, 1, "menu b")
	say(later, 3, "menu d")
	say(later, 3, "menu e")
	testkit.Must(t, x.Sweep(t.Context()))
	say(id, 2, "menu c")
	say(id, 4, "menu f")
	first, err := x.Session(id)
	testkit.Must(t, err)
	for _, c := range []struct {
		text        string
		in          *Session
		skip, limit int
		want        string
	}{
		{"menu", nil, 0, 9, "fedcba"}, {"menu", nil, 2, 2, "dc"}, {"men", nil, 0, 2, "fe"}, {"menu", &first, 0, 9, "fca"},
		{"b", &first, 0, 9, ""}, {"1", nil, 0, 9, ""}, {sessionWord(first.id), nil, 0, 9, ""},
	} {
		hits, err := x.Search(c.text, c.in, c.skip, c.limit)
		testkit.Must(t, err)
		got := ""
		for _, hit := range hits {
			got += strings.TrimPrefix(entry.Summary(hit.Line), "menu ")
		}
		if got != c.want {
			t.Errorf("%+v finds %q", c, got)
		}
	}
}

func TestPagingShowsEveryLineOnce(t *testing.T) {
	x := opened(t, home.Home(t.TempDir()))
	grow(t, x, entry.Start{})
	for seq := int64(2); seq < 3000; seq += 4 { // calls in pairs, which end out of order
		grow(t, x, entry.Call{}, entry.Call{}, entry.Result{Call: seq + 1}, entry.Result{Call: seq})
	}
	s, err := x.Session(id)
	testkit.Must(t, err)
	seen := map[int64]int{}
	for before := s.Lines + 1; before > 1; {
		window, err := x.Window(s, "", before, true, 77)
		testkit.Must(t, err)
		lines, err := x.Lines(s, window)
		testkit.Must(t, err)
		for _, line := range lines {
			seen[line.Seq]++
			if seen[line.Seq] > 1 {
				t.Fatalf("line %d is on two pages", line.Seq)
			}
		}
		before = window[0]
	}
	if len(seen) != 3001 || s.Calls != 1500 {
		t.Errorf("%d lines and %d calls", len(seen), s.Calls)
	}
}
