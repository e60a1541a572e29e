package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// Contents is the bytes of one file, or why they cannot be had.
type Contents struct {
	Data []byte
	Err  error
}

// Read returns the bytes of a file, or the target of a link. What does not exist holds nothing.
func (s *Store) Read(f File) ([]byte, error) {
	c := s.ReadAll([]File{f})[0]
	return c.Data, c.Err
}

// ReadAll is Read for many files, and starts git once for all that only it has. It checks each content against its hash.
func (s *Store) ReadAll(all []File) []Contents {
	found := make([]Contents, len(all))
	fromGit := map[string][]int{}
	for i, f := range all {
		if !f.Exists() || f.IsDir() {
			continue
		}
		found[i] = s.readHere(f)
		if found[i].Err != nil && f.gitDir != "" && (f.InGit || f.Content != "") {
			fromGit[f.gitDir] = append(fromGit[f.gitDir], i)
		}
	}
	for gitDir, wanted := range fromGit {
		objects := make([]Hash, len(wanted))
		for n, i := range wanted {
			objects[n] = all[i].Object
		}
		blobs, err := catFile(gitDir, objects)
		for _, i := range wanted {
			blob, ok := blobs[all[i].Object]
			if ok {
				found[i] = asCheckedOut(all[i], blob)
			} else if all[i].InGit {
				found[i].Err = cmp.Or(err, errors.New("git no longer has it"))
			}
		}
	}
	return found
}

// readHere looks in the store, and then on the disk in case the file is still the same.
func (s *Store) readHere(f File) Contents {
	data, err := s.get(f.Content)
	if err == nil && !f.wasConverted(data) {
		return Contents{Data: data}
	}
	err = cmp.Or(err, ErrGone)
	info := files.Lstat(f.Path)
	if info.Size == f.Size && info.Mode.Type() == f.Mode.Type() && (f.Content != "" || f.stamp != 0 && f.stamp == info.Stamp) {
		data, diskErr := readFile(f.Path, f.IsLink(), s.Limits.Named)
		if diskErr == nil && (f.Content == "" || hashOf(data) == f.Content) {
			return Contents{Data: data}
		}
	}
	if f.Unsaved != 0 {
		err = fmt.Errorf("it was not saved: %s", f.Unsaved)
	}
	return Contents{Err: err}
}

// gitTime is how long git may take over a whole tree.
const gitTime = time.Minute

// Git runs git in a folder with some input, and fetches nothing.
func Git(dir, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTime)
	defer cancel()
	return git.Command{Dir: dir, Stdin: []byte(input), Env: []string{"GIT_NO_LAZY_FETCH=1"}}.Output(ctx, args...)
}

// GitIn is Git for a question about the objects in a repository's own folder. It works even if the work tree is gone.
func GitIn(gitDir, input string, args ...string) (string, error) {
	return Git(gitDir, input, append([]string{"--git-dir=" + gitDir, "--work-tree=" + gitDir}, args...)...)
}

// catFile returns those of the blobs that the repository has.
func catFile(gitDir string, objects []Hash) (map[Hash][]byte, error) {
	var request strings.Builder
	for _, object := range objects {
		request.WriteString(object.String() + "\n")
	}
	out, err := GitIn(gitDir, request.String(), "cat-file", "--batch")
	blobs := make(map[Hash][]byte, len(objects))
	for _, object := range objects {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, missing := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
		if missing != nil || size >= len(out) {
			continue
		}
		if blob := []byte(out[:size]); git.ObjectID("blob", blob, len(object)) == string(object) {
			blobs[object] = blob
		}
		out = out[size+1:]
	}
	return blobs, err
}

// wasConverted reports that a look took a file for git's own bytes, which it was not. Git converted it by
// a setting that has since changed, or that is in the system's configuration, as core.autocrlf is on Windows.
func (f File) wasConverted(blob []byte) bool {
	return f.InGit && f.Content == f.Object && !f.IsLink() && int64(len(blob)) != f.Size
}

// AsRead returns the file as a look would find it once data, which [Store.Read] gave for it, is on the disk again.
func (f File) AsRead(data []byte) File {
	if f.InGit && f.Content == f.Object {
		f.Content = hashOf(data)
	}
	return f
}

// asCheckedOut turns git's copy of a file into the bytes that were on the disk.
func asCheckedOut(f File, blob []byte) Contents {
	if f.Content == "" && f.stamp == 0 { // it is a commit's, and was never on the disk
		return Contents{Data: blob}
	}
	if f.wasConverted(blob) {
		f.Content = ""
	}
	// Of a file that there was no time to read, only the size is known.
	fits := func(data []byte) bool {
		return hashOf(data) == f.Content || f.Content == "" && int64(len(data)) == f.Size
	}
	if f.Content != "" && fits(blob) {
		return Contents{Data: blob}
	}
	if converted := withCRLF(blob); f.Content != "" && fits(converted) {
		return Contents{Data: converted}
	}
	if repo, ok := git.Find(filepath.Dir(f.Path)); ok {
		name, _ := repo.Rel(f.Path)
		out, err := Git(repo.Root, "", "cat-file", "--filters", "--path="+name, f.Object.String())
		if err == nil && fits([]byte(out)) {
			return Contents{Data: []byte(out)}
		}
	}
	for _, data := range [...][]byte{blob, withCRLF(blob)} {
		if fits(data) {
			return Contents{Data: data}
		}
	}
	return Contents{Err: errors.New("git's copy does not give the same bytes")}
}

// KeepFromGit saves git's copies of some files, which git itself may let go of, and fills in their Content.
func (s *Store) KeepFromGit(all []File) {
	const batch = 200
	began := time.Now()
	for some := range slices.Chunk(all, batch) {
		if !s.Limits.Enabled || time.Since(began) > largeTime {
			return
		}
		for i, c := range s.ReadAll(some) {
			size := int64(len(c.Data))
			if h := hashOf(c.Data); some[i].Exists() && c.Err == nil && size <= s.Limits.File && s.keep(h, c.Data) == 0 {
				some[i].Content, some[i].Size = h, size
			}
		}
	}
}
