package undo

import (
	"path/filepath"
	"strings"

	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
	"bailiff/internal/tree"
)

const (
	databaseEndings words.Set = ".sqlite .sqlite3 .db .duckdb .mdb .rdb"
	litterEndings   words.Set = ".log .tmp .pid .lock .out .pyc .o .a .so .class .exe .test .prof " +
		".tsbuildinfo .cache .coverage .eslintcache .DS_Store .swp"
)

// sqliteSuffixes end the names of the files that SQLite keeps beside a database, which are only sound together with it.
var sqliteSuffixes = [...]string{"-wal", "-shm", "-journal"}

// Companions returns the paths at which SQLite would keep the rest of a database, if path is named like one.
func Companions(path string) (paths []string) {
	if databaseEndings.Has(filepath.Ext(path)) {
		for _, suffix := range sqliteSuffixes {
			paths = append(paths, path+suffix)
		}
	}
	return paths
}

// databaseOf returns the path of the database that a file belongs to, which is its own path if it is no companion.
func databaseOf(path string) string {
	for _, suffix := range sqliteSuffixes {
		if database, ok := strings.CutSuffix(path, suffix); ok && databaseEndings.Has(filepath.Ext(database)) {
			return database
		}
	}
	return path
}

// IsPrecious reports whether a file is of a sort that people keep out of git and cannot make again: settings with secrets, keys and databases.
func IsPrecious(path string) bool {
	return databaseEndings.Has(filepath.Ext(path)) || secret.FileKind(path) != secret.OtherFile
}

// IsLitter reports whether a change is of the kind that every build and test run makes, which nobody means by "the latest change".
func IsLitter(c tree.Change) bool {
	if c.Before.Unsaved == tree.Rebuildable || c.After.Unsaved == tree.Rebuildable || IsWorktreeEntry(c.Path) {
		return true
	}
	return (c.Before.Ignored || c.After.Ignored) && HasLitterName(c.Path)
}

// IsWorktreeEntry reports whether a path is part of git's own list of a repository's worktrees.
func IsWorktreeEntry(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/.git/worktrees/")
}

// HasLitterName reports whether a file is named like a log, a cache or a compiler's output.
func HasLitterName(path string) bool { return litterEndings.Has(filepath.Ext(path)) }
