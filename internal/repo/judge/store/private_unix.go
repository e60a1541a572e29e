//go:build unix

package store

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func private(path string, info fs.FileInfo) (problems []error) {
	if mode := info.Mode().Perm(); mode&0o077 != 0 {
		problems = append(problems, fmt.Errorf("%s has mode %o, and must be private: chmod go= it", path, mode))
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if ok && int(stat.Uid) != os.Getuid() {
		problems = append(problems, fmt.Errorf("%s belongs to user %d, and must be yours", path, stat.Uid))
	}
	if ok && !info.IsDir() && stat.Nlink > 1 {
		problems = append(problems, fmt.Errorf("%s has a hard link elsewhere: replace it with a copy", path))
	}
	return problems
}
