package tree

import (
	"errors"
	"os"
	"slices"
	"testing"

	"bailiff/internal/sys/home"
)

// A stored list gives back its entries, and with any other bytes in its place it is reported as damaged.
func FuzzList(f *testing.F) {
	file := Entry{Name: "a", Content: hashOf(nil), Object: hashOf(nil), Mode: 0o644, gitMode: 0o100644, InGit: true}
	f.Add([]byte(file.packed()), uint(3))
	h := home.Home(f.TempDir())
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		s, folder, entries := Open(h, home.UndoConfig{}), Entry{Mode: os.ModeDir}, []Entry{unpacked(string(data))}
		stored := fill(&folder, entries, len(file.Object))
		defer os.Remove(s.objectPath(folder.Content))
		if s.put(folder.Content, stored[:cut%uint(len(stored))]) != nil {
			t.Fatal("cannot write")
		}
		if got, err := s.list(folder); !errors.Is(err, ErrDamaged) {
			t.Errorf("cut short it gives %+v, %v", got, err)
		}
		if s.put(folder.Content, stored) != nil {
			t.Fatal("cannot write")
		}
		if got, err := s.list(folder); err != nil || !slices.Equal(got, entries) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
