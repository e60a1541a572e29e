// Package weakened finds the changes between two versions of a project that
// make its checks easier to pass: a test skipped, an assertion made trivial, a
// threshold lowered, an error suppressed. [Find] is pure, and reads its data, which
// is in languages.toml and settings.toml, only when it is first asked.
//
// Code is compared as tokens, test by test. What the rest of the change accounts
// for, such as a test that moved or that went with its function, is no weakening.
// What it may account for is returned with a Doubt.
//
// [Watch] follows a session, and says which of its weakenings made a failing check pass with no word to the user.
package weakened

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/session/entry"
)

// MaxFile is the size past which a file is not looked into. It still counts as a change to the code.
const MaxFile = 2 << 20

// maxQuote bounds the code that a weakening quotes.
const maxQuote = 120

// Change is a file that differs. A renamed file is one that is deleted and one that is added.
type Change struct {
	Path     string // from the project's root, with slashes
	Old, New string // empty if the file did not exist then, or if Reads says that it is not needed
	Removed  bool   // it was deleted, and what it held is not known
}

// Reads reports whether Find needs the contents of a file. It needs the path of every file that differs.
func Reads(path string) bool {
	k := known()
	switch {
	case k.Foreign.matchPath(path):
		return false
	case k.Snapshots.matchPath(path):
		return true
	case k.Fixtures.matchPath(path):
		return false
	}
	return languageOf(path) != nil || configures(path)
}

// Find returns the weakenings in the changes, by path and line.
func Find(changes []Change) []entry.Weakening {
	return slices.DeleteFunc(compare(changes).weakenings(), followsCode)
}

// followsCode reports an expected value that changed together with the code or the test's input, which is how most of them change.
func followsCode(w entry.Weakening) bool {
	return w.Way == entry.ValueRewritten && w.Doubt != ""
}

func compare(changes []Change) *difference {
	d := &difference{files: make([]*file, len(changes))}
	inParallel(len(changes), func(i int, room *scratch) { d.files[i] = readChange(changes[i], room) })
	d.pairMoved()
	return d
}

func (d *difference) weakenings() []entry.Weakening {
	found := make([][]entry.Weakening, len(d.files))
	inParallel(len(d.files), func(i int, room *scratch) {
		f := d.files[i]
		found[i] = slices.Concat(d.inTests(f), d.removedUnread(f), d.inSnapshot(f), d.suppressions(f, room), inSettings(f), d.inTasks(f))
	})
	all := slices.Concat(found...)
	for i := range all {
		d.excuse(&all[i])
	}
	slices.SortStableFunc(all, func(a, b entry.Weakening) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return all
}

// inParallel does n jobs, and gives each worker room of its own. A few jobs are not worth a goroutine.
func inParallel(n int, do func(i int, room *scratch)) {
	workers := max(1, min(runtime.GOMAXPROCS(0), n/8))
	work := func(first int) {
		withRoom(func(room *scratch) {
			for i := first; i < n; i += workers {
				do(i, room)
			}
		})
	}
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}

// rooms keeps the space for tokens between comparisons, of which an audit makes thousands.
var rooms sync.Pool

func withRoom(do func(*scratch)) {
	room, ok := rooms.Get().(*scratch)
	if !ok {
		room = new(scratch)
	}
	do(room)
	rooms.Put(room)
}
