package jsonl

import (
	"errors"
	"io"
	"os"
	"strings"
	"unsafe"

	"bailiff/internal/sys/files"
)

// Tail returns the whole lines within the last limit bytes of a regular file,
// and whether that is all of it.
func Tail(path string, limit int64) (text string, all bool, err error) {
	f, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", false, errors.Join(err, os.ErrInvalid)
	}
	start := max(0, info.Size()-limit)
	buf := make([]byte, info.Size()-start)
	n, err := f.ReadAt(buf, start)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", false, err
	}
	text = unsafe.String(unsafe.SliceData(buf), n)
	if start > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text, start == 0, nil
}

// Last offers found the lines near the end of a transcript that contain
// mark, the latest first, until it accepts one.
func Last(path, mark string, found func(line Value) bool) {
	offered := 0 // bytes at the end, so that a longer read does not offer them again
	for limit := int64(8 << 10); limit <= 8<<20; limit *= 32 {
		text, all, err := Tail(path, limit)
		if err != nil {
			return
		}
		text, offered = text[:max(0, len(text)-offered)], len(text)
		for text != "" {
			start := strings.LastIndexByte(text, '\n')
			if line := text[start+1:]; strings.Contains(line, mark) && found(Value(line)) {
				return
			}
			text = text[:max(0, start)]
		}
		if all {
			return
		}
	}
}
