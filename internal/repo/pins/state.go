package pins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

const (
	keptRuns  = 50                  // whose transcripts stay
	abandoned = 14 * 24 * time.Hour // after which a work tree's copies are removed
)

// state is the folder that holds one work tree's copies, transcripts and last verdicts.
type state struct {
	dir   string
	close func()
}

// openState locks the work tree's state. Where the cache cannot be written, as
// in an agent's sandbox, it uses a temporary folder and keeps only the transcripts.
func openState(ctx context.Context, root string) (*state, error) {
	dir, err := repo.CacheDir("pins", root)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	for err == nil || errors.Is(err, files.ErrLocked) && ctx.Err() == nil {
		var unlock func()
		if unlock, err = files.Lock(filepath.Join(dir, "lock"), 200*time.Millisecond); err == nil {
			sweep(dir, root)
			return &state{dir, unlock}, nil
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	dir, err = os.MkdirTemp("", "bailiff-pins-")
	return &state{dir, func() {
		copies, _ := filepath.Glob(filepath.Join(dir, "copy*"))
		for _, path := range copies {
			_ = files.RemoveAll(path) // it is a temporary folder in any case
		}
	}}, err
}

// sweep notes whose state own is, and removes that of work trees that are gone or long unused.
func sweep(own, root string) {
	_ = files.Replace(filepath.Join(own, "root"), []byte(root)) // without it, the state only stays longer
	all, _ := os.ReadDir(filepath.Dir(own))
	for _, entry := range all {
		dir := filepath.Join(filepath.Dir(own), entry.Name())
		theirs, _ := os.ReadFile(filepath.Join(dir, "root"))
		_, err := os.Stat(string(theirs))
		gone := len(theirs) > 0 && errors.Is(err, os.ErrNotExist)
		if info, err := entry.Info(); err == nil && (gone || time.Since(info.ModTime()) > abandoned) {
			_ = files.RemoveAll(dir) // it is tried again next time
		}
	}
}

// newRun makes a folder for one run's transcripts.
func (s *state) newRun(now time.Time) (string, error) {
	runs := filepath.Join(s.dir, "runs")
	old, _ := os.ReadDir(runs)
	for _, entry := range old[:max(0, len(old)-keptRuns+1)] {
		_ = os.RemoveAll(filepath.Join(runs, entry.Name())) // it is tried again next time
	}
	dir := filepath.Join(runs, now.UTC().Format("20060102T150405.000"))
	return dir, os.MkdirAll(dir, 0o700)
}

func (s *state) last() (results []Result) {
	data, _ := files.LoadCache(filepath.Join(s.dir, "last"))
	_ = json.Unmarshal(data, &results) // with none, every pin runs
	return results
}

func (s *state) remember(last, now []Result, pins []Pin) error {
	for _, result := range now {
		if i := slices.IndexFunc(pins, func(p Pin) bool { return p.Name == result.Name }); i >= 0 {
			result.Form = pins[i].form()
		}
		if !result.Skipped {
			last = append(slices.DeleteFunc(last, func(l Result) bool { return l.Name == result.Name }), result)
		}
	}
	data, err := json.Marshal(last)
	if err != nil {
		return err
	}
	return files.SaveCache(filepath.Join(s.dir, "last"), data)
}

// form changes with anything that the pin says, and not with where it stands in its file.
func (p Pin) form() record.Hash {
	p.line, p.Guards = 0, "" // nor does what it says that it guards alter a verdict
	return record.Sum(fmt.Appendf(nil, "%#v", p))
}

// Last returns the latest verdict, on this machine, of each pin of the work
// tree at root. One that has never run here has no verdict, and one that was edited since is [Changed].
func (f *File) Last(root string) []Result {
	dir, _ := repo.CacheDir("pins", root) // with no cache, none has run
	last, results := (&state{dir: dir}).last(), []Result{}
	for _, pin := range f.Pins {
		result := Result{Name: pin.Name, Guards: pin.Guards}
		if i := slices.IndexFunc(last, func(l Result) bool { return l.Name == pin.Name }); i >= 0 {
			result.Verdict, result.Time = Changed, last[i].Time
			if last[i].Form == pin.form() {
				result = last[i]
			}
		}
		results = append(results, result)
	}
	return results
}
