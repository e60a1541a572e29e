package files

import (
	"io/fs"
	"time"
)

// Info is what the disk says of a file without opening it. The zero Info is a file that is not there.
type Info struct {
	// Stamp differs after any change, even one that puts the modification time back.
	Stamp uint64
	Dir   bool
	// Mode holds the permissions and one of ModeDir, ModeSymlink and ModeIrregular, or none for a plain file.
	Mode fs.FileMode
	Size int64

	modified, changed int64 // in nanoseconds
}

// Exists reports whether the file is there.
func (i Info) Exists() bool { return i.Stamp != 0 }

// Modified is when the file's content was written, which a program can set.
func (i Info) Modified() time.Time { return time.Unix(0, i.modified) }

// Changed is when the file last changed in any way.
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

// Mix makes one stamp of several numbers. It is never zero.
func Mix(values ...uint64) (stamp uint64) {
	for _, v := range values {
		stamp = (stamp ^ v) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 32
	}
	return stamp | 1<<63
}
