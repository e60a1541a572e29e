package pins

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Loss is a pin of trunk's that would guard less once a branch is merged.
type Loss struct {
	Name    string
	Verdict MutantVerdict // Removed or Weakened
	Why     string

	was, now Pin
}

// Losses are all of one branch's.
type Losses []Loss

// Compare returns what trunk's pins would lose by a branch, whose files read gives.
func Compare(trunk, branch *File, read Reader) (losses Losses) {
	for _, was := range trunk.Pins {
		if i := branch.index(was.Name); i >= 0 {
			if why := weakening(was, branch.Pins[i], read); why != "" {
				losses = append(losses, Loss{was.Name, Weakened, why, was, branch.Pins[i]})
			}
			continue
		}
		renamed := slices.ContainsFunc(branch.Pins, func(now Pin) bool { return trunk.index(now.Name) < 0 && weakening(was, now, read) == "" })
		if !renamed {
			losses = append(losses, Loss{Name: was.Name, Verdict: Removed, Why: "the branch removes this pin", was: was})
		}
	}
	return losses
}

// CaughtUp returns a branch's pins with what trunk has done to its own since the
// branch forked. A branch that is only behind has removed and weakened nothing.
func (f *File) CaughtUp(forked, trunk *File) *File {
	spelled := func(in *File, name string) string {
		i := in.index(name)
		if i < 0 {
			return ""
		}
		text, _ := json.Marshal(in.Pins[i]) // a pin holds nothing that JSON cannot
		return string(text)
	}
	untouched := func(name string) bool { return spelled(forked, name) == spelled(f, name) }
	merged := &File{Link: f.Link}
	for _, pin := range f.Pins {
		switch i := trunk.index(pin.Name); {
		case !untouched(pin.Name):
			merged.Pins = append(merged.Pins, pin)
		case i >= 0:
			newer := trunk.Pins[i]
			newer.line = pin.line
			merged.Pins = append(merged.Pins, newer)
		}
	}
	for _, pin := range trunk.Pins {
		if f.index(pin.Name) < 0 && untouched(pin.Name) {
			pin.line = 0
			merged.Pins = append(merged.Pins, pin)
		}
	}
	return merged
}

// weakening says how a pin's new form may guard less than its old, or returns "".
// No program can tell whether another check is as good, so any change to that counts.
func weakening(was, now Pin, read Reader) string {
	switch {
	case now.Check != was.Check:
		return "the branch changes its check to: " + now.Check
	case now.Build != was.Build:
		return "the branch changes its build to: " + cmp.Or(now.Build, "none")
	case !subset(now.failures(), was.failures()):
		return "the branch counts more exit statuses as its check failing"
	case len(now.Paths) > 0 && (len(was.Paths) == 0 || !subset(was.Paths, now.Paths)):
		return "the branch narrows its paths, so it would run less often"
	}
	added := len(slices.DeleteFunc(slices.Clone(now.Mutants), was.has))
	for i, m := range was.Mutants {
		if now.has(m) {
			continue
		}
		// A mutant whose line was reworded gives way to one new mutant, which the same check must kill.
		_, stale := m.mutate(read)
		if stale == nil || added == 0 {
			return "the branch drops or changes " + was.label(i)
		}
		added--
	}
	return ""
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}

func (p Pin) has(m Mutant) bool {
	return slices.ContainsFunc(p.Mutants, func(own Mutant) bool { return slices.Equal(own.edits(), m.edits()) })
}

// Digest names exactly these losses, for the operator's amendment.
func (losses Losses) Digest() record.Hash {
	var pairs []Pin
	for _, loss := range losses {
		pairs = append(pairs, loss.was, loss.now)
	}
	text, _ := json.Marshal(pairs) // a pin holds nothing that JSON cannot
	return record.Sum(append([]byte(FileName), text...))
}

func (losses Losses) String() string {
	var each []string
	for _, loss := range losses {
		each = append(each, loss.Name+": "+loss.Why)
	}
	return strings.Join(each, "; ")
}

// Except leaves out the losses that the operator has approved, by the pins' names.
func (losses Losses) Except(approved []string) Losses {
	return slices.DeleteFunc(slices.Clone(losses), func(loss Loss) bool { return slices.Contains(approved, loss.Name) })
}

// Suite is the pins of one run.
type Suite struct {
	Pins []Pin
	// Losses are red, whatever their checks do.
	Losses Losses
}

// branchMark follows the name of the branch's form of a pin, when trunk's runs too.
const branchMark = " (branch)"

// Suite returns the pins with these names, or with none all of them. A pin that
// is weakened runs in both its forms, to show whether trunk's would still be green.
func (f *File) Suite(losses Losses, names ...string) (Suite, error) {
	var s Suite
	wanted := func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	lost := &File{}
	for _, loss := range losses {
		lost.Pins = append(lost.Pins, loss.was)
		if wanted(loss.Name) {
			s.Losses = append(s.Losses, loss)
		}
	}
	for _, pin := range f.Pins {
		if !wanted(pin.Name) {
			continue
		}
		if i := lost.index(pin.Name); i >= 0 {
			was := lost.Pins[i]
			was.line = pin.line
			s.Pins = append(s.Pins, was)
			pin.Name += branchMark
		}
		s.Pins = append(s.Pins, pin)
	}
	return s, known(names, f, lost)
}

// known reports a name that is no pin's in any of the files.
func known(names []string, among ...*File) error {
	for _, name := range names {
		if !slices.ContainsFunc(among, func(f *File) bool { return f.index(name) >= 0 }) {
			return fmt.Errorf("no pin is named %q: `bailiff pins list` has the names", name)
		}
	}
	return nil
}

// ReaderOf returns the [Reader] of a work tree.
func ReaderOf(root string) Reader {
	return func(name string) (string, error) {
		data, err := files.Read(filepath.Join(root, name), maxFile)
		return string(data), err
	}
}
