package link_test

import (
	"archive/zip"
	"errors"
	"os"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

// firstRelease returns a home as the first release wrote it, which every later
// one must open: three entries in its own register, and then joined to a team's.
func firstRelease(t *testing.T) home.Home {
	archive, err := zip.OpenReader("testdata/home-v1.zip")
	testkit.Must(t, err)
	defer archive.Close()
	h := newHome(t)
	testkit.Must(t, os.CopyFS(string(h), archive))
	return h
}

func TestFirstReleaseStillOpens(t *testing.T) {
	ctx, h := t.Context(), firstRelease(t)
	l := open(t, h)
	book, err := link.Law(h)
	testkit.Must(t, err)
	forks, err := link.Forks(h)
	testkit.Must(t, err)
	if handle := as(t, l, "codex").Handle; handle != "ann-codex" || len(forks) != 1 || book[0].Title != "Conduct" {
		t.Errorf("it has the handle %s, the forks %v and the law %v", handle, forks, book.Listing())
	}

	testkit.Must(t, l.Leave())
	keys, err := link.CourtKeys(h)
	testkit.Must(t, err)
	seals, err := l.Seals(ctx, "")
	testkit.Must(t, err)
	if chain, err := seals[0].Open(keys...); err != nil || chain.Size != 3 || len(keys) != 2 {
		t.Errorf("with %d keys, its seal opens to %v, %v", len(keys), chain, err)
	}
	codex := as(t, l, "codex")
	if old, added := lodge(t, codex, "b"), lodge(t, codex, "c"); old.Index != 1 || added.Index != 3 {
		t.Errorf("an old entry is at %d, and a new one at %d", old.Index, added.Index)
	}
	_, err = codex.Seal(ctx, courttest.Chain(t, codex.Signer, "codex:s1", "abcd", 3))
	testkit.Must(t, err)
	embedded, err := l.Embedded(ctx)
	testkit.Must(t, err)
	_, err = court.Audit(ctx, embedded.DB)
	testkit.Must(t, err)
}

func TestNewerFormatsAreRefused(t *testing.T) {
	for name, text := range map[string]string{"court.json": `{"version":2,"joined":[]}`, "keys/codex.key": "bailiff-private-key-v2 anything at all\n"} {
		h := firstRelease(t)
		testkit.WriteFiles(t, string(h), map[string]string{name: text})
		l, err := link.Open(h)
		if err == nil {
			_, err = l.As(t.Context(), "codex")
		}
		if _, ok := errors.AsType[*record.NewerError](err); !ok {
			t.Errorf("a newer %s: %v", name, err)
		}
	}
}

func TestLostRegisterOrKeyIsNoticed(t *testing.T) {
	h := newHome(t)
	l := open(t, h)
	lodge(t, as(t, l, "codex"), "a")
	testkit.Must(t, errors.Join(l.Close(), os.Remove(h.Path(link.DatabaseFile))))
	lodge(t, as(t, open(t, h), "codex"), "b")
	if forks, err := link.Forks(h); err != nil || len(forks) != 1 {
		t.Errorf("after the register was deleted: %v, %v", forks, err)
	}
	testkit.Must(t, os.RemoveAll(h.Path("keys")))
	_, err := open(t, h).As(t.Context(), "codex")
	wantError(t, err, "without its key")
}
