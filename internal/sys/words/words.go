// Package words holds sets of words as constants. A constant needs no building,
// which matters in a process that lives for a millisecond.
package words

import (
	"iter"
	"slices"
	"strings"
)

// Set is its members, with one space between each two.
type Set string

// Has reports whether word is a member.
func (s Set) Has(word string) bool {
	if word == "" {
		return false
	}
	for i, first := 0, word[0]; i+len(word) <= len(s); i++ {
		if s[i] == first && (i == 0 || s[i-1] == ' ') {
			if end := i + len(word); (end == len(s) || s[end] == ' ') && string(s[i:end]) == word {
				return !strings.Contains(word, " ")
			}
		}
	}
	return false
}

// Any reports whether any of list is a member.
func (s Set) Any(list []string) bool { return slices.ContainsFunc(list, s.Has) }

// All yields the members in order.
func (s Set) All() iter.Seq[string] { return strings.FieldsSeq(string(s)) }

// With returns the members of both sets.
func (s Set) With(other Set) Set {
	if s == "" || other == "" {
		return s + other
	}
	return s + " " + other
}
