// Package results remembers how the checks of a repository went, and on which
// files, so that one session can rely on what another ran.
//
// It is an index. Each result is also on the chain of the session that it names.
package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Folder is the index's name within the home.
const Folder = "results"

// A file is cut down to its newer half when it grows past maxBytes, which is some hundreds of results.
const maxBytes = 128 << 10

// Result is one act of one run. Its Root is absolute, and its Dir is from there.
type Result struct {
	evidence.Fact
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
}

// pathOf returns the file that all the work trees of root's repository share.
func pathOf(h home.Home, root string) string {
	if repo, ok := git.Find(root); ok {
		root = repo.Common
	}
	return h.Path(Folder, record.Sum([]byte(root)).String()[:24]+".jsonl")
}

// Add keeps the results of runs in the work tree at root. Any number of processes may add at once.
func Add(h home.Home, root string, all []Result) error {
	lines := bytes.NewBufferString("\n") // so that a line that a full disk tore spoils no other
	for _, r := range all {
		if err := json.NewEncoder(lines).Encode(r); err != nil {
			return err
		}
	}
	return h.Into(pathOf(h, root), func(path string) error {
		f, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
		if err != nil {
			return err
		}
		_, err = f.Write(lines.Bytes())
		if err = errors.Join(err, f.Close()); err != nil || files.Stat(path).Size <= maxBytes {
			return err
		}
		return trim(path)
	})
}

// trim drops the older half. A result that is added meanwhile may be lost, which only means that a check is run again.
func trim(path string) error {
	data, err := files.Read(path, 16*maxBytes)
	if err != nil {
		return os.Remove(path)
	}
	_, newer, _ := bytes.Cut(data[len(data)/2:], []byte("\n"))
	return files.Replace(path, newer)
}

// Load returns the latest results of root's repository, from every session and work tree, oldest first. A damaged line is passed over.
func Load(h home.Home, root string) (all []Result, err error) {
	data, err := files.Read(pathOf(h, root), 16*maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(data) {
		var r Result
		if json.Unmarshal(line, &r) == nil {
			all = append(all, r)
		}
	}
	return all, err
}
