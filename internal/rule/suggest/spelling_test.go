package suggest

import (
	"strings"
	"testing"
)

// A spelling that another hides, or that is listed under two meanings, would silently do nothing.
func TestEverySpellingGivesItsMeaning(t *testing.T) {
	count := 0
	for _, ways := range spellingsOf() {
		for _, way := range ways {
			count++
			said := strings.Join(way.says, " ")
			if got := respell(spoken(said)).String(); got != way.means {
				t.Errorf("%q is read as %q, and not as %q", said, got, way.means)
			}
		}
	}
	if count < 400 {
		t.Errorf("only %d spellings were read", count)
	}
}
