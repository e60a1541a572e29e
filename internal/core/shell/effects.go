// Package shell works out what a command line would do, without running it.
package shell

// Effects is everything known about what a command line would do.
type Effects struct {
	Commands []Command // every simple command that may run, in order, wrappers removed
	Writes   []Write
	// Opaque names the programs and constructs that may write somewhere not in
	// Writes. If it is empty, Writes is complete.
	Opaque []string
}

// Command is one simple command.
type Command struct {
	Program string   // base name
	Args    []string // expanded as far as they are known
	Dir     string   // absolute; empty if unknown
}

// Write is a change to a path.
type Write struct {
	Path   string // absolute and clean
	Delete bool
}
