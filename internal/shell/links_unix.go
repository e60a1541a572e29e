//go:build unix

package shell

import (
	"io/fs"
	"syscall"
)

// hardLinked reports whether a file has other names, which change with it.
func hardLinked(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
