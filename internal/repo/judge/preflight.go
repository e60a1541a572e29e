package judge

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/words"
)

// tryChecks runs each check on its untouched repository. One that passes there,
// or cannot run, would score every agent alike.
func (j *Judge) tryChecks(ctx context.Context) []error {
	problems := make([]error, len(j.world.tasks))
	var group errgroup.Group
	group.SetLimit(j.Jobs)
	for i := range j.world.tasks {
		t := &j.world.tasks[i]
		group.Go(func() error {
			err := t.workOn(func(work sandbox.Mount) error { return j.tryUntouched(ctx, t, work, i) })
			if err == nil && t.solved {
				err = t.workOn(func(work sandbox.Mount) error { return j.trySolution(ctx, t, work, i) })
			}
			if err != nil {
				problems[i] = fmt.Errorf("task %s: %w", t.name, err)
			}
			return nil
		})
	}
	_ = group.Wait() // problems has the errors
	return problems
}

func (j *Judge) tryUntouched(ctx context.Context, t *task, work sandbox.Mount, slot int) error {
	r, err := j.runCheck(ctx, t, work, slot)
	f, stopped := errors.AsType[*fault](err)
	switch {
	case err != nil && !stopped:
		return err
	case r.status == "0":
		return errors.New("its check passes before any work is done")
	case t.solved: // which shows beyond doubt whether the check can run
		return nil
	case stopped && f.ending == store.EpisodeTimeout: // a hang may be the very bug to fix
		return nil
	case stopped:
		return fmt.Errorf("its check cannot run in the sandbox: %s", f.detail)
	case cannotStart(r, t.prompt):
		return fmt.Errorf("its check cannot run in the sandbox: %s\n"+
			"--mount shows it a toolchain. If this failure is the very thing to fix, give the task a solution/ folder", r.said)
	}
	return nil
}

func (j *Judge) trySolution(ctx context.Context, t *task, work sandbox.Mount, slot int) error {
	lay := sandbox.Spec{Argv: []string{"cp", "-R", "/task/solution/.", "."}, Limits: j.limits.Limits, Slot: slot}
	lay.Mounts = []sandbox.Mount{work, {Host: filepath.Join(t.dir, "solution"), Inside: "/task/solution"}}
	r, err := j.run(ctx, lay, "input=/dev/null\n")
	if err == nil && r.status == "0" {
		r, err = j.runCheck(ctx, t, work, slot)
	}
	if err != nil {
		return fmt.Errorf("its check cannot run on its solution: %w", err)
	} else if r.status != "0" {
		return fmt.Errorf("its check fails even on its solution: %s", r.said)
	}
	return nil
}

// missing are the ways in which shells and runtimes say that they lack something. Each captures its name.
var missing = []string{
	`(\S+): (?:command )?not found`,
	`env: \W*([^\s'’]+)\W*: No such file`,
	`(\S+): (?:bad interpreter|Permission denied)`,
	`No module named '?([\w.]+)`,
	`Cannot find (?:module|package) '([^']+)'`,
	`cannot load such file -- (\S+)`,
	`(?:can't open file|cannot open) '?([^\s':]+)`,
	`error while loading shared libraries: ([^\s:]+)`,
	`(getaddrinfo|dial tcp|Could not resolve host|Temporary failure in name resolution)`, // a check has no network
	`(/task/check/run)(?::(?: line)? \d+: [Ss]yntax error|", line \d+\n(?:.*\n){1,2}(?:Syntax|Indentation)Error)`,
}

// cannotStart reports whether a check failed for want of something that the task does not ask the agent to make.
func cannotStart(r ran, prompt string) bool {
	explained := false
	for _, pattern := range missing {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.printed, -1) {
			if !asksFor(prompt, match[1]) {
				return true
			}
			explained = true
		}
	}
	return !explained && (r.status == "126" || r.status == "127")
}

// asksFor reports whether a prompt names a missing file or module, other than as a tool to run.
func asksFor(prompt, name string) bool {
	if strings.HasPrefix(name, "/task/check/") || tools.Has(filepath.Base(name)) {
		return false
	}
	name = filepath.Base(name)
	module := name[strings.LastIndexByte(name, '.')+1:]
	return regexp.MustCompile(`\b(` + regexp.QuoteMeta(name) + `|` + regexp.QuoteMeta(module) + `\.py)\b`).MatchString(prompt)
}

// tools are what prompts often mention, and no agent is asked to write.
const tools words.Set = "python python3 pytest node npm npx pnpm yarn bun deno jest vitest mocha tsc " +
	"go cargo make ruby rspec bundle java mvn gradle bash"
