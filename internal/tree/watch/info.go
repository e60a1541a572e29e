package watch

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/sys/files"
)

// maxHashed is the size above which a file counts as changed whenever it is written.
const maxHashed = 8 << 20

// Info is what the disk says of a file without opening it. The zero Info is a file that is not there.
type Info struct {
	// Stamp differs after any change, even one that puts the modification time back.
	Stamp uint64
	Dir   bool

	changed, size    int64
	link, executable bool
}

// Changed is when the file last changed.
func (i Info) Changed() time.Time { return time.Unix(0, i.changed) }

// Fresh reports whether the file changed so lately that another change could leave the same stamp.
func (i Info) Fresh(now time.Time) bool {
	tick := 12 * time.Millisecond
	if i.changed%1e9 == 0 {
		tick = 2 * time.Second // a disk that counts whole seconds
	}
	age := now.Sub(i.Changed())
	return i.Stamp != 0 && age < tick && age > -time.Second // a time further ahead is another machine's clock
}

func mix(values ...uint64) (stamp uint64) {
	for _, v := range values {
		stamp = (stamp ^ v) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 32
	}
	return stamp | 1
}

// Digest stands for a file's content and whether it can be run. The zero Digest is not known.
type Digest [16]byte

// Sum is the digest of a file with this content.
func Sum(content []byte, executable bool) Digest {
	sum := sha256.Sum256(content)
	if executable {
		sum[0] ^= 1
	}
	return Digest(sum[:16])
}

// Read returns the digest of the file at path, and whether anything is there.
func Read(path string) (digest Digest, exists bool) {
	d, ok := openDir(filepath.Dir(path))
	if !ok {
		return Digest{}, false
	}
	defer d.close()
	info := d.lstat(filepath.Base(path))
	return digestOf(path, info), info.Stamp != 0
}

func digestOf(path string, info Info) Digest {
	if info.link {
		target, _ := os.Readlink(path)
		return Sum([]byte("link to "+target), false)
	}
	if info.Stamp == 0 || info.size > maxHashed {
		return Digest{}
	}
	content, err := files.Read(path, maxHashed)
	if err != nil {
		return Digest{}
	}
	return Sum(content, info.executable)
}
