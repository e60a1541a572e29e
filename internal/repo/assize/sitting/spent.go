package sitting

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/launcher/headless"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// runningFile, in the scratch folder, is there while a run is not yet entered: a line of [running], then what the launcher has printed.
const runningFile = "running"

type running struct {
	Draw    record.Hash `json:"draw"`
	Earlier int         `json:"earlier"` // runs on this draw
	Started time.Time   `json:"started"`
}

func (s *sitting) runningPath() string { return filepath.Join(s.scratch, runningFile) }

// watch starts the file from which the next sitting can tell what a run cost, should this one be killed.
func (t *turn) watch() (*os.File, error) {
	f, err := os.OpenFile(t.runningPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if err := json.NewEncoder(f).Encode(running{t.draw.Hash, t.runs, time.Now()}); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// enterKilledRun enters the run that was under way when the last sitting ended, if one was.
func (s *sitting) enterKilledRun() error {
	info, err := os.Stat(s.runningPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(s.runningPath())
	if err != nil {
		return err
	}
	var was running
	head, printed, _ := bytes.Cut(data, []byte("\n"))
	_ = json.Unmarshal(head, &was) // a line cut short names no draw, and its run had not begun
	draws, runs := ledger.All[ledger.Draw](s.docket.Ledger), 0
	for _, run := range ledger.All[ledger.Run](s.docket.Ledger) {
		if run.Says.Draw == was.Draw {
			runs++
		}
	}
	i := slices.IndexFunc(draws, func(d ledger.Of[ledger.Draw]) bool { return d.Hash == was.Draw })
	if i < 0 || runs > was.Earlier {
		return nil
	}
	name, _ := charter.Split(draws[i].Says.Model)
	result := headless.Read(name, printed)
	result.Elapsed = max(0, info.ModTime().Sub(was.Started))
	run := runOf(was.Draw, result)
	run.Note = docket.Killed
	if err := s.enter(draws[i].Says.Role, run); err != nil {
		return err
	}
	return s.read()
}

func runOf(draw record.Hash, r headless.Result) ledger.Run {
	run := ledger.Run{Draw: draw, MS: r.Elapsed.Milliseconds(), Tokens: r.InputTokens + r.OutputTokens, Session: r.Session}
	if r.Priced {
		run.MicroUSD = new(int64(math.Round(r.USD * 1e6)))
	}
	return run
}

// tidy removes the scratch folder, unless the next sitting has a run to enter from it.
func (s *sitting) tidy() {
	if _, err := os.Stat(s.runningPath()); err != nil {
		_ = files.RemoveAll(s.scratch) // the next sitting clears it too
	}
}
