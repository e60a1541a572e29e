//go:build unix

package files

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Folder is an open folder. Asking for its files by name spares the system a walk down each path.
type Folder int

// OpenFolder opens the folder that path leads to.
func OpenFolder(path string) (Folder, bool) {
	fd, err := open(path, unix.O_RDONLY|unix.O_DIRECTORY)
	return Folder(fd), err == nil
}

// Open opens a folder by its path from this one, with slashes.
func (d Folder) Open(path string) (Folder, bool) {
	fd, err := unix.Openat(int(d), path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return Folder(fd), err == nil
}

// Close closes the folder.
func (d Folder) Close() { _ = unix.Close(int(d)) }

// Stat looks at the folder itself.
func (d Folder) Stat() Info {
	var st unix.Stat_t
	if unix.Fstat(int(d), &st) != nil {
		return Info{}
	}
	return infoOf(&st)
}

// Lstat looks at a file in the folder, and does not follow a link.
func (d Folder) Lstat(name string) Info { return statAt(int(d), name, unix.AT_SYMLINK_NOFOLLOW) }

// Stat looks at the file that path leads to.
func Stat(path string) Info { return statAt(unix.AT_FDCWD, path, 0) }

// Lstat looks at the file at path, and does not follow a link.
func Lstat(path string) Info { return statAt(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW) }

func statAt(fd int, name string, flags int) Info {
	var st unix.Stat_t
	err := unix.Fstatat(fd, name, &st, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(fd, name, &st, flags)
	}
	if err != nil {
		return Info{}
	}
	return infoOf(&st)
}

func stampOf(st *unix.Stat_t) uint64 {
	return Mix(st.Ino, uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano()))
}

func infoOf(st *unix.Stat_t) Info {
	info := Info{Mode: fs.FileMode(st.Mode & 0o777), Size: st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano()}
	info.Stamp = stampOf(st)
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		info.Mode |= fs.ModeDir
		info.Dir = true
	case unix.S_IFLNK:
		info.Mode |= fs.ModeSymlink
	default:
		info.Mode |= fs.ModeIrregular
	}
	return info
}

// Space returns the bytes that are free on the disk that holds path, and the disk's size. Both are zero if unknown.
func Space(path string) (free, size int64) {
	var st unix.Statfs_t
	if unix.Statfs(path, &st) != nil {
		return 0, 0
	}
	block := uint64(st.Bsize)
	return int64(st.Bavail * block), int64(st.Blocks * block)
}
