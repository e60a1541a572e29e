package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// The files that are kept of an episode of a task.
const (
	TranscriptFile = "transcript.txt"
	DiffFile       = "changes.diff"
	CheckFile      = "check.txt"
)

// Folder holds the folders of an evaluation's episodes.
func (s Store) Folder(id string) string { return s.path("episodes", id) }

// EpisodeFolder is where an episode's files are: under its number, its task and its agent's letter.
func (s Store) EpisodeFolder(id string, e Episode) string {
	return filepath.Join(s.Folder(id), fmt.Sprintf("%d-%s-%c", e.Index+1, e.Task, 'A'+e.Arm))
}

// Keep stores an episode's files, in place of those of an earlier try, and puts their hashes on it.
func (w *Writer) Keep(e *Episode, texts map[string]string) error {
	if len(texts) == 0 {
		return nil
	}
	dir := w.store.EpisodeFolder(w.ID, *e)
	err := errors.Join(files.RemoveAll(dir), os.MkdirAll(dir, 0o700))
	e.Kept = map[string]record.Hash{}
	for name, text := range texts {
		e.Kept[name] = record.Sum([]byte(text))
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return err
}

// CheckKept reports a kept file that is not as it was recorded. One that was deleted, to save space, is no fault.
func (s Store) CheckKept(e *Evaluation) error {
	for _, episode := range e.Episodes {
		for name, hash := range episode.Kept {
			path := filepath.Join(s.EpisodeFolder(e.ID, episode), name)
			text, err := os.ReadFile(path)
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return err
			case record.Sum(text) != hash:
				return fmt.Errorf("%s was changed after it was recorded", path)
			}
		}
	}
	return nil
}

// Spent adds up what the agents' models cost in the episodes.
func Spent(episodes ...Episode) (usd float64) {
	for _, e := range episodes {
		if e.Cost != nil {
			usd += e.Cost.USD
		}
	}
	return usd
}
