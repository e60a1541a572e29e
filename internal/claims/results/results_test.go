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
