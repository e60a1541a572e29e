package book

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
)

// Target returns the instruction file that a new rule for the project goes in:
// the one with a block, or else one that exists, or else that of a launcher in use.
func (s Site) Target() string {
	target := ""
	for _, spec := range slices.Backward(adapters.All) {
		path := filepath.Join(s.Project, spec.ProjectInstructions[0])
		if rules, _ := rule.InBlocks(path, Guard{Path: path}.Text()); len(rules) > 0 {
			return path
		} else if files.Stat(path).Stamp != 0 {
			target = path
		}
	}
	for _, p := range s.Profiles {
		if target == "" && files.Stat(p.Dir).Dir {
			target = filepath.Join(s.Project, adapters.For(p.Launcher).ProjectInstructions[0])
		}
	}
	if target == "" {
		target = filepath.Join(s.Project, "AGENTS.md")
	}
	return target
}

// ErrWidens reports a new line that would loosen a rule: one more only-write allows more.
var ErrWidens = errors.New("another only-write line would allow more than the file does now")

// Add writes rules into the block of the instruction file at path, and reports
// whether any was new. With mayWiden false it refuses to loosen anything.
func Add(path string, mayWiden bool, rules ...rule.Rule) (changed bool, err error) {
	mode := fs.FileMode(0o644)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	data, err := files.Read(path, maxFile)
	if info, statErr := os.Stat(path); err == nil && statErr == nil {
		mode = info.Mode().Perm()
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if !utf8.Valid(data) && strings.Contains(string(data), "\x00") {
		return false, fmt.Errorf("%s is saved as UTF-16: save it as UTF-8, or add the rule by hand", path)
	}
	text := rule.AddToBlock(string(data), rules...)
	if text == string(data) {
		return false, nil
	}
	guard := Guard{Path: path}
	if _, _, lost := Lost(guard.Facts("", string(data)), guard.Facts("", text)); lost && !mayWiden {
		return false, ErrWidens
	}
	return true, files.Write(path, []byte(text), mode)
}
