// Package headless gives one prompt to a fresh run of a launcher, with nobody
// at the terminal, and returns its final reply and what it cost.
package headless

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/secret"
)

// defaultTimeout ends a run whose Request names no other.
const defaultTimeout = 30 * time.Minute

// Request is one run.
type Request struct {
	Launcher launcher.Name
	Program  string // the launcher's path; by default its usual name, on PATH
	Prompt   string
	Model    string // by default the launcher's own
	// Dir is where it runs. The folder is trusted for this run only, so that hooks run in it.
	Dir string
	// Tools lets the model edit files and run commands without asking. Without
	// it the model can only answer.
	Tools   bool
	Env     []string // by default this process's
	Timeout time.Duration
	MaxUSD  float64 // stops the run at this cost, where the launcher can (Claude Code)
	// Output, if set, is given what the launcher prints as it prints it, for [Read].
	Output io.Writer
}

// Result is what a run said and cost. The cost is set even when the run failed.
type Result struct {
	Reply   string
	Session string // the launcher's id for it
	USD     float64
	Priced  bool // the launcher reported USD; only Claude Code does
	// InputTokens includes those read from a cache.
	InputTokens, OutputTokens int64
	Elapsed                   time.Duration
}

// driver is one launcher's command line and output.
type driver struct {
	program string
	// args may keep files in the folder scratch.
	args func(r Request, scratch string) ([]string, error)
	env  []string
	// read fills in r, and returns the launcher's own account of a failure, if any.
	read func(stdout []byte, r *Result) (failure string)
}

func driverOf(name launcher.Name) (driver, bool) {
	switch name {
	case launcher.ClaudeCode:
		return driver{"claude", claudeArgs, nil, readClaude}, true
	case launcher.Codex:
		return driver{"codex", codexArgs, nil, readCodex}, true
	case launcher.Gemini:
		return driver{"gemini", geminiArgs, []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}, readGemini}, true
	}
	return driver{}, false
}

// Find returns the path of a launcher's program.
func Find(name launcher.Name) (string, error) {
	d, ok := driverOf(name)
	if !ok {
		return "", fmt.Errorf("%q is not a launcher: use claude-code, codex or gemini", name)
	}
	path, err := exec.LookPath(d.program)
	if err != nil {
		return "", fmt.Errorf("%s is not installed: %w", name, err)
	}
	return path, nil
}

// Read returns what can be told of a run from what it printed, even if it did not finish.
func Read(name launcher.Name, printed []byte) (result Result) {
	if d, known := driverOf(name); known {
		d.read(printed, &result)
	}
	return result
}

// Run runs the launcher to its end. A run that gives no reply is an error.
func Run(ctx context.Context, r Request) (result Result, err error) {
	d, known := driverOf(r.Launcher)
	if r.Program == "" || !known {
		if r.Program, err = Find(r.Launcher); err != nil {
			return result, err
		}
	}
	scratch, err := os.MkdirTemp("", "bailiff-run-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(scratch)
	args, err := d.args(r, scratch)
	if err != nil {
		return result, err
	}
	if r.Model != "" {
		args = append(args, "--model="+r.Model)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(r.Program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	cmd.Env = slices.Concat(cmd.Environ(), d.env)
	if filepath.IsAbs(r.Dir) {
		cmd.Env = append(cmd.Env, "PWD="+r.Dir)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.Prompt), &stdout, &stderr
	if r.Output != nil {
		cmd.Stdout = io.MultiWriter(&stdout, r.Output)
	}
	timeout := cmp.Or(r.Timeout, defaultTimeout)
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: timeout})
	result.Elapsed = ran.Elapsed
	failure := d.read(stdout.Bytes(), &result)
	switch {
	case err != nil:
		return result, fmt.Errorf("running %s: %w", r.Launcher, err)
	case ran.TimedOut:
		return result, fmt.Errorf("%s was stopped after %v", r.Launcher, timeout)
	case ran.Exit != 0 || failure != "" || result.Reply == "":
		said := cmp.Or(failure, strings.TrimSpace(stderr.String()), "it gave no reply")
		return result, fmt.Errorf("%s failed (exit status %d): %s", r.Launcher, ran.Exit, secret.Note(said, 600))
	}
	return result, nil
}
