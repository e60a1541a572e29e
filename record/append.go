package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// KindRepair is the kind of the line that Append writes in place of a torn one.
const KindRepair = "repair"

// Draft is a line that has no place on a chain yet.
type Draft struct {
	Kind string
	Body []byte // one JSON object, on one line
}

// File is what Append needs of a chain's file. *os.File provides it.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Seeker
	Truncate(size int64) error
}

// Head is where a chain ends.
type Head struct {
	Seq    int64 // of the last line; 0 for an empty chain
	Hash   Hash  // of the last line
	Offset int64 // just past the last line's newline
}

// Append adds drafts to the chain in f with one write, and returns the new
// head. The caller keeps other writers out. It reads only the last line.
//
// Bytes after the last newline were left by a writer that died, and were never
// acknowledged. They are replaced by a line of kind [KindRepair].
func Append(f File, now time.Time, drafts ...Draft) (Head, error) {
	head, torn, err := ReadHead(f)
	if err != nil {
		return Head{}, err
	}
	if len(torn) > 0 {
		note := Draft{KindRepair, fmt.Appendf(nil, `{"bytes":%d,"sha256":"%s"}`, len(torn), Sum(torn))}
		drafts = append([]Draft{note}, drafts...)
	}
	at, buf := head.Offset, make([]byte, 0, 1024)
	for _, d := range drafts {
		start := len(buf)
		buf = Line{head.Seq + 1, head.Hash, now, d.Kind, d.Body}.AppendTo(buf)
		if raw := buf[start:]; len(raw) > MaxLine {
			return Head{}, fmt.Errorf("a %s line of %d bytes is over the limit of %d", d.Kind, len(raw), MaxLine)
		} else if _, err := Parse(raw); err != nil || bytes.IndexByte(raw, '\n') >= 0 {
			return Head{}, fmt.Errorf("a line of kind %q needs a plain kind and one JSON object on one line", d.Kind)
		}
		head = Head{head.Seq + 1, Sum(buf[start:]), at + int64(len(buf)) + 1}
		buf = append(buf, '\n')
	}
	if _, err := f.WriteAt(buf, at); err != nil {
		return Head{}, err
	}
	if len(torn) > len(buf) {
		return head, f.Truncate(head.Offset)
	}
	return head, nil
}

// ReadHead returns the head of the chain in f and any torn bytes after it.
func ReadHead(f File) (head Head, torn []byte, err error) {
	raw, end, torn, err := LastLine(f)
	if err != nil || end == 0 {
		return Head{}, torn, err
	}
	head = Head{Hash: Sum(raw), Offset: end}
	if last, err := Parse(raw); err == nil {
		head.Seq = last.Seq
		return head, torn, nil
	}
	// Someone damaged the last line. It stays for Verify to name, and recording goes on.
	for _, err := range Lines(io.NewSectionReader(f, 0, end)) {
		if err != nil {
			return Head{}, nil, err
		}
		head.Seq++
	}
	return head, torn, nil
}

// LastLine returns the last whole line of f, the offset just past its newline,
// and any bytes after that.
func LastLine(f File) (raw []byte, end int64, torn []byte, err error) {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, 0, nil, err
	}
	for window := int64(2048); ; window *= 8 {
		from := max(0, size-window)
		tail := make([]byte, size-from)
		if _, err := f.ReadAt(tail, from); err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, nil, err
		}
		newline := bytes.LastIndexByte(tail, '\n')
		line := tail[:max(newline, 0)]
		if start := bytes.LastIndexByte(line, '\n') + 1; start > 0 || from == 0 {
			return line[start:], from + int64(newline) + 1, tail[newline+1:], nil
		}
	}
}
