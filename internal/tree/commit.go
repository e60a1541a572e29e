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
)

// A listed is one line of git's list of a commit or of the index.
type listed struct {
	name   string // from the folder being built
	mode   uint32
	object Hash
}

// Commit returns the state of a commit or a tree, named as git names them. It starts git.
func (s *Store) Commit(root, revision string) (State, error) {
	top, err := s.commitFolder(root, revision)
	return StateOf(File{top, root}), err
}

func (s *Store) commitFolder(root, revision string) (Entry, error) {
	repo, ok := git.Find(root)
	if !ok || strings.HasPrefix(revision, "-") {
		return Entry{}, fmt.Errorf("%s has no commit %s", root, revision)
	}
	out, err := Git(root, "", "ls-tree", "-r", "-z", revision)
	if err != nil {
		return Entry{}, err
	}
	var all []listed
	for line := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		modeText, _, _ := strings.Cut(head, " ")
		mode, _ := strconv.ParseUint(modeText, 8, 32)
		object, _ := hex.DecodeString(head[strings.LastIndexByte(head, ' ')+1:])
		if name != "" {
			all = append(all, listed{name, uint32(mode), Hash(object)})
		}
	}
	top := s.build(root, all)
	top.gitDir = repo.Common
	return top, nil
}

// Staged returns the state of git's index: what a plain `git commit` would carry.
func (s *Store) Staged(root string) (State, error) {
	repo, ok := git.Find(root)
	if !ok {
		return State{}, fmt.Errorf("%s is not in a git repository", root)
	}
	index, err := repo.Index()
	if err != nil {
		return State{}, err
	}
	prefix := ""
	if name, _ := repo.Rel(root); root != repo.Root {
		prefix = name + "/"
	}
	var all []listed
	for _, e := range index.Under(prefix) {
		all = append(all, listed{strings.TrimSuffix(e.Path[len(prefix):], "/"), e.Mode(), Hash(e.Object())})
	}
	top := s.build(root, all)
	top.gitDir = repo.Common
	return StateOf(File{top, root}), nil
}

// build makes, in memory, the folder at path that holds the files listed in git's order.
// Such a folder has no permissions, which is how a commit's state is told from a look's.
func (s *Store) build(path string, all []listed) Entry {
	var entries []Entry
	for len(all) > 0 {
		name, _, isDeeper := strings.Cut(all[0].name, "/")
		var e Entry
		count := 1
		if isDeeper {
			for count = 0; count < len(all) && strings.HasPrefix(all[count].name, name+"/"); count++ {
				all[count].name = all[count].name[len(name)+1:]
			}
			e = s.build(join(path, name), all[:count])
		} else {
			e = s.entryOf(join(path, name), all[0])
		}
		e.Name, all = name, all[count:]
		if e.Exists() {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, byName)
	return s.holding(Entry{Mode: fs.ModeDir}, entries)
}

func (s *Store) entryOf(path string, l listed) Entry {
	e := Entry{Object: l.object, InGit: true, gitMode: l.mode, Mode: 0o644}
	switch l.mode {
	case git.ModeExecutable:
		e.Mode = 0o755
	case git.ModeLink:
		e.Mode = fs.ModeSymlink | 0o777
	case git.ModeFolder: // a sparse index names a whole folder that is not checked out
		return Entry{}
	case git.ModeSubmodule:
		if !files.Stat(join(path, ".git")).Exists() {
			return Entry{}
		}
		e, _ = s.commitFolder(path, l.object.String()) // a commit that was never fetched has no files to show
	}
	return e
}

// holding returns folder with other entries, which exist only in memory.
func (s *Store) holding(folder Entry, entries []Entry) Entry {
	hashSize := sha1.Size
	if i := slices.IndexFunc(entries, Entry.counts); i >= 0 {
		hashSize = len(entries[i].Object)
	}
	fill(&folder, entries, hashSize)
	s.remember(folder.Content, entries)
	return folder
}

// With returns base with each of the files put in its place, or taken out if it does not exist. Of two at one path the later counts.
// Only this Store knows the result.
func (s *Store) With(base State, put []File) (State, error) {
	top, err := s.with(base.Top, put)
	top.gitDir = base.Top.gitDir
	return StateOf(top), err
}

func (s *Store) with(at File, put []File) (File, error) {
	below := map[string][]File{}
	for _, f := range put {
		rest, inside := files.Below(at.Path, f.Path)
		if name, _, _ := strings.Cut(rest, string(filepath.Separator)); name != "" {
			below[name] = append(below[name], f)
		} else if inside {
			at.Entry = f.Entry
			clear(below)
		}
	}
	if len(below) == 0 || at.IsDir() && at.Unsaved != 0 {
		return at, nil
	}
	old, err := s.list(at.Entry)
	if err != nil {
		return at, err
	}
	entries := slices.DeleteFunc(slices.Clone(old), func(e Entry) bool { return below[e.Name] != nil })
	for name, put := range below {
		child, err := s.with(File{find(old, name), join(at.Path, name)}, put)
		if err != nil {
			return at, err
		}
		if child.Exists() {
			child.Name = name
			entries = append(entries, child.Entry)
		}
	}
	if !at.IsDir() && len(entries) == 0 {
		return at, nil
	} else if !at.IsDir() {
		at.Entry = Entry{Mode: fs.ModeDir | 0o755}
	}
	slices.SortFunc(entries, byName)
	at.Entry = s.holding(at.Entry, entries)
	return at, nil
}

// GitFile returns a file that a repository has as an object, with one of git's modes. A mode of zero gives one that does not exist.
func GitFile(repo git.Repo, name string, mode uint32, object Hash) File {
	f := File{Path: join(repo.Root, name)}
	if mode != 0 {
		f.Entry = (&Store{}).entryOf(f.Path, listed{mode: mode, object: object})
		f.gitDir = repo.Common
	}
	return f
}

// GitMode returns the mode that git gives to the entry, or zero if it does not exist.
func (e Entry) GitMode() uint32 { return e.gitMode }
