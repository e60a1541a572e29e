package files

import (
	"crypto/sha256"
	"io"

	"bailiff/record"
)

// Hash returns the SHA-256 and the size of what [Read] would return, without holding it in memory.
func Hash(path string, limit int64) (record.Hash, int64, error) {
	f, size, err := openRegular(path, limit)
	if err != nil {
		return record.Hash{}, 0, err
	}
	defer f.Close()
	sum := sha256.New()
	size, err = io.CopyN(sum, f, size)
	return record.Hash(sum.Sum(nil)), size, err
}
