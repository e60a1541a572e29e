// Package lex holds what the shell reader and its helpers do with words and paths, parts of which may be unknown.
package lex

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"bailiff/internal/sys/words"
)

// Unknown stands for the part of a text that cannot be known without running something.
const Unknown = "\x00"

// Separator stands for a NUL in a program's output, since Unknown is one.
const Separator = "\x1e"

// The limits are far above real use.
const (
	MaxSource = 128 << 10 // bytes of code in one piece
	MaxValue  = 1 << 20   // bytes in one variable
	MaxPath   = 4096
)

const slash = string(filepath.Separator)

// Known reports whether all of s is known.
func Known(s string) bool { return !strings.Contains(s, Unknown) }

// At returns the element at i, or "".
func At(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// From returns the list without its first n elements.
func From(list []string, n int) []string { return list[max(min(n, len(list)), 0):] }

// Join puts name under dir without cleaning the result, since ".." after a link is not a step back.
func Join(dir, name string) string {
	if dir == "" || strings.HasSuffix(dir, slash) || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + slash + name
}

// Base returns the last element of a path with either kind of slash.
func Base(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// Items splits text at any of the separators.
func Items(text, separators string) []string {
	if len(text) > MaxValue {
		return []string{Unknown}
	}
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(separators, c) })
}

// Unescape reads the backslash escapes of $'…', printf and most languages' strings.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b []byte
	for s != "" {
		if s[0] != '\\' || len(s) == 1 {
			b, s = append(b, s[0]), s[1:]
			continue
		}
		c, wide, rest, err := strconv.UnquoteChar(s, 0)
		switch {
		case err == nil && wide:
			b, s = utf8.AppendRune(b, c), rest
		case err == nil && c != 0:
			b, s = append(b, byte(c)), rest
		case err == nil:
			b, s = append(b, Separator...), rest
		case s[1] == '0':
			b, s = append(b, Separator...), s[2:]
		case s[1] == '\'' || s[1] == '"':
			b, s = append(b, s[1]), s[2:]
		default:
			b, s = append(b, s[:2]...), s[2:]
		}
	}
	return string(b)
}

// Quote returns shell text that expands to words.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// NameByte reports whether c may be part of a name in a program.
func NameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// LineLength returns the length of the first line of s, without its end.
func LineLength(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i
	}
	return len(s)
}

// AsksForDryRun reports whether a script's arguments ask it only to say what it would do.
func AsksForDryRun(args []string) bool {
	return slices.ContainsFunc(args, words.Set("--dry-run --dryrun --dry_run --dry-run=true").Has)
}

// MentionsDryRun reports whether code speaks of a dry run, in any spelling.
func MentionsDryRun(code string) bool {
	code = strings.ToLower(code)
	return strings.Contains(code, "dry-run") || strings.Contains(code, "dry_run") || strings.Contains(code, "dryrun")
}
