package command

import (
	"fmt"
	"io"

	"bailiff/internal/sys/files"
)

// ReadText returns the text of a file, or of standard input for "-". More than
// limit bytes are refused, never cut short.
func (e *Env) ReadText(path string, limit int64) (string, error) {
	if path != "-" {
		data, err := files.Read(path, limit)
		return files.Text(data), err
	}
	data, err := io.ReadAll(io.LimitReader(e.In, limit+1))
	if int64(len(data)) > limit {
		return "", fmt.Errorf("standard input is larger than the limit of %d bytes", limit)
	}
	return files.Text(data), err
}
