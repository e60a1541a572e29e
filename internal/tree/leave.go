package tree

import (
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// How many files a scan takes on. A folder with more is left out whole.
const (
	maxTracked = 250_000 // in a repository
	maxLoose   = 20_000  // that git does not have, in a tree
	maxFolder  = 10_000  // in a folder that holds nothing of git's
	maxIgnored = 2_000   // in an ignored folder, in a look
	alwaysFits = 100     // a folder this small is taken on until the tree has twice its share
)

// leavesOut says why a folder is not to be entered, if it is not.
// isKnown says that the latest look entered it, and isTracked that git has files in it.
func (sc *scan) leavesOut(at *place, path string, isKnown, isTracked bool) Reason {
	name, isTop := filepath.Base(path), at.path == ""
	if name == ".git" {
		if sc.purpose == looking && !sc.watching {
			return Repository
		}
		at.inGitDir, at.repo = true, nil
	}
	switch {
	case path == string(sc.Home):
		return Rebuildable // our own
	case sc.watching && !isTop && !sc.scope.Enters(path):
		return OutOfScope
	case isTracked || isTop && sc.purpose == looking && !sc.watching:
		return 0
	case isTop && sc.purpose != looking && Regenerable(path), !isTop && !at.inGitDir && !sc.watching && isRegenerable(path, at.ignored):
		return Rebuildable
	case sc.purpose == naming && sc.isPast(readingTime):
		return NoTime
	case at.counted || isKnown:
		return 0
	}
	allowance := min(maxFolder, maxLoose-sc.loose)
	if sc.watching {
		allowance = maxLoose - sc.loose
	} else if sc.purpose == looking && at.ignored {
		allowance = min(allowance, maxIgnored)
	}
	if sc.loose < 2*maxLoose {
		allowance = max(allowance, alwaysFits)
	}
	if left := sc.spend(path, allowance); left < 0 {
		sc.copies += allowance
		return TooMany
	}
	at.counted = true
	return 0
}

// spend takes the number of files under a folder from an allowance, and stops once that is below zero.
// A repository whose objects are not at stake is not counted, since git has most of its files.
func (sc *scan) spend(path string, allowance int) int {
	if files.Lstat(join(path, ".git")).Exists() {
		if found, _ := git.Find(path); sc.purpose == looking || !files.Inside(sc.root, found.Common) {
			return allowance
		}
	}
	listing, why := list(path, max(allowance, 0))
	if why == TooMany {
		return -1
	}
	allowance -= len(listing)
	for _, d := range listing {
		if allowance < 0 || !d.IsDir() {
			continue
		}
		below := join(path, d.Name())
		if sc.watching && sc.scope.Enters(below) || !sc.watching && !isAlwaysRegenerable(d.Name()) {
			allowance = sc.spend(below, allowance)
		}
	}
	return allowance
}

// Regenerable reports whether the folder at an absolute path is, or lies in, one that a tool can make again:
// dependencies, build output or a cache. A folder in which git tracks a file is none of these.
func Regenerable(dir string) bool {
	repo, inGit := git.Find(filepath.Dir(dir))
	ignore := repo.Ignore()
	for at := dir; at != repo.Root && at != filepath.Dir(at); at = filepath.Dir(at) {
		name, _ := repo.Rel(at)
		// Far from any project, only the folder's own name or marks are trusted.
		if !inGit && at != dir && filepath.Base(at) != "node_modules" || !isRegenerable(at, inGit && ignore.Match(name+"/")) {
			continue
		}
		if !inGit {
			return true
		}
		index, _ := repo.Index() // without one, nothing is tracked
		return len(index.Under(name+"/")) == 0
	}
	return false
}

// isRegenerable takes a folder in which git tracks nothing.
func isRegenerable(path string, ignored bool) bool {
	name := filepath.Base(path)
	if isAlwaysRegenerable(name) || ignored && isUsuallyRegenerable(name) {
		return true
	}
	// Tools mark their caches, and Python its virtual environments.
	return files.Lstat(join(path, "CACHEDIR.TAG")).Exists() || files.Lstat(join(path, "pyvenv.cfg")).Exists()
}

func isAlwaysRegenerable(name string) bool {
	switch name {
	case "node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".nyc_output",
		"__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", "site-packages",
		".gradle", ".dart_tool", ".stack-work", "dist-newstyle", ".zig-cache", "DerivedData":
		return true
	}
	return strings.HasSuffix(name, ".egg-info")
}

// isUsuallyRegenerable takes the names that people also give to their own folders, which count only where git ignores them.
func isUsuallyRegenerable(name string) bool {
	switch name {
	case "dist", "build", "_build", ".build", "out", ".output", "target", "obj", "vendor", "deps", "Pods", "Carthage", "venv",
		"coverage", "htmlcov", ".cache", ".vite", ".nx", ".yarn", ".expo", ".docusaurus", "_site", "storybook-static", "zig-out":
		return true
	}
	return strings.HasPrefix(name, "cmake-build-")
}
