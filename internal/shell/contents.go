package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/filter"
	"bailiff/internal/sys/files"
)

// This file follows the contents of files from the command that reads them,
// through pipes, substitutions, variables and copies, to where they end up.

const (
	maxStdinFiles    = 32
	maxReads         = 2 * maxCommands
	maxResolvedReads = 1000   // past it, links are not followed
	maxCarried       = 30_000 // times that a file's contents are handed on; past it they are only known to be read
)

// content is the text of one file on its way.
type content struct {
	Read
	index int // of its record in Reads, or -1 if it has none yet
}

// contents is all that one stream, word or variable holds of files.
type contents []content

// outlet is where standard output goes, if it is not shown.
type outlet struct {
	to   Destination // Used for a pipe, a substitution or nowhere
	file string
	held contents // what has gone into it
}

// through returns what is left after a filter.
func (c contents) through(f filter.Filter) contents {
	if len(c) == 0 {
		return c
	}
	if f.NamesOnly() {
		return c.reduced(Names)
	}
	c = slices.Clone(c)
	for i := range c {
		c[i].filter = c[i].filter.Then(f)
	}
	return c
}

// reduced returns what is left once only names or a summary are kept.
func (c contents) reduced(to Extent) contents {
	c = slices.Clone(c)
	for i := range c {
		c[i].Extent = max(c[i].Extent, to)
	}
	return c
}

// whole returns the files from which nothing was picked.
func (c contents) whole() contents {
	return slices.DeleteFunc(slices.Clone(c), func(one content) bool { return !one.isWhole() })
}

func (c content) isWhole() bool { return c.filter.Whole() && c.Extent == Contents }

// reading records that a file is read, and returns its contents to be passed on.
func (a *analyzer) reading(name string) contents { return a.readingAs(name, Read{}) }

// readingTree is reading for a file, or for the files in a folder that pick, if it is not nil, chooses.
func (a *analyzer) readingTree(name string, pick func(file string) bool) contents {
	return a.readingAs(name, Read{Tree: true, pick: pick})
}

// readingEach reads files, or the standard input if there are none.
func (a *analyzer) readingEach(names []string) contents {
	if len(names) == 0 {
		return a.incoming()
	}
	var all contents
	for _, name := range names {
		all = append(all, a.reading(name)...)
	}
	return all
}

func (a *analyzer) readingAs(name string, r Read) contents {
	switch {
	case name == "-" || name == "/dev/stdin":
		return a.incoming()
	case device(name):
		return a.carry(a.copies[name]) // a process substitution
	}
	r, ok := a.locateRead(name, r)
	if !ok {
		return nil
	}
	a.e.Reads = append(a.e.Reads, r)
	return append(contents{{r, len(a.e.Reads) - 1}}, a.copiedTo(r)...)
}

// locateRead fills in where a read is. It reports false if that is unknown, or is not on this machine.
func (a *analyzer) locateRead(name string, r Read) (Read, bool) {
	if pick, found := a.searches[name]; found { // what a search will find
		name, _, _ = strings.Cut(name, Unknown)
		r.Tree, r.pick = true, pick
	}
	path := a.abs(name)
	if strings.HasPrefix(path, Unknown) || !a.isLocal(path) {
		return r, false
	}
	if len(a.e.Reads) >= maxReads {
		a.limit("the line reads too many files to follow")
		return r, false
	}
	r.Command = a.at.parent
	if len(a.e.Reads) >= maxResolvedReads {
		r.Path = filepath.Clean(path)
		r.Real = r.Path
		return r, true
	}
	work := a.work // reads must not use up the budget that writes are found with
	r.Path, r.Real = a.locate(name, follow)
	if r.Tree && Known(r.Real) && a.lstat(r.Real).kind == regular {
		r.Tree, r.pick = false, nil
	}
	a.work = work
	return r, true
}

// copiedTo returns what the line has copied into the files that r reads.
func (a *analyzer) copiedTo(r Read) contents {
	var all contents
	a.work += len(a.copyOrder) >> 4
	for _, copied := range a.copyOrder {
		if a.work > 2*budget {
			return a.carry(a.copies[r.Real])
		}
		rest, inCopy := files.Below(copied, r.Real)
		switch {
		case inCopy && rest != "": // a file in the copy of a folder
			for _, original := range a.carry(a.copies[copied]) {
				original.Path, original.Real = filepath.Join(original.Path, rest), filepath.Join(original.Real, rest)
				original.Tree, original.pick, original.index = r.Tree, nil, -1
				all = append(all, original)
			}
		case r.Covers(copied):
			all = append(all, a.carry(a.copies[copied])...)
		}
	}
	return all
}

// incoming returns what the standard input holds of files.
func (a *analyzer) incoming() contents {
	if a.at.in == nil {
		return nil
	}
	return a.carry(a.at.in.contents)
}

// carry charges for handing contents on to one more command, and drops them once that has gone on too long.
func (a *analyzer) carry(c contents) contents {
	a.carried += len(c)
	if len(c) > 0 && a.carried > maxCarried {
		a.opaque("more reads than can be followed")
		return nil
	}
	return c
}

// pass writes contents to the standard output.
func (a *analyzer) pass(c contents) {
	switch out := a.at.outlet; {
	case out == nil:
		a.deliver(c, Shown, "")
	case out.to == Copied:
		a.copyInto(out.file, c)
	default:
		a.deliver(c, out.to, "")
		out.held = append(out.held, c[:min(len(c), maxReads-len(out.held))]...)
	}
}

// send passes contents over the network.
func (a *analyzer) send(c contents) { a.deliver(c, Sent, "") }

// copyInto puts contents in a file, from which later commands may read them.
func (a *analyzer) copyInto(name string, c contents) {
	switch {
	case len(c) == 0:
	case listed("/dev/stdout /dev/stderr /dev/tty", name):
		a.deliver(c, Shown, "")
	case !device(name) && a.writesLocally(a.abs(name)):
		path, real := a.locate(name, follow)
		a.deliver(c, Copied, path)
		a.hold(real, c)
	}
}

// hold notes that the file at a resolved path has these contents.
func (a *analyzer) hold(real string, c contents) {
	if len(c) == 0 || len(a.copies[real])+len(c) > maxReads {
		return
	}
	if a.copies == nil {
		a.copies = map[string]contents{}
	}
	if a.copies[real] == nil {
		a.copyOrder = append(a.copyOrder, real)
	}
	a.copies[real] = append(a.copies[real], c...)
}

// deliver records where contents end up. The first destination takes over the
// record that reading made, and any other gets a record of its own.
func (a *analyzer) deliver(c contents, to Destination, file string) {
	for _, one := range c {
		one.To, one.Copy = to, file
		switch {
		case one.index >= 0 && a.e.Reads[one.index].To == Used:
			one.Command = a.e.Reads[one.index].Command
			a.e.Reads[one.index] = one.Read
		case to != Used && len(a.e.Reads) < maxReads/2: // the other half is kept for files that are yet to be read
			a.e.Reads = append(a.e.Reads, one.Read)
		}
	}
}

// origin is what is known of a word besides its text.
type origin struct {
	word     string
	contents contents // of the files that it quotes
	// unset is a variable in it that the line never sets, and ifUnset is the word if all such are empty.
	unset, ifUnset string
}

// quoteFrom notes that the word being expanded holds contents.
func (a *analyzer) quoteFrom(c contents) {
	if len(a.quoted) < maxOrigins {
		a.quoted = append(slices.Clip(a.quoted), c...)
	}
}

// quotedIn returns what arguments of the running command quote of files. A flag's value counts as its whole word.
func (a *analyzer) quotedIn(args ...string) contents {
	var all contents
	for _, o := range a.at.origins {
		if len(o.contents) > 0 && slices.ContainsFunc(args, func(arg string) bool { return arg != "" && strings.HasSuffix(o.word, arg) }) {
			all = append(all, a.carry(o.contents)...)
		}
	}
	return all
}

// namedBy reports whether a word of the running command is just this variable of the environment.
func (a *analyzer) namedBy(word, variable string) bool {
	return slices.ContainsFunc(a.at.origins, func(o origin) bool { return o.word == word && o.unset == variable })
}

// contentsOf returns what a variable's value gives away of the files that it came from.
func (a *analyzer) contentsOf(b *binding, value string) contents {
	switch {
	case b == nil || len(b.contents) == 0:
		return nil
	case !Known(value) || strings.Contains(value, "\n"):
		return a.carry(b.contents)
	}
	return a.carry(b.contents).through(filter.Only(value))
}

// printVariables prints the variables that are named, or all of them, as env does.
func (a *analyzer) printVariables(names []string) {
	a.printInherited(names)
	for b := a.sh.names; b != nil && a.spend(0); b = b.next {
		if len(b.contents) > 0 && (len(names) == 0 || slices.Contains(names, b.name)) {
			a.pass(a.carry(b.contents).through(filter.Only(b.name + "=" + strings.Join(b.values, " "))))
		}
	}
}
