package jsonl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"
	"unsafe"

	"bailiff/internal/sys/files"
)

const (
	// MaxLine is the most of a line that is held, once its strings are shortened. A longer one counts as damaged.
	MaxLine = 128 << 20
	// keptEnds is how much is kept, at least, of each end of a very long string.
	keptEnds = 512 << 10
	// maxNests is how deeply a long line's objects and lists are followed.
	maxNests = 1000
	// Omitted stands for the middle. It has no escape, so it also fits in JSON held within a string.
	Omitted = " [middle omitted] "
)

// Lines gives f each line, trimmed, until it returns false. The text is valid only during the call.
func Lines(path string, f func(n int, line Value) bool) error {
	file, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return cmp.Or(err, fmt.Errorf("%s: not a regular file", path))
	}
	in := bufio.NewReaderSize(file, 64<<10)
	var long longLine
	for n := 1; ; n++ {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long = longLine{text: long.text[:0]}
			long.add(line)
			for errors.Is(err, bufio.ErrBufferFull) {
				line, err = in.ReadSlice('\n')
				long.add(line)
			}
			line = long.text
			if len(line) > MaxLine {
				line = line[:1]
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(line), len(line)), "\ufeff")
		if !f(n, Value(strings.TrimSpace(text))) || err != nil {
			return nil
		}
	}
}

// Shortened reports whether Lines left the middle out of this string.
func Shortened(text string) bool { return len(text) > keptEnds/8 && strings.Contains(text, Omitted) }

// longLine gathers a line of JSON, leaving out the middle of any string or inner
// list of several megabytes, so that a huge output or image costs little memory.
type longLine struct {
	text    []byte
	scanned int // how far strings have been followed
	opened  int // where the content of the string that is open there starts; 0 outside one
	gap     int // where that string's middle was left out; 0 if it has not been
	nests   []nest
}

// nest is an object or a list that is open.
type nest struct {
	list       bool
	start, gap int // gap is the comma after which elements are left out; 0 until it is long
}

func (l *longLine) add(chunk []byte) {
	if len(l.text) > MaxLine {
		return
	}
	l.text = append(l.text, chunk...)
	if len(l.text) < 4*keptEnds {
		return
	}
	for {
		if l.opened == 0 {
			l.structure()
		}
		i := bytes.IndexByte(l.text[l.scanned:], '"')
		if i < 0 {
			break
		}
		before := l.text[:l.scanned+i]
		l.scanned += i + 1
		if l.opened == 0 {
			l.opened = l.scanned
		} else if (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 0 {
			l.opened, l.gap = 0, 0
		}
	}
	if l.opened > 0 && len(l.text)-l.opened >= 4*keptEnds {
		if l.gap == 0 {
			l.gap = l.seam(l.opened + keptEnds)
		}
		if tail := l.seam(len(l.text) - keptEnds); l.gap > 0 && tail > 0 {
			l.text = append(append(l.text[:l.gap], Omitted...), l.text[tail:]...)
		}
	}
	l.scanned = len(l.text)
}

// structure scans up to the next string, and drops the elements in the middle of a
// long list. A list at the top of the line, such as a session's messages, is kept whole.
func (l *longLine) structure() {
	for ; l.scanned < len(l.text) && l.text[l.scanned] != '"'; l.scanned++ {
		switch c, depth := l.text[l.scanned], len(l.nests); {
		case (c == '{' || c == '[') && depth < maxNests:
			l.nests = append(l.nests, nest{list: c == '[', start: l.scanned})
		case depth == maxNests: // too deep to follow, so nothing more is dropped
		case (c == '}' || c == ']') && depth > 0:
			l.nests = l.nests[:depth-1]
		case c != ',' || depth < 3 || !l.nests[depth-1].list:
		case l.nests[depth-1].gap == 0 && l.scanned-l.nests[depth-1].start > 16*keptEnds:
			l.nests[depth-1].gap = l.scanned
		case l.nests[depth-1].gap > 0 && l.scanned-l.nests[depth-1].gap > 4*keptEnds:
			gap := l.nests[depth-1].gap
			l.text, l.scanned = append(l.text[:gap], l.text[l.scanned:]...), gap
		}
	}
}

// seam finds a place soon after from that splits no character and no escape; 0 if there is none.
func (l *longLine) seam(from int) int {
	for i := from; i < from+1024; i++ {
		if l.text[i] == '\\' && l.text[i-1] != '\\' || utf8.RuneStart(l.text[i]) && bytes.IndexByte(l.text[i-len(`\uXXXX`):i], '\\') < 0 {
			return i
		}
	}
	return 0
}
