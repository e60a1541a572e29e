package tree

import (
	"encoding/binary"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// A repository is what a scan knows of one work tree's git folder. It reads nothing until asked, and nothing twice.
type repository struct {
	git.Repo
	user string // the user's home folder

	settings     git.Config
	hasSettings  bool
	entries      git.Index
	hasEntries   bool
	indexWritten time.Time
	ignores      *git.Ignore
	attributes   *git.Attributes
}

func (r *repository) config() git.Config {
	if !r.hasSettings {
		r.settings, r.hasSettings = r.Config(r.userDir()), true
	}
	return r.settings
}

// userDir is empty for a store that has no home.
func (r *repository) userDir() string {
	if filepath.IsAbs(r.user) {
		return r.user
	}
	return ""
}

func (r *repository) index() git.Index {
	if !r.hasEntries {
		r.indexWritten = files.Stat(filepath.Join(r.Dir, "index")).Modified()
		r.entries, _ = r.IndexWith(r.config().HashSize()) // without one every file is saved, which loses nothing
		r.hasEntries = true
	}
	return r.entries
}

func (r *repository) userFile(key, name string) string {
	path := r.config().UserFile(r.userDir(), key, name)
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}

func (r *repository) ignore() *git.Ignore {
	if r.ignores == nil {
		r.ignores = r.IgnoreWith(r.config(), r.userFile("core.excludesfile", "ignore"))
	}
	return r.ignores
}

// tell adds what git knows of a file.
func (r *repository) tell(f *sighting, e *Entry, at place) {
	name := slashJoin(at.name, e.Name)
	f.staged, f.isTracked = r.index().Find(name)
	if !f.isTracked && (e.Ignored || at.ignored || r.ignore().Names(name, false)) {
		e.Ignored = true
		return
	}
	if r.attributes == nil {
		r.attributes = r.Attributes(r.config(), r.userFile("core.attributesfile", "attributes"))
	}
	f.conversion = r.attributes.Conversion(name)
	if f.isTracked && !e.IsLink() && e.gitMode != f.staged.Mode() && git.IsFalse(r.config().Get("core.filemode")) {
		e.gitMode = f.staged.Mode() // the disk cannot say which files may be run
	}
}

// describe notes in now, the top folder of a repository or of a scan, what git's own files say, and passes that on to at.
func (r *repository) describe(at *place, was, now *seen) {
	now.gitFiles, now.gitStamp, now.settings = was.gitFiles, was.gitStamp, was.settings
	if was.gitFiles == "" || stampOf(was.gitFiles) != was.gitStamp {
		rules := []string{
			filepath.Join(r.Common, "info", "exclude"), filepath.Join(r.Common, "info", "attributes"),
			r.userFile("core.excludesfile", "ignore"), r.userFile("core.attributesfile", "attributes"),
		}
		for dir := at.name; dir != ""; { // a scan that starts inside the work tree
			dir = dir[:max(strings.LastIndexByte(dir, '/'), 0)]
			rules = append(rules, filepath.Join(r.Root, dir, ".gitignore"), filepath.Join(r.Root, dir, ".gitattributes"))
		}
		// The index and the configuration are rewritten all day, mostly with no bearing on any file.
		others := []string{filepath.Join(r.Dir, "index"), filepath.Join(r.Common, "config"), filepath.Join(r.userDir(), ".gitconfig")}
		now.gitFiles = strings.Join(append(others, rules...), "\x00") + "\x00"
		now.gitStamp = stampOf(now.gitFiles)
		now.settings = files.Mix(stampOf(strings.Join(rules, "\x00")), bit(r.config().AutoCRLF()), bit(r.config().IgnoresCase()),
			bit(git.IsFalse(r.config().Get("core.filemode"))))
		at.newIndex = true
	}
	at.rules = files.Mix(at.rules, now.settings)
}

// digest stands for the paths and contents of some entries of the index. It is zero if there are none.
func digest(entries git.Index) (sum uint64) {
	for i := range entries {
		e := &entries[i]
		name := uint64(e.Mode())
		for j := range len(e.Path) {
			name = name*131 + uint64(e.Path[j])
		}
		sum = files.Mix(sum, name, binary.LittleEndian.Uint64([]byte(e.Object()[:8])))
	}
	return sum
}
