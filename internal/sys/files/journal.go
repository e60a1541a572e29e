package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"bailiff/record"
)

// AppendJSON durably adds values to a file of one JSON value a line, in place
// of any torn last line. The caller keeps other writers out.
func AppendJSON[T any](path string, values ...T) error {
	if len(values) == 0 {
		return nil
	}
	lines, err := encodeLines(values)
	if err != nil {
		return err
	}
	f, err := Open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	_, end, _, err := record.LastLine(f)
	if err == nil {
		_, err = f.WriteAt(lines, end)
	}
	if err == nil {
		err = errors.Join(f.Truncate(end+int64(len(lines))), f.Sync())
	}
	return errors.Join(err, f.Close())
}

// WriteJSON replaces the file with one that holds only values.
func WriteJSON[T any](path string, values ...T) error {
	lines, err := encodeLines(values)
	if err != nil {
		return err
	}
	return Write(path, lines, 0o600)
}

func encodeLines[T any](values []T) ([]byte, error) {
	var lines bytes.Buffer
	out := json.NewEncoder(&lines)
	for _, value := range values {
		if err := out.Encode(value); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

// ReadJSON returns what AppendJSON wrote. A missing file holds nothing.
func ReadJSON[T any](path string) ([]T, error) {
	f, err := Open(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	var values []T
	for raw, err := range record.Lines(f) {
		var value T
		if err == nil {
			err = json.Unmarshal(raw, &value)
		}
		if err != nil {
			return values, fmt.Errorf("%s:%d: %w", path, len(values)+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}
