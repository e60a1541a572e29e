package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Folder is a folder whose files are asked for by name.
type Folder string

// OpenFolder opens the folder that path leads to.
func OpenFolder(path string) (Folder, bool) { return Folder(path), Stat(path).Dir }

// Open opens a folder by its path from this one, with slashes.
func (d Folder) Open(path string) (Folder, bool) { return OpenFolder(filepath.Join(string(d), path)) }

// Close closes the folder.
func (Folder) Close() {}

// Stat looks at the folder itself.
func (d Folder) Stat() Info { return Stat(string(d)) }

// Lstat looks at a file in the folder, and does not follow a link.
func (d Folder) Lstat(name string) Info { return Lstat(string(d) + `\` + name) }

// Stat looks at the file that path leads to.
func Stat(path string) Info { return infoOf(os.Stat(path)) }

// Lstat looks at the file at path, and does not follow a link.
func Lstat(path string) Info { return infoOf(os.Lstat(path)) }

func infoOf(found fs.FileInfo, err error) Info {
	if err != nil {
		return Info{}
	}
	modified := found.ModTime().UnixNano()
	info := Info{Dir: found.IsDir(), Size: found.Size(), modified: modified, changed: modified}
	info.Stamp = Mix(uint64(found.Mode()), uint64(found.Size()), uint64(modified))
	info.Mode = found.Mode() & (fs.ModePerm | fs.ModeDir | fs.ModeSymlink)
	if info.Mode.Type() != found.Mode().Type() {
		info.Mode |= fs.ModeIrregular
	}
	return info
}

// Space returns the bytes that are free on the disk that holds path, and the disk's size. Both are zero if unknown.
func Space(path string) (free, size int64) {
	name, err := windows.UTF16PtrFromString(path)
	var available, total uint64
	if err != nil || windows.GetDiskFreeSpaceEx(name, &available, &total, nil) != nil {
		return 0, 0
	}
	return int64(available), int64(total)
}
