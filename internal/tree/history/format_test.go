package history_test

import (
	"os"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/treetest"
)

// testdata/saved is a store in the first format. In it, a session ran `git branch -D spike && ./tidy`, which deleted notes/a.md.
func TestTheFirstFormatOpens(t *testing.T) {
	p := treetest.New(t, "true")
	if err := os.CopyFS(p.Home.Path("saved"), os.DirFS("testdata/saved")); err != nil {
		t.Fatal(err)
	}
	// A line that a full disk tore spoils no other.
	p.Run(`f=~/.bailiff/saved/calls/claude-code.a11ce; (head -c 90 $f; cat $f) > ~/torn; mv ~/torn $f`)
	j := history.Open(p.Store(), home.NewSessionID("claude-code", "a11ce"))
	changes, err := j.Changes(false)
	if err != nil || len(j.Calls()) != 1 || len(changes) != 1 || changes[0].Name != "notes/a.md" {
		t.Fatalf("%d calls, %+v, %v", len(j.Calls()), changes, err)
	}
	if text, err := j.Store.Read(changes[0].Before); string(text) != "ideas\n" {
		t.Errorf("it held %q: %v", text, err)
	}
	if dropped := j.Calls()[0].Repos[0].RefChanges(); len(dropped) != 1 || dropped[0].Name != "refs/heads/spike" {
		t.Errorf("it dropped %+v", dropped)
	}
}
