// Package pins proves that checks can fail. A pin is a check with one or more
// mutants: small planted defects that the check must catch.
//
// [Load] reads a repository's pins, [Run] tries them in throwaway copies, and
// [Add] makes a mutant of the uncommitted diff. docs/repositories/pins.md is the manual.
package pins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/lend"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// FileName is the pins file, at the top of a repository.
const FileName = "pins.toml"

const (
	version        = 1
	defaultTimeout = 120 * time.Second
	maxFile        = 64 << 20
)

// ErrNone reports a repository with no pins.
var ErrNone = errors.New("there are no pins: break the code on purpose, then run `bailiff pins add NAME --check COMMAND`")

// File is the pins file.
type File struct {
	Version int `toml:"version"`
	// Link names ignored folders that checks need, beyond installed packages. Copies link to them.
	Link []string `toml:"link"`
	Pins []Pin    `toml:"pin"`
}

// Pin is a check, and the defects that prove it can fail.
type Pin struct {
	Name    string        `toml:"name"`
	Guards  string        `toml:"guards"`
	Build   string        `toml:"build"` // if it fails on a mutant, the check has proved nothing
	Check   string        `toml:"check"`
	Fails   []int         `toml:"fails"` // the exit statuses that mean the check failed; by default 1
	Timeout repo.Duration `toml:"timeout"`
	Paths   repo.Globs    `toml:"paths"` // all that the check depends on; with none it is never skipped
	Mutants []Mutant      `toml:"mutant"`

	line int // of its header in the pins file
}

// Mutant is one defect: its own edit, then any others.
type Mutant struct {
	Name string `toml:"name"`
	Edit
	More []Edit `toml:"edit"`
}

// Edit replaces text that occurs exactly once in a file.
type Edit struct {
	Path string `toml:"path"`
	Old  string `toml:"old"`
	New  string `toml:"new"`
}

func (m Mutant) edits() []Edit {
	if m.Edit == (Edit{}) {
		return m.More
	}
	return append([]Edit{m.Edit}, m.More...)
}

// Parse reads a pins file. Its errors say what is wrong and where.
func Parse(data []byte) (*File, error) {
	var f File
	err := files.Settings(FileName, files.Text(data), &f)
	if f.Version > version {
		return nil, &record.NewerError{What: FileName, Version: f.Version}
	} else if err != nil {
		return nil, err
	}
	if blocks := pinBlocks(files.Text(data)); len(blocks) == len(f.Pins) {
		for i, block := range blocks {
			f.Pins[i].line = block.line
		}
	}
	if i := slices.IndexFunc(f.Link, func(dir string) bool { return !filepath.IsLocal(dir) }); i >= 0 {
		return nil, fmt.Errorf("%s: link %q is not inside the repository", FileName, f.Link[i])
	}
	named := map[string]bool{}
	for i, pin := range f.Pins {
		if err := pin.check(); err != nil {
			return nil, fmt.Errorf("%s: pin %s: %w", FileName, cmp.Or(pin.Name, fmt.Sprint("number ", i+1)), err)
		} else if named[pin.Name] {
			return nil, fmt.Errorf("%s: two pins are named %s", FileName, pin.Name)
		}
		named[pin.Name] = true
	}
	return &f, nil
}

func (p Pin) check() error {
	switch {
	case strings.TrimSpace(p.Name) == "":
		return errors.New("it has no name")
	case strings.TrimSpace(p.Check) == "":
		return errors.New("it has no check")
	case len(p.Mutants) == 0:
		return errors.New("it has no mutant, so nothing shows that its check can fail")
	case slices.ContainsFunc(p.Fails, func(status int) bool { return status <= 0 }):
		return errors.New("fails may list only statuses above 0")
	}
	for i, m := range p.Mutants {
		if len(m.edits()) == 0 {
			return fmt.Errorf("mutant %d has no edit", i+1)
		}
		for _, e := range m.edits() {
			switch {
			case !filepath.IsLocal(e.Path):
				return fmt.Errorf("mutant %d: the path %q is not inside the repository", i+1, e.Path)
			case e.Old == "":
				return fmt.Errorf("mutant %d: old is empty", i+1)
			case e.Old == e.New:
				return fmt.Errorf("mutant %d: new is the same as old", i+1)
			}
		}
	}
	return p.Paths.Check()
}

// Load reads the pins of the work tree at root. With no file there are none.
func Load(root string) (*File, error) {
	data, err := files.Read(filepath.Join(root, FileName), maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(data)
}

// At reads a commit's pins.
func At(r *repo.Repo, commit string) (*File, error) {
	data, err := r.File(commit, FileName)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

func (f *File) index(name string) int {
	return slices.IndexFunc(f.Pins, func(p Pin) bool { return p.Name == name })
}

// Loan returns what the work tree r lends to copies for these pins. `link = []` lends nothing.
func (f *File) Loan(ctx context.Context, r *repo.Repo) (*lend.Loan, error) {
	if f.Link != nil && len(f.Link) == 0 {
		return &lend.Loan{}, nil
	}
	return lend.From(ctx, r, f.Link)
}

// Reader returns the text of a file in some tree, by its path from the top.
type Reader func(name string) (string, error)

// mutate returns the new text of each file that the mutant changes. An error means that it is stale.
func (m Mutant) mutate(read Reader) (texts map[string]string, err error) {
	texts = map[string]string{}
	for _, e := range m.edits() {
		text, edited := texts[e.file()]
		if !edited {
			text, err = read(e.file())
		}
		if err == nil {
			texts[e.file()], err = e.apply(text)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// place returns the file and line of the first text that the mutant replaces.
func (m Mutant) place(read Reader) (file string, line int) {
	e := m.edits()[0]
	text, _ := read(e.file())
	before, _, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), strings.ReplaceAll(e.Old, "\r\n", "\n"))
	return e.file(), 1 + strings.Count(before, "\n")
}

// label names the pin's ith mutant.
func (p Pin) label(i int) string {
	return cmp.Or(p.Mutants[i].Name, fmt.Sprintf("mutant %d, in %s", i+1, p.Mutants[i].edits()[0].Path))
}

// apply makes the edit in a file's text, whichever line ends that has.
func (e Edit) apply(text string) (string, error) {
	old, replacement := e.Old, e.New
	if !strings.Contains(text, old) {
		old, replacement = strings.ReplaceAll(old, "\n", "\r\n"), strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	switch at := strings.Index(text, old); {
	case at < 0:
		return "", fmt.Errorf("%s no longer has the text to replace", e.Path)
	case at != strings.LastIndex(text, old):
		return "", fmt.Errorf("%s has the text to replace more than once", e.Path)
	}
	return strings.Replace(text, old, replacement, 1), nil
}

func (e Edit) file() string { return path.Clean(filepath.ToSlash(e.Path)) }
