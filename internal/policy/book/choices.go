package book

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// The operator's choices about rules that they did not write, within the home.
const (
	ignoredFile  = "ignored-rules"
	enforcedFile = "floor-enforced"
)

// Enforced reports whether the operator has taken the floor's no-publish out of shadow.
func Enforced(h home.Home) bool {
	_, err := os.Lstat(h.Path(enforcedFile))
	return err == nil
}

// Enforce takes the floor's no-publish out of shadow, or puts it back.
func Enforce(h home.Home, on bool) error {
	if on {
		return files.Touch(h.Path(enforcedFile))
	}
	if err := os.Remove(h.Path(enforcedFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// IgnoredRules returns the ids of the rules in prose that the operator has set aside.
func IgnoredRules(h home.Home) []string {
	data, _ := files.Read(h.Path(ignoredFile), 1<<20) // with no list, every rule applies
	return strings.Fields(files.Text(data))
}

// Ignore sets aside the rule in prose with this id for good, or brings it back.
func Ignore(h home.Home, id string, on bool) error {
	ids := slices.DeleteFunc(IgnoredRules(h), func(have string) bool { return have == id })
	if on {
		ids = append(ids, id)
	}
	return files.Write(h.Path(ignoredFile), []byte(strings.Join(ids, "\n")+"\n"), 0o600)
}
