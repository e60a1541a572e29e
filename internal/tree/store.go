package tree

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
)

// Folder is the store's name within the home.
const Folder = "saved"

// The store's own folders and files.
const (
	objectsDir = "objects" // contents and lists of entries, each named by its hash
	statesDir  = "states"  // for each state's ID, its top folder
	looksDir   = "looks"   // for each work tree, a cache of the latest look
	toldDir    = "told"    // an empty file for each thing that the user has been told is not covered
	prunedFile = "pruned"  // its time is that of the latest pruning
	grownFile  = "grown"   // one byte long for each megabyte saved since the last pruning, or that it had to spare
)

const megabyte = 1 << 20

// Why a content cannot be had.
var (
	ErrGone    = errors.New("it is no longer saved")
	ErrDamaged = errors.New("the saved copy is damaged")
)

// Limits bound the store.
type Limits struct {
	Keep    time.Duration // how long a call can be undone
	Store   int64         // bytes in all
	File    int64         // the largest file that a look saves
	Named   int64         // the most that is saved of one path that a call names, and of one work tree
	Enabled bool          // contents are saved at all
}

// Store keeps states and contents in Bailiff's home. It is not safe for use by several goroutines, but any number of processes can share one.
type Store struct {
	Home   home.Home // if it is empty, nothing is kept
	Limits Limits
	// Patient lets a look take as long as it needs. It is for the background.
	Patient bool

	batch    *batch
	hasGrown bool             // it has added to grownFile
	lists    map[Hash][]Entry // the folders that have been read or made
	room     *int64           // the bytes that may yet be written, once the disk has been asked
}

// Open returns the store in a home. It does not touch the disk.
func Open(h home.Home, config home.UndoConfig) *Store {
	// People write a huge number for "no limit". Unbounded, it would overflow into one that keeps nothing.
	const mostDays, mostMB = 36500, 1 << 30
	usual := home.DefaultUndo()
	size := cmp.Or(min(max(config.MaxMB, 0), mostMB), usual.MaxMB) * megabyte
	return &Store{Home: h, Limits: Limits{
		Keep:    time.Duration(cmp.Or(min(max(config.KeepDays, 0), mostDays), usual.KeepDays)) * 24 * time.Hour,
		Store:   size,
		File:    cmp.Or(min(max(config.MaxFileMB, 0), mostMB), usual.MaxFileMB) * megabyte,
		Named:   size / 4,
		Enabled: home.On(config.Save) && h != "",
	}}
}

// Path returns the path of one of the store's folders, or of a file in it.
func (s *Store) Path(dir, name string) string {
	return join(join(join(string(s.Home), Folder), dir), name)
}

func (s *Store) objectPath(h Hash) string { return s.Path(objectsDir, h.String()) }

func hashOf(content []byte) Hash { return Hash(git.ObjectID("blob", content, sha1.Size)) }

// roomLeft returns how much can be written before the disk is down to its last twentieth.
func (s *Store) roomLeft() int64 {
	if s.room == nil {
		free, size := files.Space(string(s.Home))
		room := free - size/20
		if size == 0 {
			room = s.Limits.Store
		}
		s.room = &room
	}
	return *s.room
}

// HasRoom reports whether more than a twentieth of the disk is free, without which nothing is saved.
func (s *Store) HasRoom() bool { return s.roomLeft() > 0 }

// CanSave reports whether the store takes anything at all, by making a file in it. A home that is not set up yet counts as one that does.
func (s *Store) CanSave() bool {
	dir := s.Path(objectsDir, "")
	if !files.Stat(dir).Exists() {
		dir = string(s.Home)
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name())) == nil && s.HasRoom()
}

// keep saves a file's content, and says why if it could not.
func (s *Store) keep(h Hash, content []byte) Reason {
	size := int64(len(content))
	switch {
	case !s.Limits.Enabled:
		return SavingOff
	case size >= s.roomLeft() && !s.refresh(h, content), size < s.roomLeft() && s.put(h, content) != nil:
		return NoRoom
	}
	*s.room -= size
	return 0
}

// put stores content under its hash. It writes in place, which costs half of
// what a rename does: whoever reads an object checks it against its name.
func (s *Store) put(h Hash, content []byte) error {
	err := s.Home.Into(s.objectPath(h), func(path string) error { return create(path, content) })
	switch {
	case !errors.Is(err, fs.ErrExist):
	case s.refresh(h, content):
		return nil
	default: // its writer was killed, or is still at work
		err = files.Replace(s.objectPath(h), content)
	}
	if err == nil {
		// The hash decides whether to round up, so that small files add up rightly although few of them cost a write.
		rounding := int64(binary.BigEndian.Uint32([]byte(h[:4])) % megabyte)
		s.noteGrowth((onDisk(int64(len(content))) + rounding) / megabyte)
	}
	return err
}

func create(path string, content []byte) error {
	f, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	err = errors.Join(err, f.Close())
	if err != nil {
		_ = os.Remove(path) // the first error is the one to report
	}
	return err
}

// refresh reports whether the store has a sound copy already. It marks the copy as in use, so that a pruning under way spares it.
func (s *Store) refresh(h Hash, content []byte) bool {
	now := time.Now()
	if os.Chtimes(s.objectPath(h), now, now) != nil {
		return false
	}
	stored, err := files.Read(s.objectPath(h), int64(len(content)))
	return err == nil && bytes.Equal(stored, content)
}

func (s *Store) noteGrowth(megabytes int64) {
	if megabytes == 0 {
		return
	}
	s.hasGrown = true
	f, err := files.Open(s.Path(grownFile, ""), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return // the pruning that goes by the clock remains
	}
	defer f.Close()
	_, _ = f.Write(make([]byte, megabytes))
}

// get returns the content stored under a hash, having checked it.
func (s *Store) get(h Hash) ([]byte, error) {
	if s.Home == "" || h == "" {
		return nil, ErrGone
	}
	content, err := files.Read(s.objectPath(h), max(s.Limits.Store, 1<<32))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrGone
	case err != nil:
		return nil, fmt.Errorf("reading the saved copy: %w", err)
	case hashOf(content) != h:
		return nil, ErrDamaged
	}
	return content, nil
}

// Sync waits until the saved copies of some files would survive a power cut. A save does not wait for that by itself.
func (s *Store) Sync(all []File) (err error) {
	for _, f := range all {
		if f.Content != "" && !f.InGit && f.Unsaved == 0 {
			err = errors.Join(err, files.Sync(s.objectPath(f.Content)))
		}
	}
	return err
}

// SyncWay is Sync for the lists that lead from the folder top to the file at path, and for that file.
func (s *Store) SyncWay(top File, path string) error {
	var way []File
	for ; files.Inside(top.Path, path) && len(way) < 100; path = filepath.Dir(path) {
		f, _ := s.Find(top, path)
		way = append(way, f)
	}
	return s.Sync(way)
}
