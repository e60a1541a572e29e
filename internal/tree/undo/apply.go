package undo

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// batch is how many files' contents are held in memory at once.
const batch = 500

// Apply carries out the plan. A step that cannot be done, or whose file has changed since the plan was made, moves to
// Left, and the rest goes on. If it is killed part of the way, each file is whole, and the same undo finishes the work.
func (p *Plan) Apply() error {
	if p.IsEmpty() {
		return nil
	}
	record := p.saveWhatGoes()
	journal := history.Open(p.store, home.SessionID{Launcher: history.UndoLauncher, ID: strings.ToLower(rand.Text()[:12])})
	// What it is about to do is on the disk first, so that even half an undo can be undone.
	if err := errors.Join(journal.Begin(record), journal.End(record), journal.Sync(), p.store.Sync(record.Before)); err != nil {
		p.keepSteps(func(s Step) error {
			if s.Now.Exists() {
				return fmt.Errorf("what it holds now could not be saved: %w", err)
			}
			return nil
		})
		record.ID = ""
	}
	p.applyFiles()
	p.applyGit()
	p.ID = record.ID
	if p.ID == "" {
		return nil
	}
	p.noteWritten(record)
	for i := range record.Repos {
		record.Repos[i].Finish()
	}
	if len(p.request.Paths) == 0 && !slices.ContainsFunc(p.Left, func(l Left) bool { return l.Forceable && !l.harmless || l.failed }) {
		for _, c := range p.calls {
			record.Undoes = append(record.Undoes, c.ID)
		}
	}
	record.Ended = time.Now()
	return journal.End(record)
}

// noteWritten corrects the record with the files as they were really written.
func (p *Plan) noteWritten(record *history.Call) {
	written := map[string]tree.Hash{}
	for _, s := range p.Steps {
		if !s.Target.IsDir() {
			written[s.Path] = s.Target.Content
		}
	}
	for i, f := range record.After {
		record.After[i].Content = cmp.Or(written[f.Path], f.Content)
	}
}

// keepSteps does something for each step, and moves those for which it fails to Left.
func (p *Plan) keepSteps(do func(Step) error) {
	p.Steps = slices.DeleteFunc(p.Steps, func(s Step) bool { return p.fails(s.Name, do(s)) })
}

// errStays drops a step with no word about it.
var errStays = errors.New("the folder holds other files")

func (p *Plan) fails(name string, err error) bool {
	if err != nil && !errors.Is(err, errStays) {
		p.Left = append(p.Left, Left{Name: name, Why: err.Error(), failed: true})
	}
	return err != nil
}

// saveWhatGoes saves each file that is about to be replaced, and returns the record of the undo.
func (p *Plan) saveWhatGoes() *history.Call {
	record := &history.Call{Key: history.UndoLauncher, Project: p.Project, Title: "undo of " + p.Subject(), Began: time.Now()}
	record.Ended = record.Began
	p.keepSteps(func(s Step) error {
		now := s.Now
		if now.Exists() && !now.IsDir() {
			var err error
			now, _, err = p.store.Save(s.Path)
			switch {
			case err != nil:
				return err
			case !now.Same(s.Now.Entry):
				return errors.New(changedSince)
			case now.Unsaved != 0:
				return fmt.Errorf("what it holds now could not be saved: %s", now.Unsaved)
			}
		}
		target := s.Target
		if target.IsDir() {
			target.Content = "" // what is in it has steps of its own
		}
		record.Before, record.After = append(record.Before, now), append(record.After, target)
		return nil
	})
	for _, step := range p.Refs {
		if slices.ContainsFunc(record.Repos, func(r history.Repo) bool { return r.Root == step.repo.Root }) {
			continue
		}
		if repo, ok := history.Sight(p.store, step.repo.Root, history.Care{Refs: true}); ok {
			repo.RefsAfter = repo.Refs
			record.Repos = append(record.Repos, repo)
		}
	}
	return record
}

// applyFiles clears the way from the bottom up, and then builds from the top down.
func (p *Plan) applyFiles() {
	for _, s := range p.Steps {
		if s.Now.IsDir() && s.Now.Mode&0o700 != 0o700 {
			_ = os.Chmod(s.Path, s.Now.Mode|0o700) // the steps in it report what stays
		}
	}
	slices.Reverse(p.Steps)
	p.keepSteps(makeWay)
	slices.Reverse(p.Steps)

	var done []Step
	for steps := range slices.Chunk(p.Steps, batch) {
		targets := make([]tree.File, len(steps))
		for i, s := range steps {
			targets[i] = s.Target
		}
		for i, content := range p.store.ReadAll(targets) {
			if !p.fails(steps[i].Name, put(steps[i], content)) {
				steps[i].Target = steps[i].Target.AsRead(content.Data)
				done = append(done, steps[i])
			}
		}
	}
	p.Steps = append(p.Steps[:0], done...)
	for _, s := range slices.Backward(p.Steps) {
		if s.Target.IsDir() {
			p.fails(s.Name, os.Chmod(s.Path, s.Target.Mode.Perm()))
		}
	}
}

// makeWay removes what is at a step's path, unless the new file can take its place in one move.
func makeWay(s Step) error {
	if !s.Now.Exists() || s.Target.Exists() && s.Now.IsDir() == s.Target.IsDir() {
		return nil
	}
	if err := checkWay(s.Path); err != nil {
		return err
	}
	if !s.Now.IsDir() && !s.Now.IsOnDisk() {
		return errors.New(changedSince)
	}
	err := os.Remove(s.Path)
	if err != nil && s.Now.IsDir() {
		_ = os.Chmod(s.Path, s.Now.Mode.Perm())
		if !s.Target.Exists() {
			return errStays
		}
		return errors.New("a folder with other files in it stands in its place")
	}
	return err
}

// checkWay refuses a path that a link has come to lead somewhere else.
func checkWay(path string) error {
	dir := filepath.Dir(path)
	for !files.Lstat(dir).Exists() && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if real, err := filepath.EvalSymlinks(dir); err != nil || real != dir {
		return errors.New("a link stands where its folder was")
	}
	return nil
}

func put(s Step, content tree.Contents) error {
	if !s.Target.Exists() || content.Err != nil {
		return content.Err
	}
	if err := checkWay(s.Path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o777); err != nil {
		return err
	}
	if s.Target.IsDir() {
		return os.MkdirAll(s.Path, 0o700)
	}
	// The name is always the same, so that the next try clears up after one that was killed.
	temporary := filepath.Join(filepath.Dir(s.Path), files.TempPrefix+"undo")
	_ = os.Remove(temporary)
	err := write(temporary, s.Target, content.Data)
	if err == nil && files.Lstat(s.Path).Exists() && !s.Now.IsOnDisk() {
		err = errors.New(changedSince)
	}
	if err == nil {
		err = files.Rename(temporary, s.Path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}

func write(path string, as tree.File, content []byte) error {
	if as.IsLink() {
		return os.Symlink(filepath.FromSlash(string(content)), path)
	}
	f, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Chmod(as.Mode.Perm()), f.Close())
}

func (p *Plan) applyGit() {
	p.Refs = slices.DeleteFunc(p.Refs, func(r RefStep) bool { return p.fails(r.Name, r.apply()) })
	for _, step := range p.staged {
		if len(step.files) > 0 && p.fails("git's index", step.apply(p.store)) {
			p.Staged = []string{}
		}
	}
}
