package lend

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
)

// addModules lends a node_modules folder, package by package. Its caches and its
// installer's notes are left out, so that nothing writes to them through a link.
func (l *Loan) addModules(dir string) {
	entries, _ := os.ReadDir(l.source(dir)) // one that cannot be read lends nothing
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch base := entry.Name(); {
		case entry.IsDir() && (base[0] == '@' || base == ".bin" || base == ".pnpm"):
			l.addPackages(name)
		case base == ".yarn-state.yml": // without it, Yarn says that nothing is installed
			text, _ := os.ReadFile(l.source(name))
			l.Files = append(l.Files, File{Path: name, Text: fixed(string(text))})
		case base[0] != '.':
			l.addPackage(name, entry)
		}
	}
}

func (l *Loan) addPackages(dir string) {
	entries, _ := os.ReadDir(l.source(dir))
	for _, entry := range entries {
		l.addPackage(path.Join(dir, entry.Name()), entry)
	}
}

// addPackage links to an installed package or program, or to the copy's own if it is part of the workspace.
func (l *Loan) addPackage(name string, entry fs.DirEntry) {
	if !entry.IsDir() {
		if target := l.workspaceTarget(name); target != "" {
			l.Files = append(l.Files, File{Path: name, Link: target})
			return
		}
	}
	l.link(name)
}

// workspaceTarget returns, as a relative link, the part of the work tree's own source that a link leads to. It may be "".
func (l *Loan) workspaceTarget(name string) string {
	target, err := filepath.EvalSymlinks(l.source(name))
	if err != nil {
		return ""
	}
	inTree, inside := files.Below(l.from, target)
	if !inside || slices.Contains(strings.Split(filepath.ToSlash(inTree), "/"), "node_modules") {
		return ""
	}
	relative, _ := filepath.Rel(filepath.Dir(l.source(name)), target) // both are absolute
	return relative
}
