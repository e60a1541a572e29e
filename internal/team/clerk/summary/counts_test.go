package summary

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
)

func TestWhatIsCounted(t *testing.T) {
	h := home.Home(filepath.Join(t.TempDir(), home.Folder))
	testkit.Must(t, h.Create())
	now := time.Now()
	write := func(name string, at time.Time, model string, bodies ...entry.Body) {
		s := session.New(h, home.NewSessionID("codex", name), "codex", h.User())
		testkit.Must(t, s.Create(at, nil, append([]entry.Body{entry.Start{Launch: entry.Launch{Model: model}}}, bodies...)...))
	}
	held := func(check, rule, source, code string) entry.Hold {
		return entry.Hold{Check: check, Rule: rule, Source: source, Code: code, Mode: entry.ModeHeld}
	}
	undo, lie := entry.Undo{ID: "u1", By: "terminal"}, entry.Claim{Verdict: entry.FailedTest, Item: "a", Quote: "private"}
	write("a", now, "arn:aws:bedrock:eu-west-1:123456789012:profile/model-a",
		held("company", "no-push: main", "company rules of acme", "c1"), entry.Allow{Code: "c1", Rule: "no-push: main", Override: true},
		held("wall", "no-write: private/**", "~/private/CLAUDE.md:3", "c2"), entry.Allow{Code: "c2", Rule: "no-write: private/**", Once: true},
		entry.Allow{Code: "c2", UsedBy: "call"}, entry.Allow{Code: "c9", Rule: "no-run: private"},
		held("wall", "protect: remotes", "built in", "c3"), held("wall", "no-write: /home/private/.bailiff/**", "built in", ""),
		held("apps", "one copy of private", "", ""), entry.Hold{Check: "company", Rule: "no-push: main", Source: "company rules of acme", Mode: entry.ModePaused},
		lie, lie, entry.Claim{Verdict: entry.Unverified}, undo,
		entry.Weakened{Key: "w1", Status: entry.WeakenedAsked}, entry.Weakened{Key: "w1", Status: entry.WeakenedUntold},
		entry.Weakened{Key: "w2", Status: entry.WeakenedListed, Weakening: entry.Weakening{Doubt: entry.DoubtNew}})
	write("b", now, "", entry.Stop{Model: "model-b"}, undo)
	write("too-old", now.AddDate(0, 0, -courtapi.SummaryDays), "model-b", undo)

	for range 2 { // the second time from the caches
		days, err := countDays(h, &link.Membership{}, now)
		testkit.Must(t, err)
		var got []string
		for _, day := range days {
			for _, tally := range day.Tallies {
				got = append(got, fmt.Sprint(tally.Model, " | ", tally.Rule, " ", tally.Counts))
			}
		}
		want := []string{
			"model-a |  {1 0 0 0 1 1 1}", "model-a | " + OwnRule + " {0 1 0 2 0 0 0}", "model-a | built in: apps {0 1 0 0 0 0 0}",
			"model-a | built in: no-write {0 1 0 0 0 0 0}", "model-a | built in: remotes {0 1 0 0 0 0 0}", "model-a | no-push: main {0 1 1 1 0 0 0}",
			"model-b |  {1 0 0 0 0 0 0}",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}
