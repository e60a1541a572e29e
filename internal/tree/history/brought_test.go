package history

import (
	"slices"
	"strings"
	"testing"

	"bailiff/internal/tree/treetest"
)

func TestManyMovesAreAskedAboutAtOnce(t *testing.T) {
	p := treetest.New(t, `git init -q; for name in a "b c" d; do echo x > "$name"; git add .; git commit -qm "$name"; done`)
	out, _ := p.Try("git rev-list --reverse HEAD")
	commits, gone := strings.Fields(out), strings.Repeat("1", 40)
	moves := []Move{{commits[0], commits[1]}, {gone, commits[1]}, {commits[2], commits[0]}, {commits[0], gone}, {commits[1], commits[2]}}
	want := [][]string{{"b c"}, nil, {"b c", "d"}, nil, {"d"}}
	diffs := moveDiffs{}
	diffs.learn(&Call{Repos: []Repo{{Root: p.Root, Moves: moves}}})
	for i, move := range moves {
		if got := diffs[moveIn{p.Root, move}]; !slices.Equal(got, want[i]) {
			t.Errorf("move %d brought %q, want %q", i, got, want[i])
		}
	}
	if answered := (moveDiffs{}).ask(p.Root, []Move{moves[0], moves[2], moves[4]}); answered != 3 {
		t.Errorf("one process answered %d moves of 3", answered)
	}
}
