package pins

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/sys/files"
)

// workCopy is a throwaway copy of the source. Copying a large tree for every
// run would cost far more than most checks, so reset undoes what the last run
// did instead, and leaves a copy as good as fresh.
type workCopy struct {
	*source
	dir     string
	made    []stamp // of each file as it was copied; zero if it must be copied again
	watcher *watcher
}

// A manifest has, for each file: its path, a NUL, its stamp in the source and its stamp in the copy.
const manifestSuffix, stampsSize = ".manifest", 6 * 8

// openCopy takes up the copy that an earlier run left in dir, or starts one.
func openCopy(s *source, dir string) *workCopy {
	c := &workCopy{source: s, dir: dir, made: make([]stamp, len(s.files))}
	data, _ := files.LoadCache(dir + manifestSuffix)
	for rest := string(data); rest != ""; {
		name, stamps, _ := strings.Cut(rest, "\x00")
		if len(stamps) < stampsSize {
			break
		}
		number := func(i int) int64 { return int64(binary.LittleEndian.Uint64([]byte(stamps[8*i : 8*i+8]))) }
		if i, found := s.find(name); found && s.files[i].stamp == (stamp{number(0), number(1), number(2)}) {
			c.made[i] = stamp{number(3), number(4), number(5)}
		}
		rest = stamps[stampsSize:]
	}
	return c
}

// save notes what the copy holds, for the next run. scanned is when the source was listed.
func (c *workCopy) save(scanned time.Time) error {
	var data []byte
	for i, f := range c.files {
		if f.settled(scanned) {
			made := c.made[i]
			data = append(append(data, f.path...), 0)
			for _, n := range [...]int64{f.stamp.Size, f.stamp.Modified, f.stamp.Mode, made.Size, made.Modified, made.Mode} {
				data = binary.LittleEndian.AppendUint64(data, uint64(n))
			}
		}
	}
	return files.SaveCache(c.dir+manifestSuffix, data)
}

// reset makes the copy the same as the source, and then gives some files other text.
func (c *workCopy) reset(mutated map[string]string) error {
	err := c.restore()
	if err != nil {
		return err
	}
	for name, text := range mutated {
		i, _ := c.find(name) // the mutant was made from it
		err = errors.Join(err, c.write(i, func(w io.Writer) error { _, err := io.WriteString(w, text); return err }))
		c.made[i] = stamp{}
	}
	return err
}

func (c *workCopy) restore() error {
	if touched, known := c.watcher.touched(); known && c.restoreFolders(touched) == nil {
		return nil
	}
	c.watcher.close()
	c.watcher = nil
	for _, f := range c.folders { // parents first, so that no path passes through a link
		dir := filepath.Join(c.dir, f.path)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || info.Mode()&0o700 != 0o700 {
			if err := errors.Join(files.RemoveAll(dir), os.Mkdir(dir, 0o755)); err != nil {
				return err
			}
		}
	}
	err := c.restoreFolders(c.folders)
	if err == nil {
		c.watcher = watch(c.dir, c.folders)
	}
	return err
}

func (c *workCopy) restoreFolders(folders []folder) error {
	return each(len(folders), func(i int) error { return c.restoreFolder(folders[i]) })
}

func (c *workCopy) restoreFolder(f folder) error {
	dir, err := files.Open(filepath.Join(c.dir, f.path), os.O_RDONLY)
	if err != nil {
		return err
	}
	present, err := dir.Readdir(-1)
	if err = errors.Join(err, dir.Close()); err != nil {
		return err
	}
	intact := make(map[string]bool, len(present))
	for _, info := range present {
		if i, known := f.names[info.Name()]; known && (i == isFolder || stampOf(info) == c.made[i]) {
			intact[info.Name()] = true
		} else if err := files.RemoveAll(filepath.Join(dir.Name(), info.Name())); err != nil {
			return err
		}
	}
	for name, i := range f.names {
		if !intact[name] {
			if err := c.write(i, func(w io.Writer) error { return c.read(c.files[i], w) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *workCopy) write(i int, fill func(io.Writer) error) error {
	f := c.files[i]
	to := filepath.Join(c.dir, f.path)
	create := func() error {
		switch {
		case f.link != "":
			return os.Symlink(f.link, to)
		case f.lent != nil:
			return f.lent.Create(c.dir)
		}
		out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fs.FileMode(f.stamp.Mode).Perm())
		if err != nil {
			return err
		}
		// The kernel stamps writes by a coarse clock. An exact time differs
		// from that of any later write, however soon it comes.
		return errors.Join(fill(out), out.Close(), os.Chtimes(to, time.Time{}, time.Now()))
	}
	err := create()
	if errors.Is(err, fs.ErrExist) {
		err = errors.Join(os.Remove(to), create())
	}
	if err != nil {
		return err
	}
	info, err := os.Lstat(to)
	if err == nil {
		c.made[i] = stampOf(info)
	}
	return err
}
