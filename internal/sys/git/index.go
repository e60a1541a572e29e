package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"bailiff/internal/sys/files"
)

const (
	maxIndex = 256 << 20
	maxBlob  = 64 << 20 // a larger file that was touched counts as modified
)

var errIndex = errors.New("git's index is damaged, split, or of an unknown version")

// The modes that git gives to what a tree holds.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	ModeFolder     = 0o40000
	ModeSubmodule  = 0o160000
)

// Entry is a tracked file as the index has it.
type Entry struct {
	Path string // from the top of the work tree, with slashes

	fixed  string // the part of the entry that comes before its flags
	absent bool
}

// Where an entry keeps each of its numbers.
const (
	atChanged  = 0
	atModified = 8
	atMode     = 24
	atSize     = 36
	atObject   = 40
)

func (e Entry) number(at int) uint32 { return binary.BigEndian.Uint32([]byte(e.fixed[at : at+4])) }

func (e Entry) isTime(at int, t time.Time) bool {
	return e.number(at) == uint32(t.Unix()) && e.number(at+4) == uint32(t.Nanosecond())
}

// Object returns the id of the staged content, as raw bytes.
func (e Entry) Object() string { return e.fixed[atObject:] }

// Mode returns one of git's modes.
func (e Entry) Mode() uint32 { return e.number(atMode) }

// Absent reports whether a sparse checkout leaves the file out.
func (e Entry) Absent() bool { return e.absent }

// Describes reports whether the file has not been touched since git last read it.
// Git can miss a change made in the moment that it wrote the index, so that time counts too.
func (e Entry) Describes(file files.Info, indexWritten time.Time) bool {
	return e.number(atSize) == uint32(file.Size) && e.isTime(atModified, file.Modified()) &&
		(runtime.GOOS == "windows" || e.isTime(atChanged, file.Changed())) && file.Modified().Before(indexWritten)
}

// Index is the list of tracked files, sorted by path.
type Index []Entry

// Index reads the index, in versions 2 to 4. A repository without one has no tracked files.
func (r Repo) Index() (Index, error) { return r.IndexWith(r.Config("").HashSize()) }

// HashSize returns the length in bytes of the repository's object ids.
func (c Config) HashSize() int {
	if c.Get("extensions.objectformat") == "sha256" {
		return sha256.Size
	}
	return sha1.Size
}

// IndexWith is Index for a caller that has read the configuration already.
func (r Repo) IndexWith(hashSize int) (Index, error) {
	data, err := files.Read(filepath.Join(r.Dir, "index"), maxIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return parseIndex(data, hashSize)
}

// parseIndex follows gitformat-index(5). The entries share the memory of data.
func parseIndex(data []byte, hashSize int) (Index, error) {
	if len(data) < 12 || string(data[:4]) != "DIRC" {
		return nil, errIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), uint64(binary.BigEndian.Uint32(data[8:]))
	if version < 2 || version > 4 || count > uint64(len(data)/(atObject+hashSize)) {
		return nil, errIndex
	}
	rest := unsafe.String(&data[0], len(data))[12:]
	index, previous := make(Index, 0, count), ""
	for range count {
		e, size := parseEntry(rest, previous, version, atObject+hashSize)
		if size == 0 || size > len(rest) || e.Path == "" {
			return nil, errIndex
		}
		if e.Path != previous { // a conflict has an entry for each side
			index = append(index, e)
		}
		previous, rest = e.Path, rest[size:]
	}
	if strings.HasPrefix(rest, "link") {
		return nil, errIndex
	}
	return index, nil
}

// parseEntry returns the entry that data starts with and its size, which is zero if it is damaged.
func parseEntry(data, previous string, version uint32, fixed int) (e Entry, size int) {
	if len(data) < fixed+4 {
		return e, 0
	}
	e.fixed, size = data[:fixed], fixed+2
	if data[fixed]&0x40 != 0 { // extended flags follow
		e.absent = data[size]&0x40 != 0
		size += 2
	}
	if version == 4 { // the path starts with part of the one before
		drop := -1
		for more := true; more; size++ {
			if size >= len(data) || drop > len(previous) {
				return e, 0
			}
			drop, more = (drop+1)<<7|int(data[size]&0x7f), data[size]&0x80 != 0
		}
		if drop > len(previous) || len(previous) > 1<<12 {
			return e, 0
		}
		e.Path = previous[:len(previous)-drop]
	}
	length := strings.IndexByte(data[size:], 0)
	if length < 0 {
		return e, 0
	}
	e.Path += data[size : size+length]
	size += length + 1
	if version < 4 {
		size = (size + 7) &^ 7
	}
	return e, size
}

// Under returns the entries whose paths start with prefix, such as "src/".
func (x Index) Under(prefix string) Index {
	from := sort.Search(len(x), func(i int) bool { return x[i].Path >= prefix })
	x = x[from:]
	return x[:sort.Search(len(x), func(i int) bool { return !strings.HasPrefix(x[i].Path, prefix) })]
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
		return e.Mode() != ModeSubmodule && !e.absent
	case e.number(atSize) != 0 && uint32(info.Size()) != e.number(atSize):
		return true
	case uint32(info.Size()) == e.number(atSize) && e.isTime(atModified, info.ModTime()):
		return false
	}
	var content []byte
	if info.Mode()&fs.ModeSymlink != 0 {
		target, _ := os.Readlink(path)
		content = []byte(filepath.ToSlash(target))
	} else if content, err = files.Read(path, maxBlob); err != nil {
		return true
	}
	return !e.Holds(content)
}

// Holds reports whether the staged content is this, give or take converted line ends.
func (e Entry) Holds(content []byte) bool {
	return e.holds(content) || e.holds(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

func (e Entry) holds(content []byte) bool {
	return ObjectID("blob", content, len(e.Object())) == e.Object()
}

// ObjectID returns, as raw bytes, the id that git gives to an object of a kind such as "blob" or "tree".
func ObjectID(kind string, content []byte, hashSize int) string {
	hash := sha1.New()
	if hashSize == sha256.Size {
		hash = sha256.New()
	}
	hash.Write([]byte(kind + " " + strconv.Itoa(len(content)) + "\x00"))
	hash.Write(content)
	return string(hash.Sum(nil))
}
