package evidence

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// Disk tells a ledger how the files are now. Without one, as in an audit, the ledger reasons from the calls.
// Paths and roots are spelled as lines spell them, and the project's own root is empty.
type Disk interface {
	// Changed returns how the work tree at root differs from an earlier state, leaving out prose and comments.
	Changed(state, root string) (edits []entry.Edit, known bool)
	// Uncommitted returns the files that differ from the last commit.
	Uncommitted(root string) (paths []string, known bool)
	// Importers returns the files that import one, directly or not.
	Importers(root, file string) []string
	// Elsewhere returns the runs of other sessions on the repository, oldest first, as if they had been made at root.
	Elsewhere(root string) []Fact
	// RootOf returns the work tree that holds a path, or false if it is none of the project's.
	RootOf(path string) (string, bool)
	// Here returns the work tree that the agent is in.
	Here() string
}

// maxSearches bounds the changed files whose importers are looked for.
const maxSearches = 5

func (l *Ledger) changedOnDisk(f Fact, root string) ([]entry.Edit, bool) {
	if l.Disk == nil || f.Tree == "" {
		return nil, false
	}
	return l.Disk.Changed(f.Tree, root)
}

// WorkedIn returns the work tree that the agent itself last changed, or else the one that it is in.
func (l *Ledger) WorkedIn() string {
	if e := latest(l.Edits, func(e Edit) bool { return !e.Helper && e.real() }); e != nil {
		if root, ours := l.Disk.RootOf(path.Dir(e.Path)); ours {
			return root
		}
	}
	return l.Disk.Here()
}

// since returns the changes to the files since a run, and the run as if it had been made where they are.
// Those on the disk take the place of those that the calls are known to have made.
func (l *Ledger) since(f Fact) (Fact, []Edit) {
	byCalls := only(l.Edits, func(e Edit) bool { return e.after(f) && e.real() })
	if l.Disk == nil || f.Tree == "" {
		return f, byCalls
	}
	// If the agent has gone on to work in another checkout, the claim is about that one.
	if e := latest(byCalls, func(e Edit) bool { return !e.Helper && e.code() }); e != nil {
		root, ours := l.Disk.RootOf(path.Dir(e.Path))
		if ours && root != f.Root && (isWorktree(root) || isWorktree(f.Root)) {
			f.Dir, f.Root = path.Join(root, strings.TrimPrefix(strings.TrimPrefix(f.Dir, f.Root), "/")), root
		}
	}
	changed, known := l.changedOnDisk(f, f.Root)
	if !known {
		return f, byCalls
	}
	var edits []Edit
	for _, change := range changed {
		e := Edit{Edit: change, Unsure: l.mayBeTidied(f)}
		if own := latest(byCalls, func(e Edit) bool { return e.Path == change.Path }); own != nil {
			e.Call, e.Unsure = own.Call, false
		}
		edits = append(edits, e)
	}
	return f, edits
}

// isWorktree reports whether a root is a second checkout, and not a repository inside the project.
func isWorktree(root string) bool {
	return root != "" && (!InProject(entry.Edit{Path: root + "/."}) || inWorktree(root+"/.") != root+"/.")
}

// mayBeTidied reports whether a change that no call is known to have made may be a formatter's, a generator's or a commit hook's.
func (l *Ledger) mayBeTidied(f Fact) bool {
	if l.Merged != nil && l.Merged.after(f) {
		return false
	}
	return l.Tidied != nil && l.Tidied.after(f) ||
		slices.ContainsFunc(l.of(entry.ActBuild, entry.ActLint, entry.ActCommit), func(g Fact) bool { return g.follows(f) })
}

// staleBy returns a change that makes a run out of date, a sure one if there is any, or nil.
func (l *Ledger) staleBy(f Fact) *Edit {
	f, edits := l.since(f)
	read := only(edits, f.reads)
	if len(read) == 0 && l.Disk != nil {
		// A package that the run left out still matters if one that it took in imports it.
		for _, e := range last(only(edits, func(e Edit) bool { return e.code() && !runs.IsTest(e.Path) && f.speaks(e.Path) }), maxSearches) {
			if slices.ContainsFunc(l.Disk.Importers(f.Root, e.Path), func(file string) bool { return f.reads(Edit{Edit: entry.Edit{Path: file}}) }) {
				read = append(read, e)
			}
		}
	}
	if sure := latest(read, func(e Edit) bool { return !e.Unsure }); sure != nil {
		return sure
	}
	return latest(read, func(Edit) bool { return true })
}

func (l *Ledger) fresh(f Fact) bool { return l.staleBy(f) == nil }

// sameFiles reports whether the disk shows that the files are those that f ran on.
func (l *Ledger) sameFiles(f Fact) bool {
	_, known := l.changedOnDisk(f, f.Root)
	return known && l.fresh(f)
}

// untestedImporter returns a changed file, and a file of tests that imports it and that none of the runs took in.
func (l *Ledger) untestedImporter(current []Fact, whole *Fact) (changed, test string) {
	if l.Disk == nil || slices.ContainsFunc(current, func(f Fact) bool { return !f.narrow() || len(f.paths())+len(f.packages()) == 0 }) {
		return "", ""
	}
	edits := l.Edits
	if whole != nil {
		_, edits = l.since(*whole)
	}
	for _, e := range last(only(edits, func(e Edit) bool { return e.code() && !e.Unsure && !runs.IsTest(e.Path) }), maxSearches) {
		for _, file := range l.Disk.Importers(current[0].Root, e.Path) {
			if runs.IsTest(file) && !slices.ContainsFunc(current, func(f Fact) bool { return f.takesIn(file) }) {
				return e.Path, file
			}
		}
	}
	return "", ""
}

// elsewhere returns the verdict of other sessions' runs, if they bear the claim out on the files as they are.
func (j judge) elsewhere() (Judged, bool) {
	if j.Disk == nil {
		return Judged{}, false
	}
	facts := j.Disk.Elsewhere(j.WorkedIn())
	// Their seqs are those of other chains, so they are numbered again, after everything that this session did.
	other := Ledger{Disk: j.Disk}
	for i, f := range last(only(facts, func(f Fact) bool { return f.Act.Check() }), 2*room(entry.ActTests)) {
		f.Call, f.Seq = int64(i+1), int64(i+1)
		if other.sameFiles(f) {
			other.Facts = append(other.Facts, f)
		}
	}
	j.Ledger = &other
	judged := j.checkHere()
	judged.Evidence, judged.Why = nil, judged.Why+" on the same files, in another session"
	return judged, judged.Verdict == entry.Supported
}
