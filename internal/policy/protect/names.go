package protect

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// wordsOf splits a name into small words: "db:migrate:reset", "delete-db-instance" and "dropDatabase".
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r):
			spaced.WriteByte(' ')
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			spaced.WriteByte(' ')
			spaced.WriteRune(unicode.ToLower(r))
		default:
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// hasNoun reports whether a set holds a noun, which may be in the plural.
func hasNoun(set words.Set, noun string) bool {
	stem, plural := strings.CutSuffix(noun, "ies")
	return set.Has(noun) || set.Has(strings.TrimSuffix(noun, "s")) || set.Has(strings.TrimSuffix(noun, "es")) || plural && set.Has(stem+"y")
}

// fitsAny reports whether text fits one of the patterns, in which "*" stands for anything.
func fitsAny(patterns words.Set, text string) bool {
	for pattern := range patterns.All() {
		if plain.Wildcard(pattern, text) {
			return true
		}
	}
	return false
}

func saysAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// show spells a path the short way for a person.
func (c *checker) show(path string) string {
	if rest, inside := files.Below(c.Project, path); inside && rest != "" {
		return shell.Show(filepath.ToSlash(rest))
	}
	return shell.Show(plain.Tilde(c.Home, path))
}

// quote spells a command or a statement within a sentence.
func quote(text string) string {
	return "`" + strings.Join(strings.Fields(shell.Show(text)), " ") + "`"
}
