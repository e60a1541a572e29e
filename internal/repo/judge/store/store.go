// Package store is the judge's private folder: its key, the seeds it has
// issued, and a signed chain for each evaluation.
//
//	key                    signs every head
//	seeds.jsonl            a chain of the seeds issued
//	heads.jsonl            a chain of signed checkpoints, each naming the one before
//	evaluations/ID.jsonl   a request, then sittings, episodes, verdicts and closes
//	episodes/ID/           for each episode of a task, a folder of what it printed and changed
//
// [Store.List] and [Store.Load] read it back as plain data.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/notekey"
	"bailiff/record"
)

// Version is the format version of requests and seed records.
const Version = 1

// Store is the path of the folder, which may not exist yet.
type Store string

// Beside returns the user's store. It is not inside the home, because the
// judge needs no install, and a seed must not be issued again after an uninstall.
func Beside(h home.Home) Store { return Store(string(h) + "-judge") }

func (s Store) path(names ...string) string {
	return filepath.Join(append([]string{string(s)}, names...)...)
}

// locked runs change while no other judge changes the key, the seeds or the heads.
func (s Store) locked(change func() error) error {
	if err := os.MkdirAll(s.path("evaluations"), 0o700); err != nil {
		return err
	}
	unlock, err := files.Lock(s.path("lock"), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// signer makes the key on first use. The caller holds the lock.
func (s Store) signer() (notekey.Key, error) { return notekey.Ensure(s.path("key"), "bailiff-judge") }

// appendLine adds one line to the chain at path.
func appendLine(path, kind string, body any, durable bool) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	f, err := files.Open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	if _, err = record.Append(f, time.Now(), record.Draft{Kind: kind, Body: data}); err == nil && durable {
		err = errors.Join(f.Sync(), files.SyncDir(filepath.Dir(path)))
	}
	return errors.Join(err, f.Close())
}

// readChain verifies the chain at path and returns its lines. A missing chain is empty.
func readChain(path string, seals ...record.Sealed) ([]record.Line, record.Verified, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, record.Verified{}, err
	}
	verified, err := record.Verify(bytes.NewReader(data), seals...)
	if err != nil {
		return nil, verified, fmt.Errorf("%s: %w", path, err)
	}
	var lines []record.Line
	for raw := range bytes.Lines(data[:verified.Offset]) {
		line, _ := record.Parse(raw[:len(raw)-1]) // Verify has parsed it
		lines = append(lines, line)
	}
	return lines, verified, nil
}

// head is a line of heads.jsonl.
type head struct {
	ID         string `json:"id"`
	Checkpoint string `json:"checkpoint"`
}

// closing is the last line under a checkpoint, which so signs all earlier heads too.
type closing struct {
	Previous record.Hash `json:"previous"` // the hash of the last line of heads.jsonl
}

// heads is heads.jsonl, by evaluation.
type heads map[string][]signedHead

type signedHead struct {
	checkpoint string
	previous   record.Hash
}

func (s Store) heads() (heads, error) {
	lines, _, err := readChain(s.path("heads.jsonl"))
	all := heads{}
	for _, line := range lines {
		if line.Kind == "head" {
			var h head
			err = errors.Join(err, json.Unmarshal(line.Body, &h))
			all[h.ID] = append(all[h.ID], signedHead{h.Checkpoint, line.Prev})
		}
	}
	return all, err
}
