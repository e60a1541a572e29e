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
	same, sameEnd := c.sharedEnds()
	start := same
	for start > 0 && !beginsDeclaration(c.New[:same], start) {
		start = max(0, strings.LastIndex(c.New[:start], "\n\n"))
	}
	if start == 0 { // what stands at the top may mark every test
		return c.whole()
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

// sharedEnds returns about how many bytes the two versions both begin with, and end with.
func (c Change) sharedEnds() (start, end int) {
	const step = 64
	size := min(len(c.Old), len(c.New))
	for start+step <= size && c.Old[start:start+step] == c.New[start:start+step] {
		start += step
	}
	for start+end+step <= size && c.Old[len(c.Old)-end-step:len(c.Old)-end] == c.New[len(c.New)-end-step:len(c.New)-end] {
		end += step
	}
	return start, end
}

// differingLines returns the two versions without most of the whole lines that both begin and end with.
func (c Change) differingLines() (was, now string) {
	start, end := c.sharedEnds()
	start = strings.LastIndexByte(c.New[:start], '\n') + 1
	_, rest, _ := strings.Cut(c.New[len(c.New)-end:], "\n")
	return c.Old[start : len(c.Old)-len(rest)], c.New[start : len(c.New)-len(rest)]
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
