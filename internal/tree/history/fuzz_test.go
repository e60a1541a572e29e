package history

import (
	"os"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/pack"
	"bailiff/internal/tree"
)

// Whatever a journal holds already, torn or whole, the next call is read back as it was written.
func FuzzJournal(f *testing.F) {
	stored, err := os.ReadFile("testdata/saved/calls/claude-code.a11ce")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored, "rm a")
	f.Add(stored[:90], "a b\n\xff")
	j := Open(tree.Open(home.Home(f.TempDir()), home.UndoConfig{}), home.NewSessionID("codex", "a"))
	f.Fuzz(func(t *testing.T, earlier []byte, title string) {
		j.unpackBefore("key", pack.NewReader(earlier)).unpackAfter(pack.NewReader(earlier)) // as if the checksum held
		call := &Call{Key: "key", Title: title, Began: time.Unix(5, 0), Ended: time.Unix(6, 0), Before: []tree.File{{Path: title}}}
		if j.Store.Home.Into(j.path(), func(path string) error { return os.WriteFile(path, earlier, 0o600) }) != nil || j.Begin(call) != nil || j.End(call) != nil {
			t.Fatal("cannot write")
		}
		calls := j.Calls()
		last, found := calls[len(calls)-1], j.Find("key")
		if last.Title != title || !last.Ended.Equal(call.Ended) || found == nil || found.ID != call.ID || found.Before[0].Path != title {
			t.Errorf("read %+v and found %+v", last, found)
		}
	})
}
