package history

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"strconv"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/pack"
	"bailiff/internal/tree"
)

// Dir is the store's folder of journals.
const Dir = "calls"

// A journal is a file that only grows. Each line is "KIND KEY DATA", where DATA is a packed record and its
// checksum in base64. The newline comes first, so that a line torn by a full disk spoils no other.
const (
	kindBefore = "before1"
	kindAfter  = "after1"
	kindTurn   = "turn1"
)

const maxJournal = 1 << 30

// Journal is the calls of one session.
type Journal struct {
	Store   *tree.Store
	Session home.SessionID
	Written time.Time // when it last grew. Only [Journals] fills it

	calls  []*Call
	turn   int
	isRead bool
}

// Open returns a session's journal. It reads nothing until asked.
func Open(s *tree.Store, id home.SessionID) *Journal { return &Journal{Store: s, Session: id} }

func (j *Journal) path() string { return j.Store.Path(Dir, j.Session.FileName()) }

func (j *Journal) append(kind, key string, w pack.Writer, flag int) error {
	j.isRead = false
	data := binary.BigEndian.AppendUint64(w, checksum(w))
	line := base64.RawStdEncoding.AppendEncode([]byte("\n"+kind+" "+key+" "), data)
	f, err := files.Open(j.path(), os.O_WRONLY|os.O_APPEND|flag)
	if err != nil {
		return err
	}
	_, err = f.Write(line)
	return errors.Join(err, f.Close())
}

func checksum(data []byte) uint64 {
	sum := fnv.New64a()
	sum.Write(data)
	return sum.Sum64()
}

// LongestID is the most characters that a call's ID has.
const LongestID = 7

// Begin records a call that is about to run, and gives it its ID.
func (j *Journal) Begin(c *Call) error {
	c.Session = j.Session
	sum := checksum([]byte(j.Session.String() + c.Key + strconv.FormatInt(c.Began.UnixNano(), 10)))
	c.ID = strconv.FormatUint(files.Mix(sum)|1<<28, 16)[9:]
	w := make(pack.Writer, 0, 512)
	w.String(c.ID, c.Project, c.Title)
	w.List(c.Named, c.Outward)
	packTime(&w, c.Began)
	w.Number(uint64(c.Looks))
	w.Number(uint64(c.Watches))
	packFiles(&w, c.Before)
	w.Number(uint64(len(c.Repos)))
	for _, r := range c.Repos {
		r.packBefore(&w)
	}
	return j.Store.Home.Into(j.path(), func(string) error { return j.append(kindBefore, c.Key, w, os.O_CREATE) })
}

// End records what the files were after a call. A later record replaces an earlier one.
func (j *Journal) End(c *Call) error {
	w := make(pack.Writer, 0, 256)
	w.String(c.ID)
	packTime(&w, c.Ran)
	packTime(&w, c.Ended)
	packFiles(&w, c.After)
	w.List(c.Undoes)
	for _, r := range c.Repos {
		r.packAfter(&w)
	}
	return j.append(kindAfter, c.Key, w, 0)
}

// NewTurn records that the user has given a prompt.
func (j *Journal) NewTurn() error {
	err := j.append(kindTurn, "-", nil, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // no call came before
	}
	return err
}

// Sync waits until the journal would survive a power cut.
func (j *Journal) Sync() error { return files.Sync(j.path()) }

func packTime(w *pack.Writer, t time.Time) {
	if t.IsZero() {
		t = time.Unix(0, 0)
	}
	w.Number(uint64(t.UnixNano()))
}

func unpackTime(r *pack.Reader) time.Time {
	if n := r.Number(); n != 0 {
		return time.Unix(0, int64(n))
	}
	return time.Time{}
}

func packFiles(w *pack.Writer, all []tree.File) {
	w.Number(uint64(len(all)))
	for _, f := range all {
		w.String(f.Path)
		f.Pack(w)
	}
}

func unpackFiles(r *pack.Reader) []tree.File {
	all := make([]tree.File, r.Count())
	for i := range all {
		all[i].Path = r.String()
		all[i].Entry = tree.Unpack(r)
	}
	return all
}

// parse returns the parts of a line, or a nil reader if it is torn or damaged.
func parse(line []byte) (kind, key string, r *pack.Reader) {
	parts := bytes.SplitN(line, []byte(" "), 3)
	if len(parts) < 3 {
		return "", "", nil
	}
	data, err := base64.RawStdEncoding.AppendDecode(nil, parts[2])
	end := len(data) - 8
	if err != nil || end < 0 || checksum(data[:end]) != binary.BigEndian.Uint64(data[end:]) {
		return "", "", nil
	}
	return string(parts[0]), string(parts[1]), pack.NewReader(data[:end])
}

func (j *Journal) unpackBefore(key string, r *pack.Reader) *Call {
	c := &Call{
		Session: j.Session, Key: key, ID: r.String(), Project: r.String(), Title: r.String(), Named: r.List(), Outward: r.List(),
		Began: unpackTime(r), Looks: int(r.Number()), Watches: int(r.Number()), Before: unpackFiles(r),
	}
	for range r.Count() {
		c.Repos = append(c.Repos, unpackRepo(r))
	}
	return c
}

func (c *Call) unpackAfter(r *pack.Reader) {
	c.Ran, c.Ended = unpackTime(r), unpackTime(r)
	c.After, c.Undoes = unpackFiles(r), r.List()
	for i := range c.Repos {
		c.Repos[i].unpackAfter(r)
	}
}

// Calls returns the session's calls, oldest first. A journal that is missing or cannot be read has none.
func (j *Journal) Calls() []*Call {
	if j.isRead {
		return j.calls
	}
	j.calls, j.turn, j.isRead = nil, 0, true
	data, _ := files.Read(j.path(), maxJournal)
	byID := map[string]*Call{}
	for line := range bytes.SplitSeq(data, []byte("\n")) {
		switch kind, key, r := parse(line); kind {
		case kindTurn:
			j.turn++
		case kindBefore:
			c := j.unpackBefore(key, r)
			c.Turn, byID[c.ID] = j.turn, c
			j.calls = append(j.calls, c)
		case kindAfter:
			if c := byID[r.String()]; c != nil {
				c.unpackAfter(r)
			}
		}
	}
	return j.calls
}

// Find returns the latest call with a key as it began, or nil. It reads no more of the journal than it must.
func (j *Journal) Find(key string) *Call {
	f, err := files.Open(j.path(), os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	size := files.Stat(j.path()).Size
	for window := int64(2 << 10); ; window *= 16 {
		tail := make([]byte, min(window, size))
		n, _ := f.ReadAt(tail, size-int64(len(tail))) // what was not read holds no line
		if at := bytes.LastIndex(tail[:n], []byte("\n"+kindBefore+" "+key+" ")); at >= 0 {
			line, _, _ := bytes.Cut(tail[at+1:n], []byte("\n"))
			if _, _, r := parse(line); r != nil {
				return j.unpackBefore(key, r)
			}
			return nil
		}
		if window >= size {
			return nil
		}
	}
}
