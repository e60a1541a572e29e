package soak_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/tree"
)

// Sessions share a small store, and really destroy work that is then brought back, while hooks, undos and prunings are killed.
// BAILIFF_TEST_SOAK_UNDO_SECONDS keeps it going.
func TestSoakWithSaving(t *testing.T) {
	const limitMB = 8
	m := testkit.Installed(t)
	testkit.WriteFiles(t, string(m.Home), map[string]string{home.ConfigFile: fmt.Sprintln("[undo]\nmax_mb =", limitMB)})
	until := time.Now().Add(time.Duration(size(t, "UNDO_SECONDS", "0")) * time.Second)
	t.Run("sessions", func(t *testing.T) {
		for n := range 2 {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				own := *m
				own.T = t
				w := &wrecker{Session: own.Start(own.Repo(nil)), Rand: mathrand.New(mathrand.NewPCG(3, uint64(n)))}
				rounds := 0
				for ; rounds < 10 || time.Now().Before(until); rounds++ {
					w.round()
				}
				w.End()
				t.Logf("%d calls undone, %d programs killed", rounds, w.killed)
			})
		}
	})

	// A pruning spares what was saved in the last minute, so let that minute pass.
	store, earlier := tree.Open(m.Home, home.UndoConfig{}), time.Now().Add(-2*time.Minute)
	m.Idle()
	sound(m)
	grown := store.Size()
	for _, path := range filesIn(t, store.Path("objects", "")) {
		testkit.Must(t, os.Chtimes(path, earlier, earlier))
	}
	sound(m)
	t.Logf("the store took %d KB, and a minute later %d KB", grown>>10, store.Size()>>10)
	if store.Size() > limitMB<<20*11/10 { // growth is counted in whole megabytes
		t.Error("it is over its limit")
	}
}

// A wrecker is a session that throws its user's work away.
type wrecker struct {
	*testkit.Session
	*mathrand.Rand
	killed int
}

func (w *wrecker) round() {
	mine := map[string]string{}
	for _, name := range []string{"src/app.py", "notes.md", "drafts/a.md", "drafts/b.md", "drafts/deep/c.md"} {
		mine[name] = strings.Repeat(rand.Text()+"\n", 1+w.IntN(8000))
	}
	testkit.WriteFiles(w.T, w.Project, mine)
	before := w.contents()
	scripts := []string{"rm -r drafts", "git reset -q --hard", "git clean -fdq", "echo x > notes.md", "mv drafts/a.md src/app.py", "find drafts -type f -delete"}
	script := scripts[w.IntN(len(scripts))]
	call := testkit.Call("Bash", testkit.Fields{"command": []string{script, "some-unknown-tool"}[w.IntN(2)]})

	w.Prompt("Go on.")
	if w.IntN(4) == 0 { // a call that is given up while its files are saved
		w.sendAndKill("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "another-tool"}))
	}
	if a := w.Send("PreToolUse", call); a.Stdout != "" {
		w.T.Fatalf("%s got %s", script, a.Stdout)
	}
	w.Run(w.Command(w.Project, "bash", "-c", script)).Want(0)
	undo := []string{"undo", "--yes"}
	if w.IntN(4) == 0 {
		w.sendAndKill("PostToolUse", call)
		undo = append(undo, "--force") // its end may not have been seen
	} else {
		w.Finish(call, 0, "")
	}
	if w.IntN(4) == 0 {
		w.runAndKill("sync")
	}
	if w.IntN(4) == 0 {
		w.runAndKill(undo...)
	}
	if maps.Equal(before, w.contents()) {
		return
	}
	if ran := w.Bailiff(w.Project, undo...); !maps.Equal(before, w.contents()) {
		w.T.Fatalf("%s, as %v, was not undone:\n%s%s", script, call["tool_input"], ran.Stdout, ran.Stderr)
	}
}

func (w *wrecker) sendAndKill(event string, call testkit.Fields) {
	cmd := w.Hook(event)
	cmd.Stdin = bytes.NewReader(w.Payload(event, call))
	if !killAfter(w.T, cmd, time.Duration(w.IntN(8000))*time.Microsecond) {
		w.killed++
	}
}

func (w *wrecker) runAndKill(args ...string) {
	if !killAfter(w.T, w.Command(w.Project, home.Program, args...), time.Duration(w.IntN(60))*time.Millisecond) {
		w.killed++
	}
}

func (w *wrecker) contents() map[string]string {
	all := map[string]string{}
	for name, path := range filesIn(w.T, w.Project) {
		if !strings.HasPrefix(name, ".git/") {
			data, err := os.ReadFile(path)
			testkit.Must(w.T, err)
			all[name] = string(data)
		}
	}
	return all
}
