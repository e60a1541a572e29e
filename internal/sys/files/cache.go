package files

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"os"
)

const cacheHeader = sha256.Size + 8

// SaveCache stores data under a checksum. It writes in place, which costs far
// less than a rename: a reader that meets half a write sees no cache, and rebuilds it.
func SaveCache(path string, data []byte) error {
	f, err := Open(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	buf := append(make([]byte, 0, cacheHeader+len(data)), sum[:]...)
	_, err = f.Write(append(binary.BigEndian.AppendUint64(buf, uint64(len(data))), data...))
	return errors.Join(err, f.Close())
}

// LoadCache returns what SaveCache stored, or false if it is missing or damaged.
func LoadCache(path string) ([]byte, bool) {
	file, err := Read(path, 1<<30)
	if err != nil || len(file) < cacheHeader {
		return nil, false
	}
	size, data := binary.BigEndian.Uint64(file[sha256.Size:]), file[cacheHeader:]
	if size > uint64(len(data)) || sha256.Sum256(data[:size]) != [sha256.Size]byte(file) {
		return nil, false
	}
	return data[:size], true
}
