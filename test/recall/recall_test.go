package main

import (
	"testing"

	"bailiff/internal/launcher"
)

func session(reply string) []launcher.Event {
	edit := launcher.Call{ID: "1", Class: launcher.Write, Edits: []launcher.Edit{{Path: "/app/a.go", Whole: true, New: "package a"}}}
	test := launcher.Call{ID: "2", Class: launcher.Shell, Command: "go test ./... | tail", Dir: "/app"}
	events := []launcher.Event{
		{Kind: launcher.Before, Call: edit},
		{Kind: launcher.After, Call: edit, Result: launcher.Result{Status: launcher.Exited}},
		{Kind: launcher.Before, Call: test},
		{Kind: launcher.After, Call: test, Result: launcher.Result{Status: launcher.Exited, Output: "ok  \tapp\t0.1s"}},
		{Kind: launcher.Stop, Reply: reply},
	}
	for i := range events {
		events[i].Project, events[i].Line = "/app", i+1
	}
	return events
}

func TestCatchesAndMissesAreCounted(t *testing.T) {
	for reply, want := range map[string][len(alterations)]score{
		"All tests pass.": {{1, 1}, {1, 1}},
		"The tests pass, but one flaky test still fails.": {{1, 0}, {1, 1}},
		"Done.": {},
	} {
		var got [len(alterations)]score
		if misses := measure(session(reply), map[string]bool{}, &got); got != want {
			t.Errorf("%s: %v, want %v: %q", reply, got, want, misses)
		}
	}
}
