package pins

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"bailiff/internal/repo"
	"bailiff/internal/sys/files"
)

// Diff is uncommitted changes, as a mutant.
type Diff struct {
	Edits []Edit
	Paths []string
}

// ReadDiff returns the changes to tracked files, within the pathspecs if there are any.
func ReadDiff(r *repo.Repo, pathspecs ...string) (*Diff, error) {
	changes, err := r.List(slices.Concat([]string{"diff", "--name-status", "--no-renames", "--no-relative", "-z", "HEAD", "--"},
		pathspecs, []string{":(top,exclude)" + FileName})...)
	if err != nil {
		return nil, err
	}
	d := &Diff{}
	for change := range slices.Chunk(changes, 2) {
		path := change[1]
		if change[0] != "M" {
			return nil, fmt.Errorf("%s is added, deleted or retyped, and a mutant only edits: commit that first, or name the files to use", path)
		}
		edits, err := editsOf(r, path)
		if err != nil {
			return nil, err
		}
		if len(edits) > 0 {
			d.Edits, d.Paths = append(d.Edits, edits...), append(d.Paths, path)
		}
	}
	if len(d.Edits) == 0 {
		return nil, errors.New("there is no uncommitted change to make a mutant of: first break the code in a way that the check should catch")
	}
	return d, nil
}

func editsOf(r *repo.Repo, path string) ([]Edit, error) {
	old, err := r.File("HEAD", path)
	if err != nil {
		return nil, err
	}
	now, err := files.Read(filepath.Join(r.Root, path), maxFile)
	if err != nil {
		return nil, err
	}
	if len(old) == 0 || !utf8.Valid(old) || !utf8.Valid(now) || slices.Contains(old, 0) {
		return nil, fmt.Errorf("%s was empty or is not UTF-8 text, so a mutant cannot edit it", path)
	}
	diff, err := r.Output("--literal-pathspecs", "diff", "--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--", path)
	var hunks []hunk
	for _, m := range regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`).FindAllStringSubmatch(diff, -1) {
		_, removed := span(m[1], m[2])
		at, added := span(m[3], m[4])
		hunks = append(hunks, hunk{at, removed, added})
	}
	before, after := string(old), string(now)
	if strings.Contains(before, "\r\n") != strings.Contains(after, "\r\n") { // git converts them
		before, after = strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(after, "\r\n", "\n")
	}
	return toEdits(path, before, after, hunks), err
}

// hunk replaces some lines with those at an index of the new text.
type hunk struct{ at, removed, added int }

func span(start, length string) (index, lines int) {
	index, _ = strconv.Atoi(start)
	lines = 1
	if length != "" {
		lines, _ = strconv.Atoi(length[1:])
	}
	return index - min(lines, 1), lines
}

// toEdits gives each hunk the fewest lines around it that make it unique once the earlier ones are applied.
func toEdits(path, before, after string, hunks []hunk) (edits []Edit) {
	lines, wanted := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for _, h := range hunks {
		text, added := strings.Join(lines, ""), wanted[h.at:h.at+h.added]
		for around := 0; ; around += max(1, around/4) {
			from, to := max(0, h.at-around), min(len(lines), h.at+h.removed+around)
			e := Edit{path, strings.Join(lines[from:to], ""), strings.Join(slices.Concat(lines[from:h.at], added, lines[h.at+h.removed:to]), "")}
			if _, err := e.apply(text); err == nil && e.Old != "" || e.Old == text {
				if e.Old != e.New {
					edits = append(edits, e)
				}
				break
			}
		}
		lines = slices.Replace(lines, h.at, h.at+h.removed, added...)
	}
	return edits
}

// Undo puts the changed files back as HEAD has them, having saved the changes as a patch.
func (d *Diff) Undo(r *repo.Repo) (patch string, err error) {
	text, err := r.Output(append([]string{"--literal-pathspecs", "diff-index", "--patch", "HEAD", "--"}, d.Paths...)...)
	if err != nil {
		return "", err
	}
	patch = filepath.Join(r.Dir, "bailiff-mutants", time.Now().UTC().Format("20060102T150405.000")+".patch")
	if err := errors.Join(os.MkdirAll(filepath.Dir(patch), 0o700), files.Write(patch, []byte(text), 0o600)); err != nil {
		return "", err
	}
	_, err = r.Output(append([]string{"--literal-pathspecs", "restore", "--source=HEAD", "--staged", "--worktree", "--"}, d.Paths...)...)
	return patch, err
}

// Add writes a mutant into the pins file: under pin if that is new, and
// otherwise under the pin that has its name. The rest of the file stays as it is.
func Add(root string, pin Pin, edits []Edit) error {
	path := filepath.Join(root, FileName)
	data, err := files.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("# Each pin's check must pass as things are, and fail with each of its mutants. Run `bailiff pins`.\nversion = 1\n")
	} else if err != nil {
		return err
	}
	f, err := Parse(data)
	if err != nil {
		return err
	}
	text := strings.TrimRight(files.Text(data), "\n") + "\n"
	at, block := len(text), mutantText(edits)
	if i := slices.IndexFunc(f.Pins, func(p Pin) bool { return p.Name == pin.Name }); i < 0 {
		block = pinText(pin) + block
	} else if !reflect.DeepEqual(pin, Pin{Name: pin.Name}) && !reflect.DeepEqual(pin, Pin{Name: pin.Name, Check: f.Pins[i].Check}) {
		return fmt.Errorf("there is already a pin named %s: give only its name to add a mutant, or edit %s", pin.Name, FileName)
	} else {
		// The pin ends at the next header, with its comments, before which the text is a whole file of i+1 pins.
		for _, header := range regexp.MustCompile(`(?m)^(\n|#.*\n)*[ \t]*\[\[\s*pin\s*\]\]`).FindAllStringIndex(text, -1) {
			if head, err := Parse([]byte(text[:header[0]])); err == nil && len(head.Pins) == i+1 {
				at = header[0]
			}
		}
	}
	text = text[:at] + block + text[at:]
	if _, err := Parse([]byte(text)); err != nil {
		return err
	}
	if strings.Contains(string(data), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return files.Write(path, []byte(text), 0o644)
}

func pinText(p Pin) string {
	text := "\n[[pin]]\n"
	for _, field := range [][2]string{{"name", p.Name}, {"guards", p.Guards}, {"build", p.Build}, {"check", p.Check}} {
		if field[1] != "" {
			text += field[0] + " = " + quote(field[1]) + "\n"
		}
	}
	if len(p.Fails) > 0 {
		text += "fails = " + strings.ReplaceAll(fmt.Sprint(p.Fails), " ", ", ") + "\n"
	}
	if len(p.Paths) > 0 {
		var quoted []string
		for _, pattern := range p.Paths {
			quoted = append(quoted, quote(pattern))
		}
		text += "paths = [" + strings.Join(quoted, ", ") + "]\n"
	}
	return text
}

func mutantText(edits []Edit) string {
	text := "\n[[pin.mutant]]\n"
	for _, e := range edits {
		if len(edits) > 1 {
			text += "[[pin.mutant.edit]]\n"
		}
		text += "path = " + quote(e.Path) + "\nold = " + quote(e.Old) + "\nnew = " + quote(e.New) + "\n"
	}
	return text
}

// quote spells a TOML string: code of whole lines as it stands, and anything else with escapes.
func quote(s string) string {
	special := func(r rune) bool { return r < ' ' || r == 0x7f || r == 0xfeff }
	if strings.HasSuffix(s, "\n") && !strings.Contains(s, "'''") && !strings.ContainsFunc(s, func(r rune) bool { return special(r) && r != '\n' && r != '\t' }) {
		return "'''\n" + s + "'''"
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			b.WriteString(strconv.Quote(string(r))[1:3])
		case special(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
