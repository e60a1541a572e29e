package pins

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo"
	"bailiff/internal/repo/lend"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// stamp changes whenever a file does.
type stamp struct{ Size, Modified, Mode int64 }

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), int64(info.Mode())}
}

// original is a file of the tree under test.
type original struct {
	path  string // from the top, with slashes
	stamp stamp
	link  string     // the target, if it is a symbolic link
	lent  *lend.File // set for one that stands in for installed packages
}

// source is the tree under test: what git tracks or would offer to, as it is on disk.
type source struct {
	root    string
	loan    *lend.Loan
	files   []original // by path
	folders []folder   // parents first
}

type folder struct {
	path  string
	names map[string]int // each file's index, or isFolder
}

const isFolder = -1

// each calls do for 0 to n-1, on every core.
func each(n int, do func(i int) error) error {
	var next atomic.Int64
	var workers errgroup.Group
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = do(i)
			}
			return err
		})
	}
	return workers.Wait()
}

// list returns a work tree's files that are not lent, with those of the repositories inside it.
func list(ctx context.Context, r *repo.Repo, prefix string, loan *lend.Loan) ([]original, error) {
	paths, err := r.List("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(name string) bool { return loan.Covers(prefix + name) })
	found := make([]original, len(paths))
	err = each(len(paths), func(i int) (err error) {
		full := filepath.Join(r.Root, paths[i])
		info, _ := os.Lstat(full)
		if info == nil { // it is deleted, and not yet committed
			return nil
		}
		found[i] = original{path: prefix + paths[i], stamp: stampOf(info)}
		if info.Mode()&fs.ModeSymlink != 0 {
			found[i].link, err = os.Readlink(full)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var all []original
	for i, f := range found {
		switch mode := fs.FileMode(f.stamp.Mode); {
		case f.path != "" && mode.IsRegular(), f.link != "":
			all = append(all, f)
		case mode.IsDir():
			inner, _ := repo.Open(ctx, filepath.Join(r.Root, paths[i]))
			if inner == nil || inner.Root == r.Root { // a submodule that is not checked out
				continue
			}
			more, err := list(ctx, inner, strings.TrimSuffix(f.path, "/")+"/", loan)
			if err != nil {
				return nil, err
			}
			all = append(all, more...)
		}
	}
	return all, nil
}

// scan lists the tree under test, with what is lent to it.
func scan(ctx context.Context, r *repo.Repo, loan *lend.Loan) (*source, error) {
	found, err := list(ctx, r, "", loan)
	if err != nil {
		return nil, err
	}
	for i, f := range loan.Files {
		found = append(found, original{path: f.Path, link: f.Link, lent: &loan.Files[i]})
	}
	slices.SortFunc(found, func(a, b original) int { return strings.Compare(a.path, b.path) })

	s := &source{root: r.Root, loan: loan, folders: []folder{{".", map[string]int{}}}}
	at := map[string]int{".": 0}
	var enter func(name string, index int) bool
	enter = func(name string, index int) bool {
		dir := path.Dir(name)
		if _, known := at[dir]; !known {
			if !enter(dir, isFolder) {
				return false
			}
			at[dir] = len(s.folders)
			s.folders = append(s.folders, folder{dir, map[string]int{}})
		}
		names := s.folders[at[dir]].names
		_, taken := names[path.Base(name)] // by a link that has replaced a tracked folder
		if !taken {
			names[path.Base(name)] = index
		}
		return !taken
	}
	for _, f := range found {
		if enter(f.path, len(s.files)) {
			s.files = append(s.files, f)
		}
	}
	return s, nil
}

func (s *source) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s.files, name, func(f original, name string) int { return strings.Compare(f.path, name) })
}

// text is the [Reader] of the tree under test.
func (s *source) text(name string) (string, error) {
	i, found := s.find(name)
	if !found || !s.files[i].plain() {
		return "", fmt.Errorf("%s is not a file of the repository", name)
	}
	data, err := files.Read(filepath.Join(s.root, name), maxFile)
	return string(data), err
}

// plain reports whether it is one of the tree's own files, and no link.
func (f original) plain() bool { return f.link == "" && f.lent == nil }

// dependsOn reports whether a change to a file can change the pin's verdict.
func (p Pin) dependsOn(name string) bool {
	return p.Paths.Match(name) || slices.ContainsFunc(p.Mutants, func(m Mutant) bool {
		return slices.ContainsFunc(m.edits(), func(e Edit) bool { return e.file() == name })
	})
}

// bounds reports whether a pin says what it depends on. A pattern that matches
// nothing is likely mistyped, and must not excuse the pin from running.
func (s *source) bounds(p Pin) bool {
	return len(p.Paths) > 0 && !slices.ContainsFunc(p.Paths, func(pattern string) bool {
		return !slices.ContainsFunc(s.files, func(f original) bool { return repo.Globs{pattern}.Match(f.path) })
	})
}

// inputs hashes all that a pin's verdict depends on: this program, the pin and
// its files. It is zero for a pin that does not say what those are.
func (s *source) inputs(p Pin) (sum record.Hash) {
	if !s.bounds(p) {
		return sum
	}
	self, _ := os.Executable()
	harness, err := os.Stat(self)
	if err != nil {
		return sum
	}
	h := sha256.New()
	p.line = 0 // moving it changes nothing
	fmt.Fprintf(h, "%v %#v", stampOf(harness), p)
	for _, f := range s.files {
		if p.dependsOn(f.path) {
			fmt.Fprintf(h, "\x00%q %d %d %q", f.path, f.stamp.Mode, f.stamp.Size, f.link)
			if f.plain() && s.read(f, h) != nil {
				return sum
			}
		}
	}
	return record.Hash(h.Sum(nil))
}

func (s *source) read(f original, into io.Writer) error {
	in, err := files.Open(filepath.Join(s.root, f.path), os.O_RDONLY)
	if err != nil {
		return err
	}
	_, err = io.Copy(into, in)
	return errors.Join(err, in.Close())
}

// settled reports whether a later change to the file would show in its stamp,
// even where the clock of the file system is coarse.
func (f original) settled(now time.Time) bool {
	return f.plain() && now.UnixNano()-f.stamp.Modified > int64(2*time.Second)
}
