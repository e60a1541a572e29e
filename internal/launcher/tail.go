package launcher

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"unsafe"

	"bailiff/internal/sys/files"
)

// maxOutput bounds what is read of a command's output file. A test run's verdict is at the end.
const maxOutput = 1 << 20

// tail returns the whole lines within the last limit bytes of a regular file,
// and whether that is all of it.
func tail(path string, limit int64) (text string, all bool, err error) {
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

// readOutput replaces Output with the end of the file that holds all of it, if that is still there.
func (r *Result) readOutput(path string) {
	if path == "" {
		return
	}
	if text, all, err := tail(path, maxOutput); err == nil && (all || text != "") {
		r.Output, r.Cut = text, !all
	}
}

// lastLine offers found the lines near the end of a transcript that contain
// mark, the latest first, until it accepts one.
func lastLine(path, mark string, found func(line value) bool) {
	offered := 0 // bytes at the end, so that a longer read does not offer them again
	for limit := int64(8 << 10); limit <= 8<<20; limit *= 32 {
		text, all, err := tail(path, limit)
		if err != nil {
			return
		}
		text, offered = text[:max(0, len(text)-offered)], len(text)
		for text != "" {
			start := strings.LastIndexByte(text, '\n')
			if line := text[start+1:]; strings.Contains(line, mark) && found(value(line)) {
				return
			}
			text = text[:max(0, start)]
		}
		if all {
			return
		}
	}
}

// LatestModel returns the model that any launcher's transcript last names, or "".
func LatestModel(transcript string) (model string) {
	lastLine(transcript, `"model":"`, func(line value) bool {
		named := cmp.Or(line.get("message").get("model").str(), line.get("payload").get("model").str(), line.get("model").str())
		if !strings.HasPrefix(named, "<") { // Claude Code's own messages come from "<synthetic>"
			model = named
		}
		return model != ""
	})
	return model
}
