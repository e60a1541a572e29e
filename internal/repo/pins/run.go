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
	"bailiff/internal/repo/lend"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Result is one pin's verdict.
type Result struct {
	Name    string        `json:"name"`
	Guards  string        `json:"guards,omitzero"`
	Verdict MutantVerdict `json:"verdict"`
	Skipped bool          `json:"skipped,omitzero"` // nothing it depends on has changed since it was green
	Time    time.Time     `json:"time"`
	Seconds float64       `json:"seconds"`
	// These four are of the finding that makes a pin red. Output is the end of its transcript.
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Detail string `json:"detail,omitzero"`
	Output string `json:"output,omitzero"`

	Mutants []Finding   `json:"mutants,omitzero"`
	Trials  []Trial     `json:"runs,omitzero"`
	Inputs  record.Hash `json:"inputs,omitzero"`
	// Form stands for the pin as it was written when it ran. Only a remembered result has it.
	Form record.Hash `json:"form,omitzero"`
}

// Ending is as much of the end of a transcript as is shown.
func Ending(transcript string) string {
	const shown = 3000
	return plain.Text(strings.ToValidUTF8(transcript[max(0, len(transcript)-shown):], ""))
}

// add takes a finding, which decides the pin if it is the worst so far.
func (r *Result) add(f Finding) {
	r.Mutants = append(r.Mutants, f)
	if slices.Index(precedence, f.Verdict) >= slices.Index(precedence, r.Verdict) {
		return
	}
	text, _ := os.ReadFile(f.Transcript) // a finding that needed no run has none
	r.Verdict, r.File, r.Line, r.Detail = f.Verdict, f.File, f.Line, f.Detail
	r.Output = Ending(string(text))
}

func (l Loss) finding() Finding {
	return Finding{Name: "against trunk", Verdict: l.Verdict, Detail: l.Why, File: FileName, Line: max(l.now.line, 1)}
}

// Report is one run of the pins.
type Report struct {
	Green   bool     `json:"green"`
	Runs    int      `json:"runs"` // of a check
	Seconds float64  `json:"seconds"`
	Pins    []Result `json:"pins"`
	// Digest names the pins that are removed or weakened, for the operator's amendment.
	Digest record.Hash `json:"digest,omitzero"`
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
	Since string
	Loan  *lend.Loan   // what the copies are lent; by default nothing
	Env   []string     // for the checks; by default this process's
	Done  func(Result) // called for each pin as it ends, never for two at once
}

// runner is what the pins of one run share.
type runner struct {
	Options
	src       *source
	copies    *shelf
	last      []Result
	untouched func(Pin) bool
}

// Run tries each pin on the work tree, which it only reads.
func Run(ctx context.Context, r *repo.Repo, suite Suite, o Options) (*Report, error) {
	started := time.Now()
	if o.Env == nil {
		o.Env = git.Environ()
	}
	st, err := openState(ctx, r.Root)
	if err != nil {
		return nil, err
	}
	defer st.close()
	src, err := scan(ctx, r, cmp.Or(o.Loan, &lend.Loan{}))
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
	run := &runner{Options: o, src: src, copies: &shelf{src: src, dir: st.dir}, last: st.last(), untouched: untouched}
	report, err := run.all(ctx, suite, transcripts)
	for _, c := range run.copies.free {
		c.watcher.close()
		_ = c.save(started) // without it, the next run copies afresh
	}
	if err != nil {
		return nil, err
	}
	report.Seconds = time.Since(started).Seconds()
	return report, st.remember(run.last, report.Pins, suite.Pins)
}

func (r *runner) all(ctx context.Context, suite Suite, transcripts string) (*Report, error) {
	report := &Report{Green: true, Pins: make([]Result, len(suite.Pins))}
	var mu sync.Mutex
	done := func(i int, result Result) {
		mu.Lock()
		defer mu.Unlock()
		for _, loss := range suite.Losses {
			if loss.Name == result.Name {
				result.add(loss.finding())
				result.Skipped = false
			}
		}
		report.Pins[i] = result
		report.Runs += len(result.Trials)
		report.Green = report.Green && result.Verdict == Killed
		if r.Done != nil {
			r.Done(result)
		}
	}
	for _, loss := range suite.Losses {
		if loss.Verdict == Removed {
			report.Pins = append(report.Pins, Result{})
			done(len(report.Pins)-1, Result{Name: loss.Name, Guards: loss.was.Guards, Verdict: Killed, Time: time.Now().UTC()})
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(r.Jobs, min(runtime.GOMAXPROCS(0), 8)))
	for i, pin := range suite.Pins {
		workers.Go(func() error {
			began := time.Now()
			result, err := r.one(ctx, pin, filepath.Join(transcripts, strconv.Itoa(i+1)))
			if err != nil {
				return fmt.Errorf("pin %s: %w", pin.Name, err)
			}
			result.Time, result.Seconds = began.UTC(), time.Since(began).Seconds()
			done(i, result)
			return nil
		})
	}
	return report, workers.Wait()
}

// one tries a pin, unless it is known to be green.
func (r *runner) one(ctx context.Context, pin Pin, transcripts string) (Result, error) {
	inputs := r.src.inputs(pin)
	wasGreen := inputs != record.Hash{} && slices.ContainsFunc(r.last, func(l Result) bool { return l.Inputs == inputs && l.Verdict == Killed })
	if wasGreen && !r.All || r.untouched(pin) {
		return Result{Name: pin.Name, Guards: pin.Guards, Verdict: Killed, Skipped: true}, nil
	}
	c := r.copies.take()
	defer r.copies.put(c)
	result, err := c.try(ctx, pin, r.Env, transcripts)
	if r.src.inputs(pin) == inputs { // else the tree changed under the run
		result.Inputs = inputs
	}
	return result, err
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
