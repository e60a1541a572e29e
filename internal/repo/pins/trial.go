package pins

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/child"
	"bailiff/internal/sys/secret"
)

// MutantVerdict is what became of a mutant. A pin has the worst of its mutants'. Only Killed is green.
type MutantVerdict string

// The verdicts.
const (
	Leaked       MutantVerdict = "LEAKED"       // a process outlived a run
	Stale        MutantVerdict = "STALE"        // the text to replace is not there exactly once
	Failing      MutantVerdict = "FAILING"      // the check does not pass as things are
	NonCausal    MutantVerdict = "NON-CAUSAL"   // it passed at first, and not when run again without the mutant
	Survived     MutantVerdict = "SURVIVED"     // the check passes with it
	Inconclusive MutantVerdict = "INCONCLUSIVE" // the check broke or timed out
	Killed       MutantVerdict = "KILLED"

	Removed  MutantVerdict = "REMOVED"  // trunk has the pin, and the branch does not
	Weakened MutantVerdict = "WEAKENED" // the branch's form of it may guard less

	Changed MutantVerdict = "CHANGED" // only from [File.Last]: the pin was edited after its last run
)

// precedence decides which of its findings' verdicts is a pin's.
var precedence = []MutantVerdict{Removed, Weakened, Leaked, Stale, Failing, NonCausal, Survived, Inconclusive, Killed}

// Outcome is how one run of a check ended.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "pass"
	Failed Outcome = "fail"
	Broke  Outcome = "error"
)

// Trial is one run of a check.
type Trial struct {
	Name       string  `json:"name"` // clean, twin, or mutant and its number
	Outcome    Outcome `json:"outcome"`
	Leaked     bool    `json:"leaked,omitzero"`
	Detail     string  `json:"detail"`
	Seconds    float64 `json:"seconds"` // in its own commands
	Transcript string  `json:"transcript"`
}

// Finding is one mutant's verdict.
type Finding struct {
	Name       string        `json:"name"`
	Verdict    MutantVerdict `json:"verdict"`
	Detail     string        `json:"detail"`
	Transcript string        `json:"transcript,omitzero"` // of the run that decided
	// File and Line are where to look: at the mutated text if the check ran on it, and otherwise at the pin.
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

// judge gives a mutant's verdict from its own run and the runs without it: the clean one, and then the twin.
func judge(stale error, mutant Trial, controls []Trial) Finding {
	for _, t := range append([]Trial{mutant}, controls...) {
		if t.Leaked {
			return Finding{Verdict: Leaked, Detail: "a process outlived the " + t.Name + " run", Transcript: t.Transcript}
		}
	}
	if stale != nil {
		return Finding{Verdict: Stale, Detail: stale.Error()}
	}
	if clean := controls[0]; clean.Outcome != Passed {
		return Finding{Verdict: Failing, Detail: "with no mutant, " + clean.Detail, Transcript: clean.Transcript}
	}
	if twin := controls[1]; twin.Outcome != Passed {
		return Finding{Verdict: NonCausal, Detail: "with no mutant it passed once, and then " + twin.Detail, Transcript: twin.Transcript}
	}
	f := Finding{Verdict: Inconclusive, Detail: "with the mutant, " + mutant.Detail, Transcript: mutant.Transcript}
	switch mutant.Outcome {
	case Failed:
		f.Verdict = Killed
	case Passed:
		f.Verdict = Survived
	}
	return f
}

// pinRun is one pin's runs in one copy. After an error it runs nothing more.
type pinRun struct {
	*workCopy
	ctx         context.Context
	pin         Pin
	env         []string
	transcripts string // the start of their paths
	trials      []Trial
	err         error
}

func (r *pinRun) run(name string, mutated map[string]string) (t Trial) {
	if r.err == nil {
		r.err = r.reset(mutated)
	}
	if r.err == nil {
		t, r.err = runCheck(r.ctx, r.pin, r.env, r.dir, name, r.transcripts+"-"+strings.ReplaceAll(name, " ", "")+".log")
		r.trials = append(r.trials, t)
	}
	return t
}

// try runs a pin in one copy: clean, then each mutant, then the twin, which
// shows that the check would still have passed had nothing been changed.
func (c *workCopy) try(ctx context.Context, p Pin, env []string, transcripts string) (Result, error) {
	r := &pinRun{workCopy: c, ctx: ctx, pin: p, transcripts: transcripts}
	r.env, r.err = c.loan.Env(c.dir, env)
	stale, trials := make([]error, len(p.Mutants)), make([]Trial, len(p.Mutants))
	var controls []Trial
	for i, m := range p.Mutants {
		var mutated map[string]string
		mutated, stale[i] = m.mutate(c.text)
		if stale[i] != nil {
			continue
		}
		if controls == nil {
			controls = []Trial{r.run("clean", nil)}
		}
		if controls[0].Outcome == Passed {
			trials[i] = r.run(fmt.Sprint("mutant ", i+1), mutated)
		}
	}
	if controls != nil && controls[0].Outcome == Passed {
		controls = append(controls, r.run("twin", nil))
	}
	result := Result{Name: p.Name, Guards: p.Guards, Verdict: Killed}
	for i, m := range p.Mutants {
		f := judge(stale[i], trials[i], controls)
		f.Name, f.File, f.Line = p.label(i), FileName, max(p.line, 1)
		if trials[i].Name != "" && f.Verdict != NonCausal {
			f.File, f.Line = m.place(c.text)
		}
		if f.Verdict == Survived && r.ignores(i) {
			f.Detail += ". It passes even with " + f.File + " garbled, so it does not use that file, or takes it from outside the copy"
		}
		result.add(f)
	}
	result.Trials = r.trials
	return result, r.err
}

// garble is no program in any language.
const garble = "}) bailiff pins has garbled this file, to see if the check uses it ({\n"

// ignores tells a check that never sees a mutant's files from one that is only too weak.
func (r *pinRun) ignores(mutant int) bool {
	garbled := map[string]string{}
	for _, e := range r.pin.Mutants[mutant].edits() {
		garbled[e.file()] = garble
	}
	return r.run(fmt.Sprint("probe ", mutant+1), garbled).Outcome == Passed
}

// goBuildFailed is how `go test` says that it never ran the tests. It exits 1 all the same.
var goBuildFailed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^FAIL\t\S+ \[(build|setup) failed\]\r?$`) })

// notFound is the status with which a shell says that it has no such program.
const notFound = 127

// failures are the exit statuses that mean the pin's check failed.
func (p Pin) failures() []int {
	if len(p.Fails) == 0 {
		return []int{1}
	}
	return p.Fails
}

// Shell runs a command line in dir, and returns how it ended and the end of what it printed, with credentials masked.
func Shell(ctx context.Context, line, dir string, env []string, timeout time.Duration) (child.Result, string, error) {
	cmd := exec.Command("/bin/sh", "-c", line)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/C", line)
	}
	out := tail("$ " + line + "\n")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
	cmd.Env = append(slices.Clip(env), "PWD="+dir, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: timeout, Escapers: true})
	return ran, secret.Mask(string(out)), err
}

func runCheck(ctx context.Context, p Pin, env []string, dir, name, transcript string) (Trial, error) {
	t := Trial{Name: name, Outcome: Broke, Transcript: transcript}
	timeout := cmp.Or(p.Timeout.Duration, defaultTimeout)
	var printed string
	for _, step := range [][2]string{{"build", p.Build}, {"check", p.Check}} {
		what, command := step[0], step[1]
		if command == "" {
			continue
		}
		ran, out, err := Shell(ctx, command, dir, env, timeout)
		if err != nil {
			return t, err
		}
		printed += out
		t.Seconds += ran.Elapsed.Seconds()
		t.Leaked = t.Leaked || ran.Leaked
		t.Detail = fmt.Sprintf("the %s exited %d", what, ran.Exit)
		switch {
		case ran.TimedOut:
			t.Detail = fmt.Sprintf("the %s was stopped after %v", what, timeout.Round(time.Millisecond))
		case what == "build" && ran.Exit == 0:
			continue
		case what == "build":
		case ran.Exit == 0:
			t.Outcome, t.Detail = Passed, "the check passed"
		case goBuildFailed().MatchString(out):
			t.Detail = "the code did not compile"
		case slices.Contains(p.failures(), ran.Exit):
			t.Outcome, t.Detail = Failed, fmt.Sprintf("the check failed, with status %d", ran.Exit)
		case ran.Exit < 0:
			t.Detail = "a signal ended the check"
		case ran.Exit == notFound:
			t.Detail += ": a program is missing. Install it, or name its folder in `link` if git ignores that"
		case strings.HasPrefix(name, "mutant"):
			t.Detail += fmt.Sprintf(", which is an error unless the pin says fails = [%d]", ran.Exit)
		}
		break
	}
	return t, os.WriteFile(transcript, []byte(printed+"\n["+t.Detail+"]\n"), 0o600)
}

// tail keeps the last whole lines of a program's output, up to two megabytes.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1 << 20
	*t = append(*t, p...)
	if len(*t) > 2*keep {
		rest := (*t)[len(*t)-keep:]
		*t = append([]byte("[earlier output is left out]\n"), rest[slices.Index(rest, '\n')+1:]...)
	}
	return len(p), nil
}
