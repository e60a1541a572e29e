package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
)

// Read returns the content of a regular file of at most limit bytes. A pipe or
// a device is refused without waiting, so it is safe on a path an agent chose.
func Read(path string, limit int64) ([]byte, error) {
	f, size, err := openRegular(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readFull(f, size)
}

// ReadStart is Read for a text that is worth reading in part. Of a larger file it returns the first limit bytes, less a line that they cut short.
func ReadStart(path string, limit int64) ([]byte, error) {
	f, size, err := openRegular(path, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := readFull(f, min(size, limit))
	if end := bytes.LastIndexByte(data, '\n'); size > limit && end > 0 {
		data = data[:end]
	}
	return data, err
}

func readFull(f *os.File, size int64) ([]byte, error) {
	data := make([]byte, size)
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank meanwhile
	}
	return data[:n], err
}

// openRegular opens a regular file of at most limit bytes, and returns its size too.
func openRegular(path string, limit int64) (*os.File, int64, error) {
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	case info.Size() > limit:
		err = &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than the limit of %d bytes", limit)}
	default:
		return f, info.Size(), nil
	}
	_ = f.Close() // nothing was written
	return nil, 0, err
}
