package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
)

const (
	maxIndex = 256 << 20
	maxBlob  = 64 << 20 // a larger file that was touched counts as modified
)

var errIndex = errors.New("git's index is damaged, split, or of an unknown version")

// Entry is a tracked file as the index has it.
type Entry struct {
	Path string // from the top of the work tree, with slashes

	object           []byte
	mode, size       uint32
	seconds, nanosec uint32
	absent           bool // left out of a sparse checkout
}

// Index is the list of tracked files, sorted by path.
type Index []Entry

// Index reads the index, in versions 2 to 4. A repository without one has no tracked files.
func (r Repo) Index() (Index, error) {
	data, err := files.Read(filepath.Join(r.Dir, "index"), maxIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if r.Config("").Get("extensions.objectformat") == "sha256" {
		return parseIndex(data, sha256.Size)
	}
	return parseIndex(data, sha1.Size)
}

// parseIndex follows gitformat-index(5).
func parseIndex(data []byte, hashSize int) (Index, error) {
	be := binary.BigEndian
	if len(data) < 12 || string(data[:4]) != "DIRC" {
		return nil, errIndex
	}
	version, count, fixed := be.Uint32(data[4:]), uint64(be.Uint32(data[8:])), 40+hashSize+2
	if version < 2 || version > 4 || count > uint64(len(data)/fixed) {
		return nil, errIndex
	}
	index, previous := make(Index, 0, count), ""
	for data = data[12:]; count > 0; count-- {
		if len(data) < fixed+2 {
			return nil, errIndex
		}
		e := Entry{seconds: be.Uint32(data[8:]), nanosec: be.Uint32(data[12:]), mode: be.Uint32(data[24:]), size: be.Uint32(data[36:]), object: data[40 : 40+hashSize]}
		at := fixed
		if data[fixed-2]&0x40 != 0 { // extended flags follow
			e.absent = data[at]&0x40 != 0
			at += 2
		}
		if version == 4 { // the path starts with part of the one before
			drop := -1
			for more := true; more; at++ {
				if at >= len(data) || drop > len(previous) {
					return nil, errIndex
				}
				drop, more = (drop+1)<<7|int(data[at]&0x7f), data[at]&0x80 != 0
			}
			if drop > len(previous) || len(previous) > 1<<12 {
				return nil, errIndex
			}
			e.Path = previous[:len(previous)-drop]
		}
		length := bytes.IndexByte(data[at:], 0)
		if length < 0 {
			return nil, errIndex
		}
		e.Path += string(data[at : at+length])
		at += length + 1
		if version < 4 {
			at = (at + 7) &^ 7
		}
		if at > len(data) || e.Path == "" {
			return nil, errIndex
		}
		if e.Path != previous { // a conflict has an entry for each side
			index = append(index, e)
		}
		previous, data = e.Path, data[at:]
	}
	if bytes.HasPrefix(data, []byte("link")) {
		return nil, errIndex
	}
	return index, nil
}

// Find returns the entry for a path from the top of the work tree.
func (x Index) Find(name string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(x, name, func(e Entry, name string) int { return strings.Compare(e.Path, name) })
	if !ok {
		return Entry{}, false
	}
	return x[i], true
}

// Has reports whether a path from the top of the work tree is tracked.
func (x Index) Has(name string) bool {
	_, ok := x.Find(name)
	return ok
}

// Modified reports whether a tracked file is missing or differs from the
// index. It does not see a change that is staged; Status does.
func (r Repo) Modified(e Entry) bool {
	path := filepath.Join(r.Root, e.Path)
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return !e.absent
	case info.IsDir():
		return e.mode>>12 != 0o16 && !e.absent // not a submodule
	case e.size != 0 && uint32(info.Size()) != e.size:
		return true
	case uint32(info.Size()) == e.size && uint32(info.ModTime().Unix()) == e.seconds && uint32(info.ModTime().Nanosecond()) == e.nanosec:
		return false
	}
	var content []byte
	if info.Mode()&fs.ModeSymlink != 0 {
		target, _ := os.Readlink(path)
		content = []byte(filepath.ToSlash(target))
	} else if content, err = files.Read(path, maxBlob); err != nil {
		return true
	}
	return !e.holds(content) && !e.holds(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

func (e Entry) holds(content []byte) bool {
	hash := sha1.New()
	if len(e.object) == sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return bytes.Equal(hash.Sum(nil), e.object)
}
