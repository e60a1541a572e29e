package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// Lines yields each whole line of r without its newline. The bytes are valid
// until the next one. A torn last line is not yielded.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, 16<<10), MaxLine+1)
		lines.Split(func(data []byte, _ bool) (int, []byte, error) {
			if end := bytes.IndexByte(data, '\n'); end >= 0 {
				return end + 1, data[:end], nil
			}
			return 0, nil, nil
		})
		for lines.Scan() {
			if !yield(lines.Bytes(), nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, fmt.Errorf("a line is over the limit of %d bytes: %w", MaxLine, err))
		} else if err != nil {
			yield(nil, err)
		}
	}
}
