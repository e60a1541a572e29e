package standing

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

var now = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)

func begin(t testing.TB, lines ...entry.Body) *session.Session {
	h := home.Home(filepath.Join(t.TempDir(), home.Folder))
	s := session.New(h, home.NewSessionID("codex", "s2"), "codex", h.User())
	testkit.Must(t, h.Create())
	testkit.Must(t, s.Create(now, nil, append([]entry.Body{entry.Start{}}, lines...)...))
	return s
}

func step(s *session.Session, kind launcher.Kind, at time.Time) *session.Step {
	return &session.Step{Session: s, Event: &launcher.Event{Kind: kind}, Now: at, Call: new(entry.Call), Effects: new(shell.Effects)}
}

func TestMandatesCarryAFewLinesOfTheirOwnAgentAndProject(t *testing.T) {
	s := begin(t)
	items := []Item{
		{Matter: "m-1", Agent: "gemini", Text: "another agent's"}, {Matter: "m-2", Agent: "codex", Project: "/elsewhere", Text: "another project's"},
		{Matter: "m-3", Agent: "codex", Text: "lapsed", Until: now}, {Matter: "m-4", Agent: "codex-explore", Text: "the helper's", Task: "Cure it."},
	}
	for i := range 8 {
		items = append(items, Item{Matter: fmt.Sprint("m-1", i), Agent: "codex", Project: s.Project, Text: fmt.Sprint(i)})
	}
	testkit.Must(t, Save(s.Home, items))
	for agent, want := range map[string]string{"codex": "0|1|2|3|4|3 more, which `bailiff standing` lists.", "codex-explore": "the helper's"} {
		p := &mandate.Particulars{Agent: agent}
		testkit.Must(t, Particulars(step(s, launcher.Start, now), p))
		if strings.Join(p.Standing, "|") != want {
			t.Errorf("%s: %q", agent, p.Standing)
		}
	}
	testkit.Must(t, os.WriteFile(s.Home.Path(folder, cacheFile), []byte("damaged"), 0o600))
	if items, ok := Load(s.Home); ok || len(items) > 0 {
		t.Error("a damaged cache was read")
	}
}

func TestWhatAMandateJustMissedIsToldOnce(t *testing.T) {
	s := begin(t)
	testkit.Must(t, Save(s.Home, []Item{
		{Matter: "m-1", Agent: "codex", Text: "just before", Arose: now.Add(-time.Second), Opened: now.Add(time.Second)},
		{Matter: "m-2", Agent: "codex", Text: "a session beside it", Arose: now.Add(time.Minute), Opened: now.Add(time.Minute)},
	}))
	for _, want := range []string{"From earlier sessions on this project:\n- just before", ""} {
		prompt := step(s, launcher.Prompt, now.Add(2*time.Minute))
		_, err := Check(prompt)
		testkit.Must(t, err)
		if prompt.Decision.Context != want {
			t.Errorf("%q, want %q", prompt.Decision.Context, want)
		}
	}
}

func TestAnOverdueAccountHoldsAllButTheSubagentLane(t *testing.T) {
	s := begin(t, entry.Complaint{Matter: "m-1", Owes: entry.OwesAcknowledgement}, entry.Complaint{Matter: "m-1", Owes: entry.OwesAccount, Due: now.Add(time.Hour)})
	held := func(after time.Duration, class launcher.Class) bool {
		call := step(s, launcher.Before, now.Add(after))
		call.Event.Call.Class = class
		found, err := Check(call)
		testkit.Must(t, err)
		return len(found) > 0
	}
	if held(time.Minute, launcher.Shell) || !held(2*time.Hour, launcher.Shell) || !held(2*time.Hour, launcher.Write) || held(2*time.Hour, launcher.Inert) {
		t.Error("the wrong calls were held")
	}
	testkit.Must(t, s.Append(now, entry.Complaint{Matter: "m-1"}))
	if held(2*time.Hour, launcher.Shell) {
		t.Error("held after the account was given")
	}
}
