package tree

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/pack"
)

// listFormat starts a stored list of a folder's entries.
const listFormat = "list 1"

// Pack appends the entry as it is stored.
func (e Entry) Pack(w *pack.Writer) {
	object := e.Object
	if object == e.Content {
		object = "="
	}
	w.String(e.Name, string(e.Content), string(object), e.gitDir)
	for _, n := range [...]uint64{uint64(e.Mode), uint64(e.Size), uint64(e.Unsaved), uint64(e.gitMode), e.stamp} {
		w.Number(n)
	}
	w.Bool(e.InGit, e.Ignored)
}

// Unpack reads what Pack wrote.
func Unpack(r *pack.Reader) Entry {
	e := Entry{
		Name: r.String(), Content: Hash(r.String()), Object: Hash(r.String()), gitDir: r.String(),
		Mode: fs.FileMode(r.Number()), Size: int64(r.Number()), Unsaved: Reason(r.Number()), gitMode: uint32(r.Number()), stamp: r.Number(),
		InGit: r.Bool(), Ignored: r.Bool(),
	}
	if e.Object == "=" {
		e.Object = e.Content
	}
	return e
}

func (e Entry) packed() string {
	w := make(pack.Writer, 0, 96)
	e.Pack(&w)
	return string(w)
}

func unpacked(text string) Entry { return Unpack(pack.NewReader([]byte(text))) }

func byName(a, b Entry) int { return strings.Compare(a.Name, b.Name) }

// find returns the entry with a name from a sorted list, or the zero Entry.
func find(entries []Entry, name string) Entry {
	i, found := slices.BinarySearchFunc(entries, Entry{Name: name}, byName)
	if !found {
		return Entry{}
	}
	return entries[i]
}

// fill makes folder the holder of entries, which are sorted by name. It returns their list as it would be stored.
func fill(folder *Entry, entries []Entry, hashSize int) []byte {
	w := make(pack.Writer, 0, 16+64*len(entries))
	w.String(listFormat)
	w.Number(uint64(len(entries)))
	folder.Size = 0
	for _, e := range entries {
		e.Pack(&w)
		if !e.InGit && e.Unsaved == 0 {
			folder.Size += e.Size
		}
	}
	folder.Content, folder.Object, folder.gitMode = hashOf(w), gitTree(entries, hashSize), git.ModeFolder
	return w
}

// gitTree returns the id of git's tree for a folder's entries, or "" if git would leave the folder out.
func gitTree(entries []Entry, hashSize int) Hash {
	kept := make([]*Entry, 0, len(entries))
	for i := range entries {
		if entries[i].counts() {
			kept = append(kept, &entries[i])
		}
	}
	if len(kept) == 0 {
		return ""
	}
	// Git sorts a folder as if its name ended in a slash.
	sortName := func(e *Entry) string {
		if e.IsDir() {
			return e.Name + "/"
		}
		return e.Name
	}
	slices.SortFunc(kept, func(a, b *Entry) int { return strings.Compare(sortName(a), sortName(b)) })
	body := make([]byte, 0, 48*len(kept))
	for _, e := range kept {
		body = strconv.AppendUint(body, uint64(e.gitMode), 8)
		body = append(append(body, ' '), e.Name...)
		body = append(append(body, 0), e.Object...)
	}
	return Hash(git.ObjectID("tree", body, hashSize))
}

// counts reports whether the entry is part of a state's ID.
func (e Entry) counts() bool { return !e.Ignored && e.Object != "" }

// list returns a folder's entries, sorted by name. Anything else has none.
func (s *Store) list(folder Entry) ([]Entry, error) {
	if !folder.IsDir() || folder.Content == "" {
		return nil, nil
	}
	if entries, ok := s.lists[folder.Content]; ok {
		return entries, nil
	}
	data, err := s.get(folder.Content)
	if err != nil {
		return nil, err
	}
	r := pack.NewReader(data)
	if r.String() != listFormat {
		return nil, ErrDamaged
	}
	entries := make([]Entry, r.Count())
	for i := range entries {
		entries[i] = Unpack(r)
	}
	s.remember(folder.Content, entries)
	return entries, nil
}

func (s *Store) remember(h Hash, entries []Entry) {
	if s.lists == nil {
		s.lists = map[Hash][]Entry{}
	}
	s.lists[h] = entries
}

// Find returns the file at an absolute path, which may not exist, as the folder or file top has it.
// It reports false if top says nothing about the path: that lies elsewhere, or in a folder that was left out.
func (s *Store) Find(top File, path string) (File, bool) {
	rest, inside := files.Below(top.Path, path)
	if !inside {
		return File{Path: path}, false
	}
	for rest != "" && top.Exists() {
		entries, err := s.list(top.Entry)
		if err != nil || top.IsDir() && top.Unsaved != 0 {
			return File{Path: path}, false
		}
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		top = top.child(find(entries, name))
	}
	if !top.Exists() {
		return File{Path: path}, true
	}
	return top, true
}

// StateOf returns the state whose top folder is top.
func StateOf(top File) State {
	id := top.Object
	if id == "" {
		id = Hash(git.ObjectID("tree", nil, sha1.Size))
	}
	return State{ID: id.String(), Top: top}
}

// name lets [Store.State] find a state again.
func (s *Store) name(state State) error {
	data := []byte(state.Top.packed())
	return s.Home.Into(s.Path(statesDir, state.ID), func(path string) error { return files.SaveCache(path, data) })
}

// State returns the state with an ID, as if it were that of the work tree at root. A look at any work tree
// may have given the ID, or git may have such a tree. Its ignored files are those of some state with that ID.
func (s *Store) State(root, id string) (State, error) {
	if _, err := hex.DecodeString(id); err != nil || id == "" {
		return State{}, fmt.Errorf("%q is not the id of a state", id)
	}
	if data, ok := files.LoadCache(s.Path(statesDir, id)); ok {
		top := File{unpacked(string(data)), root}
		if _, err := s.list(top.Entry); err == nil {
			return StateOf(top), nil
		}
	}
	state, err := s.Commit(root, id)
	if err != nil {
		return State{}, fmt.Errorf("the state %.12s: %w", id, ErrGone)
	}
	return state, nil
}
