package weakened

import (
	"fmt"
	"slices"
	"testing"

	"bailiff/internal/session/entry"
)

func TestASweepingChangeHidesNoWeakening(t *testing.T) {
	var changes []Change
	for i := range maxNoted + 50 {
		head := fmt.Sprintf("def test_%03d():\n    assert ready(%d)\n", i, i)
		changes = append(changes, Change{Path: fmt.Sprintf("tests/test_%03d.py", i), Old: head + fmt.Sprintf("    assert total(%d) == 1\n", i), New: head})
	}
	last := fmt.Sprint("test_", maxNoted+49)
	w := Watch{Runs: []Run{{Seq: 1, Act: entry.ActTests, Names: []string{last}, Failed: 1}, {Seq: 2, Act: entry.ActTests, Passed: true}}}
	news := w.Review("Done.", func(until *Run) []Change {
		if until != nil && !until.Passed {
			return nil
		}
		return changes
	})
	if !slices.ContainsFunc(news, func(n entry.Weakened) bool { return n.Status == entry.WeakenedAsked && n.Test == last }) || len(news) > maxNoted {
		t.Errorf("%d weakenings, and the reply is not sent back for %s", len(news), last)
	}
}
