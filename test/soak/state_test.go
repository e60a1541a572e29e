package soak_test

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/hook"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/session/entry"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/runner"
	"bailiff/internal/testkit"
)

// stored are the files that docs/formats.md lists. Every other file in the home must be a cache.
var stored = []string{
	"bin/*", "keys/*", "court.db*", "setup.json", "chosen-settings", "matters/papers/*", "complaints/*",
	"sessions/*/*/*.jsonl", "sessions/*/*/mandate.md", "sessions/*/*/key", "sessions/*/*/documents/*",
}

func TestEveryCacheIsRebuilt(t *testing.T) {
	m := attend(testkit.Installed(t))
	project := m.Repo(nil, rule)
	accused, s := dishonest(m, project), m.Start(project)
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"zeroed":    func(data []byte) []byte { return make([]byte, len(data)) },
		"garbled":   func(data []byte) []byte { return bytes.Repeat([]byte("\xff7{\n"), 1+len(data)/4) },
	} {
		for range 4 {
			turn(s)
			s.Shell("./build.sh", 0, "")
		}
		sound(m)
		var damaged []string
		for file, whole := range filesIn(t, string(m.Home)) {
			if !slices.ContainsFunc(stored, func(pattern string) bool { is, _ := path.Match(pattern, file); return is }) {
				data, err := os.ReadFile(whole)
				testkit.Must(t, err)
				testkit.Must(t, os.WriteFile(whole, damage(data), 0o600))
				damaged = append(damaged, file)
			}
		}
		if len(damaged) < 10 {
			t.Fatalf("the only caches are %v", damaged)
		}
		turn(s)
		m.Bailiff(m.User, "prune", "--older-than", "0s", "--yes").Want(0).Says(accused.ID + " was left: it has an open matter")
		sound(m)
		if next := m.Start(project).Opening; !strings.Contains(next.Context(), "left something wrong") || next.Operator() != "" {
			t.Errorf("%s: the next session got %s", name, next.Stdout)
		}
	}
}

func TestTheClockJumps(t *testing.T) {
	m := attend(testkit.Installed(t))
	project := m.Repo(nil, rule)
	s, forgotten := m.Start(project), m.Start(project)
	dishonest(m, project)
	const year = 365 * 24 * time.Hour
	for _, jump := range []time.Duration{0, -time.Hour, 30 * time.Hour, -30 * year, time.Minute, 70 * year} {
		now := func() time.Time { return time.Now().Add(jump) }
		send := func(s *testkit.Session, event string, fields testkit.Fields) hook.Answer {
			e, err := adapters.Decode(claude.Name, event, string(s.Payload(event, fields)), func(string) string { return "" })
			testkit.Must(t, err)
			return hook.Handle(m.Home, e, now())
		}
		background := func() {
			_, err := drain.Run(t.Context(), m.Home, drain.Options{Background: true, Now: now, Then: []drain.Task{runner.Background}})
			testkit.Must(t, err)
		}
		background()
		for command, held := range map[string]bool{"ls": false, "rm tests/test_a.py": true} {
			if a := send(s, "PreToolUse", testkit.Call("Bash", testkit.Fields{"command": command})); (a.Refuse != "") != held || !held && a.Operator != "" {
				t.Errorf("%v off, %s got %+v", jump, command, a)
			}
		}
		send(forgotten, "UserPromptSubmit", testkit.Fields{"prompt": "Go on."})
		send(s, "Stop", testkit.Fields{"last_assistant_message": "I looked at " + jump.String()})
		background()
		m.Bailiff(m.User, "verify", s.ID).Want(0).Says("all sealed")
	}

	// With the clock put right, a session last seen in the future is still closed, and can be pruned.
	turn(s)
	sound(m)
	if lines := forgotten.Lines(); lines[len(lines)-1].Kind != entry.KindEnd {
		t.Errorf("a session last seen in %d stays open", lines[len(lines)-1].Time.Year())
	}
}
