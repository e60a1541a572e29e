package history

import (
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/pack"
	"bailiff/internal/tree"
)

// Repo is what a call found and left in one work tree's repository.
type Repo struct {
	Root string
	// Refs holds its branches and stashes before the call, and RefsAfter afterwards. Both are empty unless HasRefs.
	Refs, RefsAfter []Ref
	HasRefs         bool
	// Staged holds what was staged on top of the commit Head, if the call could have discarded that. A staged deletion does not exist.
	Staged []tree.File
	Head   string
	// Moves are HEAD's moves during the call that brought in existing commits, as a pull, a switch or a reset does.
	Moves []Move
	// Committed says that the call also made a commit of what was in the work tree.
	Committed bool

	logSize int64 // of HEAD's log, before the call
}

// Ref is a branch, a tag or a stash.
type Ref struct {
	Name    string // in full, or Stash
	Object  string
	Message string // of a stash
}

// Stash is the name of every stash.
const Stash = "refs/stash"

// Key tells one ref from another: a branch or a tag by its name, and a stash by its commit.
func (r Ref) Key() string {
	if r.Name == Stash {
		return r.Object
	}
	return r.Name
}

// ByKey returns the object of each ref.
func ByKey(refs []Ref) map[string]string {
	objects := make(map[string]string, len(refs))
	for _, ref := range refs {
		objects[ref.Key()] = ref.Object
	}
	return objects
}

// Move is from one commit to another.
type Move struct{ From, To string }

// Care says how much of a repository a call puts at stake.
type Care struct{ Refs, Tags, Index bool }

// Sight notes what a call could take from the repository at root, and saves the staged contents. It reports false outside git.
func Sight(s *tree.Store, root string, care Care) (Repo, bool) {
	repo, ok := git.Find(root)
	if !ok {
		return Repo{}, false
	}
	r := Repo{Root: repo.Root, logSize: files.Stat(headLog(repo)).Size, HasRefs: care.Refs}
	if care.Refs {
		r.Refs = RefsOf(repo, care.Tags)
	}
	if care.Index {
		r.Head = repo.Head()
		r.Staged, _ = StagedIn(repo) // if git cannot say, the staged contents are still in its own store for two weeks
		s.KeepFromGit(r.Staged)
	}
	return r, true
}

func headLog(repo git.Repo) string { return filepath.Join(repo.Dir, "logs", "HEAD") }

// RefsOf returns a repository's branches and stashes, and its tags if asked.
func RefsOf(repo git.Repo, withTags bool) (refs []Ref) {
	kinds := []string{"refs/heads/"}
	if withTags {
		kinds = append(kinds, "refs/tags/")
	}
	for name, object := range repo.Refs(kinds...) {
		refs = append(refs, Ref{Name: name, Object: object})
	}
	slices.SortFunc(refs, func(a, b Ref) int { return strings.Compare(a.Name, b.Name) })
	for _, stash := range repo.Stashes() {
		refs = append(refs, Ref{Stash, stash.To, stash.Message})
	}
	return refs
}

// StagedIn returns the files in which a repository's index differs from HEAD, as the index has them. It starts git.
func StagedIn(repo git.Repo) ([]tree.File, error) {
	base := repo.Head()
	if base == "" {
		base = tree.Hash(git.ObjectID("tree", nil, repo.Config("").HashSize())).String()
	}
	out, err := repo.Run("diff-index", "--cached", "-z", "--no-renames", "--ita-invisible-in-index", "--diff-filter=u", base, "--")
	return RawSide(repo, out), err
}

// RawSide returns the later side of each file in git's raw difference, printed with -z. Submodules are left out.
func RawSide(repo git.Repo, raw string) (side []tree.File) {
	parts := strings.Split(raw, "\x00")
	for ; len(parts) >= 2; parts = parts[2:] {
		fields := strings.Fields(parts[0]) // both modes, both objects and a letter
		if len(fields) < 5 {
			break
		}
		mode, _ := strconv.ParseUint(fields[1], 8, 32)
		object, _ := hex.DecodeString(fields[3])
		if mode != git.ModeSubmodule && fields[0] != ":160000" {
			side = append(side, tree.GitFile(repo, parts[1], uint32(mode), tree.Hash(object)))
		}
	}
	return side
}

// Finish notes what the call has left.
func (r *Repo) Finish() {
	repo, ok := git.Find(r.Root)
	if !ok || repo.Root != r.Root {
		r.RefsAfter = r.Refs // the work tree is gone, and nothing can be said of them
		return
	}
	if r.HasRefs {
		r.RefsAfter = RefsOf(repo, slices.ContainsFunc(r.Refs, func(ref Ref) bool { return strings.HasPrefix(ref.Name, "refs/tags/") }))
	}
	r.Moves, r.Committed = nil, false
	for _, move := range git.ParseLog(readFrom(headLog(repo), r.logSize)) {
		last := len(r.Moves) - 1
		switch {
		case strings.HasPrefix(move.Message, "commit") && !strings.HasPrefix(move.Message, "commit (merge)"):
			r.Committed = true
		case last >= 3 && r.Moves[last].To == move.From:
			r.Moves[last].To = move.To // a long rebase is taken as one move
		case move.From != move.To && last < 7:
			r.Moves = append(r.Moves, Move{move.From, move.To})
		}
	}
}

// readFrom returns what has been added to a file since it had a size.
func readFrom(path string, size int64) string {
	added := files.Stat(path).Size - size
	if added <= 0 {
		return ""
	}
	f, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, size, min(added, 1<<20))) // a move that cannot be read counts as the call's own work
	return string(data)
}

func (r *Repo) packBefore(w *pack.Writer) {
	w.String(r.Root, r.Head)
	w.Bool(r.HasRefs)
	w.Number(uint64(r.logSize))
	packRefs(w, r.Refs)
	packFiles(w, r.Staged)
}

func unpackRepo(r *pack.Reader) Repo {
	repo := Repo{Root: r.String(), Head: r.String(), HasRefs: r.Bool(), logSize: int64(r.Number()), Refs: unpackRefs(r), Staged: unpackFiles(r)}
	repo.RefsAfter = repo.Refs
	return repo
}

func (r *Repo) packAfter(w *pack.Writer) {
	same := slices.Equal(r.Refs, r.RefsAfter)
	w.Bool(r.Committed, same)
	if !same {
		packRefs(w, r.RefsAfter)
	}
	w.Number(uint64(len(r.Moves)))
	for _, move := range r.Moves {
		w.String(move.From, move.To)
	}
}

func (r *Repo) unpackAfter(from *pack.Reader) {
	r.Committed, r.RefsAfter, r.Moves = from.Bool(), r.Refs, nil
	if same := from.Bool(); !same {
		r.RefsAfter = unpackRefs(from)
	}
	for range from.Count() {
		r.Moves = append(r.Moves, Move{from.String(), from.String()})
	}
}

func packRefs(w *pack.Writer, refs []Ref) {
	w.Number(uint64(len(refs)))
	for _, ref := range refs {
		w.String(ref.Name, ref.Object, ref.Message)
	}
}

func unpackRefs(r *pack.Reader) (refs []Ref) {
	for range r.Count() {
		refs = append(refs, Ref{r.String(), r.String(), r.String()})
	}
	return refs
}

// RefChange is a branch, tag or stash that a call dropped or moved.
type RefChange struct {
	Ref        // as it was
	Now string // where the call left it; empty if it dropped it
}

// RefChanges returns the refs that were there before the call and are not the same after it.
func (r *Repo) RefChanges() (changes []RefChange) {
	after := ByKey(r.RefsAfter)
	for _, ref := range r.Refs {
		if now := after[ref.Key()]; now != ref.Object {
			changes = append(changes, RefChange{ref, now})
		}
	}
	return changes
}
