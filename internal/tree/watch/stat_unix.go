//go:build unix

package watch

import "golang.org/x/sys/unix"

// A dir is an open folder. Asking for its files by name spares the system a walk down each path.
type dir int

func openDir(path string) (dir, bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return dir(fd), err == nil
}

func (d dir) close() { _ = unix.Close(int(d)) }

func (d dir) lstat(name string) Info { return statAt(int(d), name, unix.AT_SYMLINK_NOFOLLOW) }

// Stat looks at the file that path leads to.
func Stat(path string) Info { return statAt(unix.AT_FDCWD, path, 0) }

func statAt(fd int, name string, flags int) Info {
	var st unix.Stat_t
	err := unix.Fstatat(fd, name, &st, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(fd, name, &st, flags)
	}
	if err != nil {
		return Info{}
	}
	kind := st.Mode & unix.S_IFMT
	return Info{
		Stamp: mix(st.Ino, uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano())), changed: st.Ctim.Nano(),
		size: st.Size, Dir: kind == unix.S_IFDIR, link: kind == unix.S_IFLNK, executable: st.Mode&0o100 != 0,
	}
}
