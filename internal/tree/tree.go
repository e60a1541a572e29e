// Package tree gives the state of a work tree, keeps the contents that git could not give back,
// and tells how two states differ. It only ever reads the work tree and its repository.
//
// Start with [Store.Look]. A state is a Merkle tree, like git's: each folder is a list of entries, stored
// under its hash, so that states share whatever did not change. A look costs one stat a file. It reads
// a file only if that changed, and never if git's index vouches for it.
package tree

import (
	"encoding/hex"
	"io/fs"
	"path/filepath"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// Hash is the id that git would give to an object, as raw bytes.
type Hash string

// String returns the hash in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString([]byte(h)) }

// State is the files of a work tree at one moment, or those of a commit.
type State struct {
	// ID stands for the contents of the files that git does not ignore, and is equal whenever they are.
	// Without submodules it is the id of the tree that `git add -A` would make.
	ID  string
	Top File // the folder that holds them all
	// Gaps lists what a look left out. Only [Store.Look] fills it.
	Gaps []Gap
}

// Entry is a file, a link or a folder, as a state has it. The zero Entry is one that is not there.
type Entry struct {
	Name string
	Mode fs.FileMode // its permissions, with ModeDir or ModeSymlink
	Size int64       // for a folder, the bytes that are saved under it
	// Content is the hash of its bytes, of a link's target, or of a folder's list. It is empty if they were not read.
	Content Hash
	// Object is what git would call it in a commit, which differs where git converts line ends or runs a filter.
	Object  Hash
	InGit   bool   // git has the content, so no copy is kept
	Ignored bool   // it is no part of a state's ID
	Unsaved Reason // why its content cannot be brought back, if it cannot

	gitMode uint32 // never zero for what exists
	stamp   uint64 // of a file that was not read at first sight, which is all there is to compare it by
	gitDir  string // where a repository that starts at this folder keeps its objects
}

// Exists reports whether there is such a file, link or folder.
func (e Entry) Exists() bool { return e.gitMode != 0 }

// IsDir reports whether it is a folder.
func (e Entry) IsDir() bool { return e.Mode.IsDir() }

// IsLink reports whether it is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode&fs.ModeSymlink != 0 }

// SameContent reports whether two entries hold the same bytes, or neither exists. Any two folders do.
func (e Entry) SameContent(other Entry) bool {
	switch {
	case e.Exists() != other.Exists() || e.Mode.Type() != other.Mode.Type():
		return false
	case !e.Exists() || e.IsDir():
		return true
	case e.Content != "" && other.Content != "":
		return e.Content == other.Content && (e.Size == other.Size || e.IsLink()) // see [File.wasConverted]
	}
	return e.Object == other.Object || e.stamp != 0 && e.stamp == other.stamp
}

// Same is SameContent with the same permissions.
func (e Entry) Same(other Entry) bool { return e.SameContent(other) && e.Mode == other.Mode }

// File is an entry and where it is.
type File struct {
	Entry
	Path string // absolute
}

// IsOnDisk reports whether a file that [Store.Peek] or [Store.Save] returned has not been touched since.
func (f File) IsOnDisk() bool { return f.stamp != 0 && files.Lstat(f.Path).Stamp == f.stamp }

// child places an entry of the folder f. Each file learns which repository it is in.
func (f File) child(e Entry) File {
	if e.gitDir == "" {
		e.gitDir = f.gitDir
	}
	return File{e, join(f.Path, e.Name)}
}

// Gap is a file or a folder whose content is not saved.
type Gap struct {
	Path string // absolute
	Why  Reason
}

// Reason says why something is not saved. The numbers are stored.
type Reason uint8

// The reasons. The zero Reason is none.
const (
	Rebuildable Reason = iota + 1 // dependencies, build output or a cache
	OutOfScope                    // no rule is about it
	Repository                    // a .git folder
	OtherTree                     // another work tree of the same repository, which has states of its own
	TooMany
	TooLarge
	Unreadable
	NoRoom
	NoTime
	SavingOff
)

// Expected reports whether leaving this out is no news to anyone.
func (r Reason) Expected() bool { return r <= OtherTree || r == SavingOff }

func (r Reason) String() string {
	return [...]string{
		"saved", "can be rebuilt", "not watched", "git's own folder", "a work tree of its own", "too many files", "too large",
		"could not be read", "no room on the disk", "not reached in time", "saving is off",
	}[min(r, SavingOff)]
}

// RootOf returns the top of the tree that a call in the folder dir works on: the
// project if dir is in it and in no repository of its own, and otherwise dir's work tree.
func RootOf(dir, project string) string {
	if dir == "" || dir == project {
		return project
	}
	repo, found := git.Find(dir)
	inProject := files.Inside(project, dir)
	switch {
	case found && (!inProject || files.Inside(project, repo.Root)):
		return repo.Root
	case inProject:
		return project
	}
	return dir
}

// join is filepath.Join for parts that are clean already.
func join(dir, name string) string {
	switch {
	case name == "":
		return dir
	case dir[len(dir)-1] == filepath.Separator:
		return dir + filepath.FromSlash(name)
	}
	return dir + string(filepath.Separator) + filepath.FromSlash(name)
}

// slashJoin joins the parts of a name within a tree, either of which may be empty.
func slashJoin(dir, name string) string {
	if dir == "" || name == "" {
		return dir + name
	}
	return dir + "/" + name
}
