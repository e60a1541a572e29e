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
	"bailiff/internal/launcher/adapters"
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
	MaxUSD  float64 // stops the run at this cost, where the launcher can
	// Output, if set, is given what the launcher prints as it prints it, for [Read].
	Output io.Writer
}

// Result is what a run said and cost. The cost is set even when the run failed.
type Result struct {
	Reply   string
	Session string // the launcher's id for it
	USD     float64
	Priced  bool // the launcher reported USD
	// InputTokens includes those read from a cache.
	InputTokens, OutputTokens int64
	Elapsed                   time.Duration
}

// Find returns the path of a launcher's program.
func Find(name launcher.Name) (string, error) {
	spec := adapters.For(name)
	if spec == nil || !slices.Contains(adapters.Headless(), name) {
		return "", fmt.Errorf("%q is not a launcher that Bailiff can run: use %s", name, adapters.OneOf(adapters.Headless()))
	}
	path, err := exec.LookPath(spec.Program)
	if err != nil {
		return "", fmt.Errorf("%s is not installed: %w", name, err)
	}
	return path, nil
}

// Read returns what can be told of a run from what it printed, even if it did not finish.
func Read(name launcher.Name, printed []byte) Result {
	result, _ := read(name, printed)
	return result
}

// read also returns the launcher's own account of a failure, if any.
func read(name launcher.Name, printed []byte) (Result, string) {
	spec := adapters.For(name)
	if spec == nil {
		return Result{}, ""
	}
	o := spec.ReadRun(printed)
	return Result{Reply: o.Reply, Session: o.Session, USD: o.USD, Priced: o.Priced, InputTokens: o.InputTokens, OutputTokens: o.OutputTokens}, o.Failure
}

// getenv looks a variable up in the run's environment.
func (r Request) getenv(name string) (value string) {
	for _, variable := range (&exec.Cmd{Env: r.Env}).Environ() {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

// Run runs the launcher to its end. A run that gives no reply is an error.
func Run(ctx context.Context, r Request) (result Result, err error) {
	spec := adapters.For(r.Launcher)
	if r.Program == "" || spec == nil {
		r.Program, err = Find(r.Launcher)
		if err != nil {
			return result, err
		}
	}
	scratch, err := os.MkdirTemp("", "bailiff-run-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(scratch)
	job := launcher.Job{Dir: r.Dir, Tools: r.Tools, MaxUSD: r.MaxUSD, Scratch: scratch, Report: filepath.Join(scratch, "report"), Getenv: r.getenv}
	args, env, err := spec.Headless(job)
	if err != nil {
		return result, err
	}
	if r.Model != "" {
		args = append(args, "--model="+r.Model)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(r.Program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	cmd.Env = slices.Concat(cmd.Environ(), env)
	if filepath.IsAbs(r.Dir) {
		cmd.Env = append(cmd.Env, "PWD="+r.Dir)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.Prompt), &stdout, &stderr
	if r.Output != nil {
		cmd.Stdout = io.MultiWriter(&stdout, r.Output)
	}
	timeout := cmp.Or(r.Timeout, defaultTimeout)
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: timeout})
	if report, err := os.ReadFile(job.Report); err == nil {
		_, _ = cmd.Stdout.Write(report) // a failure there is the caller's own to see
	}
	result, failure := read(r.Launcher, stdout.Bytes())
	result.Elapsed = ran.Elapsed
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
