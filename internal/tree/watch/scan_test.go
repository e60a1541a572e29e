package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type everything string

func (e everything) Tops() []string     { return []string{string(e)} }
func (everything) Enters(string) bool   { return true }
func (everything) Protects(string) bool { return true }

func tree(t testing.TB, n int) everything {
	root := t.TempDir()
	for i := range n {
		dir := filepath.Join(root, fmt.Sprint(i/50))
		if i%50 == 0 {
			_ = os.Mkdir(dir, 0o755) // the write reports a failure
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte("x"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return everything(root)
}

func later() time.Time { return time.Now().Add(time.Minute) }

func TestAScanThatRunsOutOfTimeLosesNothing(t *testing.T) {
	scope := tree(t, 2*smallScan)
	first := Scan(scope, new(Snapshot), Limits{later(), later()})
	path := filepath.Join(t.TempDir(), "snapshot")
	for _, budget := range []time.Duration{-1, time.Millisecond, 3 * time.Millisecond} {
		cut := Scan(scope, first.Snapshot, Limits{time.Now().Add(budget), later()})
		if budget < 0 && cut.Complete {
			t.Error("complete with no time at all")
		}
		if err := cut.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded, _ := Load(path)
		if found := Scan(scope, loaded, Limits{Deadline: later()}); !found.Complete || len(found.Changes) > 0 {
			t.Errorf("after %v: complete %v, with %d changes", budget, found.Complete, len(found.Changes))
		}
	}
	file := filepath.Join(string(scope), "7", "351")
	if err := os.WriteFile(file, []byte("y"), 0o644); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Change{{file, Modified, Sum([]byte("x"), false)}}, Scan(scope, first.Snapshot, Limits{Deadline: later()}).Changes); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkUnchanged(b *testing.B) {
	scope := tree(b, 10_000)
	time.Sleep(50 * time.Millisecond)
	before := Scan(scope, new(Snapshot), Limits{later(), later()})
	for b.Loop() {
		Scan(scope, before.Snapshot, Limits{Deadline: later()})
	}
}
