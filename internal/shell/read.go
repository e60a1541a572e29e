package shell

import "bailiff/internal/shell/filter"

// Destination is where the contents of a file that is read end up.
type Destination uint8

// The destinations. A file that goes to several has a Read for each.
const (
	Used   Destination = iota // a program takes it in and is not known to pass it on: source, --env-file, ssh -i
	Copied                    // into another file
	Shown                     // into the call's output, which the model reads
	Sent                      // over the network
)

// Extent says how much of a file reaches its destination.
type Extent uint8

// The extents, from most to least.
const (
	Contents Extent = iota // its text, or some of it, perhaps encoded
	Names                  // the names of its settings without their values: cut -d= -f1, jq keys
	Summary                // a count, a checksum, or whether it matches: wc, grep -l, grep -q
)

// Read is a use of a file's contents. Listing a folder is not one.
type Read struct {
	// Path and Real are as in [Write]. When a line copies a file and then reads the copy, both are read.
	Path, Real string
	// Tree says that the files under Path are read, if it is a folder: ask Covers about each.
	Tree bool
	// Revision is set if the text comes from git and not from the disk, as in
	// "git show HEAD~:.env". It is ":" for the index.
	Revision string

	To     Destination
	Extent Extent
	Copy   string // the file that it is Copied to; absolute, and it may hold Unknown
	// Command is the index in Commands of the reader, or -1 if the shell itself reads it.
	Command int

	pick   func(file string) bool // given a path under Real
	filter filter.Filter
}

// Covers reports whether file, an absolute and clean path, is read.
func (r Read) Covers(file string) bool {
	return Write{Path: r.Path, Real: r.Real, Tree: r.Tree, Some: r.pick != nil, pick: r.pick}.Covers(file)
}

// Passes returns the lines of a file's text that reach the destination: those
// that match for grep, the first for head. If the lines are edited on the way,
// it returns those whose value survives. What cannot be worked out is taken to pass.
func (r Read) Passes(text string) string {
	if r.Extent != Contents {
		return ""
	}
	return r.filter.Source(text)
}

// Output returns what reaches the destination, as it is by then.
func (r Read) Output(text string) string {
	if r.Extent != Contents {
		return ""
	}
	return r.filter.Apply(text)
}
