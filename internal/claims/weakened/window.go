package weakened

import "strings"

// minWindowed is the size from which it pays to read only the part of a file that changed.
const minWindowed = 8 << 10

// window is the two versions of a file without the whole declarations that both begin and end with.
type window struct {
	old, new string
	line     int // the number of its first line
}

func (c Change) whole() window { return window{c.Old, c.New, 1} }

func (c Change) window() window {
	size := min(len(c.Old), len(c.New))
	if size < minWindowed {
		return c.whole()
	}
	const step = 64
	same := 0
	for same+step <= size && c.Old[same:same+step] == c.New[same:same+step] {
		same += step
	}
	start := same
	for start > 0 && !beginsDeclaration(c.New[:same], start) {
		start = max(0, strings.LastIndex(c.New[:start], "\n\n"))
	}
	if start == 0 { // what stands at the top may mark every test
		return c.whole()
	}
	sameEnd := 0
	for same+sameEnd+step <= size && c.Old[len(c.Old)-sameEnd-step:len(c.Old)-sameEnd] == c.New[len(c.New)-sameEnd-step:len(c.New)-sameEnd] {
		sameEnd += step
	}
	tail := c.New[len(c.New)-sameEnd:]
	for len(tail) > 0 && !beginsDeclaration(tail, 0) {
		next := strings.Index(tail[1:], "\n\n")
		if next < 0 {
			next = len(tail) - 1
		}
		tail = tail[1+next:]
	}
	return window{c.Old[start : len(c.Old)-len(tail)], c.New[start : len(c.New)-len(tail)], 1 + strings.Count(c.New[:start], "\n")}
}

// beginsDeclaration reports an empty line at i, and then one that is not indented and opens a function, a class or a suite.
func beginsDeclaration(text string, i int) bool {
	rest, ok := strings.CutPrefix(text[i:], "\n\n")
	if !ok {
		return false
	}
	for _, opener := range [...]string{"func ", "def ", "class ", "fn ", "describe(", "test(", "it(", "function ", "export ", "// ", "#[test]"} {
		if strings.HasPrefix(rest, opener) {
			return true
		}
	}
	return false
}

// lexInto reads both versions. What it returns is good until the room is used again.
func (w window) lexInto(room *scratch, s *syntax) (before, after *source) {
	before, after = lexInto(room.old, w.old, w.line, s), lexInto(room.new, w.new, w.line, s)
	room.old, room.new = before.tokens, after.tokens
	return before, after
}
