//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Rename is os.Rename.
func Rename(from, to string) error { return os.Rename(from, to) }

// WriteProgram is Write for a program, which may be running.
func WriteProgram(path string, data []byte) error { return Write(path, data, 0o755) }

func removeStubborn(path string) error {
	_ = filepath.WalkDir(path, func(dir string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(dir, 0o700) // the removal reports what stays
		}
		return nil
	})
	return os.RemoveAll(path)
}
