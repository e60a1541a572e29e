package session

import (
	"bytes"
	"io"
	"iter"
	"os"
	"slices"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Lines yields the chain's lines of the given kinds, or all of them. A Body is
// valid until the next line. Damaged lines are left for verify to report.
func (s *Session) Lines(kinds ...string) iter.Seq2[record.Line, error] {
	return func(yield func(record.Line, error) bool) {
		chain, err := files.Open(s.Path(ChainFile), os.O_RDONLY)
		if err != nil {
			yield(record.Line{}, err)
			return
		}
		defer chain.Close()
		for raw, err := range record.Lines(chain) {
			if err != nil {
				yield(record.Line{}, err)
				return
			}
			if len(kinds) > 0 && !slices.Contains(kinds, string(record.KindOf(raw))) {
				continue
			}
			if line, err := record.Parse(raw); err == nil && !yield(line, nil) {
				return
			}
		}
	}
}

// Tail returns the whole lines within the last size bytes of the chain, and
// whether they are all of it.
func (s *Session) Tail(size int64) (lines []byte, whole bool, err error) {
	chain, err := files.Open(s.Path(ChainFile), os.O_RDONLY)
	if err != nil {
		return nil, false, err
	}
	defer chain.Close()
	end, err := chain.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, false, err
	}
	from := max(0, end-size)
	lines = make([]byte, end-from)
	if _, err := chain.ReadAt(lines, from); err != nil {
		return nil, false, err
	}
	if from > 0 {
		_, lines, _ = bytes.Cut(lines, []byte("\n"))
	}
	return lines[:bytes.LastIndexByte(lines, '\n')+1], from == 0, nil
}

// FindCall returns the latest call line with this id, looking back over at most 8 MB.
func (s *Session) FindCall(id string) (record.Line, bool) {
	mark := []byte(`"kind":"` + entry.KindCall + `","body":{"id":"` + id + `"`)
	for size := int64(2 << 10); size <= 8<<20; size *= 16 {
		tail, whole, _ := s.Tail(size)
		if at := bytes.LastIndex(tail, mark); at >= 0 {
			raw, _, _ := bytes.Cut(tail[bytes.LastIndexByte(tail[:at], '\n')+1:], []byte("\n"))
			line, err := record.Parse(raw)
			return line, err == nil
		}
		if whole {
			break
		}
	}
	return record.Line{}, false
}
