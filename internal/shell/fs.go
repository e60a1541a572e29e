package shell

import (
	"io/fs"
	"os"

	"bailiff/internal/sys/files"
)

// FS is the disk that a command line is read against. All paths are absolute.
type FS interface {
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadFile must refuse, without waiting, all but a regular file of at most limit bytes.
	ReadFile(path string, limit int64) ([]byte, error)
}

// NoDisk is the FS for a command that ran at another time or place. Scripts
// and tasks are then opaque, globs stay as written, and no repository is read.
type NoDisk struct{}

// Lstat finds nothing.
func (NoDisk) Lstat(string) (fs.FileInfo, error) { return nil, fs.ErrNotExist }

// Readlink finds nothing.
func (NoDisk) Readlink(string) (string, error) { return "", fs.ErrNotExist }

// ReadDir finds nothing.
func (NoDisk) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }

// ReadFile finds nothing.
func (NoDisk) ReadFile(string, int64) ([]byte, error) { return nil, fs.ErrNotExist }

type realDisk struct{}

func (realDisk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (realDisk) Readlink(path string) (string, error)       { return os.Readlink(path) }
func (realDisk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (realDisk) ReadFile(path string, limit int64) ([]byte, error) {
	return files.Read(path, limit)
}
