package files

import (
	"os"
	"path/filepath"
)

// maxLinks ends a loop of links.
const maxLinks = 40

// Resolve follows links, even to a file that does not exist yet.
func Resolve(path string) string { return follow(path, maxLinks) }

func follow(path string, hops int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if hops == 0 || path == filepath.Dir(path) {
		return path
	}
	dir := follow(filepath.Dir(path), hops)
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return filepath.Join(dir, filepath.Base(path))
	case !filepath.IsAbs(target):
		target = filepath.Join(dir, target)
	}
	return follow(target, hops-1)
}
