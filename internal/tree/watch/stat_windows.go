package watch

import (
	"io/fs"
	"os"
)

// A dir is a folder's path.
type dir string

func openDir(path string) (dir, bool) { return dir(path), Stat(path).Dir }

func (dir) close() {}

func (d dir) lstat(name string) Info { return infoOf(os.Lstat(string(d) + `\` + name)) }

// Stat looks at the file that path leads to.
func Stat(path string) Info { return infoOf(os.Stat(path)) }

func infoOf(info fs.FileInfo, err error) Info {
	if err != nil {
		return Info{}
	}
	changed := info.ModTime().UnixNano()
	return Info{
		Stamp: mix(uint64(info.Mode()), uint64(info.Size()), uint64(changed)), changed: changed,
		size: info.Size(), Dir: info.IsDir(), link: info.Mode()&fs.ModeSymlink != 0,
	}
}
