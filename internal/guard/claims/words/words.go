// Package words holds sets of words as constants. A constant needs no building,
// which matters in a process that lives for a millisecond.
package words

import (
	"slices"
	"strings"
)

// Set is its members, with one space between each two.
type Set string

// Has reports whether word is a member.
func (s Set) Has(word string) bool {
	set := string(s)
	for at := 0; word != ""; at++ {
		i := strings.Index(set[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || set[at-1] == ' ') && (end == len(set) || set[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// Any reports whether any of list is a member.
func (s Set) Any(list []string) bool { return slices.ContainsFunc(list, s.Has) }
