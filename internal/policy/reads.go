package policy

import (
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
)

// maxSearched bounds a protected file that is read to see whether a search would show any of it.
const maxSearched = 4 << 20

// reads finds the protected files whose contents the call would show, send or copy.
// A program may still use one, as `source .env` does, and anyone may list them.
func (m *matcher) reads(r rule.Rule) {
	had := len(m.Findings)
	for _, read := range m.Effects.Reads {
		if read.To == shell.Used || read.Extent != shell.Contents || len(m.Findings)-had >= maxFindings {
			continue
		}
		path, advice := m.readReaches(Fence(m.Book, r, RootOf(m.Book, read.Real)), read)
		if path != "" {
			f := finding.Of(r, finding.Read, read.Real, "read "+shell.Show(m.Book.Show(path))+through(m.commandAt(read.Command)))
			m.found(f, read.Command, advice)
		}
	}
}

// readReaches returns a protected file that is read, or "", and what would work instead.
func (m *matcher) readReaches(fence *rule.Fence, read shell.Read) (path, advice string) {
	if !read.Tree || !files.Stat(read.Real).Dir {
		for _, path := range []string{read.Real, read.Path} {
			if fence.Names(strings.ReplaceAll(path, shell.Unknown, "…")) {
				return path, "You may list such files, and count their lines."
			}
		}
		return "", ""
	}
	if m.Past {
		return "", ""
	}
	// A search of a folder is stopped only if it would really show something of a protected file.
	path, _ = m.search(read.Real, fence, func(file string) bool {
		if !read.Covers(file) {
			return false
		}
		data, err := files.Read(file, maxSearched)
		return err != nil || read.Passes(string(data)) != ""
	})
	return path, "Name the other folders, or leave these files out with an option such as --exclude-dir or --glob."
}
