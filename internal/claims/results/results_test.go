package results

import (
	"fmt"
	"os"
	"testing"

	"bailiff/internal/sys/home"
)

func TestTheIndexKeepsTheLatestAndOutlivesDamage(t *testing.T) {
	h, root := home.Home(t.TempDir()), t.TempDir()
	add := func(i int) {
		if err := Add(h, root, []Result{{Session: fmt.Sprint(i)}}); err != nil {
			t.Fatal(err)
		}
	}
	add(0)
	if err := os.WriteFile(pathOf(h, root), []byte("{damaged\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	add(1)
	if all, err := Load(h, root); err != nil || len(all) != 1 {
		t.Fatalf("%v, %v", all, err)
	}
	for i := range 2000 {
		add(i)
	}
	all, err := Load(h, root)
	if err != nil || len(all) < 100 || len(all) >= 2000 || all[len(all)-1].Session != "1999" {
		t.Fatalf("%d results, %v", len(all), err)
	}
	if other, _ := Load(h, t.TempDir()); len(other) > 0 {
		t.Fatal("another project has these results")
	}
}

// Whatever the index holds already, such as a line that a full disk tore, the latest result is the last.
func FuzzLatestResult(f *testing.F) {
	f.Add([]byte(`{"session": "earlier"}` + "\n" + `{"sess`))
	h, root := home.Home(f.TempDir()), f.TempDir()
	f.Fuzz(func(t *testing.T, earlier []byte) {
		write := func(path string) error { return os.WriteFile(path, earlier[:min(len(earlier), maxBytes)], 0o600) }
		if h.Into(pathOf(h, root), write) != nil || Add(h, root, []Result{{Session: "latest"}}) != nil {
			t.Fatal("cannot write")
		}
		if all, err := Load(h, root); err != nil || len(all) == 0 || all[len(all)-1].Session != "latest" {
			t.Errorf("%v, %v", all, err)
		}
	})
}
