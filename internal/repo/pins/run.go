package pins

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo"
	"bailiff/internal/sys/git"
	"bailiff/record"
)

// Result is one pin's verdict.
type Result struct {
	Name    string      `json:"name"`
	Guards  string      `json:"guards,omitzero"`
	Verdict Verdict     `json:"verdict"`
	Skipped bool        `json:"skipped,omitzero"` // nothing it depends on has changed since it was green
	Time    time.Time   `json:"time"`
	Seconds float64     `json:"seconds"`
	Mutants []Finding   `json:"mutants,omitzero"`
	Trials  []Trial     `json:"runs,omitzero"`
	Inputs  record.Hash `json:"inputs,omitzero"`
}

// Report is one run of the pins.
type Report struct {
	Green   bool     `json:"green"`
	Runs    int      `json:"runs"` // of a check
	Seconds float64  `json:"seconds"`
	Pins    []Result `json:"pins"`
}

// Red says, a line apiece, which mutants were not killed and why.
func (r *Report) Red() string {
	var lines []string
	for _, pin := range r.Pins {
		for _, m := range pin.Mutants {
			if m.Verdict != Killed {
				lines = append(lines, fmt.Sprintf("%s %s (%s): %s", m.Verdict, pin.Name, m.Name, m.Detail))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// Options are the choices of one run.
type Options struct {
	Jobs int  // pins at once; by default one for each core, up to 8
	All  bool // do not skip a pin for having been green here on the same files
	// Since is a commit whose pins are known to be green. Pins that nothing since has touched are skipped.
	Since    string
	LinkRoot string       // where the linked folders are; by default in the tree under test
	Env      []string     // for the checks; by default this process's
	Done     func(Result) // called for each pin as it ends, never for two at once
}

// Run tries each pin on the work tree, which it only reads.
func Run(ctx context.Context, r *repo.Repo, f *File, o Options) (*Report, error) {
	started := time.Now()
	if o.Env == nil {
		o.Env = git.Environ()
	}
	st, err := openState(ctx, r.Root)
	if err != nil {
		return nil, err
	}
	defer st.close()
	src, err := scan(ctx, r, f.Link, cmp.Or(o.LinkRoot, r.Root))
	if err != nil {
		return nil, err
	}
	untouched, err := untouchedSince(r, src, o.Since)
	if err != nil {
		return nil, err
	}
	transcripts, err := st.newRun(started)
	if err != nil {
		return nil, err
	}

	report, last := &Report{Green: true, Pins: make([]Result, len(f.Pins))}, st.last()
	copies := &shelf{src: src, dir: st.dir}
	var mu sync.Mutex
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(o.Jobs, min(runtime.GOMAXPROCS(0), 8)))
	for i, pin := range f.Pins {
		workers.Go(func() (err error) {
			began, inputs := time.Now(), src.inputs(pin)
			result := Result{Name: pin.Name, Guards: pin.Guards, Verdict: Killed, Skipped: true}
			same := slices.ContainsFunc(last, func(l Result) bool { return l.Inputs == inputs && inputs != record.Hash{} && l.Verdict == Killed })
			if (o.All || !same) && !untouched(pin) {
				c := copies.take()
				defer copies.put(c)
				if result, err = c.try(ctx, pin, o.Env, filepath.Join(transcripts, strconv.Itoa(i+1))); err != nil {
					return fmt.Errorf("pin %s: %w", pin.Name, err)
				}
				if src.inputs(pin) == inputs { // else the tree changed under the run
					result.Inputs = inputs
				}
			}
			result.Time, result.Seconds = began.UTC(), time.Since(began).Seconds()
			mu.Lock()
			defer mu.Unlock()
			report.Pins[i], report.Runs = result, report.Runs+len(result.Trials)
			report.Green = report.Green && result.Verdict == Killed
			if o.Done != nil {
				o.Done(result)
			}
			return nil
		})
	}
	err = workers.Wait()
	for _, c := range copies.free {
		c.watcher.close()
		_ = c.save(started) // without it, the next run copies afresh
	}
	if err != nil {
		return nil, err
	}
	report.Seconds = time.Since(started).Seconds()
	return report, st.remember(last, report.Pins)
}

// shelf lends out copies, making one only when all are in use.
type shelf struct {
	src  *source
	dir  string
	mu   sync.Mutex
	made int
	free []*workCopy
}

func (s *shelf) take() (c *workCopy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) > 0 {
		c, s.free = s.free[0], s.free[1:]
		return c
	}
	s.made++
	return openCopy(s.src, filepath.Join(s.dir, fmt.Sprint("copy", s.made)))
}

func (s *shelf) put(c *workCopy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free = append(s.free, c)
}

// untouchedSince returns a test for pins that are as they were at a commit, with all their files.
func untouchedSince(r *repo.Repo, src *source, commit string) (func(Pin) bool, error) {
	if commit == "" {
		return func(Pin) bool { return false }, nil
	}
	changed, err := r.List("diff", "--name-only", "--no-renames", "--no-relative", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	added, err := r.List("ls-files", "-z", "--others", "--exclude-standard")
	changed = append(changed, added...)
	// Git names a changed submodule, not its files, and any pin may depend on those.
	all := slices.ContainsFunc(changed, func(path string) bool {
		info, err := os.Stat(filepath.Join(r.Root, path))
		return path == FileName || err == nil && info.IsDir()
	})
	return func(p Pin) bool { return !all && src.bounds(p) && !slices.ContainsFunc(changed, p.dependsOn) }, err
}
