package tree

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// A sighting is one file as a scan meets it.
type sighting struct {
	path       string
	info       files.Info
	staged     git.Entry // if it is tracked
	isTracked  bool
	conversion git.Conversion
	hashSize   int
}

// file returns the entry for a file or a link, and saves its content if git has none. known is its entry
// from the latest look, if it has not been touched since. It reports false if the next look should try again.
func (sc *scan) file(at place, name string, info files.Info, known Entry) (e Entry, settled bool) {
	f := sighting{path: join(sc.root, slashJoin(at.path, name)), info: info, hashSize: at.hashSize()}
	e = Entry{Name: name, Mode: info.Mode, Size: info.Size, gitMode: gitModeOf(info), Ignored: name == ".git"}
	if at.repo != nil {
		at.repo.tell(&f, &e, at)
	}
	vouched := f.isTracked && f.staged.Describes(info, at.repo.indexWritten)
	if vouched {
		e.Object, e.InGit = Hash(f.staged.Object()), true
	}
	switch {
	case vouched && f.conversion == git.Verbatim && f.hashSize == sha1.Size:
		e.Content = e.Object
		return e, true
	case known.Content != "" && known.Unsaved == 0 && f.conversion == git.Verbatim && (!known.InGit || f.stages(known.Object)):
		e.Content, e.Object, e.InGit = known.Content, known.Object, f.stages(known.Object)
		return e, true
	case vouched && known.InGit && known.Content != "" && known.Object == e.Object:
		e.Content = known.Content
		return e, true
	case vouched && (sc.purpose == weighing || info.Size > sc.Limits.File):
		e.stamp = info.Stamp
		return e, true
	case vouched && sc.purpose == looking && sc.isPast(verifyingTime), vouched && sc.isPast(largeTime):
		e.stamp = info.Stamp
		return e, false
	}
	e.Unsaved = sc.refusal(f)
	if e.Unsaved == 0 && sc.purpose != weighing {
		sc.read(f, &e, vouched)
	}
	if e.Content == "" {
		e.stamp = info.Stamp
		if !vouched { // its stamp stands in for what was not read
			e.Object = Hash(git.ObjectID("stamp", binary.LittleEndian.AppendUint64(nil, info.Stamp), f.hashSize))
		}
	}
	if e.InGit {
		e.Unsaved = 0
	}
	sc.count(e)
	return e, e.Unsaved != NoTime
}

// stillIs reports whether a file that was too fresh to trust at the latest look has turned out to be as it was then.
func (sc *scan) stillIs(was Entry, path string, info files.Info) bool {
	if was.Content == "" || was.Unsaved != 0 || was.Mode != info.Mode || was.Size != info.Size {
		return false
	}
	content, err := readFile(path, was.IsLink(), info.Size)
	return err == nil && hashOf(content) == was.Content
}

func (f sighting) stages(object Hash) bool { return f.isTracked && f.staged.Object() == string(object) }

func gitModeOf(info files.Info) uint32 {
	switch {
	case info.Mode&os.ModeSymlink != 0:
		return git.ModeLink
	case info.Mode&0o100 != 0:
		return git.ModeExecutable
	}
	return git.ModeFile
}

// count adds a file that git could not give back to the scan's totals.
func (sc *scan) count(e Entry) {
	if e.InGit {
		return
	}
	sc.copies++
	if e.Unsaved == 0 || sc.purpose == weighing {
		sc.bytes += e.Size
	}
}

// refusal says why a file is not to be read, if it is not.
func (sc *scan) refusal(f sighting) Reason {
	size := f.info.Size
	isLarge := size > smallFile
	switch {
	case (isLarge || sc.purpose != looking) && sc.bytes+size > sc.Limits.Named, sc.purpose == looking && size > sc.Limits.File:
		return TooLarge
	case sc.watching && sc.loose > maxIgnored:
		return TooMany
	case sc.purpose == weighing && !sc.Limits.Enabled:
		return SavingOff
	case sc.purpose == weighing && sc.bytes+size >= sc.roomLeft():
		return NoRoom
	case sc.purpose != weighing && sc.isPast(readingTime), isLarge && sc.purpose == looking && sc.isPast(largeTime):
		return NoTime
	}
	return 0
}

// read fills in the hashes of a file's content, and saves it unless git has it.
func (sc *scan) read(f sighting, e *Entry, vouched bool) {
	content, err := readFile(f.path, e.IsLink(), max(sc.Limits.File, sc.Limits.Named))
	if err != nil {
		e.Unsaved = Unreadable
		return
	}
	e.Content, e.Size = hashOf(content), int64(len(content))
	object, reversible := f.objectOf(content, e.Content)
	e.InGit = reversible && f.stages(object)
	if !vouched {
		e.Object = object
	}
	if !e.InGit {
		e.Unsaved = sc.keep(e.Content, content)
	}
}

func readFile(path string, isLink bool, limit int64) ([]byte, error) {
	if isLink {
		target, err := os.Readlink(path)
		return []byte(filepath.ToSlash(target)), err
	}
	return files.Read(path, limit)
}

// objectOf returns the id that git would give to a file's content, and whether these very bytes follow from that object.
func (f sighting) objectOf(content []byte, raw Hash) (object Hash, reversible bool) {
	blob := func(data []byte) Hash { return Hash(git.ObjectID("blob", data, f.hashSize)) }
	if f.hashSize != sha1.Size {
		raw = blob(content)
	}
	switch {
	case f.stages(raw) || f.info.Mode&os.ModeSymlink != 0:
	case f.conversion == git.LineEnds && bytes.Contains(content, []byte("\r\n")) && bytes.IndexByte(content, 0) < 0:
		plain := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		return blob(plain), bytes.Equal(withCRLF(plain), content)
	case f.conversion == git.LFS && len(content) > 0:
		sum := sha256.Sum256(content)
		pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + hex.EncodeToString(sum[:]) + "\nsize " + strconv.Itoa(len(content)) + "\n"
		return blob([]byte(pointer)), true
	}
	return raw, true
}

func withCRLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")) }
