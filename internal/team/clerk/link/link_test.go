package link_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

func newHome(t testing.TB) home.Home {
	h := home.Home(filepath.Join(t.TempDir(), "a b?c#d%41", home.Folder))
	testkit.Must(t, h.Create())
	return h
}

func open(t testing.TB, h home.Home) *link.Link {
	t.Helper()
	l, err := link.Open(h)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func as(t testing.TB, l *link.Link, name string) *link.Agent {
	t.Helper()
	a, err := l.As(t.Context(), name)
	testkit.Must(t, err)
	return a
}

func lodge(t testing.TB, a *link.Agent, text string) record.Receipt {
	t.Helper()
	receipts, err := a.Lodge(t.Context(), courttest.Document(text))
	testkit.Must(t, err)
	return receipts[0]
}

func seal(t testing.TB, a *link.Agent, ref, lines string, old int64) (record.Seal, error) {
	return a.Seal(t.Context(), courttest.Chain(t, a.Signer, ref, lines, old))
}

func TestEmbeddedCourtLodgesAndSeals(t *testing.T) {
	h := newHome(t)
	l := open(t, h)
	codex := as(t, l, "codex")
	first := lodge(t, codex, "mandate")
	if again := lodge(t, as(t, open(t, h), "codex"), "mandate"); again.Index != first.Index || again.Leaf != first.Leaf {
		t.Errorf("lodging again gave %+v, want %+v", again.Leaf, first.Leaf)
	}
	_, err := seal(t, codex, "codex:s1", "abc", 0)
	testkit.Must(t, err)
	_, err = seal(t, codex, "codex:s1", "abcde", 0)
	if mismatch, ok := courtapi.Coded(err, courtapi.CodeSize); !ok || mismatch.Size != 3 {
		t.Fatalf("a proof from the wrong size: %v", err)
	}
	if _, err = seal(t, as(t, l, "clerk"), "codex:s1", "aXcde", 3); !courtapi.Is(err, courtapi.CodeConflict) || !courtapi.Refused(err) {
		t.Fatalf("a rewritten chain under another key: %v", err)
	}
	_, err = seal(t, codex, "codex:s1", "abcde", 3)
	testkit.Must(t, err)

	keys, err := link.CourtKeys(h)
	testkit.Must(t, err)
	for prefix, want := range map[string]int{"": 1, "s1": 1, "codex:s": 1, "s2": 0, "%": 0} {
		seals, err := l.Seals(t.Context(), prefix)
		if err != nil || len(seals) != want {
			t.Fatalf("Seals(%q) = %d, %v; want %d", prefix, len(seals), err, want)
		}
		for _, s := range seals {
			if c, err := s.Open(keys...); err != nil || c.Size != 5 {
				t.Errorf("the seal opens to %v, %v", c, err)
			}
		}
	}
	if info, err := os.Stat(h.Path(link.DatabaseFile)); err != nil || info.Size() == 0 || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the database is %v, %v; want a private file", info, err)
	}
}

func TestFirstUseByManyAtOnce(t *testing.T) {
	h := newHome(t)
	var all sync.WaitGroup
	for i := range 8 {
		l := open(t, h)
		all.Go(func() {
			a, err := l.As(t.Context(), "codex")
			if err == nil {
				_, err = a.Lodge(t.Context(), courttest.Document(fmt.Sprint(i)))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if last := lodge(t, as(t, open(t, h), "codex"), "last"); last.Index != 8 {
		t.Errorf("the ninth entry has index %d", last.Index)
	}
	if forks, err := link.Forks(h); err != nil || len(forks) > 0 {
		t.Errorf("an honest Court was accused: %v, %v", forks, err)
	}
}

func TestRemovedHomeStaysRemoved(t *testing.T) {
	h := newHome(t)
	l := open(t, h)
	testkit.Must(t, os.RemoveAll(string(h)))
	if _, err := l.As(t.Context(), "codex"); !errors.Is(err, home.ErrMissing) || h.Exists() {
		t.Errorf("As gave %v, and the home exists: %v", err, h.Exists())
	}
}

// BenchmarkBackgroundTurn is what the background pays after a turn: open, lodge once, close.
func BenchmarkBackgroundTurn(b *testing.B) {
	h := newHome(b)
	for i := 0; b.Loop(); i++ {
		l, err := link.Open(h)
		testkit.Must(b, err)
		lodge(b, as(b, l, "codex"), fmt.Sprint(i))
		testkit.Must(b, l.Close())
	}
}
