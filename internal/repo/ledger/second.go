package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"bailiff/checker"
	"bailiff/internal/sys/plain"
)

// ErrNoPython reports that the second checker cannot run here.
var ErrNoPython = errors.New("the second checker needs python3, which is not installed")

// Confirm puts a verified ledger to the second checker, and reports any answer but the same.
func (l *Ledger) Confirm(ctx context.Context) error {
	python, err := exec.LookPath("python3")
	if err != nil {
		return ErrNoPython
	}
	dir, err := os.MkdirTemp("", "bailiff-checker-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	content := Files{}
	for name, data := range l.Files {
		if IsFile(name) {
			content[name] = data
		}
	}
	input, err := json.Marshal(content)
	if err = errors.Join(err, os.CopyFS(dir, checker.Source)); err != nil {
		return err
	}
	// Outside the repository and without PYTHONPATH, so that no branch can supply a module.
	cmd := exec.CommandContext(ctx, python, "-B", "-E", "-S", filepath.Join(dir, checker.Script), "--batch")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(append(input, '\n')), &stderr
	out, err := cmd.Output()
	var theirs Result
	if err != nil || json.Unmarshal(out, &theirs) != nil || theirs != (Result{OK: true, Entries: len(l.Entries)}) {
		return fmt.Errorf("the second checker does not agree: %s", plain.Line(string(out)+stderr.String(), 600))
	}
	return nil
}
