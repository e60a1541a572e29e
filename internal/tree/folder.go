package tree

import (
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// A place is a folder that a scan has reached, and what it inherits from above.
type place struct {
	path string      // from the top of the scan, with slashes
	repo *repository // nil outside git
	name string      // from the top of repo

	rules    uint64 // stands for the ignore rules, attributes and limits in force
	ignored  bool   // git ignores the folder
	newIndex bool   // git's index may have changed since the latest look
	counted  bool   // it lies in a folder that was found to be small enough
	inGitDir bool   // it is part of a .git folder that is saved as plain files
}

func (p place) below(name string) place {
	p.path, p.name = slashJoin(p.path, name), slashJoin(p.name, name)
	return p
}

// tracked returns the index's entries for everything under the folder.
func (p place) tracked() git.Index {
	if p.repo == nil {
		return nil
	} else if p.name == "" {
		return p.repo.index()
	}
	near := p.repo.index().Under(p.name)
	if len(near) > 0 && near[0].Path == p.name && near[0].Mode() == git.ModeSubmodule {
		return near[:1]
	}
	return near.Under(p.name + "/")
}

func (p place) hashSize() int {
	if p.repo == nil {
		return sha1.Size
	}
	return p.repo.config().HashSize()
}

// folder returns the entry of the folder at a place. old is what the latest look saw of it and below it.
func (sc *scan) folder(at place, old []seen) Entry {
	if sc.isAsBefore(at, old) {
		sc.folders = append(sc.folders, old...)
		for i := range old {
			sc.loose += old[i].loose
		}
		return unpacked(old[0].entry)
	}
	sc.listed = true
	slot := len(sc.folders)
	sc.folders = append(sc.folders, seen{})
	now := seen{path: at.path, rules: at.rules}
	e := sc.visit(at, old, &now)
	if e.Unsaved != 0 {
		now.gaps = gapText(e.Unsaved, "")
	}
	now.below, now.entry = len(sc.folders)-slot-1, e.packed()
	sc.folders[slot] = now
	return e
}

// isAsBefore reports whether nothing that bears on a folder, or on any below it, has changed since the latest look.
func (sc *scan) isAsBefore(at place, old []seen) bool {
	if len(old) == 0 || old[0].changed || old[0].rules != at.rules {
		return false
	}
	return !at.newIndex || old[0].tracked == digest(at.tracked())
}

// visit lists a folder, and fills in now.
func (sc *scan) visit(at place, old []seen, now *seen) Entry {
	path := join(sc.root, at.path)
	info := files.Stat(path)
	e := Entry{Name: at.path[strings.LastIndexByte(at.path, '/')+1:], Mode: info.Mode, gitMode: git.ModeFolder}
	was := &seen{}
	if len(old) > 0 {
		was = &old[0]
	}
	now.stamp, now.tracked = sc.trusted(info), was.tracked
	if len(old) == 0 || at.newIndex {
		now.tracked = digest(at.tracked())
	}
	isKnown := len(old) > 0 && unpacked(was.entry).Unsaved == 0
	if isKnown && was.rules == at.rules {
		at.ignored = was.ignored
	} else if at.path != "" && at.repo != nil && !at.ignored {
		at.ignored = at.repo.ignore().Names(at.name, true)
	}
	at.rules, now.ignored = files.Mix(at.rules, bit(at.ignored)), at.ignored
	e.Unsaved = sc.leavesOut(&at, path, isKnown, now.tracked != 0)
	if e.Unsaved.Expected() && e.Unsaved != 0 {
		now.stamp, e.Mode = unwatched, fs.ModeDir|0o755
	}
	var listing []fs.DirEntry
	if e.Unsaved == 0 {
		listing, e.Unsaved = list(path, maxLoose)
	}
	if e.Unsaved == TooMany && now.tracked != 0 {
		listing, e.Unsaved = list(path, maxLoose+len(at.tracked()))
	}
	if e.Unsaved == 0 {
		e.Unsaved = sc.enter(&at, listing, &e, was, now)
	}
	if e.Unsaved != 0 {
		return e
	}
	earlier := sc.earlierFiles(at, old, now)
	entries := sc.entries(at, listing, earlier, subfolders(old), now)
	if earlier.entries != nil && slices.Equal(entries, earlier.entries) {
		before := unpacked(was.entry)
		e.Content, e.Object, e.Size = before.Content, before.Object, before.Size
		return e
	}
	stored := fill(&e, entries, at.hashSize())
	sc.remember(e.Content, entries)
	if sc.Home != "" && sc.purpose != weighing && sc.failed == nil {
		sc.failed = sc.put(e.Content, stored)
	}
	return e
}

// trusted returns a file's stamp, or zero if the file could yet change and keep it.
func (sc *scan) trusted(info files.Info) uint64 {
	if info.Fresh(sc.began) {
		return 0
	}
	return info.Stamp
}

// list returns a folder's entries, sorted by name, or why it cannot.
func list(path string, limit int) (listing []fs.DirEntry, why Reason) {
	dir, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, Unreadable
	}
	defer dir.Close()
	listing, err = dir.ReadDir(limit + 1)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, Unreadable
	case len(listing) > limit:
		return nil, TooMany
	}
	slices.SortFunc(listing, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listing, 0
}

// enter takes up what a folder itself adds to its place: a repository that starts there, and its own ignore rules and attributes.
func (sc *scan) enter(at *place, listing []fs.DirEntry, e *Entry, was, now *seen) Reason {
	path := join(sc.root, at.path)
	if has(listing, ".git") && !at.inGitDir {
		if why := sc.enterRepository(at, path, e); why != 0 {
			return why
		}
	}
	if at.repo != nil && (at.name == "" || at.path == "") {
		e.gitDir = at.repo.Common
		at.repo.describe(at, was, now)
		if at.newIndex && len(at.tracked()) > maxTracked {
			return TooMany
		}
	}
	for _, name := range [...]string{".gitignore", ".gitattributes"} {
		if at.repo != nil && has(listing, name) {
			info := files.Stat(join(path, name))
			at.rules = files.Mix(at.rules, info.Stamp, bit(info.Fresh(sc.began)))
		}
	}
	return 0
}

func (sc *scan) enterRepository(at *place, path string, e *Entry) Reason {
	found, ok := git.Find(path)
	if !ok || found.Root != path {
		return 0
	}
	outer := at.repo
	if sc.purpose == looking && outer != nil && outer.Common == found.Common {
		return OtherTree
	}
	if outer != nil && at.path != "" {
		e.Ignored = !outer.index().Has(at.name) // a submodule counts, and a clone that only lies here does not
	}
	*at = place{path: at.path, rules: at.rules, counted: at.counted}
	if sc.purpose == looking || !files.Inside(sc.root, found.Common) {
		at.repo, at.counted = sc.repository(found), false
	}
	return 0
}

func has(listing []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(listing, name, func(d fs.DirEntry, name string) int { return strings.Compare(d.Name(), name) })
	return found
}

// entries returns the entries for a folder's listing, and notes its files in now.
func (sc *scan) entries(at place, listing []fs.DirEntry, earlier earlier, subtrees map[string][]seen, now *seen) []Entry {
	dir, ok := files.OpenFolder(join(sc.root, at.path))
	if !ok {
		now.stamp = 0
		return nil
	}
	defer dir.Close()
	entries := make([]Entry, 0, len(listing))
	var names, stamps []byte
	for _, d := range listing {
		name := d.Name()
		if d.IsDir() {
			entries = append(entries, sc.folder(at.below(name), subtrees[name]))
			continue
		}
		if sc.watching && !sc.scope.Protects(join(sc.root, slashJoin(at.path, name))) {
			continue
		}
		info := dir.Lstat(name)
		if !isFile(info) {
			continue
		}
		e, settled := earlier.again(sc, at, name, info)
		stamp := sc.trusted(info)
		if !settled {
			stamp = 0
		}
		names = append(append(names, name...), 0)
		stamps = binary.LittleEndian.AppendUint64(stamps, stamp)
		if e.Unsaved != 0 && e.Unsaved != SavingOff {
			now.gaps += gapText(e.Unsaved, name)
		}
		if !e.InGit {
			now.loose++
			sc.loose++
		}
		entries = append(entries, e)
	}
	now.names, now.stamps = string(names), string(stamps)
	return entries
}

// isFile reports whether info is of a plain file or a link. Pipes, sockets and devices hold nothing to save.
func isFile(info files.Info) bool {
	return info.Exists() && info.Mode&(fs.ModeDir|fs.ModeIrregular) == 0
}

// earlier is what the latest look knew of the files in one folder.
type earlier struct {
	entries []Entry
	stamps  map[string]uint64
	// stands says that git's rules and index are the same for them, so that a file that is the same keeps its entry.
	stands bool
}

func (sc *scan) earlierFiles(at place, old []seen, now *seen) earlier {
	now.own = at.rules
	if len(old) == 0 {
		return earlier{}
	}
	was := &old[0]
	entries, _ := sc.list(unpacked(was.entry)) // without it, every file is read again
	found := earlier{entries: entries, stamps: was.stampsByName()}
	found.stands = was.own == now.own && was.tracked == now.tracked && was.gitStamp == now.gitStamp
	return found
}

// again returns a file's entry, doing as little as what is known of it allows. It reports false if the next look should try again.
func (l earlier) again(sc *scan, at place, name string, info files.Info) (e Entry, settled bool) {
	was := find(l.entries, name)
	untouched := was.Exists() && l.stamps[name] == info.Stamp
	if untouched && l.stands {
		return was, true
	}
	if l.stands && l.stamps[name] == 0 && sc.stillIs(was, join(sc.root, slashJoin(at.path, name)), info) {
		return was, true
	}
	known := Entry{}
	if untouched {
		known = was
	}
	e, settled = sc.file(at, name, info, known)
	if was.stamp == info.Stamp {
		e.stamp = was.stamp // an earlier state knows it by this alone
	}
	return e, settled
}
