package history_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/treetest"
)

// Sessions work in one project at random times, some side by side, and some of their calls are never seen to end.
func TestAroundAnswersAsKeptDoes(t *testing.T) {
	p := treetest.New(t, "true")
	store, dice := p.Store(), rand.New(rand.NewPCG(1, 2))
	store.Patient = true
	var states []tree.File // one for each minute
	for minute := range 120 {
		testkit.WriteFiles(t, p.Root, map[string]string{fmt.Sprint("f", minute%7): fmt.Sprint(minute)})
		state, err := store.Look(p.Root)
		testkit.Must(t, err)
		states = append(states, state.Top)
	}
	start := time.Now().Add(-3 * time.Hour)
	at := func(minute int) time.Time { return start.Add(time.Duration(minute) * time.Minute) }
	var ids []home.SessionID
	for n := range 30 {
		id, minute := home.NewSessionID("codex", fmt.Sprint("s", n)), dice.IntN(90)
		journal := history.Open(store, id)
		for range 3 {
			end := minute + 1 + dice.IntN(4)
			call := &history.Call{
				Key: "k", Project: p.Root, Began: at(minute).Add(time.Duration(n)), Ended: at(end),
				Looks: 1, Before: states[minute : minute+1], After: states[end : end+1],
			}
			testkit.Must(t, journal.Begin(call))
			if dice.IntN(4) > 0 {
				testkit.Must(t, journal.End(call))
			}
			minute = end + dice.IntN(5)
		}
		testkit.Must(t, os.Chtimes(store.Path(history.Dir, id.FileName()), at(minute), at(minute)))
		ids = append(ids, id)
	}

	seen, spared := map[history.Whose]bool{}, 0
	describe := func(timeline *history.Timeline, id home.SessionID) (text string) {
		own := timeline.Select(func(c *history.Call) bool { return c.Session == id })
		for _, c := range own {
			changes, err := timeline.Changes(c, history.Among(own))
			testkit.Must(t, err)
			for _, change := range changes {
				seen[change.Whose] = true
				text += fmt.Sprintln(c.ID, change.Name, change.Whose, change.After.Content)
			}
		}
		return text
	}
	for _, id := range ids {
		kept, err := history.Kept(store)
		testkit.Must(t, err)
		around, err := history.Around(store, id)
		testkit.Must(t, err)
		if got, want := describe(around, id), describe(kept, id); got != want {
			t.Errorf("around %s:\n%s\nwant:\n%s", id, got, want)
		}
		spared += len(kept.Calls) - len(around.Calls)
	}
	if !seen[history.Own] || !seen[history.Others] || !seen[history.Unsure] || spared < len(ids)*30 {
		t.Errorf("the changes were of the kinds %v, and only %d calls were not read", seen, spared)
	}
}
