package plain

import "strings"

// Wildcard reports whether text matches pattern, in which * stands for anything.
func Wildcard(pattern, text string) bool {
	part, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return part == text
	}
	text, ok := strings.CutPrefix(text, part)
	for ok {
		part, pattern, starred = strings.Cut(pattern, "*")
		if !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
