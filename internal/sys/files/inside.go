package files

import (
	"os"
	"runtime"
	"strings"
)

// Inside reports whether path is the folder dir or lies in it. Both are clean. It does not look at the disk.
func Inside(dir, path string) bool {
	_, inside := Below(dir, path)
	return inside
}

// Below returns the part of path under the folder dir, which is empty for dir itself.
// Both are clean, and are spelled with the same separator: slashes, or the system's own. On Windows their case makes no difference.
func Below(dir, path string) (rest string, inside bool) {
	if dir != "" && os.IsPathSeparator(dir[len(dir)-1]) {
		dir = dir[:len(dir)-1] // the top of a disk
	}
	rest, inside = strings.CutPrefix(path, dir)
	if runtime.GOOS == "windows" && !inside && len(path) >= len(dir) && strings.EqualFold(path[:len(dir)], dir) {
		rest, inside = path[len(dir):], true
	}
	switch {
	case inside && rest == "":
		return "", true
	case inside && os.IsPathSeparator(rest[0]):
		return rest[1:], true
	}
	return "", false
}
