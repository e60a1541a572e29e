package judge

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/stats"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
)

// maxPrompt keeps a prompt within what one environment variable can hold.
const maxPrompt = 120 << 10

// task is a frozen copy of a folder with repo/, prompt.md and check/.
type task struct {
	name, dir string
	prompt    string
	check     []string // the command, inside the check's sandbox
	hidden    []string // the paths of its check and its solution, on the host
	solved    bool     // it has a solution
}

func loadTasks(from, dir string) (protocol.Manifest, []task, error) {
	entries, err := os.ReadDir(from)
	problems, digest, tasks := []error{err}, newDigest(), []task{}
	named := map[string]string{} // by the digest of its content
	for _, entry := range entries {
		path := filepath.Join(from, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() || entry.Name()[0] == '.' {
			continue
		}
		t, content := task{name: entry.Name(), dir: filepath.Join(dir, entry.Name())}, newDigest()
		err := t.load(path, content)
		if twin := named[spell(content)]; err == nil && twin != "" {
			err = fmt.Errorf("it is a copy of %s, and one task is no more evidence for being played twice", twin)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("task %s: %w", t.name, err))
		}
		named[spell(content)] = t.name
		fmt.Fprintf(digest, "task %q %s\n", t.name, spell(content))
		tasks = append(tasks, t)
	}
	if err == nil && len(tasks) == 0 {
		problems = append(problems, errors.New("it holds no task: each is a folder with repo/, prompt.md and check"))
	}
	// A task is passed or failed, so a pair differs by at most 1.
	manifest := protocol.Manifest{Protocol: protocol.Version, Name: "tasks", Version: spell(digest), MaxSteps: 1, SeedBits: 53, Clamp: 1, Effect: 0.1}
	return manifest, tasks, errors.Join(problems...)
}

func (t *task) load(from string, digest io.Writer) error {
	prompt, err := files.Read(filepath.Join(from, "prompt.md"), maxPrompt)
	t.prompt = files.Text(prompt)
	if err == nil && (strings.TrimSpace(t.prompt) == "" || strings.ContainsRune(t.prompt, 0)) {
		err = errors.New("prompt.md is empty, or is not text")
	}
	fmt.Fprintf(digest, "prompt %q\n", t.prompt)
	err = errors.Join(err, snapshot(filepath.Join(from, "repo"), filepath.Join(t.dir, "repo"), digest))
	source, check := filepath.Join(from, "check"), filepath.Join(t.dir, "check")
	solution := filepath.Join(from, "solution")
	t.hidden = []string{source, solution}
	if _, missing := os.Stat(solution); missing == nil {
		t.solved = true
		err = errors.Join(err, snapshot(solution, filepath.Join(t.dir, "solution"), io.Discard)) // no episode depends on it
	}
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		check = filepath.Join(check, "run")
	}
	if err = errors.Join(err, snapshot(source, check, digest)); err != nil {
		return err
	}
	if err := plainScripts(filepath.Join(t.dir, "check")); err != nil {
		return err
	}
	if t.check, err = runnable(filepath.Join(t.dir, "check", "run"), "/task/check/run"); err != nil {
		return fmt.Errorf("its check: %w", err)
	}
	return os.WriteFile(filepath.Join(t.dir, "prompt.md"), []byte(t.prompt), 0o644)
}

// workOn gives use a fresh copy of the task's repository.
func (t task) workOn(use func(work sandbox.Mount) error) error {
	dir, err := os.MkdirTemp(t.dir, "work")
	if err != nil {
		return err
	}
	defer func() { _ = files.RemoveAll(dir) }() // it is in the temporary folder
	work := sandbox.Mount{Host: filepath.Join(dir, "repo"), Inside: "/task/repo", Writable: true}
	if err := snapshot(filepath.Join(t.dir, "repo"), work.Host, io.Discard); err != nil {
		return err
	}
	return use(work)
}

// deal returns the task of each seed. It takes them in a secret order, and none twice before all have been taken.
func deal(tasks []task, seeds []uint64) (dealt []*task) {
	var left []*task
	for _, seed := range seeds {
		if len(left) == 0 {
			for i := range tasks {
				left = append(left, &tasks[i])
			}
		}
		pick := int(seed >> 1 % uint64(len(left))) // the lowest bit says only whether the seed is secret
		dealt = append(dealt, left[pick])
		left = slices.Delete(left, pick, pick+1)
	}
	return dealt
}

// enoughTasks refuses a comparison that could not be decided even if one agent won every task. A world with none is a game.
func enoughTasks(tasks int) error {
	fewest, bet := 1, stats.NewBet(1)
	for bet.Add(1) < stats.Threshold {
		fewest++
	}
	if tasks == 0 || tasks >= fewest {
		return nil
	}
	return fmt.Errorf("a comparison plays each task once, and needs at least %d to reach any verdict, but the world has %s: "+
		"add tasks, or score each agent with `bailiff judge run`", fewest, plain.Count(tasks, "task"))
}
